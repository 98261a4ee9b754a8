#include "chance.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

#define BYTE_VALUES 256

void chance_init(Chance *chance, const uint8_t seed[CHANCE_SEED_SIZE], ChanceStream stream) {
    *chance = (Chance){.stream = stream, .used = CHANCE_BLOCK_SIZE};
    memcpy(chance->seed, seed, CHANCE_SEED_SIZE);
}

static int next_byte(Chance *chance) {
    if (chance->used == CHANCE_BLOCK_SIZE) {
        static const uint8_t zeros[CHANCE_BLOCK_SIZE];
        const uint8_t nonce[crypto_stream_chacha20_NONCEBYTES] = {(uint8_t)chance->stream};
        crypto_stream_chacha20_xor_ic(chance->block, zeros, sizeof zeros, nonce,
                                      chance->next_block++, chance->seed);
        chance->used = 0;
    }
    return chance->block[chance->used++];
}

int chance_below(Chance *chance, int count) {
    assert(count >= 1 && count <= BYTE_VALUES);
    int mask = 0;
    while (mask < count - 1)
        mask = 2 * mask + 1;
    for (;;) {
        int drawn = next_byte(chance) & mask;
        if (drawn < count)
            return drawn;
    }
}

float chance_between(Chance *chance, float low, float high) {
    int drawn = next_byte(chance);
    drawn = drawn * BYTE_VALUES + next_byte(chance);
    return low + (high - low) * (((float)drawn + 0.5f) / (BYTE_VALUES * BYTE_VALUES));
}

/* A point in the unit disc, never its centre, and its squared distance from that. */
static float in_disc(Chance *chance, Vec2 *point) {
    for (;;) {
        point->x = chance_between(chance, -1, 1);
        point->y = chance_between(chance, -1, 1);
        float square = point->x * point->x + point->y * point->y;
        if (square < 1)
            return square;
    }
}

/* Both from Marsaglia, "Choosing a Point from the Surface of a Sphere", 1972. */
Vec3 chance_direction(Chance *chance) {
    Vec2 p;
    float square = in_disc(chance, &p);
    float scale = 2 * sqrtf(1 - square);
    return (Vec3){p.x * scale, p.y * scale, 1 - 2 * square};
}

Quat chance_rotation(Chance *chance) {
    Vec2 p, q;
    float first = in_disc(chance, &p);
    float scale = sqrtf((1 - first) / in_disc(chance, &q));
    return (Quat){p.x, p.y, q.x * scale, q.y * scale};
}
