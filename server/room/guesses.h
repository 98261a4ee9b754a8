/* Slows the guessing of a room's password, or outside a room of the create token. Only wrong
 * guesses count. */
#pragma once

#include "task.h"

Throttle *guesses_create(void);

/* Whether the task's address may try now. If not, sets the task's problem. */
bool guess_is_allowed(Task *task);

void guess_count_wrong(Task *task);
