/* What is kept of a room, and a Change: everything that one command does to it. The same Change is
 * written to the store and then applied to the room in memory, so the two cannot disagree. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "buffer.h"

/* Of text, with its NUL. */
#define ROOM_ID_SIZE 25
#define PLAYER_ID_SIZE 13
#define RECEIPT_SECRET_SIZE 25

#define HASH_SIZE 32
#define PLAYER_SEED_SIZE 32
#define NO_SEAT (-1)

/* These numbers are in the database. Each role may do all that the one before it may. */
typedef enum { ROLE_WATCHER = 0, ROLE_PLAYER = 1, ROLE_GM = 2 } Role;
typedef enum { VISIBILITY_ALL = 0, VISIBILITY_GM = 1, VISIBILITY_SELF = 2 } Visibility;

/* Times are in milliseconds since 1970. A record owns its strings unless they are const. */

typedef struct {
    char *name;
    char *password_hash; /* or NULL */
    bool closed;
    bool table_locked;
    int64_t restored; /* when it last came back from a backup, or 0 */
} RoomRecord;

typedef struct {
    char id[PLAYER_ID_SIZE];
    char *name;
    char *bot_id; /* NULL, or a bot's own id for the person that this player is kept for */
    Role role;
    int seat;
    uint32_t color;                 /* 0xRRGGBB */
    uint8_t seed[PLAYER_SEED_SIZE]; /* pending: the next roll spends it */
} PlayerRecord;

typedef struct {
    uint8_t hash[HASH_SIZE];
    char player[PLAYER_ID_SIZE];
} TokenRecord;

/* A one-time invite that resumes `player`. */
typedef struct {
    uint8_t hash[HASH_SIZE];
    char player[PLAYER_ID_SIZE];
    char maker[PLAYER_ID_SIZE]; /* empty if the server's host made it */
} LinkRecord;

typedef struct {
    char player[PLAYER_ID_SIZE];
    char *name;
    char *notation; /* in a Change, NULL deletes the macro */
} MacroRecord;

/* One die, as the statistics count it. `sides` is SIDES_FATE for a Fate die. */
typedef struct {
    int8_t sides;
    int8_t value;
} CountedDie;

typedef struct {
    int64_t n;
    int64_t time;
    char player[PLAYER_ID_SIZE];
    Visibility visibility;
    bool revealed;
    char receipt_secret[RECEIPT_SECRET_SIZE]; /* what makes its receipt_url unguessable */
    Buffer next_commitment;
    Buffer details; /* the members of the roll object that are secret in a secret roll */
    Buffer receipt;
    Buffer counted; /* CountedDie values */
} RollRecord;

typedef struct {
    int64_t seq;
    int64_t time;
    const char *type;
    int64_t roll; /* 0, or the n of the roll that it carries, which each reader sees differently */
    Buffer members; /* its other JSON members */
    Buffer game;    /* empty, or the room's game from now on, as stored: likewise */
} EventRecord;

/* The answer to a command that had an idempotency key. */
typedef struct {
    const char *key;
    char player[PLAYER_ID_SIZE];
    uint8_t fingerprint[HASH_SIZE]; /* of the command */
    int status;
    Buffer body;
} AnswerRecord;

/* An object on the table, as it was added; a cloth comes again whenever it has changed. */
typedef struct {
    uint32_t id;
    Buffer description; /* JSON */
    Buffer mesh;        /* empty in a RoomImage */
} ObjectRecord;

/* In a RoomImage every object is among the added. */
typedef struct {
    uint32_t next_id;
    Buffer poses;        /* of every object */
    ObjectRecord *added; /* by id */
    size_t added_count, added_capacity;
    uint32_t *removed;
    size_t removed_count;
} TableRecord;

/* Parts that are NULL stay as they are. */
typedef struct {
    int64_t time;
    bool deletes_room;
    RoomRecord *room;     /* new, or as it will be */
    PlayerRecord *player; /* likewise */
    bool removes_player;  /* that one, with their tokens and macros */
    TokenRecord *token;
    TokenRecord *retired_token;
    LinkRecord *link; /* a new one */
    bool spends_link; /* that one, which is then an old one */
    MacroRecord *macro;
    RollRecord *roll;     /* a new one */
    RollRecord *revealed; /* old ones that become public */
    size_t revealed_count, revealed_capacity;
    TableRecord *table;
    EventRecord *events;
    size_t event_count, event_capacity;
    AnswerRecord answer; /* stored if it has a key */
} Change;

/* All that a room holds in memory. */
typedef struct {
    RoomRecord room;
    int64_t last_seq;
    int64_t last_n;
    int64_t stored_bytes;
    PlayerRecord *players; /* in the order of joining */
    size_t player_count, player_capacity;
    TokenRecord *tokens; /* oldest first */
    size_t token_count, token_capacity;
    MacroRecord *macros; /* by player, then by name */
    size_t macro_count, macro_capacity;
    TableRecord table;
    Buffer game; /* of the latest event that has one */
} RoomImage;

static inline bool roll_record_is_public(const RollRecord *roll) {
    return roll->visibility == VISIBILITY_ALL || roll->revealed;
}

/* The new or revealed roll with that n, or NULL. */
const RollRecord *change_roll_numbered(const Change *change, int64_t n);

RoomRecord room_record_copy(const RoomRecord *room);
PlayerRecord player_record_copy(const PlayerRecord *player);

void room_record_finish(RoomRecord *room);
void player_record_finish(PlayerRecord *player);
void macro_record_finish(MacroRecord *macro);
void roll_record_finish(RollRecord *roll);
void change_finish(Change *change);
void room_image_finish(RoomImage *image);
