/* Finds contacts by flooding outward from a body, which gives its island too. */
#include "alloc.h"
#include "world_state.h"

/* A centre this far behind a bound that has an edge went round it, and not through it, m. */
#define SUNK_DEPTH 0.02f

void world_sweep(World *world, const Body *body) {
    int slot = world_slot(world, body);
    SweptSpheres *group = &world->spheres[slot / LANE_COUNT];
    Vec3 half_way = vec3_scale(body->velocity.linear, STEP_SECONDS / 2);
    lanes_set(&group->centre, slot % LANE_COUNT, vec3_add(body->pose.position, half_way));
    group->radius[slot % LANE_COUNT] =
        body->state == BODY_UNUSED
            ? NAN
            : body->solid->radius + vec3_length(half_way) + CONTACT_MARGIN / 2;
}

static bool within_reach(const WorldDef *def, Plane plane, Vec3 centre) {
    return def->reach.x == 0 ||
           (fabsf(centre.x) <= def->reach.x && fabsf(centre.z) <= def->reach.y &&
            plane_distance(plane, centre) > -SUNK_DEPTH);
}

static void meet_bounds(World *world, Body *body) {
    Vec3 end = vec3_add_scaled(body->pose.position, body->velocity.linear, STEP_SECONDS);
    body->checked = 0;
    for (int bound = 0; bound < world->def.bound_count; bound++) {
        Plane plane = world->def.bounds[bound].plane;
        if (plane_distance(plane, end) > body->solid->radius + CONTACT_MARGIN ||
            !within_reach(&world->def, plane, body->pose.position))
            continue;
        for (int part = 0; part < body->solid->part_count; part++) {
            Manifold manifold;
            float end_gap = manifold_of_plane(&manifold, body, &body->solid->parts[part], plane);
            if (manifold.count == 0)
                continue;
            body->checked = float_max(body->checked, -end_gap);
            contact_update(&world->contacts, body, (ContactKey){BOUND_AS_OTHER(bound), part},
                           &manifold, world->step);
        }
    }
}

void island_ready_body(World *world, Body *body) {
    body->velocity.linear.y -= STEP_FALL;
    body->stirred = 0;
    body->overlap = 0;
    meet_bounds(world, body);
    world_sweep(world, body);
}

static void join(World *world, Body *body) {
    if (body->state == BODY_FIXED || body->joined_step == world->step)
        return;
    if (body->state == BODY_ASLEEP) {
        body->state = BODY_AWAKE;
        world->awake_count++;
        island_ready_body(world, body);
    }
    body->joined_step = world->step;
    world->island.bodies[world->island.body_count++] = body;
}

/* Whether spheres that move with two bodies come within `reach` of each other in the step. */
static bool pass_within(Vec3 apart, const Body *a, const Body *b, float reach) {
    Vec3 shift = vec3_scale(vec3_sub(b->velocity.linear, a->velocity.linear), STEP_SECONDS);
    float closing = -vec3_dot(apart, shift), square = vec3_length_squared(shift);
    if (closing > 0)
        apart = vec3_add_scaled(apart, shift, closing < square ? closing / square : 1);
    return vec3_length_squared(apart) <= reach * reach;
}

/* A sphere about a part's middle that holds it however it turns in the step. */
static Vec3 part_sphere(const Body *body, const Hull *part, float *radius) {
    Vec3 arm = mat3_apply(&body->axes, part->centre);
    *radius = part->radius + vec3_length(vec3_cross(body->velocity.angular, arm)) * STEP_SECONDS;
    return vec3_add(body->pose.position, arm);
}

static bool meet_parts(World *world, Body *a, int part_a, Body *b, int part_b, float margin) {
    Manifold manifold;
    manifold_of_hulls(&manifold, a, &a->solid->parts[part_a], b, &b->solid->parts[part_b], margin);
    if (manifold.count > 0)
        contact_update(&world->contacts, a, (ContactKey){world_slot(world, b), part_a, part_b},
                       &manifold, world->step);
    return manifold.count > 0;
}

