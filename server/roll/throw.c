#include "throw.h"

#include <assert.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "recorder.h"
#include "tray.h"

static_assert(THROW_SEED_SIZE == CHANCE_SEED_SIZE, "a throw's seed keys its streams");

/* One throw_advance simulates about this many frames of one die. */
#define WORK_PER_ADVANCE 200

/* A die that the notation asked for. */
typedef struct {
    StandIn stand_in;
    int unread; /* of its solids */
} AskedDie;

struct Throw {
    Tally *tally;
    Tray tray;
    Chance turns;
    bool rolling, finished;

    /* By serial. `first_body` has one entry more. */
    AskedDie *asked;
    size_t *first_body;
    int32_t *values;
    size_t asked_count;
    size_t round_start;

    /* A place for each solid of each asked die, and the serial of that die. */
    ReadBody *bodies;
    size_t *serials;

    /* The places whose solids are yet to be thrown, from `next_waiting` on. */
    size_t *waiting;
    size_t next_waiting, waiting_count, waiting_capacity;

    Roll roll;
};

Throw *throw_create(const ThrowDef *def) {
    Throw *self = ALLOC(Throw, 1);
    self->tally = tally_create(def->notation);
    self->first_body = ALLOC(size_t, 1);
    self->roll.notation = def->notation;
    tray_init(&self->tray, def->bag, def->seed, def->record ? recorder_create() : NULL);
    chance_init(&self->turns, def->seed, STREAM_TURNS);
    return self;
}

void throw_destroy(Throw *self) {
    if (!self)
        return;
    recording_destroy(self->tray.recording);
    tray_finish(&self->tray);
    tally_destroy(self->tally);
    free(self->asked);
    free(self->first_body);
    free(self->values);
    free(self->bodies);
    free(self->serials);
    free(self->waiting);
    free(self);
}

static void queue_body(Throw *self, size_t place) {
    APPEND(self->waiting, self->waiting_count, self->waiting_capacity, place);
}

static void queue_die(Throw *self, size_t serial) {
    self->asked[serial].unread = self->asked[serial].stand_in.body_count;
    for (size_t place = self->first_body[serial]; place < self->first_body[serial + 1]; place++) {
        self->serials[place] = serial;
        queue_body(self, place);
    }
}

static void begin_round(Throw *self, const int32_t *sides, size_t count) {
    size_t start = self->round_start = self->asked_count;
    size_t end = self->asked_count = start + count;
    self->asked = alloc_resize(self->asked, end, sizeof *self->asked);
    self->values = alloc_resize(self->values, end, sizeof *self->values);
    self->first_body = alloc_resize(self->first_body, end + 1, sizeof *self->first_body);
    for (size_t serial = start; serial < end; serial++) {
        StandIn stand_in = self->asked[serial].stand_in = stand_in_for(sides[serial - start]);
        self->first_body[serial + 1] = self->first_body[serial] + (size_t)stand_in.body_count;
    }
    self->bodies = alloc_resize(self->bodies, self->first_body[end], sizeof *self->bodies);
    self->serials = alloc_resize(self->serials, self->first_body[end], sizeof *self->serials);
    self->next_waiting = self->waiting_count = 0;
    for (size_t serial = start; serial < end; serial++)
        queue_die(self, serial);
}

/* Throws as many as fit in a hand, clearing the tray first if they would not fit beside the rest.
 */
static void cast_handful(Throw *self) {
    Tray *tray = &self->tray;
    size_t count = self->waiting_count - self->next_waiting;
    count = count < TRAY_MAX_DICE ? count : TRAY_MAX_DICE;
    size_t staying = 0;
    for (size_t i = 0; i < tray->count; i++)
        staying += !tray->dice[i].leaving;
    for (size_t i = 0; staying + count > TRAY_MAX_DICE && i < tray->count; i++)
        tray->dice[i].leaving = true;

    TrayDieDef dice[TRAY_MAX_DICE];
    for (size_t i = 0; i < count; i++) {
        size_t place = self->waiting[self->next_waiting++];
        size_t serial = self->serials[place];
        StandIn stand_in = self->asked[serial].stand_in;
        const DieShape *shape = &dice_bag_shapes(tray->bag)->shapes[stand_in.kind];
        dice[i] = (TrayDieDef){
            .kind = stand_in.kind,
            .turn = chance_below(&self->turns, shape->turn_count),
            .sides = stand_in.sides,
            .place = stand_in_place(stand_in, (int)(place - self->first_body[serial])),
            .owner = place,
        };
    }
    tray_cast(tray, dice, count);
    assert(tray->last_id < THROW_BODY_ID_LIMIT);
    self->rolling = true;
}

