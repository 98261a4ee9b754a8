/* A mesh divided along a plane, so that each triangle is on one side, but not yet pulled apart. */
#pragma once

#include "mesh.h"

typedef enum { SIDE_FRONT, SIDE_BEHIND, SIDE_COUNT } Side;

typedef struct {
    Plane plane;
    Mesh mesh;
    double *heights; /* of each point over the plane: exactly 0 if it counts as on it */
    uint32_t *sides; /* of each triangle */
} Section;

/* Each point's height over the plane, as in a Section. The caller frees it. */
double *section_heights(const Mesh *mesh, Plane plane);

/* Where an edge between opposite heights meets the plane, as a share of the way along it. */
static inline double section_share(double from_height, double to_height) {
    return from_height / (from_height - to_height);
}

/* False, with nothing to finish, unless there are points on both sides. */
bool section_init(Section *section, const Mesh *mesh, Plane plane);
void section_finish(Section *section);

/* The two sides as meshes of their own: each has its triangles in the section's order, and then,
 * if the mesh is closed, its caps. */
void section_halves(const Section *section, Mesh halves[SIDE_COUNT]);
