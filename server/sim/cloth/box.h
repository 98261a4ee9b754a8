/* Boxes along the axes. */
#pragma once

#include "packed.h"

typedef struct {
    Packed low, high;
} Box;

#define BOX_EMPTY ((Box){lanes_all(INFINITY), lanes_all(-INFINITY)})

static inline Box box_with(Box box, Packed point) {
    return (Box){lanes_min(box.low, point), lanes_max(box.high, point)};
}

static inline Box box_join(Box a, Box b) {
    return (Box){lanes_min(a.low, b.low), lanes_max(a.high, b.high)};
}

static inline Box box_grown(Box box, float margin) {
    Packed each_way = {margin, margin, margin, 0};
    return (Box){box.low - each_way, box.high + each_way};
}

static inline Box box_around(Vec3 centre, float radius) {
    return box_grown((Box){pack(centre), pack(centre)}, radius);
}

static inline bool boxes_meet(Box a, Box b) {
    return lanes_bits((a.low > b.high) | (b.low > a.high)) == 0;
}

static inline float box_distance_squared(Box box, Packed point) {
    Packed outside = point - lanes_min(lanes_max(point, box.low), box.high);
    return packed_dot(outside, outside);
}
