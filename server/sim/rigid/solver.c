#include "solver.h"

#include <float.h>

/* A contact is solved again while its bodies' speeds change by more than this, in m/s, plus this
 * share of the speed that it has to stop. */
#define SETTLED_SPEED 0.0001f
#define SETTLED_SHARE 0.01f

#define MAX_PASSES 24
#define PUSH_PASSES 4

/* Adds the motion that a unit impulse at `arm` gives that point: 1/m - [arm] inverse(I) [arm]. */
static inline void add_response(Symmetric *response, const Body *body, Vec3 arm) {
    Vec3 inverse = body->solid->inverse_inertia;
    symmetric_add_identity(response, body->inverse_mass + inverse.y * vec3_length_squared(arm));
    symmetric_add_outer(response, arm, -inverse.y);
    if (!body->solid->isotropic) {
        symmetric_add_outer(response, vec3_cross(arm, body->axes.x), inverse.x - inverse.y);
        symmetric_add_outer(response, vec3_cross(arm, body->axes.z), inverse.z - inverse.y);
    }
}

static inline Vec3 point_velocity(const Constraint *constraint, const SolverPoint *point) {
    Vec3 velocity = velocity_at(&constraint->a->velocity, point->arm_a);
    return constraint->b ? vec3_sub(velocity, velocity_at(&constraint->b->velocity, point->arm_b))
                         : velocity;
}

static inline void kick(const Constraint *constraint, const SolverPoint *point, Vec3 impulse) {
    body_kick(constraint->a, &constraint->a->velocity, point->arm_a, impulse);
    if (constraint->b)
        body_kick(constraint->b, &constraint->b->velocity, point->arm_b, vec3_negate(impulse));
}

/* What gravity adds in a step to the speed at which the two close. */
static float closing_fall(const Constraint *constraint) {
    return constraint->b ? 0 : constraint->normal.y * STEP_FALL;
}

/* The speed after closing the gap, from the mean speed over this step. */
static float speed_at_impact(float mean_speed, float gap, float fall) {
    float now = mean_speed - fall / 2;
    float square = now * now + 2 * fall * STEPS_PER_SECOND * float_max(gap, 0);
    return mean_speed > 0 && square > BOUNCE_SPEED * BOUNCE_SPEED ? sqrtf(square) : 0;
}

void solver_prepare(Constraint *constraint, const Contact *contact) {
    Body *a = constraint->a, *b = constraint->b;
    Vec3 normal = constraint->normal = contact->manifold.normal;
    float fastest = 0, overlap = 0;
    constraint->count = contact->manifold.count;
    for (int i = 0; i < constraint->count; i++) {
        SolverPoint *point = &constraint->points[i];
        point->arm_a = contact->manifold.points[i].arm;
        point->gap = contact->manifold.points[i].gap;
        point->impulse = contact->impulses[i];
        Symmetric response = {0};
        add_response(&response, a, point->arm_a);
        if (b) {
            Vec3 from_b = vec3_add(vec3_sub(a->pose.position, b->pose.position), point->arm_a);
            point->arm_b = vec3_add_scaled(from_b, normal, -point->gap);
            add_response(&response, b, point->arm_b);
        }
        point->stick_mass = symmetric_inverse(&response);
        point->normal_response = symmetric_apply(&response, normal);
        float along = vec3_dot(point->normal_response, normal);
        point->normal_mass = 1 / along;
        /* One mass for every direction of sliding keeps friction opposite to the slip. Two over the
         * sum of the two across the normal is the quickest that always converges. */
        point->slide_mass = 2 / (response.xx + response.yy + response.zz - along);
        point->target = -float_max(point->gap, 0) * STEPS_PER_SECOND;

        float closing = -vec3_dot(point_velocity(constraint, point), normal);
        point->approach = speed_at_impact(closing, point->gap, closing_fall(constraint));
        fastest = float_max(fastest, point->approach);
        overlap = float_max(overlap, -point->gap);
    }
    constraint->tolerance = SETTLED_SPEED + SETTLED_SHARE * fastest;
    a->overlap = float_max(a->overlap, overlap);
    if (b)
        b->overlap = float_max(b->overlap, overlap);
}

/* A better impulse for a point that now moves at `error` from its target. */
static inline Vec3 improve(const SolverPoint *point, Vec3 normal, float friction, Vec3 error) {
    Vec3 stuck = vec3_sub(point->impulse, symmetric_apply(&point->stick_mass, error));
    float press = vec3_dot(stuck, normal);
    if (press > 0 && vec3_length_squared(stuck) <= press * press * (1 + friction * friction))
        return stuck;

    float pressed = vec3_dot(point->impulse, normal);
    press = pressed - point->normal_mass * vec3_dot(error, normal);
    if (press <= 0)
        return (Vec3){0};
    Vec3 slip = vec3_add_scaled(error, point->normal_response, press - pressed);
    Vec3 drag = vec3_add_scaled(vec3_add_scaled(point->impulse, normal, -pressed), slip,
                                -point->slide_mass);
    float square = vec3_length_squared(drag), most = friction * press;
    if (square > most * most)
        drag = vec3_scale(drag, most / sqrtf(square));
    return vec3_add_scaled(drag, normal, press);
}

