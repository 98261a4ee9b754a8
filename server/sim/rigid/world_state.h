/* The inside of a World, shared by the files that keep it and step it. */
#pragma once

#include "solver.h"

/* Spheres that hold four bodies throughout the step. An unused slot's is nowhere. */
typedef struct {
    Vec3Lanes centre;
    Lanes radius;
} SweptSpheres;

#define BOUND_GROUPS LANE_GROUPS(WORLD_MAX_BOUNDS)

struct World {
    WorldDef def;
    Vec3Lanes bound_normals[BOUND_GROUPS];
    Lanes bound_offsets[BOUND_GROUPS];
    uint32_t step;
    Body *bodies;
    SweptSpheres *spheres;
    int slot_count; /* every slot from here on is unused */
    int capacity;   /* of bodies, spheres and the island; a multiple of LANE_COUNT */
    int awake_count;
    ContactPool contacts;

    /* Bodies that touch one another, and their contacts. Only one island exists at a time. */
    Body **island;
    int island_count;
    Solver solver;

    Impact *impacts;
    size_t impact_count, impact_capacity;
};

static inline int world_slot(const World *world, const Body *body) {
    return (int)(body - world->bodies);
}

/* Sets a body's swept sphere from its pose and velocity. */
static inline void world_sweep(World *world, const Body *body) {
    unsigned slot = (unsigned)world_slot(world, body);
    SweptSpheres *group = &world->spheres[slot / LANE_COUNT];
    Packed half_way = body->velocity.linear * (STEP_SECONDS / 2);
    lanes_set(&group->centre, slot % LANE_COUNT, unpack(body->position + half_way));
    group->radius[slot % LANE_COUNT] =
        body->state == BODY_UNUSED || body->ghost
            ? NAN
            : body->solid->radius + packed_length(half_way) + CONTACT_MARGIN / 2;
}

/* Readies an awake body for the step: gravity, its contacts with the bounds, and its sphere. */
void island_ready_body(World *world, Body *body);

/* Makes the island that a ready body is in, waking all that it touches. */
void island_gather(World *world, Body *first);

/* Moves the island through the step, and puts it to sleep if all of it is at rest. */
void island_advance(World *world);
