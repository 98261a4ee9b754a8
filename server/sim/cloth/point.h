/* A vector in one register: x, y, z and a zero. Constraints reach particles in any order, and this
 * way each costs one load. Every lane rounds as a lone float would. */
#pragma once

#include "lanes.h"

typedef Lanes Point;

typedef struct {
    Point low, high;
} Box;

#define BOX_EMPTY ((Box){lanes_all(INFINITY), lanes_all(-INFINITY)})

#define SHUFFLE __builtin_shufflevector

static inline Point point_of(Vec3 v) {
    return (Point){v.x, v.y, v.z, 0};
}

static inline Vec3 point_vec3(Point p) {
    return (Vec3){p[0], p[1], p[2]};
}

static inline float point_dot(Point a, Point b) {
    Lanes products = a * b;
    return products[0] + products[1] + products[2];
}

static inline float point_length(Point a) {
    return sqrtf(point_dot(a, a));
}

static inline Point point_cross(Point a, Point b) {
    Point turned = a * SHUFFLE(b, b, 1, 2, 0, 3) - SHUFFLE(a, a, 1, 2, 0, 3) * b;
    return SHUFFLE(turned, turned, 1, 2, 0, 3);
}

/* Four points, one in each lane. */
static inline Vec3Lanes points_across(Point a, Point b, Point c, Point d) {
    Lanes ab_low = SHUFFLE(a, b, 0, 4, 1, 5), cd_low = SHUFFLE(c, d, 0, 4, 1, 5);
    Lanes ab_high = SHUFFLE(a, b, 2, 6, 3, 7), cd_high = SHUFFLE(c, d, 2, 6, 3, 7);
    return (Vec3Lanes){SHUFFLE(ab_low, cd_low, 0, 1, 4, 5), SHUFFLE(ab_low, cd_low, 2, 3, 6, 7),
                       SHUFFLE(ab_high, cd_high, 0, 1, 4, 5)};
}

/* One point in every lane. */
static inline Vec3Lanes point_across(Point p) {
    return (Vec3Lanes){lanes_all(p[0]), lanes_all(p[1]), lanes_all(p[2])};
}

static inline Lanes across_dot(Vec3Lanes a, Vec3Lanes b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3Lanes across_sub(Vec3Lanes a, Vec3Lanes b) {
    return (Vec3Lanes){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3Lanes across_scale(Vec3Lanes a, Lanes s) {
    return (Vec3Lanes){a.x * s, a.y * s, a.z * s};
}

static inline Vec3Lanes across_cross(Vec3Lanes a, Vec3Lanes b) {
    return (Vec3Lanes){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline Box box_with(Box box, Point point) {
    return (Box){lanes_min(box.low, point), lanes_max(box.high, point)};
}

static inline Box box_join(Box a, Box b) {
    return (Box){lanes_min(a.low, b.low), lanes_max(a.high, b.high)};
}

static inline Box box_grown(Box box, float margin) {
    Point each_way = {margin, margin, margin, 0};
    return (Box){box.low - each_way, box.high + each_way};
}

static inline Box box_around(Vec3 centre, float radius) {
    return box_grown((Box){point_of(centre), point_of(centre)}, radius);
}

static inline bool boxes_meet(Box a, Box b) {
    return lanes_bits((a.low > b.high) | (b.low > a.high)) == 0;
}

static inline float box_distance_squared(Box box, Point point) {
    Point outside = point - lanes_min(lanes_max(point, box.low), box.high);
    return point_dot(outside, outside);
}
