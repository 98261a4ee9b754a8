#include "solver.h"

#include <float.h>
#include <stdlib.h>

#include "alloc.h"

/* A point is solved again while its bodies' speeds change by more than this, in m/s, plus this
 * share of their pace. */
#define SETTLED_SPEED 0.0001f
#define SETTLED_SHARE 0.015f

#define STOP_PASSES 48
#define BOUNCE_PASSES 8
#define PUSH_PASSES 3

#define STALE lanes_all(-FLT_MAX)

void solver_finish(Solver *solver) {
    free(solver->constraints);
    free(solver->points);
    free(solver->order);
    free(solver->stale);
}

static void grow(Solver *solver) {
    RESERVE(solver->constraints, solver->capacity, solver->capacity + 1);
    size_t points = solver->capacity * MANIFOLD_MAX_POINTS;
    solver->points = alloc_resize(solver->points, points, sizeof(SolverPoint));
    solver->order = alloc_resize(solver->order, points + 1, sizeof(SolverPoint *));
    solver->stale = alloc_resize(solver->stale, points, sizeof(SolverPoint *));
}

/* Adds the motion that a unit impulse at `arm` gives that point: 1/m - [arm] inverse(I) [arm]. */
static inline void add_response(PackedMatrix *response, const Body *body, Packed arm) {
    Vec3 inverse = body->solid->inverse_inertia;
    Lanes diagonal = body->inverse_mass + packed_dots(arm, arm) * inverse.y;
    response->x += PACKED_X * diagonal;
    response->y += PACKED_Y * diagonal;
    response->z += PACKED_Z * diagonal;
    packed_add_outer(response, arm, -inverse.y);
    if (!body->solid->isotropic) {
        packed_add_outer(response, packed_cross(arm, body->axes.x), inverse.x - inverse.y);
        packed_add_outer(response, packed_cross(arm, body->axes.z), inverse.z - inverse.y);
    }
}

static inline Packed point_velocity(const SolverPoint *point) {
    Packed velocity = motion_at(&point->a->velocity, point->arm_a);
    return point->b ? velocity - motion_at(&point->b->velocity, point->arm_b) : velocity;
}

static inline void kick(const SolverPoint *point, Packed impulse) {
    body_kick(point->a, &point->a->velocity, point->arm_a, impulse);
    if (point->b)
        body_kick(point->b, &point->b->velocity, point->arm_b, -impulse);
}

static inline void weigh_point(SolverPoint *point) {
    PackedMatrix response = {0};
    add_response(&response, point->a, point->arm_a);
    if (point->b)
        add_response(&response, point->b, point->arm_b);
    point->stick_mass = packed_symmetric_inverse(&response);
    point->normal_response = packed_apply(&response, point->normal);
    float along = packed_dot(point->normal_response, point->normal);
    point->normal_mass = 1 / along;
    /* One mass for every direction of sliding keeps friction opposite to the slip. The mean of the
     * two across the normal is the quickest that always converges. */
    point->slide_mass = 2 / (response.x[0] + response.y[1] + response.z[2] - along);
}

/* `fall` is what gravity adds in a step to the speed at which the two close. */
static inline void foresee_hit(SolverPoint *point, float fall, float restitution) {
    float mean_speed = -packed_dot(point_velocity(point), point->normal);
    float now = mean_speed - fall / 2;
    float square = now * now + 2 * fall * STEPS_PER_SECOND * float_max(point->gap, 0);
    bool hard = (mean_speed > 0) & (square > BOUNCE_SPEED * BOUNCE_SPEED);
    point->approach = sqrtf(hard ? square : 0);
    /* It leaves at the end of this step, which a velocity lags by half a step. */
    point->rebound = restitution * point->approach + fall / 2;
}

void solver_add(Solver *solver, const Contact *contact, int index, Body *a, Body *b,
                Material material) {
    const Manifold *manifold = &contact->manifold;
    if ((size_t)solver->constraint_count == solver->capacity)
        grow(solver);
    solver->constraints[solver->constraint_count++] =
        (Constraint){index, solver->point_count, manifold->count};
    float tolerance = SETTLED_SPEED + SETTLED_SHARE * (b ? float_max(a->pace, b->pace) : a->pace);
    float overlap = 0;
    for (int i = 0; i < manifold->count; i++) {
        SolverPoint *point = &solver->points[solver->point_count++];
        point->a = a;
        point->b = b;
        point->normal = manifold->normal;
        point->gap = manifold->gaps[i];
        point->arm_a = manifold->arms[i];
        if (b)
            point->arm_b = a->position - b->position + point->arm_a - point->normal * point->gap;
        point->target = point->normal * (-float_max(point->gap, 0) * STEPS_PER_SECOND);
        point->impulse = contact->impulses[i];
        point->friction = material.friction;
        point->tolerance = tolerance;
        point->stale_at = STALE;
        weigh_point(point);
        foresee_hit(point, b ? 0 : point->normal[1] * STEP_FALL, material.restitution);
        overlap = float_max(overlap, -point->gap);
    }
    a->overlap = float_max(a->overlap, overlap);
    if (b)
        b->overlap = float_max(b->overlap, overlap);
}

