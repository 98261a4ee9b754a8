/* Triangle meshes in memory, in the one vertex layout that everything is drawn from. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "quat.h"

#define FULL_TURN ((float)(2 * M_PI))

typedef struct {
    Vec3 position;
    Vec3 normal;
    Vec2 uv;
    Vec3 color;    /* linear; multiplies the material's */
    float ambient; /* how much of the room's light arrives: 1 in the open, more if it shines */
    float direct;  /* how much of the lamp's light gets past still things */
} MeshVertex;

/* A zeroed Mesh is empty. Triangles are counter-clockwise from outside. */
typedef struct {
    MeshVertex *vertices;
    size_t vertex_count, vertex_capacity;
    uint32_t *indices;
    size_t index_count, index_capacity;
} Mesh;

/* Adds a white vertex in full light, and gives its index. */
uint32_t mesh_add_vertex(Mesh *mesh, Vec3 position, Vec3 normal, Vec2 uv);

/* Leaves out a triangle with two corners in one place, as at a sphere's pole. */
void mesh_add_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c);

/* Joins the last `rows` * `columns` vertices into a sheet. From its front, rows run to the right
 * and follow each other upwards. */
void mesh_join_sheet(Mesh *mesh, size_t rows, size_t columns);

/* Each changes the vertices from `first` on. */
void mesh_move(Mesh *mesh, size_t first, Pose pose);
void mesh_paint(Mesh *mesh, size_t first, Vec3 color);
void mesh_set_light(Mesh *mesh, size_t first, float ambient, float direct);

/* Drops the triangles, from `first_index` on, that lie wholly in a box: a software renderer pays
 * even for what is hidden. */
void mesh_drop_inside(Mesh *mesh, size_t first_index, Vec3 low, Vec3 high);

/* The box around every vertex; a point at the origin if there is none. */
void mesh_bounds(const Mesh *mesh, Vec3 *low, Vec3 *high);

void mesh_finish(Mesh *mesh);

static inline Quat quat_about(Vec3 unit_axis, float radians) {
    Vec3 v = vec3_scale(unit_axis, sinf(radians / 2));
    return (Quat){v.x, v.y, v.z, cosf(radians / 2)};
}

static inline Pose pose_at(Vec3 position) {
    return (Pose){position, QUAT_IDENTITY};
}
