#include "scene.h"

#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "audit.h"
#include "json_look.h"
#include "link_use.h"

#define REVEAL_SECONDS 0.3
#define COCKED_SECONDS 2.0 /* by then it has been thrown again, or given up on */
#define DEPARTED_COLOR 0x9AA0AC

void scene_init(Scene *scene) {
    *scene = (Scene){.playout = playout_create(), .you = alloc_string("")};
    dice_set_init(&scene->dice);
}

void scene_finish(Scene *scene) {
    playout_destroy(scene->playout);
    roster_finish(&scene->roster);
    journal_clear(&scene->journal);
    bodies_finish(&scene->bodies);
    objects_clear(&scene->objects);
    game_feed_finish(&scene->game);
    free(scene->you);
    cJSON_Delete(scene->room);
    cJSON_Delete(scene->macros);
}

static void replace(cJSON **kept, const cJSON *value) {
    cJSON_Delete(*kept);
    *kept = cJSON_Duplicate(value, true);
}

static TrayState *tray_showing(Scene *scene, int64_t n) {
    for (int tray = 0; tray < TRAY_COUNT; tray++)
        if (scene->trays[tray].roll == n)
            return &scene->trays[tray];
    return NULL;
}

static bool is_playing(Scene *scene, int64_t n) {
    const TrayState *tray = tray_showing(scene, n);
    return tray && !tray->landed;
}

/* Unseals a roll, and tells its dice what they showed. True if one that counts is at its best. */
static bool unseal(Scene *scene, Entry *entry) {
    bool highest = false;
    entry->landed = true;
    scene->landings++;
    for (size_t i = 0; i < entry->sealed.outcome_count; i++) {
        Outcome outcome = entry->sealed.outcomes[i];
        Body *body = bodies_find(&scene->bodies, outcome.body);
        if (body && (body->roll == entry->n || body->flying)) {
            body->flying = false;
            body->read = true;
            body->outcome = outcome;
            highest |= outcome.highest && outcome.kept;
        }
    }
    if (!entry->revealed) /* else its dice may be yet to come */
        entry_drop_outcomes(entry);
    return highest;
}

static void take_trays(Scene *scene, const cJSON *trays) {
    Bodies before = scene->bodies;
    scene->bodies = (Bodies){0};
    const cJSON *tray, *object;
    cJSON_ArrayForEach(tray, trays) {
        int64_t index = json_get_integer(tray, "tray", NO_TRAY);
        if (index < 0 || index >= TRAY_COUNT)
            continue;
        scene->trays[index] = (TrayState){json_get_integer(tray, "roll", 0),
                                          json_get_flag(tray, "landed"), -INFINITY};
        cJSON_ArrayForEach(object, json_get(tray, "bodies")) {
            Body *body = bodies_add(&scene->bodies, object);
            const Body *known = body ? bodies_find(&before, body->id) : NULL;
            if (known && known->roll == body->roll) {
                body->read = known->read;
                body->outcome = known->outcome;
            }
        }
    }
    bodies_finish(&before);
}

/* Each object comes again, with its mesh. */
static void take_table(Scene *scene, const cJSON *objects) {
    objects_clear(&scene->objects);
    scene->table = (TrayState){.landed = true, .landed_at = -INFINITY};
    scene->newest_object = 0;
    const cJSON *object;
    cJSON_ArrayForEach(object, objects) {
        scene->newest_object = (uint32_t)json_get_integer(object, "id", 0);
    }
}

static void take_welcome(Scene *scene, const Notice *notice) {
    const cJSON *you = json_get(notice->json, "you"), *room = json_get(notice->json, "room");
    playout_restart(scene->playout, (uint32_t)json_get_integer(notice->json, "tick", 0),
                    notice->arrived);
    if (notice->afresh) {
        journal_clear(&scene->journal);
        bodies_finish(&scene->bodies);
    }
    scene->welcomed = true;
    scene->seq = json_get_integer(notice->json, "seq", 0);
    free(scene->you);
    scene->you = alloc_string(json_get_text(you, "id", ""));
    replace(&scene->macros, json_get(you, "macros"));
    replace(&scene->room, room);
    roster_finish(&scene->roster);
    const cJSON *player;
    cJSON_ArrayForEach(player, json_get(room, "players")) {
        roster_put(&scene->roster, player);
    }
    take_trays(scene, json_get(notice->json, "trays"));
    take_table(scene, json_get(notice->json, "objects"));
    for (size_t i = 0; i < scene->journal.count; i++) {
        Entry *entry = &scene->journal.entries[i];
        if (entry->kind == ENTRY_ROLL && !entry->landed && !is_playing(scene, entry->n))
            unseal(scene, entry);
    }
    game_feed_welcome(scene, notice->json);
}

