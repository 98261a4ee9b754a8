#include "check.h"
#include "furniture.h"
#include "geometry.h"

#define EXACT 1e-6

TEST(a_segment_has_the_length_that_pythagoras_gives) {
    assert_near(vec3_distance((Vec3){1, 2, 3}, (Vec3){4, 5, 6}), 3 * sqrt(3), EXACT);
}

TEST(crossing_segments_meet_at_their_common_point) {
    Vec3 point;
    assert_true(segment_meets_segment((Segment){{2, 1, 0}, {1, 3, 0}},
                                      (Segment){{1, 1, 0}, {2, 2, 0}}, EXACT, &point));
    assert_vec3_near(point, ((Vec3){5.0f / 3, 5.0f / 3, 0}), EXACT);
}

TEST(segments_that_are_short_skew_or_parallel_do_not_meet) {
    const Segment along_x = {{0, 0, 0}, {2, 0, 0}};
    const Segment misses[] = {
        {{1, 1, 0}, {1, 0.5f, 0}},
        {{1, -1, 0.1f}, {1, 1, 0.1f}},
        {{0, 1, 0}, {2, 1, 0}},
        {{3, 0, 0}, {4, 0, 0}},
    };
    Vec3 point;
    for (size_t i = 0; i < sizeof misses / sizeof *misses; i++)
        assert_false(segment_meets_segment(along_x, misses[i], EXACT, &point));
    assert_true(segment_meets_segment(along_x, (Segment){{2, 0, 0}, {4, 0, 0}}, EXACT, &point));
    assert_vec3_near(point, along_x.to, EXACT);
}

TEST(no_two_points_of_segments_are_nearer_than_their_bridge) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 200; trial++) {
        Vec3 ends[4];
        for (int i = 0; i < 4; i++)
            ends[i] = seeded_vec3(&seed, 1);
        Segment bridge = segment_bridge((Segment){ends[0], ends[1]}, (Segment){ends[2], ends[3]});
        float nearest = 9;
        for (int s = 0; s <= 50; s++)
            for (int t = 0; t <= 50; t++)
                nearest = float_min(nearest, vec3_distance(vec3_lerp(ends[0], ends[1], s / 50.0f),
                                                           vec3_lerp(ends[2], ends[3], t / 50.0f)));
        assert_between(vec3_distance(bridge.from, bridge.to), nearest - 0.05, nearest + EXACT);
    }
}

static Vec3 blend(Triangle t, float a, float b, float c) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(t.a, a), t.b, b), t.c, c);
}

TEST(no_place_on_a_triangle_is_nearer_to_a_point_than_its_nearest) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 300; trial++) {
        Triangle t = {seeded_vec3(&seed, 1), seeded_vec3(&seed, 1), seeded_vec3(&seed, 1)};
        if (trial % 10 == 0)
            t.c = t.a;
        Vec3 point = seeded_vec3(&seed, 0.6f);
        float weights[3], nearest = 9;
        triangle_nearest(t, point, weights);
        for (int u = 0; u <= 50; u++)
            for (int v = 0; u + v <= 50; v++) {
                Vec3 place = blend(t, u / 50.0f, v / 50.0f, (50 - u - v) / 50.0f);
                nearest = float_min(nearest, vec3_distance(place, point));
            }
        assert_near(weights[0] + weights[1] + weights[2], 1, 1e-4);
        assert_between(vec3_distance(blend(t, weights[0], weights[1], weights[2]), point),
                       nearest - 0.05, nearest + 1e-4);
    }
}

TEST(the_plane_through_three_points_has_their_cross_product_as_normal) {
    Plane plane = {0};
    assert_true(plane_from_points((Vec3){1, 1, 1}, (Vec3){-1, 3, 2}, (Vec3){2, 1, 2}, &plane));
    assert_vec3_near(vec3_scale(plane.normal, sqrtf(17)), ((Vec3){2, 3, -2}), EXACT);
    assert_near(plane_distance(plane, (Vec3){2, 1, 2}), 0, EXACT);
    assert_false(plane_from_points((Vec3){1, 1, 1}, (Vec3){2, 2, 2}, (Vec3){4, 4, 4}, &plane));
}

TEST(a_segment_meets_a_plane_only_between_its_ends) {
    const Plane level = {{0, 1, 0}, 1};
    Vec3 point = {0};
    assert_true(segment_meets_plane((Segment){{0, 0, 0}, {4, 4, 8}}, level, &point));
    assert_vec3_near(point, ((Vec3){1, 1, 2}), EXACT);
    assert_false(segment_meets_plane((Segment){{0, 2, 0}, {4, 4, 8}}, level, &point));
    assert_false(segment_meets_plane((Segment){{0, 1, 0}, {4, 1, 8}}, level, &point));
}

