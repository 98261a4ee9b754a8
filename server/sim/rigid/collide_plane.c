/* A hull against a plane: only its vertices can touch. */
#include "manifold.h"

float manifold_of_plane(Manifold *manifold, const Body *body, const Hull *hull, Packed normal,
                        float height) {
    /* A vertex v ends the step at dot(v, sweep) + end_height, if it goes straight. It really curves
     * towards the centre, so this errs on the side of touching. */
    float end_height = height + packed_dot(normal, body->velocity.linear) * STEP_SECONDS;
    Packed lean = packed_cross(normal, body->velocity.angular);
    Packed sweep = packed_apply(&body->back, normal + lean * STEP_SECONDS);
    float least = hull_lowest_packed(hull, sweep) + end_height;
    manifold->count = 0;
    if (least > CONTACT_MARGIN)
        return least;

    float cutoff = manifold_cutoff(least, CONTACT_MARGIN);
    Lanes ends[LANE_GROUPS(POLYHEDRON_MAX_VERTICES)];
    uint64_t near = 0;
    for (int group = 0; group * LANE_COUNT < hull->vertex_count; group++) {
        ends[group] = packed_dot_lanes(&hull->vertices[group], sweep) + end_height;
        near |= (uint64_t)lanes_bits(ends[group] <= cutoff) << group * LANE_COUNT;
    }
    near &= UINT64_MAX >> (POLYHEDRON_MAX_VERTICES - hull->vertex_count);

    Candidates candidates;
    int count = 0;
    for (; near; count++) {
        int vertex = take_lowest_bit(&near);
        Vec3 own = lanes_get(hull->vertices, vertex);
        Packed arm = body->axes.x * own.x + body->axes.y * own.y + body->axes.z * own.z;
        candidates.arms[count] = arm;
        candidates.gaps[count] = height + packed_dot(normal, arm);
        candidates.end_gaps[count] = lanes_at(ends, vertex);
    }
    candidates.count = count;
    if (count > MANIFOLD_MAX_POINTS)
        candidates_reduce(&candidates, normal, cutoff);
    manifold->normal = normal;
    manifold->count = candidates.count;
    for (int i = 0; i < candidates.count; i++) {
        manifold->arms[i] = candidates.arms[i];
        manifold->gaps[i] = candidates.gaps[i];
    }
    return least;
}
