/* The stream that each release recorded in tests/fixtures still decodes to what it did then. */
#include <glob.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "alloc.h"
#include "check.h"
#include "frame.h"
#include "json_get.h"
#include "json_in.h"

/* The recording keeps five decimals. */
#define TOLERANCE 1e-5

static void assert_numbers(const float *numbers, size_t count, const cJSON *expected) {
    assert_int_equal(count, cJSON_GetArraySize(expected));
    const cJSON *number;
    cJSON_ArrayForEach(number, expected) {
        assert_near(*numbers++, number->valuedouble, TOLERANCE);
    }
}

static void assert_body(const FrameBody *body, const cJSON *expected) {
    Vec3 at = body->pose.position;
    Quat turn = body->pose.rotation;
    assert_int_equal(body->id, json_get_integer(expected, "id", 0));
    assert_numbers((float[]){at.x, at.y, at.z}, 3, json_get(expected, "position"));
    assert_numbers((float[]){turn.x, turn.y, turn.z, turn.w}, 4, json_get(expected, "rotation"));
}

static void assert_cloth(const FrameCloth *cloth, const cJSON *expected) {
    float *numbers = ALLOC(float, 3 * cloth->count);
    memcpy(numbers, cloth->positions, 3 * cloth->count * sizeof *numbers);
    assert_int_equal(cloth->id, json_get_integer(expected, "id", 0));
    assert_numbers(numbers, 3 * cloth->count, json_get(expected, "positions"));
    free(numbers);
}

static void assert_decodes(FrameDecoder *decoder, const char *hex, const cJSON *expected) {
    size_t size = strlen(hex) / 2;
    uint8_t *bytes = ALLOC(uint8_t, size);
    assert_int_equal(sodium_hex2bin(bytes, size, hex, 2 * size, NULL, NULL, NULL), 0);
    Frame frame;
    assert_true(frame_decode(decoder, bytes, size, &frame));
    free(bytes);

    const cJSON *bodies = json_get(expected, "bodies"), *cloths = json_get(expected, "cloths");
    assert_int_equal(frame.channel, CHANNEL_OF_TRAY(json_get_integer(expected, "tray", -1)));
    assert_int_equal(frame.tick, json_get_integer(expected, "tick", -1));
    assert_int_equal(frame.full, json_get_flag(expected, "full"));
    assert_int_equal(frame.body_count, cJSON_GetArraySize(bodies));
    assert_int_equal(frame.cloth_count, cJSON_GetArraySize(cloths));
    for (size_t i = 0; i < frame.body_count; i++)
        assert_body(&frame.bodies[i], cJSON_GetArrayItem(bodies, (int)i));
    for (size_t i = 0; i < frame.cloth_count; i++)
        assert_cloth(&frame.cloths[i], cJSON_GetArrayItem(cloths, (int)i));
}

static int count_decoded_frames(const char *path) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    FrameDecoder *decoder = frame_decoder_create();
    int frames = 0;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        Problem problem;
        cJSON *message = json_parse(line, strlen(line), &problem);
        assert_non_null(message);
        const char *hex = json_get_text(message, "bytes", NULL);
        if (hex)
            assert_decodes(decoder, hex, message);
        else if (json_text_is(message, "type", "body.removed"))
            frame_decoder_forget(decoder, (uint32_t)json_get_integer(message, "id", 0));
        frames += hex != NULL;
        cJSON_Delete(message);
    }
    free(line);
    frame_decoder_destroy(decoder);
    fclose(file);
    return frames;
}

TEST(every_recorded_stream_decodes_as_it_did) {
    glob_t streams;
    assert_int_equal(glob("fixtures/*/stream.jsonl", 0, NULL, &streams), 0);
    for (size_t i = 0; i < streams.gl_pathc; i++)
        assert_true(count_decoded_frames(streams.gl_pathv[i]) > 0);
    globfree(&streams);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_recorded_stream_decodes_as_it_did)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
