#include "body.h"

static void turn_inertia(Body *body) {
    Vec3 inverse = body->solid->inverse_inertia;
    body_orient(body);
    PackedMatrix turned = {PACKED_X * inverse.y, PACKED_Y * inverse.y, PACKED_Z * inverse.y};
    packed_add_outer(&turned, body->axes.x, inverse.x - inverse.y);
    packed_add_outer(&turned, body->axes.z, inverse.z - inverse.y);
    body->inverse_inertia = turned;
}

void body_place(Body *body, Pose pose) {
    body->position = pack(pose.position);
    body->rotation = (Packed){pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w};
    body->oriented = false;
    turn_inertia(body);
}

Pose body_pose(const Body *body) {
    Packed q = body->rotation;
    return (Pose){unpack(body->position), {q[0], q[1], q[2], q[3]}};
}

/* The turn that a spin makes in one step, by the series for sine and cosine. */
static inline Packed turn_of(Packed spin) {
#define SERIES(sine, cosine)                                                                       \
    ((Packed){1.0f / (sine), 1.0f / (sine), 1.0f / (sine), 1.0f / (cosine)})
    Packed half = spin * (STEP_SECONDS / 2);
    Lanes square = packed_dots(half, half), fourth = square * square;
    Packed series =
        (1 - square * SERIES(6, 2)) +
        fourth * ((SERIES(120, 24) - square * SERIES(5040, 720)) + fourth * SERIES(362880, 40320));
    return (half + (Packed){0, 0, 0, 1}) * series;
#undef SERIES
}

static Packed momentum_of(const Body *body, Packed spin) {
    return packed_apply(&body->axes, packed_apply(&body->back, spin) * pack(body->solid->inertia));
}

/* Turns a body about one of its own axes, and so turns its momentum the other way as it sees it. */
static inline void twist(Packed *rotation, Packed *own_momentum, Packed rates) {
    if (packed_is_zero(rates))
        return;
    Packed turn = turn_of(*own_momentum * rates);
    Packed swing = packed_cross(*own_momentum, turn + turn);
    *own_momentum += swing * SPREAD(turn, 3) + packed_cross(swing, turn);
    *rotation = packed_quat_mul(*rotation, turn);
}

/* A free body's turning, split into three parts that each have an exact solution: about the
 * momentum, and about its own X and Z (McLachlan, "Explicit Lie-Poisson integration and the Euler
 * equations", 1993). Y is its middle axis. */
static Packed tumble(const Body *body, Packed momentum) {
    Vec3 inverse = body->solid->inverse_inertia;
    Packed rotation = body->rotation, own = packed_apply(&body->back, momentum);
    Packed half_about_x = PACKED_X * ((inverse.x - inverse.y) / 2);
    twist(&rotation, &own, half_about_x);
    twist(&rotation, &own, PACKED_Z * (inverse.z - inverse.y));
    twist(&rotation, &own, half_about_x);
    return packed_quat_mul(turn_of(momentum * inverse.y), rotation);
}

static inline Packed limit_spin(Packed spin) {
    float square = packed_dot(spin, spin);
    return square > SPIN_LIMIT * SPIN_LIMIT ? spin * (SPIN_LIMIT / sqrtf(square)) : spin;
}

static inline void turn_to(Body *body, Packed rotation) {
    /* It is already so near unit length that one Newton step does. */
    body->rotation = rotation * (1.5f - 0.5f * packed_dots(rotation, rotation));
    body->oriented = false;
}

void body_advance(Body *body, const Motion *travel) {
    Packed spin = limit_spin(travel->angular);
    body->position += travel->linear * STEP_SECONDS;
    body->velocity.angular = limit_spin(body->velocity.angular);
    if (body->solid->isotropic) {
        turn_to(body, packed_quat_mul(turn_of(spin), body->rotation));
        return;
    }
    Packed momentum = momentum_of(body, body->velocity.angular);
    turn_to(body, tumble(body, momentum_of(body, spin)));
    turn_inertia(body);
    body->velocity.angular = packed_apply(&body->inverse_inertia, momentum);
}
