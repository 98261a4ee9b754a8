/* How much empty space a part's hull takes in, and where to cut the part so that less is. */
#pragma once

#include "triangle_tree.h"

typedef struct {
    float depth; /* how far the hull gets from the true surface, up to several tolerances */
    bool has_plane;
    Plane plane;
} Concavity;

/* `surface` is of the whole mesh that `part` was cut from. Depths within `tolerance` count as 0. */
Concavity concavity_measure(const Mesh *part, const Polyhedron *hull, const TriangleTree *surface,
                            float tolerance);