static void take_verdict(Scene *scene, int64_t n, const Verdict *verdict) {
    Entry *entry = journal_find_roll(&scene->journal, n);
    if (entry && entry->proof == PROOF_FAILED)
        return;
    if (verdict->kind == VERDICT_MISMATCH) {
        if (entry)
            entry->proof = PROOF_FAILED;
        journal_add(&scene->journal, ENTRY_ALARM, "", "", verdict->reason);
    } else if (entry && entry->proof == PROOF_NONE && verdict->kind != VERDICT_NONE) {
        entry->proof = PROOF_SIGNED;
    }
}

static void take_roll(Scene *scene, const Notice *notice, bool revealed) {
    const cJSON *roll = json_get(notice->json, "roll");
    int64_t n = json_get_integer(roll, "n", 0);
    const Entry *earlier = journal_find_roll(&scene->journal, n);
    bool playing = revealed          ? earlier && !earlier->landed
                   : notice->history ? is_playing(scene, n)
                                     : true;
    const Player *roller = roster_find(&scene->roster, json_get_text(roll, "player", ""));
    Entry *entry = journal_add_roll(&scene->journal, roll, roller ? roller->name : "Someone");
    entry->seq = json_get_integer(notice->json, "seq", 0);
    entry->revealed = revealed;
    if (!playing)
        unseal(scene, entry);
    take_verdict(scene, n, &notice->verdict);
}

static void take_player(Scene *scene, const Notice *notice, const char *change) {
    const cJSON *player = json_get(notice->json, "player");
    const char *id = json_get_text(player, "id", "");
    bool left = strcmp(change, "left") == 0;
    bool linked = strcmp(change, "linked") == 0;
    if (left || linked || strcmp(change, "joined") == 0)
        journal_add(&scene->journal, ENTRY_NOTICE, id, json_get_text(player, "name", ""),
                    linked ? link_use_wording(notice->json) : change);
    if (notice->history)
        return;
    if (left)
        roster_remove(&scene->roster, id);
    else
        roster_put(&scene->roster, player);
}

static void take_game(Scene *scene, const Notice *notice) {
    game_feed_take(scene, notice->json, notice->history);
    take_verdict(scene, 0, &notice->verdict);
}

static void take_event(Scene *scene, const Notice *notice) {
    const cJSON *event = notice->json;
    const char *type = json_get_text(event, "type", ""), player_prefix[] = "player.";
    if (!notice->history)
        scene->seq = json_get_integer(event, "seq", 0);
    if (strcmp(type, "roll.made") == 0 || strcmp(type, "roll.revealed") == 0)
        take_roll(scene, notice, strcmp(type, "roll.revealed") == 0);
    else if (strcmp(type, "game.changed") == 0)
        take_game(scene, notice);
    else if (strcmp(type, "chat") == 0)
        journal_add(&scene->journal, ENTRY_CHAT, json_get_text(event, "player", ""),
                    json_get_text(event, "name", ""), json_get_text(event, "text", ""));
    else if (strncmp(type, player_prefix, strlen(player_prefix)) == 0 &&
             cJSON_IsObject(json_get(event, "player")))
        take_player(scene, notice, type + strlen(player_prefix));
    else if (strcmp(type, "room.changed") == 0 && !notice->history)
        replace(&scene->room, json_get(event, "room"));
    else if (strcmp(type, "room.restored") == 0)
        journal_add(&scene->journal, ENTRY_NOTICE, "", "The room", "was restored from a backup");
}

