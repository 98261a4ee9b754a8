/* The `roll` command. */
#include "commands.h"
#include "objects.h"
#include "sealed_roll.h"
#include "tabletop.h"

static void start(Task *task);

static void answer(Task *task) {
    write_roll(task_out(task), NULL, place_of(task->room), task->change.roll, true);
}

static void plan(Task *task) {
    Member *actor;
    if (!actor_find(task, &actor))
        return;
    if (sealed_roll_is_overtaken(task, actor)) {
        task_leave(task, &task->room->turn);
        start(task);
        return;
    }
    Visibility visibility =
        field_choice(task->body, "visibility", visibility_names, VISIBILITY_ALL);
    if (visibility == VISIBILITY_ALL && notation_is_secret(sealed_roll_result(task)->notation))
        visibility = VISIBILITY_GM;
    if (sealed_roll_plan(task, actor, (SealedRollDef){visibility, .answer = answer}))
        task_commit(task);
}

static void start(Task *task) {
    Member *actor;
    if (!actor_find(task, &actor))
        return;
    Macros macros = macros_of(actor);
    Notation *notation =
        notation_parse(json_get_text(task->body, "notation", ""), &macros, &task->problem);
    if (!notation || !roll_check_place(task->body, notation, &task->problem) ||
        !sealed_roll_check_commitment(task->body, actor, &task->problem)) {
        notation_destroy(notation);
        task_fail(task);
    } else if (roll_is_on_table(task->body)) {
        start_table_roll(task, actor, notation);
    } else {
        sealed_roll_throw(task, actor, notation, plan);
    }
}

static const Field fields[] = {
    {"notation", FIELD_TEXT, true},
    {"visibility", FIELD_CHOICE, .choices = visibility_names},
    FIELDS_OF_STAKE,
    FIELDS_OF_ROLL_PLACE,
    FIELD_AS,
    {0},
};

const Command command_roll = {fields, start};
