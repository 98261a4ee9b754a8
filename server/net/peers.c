#include "peers.h"

#include <libwebsockets.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "alloc.h"
#include "api_limits.h"
#include "monotonic.h"
#include "throttle.h"
#include "viewer.h"

/* Each peer is visited this often, in turn. The first visit is the deadline for `hello`. A timer
 * for each would do, but libwebsockets walks a list of all its timers to set one. */
#define VISIT_SECONDS LIMIT_HELLO_SECONDS

/* Since its last pong: 20 s to a ping, and 50 s until the other end is taken to be gone. */
#define PING_VISITS (20 / VISIT_SECONDS)
#define SILENT_VISITS (50 / VISIT_SECONDS)

#define CLOSING_SECONDS 10

/* A piece of a message counts as one, and as one more for each this many bytes: parsing those takes
 * about as long. */
#define BYTES_PER_MESSAGE 1024.0

/* Longer than a flooding connection must wait, which leaves others at its address some credit. */
#define MIN_PAUSE_SECONDS 0.05

/* libwebsockets would otherwise send 4 KB at a time. */
#define MAX_WRITE_BYTES (1 << 20)

/* A larger output buffer is not kept between writes. */
#define KEPT_BUFFER_BYTES 4096

/* From RFC 6455, section 5.2. */
enum { FINAL_TEXT = 0x81, FINAL_BINARY = 0x82, FINAL_CLOSE = 0x88, FINAL_PING = 0x89 };
enum { LENGTH_16_BITS = 126, LENGTH_64_BITS = 127 };

typedef struct Peer {
    Peers *peers;
    struct lws *socket;
    Viewer *viewer;
    Address address;
    Guest guest;
    Buffer input;     /* the pieces of a message so far */
    Buffer output;    /* empty, or LWS_PRE spare bytes and then whole frames */
    size_t choking;   /* the size of the last write, if the socket has not taken all of it */
    size_t set_aside; /* by the viewer */
    bool paused;      /* for its address's rate */
    bool listed;      /* among those to flush */
    bool closing;     /* our close frame is in the output, or has left */
    int silent_visits;
    double visit_due;
    TAILQ_ENTRY(Peer) link;
    LIST_ENTRY(Peer) flush_link;
} Peer;

