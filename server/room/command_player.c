/* The commands `player.set` and `player.remove`. */
#include <stdlib.h>

#include "alloc.h"
#include "commands.h"
#include "objects.h"
#include "room_game.h"
#include "trays.h"

static bool is_last_gm(const Room *room, const Member *member) {
    for (size_t i = 0; i < room->member_count; i++)
        if (room->members[i] != member && room->members[i]->record.role == ROLE_GM)
            return false;
    return true;
}

/* Puts a copy of the player that the command names in the change. NULL if that refused the task. */
static const Member *plan_subject(Task *task) {
    const Member *sender = task->member;
    const Member *subject =
        room_member(task->room, json_get_text(task->body, "player", sender->record.id));
    if (subject != sender && sender->record.role != ROLE_GM) {
        TASK_REFUSE(task, PROBLEM_FORBIDDEN, "only the gm may change or remove another player");
        return NULL;
    }
    if (!subject) {
        TASK_REFUSE(task, PROBLEM_NOT_FOUND, "this room has no player with that id");
        return NULL;
    }
    task->change.player = ALLOC(PlayerRecord, 1);
    *task->change.player = player_record_copy(&subject->record);
    return subject;
}

static void commit_with_event(Task *task, const char *type) {
    write_player(task_add_event(task, type, 0), "player", task->room, task->change.player);
    if (task->change.removes_player || task->change.player->role == ROLE_WATCHER)
        room_game_plan_forfeit(task, task->change.player->id);
    write_player(task_out(task), NULL, task->room, task->change.player);
    task_commit(task);
}

static bool check_role(const Task *task, const Member *subject, Role role, Problem *problem) {
    if (task->member->record.role != ROLE_GM)
        return REFUSE(problem, PROBLEM_FORBIDDEN, "only the gm may change a role");
    if (role != ROLE_GM && is_last_gm(task->room, subject))
        return REFUSE(problem, PROBLEM_CONFLICT, "a room needs a gm: make someone else gm first");
    if (role == ROLE_GM && subject->record.bot_id)
        return REFUSE(problem, PROBLEM_CONFLICT, "a player that a bot keeps cannot be gm");
    return true;
}

static void show_by_new_role(Task *task) {
    trays_review(task->room);
}

static void plan_set(Task *task) {
    const Member *subject = plan_subject(task);
    if (!subject)
        return;
    PlayerRecord *player = task->change.player;
    Role role = (Role)field_choice(task->body, "role", role_names, player->role);
    if (role != player->role) {
        if (!check_role(task, subject, role, &task->problem)) {
            task_fail(task);
            return;
        }
        if (role == ROLE_WATCHER || player->seat == NO_SEAT)
            player->seat = role == ROLE_WATCHER ? NO_SEAT : room_free_seat(task->room);
        player->role = role;
        task->committed = show_by_new_role;
    }
    free(player->name);
    player->name = alloc_string(json_get_text(task->body, "name", subject->record.name));
    const char *color = json_get_text(task->body, "color", NULL);
    if (color)
        player->color = (uint32_t)strtoul(color + 1, NULL, 16);
    commit_with_event(task, "player.changed");
}

static void start_set(Task *task) {
    task_enter(task, &task->room->turn, plan_set);
}

static const Field set_fields[] = {
    {"name", FIELD_NAME, .limit = LIMIT_NAME_CHARACTERS},
    {"color", FIELD_COLOR},
    {"player", FIELD_TEXT},
    {"role", FIELD_CHOICE, .choices = role_names},
    {0},
};

const Command command_player_set = {set_fields, start_set};

static void plan_remove(Task *task) {
    const Member *subject = plan_subject(task);
    if (!subject)
        return;
    if (is_last_gm(task->room, subject)) {
        TASK_REFUSE(task, PROBLEM_CONFLICT,
                    "the last gm cannot leave: make someone else gm first, or delete the room");
        return;
    }
    task->change.removes_player = true;
    commit_with_event(task, "player.left");
}

static void start_remove(Task *task) {
    task_enter(task, &task->room->turn, plan_remove);
}

static const Field remove_fields[] = {{"player", FIELD_TEXT}, {0}};

const Command command_player_remove = {remove_fields, start_remove};
