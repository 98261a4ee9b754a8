#include "check.h"
#include "die.h"
#include "stand_in.h"

#define MICRON 1e-6

static DiceSet make_set(void) {
    DiceSet set;
    dice_set_init(&set);
    return set;
}

static Quat about_x(double degrees) {
    return (Quat){(float)sin(degrees * M_PI / 360), 0, 0, (float)cos(degrees * M_PI / 360)};
}

TEST(each_solid_has_the_counts_that_geometry_gives) {
    static const int vertices[] = {4, 8, 6, 12, 20, 12};
    static const int corners[] = {3, 4, 3, 4, 5, 3};
    static const int turns[] = {12, 24, 24, 10, 60, 60};
    DiceSet set = make_set();
    for (DieKind kind = 0; kind < DIE_KIND_COUNT; kind++) {
        const DieShape *shape = &set.shapes[kind];
        assert_int_equal(shape->vertex_count, vertices[kind]);
        assert_int_equal(shape->turn_count, turns[kind]);
        for (int i = 0; i < shape->face_count; i++)
            assert_int_equal(shape->faces[i].corner_count, corners[kind]);
    }
}

TEST(faces_are_flat_and_wound_counter_clockwise) {
    DiceSet set = make_set();
    for (const DieShape *shape = set.shapes; shape < set.shapes + DIE_KIND_COUNT; shape++) {
        for (const DieFace *face = shape->faces; face < shape->faces + shape->face_count; face++) {
            for (int i = 0; i < face->corner_count; i++) {
                Vec3 a = shape->vertices[face->corners[i]];
                Vec3 b = shape->vertices[face->corners[(i + 1) % face->corner_count]];
                Vec3 c = shape->vertices[face->corners[(i + 2) % face->corner_count]];
                Plane plane = {0};
                assert_true(plane_from_points(a, b, c, &plane));
                assert_vec3_near(plane.normal, face->plane.normal, 1e-5);
                assert_near(plane_distance(face->plane, a), 0, MICRON / 100);
            }
        }
    }
}

TEST(a_d6_is_16_mm_and_a_d20_is_20_mm_across) {
    DiceSet set = make_set();
    assert_near(set.shapes[DIE_D6].radius, 0.008 * sqrt(3), MICRON);
    assert_near(set.shapes[DIE_D20].faces[0].plane.offset, 0.010, MICRON);
}

TEST(a_d6_has_its_numbers_on_the_stated_axes) {
    static const Vec3 ups[] = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {-1, 0, 0}, {0, 0, -1}, {0, -1, 0}};
    DiceSet set = make_set();
    for (int i = 0; i < 6; i++)
        assert_vec3_near(set.shapes[DIE_D6].faces[i].up, ups[i], 0);
}

TEST(opposite_faces_sum_to_one_more_than_the_count) {
    DiceSet set = make_set();
    for (const DieShape *shape = &set.shapes[DIE_D6]; shape < set.shapes + DIE_KIND_COUNT; shape++)
        for (int i = 0; i < shape->face_count; i++)
            assert_vec3_near(shape->faces[i].up,
                             vec3_negate(shape->faces[shape->face_count - 1 - i].up), 1e-5);
}

TEST(a_d4_is_read_at_its_top_corner) {
    DiceSet set = make_set();
    const DieShape *d4 = &set.shapes[DIE_D4];
    for (int i = 0; i < 4; i++) {
        assert_vec3_near(d4->faces[i].up, vec3_normalize(d4->vertices[i]), 1e-6);
        assert_vec3_near(d4->faces[i].up, vec3_negate(d4->faces[i].plane.normal), 1e-6);
    }
}

static void assert_turn_keeps_the_solid(const DieShape *shape, const DieTurn *turn) {
    for (int i = 0; i < shape->vertex_count; i++) {
        Vec3 turned = quat_rotate(turn->rotation, shape->vertices[i]);
        float nearest = 1;
        for (int j = 0; j < shape->vertex_count; j++)
            nearest = float_min(nearest, vec3_distance(turned, shape->vertices[j]));
        assert_near(nearest, 0, MICRON / 10);
    }
}

TEST(the_turns_keep_the_solid_and_show_each_face_equally_often_in_each_place) {
    DiceSet set = make_set();
    for (const DieShape *shape = set.shapes; shape < set.shapes + DIE_KIND_COUNT; shape++) {
        int counts[DIE_MAX_FACES][DIE_MAX_FACES] = {0};
        for (const DieTurn *turn = shape->turns; turn < shape->turns + shape->turn_count; turn++) {
            assert_turn_keeps_the_solid(shape, turn);
            for (int place = 0; place < shape->face_count; place++) {
                int shown = turn->shown[place] - 1;
                assert_vec3_near(quat_rotate(turn->rotation, shape->faces[shown].up),
                                 shape->faces[place].up, 1e-5);
                counts[place][shown]++;
            }
        }
        for (int place = 0; place < shape->face_count; place++)
            for (int shown = 0; shown < shape->face_count; shown++)
                assert_int_equal(counts[place][shown] * shape->face_count, shape->turn_count);
    }
}

