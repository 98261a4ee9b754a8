/* HTTP/1.1 over libuv: connections, keep-alive and pipelining. A connection hands over one request
 * at a time, and takes no more until that one's response is on its way. */
#pragma once

#include <uv.h>

#include "buffer.h"
#include "problem.h"

/* The headers that anything reads. */
typedef enum {
    HEADER_AUTHORIZATION,
    HEADER_EXPECT,
    HEADER_IDEMPOTENCY_KEY,
    HEADER_UPGRADE,
    HEADER_WEBSOCKET_KEY,
    HEADER_WEBSOCKET_VERSION,
    HEADER_COUNT,
} Header;

/* An IPv6 address, or an IPv4 address mapped into one. */
typedef struct {
    uint8_t bytes[16];
} Address;

/* Good until it is responded to. */
typedef struct {
    void *context;                /* the listener's */
    const char *method;           /* HEAD is given as GET */
    Buffer target;                /* the path and query, as sent */
    Buffer headers[HEADER_COUNT]; /* `data` is NULL for one that was not sent */
    Buffer body;
    bool upgrades; /* it has both `Upgrade` and `Connection: Upgrade` */
    Address address;
    const Problem *problem; /* if not NULL it could not be read, and the connection will close */
} Request;

typedef struct {
    int status;
    const char *type;    /* or NULL */
    const char *headers; /* NULL, or whole lines */
    const char *body;
    size_t size;
} Response;

typedef struct Listener Listener;

typedef struct {
    uv_loop_t *loop;
    const char *host;
    int port;
    void (*handle)(
        Request *request); /* must lead to http_respond or http_hand_over, now or later */
    void *context;
} ListenerDef;

/* NULL if it cannot listen there. The loop must still run afterwards, to release everything. */
Listener *listener_create(const ListenerDef *def, Problem *problem);

/* Where it listens. */
struct sockaddr_storage listener_address(const Listener *listener);

/* Accepts no more, and closes each connection once it has its response, or with `hurry` at once. */
void listener_stop(Listener *listener, bool hurry);
bool listener_is_empty(const Listener *listener);

/* Only once it is stopped and empty. */
void listener_destroy(Listener *listener);

void http_respond(Request *request, const Response *response);

/* Ends HTTP on the connection of a request that `upgrades`. Returns the socket, or -1, and appends
 * to `unread` whatever came after the request. */
int http_hand_over(Request *request, Buffer *unread);
