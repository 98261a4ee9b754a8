/* Where a body touches something, or may before the step ends. */
#pragma once

#include "body.h"

#define MANIFOLD_MAX_POINTS 4

/* Clipping one face by another gives at most the corners of both. */
#define MAX_CANDIDATES (2 * POLYHEDRON_MAX_VERTICES)

typedef struct {
    Vec3 arm;  /* from the first body's centre of mass to its point, in the world's axes */
    float gap; /* to the other's point, along the normal; below 0 they overlap */
} ManifoldPoint;

typedef struct {
    Vec3 normal; /* pushes the first body away from the other */
    int count;
    ManifoldPoint points[MANIFOLD_MAX_POINTS];
} Manifold;

/* Of candidates that a step would leave with these gaps, those under the answer can matter:
 * stopping one corner drives another down by up to half as much. */
static inline float manifold_cutoff(float least_end_gap, float margin) {
    return margin - float_min(least_end_gap, 0) / 2;
}

/* Fills the manifold with the candidates or, of too many, the one with the least end gap and those
 * that span the widest patch with it. The normal is already set. */
void manifold_choose(Manifold *manifold, const ManifoldPoint *candidates, const float *end_gaps,
                     int count);

/* Against a plane. Gives the least gap that the step would leave; the count is 0 if that is past
 * the margin. */
float manifold_of_plane(Manifold *manifold, const Body *body, const Hull *hull, Plane plane);

/* Against a part of another body. */
void manifold_of_hulls(Manifold *manifold, const Body *a, const Hull *hull_a, const Body *b,
                       const Hull *hull_b, float margin);
