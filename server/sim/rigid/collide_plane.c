/* A hull against a plane: only its vertices can touch. */
#include "manifold.h"

int manifolds_of_plane(Manifold *manifolds, const Body *body, const Hull *hull, Packed normal,
                       float height, float *end_gap) {
    /* A vertex v ends the step at dot(v, sweep) + end_height, if it goes straight. It really curves
     * towards the centre, so this errs on the side of touching. */
    float end_height = height + packed_dot(normal, body->velocity.linear) * STEP_SECONDS;
    Packed lean = packed_cross(normal, body->velocity.angular);
    Packed sweep = packed_apply(&body->back, normal + lean * STEP_SECONDS);
    float least = *end_gap = hull_lowest_packed(hull, sweep) + end_height;
    if (least > CONTACT_MARGIN)
        return 0;

    float cutoff = manifold_cutoff(least, CONTACT_MARGIN, body->solid->compact);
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
    int made = 0;
    do {
        manifolds[made].normal = normal;
        manifold_take(&manifolds[made++], &candidates, cutoff);
    } while (candidates.count > 0 && !body->solid->compact && made < PLANE_MAX_MANIFOLDS);
    return made;
}
