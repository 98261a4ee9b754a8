/* One HTTP request or WebSocket, as libwebsockets drives it. All but call_create belongs to the
 * transport's thread. */
#pragma once

#include <libwebsockets.h>
#include <sys/queue.h>

#include "transport.h"

/* The most that may wait for a client, in one message or in all. A page of the largest rolls fits.
 */
#define ARRIVAL_LIMIT_BYTES ((size_t)128 << 20)

typedef struct Call Call;

/* What the calls of one transport share. */
typedef struct {
    Address address;
    struct lws_context *context;
    LIST_HEAD(, Call) calls;

    /* Takes the arrival's bytes. False if too much is waiting already. */
    bool (*deliver)(void *owner, const Arrival *arrival);
    void *owner;
} Line;

/* Makes `context`. False if the system will not. */
bool line_open(Line *line);

/* Waits for the network or for lws_cancel_service, and does what is due. */
void line_serve(Line *line);
void line_close(Line *line);

Call *call_create(Line *line, int number, const CallDef *def);

/* Hands the call to its line. */
void call_start(Call *call);

void call_send(Line *line, int number, const char *text);
void call_close(Line *line, int number);
