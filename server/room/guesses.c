#include "guesses.h"

#include <math.h>

#include "api_limits.h"
#include "log.h"

#define SECONDS_PER_MINUTE 60.0

/* Wrong guesses at one room, from everywhere. Past this, only an address with none against it may
 * try: so each guess costs a fresh address, and nobody can lock a room's own people out. */
static const RateLimit room_limit = {1, 60};

Throttle *guesses_create(void) {
    return throttle_create(
        (RateLimit){LIMIT_GUESSES_PER_MINUTE / SECONDS_PER_MINUTE, LIMIT_GUESSES_PER_MINUTE});
}

static Account account_of(const Task *task) {
    return (Account){task->ask.address, task->room ? task->room->id : NULL};
}

bool guess_is_allowed(Task *task) {
    Rooms *rooms = task->rooms;
    if (!rooms->def.limits_rates)
        return true;
    double now = rooms_now(rooms);
    double wait = throttle_wait(rooms->guesses, account_of(task), now);
    if (task->room && !throttle_is_rested(rooms->guesses, account_of(task), now))
        wait = fmax(wait, fmin(rate_wait(task->room->guesses, room_limit, now),
                               SECONDS_PER_MINUTE / LIMIT_GUESSES_PER_MINUTE));
    if (wait == 0)
        return true;
    const char *secret = task->room ? "password" : "create token";
    if (rate_is_news(&rooms->guessing_news, now))
        log_line(LOG_WARNING, "%s keeps sending a wrong %s", address_text(task->ask.address).text,
                 secret);
    task->retry_seconds = wait;
    return REFUSE(&task->problem, PROBLEM_RATE_LIMITED,
                  "too many wrong %ss have come from this address: try again in %.0f s", secret,
                  ceil(wait));
}

void guess_count_wrong(Task *task) {
    double now = rooms_now(task->rooms);
    throttle_spend(task->rooms->guesses, account_of(task), 1, now);
    if (task->room && rate_wait(task->room->guesses, room_limit, now) == 0)
        rate_spend(&task->room->guesses, room_limit, now);
}
