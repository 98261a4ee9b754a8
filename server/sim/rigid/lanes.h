/* Four floats at a time. Each lane rounds as a lone float would, so SSE2 and NEON agree. */
#pragma once

#include <stdint.h>

#include "mat3.h"

#define LANE_COUNT 4

typedef float Lanes __attribute__((vector_size(LANE_COUNT * sizeof(float))));
typedef int32_t LaneMask __attribute__((vector_size(LANE_COUNT * sizeof(int32_t))));

typedef struct {
    Lanes x, y, z;
} Vec3Lanes;

/* How many Lanes hold `count` floats. */
#define LANE_GROUPS(count) (((count) + LANE_COUNT - 1) / LANE_COUNT)

static inline Lanes lanes_all(float value) {
    return (Lanes){value, value, value, value};
}

static inline Lanes lanes_choose(LaneMask mask, Lanes a, Lanes b) {
#ifdef __SSE4_1__
    return __builtin_ia32_blendvps(b, a, (Lanes)mask);
#else
    return (Lanes)((mask & (LaneMask)a) | (~mask & (LaneMask)b));
#endif
}

/* a < b ? a : b in each lane, which is what SSE's instruction computes and NEON's does not. */
static inline Lanes lanes_min(Lanes a, Lanes b) {
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return lanes_choose(a < b, a, b);
#endif
}

/* a > b ? a : b in each lane. */
static inline Lanes lanes_max(Lanes a, Lanes b) {
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    LaneMask more = a > b;
    return (Lanes)((more & (LaneMask)a) | (~more & (LaneMask)b));
#endif
}

static inline Lanes lanes_sqrt(Lanes a) {
#ifdef __SSE__
    return __builtin_ia32_sqrtps(a);
#else
    return (Lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

static inline float lanes_least(Lanes a) {
    a = lanes_min(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
    return lanes_min(a, __builtin_shufflevector(a, a, 1, 0, 3, 2))[0];
}

/* Bit i is set if lane i is. */
static inline unsigned lanes_bits(LaneMask mask) {
#ifdef __SSE__
    return (unsigned)__builtin_ia32_movmskps((Lanes)mask);
#else
    mask &= (LaneMask){1, 2, 4, 8};
    return (unsigned)(mask[0] | mask[1] | mask[2] | mask[3]);
#endif
}

/* Clears the lowest set bit, and gives its number. */
static inline int take_lowest_bit(uint64_t *bits) {
    int lowest = __builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return lowest;
}

static inline Lanes lanes_dot(const Vec3Lanes *a, Vec3 b) {
    return a->x * b.x + a->y * b.y + a->z * b.z;
}

static inline Lanes vectors_dot(Vec3Lanes a, Vec3Lanes b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3Lanes vectors_sub(Vec3Lanes a, Vec3Lanes b) {
    return (Vec3Lanes){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3Lanes vectors_scale(Vec3Lanes a, Lanes s) {
    return (Vec3Lanes){a.x * s, a.y * s, a.z * s};
}

static inline Vec3Lanes vectors_cross(Vec3Lanes a, Vec3Lanes b) {
    return (Vec3Lanes){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The vector numbered `index` of a run of groups. */
static inline Vec3 lanes_get(const Vec3Lanes *groups, int index) {
    const Vec3Lanes *group = &groups[(unsigned)index / LANE_COUNT];
    unsigned lane = (unsigned)index % LANE_COUNT;
    return (Vec3){group->x[lane], group->y[lane], group->z[lane]};
}

static inline void lanes_set(Vec3Lanes *groups, int index, Vec3 value) {
    Vec3Lanes *group = &groups[(unsigned)index / LANE_COUNT];
    unsigned lane = (unsigned)index % LANE_COUNT;
    group->x[lane] = value.x;
    group->y[lane] = value.y;
    group->z[lane] = value.z;
}

static inline float lanes_at(const Lanes *groups, int index) {
    return ((const float *)groups)[index];
}

/* The number of the first least float in a run of groups. */
static inline int lanes_least_index(const Lanes *groups, int group_count) {
    Lanes running = groups[0];
    for (int group = 1; group < group_count; group++)
        running = lanes_min(running, groups[group]);
    float least = lanes_least(running);
    for (int first = 0; first < group_count; first += 64 / LANE_COUNT) {
        uint64_t equal = 0;
        for (int group = first; group < group_count && group < first + 64 / LANE_COUNT; group++)
            equal |= (uint64_t)lanes_bits(groups[group] == least) << (group - first) * LANE_COUNT;
        if (equal)
            return first * LANE_COUNT + __builtin_ctzll(equal);
    }
    return 0;
}
