#include "body.h"

void body_place(Body *body, Pose pose) {
    body->pose = pose;
    body->axes = mat3_from_quat(pose.rotation);
    Vec3 inverse = body->solid->inverse_inertia;
    body->inverse_inertia = (Symmetric){.xx = inverse.y, .yy = inverse.y, .zz = inverse.y};
    if (!body->solid->isotropic) {
        symmetric_add_outer(&body->inverse_inertia, body->axes.x, inverse.x - inverse.y);
        symmetric_add_outer(&body->inverse_inertia, body->axes.z, inverse.z - inverse.y);
    }
}

/* The turn that a spin makes in one step, not yet of unit length. */
static Quat turn_of(Vec3 spin) {
    Vec3 half = vec3_scale(spin, STEP_SECONDS / 2);
    float square = vec3_length_squared(half);
    /* tan(x) / x, to 0.1% at 125 rad/s. */
    half = vec3_scale(half, 1 + square * (1.0f / 3 + square * (2.0f / 15)));
    return (Quat){half.x, half.y, half.z, 1};
}

static Vec3 momentum_of(const Body *body, Vec3 spin) {
    Vec3 own = mat3_unapply(&body->axes, spin);
    Vec3 inertia = body->solid->inertia;
    return mat3_apply(&body->axes, (Vec3){own.x * inertia.x, own.y * inertia.y, own.z * inertia.z});
}

/* A free body's turning, split into three parts that each have an exact solution: about the
 * momentum, and about its own X and Z (McLachlan, "Explicit Lie-Poisson integration and the Euler
 * equations", 1993). Y is its middle axis. */
static Quat tumble(const Body *body, Vec3 momentum) {
    Vec3 inverse = body->solid->inverse_inertia;
    float about_x = (inverse.x - inverse.y) / 2, about_z = inverse.z - inverse.y;
    Quat q = body->pose.rotation;
    q = quat_normalize(quat_mul(q, turn_of((Vec3){vec3_dot(body->axes.x, momentum) * about_x})));
    q = quat_normalize(quat_mul(q, turn_of((Vec3){.z = quat_unrotate(q, momentum).z * about_z})));
    q = quat_mul(q, turn_of((Vec3){quat_unrotate(q, momentum).x * about_x}));
    return quat_mul(turn_of(vec3_scale(momentum, inverse.y)), q);
}

static Vec3 limit_spin(Vec3 spin) {
    float square = vec3_length_squared(spin);
    return square > SPIN_LIMIT * SPIN_LIMIT ? vec3_scale(spin, SPIN_LIMIT / sqrtf(square)) : spin;
}

void body_advance(Body *body, Velocity velocity) {
    Vec3 position = vec3_add_scaled(body->pose.position, velocity.linear, STEP_SECONDS);
    Vec3 spin = limit_spin(velocity.angular);
    body->velocity.angular = limit_spin(body->velocity.angular);
    if (body->solid->isotropic) {
        Quat rotation = quat_mul(turn_of(spin), body->pose.rotation);
        body_place(body, (Pose){position, quat_normalize(rotation)});
        return;
    }
    Vec3 momentum = momentum_of(body, body->velocity.angular);
    body_place(body, (Pose){position, quat_normalize(tumble(body, momentum_of(body, spin)))});
    body->velocity.angular = symmetric_apply(&body->inverse_inertia, momentum);
}
