#include "contact.h"

#include <stdlib.h>

#include "alloc.h"

/* A point that moved less than this about its body's centre is the same point, m. */
#define SAME_POINT 0.002f

void contact_pool_init(ContactPool *pool) {
    *pool = (ContactPool){.first_free = NO_CONTACT};
}

void contact_pool_finish(ContactPool *pool) {
    free(pool->contacts);
}

static int find_or_add(ContactPool *pool, Body *body, ContactKey key) {
    for (int index = body->first_contact; index != NO_CONTACT; index = pool->contacts[index].next) {
        ContactKey known = pool->contacts[index].key;
        if (known.other == key.other && known.part == key.part &&
            known.other_part == key.other_part)
            return index;
    }
    int index = pool->first_free;
    if (index == NO_CONTACT) {
        RESERVE(pool->contacts, pool->capacity, pool->count + 1);
        index = (int)pool->count++;
    } else {
        pool->first_free = pool->contacts[index].next;
    }
    Contact *contact = &pool->contacts[index];
    contact->key = key;
    contact->next = body->first_contact;
    contact->manifold.count = 0;
    body->first_contact = index;
    return index;
}

int contact_update(ContactPool *pool, Body *body, ContactKey key, const Manifold *manifold,
                   uint32_t step) {
    int index = find_or_add(pool, body, key);
    Contact *contact = &pool->contacts[index];
    Vec3 impulses[MANIFOLD_MAX_POINTS] = {0};
    for (int old = 0; old < contact->manifold.count; old++) {
        float nearest = SAME_POINT * SAME_POINT;
        int heir = -1;
        for (int i = 0; i < manifold->count; i++) {
            Vec3 moved = vec3_sub(manifold->points[i].arm, contact->manifold.points[old].arm);
            heir = vec3_length_squared(moved) < nearest ? i : heir;
            nearest = float_min(vec3_length_squared(moved), nearest);
        }
        if (heir >= 0)
            impulses[heir] = vec3_add(impulses[heir], contact->impulses[old]);
    }
    contact->step = step;
    contact->manifold = *manifold;
    for (int i = 0; i < MANIFOLD_MAX_POINTS; i++)
        contact->impulses[i] = impulses[i];
    return index;
}

static void unlink_contact(ContactPool *pool, int *link) {
    int index = *link;
    *link = pool->contacts[index].next;
    pool->contacts[index].next = pool->first_free;
    pool->first_free = index;
}

void contact_drop_stale(ContactPool *pool, Body *body, uint32_t step) {
    for (int *link = &body->first_contact; *link != NO_CONTACT;) {
        if (pool->contacts[*link].step != step)
            unlink_contact(pool, link);
        else
            link = &pool->contacts[*link].next;
    }
}

void contact_drop_with(ContactPool *pool, Body *body, int other) {
    for (int *link = &body->first_contact; *link != NO_CONTACT;) {
        if (pool->contacts[*link].key.other == other)
            unlink_contact(pool, link);
        else
            link = &pool->contacts[*link].next;
    }
}
