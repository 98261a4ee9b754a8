/* The lamp, and the shade that still things cast on each other, worked out once at the vertices. */
#pragma once

#include "mesh.h"

/* A unit vector towards the lamp. It stands off every seat's line of sight, so that no top face
 * mirrors it into its player's eyes. */
#define LAMP_DIRECTION ((Vec3){-0.42f, 0.87f, 0.2583f})

/* A box, square with the axes, that casts shade. */
typedef struct {
    Vec3 low, high;
} Occluder;

/* Darkens the vertices from `first` on. It is meant for level surfaces. */
void bake_shade(Mesh *mesh, size_t first, const Occluder *occluders, size_t count);
