/* HTTP requests and WebSockets to one server, with or without TLS, on a thread of their own.
 * Call everything from one other thread. */
#pragma once

#include "address.h"
#include "buffer.h"

typedef struct Transport Transport;

typedef struct {
    const char *method; /* NULL opens a WebSocket */
    const char *path;   /* below the address's prefix, and already escaped */
    const char *token;  /* this and the next two may be NULL */
    const char *key;    /* the Idempotency-Key */
    const char *body;
    double delay; /* seconds to wait first */
} CallDef;

typedef enum {
    ARRIVAL_ANSWER, /* an HTTP `status` and body */
    ARRIVAL_OPENED,
    ARRIVAL_TEXT,
    ARRIVAL_BINARY,
    ARRIVAL_FAILED, /* `problem`; for a WebSocket, `status` is its close code or 0 */
} ArrivalType;

/* An answer or a failure is the last that comes of a call. */
typedef struct {
    ArrivalType type;
    int call;
    double time;
    int status;
    Buffer bytes; /* the receiver's to finish */
    Problem problem;
} Arrival;

/* `wake`, unless NULL, is called from the other thread when an arrival finds the queue empty. */
Transport *transport_create(const Address *address, void (*wake)(void *context), void *context);
void transport_destroy(Transport *transport);

/* Returns the call's number, above 0. */
int transport_call(Transport *transport, const CallDef *def);

/* Both do nothing to a call that has ended. What a closed call had received may still arrive. */
void transport_send(Transport *transport, int call, const char *text);
void transport_close(Transport *transport, int call);

/* The oldest arrival. False if there is none and `wait` is false. */
bool transport_take(Transport *transport, bool wait, Arrival *arrival);
