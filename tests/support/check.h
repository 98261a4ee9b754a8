/* cmocka, with the headers that it needs first, and what the unit tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "quat.h"

/* Defines a test function for cmocka_unit_test(). */
#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(actual, expected, tolerance)                                                   \
    check_near((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)

#define assert_between(actual, low, high)                                                          \
    assert_near(actual, ((double)(low) + (high)) / 2, ((double)(high) - (low)) / 2)

#define assert_vec3_near(actual, expected, tolerance)                                              \
    assert_near(vec3_distance((actual), (expected)), 0, tolerance)

static inline void check_near(double actual, double expected, double tolerance, const char *what,
                              const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.9g, not within %.3g of %.9g\n", what, actual, tolerance, expected);
        _fail(file, line);
    }
}

/* How many cases a seeded test runs: `full` under ./dev test-long. */
static inline int sample_size(int quick, int full) {
    return getenv("DIECAST_TEST_LONG") ? full : quick;
}

/* Seeded numbers for property tests: Steele, Lea and Flood's SplitMix64. */
static inline uint64_t seeded_bits(uint64_t *seed) {
    uint64_t z = *seed += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

/* From 0 up to, but not including, `count`. */
static inline int seeded_below(uint64_t *seed, int count) {
    return (int)(seeded_bits(seed) % (uint64_t)count);
}

static inline float seeded_between(uint64_t *seed, float low, float high) {
    return low + (high - low) * (float)(seeded_bits(seed) >> 40) / (1 << 24);
}

/* A point of the cube that reaches `reach` from the origin along each axis. */
static inline Vec3 seeded_vec3(uint64_t *seed, float reach) {
    Vec3 v;
    v.x = seeded_between(seed, -reach, reach);
    v.y = seeded_between(seed, -reach, reach);
    v.z = seeded_between(seed, -reach, reach);
    return v;
}

static inline Quat seeded_rotation(uint64_t *seed) {
    for (;;) {
        Vec3 v = seeded_vec3(seed, 1);
        Quat q = {v.x, v.y, v.z, seeded_between(seed, -1, 1)};
        if (quat_dot(q, q) <= 1)
            return quat_normalize(q);
    }
}