static void take_message(Scene *scene, const Notice *notice) {
    const cJSON *message = notice->json;
    if (json_text_is(message, "type", "look")) {
        roster_look(&scene->roster, message);
    } else if (json_text_is(message, "type", "presence")) {
        Player *player = roster_find(&scene->roster, json_get_text(message, "player", ""));
        if (player)
            player->connected = json_get_flag(message, "connected");
    } else {
        playout_add_message(scene->playout, message, notice->arrived);
    }
}

void scene_notice(Scene *scene, const Notice *notice) {
    switch (notice->type) {
    case NOTICE_WELCOME:
        take_welcome(scene, notice);
        break;
    case NOTICE_EVENT:
        take_event(scene, notice);
        break;
    case NOTICE_MESSAGE:
        take_message(scene, notice);
        break;
    case NOTICE_FRAME:
        playout_add_frame(scene->playout, &notice->frame, notice->arrived);
        break;
    case NOTICE_REPLY:
        if (json_get(notice->json, "macros"))
            replace(&scene->macros, json_get(notice->json, "macros"));
        take_verdict(scene, json_get_integer(roll_in_answer(notice->json), "n", 0),
                     &notice->verdict);
        break;
    case NOTICE_ALARM:
        journal_add(&scene->journal, ENTRY_ALARM, "", "", notice->problem.message);
        break;
    default:
        break;
    }
}

/* When too many are due at once, the hardest are the ones heard. */
static void add_cue(Scene *scene, Cue cue) {
    if (scene->cue_count < SCENE_MOST_CUES) {
        scene->cues[scene->cue_count++] = cue;
        return;
    }
    Cue *softest = scene->cues;
    for (size_t i = 1; i < SCENE_MOST_CUES; i++)
        if (scene->cues[i].speed < softest->speed)
            softest = &scene->cues[i];
    if (cue.speed > softest->speed)
        *softest = cue;
}

static void play_impact(Scene *scene, const cJSON *message) {
    CueKind kind = json_text_is(message, "surface", "die")    ? CUE_DIE
                   : json_text_is(message, "surface", "wall") ? CUE_WALL
                                                              : CUE_FLOOR;
    add_cue(scene,
            (Cue){kind, json_get_number(message, "speed", 0), json_point(message, "position")});
}

static void throw_on_table(Scene *scene, Body *thrown) {
    thrown->flying = true;
    if (!scene->table.landed)
        return;
    scene->table = (TrayState){0};
    scene->table_throws++;
    for (size_t i = 0; i < scene->bodies.count; i++)
        scene->bodies.items[i].read &= scene->bodies.items[i].tray != NO_TRAY;
}

/* The dice of a secret roll come only when it is revealed, which may be after it has landed. */
static void play_added(Scene *scene, const cJSON *message) {
    Body *body = bodies_add(&scene->bodies, message);
    if (body && body->tray == NO_TRAY)
        throw_on_table(scene, body);
    if (!body || body->tray == NO_TRAY)
        return;
    const Entry *entry = journal_find_roll(&scene->journal, body->roll);
    const bool landed = entry && entry->landed;
    if (scene->trays[body->tray].roll != body->roll)
        scene->trays[body->tray] = (TrayState){body->roll, landed, scene->now};
    for (size_t i = 0; landed && i < entry->sealed.outcome_count; i++) {
        if (entry->sealed.outcomes[i].body == body->id) {
            body->read = true;
            body->outcome = entry->sealed.outcomes[i];
        }
    }
}

/* A die that a roll threw is a body too. */
static void play_object(Scene *scene, const cJSON *message) {
    const Object *object = objects_put(&scene->objects, message);
    if (!object)
        return;
    const bool rolled = object->form == FORM_DIE && object->die.rolled;
    if (rolled && !bodies_find(&scene->bodies, object->id))
        bodies_put(&scene->bodies, (Body){object->id, object->die.kind, object->die.sides,
                                          object->die.place, .tray = NO_TRAY});
    if (object->id > scene->newest_object) {
        scene->newest_object = object->id;
        scene->table_arrivals += !rolled && !object->piece;
    }
}

static void play_cocked(Scene *scene, const cJSON *message) {
    Body *body = bodies_find(&scene->bodies, (uint32_t)json_get_integer(message, "id", 0));
    if (!body)
        return;
    body->cocked = json_text_is(message, "reason", "blank") ? "blank" : "cocked";
    body->cocked_at = scene->now;
}

