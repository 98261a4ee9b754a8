#include "saved_poses.h"

#include <string.h>

#include "bits.h"

#define VERSION 1
#define BYTE_BITS 8
#define WORD_BITS 32

#define NUMBER_COUNT 13

typedef struct {
    float *each[NUMBER_COUNT];
} Numbers;

static Numbers numbers_of(TableObject *object) {
    Vec3 *at = &object->pose.position, *linear = &object->velocity.linear;
    Vec3 *angular = &object->velocity.angular;
    Quat *turn = &object->pose.rotation;
    return (Numbers){{&at->x, &at->y, &at->z, &turn->x, &turn->y, &turn->z, &turn->w, &linear->x,
                      &linear->y, &linear->z, &angular->x, &angular->y, &angular->z}};
}

void saved_poses_add(Buffer *out, const TableObject *object) {
    BitWriter writer = {out};
    if (!out->size)
        bits_write(&writer, VERSION, BYTE_BITS);
    bits_write(&writer, object->id, WORD_BITS);
    bits_write(&writer, object->asleep && !object->held, WORD_BITS);
    TableObject copy = *object;
    Numbers numbers = numbers_of(&copy);
    for (int i = 0; i < NUMBER_COUNT; i++) {
        uint32_t word;
        memcpy(&word, numbers.each[i], sizeof word);
        bits_write(&writer, word, WORD_BITS);
    }
    bits_flush(&writer);
}

bool saved_poses_read(const Buffer *bytes, TableObject *objects, size_t count) {
    BitReader reader = {(const uint8_t *)bytes->data, bytes->size};
    bool sound = count == 0 || bits_read(&reader, BYTE_BITS) == VERSION;
    for (TableObject *object = objects; sound && object < objects + count; object++) {
        sound = bits_read(&reader, WORD_BITS) == object->id;
        object->asleep = bits_read(&reader, WORD_BITS);
        Numbers numbers = numbers_of(object);
        for (int i = 0; i < NUMBER_COUNT; i++) {
            uint32_t word = bits_read(&reader, WORD_BITS);
            memcpy(numbers.each[i], &word, sizeof word);
            sound &= isfinite(*numbers.each[i]) != 0;
        }
    }
    return sound && !reader.failed && bits_at_end(&reader);
}
