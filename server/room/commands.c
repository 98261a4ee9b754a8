#include "commands.h"

#include <string.h>

#include "alloc.h"
#include "fingerprint.h"
#include "game.h"
#include "json_in.h"
#include "room_table.h"
#include "text.h"

/* How much of one member's commands may wait, counting each with its task. */
#define MAX_WAITING_BYTES ((size_t)2 << 20)

typedef struct {
    const char *type;
    const Command *command;
    Role role;
    bool is_fleeting; /* stores nothing, so it needs no key and waits for no other command */
} CommandRow;

static const CommandRow rows[] = {
    {"roll", &command_roll, ROLE_PLAYER},
    {"reveal", &command_reveal, ROLE_PLAYER},
    {"chat", &command_chat, ROLE_WATCHER},
    {"look", &command_look, ROLE_WATCHER, .is_fleeting = true},
    {"macro.set", &command_macro_set, ROLE_PLAYER},
    {"macro.delete", &command_macro_delete, ROLE_PLAYER},
    {"player.set", &command_player_set, ROLE_PLAYER},
    {"player.remove", &command_player_remove, ROLE_PLAYER},
    {"player.link", &command_player_link, ROLE_PLAYER},
    {"room.set", &command_room_set, ROLE_GM},
    {"game.start", &command_game_start, ROLE_PLAYER},
    {"game.end", &command_game_end, ROLE_PLAYER},
};

static const Move *move_of(const Task *task) {
    return game_move_named(json_get_text(task->body, "type", ""));
}

static const TableCommand *table_command_of(const Task *task) {
    return table_command_named(json_get_text(task->body, "type", NULL));
}

static const CommandRow *row_of(const Task *task) {
    /* The table has its own list, which scenes use too. */
    static const CommandRow of_the_table = {.role = ROLE_PLAYER};
    static const CommandRow of_a_game = {.command = &command_move, .role = ROLE_PLAYER};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (json_text_is(task->body, "type", rows[i].type))
            return &rows[i];
    return table_command_of(task) ? &of_the_table : move_of(task) ? &of_a_game : NULL;
}

static void refuse_type(Task *task) {
    const char *type = json_get_text(task->body, "type", NULL);
    Buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        buffer_format(&known, "%s%s", i ? ", " : "", rows[i].type);
    for (const TableCommand *command = table_commands; command->type; command++)
        buffer_format(&known, ", %s", command->type);
    for (const Rules *const *rules = game_rules; *rules; rules++)
        for (const Move *move = (*rules)->moves; move->type; move++)
            buffer_format(&known, ", %s", move->type);
    if (type && text_check_line(type, "type", LIMIT_NAME_CHARACTERS, &task->problem))
        TASK_REFUSE(task, PROBLEM_BAD_REQUEST, "there is no command \"%s\"; the types are: %s",
                    type, known.data);
    else
        TASK_REFUSE(task, PROBLEM_BAD_REQUEST, "a command needs a \"type\": %s", known.data);
    buffer_finish(&known);
}

static void start(Task *task) {
    const CommandRow *row = row_of(task);
    const TableCommand *on_table = table_command_of(task);
    const Field *fields = on_table ? on_table->fields : row->command->fields;
    if (fields)
        cJSON_DeleteItemFromObjectCaseSensitive(task->body, "type");
    if (!task_read_body(task, fields))
        return;
    bool is_stored = on_table ? !on_table->is_gesture || task->ask.key : !row->is_fleeting;
    RateLimit limit = {LIMIT_COMMANDS_PER_SECOND, LIMIT_COMMAND_BURST};
    double wait = rate_wait(task->member->commands, limit, rooms_now(task->rooms));
    if (wait > 0 && task->rooms->def.limits_rates && is_stored) {
        task->retry_seconds = wait;
        TASK_REFUSE(task, PROBLEM_RATE_LIMITED,
                    "a member may send %d commands a second, in bursts of %d: slow down",
                    LIMIT_COMMANDS_PER_SECOND, LIMIT_COMMAND_BURST);
        return;
    }
    if (on_table)
        table_run_command(task, on_table);
    else
        row->command->start(task);
}

static void check_role(Task *task) {
    task->role = row_of(task)->role;
    task_go(task, start);
}

/* A stored answer takes the place of the task's own, which is still empty. */
static void find_answer(Task *task, Database *database) {
    AnswerRecord *answer = &task->change.answer;
    uint8_t asked[HASH_SIZE];
    memcpy(asked, answer->fingerprint, HASH_SIZE);
    if (store_get_answer(database, task->room->id, task->change.time, answer) &&
        memcmp(asked, answer->fingerprint, HASH_SIZE) != 0)
        problem_set(&task->problem, PROBLEM_CONFLICT,
                    "this idempotency key was used for a different command: use a new key for "
                    "each new command");
}

static Step presenter_of(const Task *task) {
    const Command *command = row_of(task)->command;
    return command ? command->present : NULL;
}

static void repeat_or_start(Task *task) {
    task->change.time = 0;
    if (task_out(task)->size && presenter_of(task))
        presenter_of(task)(task);
    if (task_out(task)->size)
        task_answer(task);
    else
        check_role(task);
}

static bool take_fingerprint(Task *task) {
    /* A plain hash of a password would be a quick way to guess it from a stolen database. */
    bool needs_token = json_get(task->body, "password") || presenter_of(task);
    fingerprint_of(task->change.answer.fingerprint, task->body,
                   needs_token ? task->ask.token : NULL);
    return true;
}

