/* Turns a hull's triangles into a polyhedron, making one face of those that lie in one plane. */
#pragma once

#include "polyhedron.h"

typedef struct {
    uint8_t corners[3];
} HullTriangle;

/* A face's corners are within `flatness` of one plane. Unused vertices are left out. */
void hull_faces_merge(Polyhedron *hull, const Vec3 *vertices, const HullTriangle *triangles,
                      int count, double flatness);
