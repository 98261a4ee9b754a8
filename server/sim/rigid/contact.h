/* Contacts that last from step to step, so that the solver can start from its last answer. Each is
 * on a list of its first body, which is never a fixed one. */
#pragma once

#include "manifold.h"

typedef struct {
    int other; /* a body's slot, or for a bound BOUND_AS_OTHER of its index */
    int part, other_part;
} ContactKey;

#define BOUND_AS_OTHER(index) (-1 - (index))

typedef struct {
    ContactKey key;
    int next;
    uint32_t step; /* when it was last found */
    Manifold manifold;
    Packed impulses[MANIFOLD_MAX_POINTS]; /* on the first body, for a step */
} Contact;

typedef struct {
    Contact *contacts;
    size_t count, capacity;
    int first_free;
} ContactPool;

void contact_pool_init(ContactPool *pool);
void contact_pool_finish(ContactPool *pool);

/* Stores this step's manifold, and gives its index. A point near one from before keeps that one's
 * impulse. */
int contact_update(ContactPool *pool, Body *body, ContactKey key, const Manifold *manifold,
                   uint32_t step);

/* Frees a body's contacts that were not found in this step. */
void contact_drop_stale(ContactPool *pool, Body *body, uint32_t step);

/* Frees a body's contacts with the body in one slot. */
void contact_drop_with(ContactPool *pool, Body *body, int other);
