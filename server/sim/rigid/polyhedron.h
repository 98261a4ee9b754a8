/* A convex solid as plain lists: what a collider is made from. */
#pragma once

#include <stdint.h>

#include "die.h"

/* Sets of vertices are the bits of one word. */
#define POLYHEDRON_MAX_VERTICES 64

/* Euler's formula gives the rest. */
#define POLYHEDRON_MAX_FACES (2 * POLYHEDRON_MAX_VERTICES - 4)
#define POLYHEDRON_MAX_EDGES (3 * POLYHEDRON_MAX_VERTICES - 6)

/* Closed: every edge is in two faces, once in each direction. */
typedef struct {
    int vertex_count;
    Vec3 vertices[POLYHEDRON_MAX_VERTICES];
    int face_count;
    uint8_t face_sizes[POLYHEDRON_MAX_FACES];
    uint8_t corners[2 * POLYHEDRON_MAX_EDGES]; /* face by face, counter-clockwise from outside */
} Polyhedron;

void polyhedron_from_die(Polyhedron *polyhedron, const DieShape *shape);

/* Centred on the origin. */
void polyhedron_from_box(Polyhedron *polyhedron, Vec3 size);
