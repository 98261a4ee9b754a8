#include <assert.h>
#include <stdlib.h>

#include "alloc.h"
#include "world_state.h"

World *world_create(const WorldDef *def) {
    World *world = ALLOC(World, 1);
    world->def = *def;
    contact_pool_init(&world->contacts);
    return world;
}

void world_destroy(World *world) {
    if (!world)
        return;
    contact_pool_finish(&world->contacts);
    free(world->bodies);
    free(world->spheres);
    free(world->island.bodies);
    free(world->island.motions);
    free(world->island.constraints);
    free(world->impacts);
    free(world);
}

static void grow(World *world) {
    int first = world->capacity;
    size_t capacity = (size_t)(world->capacity = first ? 2 * first : LANE_COUNT);
    world->bodies = alloc_resize(world->bodies, capacity, sizeof(Body));
    world->spheres = alloc_resize(world->spheres, capacity / LANE_COUNT, sizeof(SweptSpheres));
    world->island.bodies = alloc_resize(world->island.bodies, capacity, sizeof(Body *));
    world->island.motions = alloc_resize(world->island.motions, capacity, sizeof(Velocity));
    for (int slot = first; slot < world->capacity; slot++) {
        world->bodies[slot] = (Body){.state = BODY_UNUSED};
        world_sweep(world, &world->bodies[slot]);
    }
}

static Body *take_slot(World *world) {
    int slot = 0;
    while (slot < world->slot_count && world->bodies[slot].state != BODY_UNUSED)
        slot++;
    if (slot == world->capacity)
        grow(world);
    world->slot_count += slot == world->slot_count;
    return &world->bodies[slot];
}

static Body *find_body(const World *world, BodyId id) {
    assert(id.slot < (uint32_t)world->slot_count);
    Body *body = &world->bodies[id.slot];
    assert(body->generation == id.generation && body->state != BODY_UNUSED);
    return body;
}

BodyId world_add_body(World *world, const BodyDef *def) {
    Body *body = take_slot(world);
    *body = (Body){
        .inverse_mass = 1 / def->solid->mass,
        .solid = def->solid,
        .material = def->material,
        .state = def->fixed ? BODY_FIXED : BODY_AWAKE,
        .first_contact = NO_CONTACT,
        .joined_step = world->step,
        .searched_step = world->step,
        .generation = body->generation + 1,
        .tag = def->tag,
    };
    Pose pose = {def->pose.position, quat_normalize(def->pose.rotation)};
    body_place(body, pose_compose(pose, def->solid->frame));
    if (!def->fixed) {
        body->velocity = def->velocity;
        body->velocity.linear.y += STEP_FALL / 2;
        world->awake_count++;
    }
    world_sweep(world, body);
    return (BodyId){(uint32_t)world_slot(world, body), body->generation};
}

static void stop_moving(World *world, Body *body, BodyState state) {
    world->awake_count -= body->state == BODY_AWAKE;
    body->state = state;
    body->velocity = (Velocity){0};
    body->checked = 0;
    contact_drop_stale(&world->contacts, body, world->step + 1);
    world_sweep(world, body);
}

static void wake(World *world, Body *body) {
    if (body->state == BODY_ASLEEP) {
        body->state = BODY_AWAKE;
        world->awake_count++;
    }
}

/* Wakes whatever may have been resting on a body. */
static void withdraw_support(World *world, const Body *body) {
    for (Body *other = world->bodies; other < world->bodies + world->slot_count; other++) {
        if (other->state != BODY_ASLEEP && other->state != BODY_AWAKE)
            continue;
        contact_drop_with(&world->contacts, other, world_slot(world, body));
        float reach = body->solid->radius + other->solid->radius + CONTACT_MARGIN;
        if (vec3_distance(body->pose.position, other->pose.position) <= reach) {
            wake(world, other);
            other->rest_steps = 0;
        }
    }
}

void world_remove_body(World *world, BodyId id) {
    Body *body = find_body(world, id);
    stop_moving(world, body, BODY_UNUSED);
    withdraw_support(world, body);
    while (world->slot_count > 0 && world->bodies[world->slot_count - 1].state == BODY_UNUSED)
        world->slot_count--;
}

void world_fix_body(World *world, BodyId id) {
    stop_moving(world, find_body(world, id), BODY_FIXED);
}

void world_set_ghost(World *world, BodyId id, bool ghost) {
    Body *body = find_body(world, id);
    body->ghost = ghost;
    withdraw_support(world, body);
}

void world_wake_body(World *world, BodyId id) {
    Body *body = find_body(world, id);
    wake(world, body);
    body->rest_steps = 0;
}

BodyMotion world_body_motion(const World *world, BodyId id) {
    const Body *body = find_body(world, id);
    if (body->state == BODY_FIXED)
        return (BodyMotion){body->solid, body->pose};
    Velocity next = body->velocity;
    next.linear.y -= STEP_FALL;
    return (BodyMotion){body->solid, body->pose, next, body->inverse_mass, body->inverse_inertia};
}

void world_push_body(World *world, BodyId id, Velocity change) {
    Body *body = find_body(world, id);
    if (body->state == BODY_FIXED)
        return;
    wake(world, body);
    body->velocity.linear = vec3_add(body->velocity.linear, change.linear);
    body->velocity.angular = vec3_add(body->velocity.angular, change.angular);
}

void world_step(World *world) {
    Body *end = world->bodies + world->slot_count;
    world->step++;
    world->impact_count = 0;
    for (Body *body = world->bodies; body < end; body++)
        if (body->state == BODY_AWAKE)
            island_ready_body(world, body);
    for (Body *body = world->bodies; body < end; body++) {
        if (body->state == BODY_AWAKE && body->joined_step != world->step) {
            island_gather(world, body);
            island_advance(world);
        }
    }
}

int world_awake_count(const World *world) {
    return world->awake_count;
}

const Impact *world_impacts(const World *world, size_t *count) {
    *count = world->impact_count;
    return world->impacts;
}

Pose world_body_pose(const World *world, BodyId id) {
    const Body *body = find_body(world, id);
    Quat rotation = quat_mul(body->pose.rotation, quat_conjugate(body->solid->frame.rotation));
    return (Pose){vec3_sub(body->pose.position, quat_rotate(rotation, body->solid->frame.position)),
                  rotation};
}

Velocity world_body_velocity(const World *world, BodyId id) {
    const Body *body = find_body(world, id);
    Velocity velocity = body->velocity;
    if (body->state == BODY_AWAKE && !body->supported)
        velocity.linear.y -= STEP_FALL / 2;
    return velocity;
}

bool world_body_is_awake(const World *world, BodyId id) {
    return find_body(world, id)->state == BODY_AWAKE;
}

bool world_body_is_at_rest(const World *world, BodyId id) {
    const Body *body = find_body(world, id);
    return body->state == BODY_FIXED || body->rest_steps == REST_STEPS;
}
