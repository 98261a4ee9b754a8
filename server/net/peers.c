#include "peers.h"

#include <libwebsockets.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "alloc.h"
#include "api_limits.h"
#include "viewer.h"

#define PING_SECONDS 20
#define SILENCE_SECONDS 50 /* then the other end is taken to be gone */
#define CLOSING_SECONDS 10

/* The kernel takes no more than this unsent, so that a slow client is seen to be slow, and gets
 * fresh frames instead of a queue of stale ones. */
#define UNSENT_BYTES (64 * 1024)

/* libwebsockets would otherwise send 4 KB at a time. */
#define MAX_WRITE_BYTES (1 << 20)

/* A larger output buffer is not kept between writes. */
#define KEPT_BUFFER_BYTES 4096

/* From RFC 6455, section 5.2. */
enum { FINAL_TEXT = 0x81, FINAL_BINARY = 0x82, FINAL_CLOSE = 0x88 };
enum { LENGTH_16_BITS = 126, LENGTH_64_BITS = 127 };

typedef struct Peer {
    Peers *peers;
    struct lws *socket;
    Viewer *viewer;
    Buffer input;  /* the pieces of a message so far */
    Buffer output; /* empty, or LWS_PRE spare bytes and then whole frames */
    bool choked;   /* the socket has not taken all of the last write */
    bool listed;   /* among those to flush */
    bool closing;  /* our close frame is in the output, or has left */
    LIST_ENTRY(Peer) link;
    LIST_ENTRY(Peer) flush_link;
} Peer;

struct Peers {
    Rooms *rooms;
    struct lws_context *context;
    struct lws_vhost *vhost;
    void *loops[1];
    LIST_HEAD(, Peer) all;
    LIST_HEAD(, Peer) to_flush;
};

static void list_to_flush(Peer *peer) {
    if (!peer->listed)
        LIST_INSERT_HEAD(&peer->peers->to_flush, peer, flush_link);
    peer->listed = true;
}

static void unlist(Peer *peer) {
    if (peer->listed)
        LIST_REMOVE(peer, flush_link);
    peer->listed = false;
}

/* Framed here, because lws_write takes one message a call, and a tick has many. */
static void send_frame(Peer *peer, uint8_t kind, const char *bytes, size_t size) {
    static const char spare[LWS_PRE];
    if (peer->closing)
        return;
    if (!peer->output.size)
        buffer_append(&peer->output, spare, sizeof spare);
    uint8_t head[2 + sizeof(uint64_t)] = {kind};
    size_t length_bytes = size < LENGTH_16_BITS ? 0 : size <= UINT16_MAX ? 2 : sizeof(uint64_t);
    head[1] = !length_bytes ? (uint8_t)size : length_bytes == 2 ? LENGTH_16_BITS : LENGTH_64_BITS;
    for (size_t i = 0; i < length_bytes; i++)
        head[2 + i] = (uint8_t)((uint64_t)size >> 8 * (length_bytes - 1 - i));
    buffer_append(&peer->output, head, 2 + length_bytes);
    buffer_append(&peer->output, bytes, size);
    list_to_flush(peer);
}

static void send_message(void *peer, bool binary, const char *bytes, size_t size) {
    send_frame(peer, binary ? FINAL_BINARY : FINAL_TEXT, bytes, size);
}

static size_t backlog(void *context) {
    const Peer *peer = context;
    return peer->choked ? peer->output.size : 0;
}

/* The close frame is ours too: on libuv, libwebsockets 4.1 drops the socket before sending its own.
 * The socket stays open for the answer, since closing it with input unread would reset it. */
static void close_peer(void *context, int code, const char *reason) {
    Peer *peer = context;
    if (peer->closing)
        return;
    Buffer payload = {0};
    buffer_append(&payload, &(uint16_t){htons((uint16_t)code)}, sizeof(uint16_t));
    buffer_append_text(&payload, reason);
    send_frame(peer, FINAL_CLOSE, payload.data, payload.size);
    buffer_finish(&payload);
    peer->closing = true;
    lws_set_timeout(peer->socket, PENDING_TIMEOUT_USER_OK, CLOSING_SECONDS);
    /* A time-out set from outside libwebsockets is not seen until it wakes. */
    lws_cancel_service(peer->peers->context);
}

/* libwebsockets keeps whatever the socket does not take, and sends it before anything else. */
static void flush(Peer *peer) {
    if (peer->choked)
        return;
    Buffer *output = &peer->output;
    if (output->size && lws_write(peer->socket, (uint8_t *)output->data + LWS_PRE,
                                  output->size - LWS_PRE, LWS_WRITE_RAW) < 0)
        close_peer(peer, CLOSE_GOING_AWAY, "");
    if (output->capacity > KEPT_BUFFER_BYTES)
        buffer_finish(output);
    buffer_truncate(output, 0);
    peer->choked = lws_partial_buffered(peer->socket);
    if (peer->choked)
        lws_callback_on_writable(peer->socket);
    else
        viewer_drained(peer->viewer);
}

void peers_flush(Peers *peers) {
    for (Peer *peer; (peer = LIST_FIRST(&peers->to_flush));) {
        unlist(peer);
        flush(peer);
    }
}

static void on_writable(Peer *peer) {
    peer->choked = false;
    flush(peer);
}

