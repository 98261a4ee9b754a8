/* A hull against a plane: only its vertices can touch. */
#include "manifold.h"

float manifold_of_plane(Manifold *manifold, const Body *body, const Hull *hull, Plane plane) {
    /* A vertex v ends the step at dot(v, sweep) + end_height, if it goes straight. It really curves
     * towards the centre, so this errs on the side of touching. */
    float height = plane_distance(plane, body->pose.position);
    float end_height = height + vec3_dot(plane.normal, body->velocity.linear) * STEP_SECONDS;
    Vec3 lean = vec3_cross(plane.normal, body->velocity.angular);
    Vec3 sweep = mat3_unapply(&body->axes, vec3_add_scaled(plane.normal, lean, STEP_SECONDS));
    float least = hull_lowest(hull, sweep) + end_height;
    manifold->count = 0;
    if (least > CONTACT_MARGIN)
        return least;

    float cutoff = manifold_cutoff(least, CONTACT_MARGIN);
    ManifoldPoint candidates[POLYHEDRON_MAX_VERTICES];
    float end_gaps[POLYHEDRON_MAX_VERTICES];
    int count = 0;
    for (int group = 0; group < LANE_GROUPS(hull->vertex_count); group++) {
        Lanes ends = lanes_dot(&hull->vertices[group], sweep) + end_height;
        for (uint64_t near = lanes_bits(ends <= cutoff); near;) {
            int lane = take_lowest_bit(&near);
            if (group * LANE_COUNT + lane >= hull->vertex_count)
                break;
            Vec3 arm = mat3_apply(&body->axes, lanes_get(&hull->vertices[group], lane));
            candidates[count] = (ManifoldPoint){arm, height + vec3_dot(plane.normal, arm)};
            end_gaps[count++] = ends[lane];
        }
    }
    manifold->normal = plane.normal;
    manifold_choose(manifold, candidates, end_gaps, count);
    return least;
}
