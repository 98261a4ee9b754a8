/* The `roll` command: thrown on a worker, numbered in the room's turn, and signed on the store's
 * thread. Nobody learns anything of a throw unless it commits, so a refusal spends no seed. */
#include <assert.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "alloc.h"
#include "audience.h"
#include "commands.h"
#include "json_out.h"
#include "objects.h"
#include "roll_json.h"
#include "sealed_throw.h"
#include "secrets.h"
#include "tabletop.h"
#include "timestamp.h"
#include "trays.h"

static_assert(PLAYER_SEED_SIZE == SERVER_SEED_BYTES, "a player's seed is a receipt's server seed");

typedef struct {
    SealedThrow sealed;
    bool by_newcomer;
    uint8_t server_seed[SERVER_SEED_BYTES];
} RoomRoll;

static void release(void *state) {
    sealed_throw_finish(&((RoomRoll *)state)->sealed);
    free(state);
}

static int tray_of(const Task *task) {
    return task->change.player->seat % TRAY_COUNT;
}

static void sign(const Task *task, const Roll *roll, RollRecord *record) {
    const RoomRoll *self = task->state;
    const TallyResult *tally = roll->tally;
    int32_t *values = ALLOC(int32_t, tally->die_count);
    for (size_t i = 0; i < tally->die_count; i++)
        values[i] = tally->dice[i].value;
    char commitment[COMMITMENT_SIZE];
    receipt_commitment(commitment, self->server_seed);
    Timestamp time = timestamp_of(record->time);
    Receipt receipt = {
        .physics = PHYSICS_VERSION,
        .room = task->room->id,
        .n = record->n,
        .player = record->player,
        .name = task->change.player->name,
        .time = time.text,
        .notation = notation_canonical(roll->notation),
        .comment = notation_comment(roll->notation),
        .visibility = visibility_names[record->visibility],
        .commitment = commitment,
        .next_commitment = record->next_commitment.data,
        .nonce = json_get_text(task->body, "nonce", NULL),
        .value_count = tally->die_count,
        .values = values,
        .is_void = tally->void_reason,
        .total = tally->total,
    };
    memcpy(receipt.server_seed, self->server_seed, SERVER_SEED_BYTES);
    char *signed_text = receipt_sign(&receipt, task->rooms->def.key);
    buffer_append_text(&record->receipt, signed_text);
    free(signed_text);
    free(values);
}

void count_dice_of(RollRecord *record, const Roll *roll) {
    for (size_t i = 0; i < roll->tally->die_count; i++) {
        TallyDie die = roll->tally->dice[i];
        if (die.sides <= LIMIT_STATS_SIDES)
            buffer_append(&record->counted, &(CountedDie){(int8_t)die.sides, (int8_t)die.value},
                          sizeof(CountedDie));
    }
}

static void seal(Task *task) {
    RoomRoll *self = task->state;
    const Roll *roll = throw_finish(self->sealed.thrown);
    PlayerRecord *player = task->change.player;
    RollRecord *record = task->change.roll;

    char next_commitment[COMMITMENT_SIZE];
    randombytes_buf(player->seed, PLAYER_SEED_SIZE);
    receipt_commitment(next_commitment, player->seed);
    buffer_append_text(&record->next_commitment, next_commitment);
    secret_draw(record->receipt_secret, sizeof record->receipt_secret);
    sign(task, roll, record);

    roll_write_json(&record->details, roll, tray_id_base(tray_of(task), record->n));
    json_text(&record->details, "name", player->name);
    json_bool(&record->details, "sealed", true);
    count_dice_of(record, roll);
    write_roll(task_out(task), NULL, place_of(task->room), record, true);
}

static void show(Task *task) {
    RoomRoll *self = task->state;
    tray_show(task->room, tray_of(task), task->change.roll,
              throw_take_recording(self->sealed.thrown));
}

