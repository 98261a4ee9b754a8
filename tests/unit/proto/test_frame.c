#include <string.h>

#include "alloc.h"
#include "check.h"
#include "frame.h"

#define TRAY_ID (1U << 30)
#define HEADER_BYTES 6
#define BASE_BYTES 4
#define SKIP_BYTES 1

/* Half a step along each axis, and half a step in each of three parts of a quaternion. */
#define POSITION_ERROR 0.000088
#define ROTATION_ERROR 0.00061

typedef struct {
    FrameEncoder *encoder;
    FrameDecoder *decoder;
    Buffer bytes;
    Frame frame;
} Link;

static Link link_open(void) {
    return (Link){frame_encoder_create(CHANNEL_OF_TRAY(2)), frame_decoder_create()};
}

static void link_close(Link *link) {
    frame_encoder_destroy(link->encoder);
    frame_decoder_destroy(link->decoder);
    buffer_finish(&link->bytes);
}

static void assert_frame_holds(Frame frame, const FrameBody *bodies, size_t count) {
    assert_int_equal(frame.body_count, count);
    for (size_t i = 0; i < count; i++) {
        Pose got = frame.bodies[i].pose, sent = bodies[i].pose;
        Quat turn = quat_mul(got.rotation, quat_conjugate(sent.rotation));
        assert_int_equal(frame.bodies[i].id, bodies[i].id);
        assert_vec3_near(got.position, sent.position, POSITION_ERROR);
        assert_near(vec3_length((Vec3){turn.x, turn.y, turn.z}), 0, ROTATION_ERROR);
    }
}

static bool link_encode(Link *link, uint32_t tick, const FrameBody *bodies, size_t count) {
    buffer_truncate(&link->bytes, 0);
    return frame_encode(link->encoder, tick, bodies, count, &link->bytes);
}

static bool link_decode(Link *link) {
    return frame_decode(link->decoder, link->bytes.data, link->bytes.size, &link->frame);
}

/* Sends bodies that have all moved, and gives the frame's size. */
static size_t link_send(Link *link, uint32_t tick, const FrameBody *bodies, size_t count) {
    assert_true(link_encode(link, tick, bodies, count));
    assert_true(link_decode(link));
    assert_int_equal(link->frame.tick, tick);
    assert_int_equal(link->frame.channel, CHANNEL_OF_TRAY(2));
    assert_frame_holds(link->frame, bodies, count);
    return link->bytes.size;
}

static Pose seeded_pose(uint64_t *seed, float reach) {
    Vec3 position = seeded_vec3(seed, reach);
    return (Pose){position, seeded_rotation(seed)};
}

static Pose moved(Pose pose, Vec3 shift, Vec3 axis, float radians) {
    Vec3 v = vec3_scale(vec3_normalize(axis), sinf(radians / 2));
    Quat turn = {v.x, v.y, v.z, cosf(radians / 2)};
    return (Pose){vec3_add(pose.position, shift), quat_normalize(quat_mul(turn, pose.rotation))};
}

TEST(poses_arrive_within_half_a_step_however_long_they_move) {
    uint64_t seed = 1;
    Link link = link_open();
    FrameBody bodies[] = {{0}, {1}, {900}, {TRAY_ID}, {UINT32_MAX}};
    const float reaches[] = {0.0005f, 0.01f, 0.3f};
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        bodies[i].pose = seeded_pose(&seed, 5);
    for (int tick = 0; tick < sample_size(5000, 500000); tick++) {
        for (size_t i = 0; i < COUNT_OF(bodies); i++) {
            float reach = reaches[seeded_below(&seed, COUNT_OF(reaches))];
            Vec3 shift = seeded_vec3(&seed, reach);
            bodies[i].pose = moved(bodies[i].pose, shift, shift, 10 * reach);
            if (seeded_below(&seed, 20) == 0)
                bodies[i].pose = seeded_pose(&seed, 5);
        }
        link_send(&link, UINT32_MAX - 100 + tick, bodies, COUNT_OF(bodies));
    }
    link_close(&link);
}

TEST(a_far_body_stops_at_the_edge_of_the_range) {
    Link link = link_open();
    for (int tick = 0; tick < 4; tick++) {
        float side = tick % 2 ? 1 : -1;
        assert_true(link_encode(&link, 0, &(FrameBody){1, {{side * 1e30f}, QUAT_IDENTITY}}, 1));
        assert_true(link_decode(&link));
        assert_near(link.frame.bodies[0].pose.position.x, side * 100, 0);
    }
    link_close(&link);
}

TEST(only_what_moved_is_sent) {
    Link link = link_open();
    FrameBody bodies[] = {{1, {{0}, QUAT_IDENTITY}}, {2, {{1, 0, 0}, QUAT_IDENTITY}}};
    link_send(&link, 1, bodies, 2);
    bodies[0].pose = (Pose){{0.00004f}, {0, 0, 0, -1}};
    assert_false(link_encode(&link, 2, bodies, 2));
    assert_int_equal(link.bytes.size, 0);
    bodies[1].pose.position.y = 0.0001f;
    assert_true(link_encode(&link, 3, bodies, 2));
    assert_true(link_decode(&link));
    assert_frame_holds(link.frame, bodies + 1, 1);
    link_close(&link);
}

