/* A nonce protects a roll only if the server fixed its commitment before it saw that nonce. So each
 * commitment gets one nonce, drawn once it is held and kept through every refusal; and a commitment
 * gives way, without an alarm, only to a signed roll that spent it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "json_get.h"
#include "session_state.h"

#define ROLLS_PER_PAGE 100

void holding_refresh(Session *session) {
    Holding *holding = &session->holding;
    SavedRoom saved;
    if (!settings_find_room(session->settings, session->key, session->address.room, &saved) ||
        strcmp(saved.token, session->token) != 0)
        return;
    holding->stake = stake_draw(saved.commitment);
    if (strlen(saved.nonce) == NONCE_SIZE - 1)
        memcpy(holding->stake.nonce, saved.nonce, NONCE_SIZE);
    holding->rolls_seen = saved.rolls_seen;
}

static void hold(Session *session, const char *commitment, int64_t rolls_seen) {
    Holding *holding = &session->holding;
    Stake old = holding->stake;
    holding->stake = stake_draw(commitment);
    holding->rolls_seen = rolls_seen;
    SavedRoom saved = session_as_saved(session);
    settings_save_commitment(session->settings, &saved, old.commitment);
}

void holding_follow(Session *session, const cJSON *roll) {
    Stake spent = {0};
    if (!json_text_is(roll, "player", session->player) ||
        audit_roll(session->audit, roll, &spent).kind != VERDICT_SIGNED)
        return;
    holding_refresh(session);
    if (strcmp(spent.commitment, session->holding.stake.commitment) == 0)
        hold(session, json_get_text(roll, "next_commitment", ""), json_get_integer(roll, "n", 0));
}

void holding_doubt(Session *session) {
    Holding *holding = &session->holding;
    holding_refresh(session);
    memcpy(holding->doubted, holding->stake.commitment, COMMITMENT_SIZE);
    holding->call = 0;
    holding->paging = false;
}

static void ask_for_page(Session *session, int64_t after) {
    Holding *holding = &session->holding;
    char *path = alloc_format("/rolls?after=%" PRId64 "&limit=%d", after, ROLLS_PER_PAGE);
    holding->paging = true;
    holding->paged_to = after;
    holding->call = session_call(session, (CallDef){.method = "GET", .path = path});
    free(path);
}

void holding_compare(Session *session, const cJSON *room) {
    Holding *holding = &session->holding;
    snprintf(holding->named, sizeof holding->named, "%s",
             json_get_text(json_get(room, "you"), "commitment", holding->doubted));
    holding->named_at = json_get_integer(room, "rolls", 0);
    if (strcmp(holding->named, holding->doubted) == 0)
        outbox_settle_stale(session, NULL);
    else
        ask_for_page(session, holding->rolls_seen);
}

void holding_inquire(Session *session) {
    holding_doubt(session);
    session->holding.call = session_call(session, (CallDef){.method = "GET", .path = ""});
}

static void conclude(Session *session) {
    Holding *holding = &session->holding;
    holding_refresh(session);
    if (strcmp(holding->stake.commitment, holding->doubted) != 0) {
        outbox_settle_stale(session, NULL);
        return;
    }
    Notice alarm = {.type = NOTICE_ALARM};
    problem_set(&alarm.problem, PROBLEM_CONFLICT,
                "the server has changed your commitment, and no signed roll accounts for that: "
                "either it was restored from a backup, or it has dropped one of your rolls");
    session_notify(session, alarm, NULL);
    hold(session, holding->named, holding->named_at);

    /* Sending it again unasked would give a server that disliked the result a second draw. */
    Problem stale;
    problem_set(&stale, PROBLEM_CONFLICT, "the roll was not made: roll again to go on regardless");
    outbox_settle_stale(session, &stale);
}

static void take_page(Session *session, const cJSON *rolls) {
    int64_t last = 0;
    const cJSON *roll;
    cJSON_ArrayForEach(roll, rolls) {
        holding_follow(session, roll);
        last = json_get_integer(roll, "n", 0);
    }
    if (last > session->holding.paged_to)
        ask_for_page(session, last);
    else
        conclude(session);
}

void holding_take_answer(Session *session, const Answer *answer) {
    session->holding.call = 0;
    if (answer->problem.code)
        outbox_settle_stale(session, &answer->problem);
    else if (session->holding.paging)
        take_page(session, json_get(answer->json, "rolls"));
    else
        holding_compare(session, answer->json);
}
