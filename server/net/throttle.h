/* One rate limit for every address, in a fixed amount of memory. */
#pragma once

#include "http.h"
#include "rate.h"

typedef struct Throttle Throttle;

Throttle *throttle_create(RateLimit limit);
void throttle_destroy(Throttle *throttle);

/* Counts one request and returns 0, or returns how many seconds the address must wait. */
double throttle_take(Throttle *throttle, Address address, double now);

/* Takes back one that was counted. */
void throttle_refund(Throttle *throttle, Address address);
