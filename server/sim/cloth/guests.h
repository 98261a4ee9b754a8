/* Rigid bodies as cloth meets them. Each that is near is carried through the cloth's substeps as a
 * stand-in, and what the cloth did to that is handed to the body before its own step. */
#pragma once

#include "hull_touches.h"

typedef struct {
    BodyId id;
    const Mesh *mesh;
    float skin; /* 0 until cloth first comes near */
    Box box;    /* as it was last seen */
    int calm;   /* as a cloth's */

    Pose pose;       /* of the stand-in; far from cloth, where the body was a step ago */
    bool followed;   /* the next six are left from its last step near cloth */
    Velocity load;   /* what other bodies have been adding to its velocity in each step */
    Velocity gained; /* what the cloth has added, and the body has not yet been handed */

    Velocity drift;
    int slow_steps;
    Vec3 haunt; /* where it has been for this many steps: */
    int haunting_steps;

    BodyMotion motion;
    Velocity handed; /* the mean of `gained` over this step's substeps */
    int first_reach, reach_count;
} Guest;

typedef struct {
    Guest *guests;
    size_t count, capacity;
    size_t *near; /* those near awake cloth: the fixed, and then the others from the lowest up */
    size_t near_count, near_capacity;
    Reaches reaches;
} Guests;

/* Each wakes the cloth near it. */
void guests_add(ClothWorld *world, BodyId id, const Mesh *mesh);
void guests_remove(ClothWorld *world, BodyId id);

void guests_finish(Guests *guests);
void guests_wake_within(ClothWorld *world, Box box);

/* Nothing keeps track of them while there is no cloth. */
void guests_find_again(ClothWorld *world);

/* Wakes the cloth that restless bodies are near. */
void guests_stir(ClothWorld *world);

void guests_begin_step(ClothWorld *world);

/* For each substep: once for the fixed bodies, and later for the others. */
void guests_meet(Guests *guests, int substep, bool fixed);

void guests_end_step(ClothWorld *world);

/* Bodies and the cloths that they are near take the least of their counts of calm. */
void guests_share_calm(ClothWorld *world);
