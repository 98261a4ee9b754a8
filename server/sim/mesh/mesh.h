/* A triangle mesh. Its points say what is joined to what; its vertices say how the surface looks
 * there, and several may stand on one point, as at a box's corner. */
#pragma once

#include <stddef.h>

#include "moments.h"

typedef enum { MESH_SKIN, MESH_CUT_FACE } MeshMaterial;

typedef struct {
    uint32_t point;
    Vec3 normal;
    Vec2 uv;
} MeshVertex;

typedef struct {
    uint32_t vertices[3]; /* counter-clockwise from outside */
    uint8_t material;
} MeshTriangle;

/* Zeroed, it is empty. Every point and vertex is used. */
typedef struct {
    Vec3 *points;
    MeshVertex *vertices;
    MeshTriangle *triangles;
    uint32_t point_count, vertex_count, triangle_count;
    size_t point_capacity, vertex_capacity, triangle_capacity;
    bool closed; /* it has no open edges: only then does it have a volume, and can it be cut */
} Mesh;

typedef struct {
    Vec3 low, high;
} MeshBounds;

/* The API's arrays. */
typedef struct {
    size_t vertex_count, triangle_count;
    float *positions, *normals; /* three for each vertex */
    float *uvs;                 /* two for each vertex */
    uint32_t *triangles;        /* three for each triangle */
    uint8_t *materials;
} FlatMesh;

/* Each of the first two returns the new one's index. */
uint32_t mesh_add_point(Mesh *mesh, Vec3 point);
uint32_t mesh_add_vertex(Mesh *mesh, MeshVertex vertex);
void mesh_add_triangle(Mesh *mesh, MeshTriangle triangle);

Mesh mesh_copy(const Mesh *mesh);
void mesh_finish(Mesh *mesh);

/* The index of the point at one of a triangle's three corners. */
static inline uint32_t mesh_corner(const Mesh *mesh, uint32_t triangle, int corner) {
    return mesh->vertices[mesh->triangles[triangle].vertices[corner]].point;
}

static inline Triangle mesh_triangle(const Mesh *mesh, uint32_t triangle) {
    return (Triangle){mesh->points[mesh_corner(mesh, triangle, 0)],
                      mesh->points[mesh_corner(mesh, triangle, 1)],
                      mesh->points[mesh_corner(mesh, triangle, 2)]};
}

MeshBounds mesh_bounds(const Mesh *mesh);
double mesh_volume(const Mesh *mesh);
Moments mesh_moments(const Mesh *mesh);

/* How many edges are not run along as often one way as the other. */
uint32_t mesh_open_edges(const Mesh *mesh);

/* Moves and stretches it until its bounding box is `size`, about the origin. Along an axis on which
 * it is flat it stays flat. */
void mesh_fit(Mesh *mesh, Vec3 size);

FlatMesh mesh_flatten(const Mesh *mesh);
void flat_mesh_finish(FlatMesh *flat);
