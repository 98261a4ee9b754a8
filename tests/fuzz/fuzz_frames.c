/* The input is a run of binary frames, each after a 16-bit length; a length of 0 is followed by the
 * id of a body that is removed. They are decoded and played out, as the window does. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "api_limits.h"
#include "fuzz.h"
#include "playout.h"

/* One change in this many starts over from what a real encoder writes. */
#define FRESH_START_ODDS 64
#define HONEST_FRAMES 6
#define HONEST_BODIES 3
#define HONEST_PARTICLES 20

static Vec3 wander(Vec3 from, uint64_t *state) {
    float reach = ldexpf(1, -(int)draw_below(state, 16)) / 100;
    return vec3_add(from, (Vec3){reach * (float)draw_below(state, 100), reach, -reach});
}

static void write_honest_frames(Buffer *out, uint64_t *state) {
    int channel = draw_below(state, 2) ? CHANNEL_TABLE : CHANNEL_OF_TRAY(0);
    FrameEncoder *encoder = frame_encoder_create(channel);
    FrameBody bodies[HONEST_BODIES] = {0};
    Vec3 particles[HONEST_PARTICLES] = {0};
    FrameCloth cloth = {HONEST_BODIES + 1, 1 + draw_below(state, HONEST_PARTICLES), particles};
    for (uint32_t tick = 0; tick < HONEST_FRAMES; tick++) {
        for (uint32_t i = 0; i < HONEST_BODIES; i++) {
            Vec3 axis = bodies[i].pose.position = wander(bodies[i].pose.position, state);
            bodies[i].id = i + 1;
            bodies[i].pose.rotation = quat_normalize((Quat){axis.x, axis.y, axis.z, 1});
        }
        for (size_t i = 0; i < cloth.count; i++)
            particles[i] = wander(particles[i], state);
        Buffer bytes = {0};
        Frame frame = {channel, tick, false, HONEST_BODIES, bodies, channel == CHANNEL_TABLE,
                       &cloth};
        frame_encode_with_cloth(encoder, &frame, &bytes);
        if (tick == 0 || !draw_below(state, HONEST_FRAMES)) {
            buffer_truncate(&bytes, 0);
            frame_encode_full(encoder, tick, &bytes);
        }
        buffer_append(out, &(uint16_t){(uint16_t)bytes.size}, sizeof(uint16_t));
        buffer_append(out, bytes.data, bytes.size);
        buffer_finish(&bytes);
    }
    frame_encoder_destroy(encoder);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    uint64_t state = seed;
    if (draw_below(&state, FRESH_START_ODDS))
        return LLVMFuzzerMutate(data, size, most);
    Buffer honest = {0};
    write_honest_frames(&honest, &state);
    size = honest.size < most ? honest.size : most;
    memcpy(data, honest.data, size);
    buffer_finish(&honest);
    return size;
}

static void draw(const Playout *playout, const Frame *frame) {
    static Vec3 particles[LIMIT_CLOTH_PARTICLES];
    assert(frame->channel >= 0 && frame->channel < CHANNEL_COUNT);
    assert(frame->body_count <= CHANNEL_MAX_BODIES);
    for (size_t i = 0; i < frame->body_count; i++) {
        assert(i == 0 || frame->bodies[i - 1].id < frame->bodies[i].id);
        Pose pose = frame->bodies[i].pose;
        check_pose(pose);
        playout_pose(playout, frame->bodies[i].id, &pose);
        check_pose(pose);
    }
    for (size_t i = 0; i < frame->cloth_count; i++) {
        const FrameCloth *cloth = &frame->cloths[i];
        assert(cloth->count <= LIMIT_CLOTH_PARTICLES);
        memcpy(particles, cloth->positions, cloth->count * sizeof *particles);
        playout_cloth(playout, cloth->id, particles, cloth->count);
        for (size_t j = 0; j < cloth->count; j++)
            check_point(particles[j]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FrameDecoder *decoder = frame_decoder_create();
    Playout *playout = playout_create();
    playout_restart(playout, 0, 0);
    Input input = {data, size};
    for (int tick = 0; input.size; tick++) {
        uint16_t length;
        input_bytes(&input, &length, sizeof length);
        if (!length) {
            frame_decoder_forget(decoder, input_byte(&input));
            continue;
        }
        /* A block of its own, so that reading past its end is seen. */
        size_t taken = length < input.size ? length : input.size;
        uint8_t *bytes = ALLOC(uint8_t, taken);
        input_bytes(&input, bytes, taken);
        Frame frame;
        if (frame_decode(decoder, bytes, taken, &frame)) {
            playout_add_frame(playout, &frame, (double)tick / TICKS_PER_SECOND);
            playout_advance(playout, (tick + 0.5) / TICKS_PER_SECOND);
            draw(playout, &frame);
        }
        free(bytes);
    }
    playout_destroy(playout);
    frame_decoder_destroy(decoder);
    return 0;
}