/* A step towards the impulse of a point that slides, or that parts. */
static inline Packed slide(const SolverPoint *point, Packed error, Lanes normal_error) {
    Lanes pressed = packed_dots(point->impulse, point->normal);
    Lanes press = pressed - normal_error * point->normal_mass;
    if (press[0] <= 0)
        return (Packed){0};
    Packed slip = error + point->normal_response * (press - pressed);
    Packed drag = point->impulse - point->normal * pressed - slip * point->slide_mass;
    float square = packed_dot(drag, drag), most = point->friction * press[0];
    if (square > most * most)
        drag *= most / sqrtf(square);
    return drag + point->normal * press;
}

static inline Packed stirring(const SolverPoint *point) {
    return point->b ? point->a->stirred + point->b->stirred : point->a->stirred;
}

static inline void solve_point(SolverPoint *point) {
    Packed error = point_velocity(point) - point->target;
    Lanes normal_error = packed_dots(error, point->normal);
    point->stale_at = stirring(point) + point->tolerance;
    if (packed_is_zero(point->impulse) & (normal_error[0] >= 0)) {
        /* It parts, and goes on parting until it is stirred by as much. */
        point->stale_at += normal_error / 4;
        return;
    }
    Packed impulse = point->impulse - packed_apply(&point->stick_mass, error);
    float press = packed_dot(impulse, point->normal);
    bool sticks = (press > 0) & (packed_dot(impulse, impulse) <=
                                 press * press * (1 + point->friction * point->friction));
    if (!sticks)
        impulse = slide(point, error, normal_error);
    Packed change = impulse - point->impulse, size = packed_abs(change);
    point->impulse = impulse;
    kick(point, change);
    point->a->stirred += size * point->a->inverse_mass;
    if (point->b)
        point->b->stirred += size * point->b->inverse_mass;
    /* Sticking is solved exactly, so its own change is no reason to come back. */
    if (sticks)
        point->stale_at = stirring(point) + point->tolerance;
}

/* Gauss-Seidel that passes over points whose bodies have not been stirred since, so that a heap
 * costs passes only where it is being hit. */
static void converge(Solver *solver, int passes) {
    for (int pass = 0; pass < passes; pass++) {
        int count = 0;
        for (int i = 0; i < solver->point_count; i++) {
            SolverPoint *point = solver->stale[count] = solver->order[i];
            count += lanes_bits(stirring(point) > point->stale_at) != 0;
        }
        if (count == 0)
            return;
        for (int i = 0; i < count; i++)
            solve_point(solver->stale[i]);
    }
}

void solver_stop(Solver *solver) {
    /* Every contact's first point, then every second: neighbours in this order seldom share a body,
     * so the processor can work on several at once. */
    int count = 0;
    for (int rank = 0; count < solver->point_count; rank++) {
        for (int i = 0; i < solver->constraint_count; i++) {
            const Constraint *constraint = &solver->constraints[i];
            solver->order[count] = &solver->points[constraint->first + rank];
            count += rank < constraint->count;
        }
    }
    for (int i = 0; i < count; i++)
        kick(solver->order[i], solver->order[i]->impulse);
    converge(solver, STOP_PASSES);
}

static inline void push_point(SolverPoint *point) {
    Body *a = point->a, *b = point->b;
    Packed moving = motion_at(&a->travel, point->arm_a);
    if (b)
        moving -= motion_at(&b->travel, point->arm_b);
    float overlap = -point->gap - OVERLAP_SLOP;
    float wanted = overlap > 0 ? float_min(overlap * PUSH_SHARE, PUSH_LIMIT) : overlap;
    float short_by = wanted * STEPS_PER_SECOND - packed_dot(moving, point->normal);
    float change = float_max(short_by * point->normal_mass, -point->push);
    if (change == 0)
        return;
    point->push += change;
    body_kick(a, &a->travel, point->arm_a, point->normal * change);
    a->pushed = true;
    if (b) {
        body_kick(b, &b->travel, point->arm_b, point->normal * -change);
        b->pushed = true;
    }
}

void solver_push_apart(Solver *solver) {
    for (int pass = 0; pass < PUSH_PASSES; pass++) {
        for (int i = 0; i < solver->point_count; i++) {
            SolverPoint *point = solver->order[i];
            if (pass == 0)
                point->push = 0;
            if (point->a->pushed || (point->b && point->b->pushed))
                push_point(point);
        }
    }
}

void solver_bounce(Solver *solver) {
    for (SolverPoint *point = solver->points; point < solver->points + solver->point_count;
         point++) {
        if (point->approach == 0)
            continue;
        /* Of a face that lands flat, two corners may take all the load; all four have arrived. */
        float spare = packed_dot(point_velocity(point) - point->target, point->normal);
        if (solver_point_hit(point) || spare < 2 * point->tolerance) {
            point->target = point->normal * point->rebound;
            point->stale_at = STALE;
        }
    }
    converge(solver, BOUNCE_PASSES);
}
