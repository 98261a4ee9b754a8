/* Streams of random numbers from a throw's seed: ChaCha20, keyed by the seed, with the stream's
 * number as the nonce. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "quat.h"

#define CHANCE_SEED_SIZE 32

/* The paths never read the turns' stream. That is what makes the odds exact. */
typedef enum { STREAM_PATHS, STREAM_TURNS } ChanceStream;

#define CHANCE_BLOCK_SIZE 64

typedef struct {
    uint8_t seed[CHANCE_SEED_SIZE];
    ChanceStream stream;
    uint64_t next_block;
    uint8_t block[CHANCE_BLOCK_SIZE];
    size_t used;
} Chance;

void chance_init(Chance *chance, const uint8_t seed[CHANCE_SEED_SIZE], ChanceStream stream);

/* Each number below `count`, which is at most 256, is exactly as likely as any other. */
int chance_below(Chance *chance, int count);

float chance_between(Chance *chance, float low, float high);
Vec3 chance_direction(Chance *chance);
Quat chance_rotation(Chance *chance);