static void on_receive(Peer *peer, const char *bytes, size_t size) {
    Problem problem = {0};
    if (peer->closing)
        return;
    if (lws_frame_is_binary(peer->socket))
        problem_set(&problem, PROBLEM_BAD_REQUEST, "send JSON in text messages, not binary ones");
    else if (peer->input.size + size > viewer_message_limit(peer->viewer))
        problem_set(&problem, PROBLEM_TOO_LARGE, "the message is larger than the limit of %zu KiB",
                    viewer_message_limit(peer->viewer) / 1024);
    if (problem.code) {
        viewer_refuse(peer->viewer, &problem);
        return;
    }
    buffer_append(&peer->input, bytes, size);
    if (!lws_is_final_fragment(peer->socket))
        return;
    viewer_receive(peer->viewer, peer->input.data, peer->input.size);
    buffer_finish(&peer->input);
}

static void on_open(Peer *peer, struct lws *socket) {
    Peers *peers = lws_context_user(lws_get_context(socket));
    char path[1 + ROOM_ID_SIZE] = "/";
    lws_hdr_copy(socket, path, sizeof path, WSI_TOKEN_GET_URI);
    *peer = (Peer){.peers = peers, .socket = socket};
    peer->viewer =
        viewer_create(peers->rooms, path + 1, (Outlet){send_message, backlog, close_peer, peer});
    LIST_INSERT_HEAD(&peers->all, peer, link);
    lws_set_timer_usecs(socket, LIMIT_HELLO_SECONDS * LWS_USEC_PER_SEC);
}

static void on_close(Peer *peer) {
    viewer_destroy(peer->viewer);
    unlist(peer);
    LIST_REMOVE(peer, link);
    buffer_finish(&peer->input);
    buffer_finish(&peer->output);
    peer->viewer = NULL;
}

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *user, void *bytes,
                    size_t size) {
    Peer *peer = user;
    if (reason == LWS_CALLBACK_HTTP)
        return -1;
    if (reason == LWS_CALLBACK_WS_PEER_INITIATED_CLOSE)
        return peer->closing ? -1 : 0;
    if (reason == LWS_CALLBACK_ESTABLISHED)
        on_open(peer, socket);
    else if (reason == LWS_CALLBACK_RECEIVE)
        on_receive(peer, bytes, size);
    else if (reason == LWS_CALLBACK_SERVER_WRITEABLE)
        on_writable(peer);
    else if (reason == LWS_CALLBACK_TIMER && peer && peer->viewer)
        viewer_hello_is_due(peer->viewer);
    else if (reason == LWS_CALLBACK_CLOSED && peer && peer->viewer)
        on_close(peer);
    return 0;
}

Peers *peers_create(uv_loop_t *loop, Rooms *rooms, Problem *problem) {
    static const struct lws_protocols protocols[] = {
        {"diecast", on_event, sizeof(Peer), .tx_packet_size = MAX_WRITE_BYTES}, {0}};
    static const lws_retry_bo_t pings = {.secs_since_valid_ping = PING_SECONDS,
                                         .secs_since_valid_hangup = SILENCE_SECONDS};
    /* It logs an error for every socket that it adopts. */
    lws_set_log_level(0, NULL);
    Peers *peers = ALLOC(Peers, 1);
    *peers = (Peers){.rooms = rooms, .loops = {loop}};
    struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_VALIDATE_UTF8 | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .foreign_loops = peers->loops,
        .retry_and_idle_policy = &pings,
        .pcontext = &peers->context,
        .user = peers,
        .uid = -1,
        .gid = -1,
    };
    peers->context = lws_create_context(&info);
    peers->vhost = peers->context ? lws_create_vhost(peers->context, &info) : NULL;
    if (peers->vhost)
        return peers;
    peers_destroy(peers);
    problem_set(problem, PROBLEM_UNAVAILABLE,
                "libwebsockets cannot start: is its libuv plugin (libwebsockets-evlib-uv) there?");
    return NULL;
}

/* The request is written afresh, so that libwebsockets' own HTTP parser sees nothing unusual. */
void peers_adopt(Peers *peers, int socket, const char *room, const char *key,
                 const Buffer *unread) {
    setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){UNSENT_BYTES}, sizeof(int));
    bool is_plain =
        strlen(room) < ROOM_ID_SIZE && !room[strspn(room, "0123456789"
                                                          "abcdefghijklmnopqrstuvwxyz")];
    Buffer request = {0};
    buffer_format(
        &request,
        "GET /%s HTTP/1.1\r\nHost: diecast\r\nConnection: Upgrade\r\n"
        "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\n\r\n",
        is_plain ? room : "", key);
    buffer_append(&request, unread->data, unread->size);
    lws_adopt_socket_vhost_readbuf(peers->vhost, socket, request.data, request.size);
    lws_cancel_service(peers->context);
    buffer_finish(&request);
}

void peers_dismiss(Peers *peers) {
    Peer *peer;
    LIST_FOREACH(peer, &peers->all, link) {
        close_peer(peer, CLOSE_GOING_AWAY, "the server is stopping");
    }
}

bool peers_are_gone(const Peers *peers) {
    return LIST_EMPTY(&peers->all);
}

void peers_stop(Peers *peers) {
    lws_context_destroy(peers->context);
}

/* On a loop that is not its own, a context must be destroyed twice. */
void peers_destroy(Peers *peers) {
    if (peers->context)
        lws_context_destroy(peers->context);
    free(peers);
}
