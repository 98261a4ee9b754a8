/* Making a room, joining one, and the players that a bot keeps for people. */
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "bounds.h"
#include "commands.h"
#include "guesses.h"
#include "json_out.h"
#include "log.h"
#include "objects.h"
#include "secrets.h"

#define DEFAULT_ROOM_NAME "Dice table"
#define DEFAULT_GM_NAME "GM"
#define DEFAULT_GUEST_NAME "Guest"
#define WATCHER_COLOR 0x9aa0a6

/* How many of those joining one room may wait for their password to be tried. */
#define MAX_WAITING_GUESSES 256

/* One for each tray, far apart in hue. */
static const uint32_t seat_colors[TRAY_COUNT] = {0xd64541, 0x3b7dd8, 0x3fa55b, 0xe8b030,
                                                 0x9b59c8, 0x26b5b0, 0xe87a30, 0xe070a8};

bool plan_newcomer(Task *task, const char *name, Role role, const uint8_t *seed) {
    if (task->room->member_count >= LIMIT_MEMBERS) {
        TASK_REFUSE(task, PROBLEM_OVER_LIMIT,
                    "this room has reached the limit of %d members: the gm can remove some",
                    LIMIT_MEMBERS);
        return false;
    }
    PlayerRecord *player = task->change.player = ALLOC(PlayerRecord, 1);
    secret_draw(player->id, sizeof player->id);
    player->name = alloc_string(name);
    player->role = role;
    player->seat = role == ROLE_WATCHER ? NO_SEAT : room_free_seat(task->room);
    player->color = role == ROLE_WATCHER ? WATCHER_COLOR : seat_colors[player->seat % TRAY_COUNT];
    if (seed)
        memcpy(player->seed, seed, PLAYER_SEED_SIZE);
    else
        randombytes_buf(player->seed, PLAYER_SEED_SIZE);

    Buffer *event = task_add_event(task, "player.joined", 0);
    write_player(event, "player", task->room, player);
    write_commitment(event, player);
    return true;
}

static void retire_oldest_token(Task *task, const char *player) {
    const Room *room = task->room;
    int count = 0;
    for (size_t i = room->token_count; i-- > 0;)
        if (strcmp(room->tokens[i].player, player) == 0 && ++count == LIMIT_DEVICES)
            task->change.retired_token = alloc_copy(&room->tokens[i], 1, sizeof *room->tokens);
}

void plan_token(Task *task, const PlayerRecord *player, const char *key) {
    retire_oldest_token(task, player->id);
    char token[TOKEN_SIZE];
    secret_draw(token, sizeof token);
    task->change.token = ALLOC(TokenRecord, 1);
    token_hash(task->change.token->hash, token);
    memcpy(task->change.token->player, player->id, PLAYER_ID_SIZE);

    Buffer *out = task_out(task);
    json_open(out, key, '{');
    write_player_members(out, player, false);
    json_text(out, "token", token);
    write_commitment(out, player);
    json_close(out, '}');
    task->change.answer.status = STATUS_CREATED;
}

static void log_made(Task *task) {
    log_line(LOG_INFO, "made room %.6s…", task->room->id);
}

static void plan_room(Task *task) {
    RoomRecord *record = task->change.room = ALLOC(RoomRecord, 1);
    record->name = alloc_string(json_get_text(task->body, "name", DEFAULT_ROOM_NAME));
    record->password_hash = task->password_hash;
    task->password_hash = NULL;
    if (!plan_newcomer(task, json_get_text(task->body, "player", DEFAULT_GM_NAME), ROLE_GM, NULL))
        return;
    Buffer *out = task_out(task);
    json_open(out, NULL, '{');
    write_settings(out, place_of(task->room), record);
    plan_token(task, task->change.player, "player");
    json_close(out, '}');
    task->committed = log_made;
    task_commit(task);
}

static void draw_room(Task *task) {
    char id[ROOM_ID_SIZE];
    secret_draw(id, sizeof id);
    bool is_new;
    task->room = rooms_hold(task->rooms, id, &is_new);
    task_enter(task, &task->room->turn, plan_room);
}

static bool check_create_token(Task *task) {
    const char *needed = task->rooms->def.create_token, *given = task->ask.token;
    if (!needed)
        return true;
    if (given) {
        if (!guess_is_allowed(task))
            return false;
        /* Only hashes are compared, so the time taken tells nothing of the token. */
        uint8_t needed_hash[HASH_SIZE], given_hash[HASH_SIZE];
        token_hash(needed_hash, needed);
        token_hash(given_hash, given);
        if (sodium_memcmp(needed_hash, given_hash, HASH_SIZE) == 0)
            return true;
        guess_count_wrong(task);
    }
    task->needs = "create_token";
    return REFUSE(&task->problem, PROBLEM_UNAUTHORIZED, "%s",
                  given ? "that is not this server's create token"
                        : "making a room here needs the host's create token, sent as "
                          "\"Authorization: Bearer TOKEN\"");
}

static void receive_make(Task *task) {
    static const Field fields[] = {
        {"name", FIELD_NAME, .limit = LIMIT_NAME_CHARACTERS},
        {"player", FIELD_NAME, .limit = LIMIT_NAME_CHARACTERS},
        {"password", FIELD_LINE, .limit = LIMIT_PASSWORD_CHARACTERS},
        {0},
    };
    if (!check_create_token(task) || !bounds_reserve_room(task))
        task_fail(task);
    else if (task_read_body(task, fields))
        task_hash_new_password(task, draw_room);
}

