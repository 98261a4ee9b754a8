/* Rotations and poses, as exact as vec.h: no trigonometry. */
#pragma once

#include "vec.h"

typedef struct {
    float x, y, z, w;
} Quat;

/* Turns, then moves. */
typedef struct {
    Vec3 position;
    Quat rotation;
} Pose;

#define QUAT_IDENTITY ((Quat){0, 0, 0, 1})

static inline float quat_dot(Quat a, Quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline Quat quat_conjugate(Quat q) {
    return (Quat){-q.x, -q.y, -q.z, q.w};
}

/* The zero quaternion becomes the identity. */
static inline Quat quat_normalize(Quat q) {
    float length = sqrtf(quat_dot(q, q));
    return length > 0 ? (Quat){q.x / length, q.y / length, q.z / length, q.w / length}
                      : QUAT_IDENTITY;
}

/* `b`, then `a`. */
static inline Quat quat_mul(Quat a, Quat b) {
    return (Quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    };
}

static inline Vec3 quat_rotate(Quat q, Vec3 v) {
    Vec3 axis = {q.x, q.y, q.z};
    Vec3 t = vec3_scale(vec3_cross(axis, v), 2);
    return vec3_add(vec3_add_scaled(v, t, q.w), vec3_cross(axis, t));
}

static inline Vec3 quat_unrotate(Quat q, Vec3 v) {
    return quat_rotate(quat_conjugate(q), v);
}

/* The rotation that takes X, Y and Z to three right-handed unit axes. */
Quat quat_from_axes(Vec3 x, Vec3 y, Vec3 z);

static inline bool pose_equals(Pose a, Pose b) {
    return a.position.x == b.position.x && a.position.y == b.position.y &&
           a.position.z == b.position.z && a.rotation.x == b.rotation.x &&
           a.rotation.y == b.rotation.y && a.rotation.z == b.rotation.z &&
           a.rotation.w == b.rotation.w;
}

static inline Vec3 pose_apply(Pose pose, Vec3 point) {
    return vec3_add(pose.position, quat_rotate(pose.rotation, point));
}

static inline Vec3 pose_unapply(Pose pose, Vec3 point) {
    return quat_unrotate(pose.rotation, vec3_sub(point, pose.position));
}

/* `inner`, given in the frame that `outer` places. */
static inline Pose pose_compose(Pose outer, Pose inner) {
    return (Pose){pose_apply(outer, inner.position), quat_mul(outer.rotation, inner.rotation)};
}
