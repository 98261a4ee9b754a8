/* What all connections hold together: descriptors, and bytes in buffers. Past the limit of either,
 * the site that holds the most of it loses the connection that has held it longest, so a flood
 * pushes out its own. */
#pragma once

#include <stddef.h>
#include <sys/queue.h>

#include "address.h"

typedef enum { RESOURCE_SOCKETS, RESOURCE_BYTES, RESOURCE_COUNT } Resource;

typedef struct Crowd Crowd;
typedef struct Party Party;
typedef struct Guest Guest;

/* Lives inside a connection. Zeroed, it is in no crowd, and the functions below pass it over. */
struct Guest {
    /* Called once it has been taken out of the crowd, from within any call here. It must close the
     * connection, but free no more than buffers before the loop's next turn. */
    void (*evict)(Guest *guest);
    Party *party;
    size_t held[RESOURCE_COUNT];
    bool engaged;
    TAILQ_ENTRY(Guest) links[RESOURCE_COUNT];
};

typedef struct {
    size_t held[RESOURCE_COUNT];
    size_t limits[RESOURCE_COUNT];
    uint64_t evictions[RESOURCE_COUNT];
} CrowdCounts;

Crowd *crowd_create(size_t max_sockets, size_t max_bytes);

/* Only once it is empty. */
void crowd_destroy(Crowd *crowd);

const CrowdCounts *crowd_counts(const Crowd *crowd);

/* Counts a guest, whose `evict` is set, under that address. One that is in already moves there. */
void crowd_enter(Crowd *crowd, Guest *guest, Address address);
void guest_leave(Guest *guest);

void guest_hold_bytes(Guest *guest, size_t bytes);

/* An engaged guest is being served, and goes only after those of its site that merely wait. */
void guest_engage(Guest *guest, bool engaged);
