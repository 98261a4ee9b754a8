/* Finds contacts by flooding outward from a body, which gives its island too. */
#include <float.h>

#include "world_state.h"

/* A centre this far behind a bound that has an edge went round it, and not through it, m. */
#define SUNK_DEPTH 0.02f

static bool within_reach(const WorldDef *def, Packed centre, float height) {
    return def->reach.x == 0 || (fabsf(centre[0]) <= def->reach.x &&
                                 fabsf(centre[2]) <= def->reach.y && height > -SUNK_DEPTH);
}

static void meet_bound(World *world, Body *body, int bound) {
    const Plane *plane = &world->def.bounds[bound].plane;
    Packed normal = pack(plane->normal);
    float height = packed_dot(normal, body->position) - plane->offset;
    if (!within_reach(&world->def, body->position, height))
        return;
    body_orient(body);
    for (int part = 0; part < body->solid->part_count; part++) {
        Manifold manifold;
        float end_gap =
            manifold_of_plane(&manifold, body, &body->solid->parts[part], normal, height);
        if (manifold.count == 0)
            continue;
        body->checked = float_max(body->checked, -end_gap);
        contact_update(&world->contacts, body, (ContactKey){BOUND_AS_OTHER(bound), part}, &manifold,
                       world->step);
    }
}

void island_ready_body(World *world, Body *body) {
    Packed rim = body->velocity.angular * body->solid->radius;
    body->pace = packed_length(packed_abs(body->velocity.linear) + packed_abs(rim));
    body->velocity.linear -= PACKED_Y * STEP_FALL;
    body->stirred = (Packed){0};
    body->overlap = body->checked = 0;
    world_sweep(world, body);

    Packed end = body->position + body->velocity.linear * STEP_SECONDS;
    uint64_t near = 0;
    for (int group = 0; group < BOUND_GROUPS; group++) {
        Lanes heights =
            packed_dot_lanes(&world->bound_normals[group], end) - world->bound_offsets[group];
        near |= lanes_bits(heights <= body->solid->radius + CONTACT_MARGIN) << group * LANE_COUNT;
    }
    for (near &= (1u << world->def.bound_count) - 1; near;)
        meet_bound(world, body, take_lowest_bit(&near));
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
    world->island[world->island_count++] = body;
}

/* Whether two points that are `apart`, and then part by `shift`, come within `reach`. */
static inline bool pass_within(Packed apart, Packed shift, float reach) {
    float closing = float_max(-packed_dot(apart, shift), 0);
    apart += shift * (closing / float_max(packed_dot(shift, shift), closing + FLT_MIN));
    return packed_dot(apart, apart) <= reach * reach;
}

/* A sphere about a part's middle that holds it however it turns in the step. */
static inline Packed part_sphere(const Body *body, const Hull *part, float *radius) {
    Packed arm = packed_apply(&body->axes, pack(part->centre));
    *radius =
        part->radius + packed_length(packed_cross(body->velocity.angular, arm)) * STEP_SECONDS;
    return body->position + arm;
}

static bool meet_parts(World *world, Body *a, int part_a, Body *b, int part_b, float margin) {
    Manifold manifold;
    manifold_of_hulls(&manifold, a, &a->solid->parts[part_a], b, &b->solid->parts[part_b], margin);
    if (manifold.count > 0)
        contact_update(&world->contacts, a, (ContactKey){world_slot(world, b), part_a, part_b},
                       &manifold, world->step);
    return manifold.count > 0;
}

static bool meet_compounds(World *world, Body *a, Body *b, Packed shift, float margin) {
    bool met = false;
    for (int part_a = 0; part_a < a->solid->part_count; part_a++) {
        float radius_a, radius_b;
        Packed centre = part_sphere(a, &a->solid->parts[part_a], &radius_a);
        float reach = radius_a + margin;
        if (!pass_within(b->position - centre, shift, reach + b->solid->radius))
            continue;
        for (int part_b = 0; part_b < b->solid->part_count; part_b++) {
            Packed apart = part_sphere(b, &b->solid->parts[part_b], &radius_b) - centre;
            if (pass_within(apart, shift, reach + radius_b))
                met |= meet_parts(world, a, part_a, b, part_b, margin);
        }
    }
    return met;
}

static bool meet_bodies(World *world, Body *a, Body *b) {
    /* A body that the floor stops is in the way of one that was falling just behind it. */
    float margin = CONTACT_MARGIN + fabsf(a->checked - b->checked);
    Packed shift = (b->velocity.linear - a->velocity.linear) * STEP_SECONDS;
    if (!pass_within(b->position - a->position, shift,
                     a->solid->radius + b->solid->radius + margin))
        return false;
    body_orient(a);
    body_orient(b);
    if (a->solid->part_count == 1 && b->solid->part_count == 1)
        return meet_parts(world, a, 0, b, 0, margin);
    return meet_compounds(world, a, b, shift, margin);
}

/* The bodies whose spheres meet this one, of the 64 from `first` on. */
static inline uint64_t spheres_near(const World *world, int first, Vec3 centre, float radius) {
    int end = world->slot_count < first + 64 ? world->slot_count : first + 64;
    uint64_t near = 0;
    for (int slot = first; slot < end; slot += LANE_COUNT) {
        const SweptSpheres *spheres = &world->spheres[(unsigned)slot / LANE_COUNT];
        Lanes x = spheres->centre.x - centre.x, y = spheres->centre.y - centre.y;
        Lanes z = spheres->centre.z - centre.z, reach = spheres->radius + radius;
        near |= (uint64_t)lanes_bits(x * x + y * y + z * z <= reach * reach) << (slot - first);
    }
    return near;
}

/* Every sphere is tried: among a few hundred bodies that beats any tree. */
static void meet_neighbours(World *world, Body *body) {
    unsigned slot = (unsigned)world_slot(world, body);
    SweptSpheres *own = &world->spheres[slot / LANE_COUNT];
    Vec3 centre = lanes_get(&own->centre, slot % LANE_COUNT);
    float radius = own->radius[slot % LANE_COUNT];
    /* Nothing need find it again in this step. */
    own->radius[slot % LANE_COUNT] = NAN;
    for (int first = 0; world->slot_count > 1 && first < world->slot_count; first += 64) {
        for (uint64_t near = spheres_near(world, first, centre, radius); near;) {
            Body *other = &world->bodies[first + take_lowest_bit(&near)];
            bool leads = other->state == BODY_FIXED || body < other;
            if (meet_bodies(world, leads ? body : other, leads ? other : body))
                join(world, other);
        }
    }
}

static void add_constraints(World *world, Body *body) {
    contact_drop_stale(&world->contacts, body, world->step);
    for (int index = body->first_contact; index != NO_CONTACT;) {
        const Contact *contact = &world->contacts.contacts[index];
        Body *other = contact->key.other >= 0 ? &world->bodies[contact->key.other] : NULL;
        Material theirs = other ? other->material
                                : world->def.bounds[BOUND_AS_OTHER(contact->key.other)].material;
        Material mixed = {(body->material.friction + theirs.friction) / 2,
                          (body->material.restitution + theirs.restitution) / 2};
        solver_add(&world->solver, contact, index, body,
                   other && other->state != BODY_FIXED ? other : NULL, mixed);
        index = contact->next;
    }
}

void island_gather(World *world, Body *first) {
    world->island_count = world->solver.constraint_count = world->solver.point_count = 0;
    join(world, first);
    for (int i = 0; i < world->island_count; i++) {
        meet_neighbours(world, world->island[i]);
        if (world->island[i]->first_contact != NO_CONTACT)
            add_constraints(world, world->island[i]);
    }
}