/* All of a die's solids have been read. */
static void take_value(Throw *self, size_t serial) {
    StandIn stand_in = self->asked[serial].stand_in;
    uint8_t faces[STAND_IN_MAX_BODIES];
    for (int i = 0; i < stand_in.body_count; i++)
        faces[i] = (uint8_t)self->bodies[self->first_body[serial] + (size_t)i].face;
    if (stand_in_value(stand_in, faces, &self->values[serial]))
        return;
    for (TrayDie *die = self->tray.dice; die < self->tray.dice + self->tray.count; die++)
        if (self->serials[die->def.owner] == serial)
            tray_reject(&self->tray, die, CUE_BLANK);
    queue_die(self, serial);
}

static void read_handful(Throw *self) {
    const Tray *tray = &self->tray;
    for (size_t i = tray->cast_start; i < tray->count; i++) {
        const TrayDie *die = &tray->dice[i];
        size_t place = die->def.owner;
        if (die->face == FACE_COCKED) {
            self->roll.cocked++;
            queue_body(self, place);
            continue;
        }
        const DieShape *shape = &dice_bag_shapes(tray->bag)->shapes[die->def.kind];
        self->bodies[place] =
            (ReadBody){die->id, die->def.kind, die->face, die->pose,
                       die_face_lean(shape, die->pose.rotation, die->face).degrees};
        if (--self->asked[self->serials[place]].unread == 0)
            take_value(self, self->serials[place]);
    }
    self->rolling = false;
}

static void finish(Throw *self) {
    self->roll.tally = tally_result(self->tally);
    self->roll.bodies = self->bodies;
    self->roll.first_body = self->first_body;
    self->roll.seconds = (float)self->tray.frames / RECORDING_FRAMES_PER_SECOND;
    if (self->tray.recording)
        recorder_close(self->tray.recording);
    self->finished = true;
}

/* Between casts: the next handful, the next round or the end. */
static void go_on(Throw *self) {
    if (self->next_waiting == self->waiting_count) {
        if (self->asked_count > 0)
            tally_supply(self->tally, self->values + self->round_start);
        const int32_t *sides;
        size_t count = tally_wanted(self->tally, &sides);
        if (count == 0) {
            finish(self);
            return;
        }
        begin_round(self, sides, count);
    }
    cast_handful(self);
}

bool throw_advance(Throw *self) {
    for (size_t work = 0; !self->finished && work < WORK_PER_ADVANCE;) {
        if (!self->rolling)
            go_on(self);
        else if (tray_advance(&self->tray))
            read_handful(self);
        work += self->tray.count - self->tray.cast_start;
    }
    return self->finished;
}

const Roll *throw_finish(Throw *self) {
    while (!throw_advance(self))
        ;
    return &self->roll;
}

Recording *throw_take_recording(Throw *self) {
    assert(self->finished);
    Recording *recording = self->tray.recording;
    self->tray.recording = NULL;
    return recording;
}

void throw_seed_from_text(const char *text, uint64_t index, uint8_t seed[THROW_SEED_SIZE]) {
    char ending[sizeof "\n18446744073709551615"];
    int length = snprintf(ending, sizeof ending, "\n%" PRIu64, index);
    crypto_hash_sha256_state hash;
    crypto_hash_sha256_init(&hash);
    crypto_hash_sha256_update(&hash, (const uint8_t *)text, strlen(text));
    crypto_hash_sha256_update(&hash, (const uint8_t *)ending, (size_t)length);
    crypto_hash_sha256_final(&hash, seed);
}
