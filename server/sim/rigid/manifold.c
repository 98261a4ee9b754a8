#include "manifold.h"

/* A later candidate must win by this factor, which keeps the choice steady on a flat face. */
#define CLEARLY 1.02f

void manifold_choose(Manifold *manifold, Candidates *candidates, float cutoff) {
    const Packed *arms = candidates->arms;
    /* Width counts for more the deeper a candidate would go. */
    float weights[MAX_CANDIDATES];
    int deepest = 0;
    weights[0] = 0;
    for (int i = 0; i < candidates->count; i++) {
        weights[i] = (cutoff - candidates->end_gaps[i]) * (cutoff - candidates->end_gaps[i]);
        deepest = weights[i] > weights[deepest] * CLEARLY ? i : deepest;
    }
    int farthest = deepest;
    float reach = 0;
    for (int i = 0; i < candidates->count; i++) {
        float score = packed_length(arms[i] - arms[deepest]) * weights[i];
        farthest = score > reach ? i : farthest;
        reach = score > reach ? score * CLEARLY : reach;
    }
    Packed across = packed_cross(manifold->normal, arms[farthest] - arms[deepest]);
    int left = deepest, right = deepest;
    float leftmost = 0, rightmost = 0;
    for (int i = 0; i < candidates->count; i++) {
        float score = packed_dot(across, arms[i] - arms[deepest]) * weights[i];
        left = score > leftmost ? i : left;
        leftmost = score > leftmost ? score * CLEARLY : leftmost;
        right = score < rightmost ? i : right;
        rightmost = score < rightmost ? score * CLEARLY : rightmost;
    }
    manifold->count = 0;
    int kept = 0;
    for (int i = 0; i < candidates->count; i++) {
        if ((i == deepest) | (i == farthest) | (i == left) | (i == right)) {
            manifold->arms[manifold->count] = arms[i];
            manifold->gaps[manifold->count++] = candidates->gaps[i];
        } else {
            candidates->arms[kept] = arms[i];
            candidates->gaps[kept] = candidates->gaps[i];
            candidates->end_gaps[kept++] = candidates->end_gaps[i];
        }
    }
    candidates->count = kept;
}
