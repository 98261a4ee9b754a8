#include "pick.h"
#include "rig.h"
#include "room_script.h"

static const Viewport viewport = {{800, 600}, {300, 260}, {460, 370}};
static const int rates[] = {30, 60, 240};

static void stand_for(Walker *walker, Vec2 stride, int rate, int frames) {
    while (frames-- > 0)
        walker_advance(walker, stride, 1.0f / rate);
}

TEST(the_same_mouse_movement_turns_by_the_same_angle_at_any_frame_rate) {
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Walker walker = walker_at(look_from_seat(0));
        const Look start = walker.look;
        for (int frame = 0; frame < rates[i]; frame++) {
            walker_turn(&walker, (Vec2){720.0f / rates[i], -240.0f / rates[i]});
            stand_for(&walker, (Vec2){0}, rates[i], 1);
        }
        stand_for(&walker, (Vec2){0}, rates[i], rates[i]);
        assert_near(walker.look.yaw - start.yaw, -0.72, 1e-5);
        assert_near(walker.look.pitch - start.pitch, 0.24, 1e-5);
    }
}

TEST(a_turn_decays_by_four_fifths_each_sixtieth_of_a_second_at_any_frame_rate) {
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Walker walker = walker_at(look_from_seat(0));
        walker_turn(&walker, (Vec2){-1000, 0});
        stand_for(&walker, (Vec2){0}, rates[i], rates[i] / 10);
        assert_near(walker.look.yaw, 1 - pow(0.8, 6), 1e-5);
    }
}

TEST(one_pixel_of_movement_is_not_lost) {
    Walker walker = walker_at(look_from_seat(0));
    walker_turn(&walker, (Vec2){-1, 0});
    while (walker_advance(&walker, (Vec2){0}, 1.0f / 240))
        continue;
    assert_near(walker.look.yaw, 0.001, 1e-8);
}

TEST(pitch_stops_at_straight_up_and_the_horizon_stays_level) {
    Walker walker = walker_at(look_from_seat(0));
    walker_turn(&walker, (Vec2){700, -9000});
    stand_for(&walker, (Vec2){0}, 60, 120);
    assert_near(walker.look.pitch, M_PI_2, 1e-6);
    walker_turn(&walker, (Vec2){0, 500});
    stand_for(&walker, (Vec2){0}, 60, 120);
    assert_near(walker.look.pitch, M_PI_2 - 0.5, 1e-5);
    assert_near(quat_rotate(look_rotation(walker.look), (Vec3){1, 0, 0}).y, 0, 1e-6);
}

TEST(walking_keeps_the_eye_level_and_never_enters_the_table) {
    uint64_t seed = 1;
    Walker walker = walker_at(look_from_seat(0));
    const Vec3 start = walker.look.eye;
    float farthest = 0;
    for (int leg = 0; leg < 200; leg++) {
        walker_turn(&walker, (Vec2){seeded_between(&seed, -2000, 2000), 300});
        stand_for(&walker, (Vec2){seeded_below(&seed, 3) - 1, 1}, 30, 30);
        Vec3 eye = walker.look.eye;
        assert_near(eye.y, start.y, 0);
        assert_true(fabsf(eye.x) > TABLE_LENGTH / 2 + TRAY_WIDTH ||
                    fabsf(eye.z) > TABLE_WIDTH / 2 + TRAY_WIDTH);
        farthest = float_max(farthest, vec3_distance(eye, start));
    }
    assert_between(farthest, 2, 6);
}

TEST(the_ray_through_a_projected_point_passes_through_that_point) {
    Camera camera = {{{0.3f, 0.6f, 1.2f}, 0.4f, -0.5f}, 0.6f, viewport};
    Vec3 point = {0.1f, 0.02f, 0.3f};
    Vec2 place;
    float scale, view[4][4], projection[4][4], eye[4] = {0}, clip[4] = {0};
    assert_true(camera_project(&camera, point, &place, &scale));
    assert_near(line_distance_to_point(camera_ray(&camera, place), point), 0, 1e-5);

    camera_matrices(&camera, view, projection);
    const float world[4] = {point.x, point.y, point.z, 1};
    for (int i = 0; i < 16; i++)
        eye[i % 4] += view[i / 4][i % 4] * world[i / 4];
    for (int i = 0; i < 16; i++)
        clip[i % 4] += projection[i / 4][i % 4] * eye[i / 4];
    assert_near((clip[0] / clip[3] + 1) * 400, place.x, 0.01);
    assert_near((1 - clip[1] / clip[3]) * 300, place.y, 0.01);
}

