/* Reads what a server answered: a result, its refusal, or something that is not diecast's. */
#pragma once

#include <cJSON.h>

#include "transport.h"

typedef struct {
    cJSON *json;     /* an object, or NULL if nothing of diecast's came */
    Problem problem; /* PROBLEM_NONE for a result; PROBLEM_UNAVAILABLE too if `json` is NULL */
} Answer;

/* An ARRIVAL_ANSWER or an ARRIVAL_FAILED from the server at `address`. */
Answer answer_read(const Arrival *arrival, const Address *address);
void answer_finish(Answer *answer);

/* The `error` of a refusal, over REST or the WebSocket. */
Problem answer_problem(const cJSON *refusal);

/* Whether the same request may succeed later. */
bool problem_may_pass(const Problem *problem);

/* Makes one call, and waits for its answer. */
Answer answer_fetch(const Address *address, const CallDef *def);
