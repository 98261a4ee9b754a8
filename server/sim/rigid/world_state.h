/* The inside of a World, shared by the files that keep it and step it. */
#pragma once

#include "solver.h"

/* Spheres that hold four bodies throughout the step. An unused slot's is nowhere. */
typedef struct {
    Vec3Lanes centre;
    Lanes radius;
} SweptSpheres;

/* Bodies that touch one another, with their contacts. Only one island exists at a time. */
typedef struct {
    Body **bodies;
    Velocity *motions; /* for each body, how it moves in this step */
    int body_count;
    Constraint *constraints;
    int constraint_count;
    size_t constraint_capacity;
} Island;

struct World {
    WorldDef def;
    uint32_t step;
    Body *bodies;
    SweptSpheres *spheres;
    int slot_count; /* every slot from here on is unused */
    int capacity;   /* of bodies, spheres and the island; a multiple of LANE_COUNT */
    int awake_count;
    ContactPool contacts;
    Island island;
    Impact *impacts;
    size_t impact_count, impact_capacity;
};

static inline int world_slot(const World *world, const Body *body) {
    return (int)(body - world->bodies);
}

/* Sets a body's swept sphere from its pose and velocity. */
void world_sweep(World *world, const Body *body);

/* Readies an awake body for the step: gravity, its contacts with the bounds, and its sphere. */
void island_ready_body(World *world, Body *body);

/* Makes the island that a ready body is in, waking all that it touches. */
void island_gather(World *world, Body *first);

/* Moves the island through the step, and puts it to sleep if all of it is at rest. */
void island_advance(World *world);
