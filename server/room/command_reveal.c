/* The `reveal` command: a roller makes their secret roll public. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "commands.h"
#include "objects.h"
#include "trays.h"

static void find_roll(Task *task, Database *database) {
    int64_t n = json_get_integer(task->body, "n", 0);
    task->change.roll = ALLOC(RollRecord, 1);
    if (!store_get_roll(database, task->room->id, n, task->change.roll))
        problem_set(&task->problem, PROBLEM_NOT_FOUND, "this room has no roll %" PRId64, n);
}

static void show(Task *task) {
    trays_reveal(task->room, task->change.roll->n);
}

static void plan(Task *task) {
    Member *actor;
    if (!actor_find(task, &actor))
        return;
    RollRecord *roll = task->change.roll;
    if (!actor || strcmp(actor->record.id, roll->player) != 0) {
        TASK_REFUSE(task, PROBLEM_FORBIDDEN, "only the player who made a roll may reveal it");
        return;
    }
    bool was_public = roll_record_is_public(roll);
    roll->revealed |= !was_public;
    write_roll(task_out(task), NULL, place_of(task->room), roll, true);
    if (was_public) {
        /* Only the idempotency key, if there is one, is left to store. */
        roll_record_finish(roll);
        free(roll);
        task->change.roll = NULL;
    } else {
        task_add_event(task, "roll.revealed", roll->n);
        task->committed = show;
    }
    task_commit(task);
}

/* Read within the turn, so that no roll is revealed, and counted, twice. */
static void read_roll(Task *task) {
    task_read(task, find_roll, plan);
}

static void start(Task *task) {
    task_enter(task, &task->room->turn, read_roll);
}

static const Field fields[] = {{"n", FIELD_COUNT, true}, FIELD_AS, {0}};

const Command command_reveal = {fields, start};
