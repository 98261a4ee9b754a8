/* Where a body touches something, or may before the step ends. */
#pragma once

#include "body.h"

#define MANIFOLD_MAX_POINTS 4

/* One face cuts each side of another at most twice, and may have all its own corners inside. */
#define MAX_CANDIDATES (3 * POLYHEDRON_MAX_VERTICES)

typedef struct {
    Packed normal; /* pushes the first body away from the other */
    /* From the first body's centre of mass to each point on it, in the world's axes. */
    Packed arms[MANIFOLD_MAX_POINTS];
    float gaps[MANIFOLD_MAX_POINTS]; /* to the other, along the normal; below 0 they overlap */
    int count;
} Manifold;

/* Points that might go in a manifold, with the gap that the step would leave each. */
typedef struct {
    Packed arms[MAX_CANDIDATES];
    float gaps[MAX_CANDIDATES], end_gaps[MAX_CANDIDATES];
    int count;
} Candidates;

/* Candidates whose end gap is under the answer can matter: stopping one corner drives another down
 * by up to half as much. */
static inline float manifold_cutoff(float least_end_gap, float margin) {
    return margin - float_min(least_end_gap, 0) / 2;
}

/* Moves to the front the one with the least end gap and those that span the widest patch with it,
 * and drops the rest. */
STEP_LOCAL void candidates_reduce(Candidates *candidates, Packed normal, float cutoff);

/* Against a plane that the body's centre is `height` above. Gives the least gap that the step would
 * leave; the count is 0 if that is past the margin. Bodies here and below must be oriented. */
STEP_LOCAL float manifold_of_plane(Manifold *manifold, const Body *body, const Hull *hull,
                                   Packed normal, float height);

/* Against a part of another body. */
STEP_LOCAL void manifold_of_hulls(Manifold *manifold, const Body *a, const Hull *hull_a,
                                  const Body *b, const Hull *hull_b, float margin);