static void look_for_answer(Task *task) {
    task_time(task);
    task_read(task, find_answer, repeat_or_start);
}

/* Too long to work through on the rooms' thread. */
static bool is_large(const Task *task) {
    return task->ask.body_size > LIMIT_BODY_BYTES;
}

static void check_key(Task *task) {
    if (!task->ask.key) {
        check_role(task);
        return;
    }
    AnswerRecord *answer = &task->change.answer;
    answer->key = task->ask.key;
    memcpy(answer->player, task->member->record.id, PLAYER_ID_SIZE);
    if (is_large(task)) {
        task_simulate(task, take_fingerprint, look_for_answer);
        return;
    }
    take_fingerprint(task);
    look_for_answer(task);
}

/* A roll on the table holds up only its sender's next roll, and whatever reuses its key. */
static void await_roll(Task *task) {
    const Task *roll = task->member->rolling.holder;
    bool same_key = roll && roll->ask.key && task->ask.key && !strcmp(roll->ask.key, task->ask.key);
    const Move *move = move_of(task);
    if (same_key || json_text_is(task->body, "type", "roll") || (move && move->dice))
        task_enter(task, &task->member->rolling, check_key);
    else
        check_key(task);
}

static bool key_is_good(const char *key, Problem *problem) {
    if (!*key || !text_is_utf8(key, strlen(key)))
        return REFUSE(problem, PROBLEM_BAD_REQUEST,
                      "an idempotency key must be UTF-8 text, and not empty");
    return text_check_line(key, "the idempotency key", LIMIT_KEY_CHARACTERS, problem);
}

static void line_up(Task *task) {
    Member *member = task->member;
    if (task->ask.key && !key_is_good(task->ask.key, &task->problem)) {
        task_fail(task);
    } else if (member->waiting_bytes > MAX_WAITING_BYTES) {
        TASK_REFUSE(task, PROBLEM_UNAVAILABLE,
                    "too many of your commands are waiting: wait for their answers");
    } else {
        task->waiting_bytes = sizeof *task + task->ask.body_size;
        member->waiting_bytes += task->waiting_bytes;
        task_enter(task, &member->gate, await_roll);
    }
}

/* Takes out the fields that belong to the sending of a command, and not to the command. */
static bool unwrap(Task *task) {
    const cJSON *given = json_get(task->body, "key");
    const char *key = cJSON_GetStringValue(given);
    if (given && !cJSON_IsNull(given) && !key)
        return REFUSE(&task->problem, PROBLEM_BAD_REQUEST, "\"key\" must be text");
    if (key && task->ask.key && strcmp(key, task->ask.key) != 0)
        return REFUSE(&task->problem, PROBLEM_BAD_REQUEST,
                      "\"key\" and the Idempotency-Key header differ: send only one");
    if (key && !task->ask.key)
        task->ask.key = alloc_string(key);
    cJSON_DeleteItemFromObjectCaseSensitive(task->body, "key");
    cJSON_DeleteItemFromObjectCaseSensitive(task->body, "ref");
    return true;
}

static void refuse_length(Problem *problem) {
    problem_set(problem, PROBLEM_TOO_LARGE,
                "the command is larger than the limit of %d KiB, which only one with a \"mesh\" "
                "may pass",
                LIMIT_BODY_BYTES / 1024);
}

bool command_may_be_so_long(const char *text, size_t size, Problem *problem) {
    static const char name[] = "\"mesh\"";
    if (size <= LIMIT_BODY_BYTES || memmem(text, size, name, strlen(name)))
        return true;
    refuse_length(problem);
    return false;
}

static void dispatch(Task *task) {
    if (!task_read_body(task, NULL))
        return;
    if (is_large(task) && !cJSON_IsObject(json_get(task->body, "mesh"))) {
        refuse_length(&task->problem);
        task_fail(task);
        return;
    }
    const CommandRow *row = row_of(task);
    if (!row)
        refuse_type(task);
    else if (!unwrap(task))
        task_fail(task);
    else if (row->is_fleeting)
        check_role(task);
    else
        line_up(task);
}

static bool parse_body(Task *task) {
    const Ask *ask = &task->ask;
    if (command_may_be_so_long(ask->body, ask->body_size, &task->problem))
        task->body = json_parse(ask->body, ask->body_size, &task->problem);
    return true;
}

static void receive_command(Task *task) {
    if (!task->body && is_large(task))
        task_simulate(task, parse_body, dispatch);
    else
        dispatch(task);
}

void rooms_command(Rooms *rooms, const Ask *ask) {
    task_start_as_member(rooms, ask, ROLE_WATCHER, receive_command);
}

static void receive_roll(Task *task) {
    if (!task_read_body(task, NULL))
        return;
    if (json_get(task->body, "type")) {
        TASK_REFUSE(task, PROBLEM_BAD_REQUEST,
                    "there is no field \"type\" here: leave it out, or post to /commands");
        return;
    }
    alloc_checked(cJSON_AddStringToObject(task->body, "type", "roll"));
    task->change.answer.status = STATUS_CREATED;
    if (unwrap(task))
        line_up(task);
    else
        task_fail(task);
}

void rooms_roll(Rooms *rooms, const Ask *ask) {
    task_start_as_member(rooms, ask, ROLE_WATCHER, receive_roll);
}
