/* Checks one room's rolls against their receipts, and each player's chain of commitments. */
#pragma once

#include <cJSON.h>

#include "receipt.h"
#include "verdict.h"

#define NONCE_SIZE 33 /* 128 random bits in hex, and a NUL */

/* What a player holds before a roll, and sends with it. */
typedef struct {
    char commitment[COMMITMENT_SIZE];
    char nonce[NONCE_SIZE];
} Stake;

typedef struct Audit Audit;

/* A nonce that nobody has seen, for this commitment. */
Stake stake_draw(const char *commitment);

/* Whether this is the outline of a secret roll, which shows nothing of its dice. */
bool roll_is_hidden(const cJSON *roll);

/* The roll in a command's answer: the answer itself, or a game's "roll". */
const cJSON *roll_in_answer(const cJSON *answer);

Audit *audit_create(const char *key, const char *room);
void audit_destroy(Audit *audit);

/* Forgets the chains, before rolls that do not follow on from the last. */
void audit_restart(Audit *audit);

/* The room's next event, or its next roll; give it one kind or the other, with none left out. */
Verdict audit_event(Audit *audit, const cJSON *event);
Verdict audit_next_roll(Audit *audit, const cJSON *roll);

/* A roll on its own: whether the server signed what it shows. If so, and unless `spent` is NULL,
 * gives the commitment that it spent, and its nonce if that is short enough to be ours. */
Verdict audit_roll(const Audit *audit, const cJSON *roll, Stake *spent);

/* The answer to a roll that `player` sent with `stake`. `canonical` is the notation that it must
 * have, or NULL if that is not known. */
Verdict audit_own_roll(const Audit *audit, const cJSON *roll, const char *player,
                       const Stake *stake, const char *canonical);
