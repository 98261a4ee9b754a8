/* Fills closed loops in a plane with triangles: outlines, the holes in them, and islands in those.
 */
#pragma once

#include "ears.h"

typedef struct {
    uint32_t from, to;
} SpotEdge;

/* The inside is on each edge's left, and as many edges leave each spot as reach it. However the
 * loops lie, the triangles' border is exactly these edges. The caller frees `spots` of the result.
 */
SpotTriangles fill_loops(const Spot *spots, size_t spot_count, const SpotEdge *edges,
                         size_t edge_count);
