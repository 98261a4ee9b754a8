#include "session.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>

#include "alloc.h"
#include "session_state.h"

#define FIRST_RETRY_SECONDS 0.25
#define LONGEST_RETRY_SECONDS 5.0

struct QueuedNotice {
    STAILQ_ENTRY(QueuedNotice) next;
    Notice notice;
    Answer source;
};

Session *session_create(const SessionDef *def) {
    if (sodium_init() < 0)
        abort();
    Session *session = ALLOC(Session, 1);
    session->settings = def->settings;
    session->address = def->address;
    session->feed_kind = def->feed;
    session->wake = def->wake;
    session->context = def->context;
    session->feed = (FeedState){.history = def->history, .last_seq = def->after ? def->after : -1};
    STAILQ_INIT(&session->notices);
    TAILQ_INIT(&session->outbox.requests);
    session->transport = transport_create(&def->address, def->wake, def->context);
    entry_begin(session, def);
    return session;
}

/* Releases the notice last shown, and puts the next in its place. */
static bool show_next(Session *session) {
    if (session->shown)
        answer_finish(&session->shown->source);
    free(session->shown);
    session->shown = STAILQ_FIRST(&session->notices);
    if (session->shown)
        STAILQ_REMOVE_HEAD(&session->notices, next);
    return session->shown != NULL;
}

void session_destroy(Session *session) {
    if (!session)
        return;
    transport_destroy(session->transport);
    while (show_next(session))
        continue;
    entry_finish(&session->entry);
    outbox_finish(&session->outbox);
    frame_decoder_destroy(session->feed.decoder);
    audit_destroy(session->audit);
    free(session->player);
    free(session->token);
    free(session);
}

void session_notify(Session *session, Notice notice, Answer *source) {
    if (session->entry.step == STEP_ENDED)
        return;
    QueuedNotice *queued = ALLOC(QueuedNotice, 1);
    notice.arrived = session->now;
    if (source) {
        queued->source = *source;
        notice.json = notice.json ? notice.json : source->json;
        *source = (Answer){0};
    }
    queued->notice = notice;
    STAILQ_INSERT_TAIL(&session->notices, queued, next);
}

void session_end(Session *session, Problem problem) {
    feed_close(session);
    session_notify(session, (Notice){.type = NOTICE_ENDED, .problem = problem}, NULL);
    session->entry.step = STEP_ENDED;
}

int session_call(Session *session, CallDef def) {
    char *path = alloc_format("/v1/rooms/%s%s", session->address.room, def.path);
    def.path = path;
    def.token = session->token;
    int call = transport_call(session->transport, &def);
    free(path);
    return call;
}

SavedRoom session_as_saved(const Session *session) {
    return (SavedRoom){
        .key = session->key,
        .room = session->address.room,
        .player = session->player,
        .token = session->token,
        .commitment = session->holding.stake.commitment,
        .nonce = session->holding.stake.nonce,
        .rolls_seen = session->holding.rolls_seen,
    };
}

double retry_delay(int failures) {
    if (failures == 0)
        return 0;
    /* Spread out, so that a restarted server is not met by every client at once. */
    double spread = 1 - 0.5 * randombytes_random() / UINT32_MAX;
    return spread * fmin(ldexp(FIRST_RETRY_SECONDS, failures - 1), LONGEST_RETRY_SECONDS);
}

static void take_answer(Session *session, const Arrival *arrival) {
    Answer answer = answer_read(arrival, &session->address);
    if (arrival->call == session->entry.call)
        entry_take_answer(session, &answer);
    else if (arrival->call == session->holding.call)
        holding_take_answer(session, &answer);
    else
        outbox_take_answer(session, arrival->call, &answer);
    answer_finish(&answer);
}

static bool next_notice(Session *session, bool wait, Notice *notice) {
    while (!show_next(session)) {
        Arrival arrival;
        if (session->entry.step == STEP_ENDED ||
            !transport_take(session->transport, wait, &arrival))
            return false;
        session->now = arrival.time;
        if (arrival.call == session->feed.call)
            feed_take(session, &arrival);
        else
            take_answer(session, &arrival);
        buffer_finish(&arrival.bytes);
        outbox_flush(session);
    }
    *notice = session->shown->notice;
    return true;
}

bool session_poll(Session *session, Notice *notice) {
    return next_notice(session, false, notice);
}

void session_wait(Session *session, Notice *notice) {
    bool came = next_notice(session, true, notice);
    assert(came);
}

void session_wake(Session *session) {
    if (session->wake && !STAILQ_EMPTY(&session->notices))
        session->wake(session->context);
}

const Address *session_address(const Session *session) {
    return &session->address;
}

const char *session_key(const Session *session) {
    return session->key;
}