void rooms_make(Rooms *rooms, const Ask *ask) {
    task_start_outside(rooms, ask, receive_make);
}

static bool match_password(Task *task) {
    if (!password_matches(task->password_hash, json_get_text(task->body, "password", ""))) {
        free(task->password_hash);
        task->password_hash = NULL;
    }
    return true;
}

static void admit(Task *task);

static void await_turn_to_join(Task *task) {
    task_enter(task, &task->room->turn, admit);
}

static void judge_password(Task *task) {
    if (task->password_hash) {
        task_leave(task, &task->room->guessing);
        await_turn_to_join(task);
        return;
    }
    guess_count_wrong(task);
    task->needs = "password";
    TASK_REFUSE(task, PROBLEM_UNAUTHORIZED, "that is not this room's password");
}

static void try_password(Task *task) {
    if (guess_is_allowed(task))
        task_hash(task, match_password, judge_password);
    else
        task_fail(task);
}

static void await_turn_to_guess(Task *task) {
    Gate *guessing = &task->room->guessing;
    if (!guess_is_allowed(task))
        task_fail(task);
    else if (guessing->waiting.count >= MAX_WAITING_GUESSES)
        TASK_REFUSE(task, PROBLEM_UNAVAILABLE,
                    "too many passwords are waiting: try again in a moment");
    else
        task_enter(task, guessing, try_password);
}

/* The password is checked outside the turn, so this is tried again if it changed meanwhile. */
static void admit(Task *task) {
    const RoomRecord *room = &task->room->record;
    bool checked = !room->password_hash ||
                   (task->password_hash && strcmp(task->password_hash, room->password_hash) == 0);
    if (room->closed) {
        TASK_REFUSE(task, PROBLEM_FORBIDDEN, "this room is closed: ask the gm to open it");
    } else if (!checked && !*json_get_text(task->body, "password", "")) {
        task->needs = "password";
        TASK_REFUSE(task, PROBLEM_UNAUTHORIZED, "this room needs its \"password\"");
    } else if (!checked) {
        free(task->password_hash);
        task->password_hash = alloc_string(room->password_hash);
        task_leave(task, &task->room->turn);
        await_turn_to_guess(task);
    } else if (!bounds_check_quota(task, false)) {
        task_fail(task);
    } else if (plan_newcomer(task, json_get_text(task->body, "name", DEFAULT_GUEST_NAME),
                             (Role)field_choice(task->body, "role", role_names, ROLE_PLAYER),
                             NULL)) {
        plan_token(task, task->change.player, NULL);
        task_commit(task);
    }
}

static void receive_join(Task *task) {
    static const char *const roles[] = {"player", "watcher", NULL};
    static const Field fields[] = {
        {"name", FIELD_NAME, .limit = LIMIT_NAME_CHARACTERS},
        {"role", FIELD_CHOICE, .choices = roles},
        {"password", FIELD_LINE, .limit = LIMIT_PASSWORD_CHARACTERS},
        {"link", FIELD_TEXT},
        {0},
    };
    if (!task_read_body(task, fields))
        return;
    if (json_get_text(task->body, "link", NULL))
        join_by_link(task);
    else
        await_turn_to_join(task);
}

void rooms_join(Rooms *rooms, const Ask *ask) {
    task_start_in_room(rooms, ask, receive_join);
}

const Field as_fields[] = {
    {"id", FIELD_LABEL, true, LIMIT_KEY_CHARACTERS},
    {"name", FIELD_NAME, .limit = LIMIT_NAME_CHARACTERS},
    {0},
};

bool actor_find(Task *task, Member **actor) {
    const cJSON *as = json_get(task->body, "as");
    const char *bot_id = json_get_text(as, "id", NULL);
    *actor = bot_id ? room_member_kept_for(task->room, bot_id) : task->member;
    if (bot_id && task->member->record.role != ROLE_GM)
        TASK_REFUSE(task, PROBLEM_FORBIDDEN, "only the gm's token may use \"as\"");
    else if (!*actor && !json_get_text(as, "name", NULL))
        TASK_REFUSE(task, PROBLEM_BAD_REQUEST, "in \"as\": a new person needs a \"name\"");
    else if (*actor && (*actor)->record.role == ROLE_WATCHER)
        TASK_REFUSE(task, PROBLEM_FORBIDDEN, "the gm has made this person a watcher");
    else
        return true;
    return false;
}

bool actor_plan(Task *task, const Member *actor, const uint8_t *seed) {
    const cJSON *as = json_get(task->body, "as");
    const char *name = json_get_text(as, "name", NULL);
    if (!actor) {
        if (!plan_newcomer(task, name, ROLE_PLAYER, seed))
            return false;
        task->change.player->bot_id = alloc_string(json_get_text(as, "id", ""));
        return true;
    }
    PlayerRecord *player = task->change.player = ALLOC(PlayerRecord, 1);
    *player = player_record_copy(&actor->record);
    if (name && strcmp(name, player->name) != 0) {
        free(player->name);
        player->name = alloc_string(name);
        write_player(task_add_event(task, "player.changed", 0), "player", task->room, player);
    }
    return true;
}
