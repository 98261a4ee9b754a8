/* Rate limits. All that is kept for one is the time by which it will have its whole burst again. */
#pragma once

typedef struct {
    double per_second;
    double burst;
} RateLimit;

/* Zeroed is unused. Times are steady seconds, and not negative. */
typedef struct {
    double rested_at;
} Rate;

/* How long until one more is allowed; 0 if it is now. */
static inline double rate_wait(Rate rate, RateLimit limit, double now) {
    double wait = rate.rested_at - now - (limit.burst - 1) / limit.per_second;
    /* A burst at one instant must not come up one short by rounding. */
    return wait * limit.per_second > 1e-3 ? wait : 0;
}

static inline void rate_spend(Rate *rate, RateLimit limit, double now) {
    rate->rested_at = (rate->rested_at > now ? rate->rested_at : now) + 1 / limit.per_second;
}

static inline void rate_refund(Rate *rate, RateLimit limit) {
    rate->rested_at -= 1 / limit.per_second;
}
