#include "manifold.h"

/* Twice the area of a triangle as seen along the normal, signed. */
static float area(Vec3 normal, Vec3 a, Vec3 b, Vec3 c) {
    return vec3_dot(normal, vec3_cross(vec3_sub(b, a), vec3_sub(c, a)));
}

void manifold_choose(Manifold *manifold, const ManifoldPoint *candidates, const float *end_gaps,
                     int count) {
    if (count <= MANIFOLD_MAX_POINTS) {
        for (manifold->count = 0; manifold->count < count; manifold->count++)
            manifold->points[manifold->count] = candidates[manifold->count];
        return;
    }
    /* The slop keeps the choice steady from step to step when a face lies flat. */
    int deepest = 0;
    for (int i = 1; i < count; i++)
        if (end_gaps[i] < end_gaps[deepest] - OVERLAP_SLOP)
            deepest = i;
    Vec3 start = candidates[deepest].arm;

    int farthest = deepest;
    float reach = 0;
    for (int i = 0; i < count; i++) {
        float distance = vec3_distance(candidates[i].arm, start);
        if (distance > reach + OVERLAP_SLOP) {
            reach = distance;
            farthest = i;
        }
    }
    int sides[2] = {deepest, deepest};
    float widths[2] = {0, 0};
    for (int i = 0; i < count; i++) {
        float width = area(manifold->normal, start, candidates[farthest].arm, candidates[i].arm);
        int side = width < 0;
        if (fabsf(width) > widths[side] + OVERLAP_SLOP * reach) {
            widths[side] = fabsf(width);
            sides[side] = i;
        }
    }
    manifold->points[0] = candidates[deepest];
    manifold->count = 1;
    const int others[] = {farthest, sides[0], sides[1]};
    for (int i = 0; i < MANIFOLD_MAX_POINTS - 1; i++)
        if (others[i] != deepest)
            manifold->points[manifold->count++] = candidates[others[i]];
}