TEST(a_die_costs_at_most_ten_bytes_whatever_its_spin_up_to_20_cm_a_frame) {
    uint64_t seed = 2;
    Link link = link_open();
    FrameBody die = {TRAY_ID, seeded_pose(&seed, 1)};
    link_send(&link, 0, &die, 1);
    for (int tick = 1; tick < 3000; tick++) {
        die.pose = seeded_pose(&seed, 0.1f);
        size_t size = link_send(&link, tick, &die, 1);
        assert_true(tick == 1 || size <= HEADER_BYTES + 10);
    }
    link_close(&link);
}

TEST(a_die_in_free_flight_costs_at_most_six_bytes) {
    uint64_t seed = 3;
    Link link = link_open();
    FrameBody die = {TRAY_ID, seeded_pose(&seed, 1)};
    Vec3 velocity = {2, 1.5f, 0};
    for (int tick = 0; tick < 20; tick++) {
        velocity.y -= 9.81f / TICKS_PER_SECOND;
        die.pose = moved(die.pose, vec3_scale(velocity, 1.0f / TICKS_PER_SECOND), (Vec3){1, 2, 3},
                         125.0f / TICKS_PER_SECOND);
        size_t size = link_send(&link, tick, &die, 1);
        assert_true(tick < 2 || size <= HEADER_BYTES + 6);
    }
    link_close(&link);
}

TEST(a_handful_costs_at_most_ten_bytes_a_die_on_its_first_frame) {
    uint64_t seed = 4;
    Link link = link_open();
    FrameBody dice[20];
    for (size_t i = 0; i < COUNT_OF(dice); i++) {
        dice[i] = (FrameBody){TRAY_ID + i, seeded_pose(&seed, 0.05f)};
        dice[i].pose = pose_compose(tray_pose(2), dice[i].pose);
    }
    assert_in_range(link_send(&link, 0, dice, COUNT_OF(dice)), 0,
                    HEADER_BYTES + BASE_BYTES + SKIP_BYTES + 10 * COUNT_OF(dice));
    link_close(&link);
}

TEST(a_lone_die_costs_at_most_ten_bytes_wherever_in_its_tray_it_is_thrown_in) {
    uint64_t seed = 9;
    Link link = link_open();
    for (uint32_t i = 0; i < 100; i++) {
        FrameBody die = {TRAY_ID + i, pose_compose(tray_pose(2), seeded_pose(&seed, 0.2f))};
        size_t header = HEADER_BYTES + (i ? 0 : BASE_BYTES) + SKIP_BYTES;
        assert_in_range(link_send(&link, i, &die, 1), 0, header + 10);
    }
    link_close(&link);
}

TEST(a_full_frame_brings_a_client_level_in_mid_flight) {
    uint64_t seed = 5;
    Link link = link_open();
    FrameBody dice[] = {{7, seeded_pose(&seed, 1)}, {9, seeded_pose(&seed, 1)}};
    for (int tick = 0; tick < 30; tick++) {
        for (size_t i = 0; i < COUNT_OF(dice); i++)
            dice[i].pose = moved(dice[i].pose, (Vec3){0.01f, 0, 0.02f}, VEC3_UP, 0.4f);
        if (tick % 5 != 3) {
            link_send(&link, tick, dice, COUNT_OF(dice));
            continue;
        }
        assert_true(link_encode(&link, tick, dice, COUNT_OF(dice)));
        buffer_truncate(&link.bytes, 0);
        frame_encode_full(link.encoder, tick, &link.bytes);
        assert_true(link_decode(&link));
        assert_true(link.frame.full);
        assert_frame_holds(link.frame, dice, COUNT_OF(dice));
    }
    link_close(&link);
}

TEST(a_roll_after_a_secret_one_has_the_same_bytes_as_if_there_had_been_none) {
    uint64_t seed = 6;
    Link after = link_open(), alone = link_open();
    FrameBody die = {TRAY_ID, seeded_pose(&seed, 1)};
    link_send(&after, 0, &die, 1);
    frame_encoder_forget(after.encoder, die.id);
    for (int tick = 1; tick < 4; tick++) {
        die.pose = seeded_pose(&seed, 1);
        size_t size = link_send(&after, tick, &die, 1);
        assert_int_equal(link_send(&alone, tick, &die, 1), size);
        assert_memory_equal(after.bytes.data, alone.bytes.data, size);
    }
    link_close(&after);
    link_close(&alone);
}

