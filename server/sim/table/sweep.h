/* The flat strip that a knife's edge sweeps between two of its positions, and how a mesh's section
 * by the strip's plane lies against it. */
#pragma once

#include "mesh.h"

typedef struct {
    Plane plane;
    Vec3 origin;        /* the middle of the edge at the start */
    Vec3 along, onward; /* unit axes in the plane: the edge's, and the way that it went */
    float low, high;    /* the strip's extent along the edge */
    float length;       /* and onward, from 0 */
} Sweep;

/* False if the edge has only slid along itself. */
bool sweep_between(Sweep *sweep, Segment from, Segment to);

/* Whether the edge met the surface. */
bool sweep_touches(const Sweep *sweep, const Mesh *mesh);

/* Whether the plane meets the mesh, and nowhere more than `slack` outside the strip. */
bool sweep_severs(const Sweep *sweep, const Mesh *mesh, float slack);
