/* One visit to one room: making or joining it, staying connected, commands, and auditing rolls.
 * Nothing here blocks but session_wait. Call everything from one thread:
 *
 *     Session *session = session_create(&(SessionDef){.settings = settings, .address = invite,
 *                                                     .feed = FEED_FRAMES, .wake = push_event});
 *     for (Notice notice; session_poll(session, &notice);)    // after each wake
 *         switch (notice.type) ...
 *
 * A session only makes progress while it is polled. JSON in a notice is well formed, and its
 * strings are UTF-8; beyond that it is whatever the server chose to send (json_get.h reads it
 * safely). */
#pragma once

#include <cJSON.h>

#include "address.h"
#include "frame.h"
#include "monotonic.h"
#include "settings.h"
#include "verdict.h"

typedef enum {
    FEED_NONE,   /* no WebSocket: commands go over REST */
    FEED_EVENTS, /* events and messages, but no frames */
    FEED_FRAMES,
} Feed;

typedef struct {
    Settings *settings;    /* must outlive the session */
    Address address;       /* with a room: enter it; without: make a room on that server */
    const char *room_name; /* for a new room; NULL lets the server choose */
    const char *password;  /* to set on a new room, or to join with; NULL asks if one is needed */
    const char *create_token; /* NULL asks if one is needed */
    const char *name;         /* for a new player; NULL takes the name last used */
    bool watcher;             /* a new player only watches */
    Feed feed;
    int64_t history; /* how many of the room's latest events to start with */
    int64_t after;   /* if above 0, start with the events after this one instead */

    /* Called from any thread when session_poll has something to do. May be NULL. */
    void (*wake)(void *context);
    void *context;
} SessionDef;

typedef enum {
    QUESTION_PASSWORD,
    QUESTION_CREATE_TOKEN,
    QUESTION_NEW_ADDRESS, /* yes or no: send a saved token to an address that has not had it? */
    QUESTION_NEW_KEY,     /* yes or no: this room's server has another key; join as a new player? */
    QUESTION_LINK,        /* yes or no: let a link's player take the place of the saved one? */
} Question;

typedef enum {
    /* `question`, worded in `problem.message`. The session waits for session_answer. */
    NOTICE_QUESTION,
    /* Once: the caller is a member. `json` is the answer to GET /v1/rooms/{room}. */
    NOTICE_ENTERED,
    /* Connected, or connected again. `json` is the welcome: replace the state with it, and call
     * playout_restart. With `afresh` the server's log has changed: drop the events shown so far. */
    NOTICE_WELCOME,
    /* `json` is an event: each comes once, in order. With `history` it is older than the welcome,
     * whose state includes it, and no roll.landed follows. `verdict` is on its roll, if any. */
    NOTICE_EVENT,
    /* `json` is a message without `seq`: presence, look, and those for playout_add_message. */
    NOTICE_MESSAGE,
    /* `frame`, for playout_add_frame. */
    NOTICE_FRAME,
    /* `json` is the result of `ref`. A roll's has a `verdict`, which may be worse than its event's.
     */
    NOTICE_REPLY,
    /* `ref` was refused with `problem`. */
    NOTICE_REFUSED,
    /* The server did something that an honest one seldom does: show `problem.message` loudly. */
    NOTICE_ALARM,
    /* The connection is lost, and is being retried; `problem` says why. A welcome ends this. */
    NOTICE_OFFLINE,
    /* The last notice: entering failed, the player was removed or the room deleted (`problem`). */
    NOTICE_ENDED,
} NoticeType;

/* What it points to is good until the next session_poll or session_wait. */
typedef struct {
    NoticeType type;
    double arrived; /* by monotonic_seconds() */
    const cJSON *json;
    Frame frame;
    int ref;
    bool afresh;
    bool history;
    Question question;
    Problem problem;
    Verdict verdict;
} Notice;

typedef struct Session Session;

/* Starts entering the room: as the saved player, if there is one. The def's text is copied. */
Session *session_create(const SessionDef *def);
void session_destroy(Session *session);

/* The next notice; false if there is none yet. */
bool session_poll(Session *session, Notice *notice);

/* Blocks until the next notice. Not to be called after NOTICE_ENDED or an unanswered question. */
void session_wait(Session *session, Notice *notice);

/* The password or token, or any text for yes. NULL declines, and ends the session. */
void session_answer(Session *session, const char *answer);

/* Each returns a `ref` above 0, which one NOTICE_REPLY or NOTICE_REFUSED will carry unless the
 * session ends first. Commands wait out a lost connection, and take effect once.
 *
 * session_roll, any plain `roll` command and a game's `….roll` get a nonce and the held commitment,
 * and are audited. `visibility` may be NULL. `command` is a JSON object without `ref` or `key`.
 * `path` is below the room's own, as in "/stats?player=ID". */
int session_roll(Session *session, const char *notation, const char *visibility);
int session_command(Session *session, const char *command);
int session_get(Session *session, const char *path);

/* Sends a command that matters only now, such as `look`: no reply, and dropped while offline. */
void session_tell(Session *session, const char *command);

/* From NOTICE_ENTERED on: the room's address, and the server's key. */
const Address *session_address(const Session *session);
const char *session_key(const Session *session);
