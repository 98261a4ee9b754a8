/* Moves an island through one step. Bodies travel as far as their contacts let them, and then take
 * the velocity of their rebound, so that none bounces before it has arrived. */
#include "alloc.h"
#include "world_state.h"

static bool report_impacts(World *world) {
    const Island *island = &world->island;
    size_t before = world->impact_count;
    for (int i = 0; i < island->constraint_count; i++) {
        const Constraint *constraint = &island->constraints[i];
        Vec3 arm;
        float speed = solver_hit_speed(constraint, &arm);
        if (speed == 0)
            continue;
        int other = world->contacts.contacts[constraint->contact].key.other;
        APPEND(world->impacts, world->impact_count, world->impact_capacity,
               (Impact){constraint->a->tag, other < 0 ? BOUND_AS_OTHER(other) : NO_BOUND, speed,
                        vec3_add(constraint->a->pose.position, arm)});
    }
    return world->impact_count > before;
}

/* Only steady loads are a good start for the next step, so this is not called after an impact. */
static void remember_loads(World *world) {
    const Island *island = &world->island;
    for (int i = 0; i < island->constraint_count; i++) {
        const Constraint *constraint = &island->constraints[i];
        Contact *contact = &world->contacts.contacts[constraint->contact];
        for (int point = 0; point < constraint->count; point++)
            contact->impulses[point] = constraint->points[point].impulse;
    }
}

static void choose_motions(Island *island) {
    bool overlapping = false;
    for (int i = 0; i < island->body_count; i++) {
        island->bodies[i]->push = (Velocity){0};
        overlapping |= island->bodies[i]->overlap > 2 * OVERLAP_SLOP;
    }
    if (overlapping)
        solver_push_apart(island->constraints, island->constraint_count);
    for (int i = 0; i < island->body_count; i++) {
        const Body *body = island->bodies[i];
        island->motions[i] = (Velocity){vec3_add(body->velocity.linear, body->push.linear),
                                        vec3_add(body->velocity.angular, body->push.angular)};
    }
}

static bool is_still(const Body *body) {
    return vec3_length_squared(body->velocity.linear) < REST_SPEED * REST_SPEED &&
           vec3_length_squared(body->velocity.angular) < REST_SPIN * REST_SPIN &&
           body->overlap < REST_OVERLAP;
}

static void put_to_sleep(World *world) {
    for (int i = 0; i < world->island.body_count; i++) {
        Body *body = world->island.bodies[i];
        body->state = BODY_ASLEEP;
        body->velocity = (Velocity){0};
        world_sweep(world, body);
    }
    world->awake_count -= world->island.body_count;
}

void island_advance(World *world) {
    Island *island = &world->island;
    solver_stop(island->constraints, island->constraint_count);
    choose_motions(island);
    bool bounced = report_impacts(world);
    if (bounced)
        solver_bounce(island->constraints, island->constraint_count);
    else
        remember_loads(world);

    bool at_rest = true;
    for (int i = 0; i < island->body_count; i++) {
        Body *body = island->bodies[i];
        body_advance(body, island->motions[i]);
        body->supported = island->constraint_count > 0 && !bounced;
        body->rest_steps = is_still(body) ? body->rest_steps + (body->rest_steps < REST_STEPS) : 0;
        at_rest &= body->rest_steps == REST_STEPS;
    }
    if (at_rest)
        put_to_sleep(world);
}
