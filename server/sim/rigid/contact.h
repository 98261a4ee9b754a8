/* Contacts that last from step to step, so that the solver can start from its last answer. Each is
 * on a list of its first body, which is never a fixed one. */
#pragma once

#include "manifold.h"

typedef struct {
    int other; /* a body's slot, or for a bound BOUND_AS_OTHER of its index */
    int part, other_part;
} ContactKey;

#define BOUND_AS_OTHER(index) (-1 - (index))
#define ANY_BOUND BOUND_AS_OTHER(WORLD_MAX_BOUNDS)

/* The gap of a point that is not there: more than anything closes in a step, m. */
#define FAR_FROM_TOUCHING 100.0f

typedef struct {
    Packed place;   /* the arm, then the gap */
    Packed impulse; /* on the first body, for a step */
} ContactPoint;

typedef struct {
    ContactKey key;
    int next;
    uint32_t step; /* when it was last found */
    int count;
    Packed normal;
    ContactPoint points[MANIFOLD_MAX_POINTS]; /* those past the count are far from touching */
} Contact;

typedef struct {
    Contact *contacts;
    size_t count, capacity;
    int first_free;
} ContactPool;

/* Stores this step's manifold, and gives its deepest overlap. A point near one from before keeps
 * that one's impulse. */
STEP_LOCAL float contact_update(ContactPool *pool, Body *body, ContactKey key,
                                const Manifold *manifold, uint32_t step);

/* Carries into this step a body's contacts with the body in one slot, or with ANY_BOUND, whose
 * geometry has not changed. False if there are none. */
STEP_LOCAL bool contact_keep(ContactPool *pool, const Body *body, int other, uint32_t step);

/* Frees a body's contacts that were not found in this step. */
STEP_LOCAL void contact_drop_stale(ContactPool *pool, Body *body, uint32_t step);

/* Frees a body's contacts with the body in one slot. */
STEP_LOCAL void contact_drop_with(ContactPool *pool, Body *body, int other);