static inline bool is_zero(Vec3 v) {
    return fabsf(v.x) + fabsf(v.y) + fabsf(v.z) == 0;
}

static void solve_constraint(Constraint *constraint) {
    Vec3 normal = constraint->normal;
    float changed = 0;
    for (SolverPoint *point = constraint->points; point < constraint->points + constraint->count;
         point++) {
        Vec3 error = vec3_add_scaled(point_velocity(constraint, point), normal, -point->target);
        if (is_zero(point->impulse) && vec3_dot(error, normal) >= 0)
            continue;
        Vec3 impulse = improve(point, normal, constraint->material.friction, error);
        Vec3 change = vec3_sub(impulse, point->impulse);
        point->impulse = impulse;
        kick(constraint, point, change);
        changed = float_max(changed, vec3_length_squared(change));
    }
    changed = sqrtf(changed);
    constraint->a->stirred += changed * constraint->a->inverse_mass;
    if (constraint->b)
        constraint->b->stirred += changed * constraint->b->inverse_mass;
}

/* Gauss-Seidel that passes over contacts whose bodies have not been stirred since, so that a heap
 * costs passes only where it is being hit. */
static void converge(Constraint *constraints, int count) {
    bool busy = true;
    for (int pass = 0; busy && pass < MAX_PASSES; pass++) {
        busy = false;
        for (Constraint *each = constraints; each < constraints + count; each++) {
            float stirred = each->a->stirred + (each->b ? each->b->stirred : 0);
            if (stirred - each->seen <= each->tolerance)
                continue;
            each->seen = stirred;
            solve_constraint(each);
            busy = true;
        }
    }
}

void solver_stop(Constraint *constraints, int count) {
    for (Constraint *each = constraints; each < constraints + count; each++) {
        each->seen = -FLT_MAX;
        for (const SolverPoint *point = each->points; point < each->points + each->count; point++)
            kick(each, point, point->impulse);
    }
    converge(constraints, count);
}

/* The gap that the point is left with at the end of the step. */
static float end_gap(const Constraint *constraint, const SolverPoint *point) {
    return point->gap +
           vec3_dot(point_velocity(constraint, point), constraint->normal) * STEP_SECONDS;
}

static void push_point(const Constraint *constraint, SolverPoint *point) {
    Body *a = constraint->a, *b = constraint->b;
    Vec3 moving = velocity_at(&a->push, point->arm_a);
    if (b)
        moving = vec3_sub(moving, velocity_at(&b->push, point->arm_b));
    float overlap = -end_gap(constraint, point) - OVERLAP_SLOP;
    float wanted = overlap > 0 ? float_min(overlap * PUSH_SHARE, PUSH_LIMIT) : overlap;
    float short_by = wanted * STEPS_PER_SECOND - vec3_dot(moving, constraint->normal);
    float change = float_max(short_by * point->normal_mass, -point->push);
    point->push += change;
    body_kick(a, &a->push, point->arm_a, vec3_scale(constraint->normal, change));
    if (b)
        body_kick(b, &b->push, point->arm_b, vec3_scale(constraint->normal, -change));
}

void solver_push_apart(Constraint *constraints, int count) {
    for (int pass = 0; pass < PUSH_PASSES; pass++) {
        for (Constraint *each = constraints; each < constraints + count; each++) {
            for (SolverPoint *point = each->points; point < each->points + each->count; point++) {
                if (pass == 0)
                    point->push = 0;
                push_point(each, point);
            }
        }
    }
}

static bool hit(const SolverPoint *point) {
    return point->approach > 0 && !is_zero(point->impulse);
}

float solver_hit_speed(const Constraint *constraint, Vec3 *arm) {
    float hardest = 0;
    for (int i = 0; i < constraint->count; i++) {
        const SolverPoint *point = &constraint->points[i];
        if (point->approach > hardest && hit(point)) {
            hardest = point->approach;
            *arm = point->arm_a;
        }
    }
    return hardest;
}

void solver_bounce(Constraint *constraints, int count) {
    for (Constraint *each = constraints; each < constraints + count; each++) {
        for (SolverPoint *point = each->points; point < each->points + each->count; point++) {
            if (hit(point)) {
                /* It leaves at the end of this step, which a velocity lags by half a step. */
                point->target =
                    each->material.restitution * point->approach + closing_fall(each) / 2;
                each->seen = -FLT_MAX;
            }
        }
    }
    converge(constraints, count);
}
