/* What bodies of one form share: convex parts to collide with, mass and inertia. A die is one
 * part. A solid never changes, so worlds on any threads may share it. */
#pragma once

#include "hull.h"
#include "moments.h"

typedef struct {
    const Polyhedron *parts;
    int part_count;
    const Moments *moments; /* of the true shape; NULL takes the sum of the parts */
    float density;          /* kg/m³ */
} SolidDef;

typedef struct {
    Pose frame; /* the centre of mass and principal axes, in the solid's own coordinates */
    float mass;
    Vec3 inertia; /* about the principal axes */
    Vec3 inverse_inertia;
    bool isotropic; /* the same inertia about every axis, as every die but the d10 has */
    bool compact;   /* no principal moment is half as much again as another */
    float radius;   /* about the centre of mass */
    int part_count;
    Hull parts[]; /* in `frame` */
} Solid;

Solid *solid_create(const SolidDef *def);
void solid_destroy(Solid *solid);
