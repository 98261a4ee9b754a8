/* Vectors of doubles, in which differences and products of a mesh's floats lose next to nothing. */
#pragma once

#include "geometry.h"

typedef struct {
    double x, y, z;
} Wide;

static inline Wide widen(Vec3 a) {
    return (Wide){a.x, a.y, a.z};
}

static inline Vec3 wide_round(Wide a) {
    return (Vec3){(float)a.x, (float)a.y, (float)a.z};
}

static inline Wide wide_sub(Wide a, Wide b) {
    return (Wide){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* a + b * s */
static inline Wide wide_add_scaled(Wide a, Wide b, double s) {
    return (Wide){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}

static inline double wide_dot(Wide a, Wide b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Wide wide_cross(Wide a, Wide b) {
    return (Wide){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double wide_length(Wide a) {
    return sqrt(wide_dot(a, a));
}

/* The zero vector stays zero. */
static inline Vec3 wide_direction(Wide a) {
    double length = wide_length(a);
    return wide_round(wide_add_scaled((Wide){0}, a, length > 0 ? 1 / length : 0));
}

/* The triangle's normal, as long as twice its area. */
static inline Wide wide_normal(Triangle triangle) {
    Wide a = widen(triangle.a);
    return wide_cross(wide_sub(widen(triangle.b), a), wide_sub(widen(triangle.c), a));
}

/* The signed volume of the tetrahedron that a triangle spans with the origin. */
static inline double wide_cone_volume(Triangle triangle) {
    return wide_dot(widen(triangle.a), wide_normal(triangle)) / 6;
}

static inline Vec3 wide_lerp(Vec3 a, Vec3 b, double share) {
    return wide_round(wide_add_scaled(widen(a), wide_sub(widen(b), widen(a)), share));
}
