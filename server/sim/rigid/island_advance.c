/* Moves an island through one step. Bodies travel as far as their contacts let them, and then take
 * the velocity of their rebound, so that none bounces before it has arrived. */
#include "alloc.h"
#include "world_state.h"

/* An overlap under this share of a step's travel waits until the body is slower. */
#define PASSING_OVERLAP 0.03f

static void report_impacts(World *world, const Constraint *constraint) {
    const SolverPoint *points = &world->solver.points[constraint->first], *hardest = NULL;
    for (int i = 0; i < constraint->count; i++)
        if (solver_point_hit(&points[i]) && (!hardest || points[i].approach > hardest->approach))
            hardest = &points[i];
    if (!hardest)
        return;
    int other = world->contacts.contacts[constraint->contact].key.other;
    APPEND(world->impacts, world->impact_count, world->impact_capacity,
           (Impact){hardest->a->tag, other < 0 ? BOUND_AS_OTHER(other) : NO_BOUND,
                    hardest->approach, unpack(hardest->a->position + hardest->arm_a)});
}

/* Only steady loads are a good start for the next step, so this is not called after an impact. */
static void remember_loads(World *world, const Constraint *constraint) {
    Contact *contact = &world->contacts.contacts[constraint->contact];
    for (int i = 0; i < constraint->count; i++)
        contact->impulses[i] = world->solver.points[constraint->first + i].impulse;
}

static void choose_travel(World *world) {
    bool overlapping = false;
    for (int i = 0; i < world->island_count; i++) {
        Body *body = world->island[i];
        body->travel = body->velocity;
        body->pushed =
            body->overlap > 2 * OVERLAP_SLOP + body->pace * (PASSING_OVERLAP * STEP_SECONDS);
        overlapping |= body->pushed;
    }
    if (overlapping)
        solver_push_apart(&world->solver);
}

/* True if anything bounced. */
static bool solve(World *world) {
    Solver *solver = &world->solver;
    solver_stop(solver);
    choose_travel(world);
    size_t before = world->impact_count;
    for (int i = 0; i < solver->constraint_count; i++)
        report_impacts(world, &solver->constraints[i]);
    if (world->impact_count > before) {
        solver_bounce(solver);
        return true;
    }
    for (int i = 0; i < solver->constraint_count; i++)
        remember_loads(world, &solver->constraints[i]);
    return false;
}

static void count_rest(Body *body) {
    Packed speed = body->velocity.linear * (1 / REST_SPEED);
    Packed spin = body->velocity.angular * (1 / REST_SPIN);
    float square = float_max(packed_dot(speed, speed), packed_dot(spin, spin));
    if (square >= 1 || body->overlap >= REST_OVERLAP) {
        body->rest_steps = 0;
        return;
    }
    body->rest_steps += square < DEAD_STILL_SHARE * DEAD_STILL_SHARE ? DEAD_STILL_STEPS : 1;
    if (body->rest_steps > REST_STEPS)
        body->rest_steps = REST_STEPS;
}

static void put_to_sleep(World *world) {
    for (int i = 0; i < world->island_count; i++) {
        Body *body = world->island[i];
        body->state = BODY_ASLEEP;
        body->velocity = (Motion){0};
        body->checked = 0;
        world_sweep(world, body);
    }
    world->awake_count -= world->island_count;
}

void island_advance(World *world) {
    bool touching = world->solver.constraint_count > 0;
    bool bounced = touching && solve(world);
    bool at_rest = true;
    for (int i = 0; i < world->island_count; i++) {
        Body *body = world->island[i];
        body_advance(body, touching ? &body->travel : &body->velocity);
        body->supported = touching && !bounced;
        count_rest(body);
        at_rest &= body->rest_steps == REST_STEPS;
    }
    if (at_rest)
        put_to_sleep(world);
}
