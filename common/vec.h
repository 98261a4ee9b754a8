/* Vectors whose results are the same bits on every machine: only + - * / and square roots,
 * each rounded once, in the order written. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    float x, y;
} Vec2;

typedef struct {
    float x, y, z;
} Vec3;

#define VEC3_UP ((Vec3){0, 1, 0})

/* fminf and fmaxf treat signed zeros differently from one processor to the next. */
static inline float float_min(float a, float b) {
    return a < b ? a : b;
}

static inline float float_max(float a, float b) {
    return a > b ? a : b;
}

static inline float float_clamp(float value, float low, float high) {
    return float_min(float_max(value, low), high);
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec3_negate(Vec3 a) {
    return (Vec3){-a.x, -a.y, -a.z};
}

static inline Vec3 vec3_scale(Vec3 a, float s) {
    return (Vec3){a.x * s, a.y * s, a.z * s};
}

/* a + b * s */
static inline Vec3 vec3_add_scaled(Vec3 a, Vec3 b, float s) {
    return (Vec3){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}

static inline Vec3 vec3_lerp(Vec3 a, Vec3 b, float t) {
    return vec3_add_scaled(a, vec3_sub(b, a), t);
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b) {
    return (Vec3){float_min(a.x, b.x), float_min(a.y, b.y), float_min(a.z, b.z)};
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b) {
    return (Vec3){float_max(a.x, b.x), float_max(a.y, b.y), float_max(a.z, b.z)};
}

static inline float vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float vec3_length_squared(Vec3 a) {
    return vec3_dot(a, a);
}

static inline float vec3_length(Vec3 a) {
    return sqrtf(vec3_dot(a, a));
}

static inline float vec3_distance(Vec3 a, Vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

/* The zero vector stays zero. */
static inline Vec3 vec3_normalize(Vec3 a) {
    float length = vec3_length(a);
    return length > 0 ? (Vec3){a.x / length, a.y / length, a.z / length} : (Vec3){0};
}

/* A unit vector at right angles to the unit vector `a`. */
static inline Vec3 vec3_perpendicular(Vec3 a) {
    /* Some component is at least 1/sqrt(3): keep a pair that holds one. */
    return vec3_normalize(fabsf(a.x) > 0.57f ? (Vec3){a.y, -a.x, 0} : (Vec3){0, a.z, -a.y});
}
