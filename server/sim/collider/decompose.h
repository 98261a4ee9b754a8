/* Covers a mesh with few convex parts, by cutting the worst fitting one in two until all fit. */
#pragma once

#include "mesh.h"

/* A sheet has two sides to follow, and never moves. */
#define DECOMPOSE_MAX_PARTS 64
#define DECOMPOSE_MAX_OPEN_PARTS 128

/* How near the parts keep to the surface, unless they run out first, in metres. */
float decompose_tolerance(const Mesh *mesh);

/* The caller frees the parts. */
Polyhedron *decompose(const Mesh *mesh, int *count);