struct Peers {
    PeersDef def;
    Metrics *metrics;
    Throttle *messages; /* NULL with the rate limits off */
    struct lws_context *context;
    struct lws_vhost *vhost;
    void *loops[1];
    uv_timer_t visitor;
    TAILQ_HEAD(, Peer) all; /* in the order of their next visits */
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

static void take_stock(Peer *peer) {
    guest_hold_bytes(&peer->guest,
                     peer->input.size + peer->output.size + peer->choking + peer->set_aside);
}

/* libwebsockets then finds the socket dead, and closes it in its own time. */
static void evict(Guest *guest) {
    Peer *peer = OWNER_OF(guest, Peer, guest);
    int socket = lws_get_socket_fd(peer->socket);
    setsockopt(socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    shutdown(socket, SHUT_RDWR);
    peer->closing = true;
    buffer_finish(&peer->input);
    buffer_finish(&peer->output);
    viewer_lose(peer->viewer);
    lws_set_timeout(peer->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    lws_cancel_service(peer->peers->context);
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
    take_stock(peer);
}

static void send_message(void *peer, bool binary, const char *bytes, size_t size) {
    send_frame(peer, binary ? FINAL_BINARY : FINAL_TEXT, bytes, size);
}

static size_t backlog(void *context) {
    const Peer *peer = context;
    return peer->choking ? peer->output.size : 0;
}

static void set_aside(void *context, size_t bytes) {
    Peer *peer = context;
    peer->set_aside = bytes;
    take_stock(peer);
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
    if (peer->closing)
        return;
    peer->closing = true;
    lws_set_timeout(peer->socket, PENDING_TIMEOUT_USER_OK, CLOSING_SECONDS);
    /* A time-out set from outside libwebsockets is not seen until it wakes. */
    lws_cancel_service(peer->peers->context);
}

/* libwebsockets keeps whatever the socket does not take, and sends it before anything else. */
static void flush(Peer *peer) {
    if (peer->choking)
        return;
    Buffer *output = &peer->output;
    size_t size = output->size ? output->size - LWS_PRE : 0;
    peer->peers->metrics->bytes_sent += size;
    bool failed =
        size && lws_write(peer->socket, (uint8_t *)output->data + LWS_PRE, size, LWS_WRITE_RAW) < 0;
    if (output->capacity > KEPT_BUFFER_BYTES)
        buffer_finish(output);
    buffer_truncate(output, 0);
    peer->choking = lws_partial_buffered(peer->socket) ? size + 1 : 0;
    take_stock(peer);
    if (failed)
        close_peer(peer, CLOSE_GOING_AWAY, "");
    else if (peer->choking)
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
    peer->choking = 0;
    flush(peer);
}

/* An address that sends too fast is not refused, which would take a parse too, but read slowly. */
static void pace(Peer *peer, size_t size) {
    Throttle *throttle = peer->peers->messages;
    if (!throttle)
        return;
    Account account = {peer->address};
    double now = monotonic_seconds();
    throttle_spend(throttle, account, 1 + (double)size / BYTES_PER_MESSAGE, now);
    double wait = throttle_wait(throttle, account, now);
    if (wait == 0 || peer->paused || !viewer_has_said_hello(peer->viewer))
        return;
    peer->paused = true;
    lws_rx_flow_control(peer->socket, 0);
    lws_set_timer_usecs(peer->socket, (lws_usec_t)((wait + MIN_PAUSE_SECONDS) * LWS_USEC_PER_SEC));
    lws_cancel_service(peer->peers->context);
}

static void on_timer(Peer *peer) {
    if (peer->paused)
        lws_rx_flow_control(peer->socket, 1);
    peer->paused = false;
}

static void visit(Peer *peer) {
    viewer_hello_is_due(peer->viewer);
    if (++peer->silent_visits == PING_VISITS)
        send_frame(peer, FINAL_PING, "?", 1);
    if (peer->silent_visits == SILENT_VISITS) {
        lws_set_timeout(peer->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
        lws_cancel_service(peer->peers->context);
    }
}

static void line_up(Peer *peer) {
    peer->visit_due = monotonic_seconds() + VISIT_SECONDS;
    TAILQ_INSERT_TAIL(&peer->peers->all, peer, link);
}

static void visit_those_due(uv_timer_t *timer) {
    Peers *peers = OWNER_OF(timer, Peers, visitor);
    for (Peer *peer; (peer = TAILQ_FIRST(&peers->all));) {
        double wait = peer->visit_due - monotonic_seconds();
        if (wait > 0) {
            uv_timer_start(timer, visit_those_due, (uint64_t)(wait * 1000) + 1, 0);
            return;
        }
        TAILQ_REMOVE(&peers->all, peer, link);
        line_up(peer);
        visit(peer);
    }
}

static void on_receive(Peer *peer, const char *bytes, size_t size) {
    Problem problem = {0};
    peer->peers->metrics->bytes_received += size;
    pace(peer, size);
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
    if (lws_is_final_fragment(peer->socket)) {
        /* Taken out first, since an answer could get this connection evicted. */
        Buffer message = peer->input;
        peer->input = (Buffer){0};
        viewer_receive(peer->viewer, message.data, message.size);
        buffer_finish(&message);
        guest_engage(&peer->guest, true);
    }
    take_stock(peer);
}

/* The path is as peers_adopt wrote it. */
static void on_open(Peer *peer, struct lws *socket) {
    Peers *peers = lws_context_user(lws_get_context(socket));
    char path[1 + sizeof(AddressText) + ROOM_ID_SIZE + 1] = "/";
    lws_hdr_copy(socket, path, sizeof path, WSI_TOKEN_GET_URI);
    char *room = path + 1;
    *peer = (Peer){.peers = peers, .socket = socket, .guest.evict = evict};
    address_of_forwarded(strsep(&room, "/"), &peer->address);
    peer->viewer = viewer_create(peers->def.rooms, room ? room : "", peer->address,
                                 (Outlet){send_message, backlog, set_aside, close_peer, peer});
    line_up(peer);
    if (!uv_is_active((uv_handle_t *)&peers->visitor))
        uv_timer_start(&peers->visitor, visit_those_due, 0, 0);
    peers->metrics->websockets++;
    crowd_enter(peers->def.crowd, &peer->guest, peer->address);
}

static void on_close(Peer *peer) {
    guest_leave(&peer->guest);
    peer->peers->metrics->websockets--;
    viewer_destroy(peer->viewer);
    unlist(peer);
    TAILQ_REMOVE(&peer->peers->all, peer, link);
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
    else if (reason == LWS_CALLBACK_RECEIVE_PONG)
        peer->silent_visits = 0;
    else if (reason == LWS_CALLBACK_SERVER_WRITEABLE)
        on_writable(peer);
    else if (reason == LWS_CALLBACK_TIMER && peer && peer->viewer)
        on_timer(peer);
    else if (reason == LWS_CALLBACK_CLOSED && peer && peer->viewer)
        on_close(peer);
    return 0;
}

Peers *peers_create(const PeersDef *def, Problem *problem) {
    static const struct lws_protocols protocols[] = {
        {"diecast", on_event, sizeof(Peer), .tx_packet_size = MAX_WRITE_BYTES}, {0}};
    static const lws_retry_bo_t no_pings = {0};
    /* It logs an error for every socket that it adopts. */
    lws_set_log_level(0, NULL);
    Peers *peers = ALLOC(Peers, 1);
    *peers = (Peers){*def, rooms_metrics(def->rooms), .loops = {def->loop}};
    if (def->limits_rates)
        peers->messages =
            throttle_create((RateLimit){LIMIT_MESSAGES_PER_SECOND, LIMIT_MESSAGE_BURST});
    struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_VALIDATE_UTF8 | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .foreign_loops = peers->loops,
        .retry_and_idle_policy = &no_pings,
        .pcontext = &peers->context,
        .user = peers,
        .uid = -1,
        .gid = -1,
    };
    peers->context = lws_create_context(&info);
    peers->vhost = peers->context ? lws_create_vhost(peers->context, &info) : NULL;
    if (peers->vhost) {
        TAILQ_INIT(&peers->all);
        uv_timer_init(def->loop, &peers->visitor);
        return peers;
    }
    peers_destroy(peers);
    problem_set(problem, PROBLEM_UNAVAILABLE,
                "libwebsockets cannot start: is its libuv plugin (libwebsockets-evlib-uv) there?");
    return NULL;
}

/* The request is written afresh, so that libwebsockets' own HTTP parser sees nothing unusual. */
void peers_adopt(Peers *peers, const Upgrade *upgrade) {
    const char *room = upgrade->room;
    bool is_plain =
        strlen(room) < ROOM_ID_SIZE && !room[strspn(room, "0123456789"
                                                          "abcdefghijklmnopqrstuvwxyz")];
    Buffer request = {0};
    buffer_format(
        &request,
        "GET /%s/%s HTTP/1.1\r\nHost: diecast\r\nConnection: Upgrade\r\n"
        "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\n\r\n",
        address_text(upgrade->address).text, is_plain ? room : "", upgrade->key);
    buffer_append(&request, upgrade->unread->data, upgrade->unread->size);
    lws_adopt_socket_vhost_readbuf(peers->vhost, upgrade->socket, request.data, request.size);
    lws_cancel_service(peers->context);
    buffer_finish(&request);
}

void peers_dismiss(Peers *peers) {
    Peer *peer;
    TAILQ_FOREACH(peer, &peers->all, link) {
        close_peer(peer, CLOSE_GOING_AWAY, "the server is stopping");
    }
}

bool peers_are_gone(const Peers *peers) {
    return TAILQ_EMPTY(&peers->all);
}

void peers_stop(Peers *peers) {
    uv_close((uv_handle_t *)&peers->visitor, NULL);
    lws_context_destroy(peers->context);
}

/* On a loop that is not its own, a context must be destroyed twice. */
void peers_destroy(Peers *peers) {
    if (peers->context)
        lws_context_destroy(peers->context);
    throttle_destroy(peers->messages);
    free(peers);
}
