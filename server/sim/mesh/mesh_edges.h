/* Which triangles of a mesh meet at each edge. Side s is the edge of triangle s / 3 that starts at
 * its corner s % 3. */
#pragma once

#include "mesh.h"

static inline uint32_t side_after(uint32_t side) {
    return side % 3 == 2 ? side - 2 : side + 1;
}

static inline uint32_t side_from(const Mesh *mesh, uint32_t side) {
    return mesh_corner(mesh, side / 3, (int)(side % 3));
}

static inline uint32_t side_to(const Mesh *mesh, uint32_t side) {
    return side_from(mesh, side_after(side));
}

/* For each side, the next of the ring of sides that share its two points: itself on an open edge,
 * and its twin on an ordinary one. The caller frees it. */
uint32_t *mesh_side_rings(const Mesh *mesh);

/* The only other side on the same edge, or MESH_NONE. */
static inline uint32_t side_twin(const uint32_t *rings, uint32_t side) {
    return rings[side] != side && rings[rings[side]] == side ? rings[side] : MESH_NONE;
}