static bool meet_bodies(World *world, Body *a, Body *b) {
    /* A body that the floor stops is in the way of one that was falling just behind it. */
    float margin = CONTACT_MARGIN + fabsf(a->checked - b->checked);
    Vec3 apart = vec3_sub(b->pose.position, a->pose.position);
    if (!pass_within(apart, a, b, a->solid->radius + b->solid->radius + margin))
        return false;
    if (a->solid->part_count == 1 && b->solid->part_count == 1)
        return meet_parts(world, a, 0, b, 0, margin);

    bool met = false;
    for (int part_a = 0; part_a < a->solid->part_count; part_a++) {
        float radius_a, radius_b;
        Vec3 centre = part_sphere(a, &a->solid->parts[part_a], &radius_a);
        float reach = radius_a + margin;
        if (!pass_within(vec3_sub(b->pose.position, centre), a, b, reach + b->solid->radius))
            continue;
        for (int part_b = 0; part_b < b->solid->part_count; part_b++) {
            apart = vec3_sub(part_sphere(b, &b->solid->parts[part_b], &radius_b), centre);
            if (pass_within(apart, a, b, reach + radius_b))
                met |= meet_parts(world, a, part_a, b, part_b, margin);
        }
    }
    return met;
}

/* Every sphere is tried, four at a time: among a few hundred bodies that beats any tree. */
static void meet_neighbours(World *world, Body *body) {
    int slot = world_slot(world, body);
    Vec3 centre = lanes_get(&world->spheres[slot / LANE_COUNT].centre, slot % LANE_COUNT);
    float radius = world->spheres[slot / LANE_COUNT].radius[slot % LANE_COUNT];
    body->searched_step = world->step;
    for (int group = 0; group < LANE_GROUPS(world->slot_count); group++) {
        const SweptSpheres *spheres = &world->spheres[group];
        Lanes x = spheres->centre.x - centre.x, y = spheres->centre.y - centre.y;
        Lanes z = spheres->centre.z - centre.z, reach = spheres->radius + radius;
        for (uint64_t near = lanes_bits(x * x + y * y + z * z <= reach * reach); near;) {
            Body *other = &world->bodies[group * LANE_COUNT + take_lowest_bit(&near)];
            if (other->searched_step == world->step || other->ghost || body->ghost)
                continue;
            bool leads = other->state == BODY_FIXED || body < other;
            if (meet_bodies(world, leads ? body : other, leads ? other : body))
                join(world, other);
        }
    }
}

static void add_constraints(World *world, Body *body) {
    Island *island = &world->island;
    contact_drop_stale(&world->contacts, body, world->step);
    for (int index = body->first_contact; index != NO_CONTACT;) {
        const Contact *contact = &world->contacts.contacts[index];
        RESERVE(island->constraints, island->constraint_capacity, island->constraint_count + 1u);
        Constraint *constraint = &island->constraints[island->constraint_count++];
        Body *other = contact->key.other >= 0 ? &world->bodies[contact->key.other] : NULL;
        Material theirs = other ? other->material
                                : world->def.bounds[BOUND_AS_OTHER(contact->key.other)].material;
        constraint->a = body;
        constraint->b = other && other->state != BODY_FIXED ? other : NULL;
        constraint->contact = index;
        constraint->material = (Material){(body->material.friction + theirs.friction) / 2,
                                          (body->material.restitution + theirs.restitution) / 2};
        solver_prepare(constraint, contact);
        index = contact->next;
    }
}

void island_gather(World *world, Body *first) {
    Island *island = &world->island;
    island->body_count = island->constraint_count = 0;
    join(world, first);
    for (int i = 0; i < island->body_count; i++) {
        meet_neighbours(world, island->bodies[i]);
        add_constraints(world, island->bodies[i]);
    }
}
