/* WebSocket connections. libwebsockets does the handshake, reads, pings and closes, on sockets that
 * our own HTTP server hands it; each connection is a room's Viewer. */
#pragma once

#include <uv.h>

#include "rooms.h"

typedef struct Peers Peers;

/* NULL if libwebsockets cannot start. */
Peers *peers_create(uv_loop_t *loop, Rooms *rooms, Problem *problem);

/* Takes over a socket whose request asked for a WebSocket to `room`, with that Sec-WebSocket-Key.
 * `unread` is what came after the request. */
void peers_adopt(Peers *peers, int socket, const char *room, const char *key, const Buffer *unread);

/* Writes all that was sent since the last call: one system call for each connection. */
void peers_flush(Peers *peers);

/* Tells every connection that the server is going away. */
void peers_dismiss(Peers *peers);
bool peers_are_gone(const Peers *peers);

/* Drops whatever is left. Run the loop to its end between these two. */
void peers_stop(Peers *peers);
void peers_destroy(Peers *peers);
