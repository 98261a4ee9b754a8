/* The generated props. Each is closed, and its bounding box is `size`, centred on the origin,
 * unless it says otherwise. */
#pragma once

#include "mesh.h"

Mesh shape_box(Vec3 size);
Mesh shape_sphere(Vec3 size);

/* About Y. */
Mesh shape_cylinder(Vec3 size);

/* About Y, with a tube as thick as size.y. Where that would leave no hole, the tube is as tall as
 * size.y and narrower. */
Mesh shape_torus(Vec3 size);

/* A tailor's dummy with a head and arms, on a stand, facing +Z. */
Mesh shape_mannequin(Vec3 size);

/* The size at which the mannequin has its own proportions. */
#define MANNEQUIN_SIZE ((Vec3){0.19f, 0.40f, 0.12f})

/* A convex knife blade. It is long along the longest side of `size` and thin along the shortest;
 * its edge runs its whole length, on the negative side of the remaining axis. */
Mesh shape_blade(Vec3 size);
Segment shape_blade_edge(Vec3 size);

/* The die in its own coordinates, about its centre of mass, times `scale`. A skin UV names a face
 * and a place on it: the face is floor(u) + 1, and docs/cutting.md gives the place. */
Mesh shape_die(const DieShape *die, float scale);

/* The greatest scale at which a die's bounding box fits in `size`. */
float shape_die_scale(const DieShape *die, Vec3 size);
