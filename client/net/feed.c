#include <stdio.h>
#include <string.h>

#include "api_limits.h"
#include "json_get.h"
#include "json_in.h"
#include "json_out.h"
#include "session_state.h"

static void start_afresh(Session *session) {
    session->feed.last_seq = -1;
    session->feed.afresh = true;
    audit_restart(session->audit);
}

void feed_open(Session *session, const cJSON *room) {
    FeedState *feed = &session->feed;
    int64_t seq = json_get_integer(room, "seq", 0);
    Timestamp restored;
    snprintf(restored.text, sizeof restored.text, "%s", json_get_text(room, "restored", ""));
    /* A restored log may have grown past the last event that came. */
    if (feed->last_seq > seq ||
        (session->entry.entered && strcmp(restored.text, feed->restored.text) != 0))
        start_afresh(session);
    feed->restored = restored;
    if (feed->last_seq < 0)
        feed->last_seq = seq > feed->history ? seq - feed->history : 0;
    feed->call = session_call(session, (CallDef){.path = "/ws"});
}

void feed_close(Session *session) {
    FeedState *feed = &session->feed;
    if (feed->call)
        transport_close(session->transport, feed->call);
    feed->call = 0;
    feed->welcomed = false;
    outbox_unsend(session);
}

static void give_up(Session *session, const char *why) {
    Problem problem;
    problem_set(&problem, PROBLEM_UNAVAILABLE, "%s", why);
    entry_fail(session, problem);
}

static void say_hello(Session *session) {
    Buffer hello = {0};
    json_open(&hello, NULL, '{');
    json_text(&hello, "type", "hello");
    json_text(&hello, "token", session->token);
    json_integer(&hello, "after", session->feed.last_seq);
    json_text(&hello, "frames", session->feed_kind == FEED_FRAMES ? "binary" : "none");
    json_integer(&hello, "frame_version", FRAME_VERSION);
    json_close(&hello, '}');
    transport_send(session->transport, session->feed.call, hello.data);
    buffer_finish(&hello);
}

static void take_greeting(Session *session, Answer *message) {
    FeedState *feed = &session->feed;
    if (json_text_is(message->json, "type", "error")) {
        Problem problem = answer_problem(message->json);
        if (problem.code == PROBLEM_CONFLICT)
            start_afresh(session);
        /* Entering again will show whether the token still works. */
        if (problem.code != PROBLEM_BAD_REQUEST)
            problem.code = PROBLEM_UNAVAILABLE;
        entry_fail(session, problem);
    } else if (json_text_is(message->json, "type", "welcome")) {
        feed->welcomed = true;
        feed->welcome_seq = json_get_integer(message->json, "seq", 0);
        frame_decoder_destroy(feed->decoder);
        feed->decoder = frame_decoder_create();
        session->entry.offline = false;
        session->entry.failures = 0;
        session_notify(session, (Notice){.type = NOTICE_WELCOME, .afresh = feed->afresh}, message);
        feed->afresh = false;
    }
}

static void take_event(Session *session, Answer *event, int64_t seq) {
    FeedState *feed = &session->feed;
    if (seq <= feed->last_seq)
        return;
    if (seq != feed->last_seq + 1) {
        give_up(session, "the server left out an event");
        return;
    }
    feed->last_seq = seq;
    Notice notice = {.type = NOTICE_EVENT, .history = seq <= feed->welcome_seq};
    notice.verdict = audit_event(session->audit, event->json);
    if (json_text_is(event->json, "type", "roll.made")) {
        outbox_judge_event(session, json_get(event->json, "roll"), &notice.verdict);
        holding_follow(session, json_get(event->json, "roll"));
    }
    session_notify(session, notice, event);
}

static void take_message(Session *session, Answer *message) {
    const char *type = json_get_text(message->json, "type", NULL);
    int64_t seq = json_get_integer(message->json, "seq", -1);
    if (!type) {
        give_up(session, "the server sent a message that cannot be read");
    } else if (!session->feed.welcomed) {
        take_greeting(session, message);
    } else if (strcmp(type, "reply") == 0 || strcmp(type, "error") == 0) {
        outbox_take_reply(session, message);
    } else if (seq >= 0) {
        take_event(session, message, seq);
    } else if (strcmp(type, "roll.made") != 0 && strcmp(type, "roll.revealed") != 0) {
        if (strcmp(type, "body.removed") == 0)
            frame_decoder_forget(session->feed.decoder,
                                 (uint32_t)json_get_integer(message->json, "id", 0));
        session_notify(session, (Notice){.type = NOTICE_MESSAGE}, message);
    }
}

static void take_text(Session *session, const Buffer *text) {
    Problem unread;
    Answer message = {.json = json_parse(buffer_text(text), text->size, &unread)};
    take_message(session, &message);
    answer_finish(&message);
}

static void take_frame(Session *session, const Buffer *bytes) {
    Notice notice = {.type = NOTICE_FRAME};
    if (session->feed.welcomed &&
        frame_decode(session->feed.decoder, bytes->data, bytes->size, &notice.frame))
        session_notify(session, notice, NULL);
    else
        give_up(session, "the server sent a frame that cannot be read");
}

void feed_take(Session *session, const Arrival *arrival) {
    if (arrival->type == ARRIVAL_OPENED)
        say_hello(session);
    else if (arrival->type == ARRIVAL_TEXT)
        take_text(session, &arrival->bytes);
    else if (arrival->type == ARRIVAL_BINARY)
        take_frame(session, &arrival->bytes);
    else if (arrival->status == CLOSE_REMOVED)
        entry_leave(session, PROBLEM_UNAUTHORIZED);
    else if (arrival->status == CLOSE_ROOM_DELETED)
        entry_leave(session, PROBLEM_NOT_FOUND);
    else
        entry_fail(session, arrival->problem);
}

void session_tell(Session *session, const char *command) {
    if (session->feed.welcomed)
        transport_send(session->transport, session->feed.call, command);
}
