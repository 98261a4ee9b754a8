/* WebSocket connections. libwebsockets does the handshake, reads and closes, on sockets that
 * our own HTTP server hands it; each connection is a room's Viewer. */
#pragma once

#include <uv.h>

#include "crowd.h"
#include "rooms.h"

typedef struct Peers Peers;

typedef struct {
    uv_loop_t *loop;
    Rooms *rooms;
    Crowd *crowd;
    bool limits_rates;
} PeersDef;

/* NULL if libwebsockets cannot start. */
Peers *peers_create(const PeersDef *def, Problem *problem);

/* A socket whose request asked for a WebSocket. */
typedef struct {
    int socket;
    Address address;
    const char *room;
    const char *key;      /* its Sec-WebSocket-Key */
    const Buffer *unread; /* what came after the request */
} Upgrade;

/* Takes over the socket. */
void peers_adopt(Peers *peers, const Upgrade *upgrade);

/* Writes all that was sent since the last call: one system call for each connection. */
void peers_flush(Peers *peers);

/* Tells every connection that the server is going away. */
void peers_dismiss(Peers *peers);
bool peers_are_gone(const Peers *peers);

/* Drops whatever is left. Run the loop to its end between these two. */
void peers_stop(Peers *peers);
void peers_destroy(Peers *peers);
