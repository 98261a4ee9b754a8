/* The solids that are in view, by id. */
#pragma once

#include <cJSON.h>

#include "die.h"
#include "journal.h"

typedef struct {
    uint32_t id;
    DieKind kind;
    int32_t sides, place; /* see stand_in.h */
    int64_t roll;
    int tray; /* or NO_TRAY, on the table */
    Pose pose;
    bool flying;        /* on the table: thrown, and its roll has yet to land */
    bool placed;        /* a pose has come */
    const char *cocked; /* NULL, or why it will be thrown again: "cocked" or "blank" */
    double cocked_at;
    bool read; /* its roll has landed, and `outcome` holds */
    Outcome outcome;
} Body;

/* Zeroed, it is empty. Pointers to bodies are good until one is added or removed. */
typedef struct {
    Body *items; /* by rising id */
    size_t count, capacity;
} Bodies;

void bodies_finish(Bodies *bodies);
Body *bodies_find(const Bodies *bodies, uint32_t id);

/* From a `body.added` message, or a body of the welcome. NULL for a shape that is not a die. */
Body *bodies_add(Bodies *bodies, const cJSON *object);

/* In place of any with its id. NULL if there are far too many. */
Body *bodies_put(Bodies *bodies, Body body);
void bodies_remove(Bodies *bodies, uint32_t id);
