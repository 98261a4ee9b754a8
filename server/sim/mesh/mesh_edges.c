#include "mesh_edges.h"

#include "alloc.h"
#include "pair_map.h"

uint32_t *mesh_side_rings(const Mesh *mesh) {
    uint32_t *rings = ALLOC(uint32_t, 3 * (size_t)mesh->triangle_count);
    PairMap firsts = {0};
    for (uint32_t side = 0; side < 3 * mesh->triangle_count; side++) {
        uint32_t first = *pair_map_edge(&firsts, side_from(mesh, side), side_to(mesh, side), side);
        rings[side] = rings[first];
        rings[first] = side;
    }
    pair_map_finish(&firsts);
    return rings;
}
