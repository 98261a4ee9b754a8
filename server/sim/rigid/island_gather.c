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
        ContactKey key = {BOUND_AS_OTHER(bound), part};
        float overlap = contact_update(&world->contacts, body, key, &manifold, world->step);
        body->overlap = float_max(body->overlap, overlap);
    }
}

void island_ready_body(World *world, Body *body) {
    Packed rim = body->velocity.angular * body->solid->radius;
    body->pace = packed_length(packed_abs(body->velocity.linear) + packed_abs(rim));
    body->velocity.linear -= PACKED_Y * STEP_FALL;
    world_sweep(world, body);
    body->frozen &= body->pace < FROZEN_PACE;
    if (body->frozen) {
        contact_keep(&world->contacts, body, ANY_BOUND, world->step);
        return;
    }
    body->overlap = body->checked = 0;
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
    world->touching[world->touching_count++] = body;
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

static void meet_parts(World *world, Body *a, int part_a, Body *b, int part_b, float margin) {
    Manifold manifold;
    manifold_of_hulls(&manifold, a, &a->solid->parts[part_a], b, &b->solid->parts[part_b], margin);
    if (manifold.count == 0)
        return;
    ContactKey key = {world_slot(world, b), part_a, part_b};
    float overlap = contact_update(&world->contacts, a, key, &manifold, world->step);
    /* A sleeper is readied, which clears its overlap, as it joins. */
    join(world, a);
    join(world, b);
    a->overlap = float_max(a->overlap, overlap);
    b->overlap = float_max(b->overlap, overlap);
}

static void meet_compounds(World *world, Body *a, Body *b, Packed shift, float margin) {
    for (int part_a = 0; part_a < a->solid->part_count; part_a++) {
        float radius_a, radius_b;
        Packed centre = part_sphere(a, &a->solid->parts[part_a], &radius_a);
        float reach = radius_a + margin;
        if (!pass_within(b->position - centre, shift, reach + b->solid->radius))
            continue;
        for (int part_b = 0; part_b < b->solid->part_count; part_b++) {
            Packed apart = part_sphere(b, &b->solid->parts[part_b], &radius_b) - centre;
            if (pass_within(apart, shift, reach + radius_b))
                meet_parts(world, a, part_a, b, part_b, margin);
        }
    }
}

static void meet_bodies(World *world, Body *a, Body *b) {
    if (a->frozen && (b->frozen || b->state == BODY_FIXED)) {
        if (contact_keep(&world->contacts, a, world_slot(world, b), world->step)) {
            join(world, a);
            join(world, b);
        }
        return;
    }
    /* Nothing else would drop a sleeper's contacts with a body that has moved. */
    if (a->state == BODY_ASLEEP)
        contact_drop_with(&world->contacts, a, world_slot(world, b));
    /* A body that the floor stops is in the way of one that was falling just behind it. */
    float margin = CONTACT_MARGIN + fabsf(a->checked - b->checked);
    Packed shift = (b->velocity.linear - a->velocity.linear) * STEP_SECONDS;
    if (!pass_within(b->position - a->position, shift,
                     a->solid->radius + b->solid->radius + margin))
        return;
    body_orient(a);
    body_orient(b);
    if (a->solid->part_count == 1 && b->solid->part_count == 1)
        meet_parts(world, a, 0, b, 0, margin);
    else
        meet_compounds(world, a, b, shift, margin);
}

/* Of the `wanted` among 64 bodies, those whose spheres meet this one. */
static inline uint64_t spheres_near(const SweptSpheres *spheres, uint64_t wanted, Vec3 centre,
                                    float radius) {
    uint64_t near = 0;
    const SweptSpheres *lowest = &spheres[__builtin_ctzll(wanted) / WIDE_MAX_COUNT];
    const SweptSpheres *group = &spheres[(63 - __builtin_clzll(wanted)) / WIDE_MAX_COUNT + 1];
    while (group-- > lowest) {
        for (int lane = WIDE_MAX_COUNT - WIDE_COUNT; lane >= 0; lane -= WIDE_COUNT) {
            Wide x = wide_read(&group->x[lane]) - centre.x,
                 y = wide_read(&group->y[lane]) - centre.y;
            Wide z = wide_read(&group->z[lane]) - centre.z;
            Wide reach = wide_read(&group->radius[lane]) + radius;
            near = near << WIDE_COUNT | wide_bits(x * x + y * y + z * z <= reach * reach);
        }
    }
    return near << (lowest - spheres) * WIDE_MAX_COUNT & wanted;
}

/* Every sphere is tried: among a few hundred bodies that beats any tree. */
static void meet_neighbours(World *world, Body *body) {
    unsigned slot = (unsigned)world_slot(world, body), lane = slot % WIDE_MAX_COUNT;
    SweptSpheres *own = &world->spheres[slot / WIDE_MAX_COUNT];
    Vec3 centre = {own->x[lane], own->y[lane], own->z[lane]};
    float radius = own->radius[lane];
    for (int first = 0; first < world->slot_count; first += 64) {
        uint64_t wanted = world->unsearched[first / 64];
        const SweptSpheres *spheres = &world->spheres[first / WIDE_MAX_COUNT];
        for (uint64_t near = wanted ? spheres_near(spheres, wanted, centre, radius) : 0; near;) {
            Body *other = &world->bodies[first + take_lowest_bit(&near)];
            bool leads = other->state == BODY_FIXED || body < other;
            meet_bodies(world, leads ? body : other, leads ? other : body);
        }
    }
}

static void add_contacts(World *world, const Body *body) {
    for (int index = body->first_contact; index != NO_CONTACT;) {
        const Contact *contact = &world->contacts.contacts[index];
        const Body *other = contact->key.other >= 0 ? &world->bodies[contact->key.other] : NULL;
        Material theirs = other ? other->material
                                : world->def.bounds[BOUND_AS_OTHER(contact->key.other)].material;
        Material mixed = {(body->material.friction + theirs.friction) / 2,
                          (body->material.restitution + theirs.restitution) / 2};
        bool moves = other && other->state != BODY_FIXED;
        solver_add_contact(&world->solver, index, body->mover, moves ? other->mover : STILL_MOVER,
                           moves ? body->position - other->position : (Packed){0}, mixed);
        index = contact->next;
    }
}

bool island_gather(World *world, Body *first) {
    int start = world->touching_count;
    join(world, first);
    for (int i = start; i < world->touching_count; i++) {
        Body *body = world->touching[i];
        unsigned slot = (unsigned)world_slot(world, body);
        world->unsearched[slot / 64] &= ~(UINT64_C(1) << slot % 64);
        meet_neighbours(world, body);
        if (body->first_contact != NO_CONTACT)
            contact_drop_stale(&world->contacts, body, world->step);
    }
    if (world->touching_count == start + 1 && first->first_contact == NO_CONTACT) {
        world->touching_count = start;
        return false;
    }
    for (int i = start; i < world->touching_count; i++)
        world->touching[i]->mover = solver_add_body(&world->solver, world->touching[i]);
    for (int i = start; i < world->touching_count; i++)
        add_contacts(world, world->touching[i]);
    world->island_ends[world->island_count++] = world->touching_count;
    return true;
}