TEST(a_ray_hits_only_the_plane_ahead_of_it) {
    const Plane level = {{0, 1, 0}, 1};
    float t = 0;
    assert_true(ray_hits_plane((Ray){{0, 5, 0}, {1, -2, 0}}, level, &t));
    assert_near(t, 2, EXACT);
    assert_false(ray_hits_plane((Ray){{0, 5, 0}, {1, 2, 0}}, level, &t));
    assert_false(ray_hits_plane((Ray){{0, 5, 0}, {1, 0, 0}}, level, &t));
}

TEST(a_segment_meets_a_triangle_from_either_side_and_only_inside_it) {
    const Triangle triangle = {{0, 0, 0}, {2, 0, 0}, {0, 0, 2}};
    Vec3 point = {0};
    assert_true(segment_meets_triangle((Segment){{0, 1, 0}, {1, -1, 1}}, triangle, &point));
    assert_vec3_near(point, ((Vec3){0.5f, 0, 0.5f}), EXACT);
    assert_true(segment_meets_triangle((Segment){{1, -1, 1}, {0, 1, 0}}, triangle, &point));
    assert_false(segment_meets_triangle((Segment){{1.5f, 1, 1}, {1.5f, -1, 1}}, triangle, &point));
    assert_false(segment_meets_triangle((Segment){{0.5f, 2, 1}, {0.5f, 1, 1}}, triangle, &point));
}

TEST(a_line_is_endless_when_measuring_to_a_point) {
    assert_near(line_distance_to_point((Ray){{1, 0, 0}, {2, 0, 0}}, (Vec3){-7, 3, 4}), 5, EXACT);
}

TEST(lines_are_as_far_apart_as_their_common_perpendicular) {
    const Ray along_x = {{0, 0, 0}, {3, 0, 0}};
    assert_near(line_distance_to_line(along_x, (Ray){{5, 2, 9}, {1, 0, 1}}), 2, EXACT);
    assert_near(line_distance_to_line(along_x, (Ray){{5, 3, 4}, {-1, 0, 0}}), 5, EXACT);
    assert_near(line_distance_to_line(along_x, (Ray){{5, 3, 0}, {1, 1, 0}}), 0, EXACT);
}

TEST(a_quarter_turn_about_y_takes_x_to_minus_z) {
    const Quat quarter = {0, sqrtf(0.5f), 0, sqrtf(0.5f)};
    assert_vec3_near(quat_rotate(quarter, (Vec3){1, 0, 0}), ((Vec3){0, 0, -1}), EXACT);
}

TEST(rotations_compose_undo_and_come_back_from_their_axes) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 1000; trial++) {
        Quat a = seeded_rotation(&seed);
        Quat b = seeded_rotation(&seed);
        Vec3 v = seeded_vec3(&seed, 1);
        assert_vec3_near(quat_rotate(quat_mul(a, b), v), quat_rotate(a, quat_rotate(b, v)), 2e-6);
        assert_vec3_near(quat_unrotate(a, quat_rotate(a, v)), v, 2e-6);
        Quat again = quat_from_axes(quat_rotate(a, (Vec3){1, 0, 0}), quat_rotate(a, VEC3_UP),
                                    quat_rotate(a, (Vec3){0, 0, 1}));
        assert_near(fabsf(quat_dot(a, again)), 1, EXACT);
    }
}

TEST(trays_face_the_table_and_overlap_nothing) {
    for (int tray = 0; tray < TRAY_COUNT; tray++) {
        Vec3 far_wall = pose_apply(tray_pose(tray), (Vec3){0, 0, -TRAY_WIDTH / 2});
        float outside =
            float_max(fabsf(far_wall.x) - TABLE_LENGTH / 2, fabsf(far_wall.z) - TABLE_WIDTH / 2);
        assert_between(outside, TABLE_RIM_THICKNESS + TRAY_WALL_THICKNESS, 0.1);
        for (int other = 0; other < tray; other++)
            assert_true(vec3_distance(tray_pose(tray).position, tray_pose(other).position) > 0.53f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_segment_has_the_length_that_pythagoras_gives),
        cmocka_unit_test(crossing_segments_meet_at_their_common_point),
        cmocka_unit_test(segments_that_are_short_skew_or_parallel_do_not_meet),
        cmocka_unit_test(no_two_points_of_segments_are_nearer_than_their_bridge),
        cmocka_unit_test(no_place_on_a_triangle_is_nearer_to_a_point_than_its_nearest),
        cmocka_unit_test(the_plane_through_three_points_has_their_cross_product_as_normal),
        cmocka_unit_test(a_segment_meets_a_plane_only_between_its_ends),
        cmocka_unit_test(a_ray_hits_only_the_plane_ahead_of_it),
        cmocka_unit_test(a_segment_meets_a_triangle_from_either_side_and_only_inside_it),
        cmocka_unit_test(a_line_is_endless_when_measuring_to_a_point),
        cmocka_unit_test(lines_are_as_far_apart_as_their_common_perpendicular),
        cmocka_unit_test(a_quarter_turn_about_y_takes_x_to_minus_z),
        cmocka_unit_test(rotations_compose_undo_and_come_back_from_their_axes),
        cmocka_unit_test(trays_face_the_table_and_overlap_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
