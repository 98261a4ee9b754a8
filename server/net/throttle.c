#include "throttle.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"

/* An address can be in any way of one set. A new one replaces the one that is nearest to rested. */
#define SETS 2048
#define WAYS 8

/* One IPv6 subscriber has a whole /64. */
#define SUBSCRIBER_BYTES 8

typedef struct {
    uint64_t hash;
    Rate rate;
} Slot;

struct Throttle {
    RateLimit limit;
    uint8_t key[crypto_shorthash_KEYBYTES];
    Slot slots[SETS][WAYS];
};

Throttle *throttle_create(RateLimit limit) {
    Throttle *throttle = ALLOC(Throttle, 1);
    throttle->limit = limit;
    crypto_shorthash_keygen(throttle->key);
    return throttle;
}

void throttle_destroy(Throttle *throttle) {
    free(throttle);
}

static Rate *rate_of(Throttle *throttle, Address address) {
    struct in6_addr ip;
    memcpy(&ip, address.bytes, sizeof ip);
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, address.bytes,
                     IN6_IS_ADDR_V4MAPPED(&ip) ? sizeof ip : SUBSCRIBER_BYTES, throttle->key);
    Slot *set = throttle->slots[hash % SETS];
    Slot *oldest = set;
    for (Slot *slot = set; slot < set + WAYS; slot++) {
        if (slot->hash == hash)
            return &slot->rate;
        if (slot->rate.rested_at < oldest->rate.rested_at)
            oldest = slot;
    }
    *oldest = (Slot){hash};
    return &oldest->rate;
}

double throttle_take(Throttle *throttle, Address address, double now) {
    Rate *rate = rate_of(throttle, address);
    double wait = rate_wait(*rate, throttle->limit, now);
    if (wait == 0)
        rate_spend(rate, throttle->limit, now);
    return wait;
}

void throttle_refund(Throttle *throttle, Address address) {
    rate_refund(rate_of(throttle, address), throttle->limit);
}
