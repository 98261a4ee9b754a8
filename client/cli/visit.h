/* A session, for a program that waits: it asks its questions at the terminal, and prints what goes
 * wrong. */
#pragma once

#include "arguments.h"
#include "session.h"

typedef struct {
    const Arguments *arguments;
    bool json;
    Settings *settings;
    Session *session;
    cJSON *room;  /* as it was on entering */
    cJSON *names; /* of players, by id */
    int status;   /* to exit with */
} Visit;

/* The server that --server or the environment names. Prints why not, for EXIT_USAGE. */
bool visit_find_server(const Arguments *arguments, Address *address);

/* Enters the room that `invite` names (NULL: the last), or makes one. `def` needs only what the
 * arguments do not give. Whether or not they succeed, end with visit_finish. */
bool visit_enter(Visit *visit, const Arguments *arguments, const char *invite, SessionDef def);
bool visit_make_room(Visit *visit, const Arguments *arguments, SessionDef def);

/* Returns the exit status. */
int visit_finish(Visit *visit);

/* The next notice that is not a question or an alarm. False once the session has ended. */
bool visit_wait(Visit *visit, Notice *notice);

/* The result of a request. False if it was refused, with the place shown under any `notation`. */
bool visit_await(Visit *visit, int ref, const char *notation, Notice *reply);

/* session_get, and then visit_await. Frees `path`. */
bool visit_get(Visit *visit, char *path, Notice *reply);

/* Remembers the name in a player object. */
void visit_learn_name(Visit *visit, const cJSON *player);

/* The id of the player whose name or id is `who`. NULL, with the reason shown, unless there is
 * exactly one. */
const char *visit_find_player(Visit *visit, const char *who);

/* Prints the invite to pass on, given the server's own, and warns if nobody else can open it. */
void visit_show_invite(const Visit *visit, const char *offered);

/* Who sent a roll or a chat line. */
const char *visit_sender(const Visit *visit, const cJSON *sent);

/* Prints a roll in the format asked for. A mismatch raises an alarm, and fails the visit. */
void visit_show_roll(Visit *visit, const cJSON *roll, const Verdict *verdict);
