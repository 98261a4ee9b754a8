/* A session's state, shared by its parts:
 *
 *     session.c    the interface, and the queue of notices
 *     entry.c      the steps from an address to a member's connection, first and after each loss
 *     feed.c       the WebSocket
 *     outbox.c     requests that wait for an answer
 *     holding.c    the commitment that the player holds
 */
#pragma once

#include <sys/queue.h>

#include "answer.h"
#include "audit.h"
#include "session.h"
#include "timestamp.h"

typedef enum {
    STEP_IDENTIFY, /* learning the server's key, before any token is sent */
    STEP_ASK,
    STEP_JOIN, /* or make the room */
    STEP_LOOK, /* reading the room as a member */
    STEP_INSIDE,
    STEP_ENDED,
} Step;

typedef struct {
    Step step;
    int call;
    Question question;
    char *room_name, *password, *create_token, *name; /* each may be NULL */
    bool watcher;
    bool entered; /* at least once */
    bool offline; /* and the caller has been told */
    int failures; /* since the last welcome */
} Entry;

typedef struct {
    int call; /* 0 while there is no socket */
    bool welcomed;
    bool afresh;
    int64_t history;
    int64_t last_seq; /* of the last event handed over; -1 before the first hello */
    int64_t welcome_seq;
    Timestamp restored; /* as the room last said */
    FrameDecoder *decoder;
} FeedState;

typedef struct Request Request;

typedef struct {
    TAILQ_HEAD(, Request) requests;
    int last_ref;
} Outbox;

typedef struct {
    Stake stake;
    int64_t rolls_seen;

    /* While finding out why the server names another commitment. */
    int call;
    bool paging;
    char doubted[COMMITMENT_SIZE]; /* what was held when the server was asked */
    char named[COMMITMENT_SIZE];   /* what it answered */
    int64_t named_at;              /* and how many rolls it had then */
    int64_t paged_to;
} Holding;

typedef struct QueuedNotice QueuedNotice;

struct Session {
    Settings *settings;
    Address address;
    Feed feed_kind;
    Transport *transport;
    char key[KEY_TEXT_SIZE];
    char *player, *token; /* NULL until the caller is a member */
    Audit *audit;

    Entry entry;
    FeedState feed;
    Outbox outbox;
    Holding holding;

    double now; /* when what is being handled arrived */
    STAILQ_HEAD(, QueuedNotice) notices;
    QueuedNotice *shown;
    void (*wake)(void *context);
    void *context;
};

/* session.c */

/* Queues a notice. Unless `source` is NULL, the notice takes over its JSON. */
void session_notify(Session *session, Notice notice, Answer *source);
void session_end(Session *session, Problem problem);

/* Has the caller poll for notices that were queued outside a poll. */
void session_wake(Session *session);

/* A member's call to `def.path` below the room. */
int session_call(Session *session, CallDef def);

/* All but the names and the address. */
SavedRoom session_as_saved(const Session *session);

/* Seconds to wait after this many failures in a row. */
double retry_delay(int failures);

/* entry.c */

void entry_begin(Session *session, const SessionDef *def);
void entry_finish(Entry *entry);
void entry_take_answer(Session *session, Answer *answer);

/* Tries again later if there is a feed to keep up and the cause may pass; else ends the session. */
void entry_fail(Session *session, Problem problem);

/* Ends the session and forgets the token: the room is not found, or the player is unauthorized. */
void entry_leave(Session *session, ProblemCode code);

/* feed.c */

/* `room` is the answer to GET /v1/rooms/{room}. */
void feed_open(Session *session, const cJSON *room);
void feed_close(Session *session);
void feed_take(Session *session, const Arrival *arrival);

/* outbox.c */

void outbox_finish(Outbox *outbox);

/* Sends whatever can go now. */
void outbox_flush(Session *session);

/* What went over a lost socket must go again. */
void outbox_unsend(Session *session);

void outbox_take_answer(Session *session, int call, Answer *answer);
void outbox_take_reply(Session *session, Answer *message);

/* Raises a signed roll's verdict to VERDICT_OWN if it is the one that was sent. */
void outbox_judge_event(Session *session, const cJSON *roll, Verdict *verdict);

/* Ends the wait of a roll whose commitment was called stale. Without a `problem` it is sent again
 * if a signed roll has moved the commitment on. */
void outbox_settle_stale(Session *session, const Problem *problem);

/* holding.c */

/* Takes up whatever another client with these settings has saved. */
void holding_refresh(Session *session);

/* Moves on if this is a signed roll that spent the commitment held. */
void holding_follow(Session *session, const cJSON *roll);

/* Call the first before asking the server for the room, and the second with its answer. Until
 * `holding.call` is 0 again, no roll may be sent. */
void holding_doubt(Session *session);
void holding_compare(Session *session, const cJSON *room);

/* Does both, after a roll was refused as stale. */
void holding_inquire(Session *session);
void holding_take_answer(Session *session, const Answer *answer);
