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
        pool->contacts[index] = (Contact){0};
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

static void inherit(const Contact *contact, const Manifold *manifold, Packed *impulses) {
    const Packed *old = contact->manifold.arms;
    Vec3Lanes arms = {
        {old[0][0], old[1][0], old[2][0], old[3][0]},
        {old[0][1], old[1][1], old[2][1], old[3][1]},
        {old[0][2], old[1][2], old[2][2], old[3][2]},
    };
    unsigned unclaimed = (1u << contact->manifold.count) - 1;
    for (int i = 0; i < manifold->count; i++) {
        Vec3Lanes apart = packed_add_lanes(arms, -manifold->arms[i]);
        Lanes squares = apart.x * apart.x + apart.y * apart.y + apart.z * apart.z;
        unsigned near = lanes_bits(squares < SAME_POINT * SAME_POINT) & unclaimed;
        if (near)
            impulses[i] = contact->impulses[__builtin_ctz(near)];
        unclaimed &= ~(near & -near);
    }
}

int contact_update(ContactPool *pool, Body *body, ContactKey key, const Manifold *manifold,
                   uint32_t step) {
    int index = find_or_add(pool, body, key);
    Contact *contact = &pool->contacts[index];
    Packed impulses[MANIFOLD_MAX_POINTS] = {0};
    if (contact->manifold.count > 0)
        inherit(contact, manifold, impulses);
    contact->step = step;
    contact->manifold.normal = manifold->normal;
    contact->manifold.count = manifold->count;
    for (int i = 0; i < manifold->count; i++) {
        contact->manifold.arms[i] = manifold->arms[i];
        contact->manifold.gaps[i] = manifold->gaps[i];
        contact->impulses[i] = impulses[i];
    }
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
