/* A fixed mesh's triangles in a tree of boxes, for finding the nearest and what a path hits. */
#pragma once

#include "box.h"
#include "mesh.h"

typedef struct ObstacleTree ObstacleTree;

ObstacleTree *obstacle_tree_create(const Mesh *mesh, Pose pose);
void obstacle_tree_destroy(ObstacleTree *tree);

/* If a triangle is nearer to `point` than `*distance`, lowers that, and gives the unit normal from
 * the nearest place on it to the point. */
void obstacle_tree_nearest(const ObstacleTree *tree, Packed point, float *distance, Packed *normal);

/* If the path meets a triangle before `*share` of its length, lowers that. */
void obstacle_tree_cast(const ObstacleTree *tree, Packed from, Packed to, float *share);