RollRecord *plan_roll_record(Task *task) {
    RollRecord *record = task->change.roll = ALLOC(RollRecord, 1);
    record->n = task->room->last_n + 1;
    record->time = task_time(task);
    memcpy(record->player, task->change.player->id, PLAYER_ID_SIZE);
    task_add_event(task, "roll.made", record->n);
    return record;
}

static void start(Task *task);

static void plan(Task *task) {
    RoomRoll *self = task->state;
    Member *actor;
    if (!actor_find(task, &actor))
        return;
    /* Two gms can roll as one person at once. The seed has gone to the other's roll. */
    if (actor ? memcmp(actor->record.seed, self->server_seed, SERVER_SEED_BYTES) != 0
              : !self->by_newcomer) {
        task_leave(task, &task->room->turn);
        start(task);
        return;
    }
    if (!actor_plan(task, actor, self->server_seed))
        return;
    RollRecord *record = plan_roll_record(task);
    record->visibility = field_choice(task->body, "visibility", visibility_names, VISIBILITY_ALL);
    if (record->visibility == VISIBILITY_ALL && notation_is_secret(self->sealed.notation))
        record->visibility = VISIBILITY_GM;
    task->seal = seal;
    task->committed = show;
    task_commit(task);
}

static bool advance(Task *task) {
    RoomRoll *self = task->state;
    return sealed_throw_advance(&self->sealed, task->rooms->def.bag);
}

static void thrown(Task *task) {
    RoomRoll *self = task->state;
    if (self->sealed.record || !audience_takes_frames(task->room)) {
        task_enter(task, &task->room->turn, plan);
        return;
    }
    /* Someone began to watch meanwhile. The same seed gives the same throw again. */
    sealed_throw_rewind(&self->sealed);
    self->sealed.record = true;
    task_throw(task, advance, thrown);
}

static bool check_commitment(Task *task, const uint8_t *seed) {
    const char *relied_on = json_get_text(task->body, "commitment", NULL);
    if (!relied_on)
        return true;
    char held[COMMITMENT_SIZE];
    receipt_commitment(held, seed);
    return strcasecmp(relied_on, held) == 0 ||
           REFUSE(&task->problem, PROBLEM_CONFLICT,
                  "that \"commitment\" is stale: use the next_commitment of your latest roll");
}

static void start(Task *task) {
    Member *actor;
    if (!actor_find(task, &actor))
        return;
    uint8_t server_seed[SERVER_SEED_BYTES];
    if (actor)
        memcpy(server_seed, actor->record.seed, SERVER_SEED_BYTES);
    else
        randombytes_buf(server_seed, SERVER_SEED_BYTES);
    Macros macros = macros_of(actor);
    Notation *notation =
        notation_parse(json_get_text(task->body, "notation", ""), &macros, &task->problem);
    if (!notation || !roll_check_place(task->body, notation, &task->problem) ||
        !check_commitment(task, server_seed)) {
        notation_destroy(notation);
        task_fail(task);
        return;
    }
    if (roll_is_on_table(task->body)) {
        start_table_roll(task, actor, notation);
        return;
    }

    if (!task->state)
        task->state = ALLOC(RoomRoll, 1);
    task->release = release;
    RoomRoll *self = task->state;
    sealed_throw_finish(&self->sealed);
    self->by_newcomer = !actor;
    self->sealed.notation = notation;
    memcpy(self->server_seed, server_seed, SERVER_SEED_BYTES);
    receipt_throw_seed(self->sealed.seed, self->server_seed,
                       json_get_text(task->body, "nonce", NULL),
                       notation_canonical(self->sealed.notation));
    self->sealed.record = audience_takes_frames(task->room);
    task_throw(task, advance, thrown);
}

static const Field fields[] = {
    {"notation", FIELD_TEXT, true},
    {"visibility", FIELD_CHOICE, .choices = visibility_names},
    {"nonce", FIELD_LINE, .limit = LIMIT_NONCE_CHARACTERS},
    {"commitment", FIELD_TEXT},
    FIELDS_OF_ROLL_PLACE,
    FIELD_AS,
    {0},
};

const Command command_roll = {fields, start};