static void follow_for(Rig *rig, Scene *scene, double seconds) {
    for (int i = 0; i < seconds * 60; i++) {
        scene_advance(scene, scene->now + 1.0 / 60);
        rig_advance(rig, scene, 1.0f / 60);
    }
}

static void sit_down(Rig *rig, Scene *scene) {
    scene_init(scene);
    welcome(scene, "");
    rig_init(rig);
    rig->viewport = viewport;
}

TEST(landed_dice_end_up_filling_the_free_part_of_the_window) {
    uint64_t seed = 2;
    for (int tray = 0; tray < TRAY_COUNT; tray++) {
        Scene scene;
        Rig rig;
        sit_down(&rig, &scene);
        for (int id = 1; id <= 5; id++) {
            Vec3 place = seeded_vec3(&seed, 0.14f);
            add_die(&scene, id, 1, tray, (Vec3){place.x, 0.008f, place.z});
        }
        land(&scene, 1);
        follow_for(&rig, &scene, 4);
        assert_false(rig_advance(&rig, &scene, 1));
        Camera camera = rig_camera(&rig);
        float fullest = 0;
        for (size_t i = 0; i < scene.bodies.count; i++) {
            Vec2 at;
            float scale;
            assert_true(camera_project(&camera, scene.bodies.items[i].pose.position, &at, &scale));
            float radius = scene.dice.shapes[DIE_D6].radius * scale;
            fullest = float_max(fullest, (fabsf(at.x - 300) + radius) / 230);
            fullest = float_max(fullest, (fabsf(at.y - 260) + radius) / 185);
        }
        assert_between(fullest, 0.85, 1);
        scene_finish(&scene);
    }
}

TEST(anothers_roll_waits_for_mine_to_be_read_but_mine_takes_the_camera_at_once) {
    Scene scene;
    Rig rig;
    sit_down(&rig, &scene);
    add_die(&scene, 1, 1, 1, (Vec3){0});
    follow_for(&rig, &scene, 0.5);
    assert_int_equal(rig.tray, 1);
    add_die(&scene, 2, 2, 0, (Vec3){0});
    follow_for(&rig, &scene, 0.5);
    assert_int_equal(rig.tray, 0);
    add_die(&scene, 3, 3, 2, (Vec3){0});
    land(&scene, 2);
    follow_for(&rig, &scene, 1);
    assert_int_equal(rig.tray, 0);
    follow_for(&rig, &scene, 2);
    assert_int_equal(rig.tray, 2);
    scene_finish(&scene);
}

TEST(picking_takes_the_first_die_hit_or_else_one_within_a_few_points) {
    Scene scene;
    Rig rig;
    sit_down(&rig, &scene);
    add_die(&scene, 1, 1, 0, (Vec3){0, 0, -0.1f});
    add_die(&scene, 2, 1, 0, (Vec3){0});
    follow_for(&rig, &scene, 0.5);
    const float half = scene.dice.shapes[DIE_D6].faces[0].plane.offset;
    Camera camera = {{pose_apply(tray_pose(0), (Vec3){0, 0, 0.5f})}, 0.6f, viewport};
    float edge = 300 + half * camera_focal_length(&camera) / (0.5f - half);
    assert_int_equal(pick_body(&scene, &camera, (Vec2){300, 260})->id, 2);
    assert_int_equal(pick_body(&scene, &camera, (Vec2){edge + PICK_REACH - 1, 260})->id, 2);
    assert_null(pick_body(&scene, &camera, (Vec2){edge + PICK_REACH + 1, 260}));
    scene_finish(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_mouse_movement_turns_by_the_same_angle_at_any_frame_rate),
        cmocka_unit_test(a_turn_decays_by_four_fifths_each_sixtieth_of_a_second_at_any_frame_rate),
        cmocka_unit_test(one_pixel_of_movement_is_not_lost),
        cmocka_unit_test(pitch_stops_at_straight_up_and_the_horizon_stays_level),
        cmocka_unit_test(walking_keeps_the_eye_level_and_never_enters_the_table),
        cmocka_unit_test(the_ray_through_a_projected_point_passes_through_that_point),
        cmocka_unit_test(landed_dice_end_up_filling_the_free_part_of_the_window),
        cmocka_unit_test(anothers_roll_waits_for_mine_to_be_read_but_mine_takes_the_camera_at_once),
        cmocka_unit_test(picking_takes_the_first_die_hit_or_else_one_within_a_few_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
