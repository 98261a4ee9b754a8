/* The simple shapes that furniture and avatars are made of. Each is added to a mesh, with UVs in
 * metres, and gives the index of its first vertex, for painting or moving it. */
#pragma once

#include "mesh.h"

/* A line of (outward, upward) points. The surface made from it faces to its right, so that one that
 * rises faces outward. It is shaded smoothly, except where a point is repeated. */
typedef struct {
    const Vec2 *points;
    size_t count;
} Profile;

#define PROFILE(array) ((Profile){(array), sizeof(array) / sizeof((array)[0])})

size_t solid_box(Mesh *mesh, Vec3 low, Vec3 high);
size_t solid_ellipsoid(Mesh *mesh, Vec3 centre, Vec3 radii);

/* A profile turned about the Y axis. */
size_t solid_lathe(Mesh *mesh, Profile profile, int segments);

/* A profile carried around a rectangle that reaches `half` along X and Z, so that what lies outside
 * it has round corners. U runs along the rectangle. */
size_t solid_frame(Mesh *mesh, Profile profile, Vec2 half);

/* A level sheet that faces up, with a vertex at each pair of the rising coordinates. */
size_t solid_grid(Mesh *mesh, float y, const float *xs, size_t x_count, const float *zs,
                  size_t z_count);

/* A flat sheet of even cells, facing along `across` x `up`. */
size_t solid_panel(Mesh *mesh, Vec3 corner, Vec3 across, Vec3 up, int columns, int rows);