TEST(the_documented_example_decodes) {
    /* Packed from the text of docs/wire.md. */
    static const uint8_t first[] = {0x20, 0x58, 0x02, 0x00, 0x00, 0x05, 0x00, 0x00, 0x00, 0x01,
                                    0x81, 0x64, 0x50, 0xfe, 0x03, 0x00, 0x00, 0x00, 0x00};
    static const uint8_t second[] = {0x00, 0x59, 0x02, 0x00, 0x00, 0x01,
                                     0x9d, 0x01, 0x13, 0x1c, 0x00};
    FrameDecoder *decoder = frame_decoder_create();
    Frame frame;
    assert_true(frame_decode(decoder, first, sizeof first, &frame));
    assert_int_equal(frame.tick, 600);
    assert_frame_holds(frame, &(FrameBody){5, {{0.01f, 0.008f, -0.0002f}, QUAT_IDENTITY}}, 1);
    assert_true(frame_decode(decoder, second, sizeof second, &frame));
    assert_frame_holds(frame,
                       &(FrameBody){5, {{0.0103f, 0.008f, -0.0002f}, {0, 7 / 2895.0f, 0, 1}}}, 1);
    frame_decoder_destroy(decoder);
}

TEST(unknown_sections_are_skipped_and_cut_frames_change_nothing) {
    uint64_t seed = 7;
    Link link = link_open();
    FrameBody die = {3, seeded_pose(&seed, 1)};
    link_send(&link, 0, &die, 1);
    die.pose.position.x += 0.01f;
    assert_true(link_encode(&link, 1, &die, 1));
    size_t plain = link.bytes.size;
    buffer_append(&link.bytes, "\x09\x03xyz", 5);
    for (size_t size = 0; size < link.bytes.size; size++)
        assert_true(size == plain ||
                    !frame_decode(link.decoder, link.bytes.data, size, &link.frame));
    assert_true(link_decode(&link));
    assert_frame_holds(link.frame, &die, 1);

    frame_decoder_forget(link.decoder, die.id);
    assert_false(link_decode(&link));
    link_close(&link);
}

TEST(a_channel_takes_no_more_bodies_than_its_limit) {
    Link link = link_open();
    FrameBody *bodies = ALLOC(FrameBody, CHANNEL_MAX_BODIES + 1);
    for (uint32_t i = 0; i <= CHANNEL_MAX_BODIES; i++)
        bodies[i] = (FrameBody){i, {.rotation = QUAT_IDENTITY}};
    link_send(&link, 0, bodies, CHANNEL_MAX_BODIES);
    frame_encoder_forget(link.encoder, 0);
    assert_true(link_encode(&link, 1, bodies + CHANNEL_MAX_BODIES, 1));
    assert_false(link_decode(&link));
    frame_decoder_forget(link.decoder, 0);
    assert_true(link_decode(&link));
    free(bodies);
    link_close(&link);
}

TEST(damaged_frames_are_refused_or_give_sound_poses) {
    uint64_t seed = 8;
    Link link = link_open();
    int refused = 0;
    for (int tick = 0; tick < sample_size(20000, 1000000); tick++) {
        FrameBody dice[] = {{1, seeded_pose(&seed, 0.1f)}, {2, seeded_pose(&seed, 0.1f)}};
        link_encode(&link, tick, dice, COUNT_OF(dice));
        if (tick % 2) {
            buffer_truncate(&link.bytes, 0);
            frame_encode_full(link.encoder, tick, &link.bytes);
        }
        link.bytes.data[seeded_below(&seed, (int)link.bytes.size)] = (char)seeded_bits(&seed);
        bool taken = link_decode(&link);
        refused += !taken;
        for (size_t i = 0; taken && i < link.frame.body_count; i++) {
            Pose pose = link.frame.bodies[i].pose;
            assert_near(quat_dot(pose.rotation, pose.rotation), 1, 1e-5);
            assert_near(pose.position.x, 0, 100);
        }
    }
    assert_true(refused > 0);
    link_close(&link);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poses_arrive_within_half_a_step_however_long_they_move),
        cmocka_unit_test(a_far_body_stops_at_the_edge_of_the_range),
        cmocka_unit_test(only_what_moved_is_sent),
        cmocka_unit_test(a_die_costs_at_most_ten_bytes_whatever_its_spin_up_to_20_cm_a_frame),
        cmocka_unit_test(a_die_in_free_flight_costs_at_most_six_bytes),
        cmocka_unit_test(a_handful_costs_at_most_ten_bytes_a_die_on_its_first_frame),
        cmocka_unit_test(a_lone_die_costs_at_most_ten_bytes_wherever_in_its_tray_it_is_thrown_in),
        cmocka_unit_test(a_full_frame_brings_a_client_level_in_mid_flight),
        cmocka_unit_test(a_roll_after_a_secret_one_has_the_same_bytes_as_if_there_had_been_none),
        cmocka_unit_test(the_documented_example_decodes),
        cmocka_unit_test(unknown_sections_are_skipped_and_cut_frames_change_nothing),
        cmocka_unit_test(a_channel_takes_no_more_bodies_than_its_limit),
        cmocka_unit_test(damaged_frames_are_refused_or_give_sound_poses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
