/* Three-by-three matrices: rotations, and the symmetric ones that inertia needs. */
#pragma once

#include "quat.h"

/* By columns. A rotation's are the turned X, Y and Z axes. */
typedef struct {
    Vec3 x, y, z;
} Mat3;

typedef struct {
    float xx, yy, zz, xy, xz, yz;
} Symmetric;

static inline Mat3 mat3_from_quat(Quat q) {
    float x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    float xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;
    float xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    float wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    return (Mat3){
        {1 - (yy + zz), xy + wz, xz - wy},
        {xy - wz, 1 - (xx + zz), yz + wx},
        {xz + wy, yz - wx, 1 - (xx + yy)},
    };
}

static inline Vec3 mat3_apply(const Mat3 *m, Vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

/* By the transpose, which undoes a rotation. */
static inline Vec3 mat3_unapply(const Mat3 *m, Vec3 v) {
    return (Vec3){vec3_dot(m->x, v), vec3_dot(m->y, v), vec3_dot(m->z, v)};
}

static inline Mat3 mat3_transpose(const Mat3 *m) {
    return (Mat3){{m->x.x, m->y.x, m->z.x}, {m->x.y, m->y.y, m->z.y}, {m->x.z, m->y.z, m->z.z}};
}

static inline Vec3 symmetric_apply(const Symmetric *s, Vec3 v) {
    return (Vec3){
        s->xx * v.x + s->xy * v.y + s->xz * v.z,
        s->xy * v.x + s->yy * v.y + s->yz * v.z,
        s->xz * v.x + s->yz * v.y + s->zz * v.z,
    };
}