TEST(a_die_is_cocked_past_two_and_a_half_degrees) {
    DiceSet set = make_set();
    const DieShape *d6 = &set.shapes[DIE_D6];
    assert_int_equal(die_read(d6, about_x(2.5)), 1);
    assert_int_equal(die_read(d6, about_x(2.6)), FACE_COCKED);
    assert_int_equal(die_top_face(d6, about_x(44)), 1);
    assert_int_equal(die_read(d6, about_x(-90)), 2);
    assert_int_equal(die_read(d6, about_x(180)), 6);
}

TEST(each_face_gives_its_dot_product_and_angle) {
    DiceSet set = make_set();
    const DieShape *d6 = &set.shapes[DIE_D6];
    assert_near(die_face_lean(d6, about_x(60), 1).dot, 0.5, 1e-6);
    assert_near(die_face_lean(d6, about_x(60), 1).degrees, 60, 1e-4);
    assert_near(die_face_lean(d6, about_x(60), 2).degrees, 150, 1e-4);
    assert_near(die_face_lean(d6, about_x(0.01), 1).degrees, 0.01, 1e-5);
}

TEST(other_sizes_are_made_from_the_smallest_real_dice) {
    static const StandIn expected[] = {
        {1, DIE_D4, 1},    {2, DIE_D4, 1},    {3, DIE_D6, 1},          {5, DIE_D10, 1},
        {7, DIE_D8, 1},    {11, DIE_D12, 1},  {13, DIE_D20, 1},        {21, DIE_D10, 2},
        {100, DIE_D10, 2}, {101, DIE_D10, 3}, {SIDES_FATE, DIE_D6, 1}, {SIDES_MAX, DIE_D10, 6},
    };
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        assert_int_equal(stand_in_for(expected[i].sides).kind, expected[i].kind);
        assert_int_equal(stand_in_for(expected[i].sides).body_count, expected[i].body_count);
    }
}

TEST(digits_are_read_as_percentile_dice_are) {
    int32_t value = 0;
    assert_true(stand_in_value(stand_in_for(100), (uint8_t[]){10, 10}, &value));
    assert_int_equal(value, 100);
    assert_true(stand_in_value(stand_in_for(100), (uint8_t[]){10, 7}, &value));
    assert_int_equal(value, 7);
    assert_true(stand_in_value(stand_in_for(100), (uint8_t[]){4, 10}, &value));
    assert_int_equal(value, 40);
    assert_true(stand_in_value(stand_in_for(SIDES_FATE), (uint8_t[]){4}, &value));
    assert_int_equal(value, -1);
    assert_false(stand_in_value(stand_in_for(7), (uint8_t[]){8}, &value));
    assert_int_equal(stand_in_place(stand_in_for(1000), 0), 100);
    assert_int_equal(stand_in_place(stand_in_for(10), 0), 0);
}

TEST(every_size_up_to_1000_gives_each_value_equally_often) {
    for (int32_t sides = 1; sides <= 1000; sides++) {
        StandIn stand_in = stand_in_for(sides);
        int base = die_kind_faces(stand_in.kind);
        int throws = (int)pow(base, stand_in.body_count);
        int counts[1001] = {0};
        for (int each = 0; each < throws; each++) {
            uint8_t faces[] = {each % base + 1, each / base % base + 1, each / base / base + 1};
            int32_t value = 0;
            if (stand_in_value(stand_in, faces, &value))
                counts[value]++;
        }
        for (int32_t value = 1; value <= sides; value++)
            assert_int_equal(counts[value], throws / sides);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_solid_has_the_counts_that_geometry_gives),
        cmocka_unit_test(faces_are_flat_and_wound_counter_clockwise),
        cmocka_unit_test(a_d6_is_16_mm_and_a_d20_is_20_mm_across),
        cmocka_unit_test(a_d6_has_its_numbers_on_the_stated_axes),
        cmocka_unit_test(opposite_faces_sum_to_one_more_than_the_count),
        cmocka_unit_test(a_d4_is_read_at_its_top_corner),
        cmocka_unit_test(the_turns_keep_the_solid_and_show_each_face_equally_often_in_each_place),
        cmocka_unit_test(a_die_is_cocked_past_two_and_a_half_degrees),
        cmocka_unit_test(each_face_gives_its_dot_product_and_angle),
        cmocka_unit_test(other_sizes_are_made_from_the_smallest_real_dice),
        cmocka_unit_test(digits_are_read_as_percentile_dice_are),
        cmocka_unit_test(every_size_up_to_1000_gives_each_value_equally_often),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
