/* A tree of boxes over a mesh's triangles, to find what is near a point or over it. */
#pragma once

#include "mesh.h"

typedef struct {
    MeshBounds bounds;
    uint32_t first, count; /* a leaf's run of `order`; a branch has a count of 0 */
    uint32_t after;        /* the next node that is not under this one */
} TreeNode;

typedef struct {
    const Mesh *mesh; /* must outlive the tree, unchanged */
    uint32_t *order;
    TreeNode *nodes; /* each is followed by those under it */
    size_t node_count, node_capacity;
} TriangleTree;

/* `sign` is 1 where the ray leaves through the triangle's front, and -1 where it enters. */
typedef void TreeCrossing(void *context, uint32_t triangle, int sign);

void triangle_tree_init(TriangleTree *tree, const Mesh *mesh);
void triangle_tree_finish(TriangleTree *tree);

/* The distance from a point to the surface, or `limit` if it is more. The search stops early, with
 * some distance up to `enough`, once it finds the surface that near. */
float triangle_tree_distance(const TriangleTree *tree, Vec3 point, float enough, float limit);

/* Reports each triangle that a ray from `point` along +Y crosses. A ray through a shared edge or
 * point crosses just one of its triangles, so the signs of a closed shell sum to its winding. */
void triangle_tree_cross(const TriangleTree *tree, Vec3 point, TreeCrossing *report, void *context);