static void play_removed(Scene *scene, const cJSON *message) {
    const uint32_t id = (uint32_t)json_get_integer(message, "id", 0);
    bodies_remove(&scene->bodies, id);
    objects_remove(&scene->objects, id);
}

static void play_landed(Scene *scene, const cJSON *message) {
    int64_t n = json_get_integer(message, "n", -1);
    TrayState *tray = tray_showing(scene, n);
    if (tray) {
        tray->landed = true;
        tray->landed_at = scene->now;
    }
    Entry *entry = journal_find_roll(&scene->journal, n);
    if (entry && entry->on_table)
        scene->table = (TrayState){n, true, scene->now};
    if (entry && unseal(scene, entry))
        add_cue(scene, (Cue){CUE_CHIME, INFINITY});
}

static void play(Scene *scene, const cJSON *message) {
    static const struct {
        const char *type;
        void (*play)(Scene *scene, const cJSON *message);
    } players[] = {
        {"impact", play_impact},        {"body.added", play_added},   {"body.cocked", play_cocked},
        {"body.removed", play_removed}, {"roll.landed", play_landed}, {"object.added", play_object},
    };
    for (size_t i = 0; i < COUNT_OF(players); i++)
        if (json_text_is(message, "type", players[i].type))
            players[i].play(scene, message);
}

/* A die on the table that is turned over no longer shows what was read. True while its marks are
 * still to change by themselves. */
static bool follow(Scene *scene, Body *body) {
    const Object *object = body->tray == NO_TRAY ? objects_find(&scene->objects, body->id) : NULL;
    if (!object) {
        body->placed |= playout_pose(scene->playout, body->id, &body->pose);
        return false;
    }
    const DieShape *shape = &scene->dice.shapes[body->kind];
    if (body->read && body->placed && scene->table.landed_at < scene->now)
        body->read =
            die_top_face(shape, body->pose.rotation) == die_top_face(shape, object->pose.rotation);
    body->pose = object->pose;
    body->placed = true;
    if (scene->now > body->cocked_at + COCKED_SECONDS)
        body->cocked = NULL;
    return body->cocked;
}

bool scene_advance(Scene *scene, double now) {
    /* After a sleep, an avatar sets off from where it stood. */
    const double longest_step = 0.1;
    bool busy = roster_advance(&scene->roster, (float)fmin(now - scene->now, longest_step));
    scene->now = now;
    scene->cue_count = 0;
    playout_advance(scene->playout, now);
    for (const cJSON *message; (message = playout_next_message(scene->playout));)
        play(scene, message);
    const GameNews news = game_feed_advance(scene);
    if (news)
        add_cue(scene, (Cue){news == NEWS_YOU_WON ? CUE_CHIME : CUE_TURN, INFINITY});
    objects_follow(&scene->objects, scene->playout);
    for (size_t i = 0; i < scene->bodies.count; i++)
        busy |= follow(scene, &scene->bodies.items[i]);
    for (int tray = NO_TRAY; tray < TRAY_COUNT; tray++)
        busy |= scene_tray(scene, tray)->landed && scene_reveal(scene, tray) < 1;
    return busy || playout_busy(scene->playout);
}

const Player *scene_you(const Scene *scene) {
    return roster_find(&scene->roster, scene->you);
}

uint32_t scene_color(const Scene *scene, const char *player) {
    const Player *found = roster_find(&scene->roster, player);
    return found ? found->color : DEPARTED_COLOR;
}

const TrayState *scene_tray(const Scene *scene, int tray) {
    return tray == NO_TRAY ? &scene->table : &scene->trays[tray];
}

float scene_reveal(const Scene *scene, int tray) {
    const TrayState *state = scene_tray(scene, tray);
    return state->landed ? (float)fmin((scene->now - state->landed_at) / REVEAL_SECONDS, 1) : 0;
}

bool scene_settled_through(const Scene *scene, int64_t seq) {
    for (size_t i = 0; i < scene->journal.count; i++) {
        const Entry *entry = &scene->journal.entries[i];
        if (entry->kind == ENTRY_ROLL && !entry->landed && entry->seq <= seq)
            return false;
    }
    return scene->seq >= seq;
}
