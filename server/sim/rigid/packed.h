/* A vector held in one register: x, y, z and 0, or a quaternion. The + - and * of Lanes work on it,
 * which makes the solver's sums a third of the instructions that Vec3 would take. */
#pragma once

#include "lanes.h"

typedef Lanes Packed;

/* By columns. */
typedef struct {
    Packed x, y, z;
} PackedMatrix;

#define SWIZZLE(v, a, b, c, d) __builtin_shufflevector(v, v, a, b, c, d)
#define SPREAD(v, lane) SWIZZLE(v, lane, lane, lane, lane)

#define PACKED_X ((Packed){1, 0, 0, 0})
#define PACKED_Y ((Packed){0, 1, 0, 0})
#define PACKED_Z ((Packed){0, 0, 1, 0})

static inline Packed pack(Vec3 v) {
    return (Packed){v.x, v.y, v.z, 0};
}

static inline Vec3 unpack(Packed v) {
    return (Vec3){v[0], v[1], v[2]};
}

static inline Packed packed_get(const Vec3Lanes *groups, int index) {
    return pack(lanes_get(groups, index));
}

/* The spare lane carries a number in some of the solver's records. */
static inline Packed packed_with_last(Packed v, float last) {
    return __builtin_shufflevector(v, lanes_all(last), 0, 1, 2, 7);
}

static inline Vec3Lanes packed_side_by_side(Packed a, Packed b, Packed c, Packed d) {
    Lanes ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    Lanes cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    return (Vec3Lanes){
        __builtin_shufflevector(ab, cd, 0, 1, 4, 5),
        __builtin_shufflevector(ab, cd, 2, 3, 6, 7),
        __builtin_shufflevector(__builtin_shufflevector(a, b, 2, 6, 3, 7),
                                __builtin_shufflevector(c, d, 2, 6, 3, 7), 0, 1, 4, 5),
    };
}

/* One vector in every lane. */
static inline Vec3Lanes packed_spread(Packed v) {
    return (Vec3Lanes){SPREAD(v, 0), SPREAD(v, 1), SPREAD(v, 2)};
}

static inline Packed packed_abs(Packed v) {
    return (Packed)((LaneMask)v & INT32_MAX);
}

static inline bool packed_is_zero(Packed v) {
    return lanes_bits(v != 0) == 0;
}

/* The dot product of all four lanes, in every lane. */
static inline Lanes packed_dots(Packed a, Packed b) {
    Lanes products = a * b;
    Lanes pairs = products + SWIZZLE(products, 1, 0, 3, 2);
    return pairs + SWIZZLE(pairs, 2, 3, 0, 1);
}

static inline float packed_dot(Packed a, Packed b) {
    return packed_dots(a, b)[0];
}

static inline float packed_length(Packed v) {
    return sqrtf(packed_dot(v, v));
}

static inline Packed packed_cross(Packed a, Packed b) {
    Packed turned = a * SWIZZLE(b, 1, 2, 0, 3) - SWIZZLE(a, 1, 2, 0, 3) * b;
    return SWIZZLE(turned, 1, 2, 0, 3);
}

static inline Packed packed_apply(const PackedMatrix *m, Packed v) {
    return m->x * SPREAD(v, 0) + m->y * SPREAD(v, 1) + m->z * SPREAD(v, 2);
}

/* `b`, then `a`. */
static inline PackedMatrix packed_product(const PackedMatrix *a, const PackedMatrix *b) {
    return (PackedMatrix){packed_apply(a, b->x), packed_apply(a, b->y), packed_apply(a, b->z)};
}

static inline PackedMatrix packed_transpose(const PackedMatrix *m) {
    Packed low = __builtin_shufflevector(m->x, m->y, 0, 4, 1, 5);
    Packed high = __builtin_shufflevector(m->x, m->y, 2, 6, 3, 7);
    return (PackedMatrix){
        __builtin_shufflevector(low, m->z, 0, 1, 4, 7),
        __builtin_shufflevector(low, m->z, 2, 3, 5, 7),
        __builtin_shufflevector(high, m->z, 0, 1, 6, 7),
    };
}

/* Adds weight * v * transpose(v). */
static inline void packed_add_outer(PackedMatrix *m, Packed v, float weight) {
    Packed weighted = v * weight;
    m->x += weighted * SPREAD(v, 0);
    m->y += weighted * SPREAD(v, 1);
    m->z += weighted * SPREAD(v, 2);
}

/* The quaternion of `b`, then `a`. */
static inline Packed packed_quat_mul(Packed a, Packed b) {
    const Packed flip_w = {1, 1, 1, -1};
    return (SPREAD(a, 3) * b - SWIZZLE(a, 2, 0, 1, 2) * SWIZZLE(b, 1, 2, 0, 2)) +
           (SWIZZLE(a, 0, 1, 2, 0) * flip_w * SWIZZLE(b, 3, 3, 3, 0) +
            SWIZZLE(a, 1, 2, 0, 1) * flip_w * SWIZZLE(b, 2, 0, 1, 1));
}

static inline PackedMatrix packed_quat_matrix(Packed q) {
    Packed twice = q + q, axis = twice * (Packed){1, 1, 1, 0}, turning = twice * SPREAD(q, 3);
    Lanes cosine = SPREAD(turning, 3) - 1;
    Packed parts = __builtin_shufflevector(turning, cosine, 0, 1, 2, 4);
    return (PackedMatrix){
        axis * SPREAD(q, 0) + SWIZZLE(parts, 3, 2, 1, 3) * (Packed){1, 1, -1, 0},
        axis * SPREAD(q, 1) + SWIZZLE(parts, 2, 3, 0, 3) * (Packed){-1, 1, 1, 0},
        axis * SPREAD(q, 2) + SWIZZLE(parts, 1, 0, 3, 3) * (Packed){1, -1, 1, 0},
    };
}

/* Four vectors against one. */
static inline Lanes packed_dot_lanes(const Vec3Lanes *a, Packed b) {
    return a->x * SPREAD(b, 0) + a->y * SPREAD(b, 1) + a->z * SPREAD(b, 2);
}

static inline Vec3Lanes packed_apply_lanes(const PackedMatrix *m, const Vec3Lanes *v) {
    return (Vec3Lanes){
        v->x * SPREAD(m->x, 0) + v->y * SPREAD(m->y, 0) + v->z * SPREAD(m->z, 0),
        v->x * SPREAD(m->x, 1) + v->y * SPREAD(m->y, 1) + v->z * SPREAD(m->z, 1),
        v->x * SPREAD(m->x, 2) + v->y * SPREAD(m->y, 2) + v->z * SPREAD(m->z, 2),
    };
}

static inline Vec3Lanes packed_add_lanes(Vec3Lanes a, Packed b) {
    return (Vec3Lanes){a.x + SPREAD(b, 0), a.y + SPREAD(b, 1), a.z + SPREAD(b, 2)};
}
