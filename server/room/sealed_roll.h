/* A member's sealed roll on its way through a task: thrown on a worker, numbered in the room's
 * turn, and signed on the store's thread. Nobody learns anything of a throw unless it commits, so
 * a refusal spends no seed. It keeps the task's `state`. */
#pragma once

#include "api_limits.h"
#include "task.h"

/* The fields that any command which throws may have. */
#define FIELDS_OF_STAKE                                                                            \
    {"nonce", FIELD_LINE, .limit = LIMIT_NONCE_CHARACTERS}, {                                      \
        "commitment", FIELD_TEXT                                                                   \
    }

/* Whether the command's "commitment", if it has one, is the actor's. A NULL actor is new. */
bool sealed_roll_check_commitment(const cJSON *command, const Member *actor, Problem *problem);

/* Takes over the notation, throws it, and goes on to `plan` in the room's turn. */
void sealed_roll_throw(Task *task, const Member *actor, Notation *notation, Step plan);

/* The rest are for `plan`. */
const Roll *sealed_roll_result(const Task *task);

/* Whether the seed has gone to another roll meanwhile, as when two gms roll as one person. */
bool sealed_roll_is_overtaken(const Task *task, const Member *actor);

typedef struct {
    Visibility visibility;
    const char *game; /* NULL outside a game */
    int round;
    Step answer; /* writes the answer, on the store's thread, once the change's roll is signed */
} SealedRollDef;

/* Adds the actor, the roll and its event to the change. False if that refused the task. */
bool sealed_roll_plan(Task *task, const Member *actor, SealedRollDef def);
