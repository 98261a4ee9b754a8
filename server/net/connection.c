#include "connection.h"

#include <fcntl.h>
#include <http_parser.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "alloc.h"
#include "api_limits.h"

/* For a whole request to arrive, or a response to be taken. Longer than proxies keep a connection
 * idle, so that it is they who close it. */
#define PATIENCE_MILLISECONDS 130000

/* Closing with input unread would reset the connection, and could lose the last response. */
#define LINGER_MILLISECONDS 2000

/* No more requests are parsed while this much output waits, and a larger buffer is not kept. */
#define OUTPUT_BATCH_BYTES ((size_t)64 << 10)

static const char *const header_names[HEADER_COUNT] = {
    [HEADER_AUTHORIZATION] = "Authorization",
    [HEADER_EXPECT] = "Expect",
    [HEADER_IDEMPOTENCY_KEY] = "Idempotency-Key",
    [HEADER_UPGRADE] = "Upgrade",
    [HEADER_WEBSOCKET_KEY] = "Sec-WebSocket-Key",
    [HEADER_WEBSOCKET_VERSION] = "Sec-WebSocket-Version",
};

struct Connection {
    Request request; /* first, so that a request is its connection */
    Listener *listener;
    LIST_ENTRY(Connection) link;
    uv_tcp_t socket;
    uv_write_t write;
    uint64_t deadline;

    http_parser parser;
    Buffer input; /* read, and not yet parsed */
    Buffer header_name;
    Buffer *header_value; /* where the present header goes, or NULL */
    bool in_value;
    Problem problem;

    Buffer output;
    Buffer writing; /* what libuv is sending */

    bool complete; /* a whole request has come */
    bool handling; /* its response is owed */
    bool pumping;
    bool reading;
    bool input_ended;
    bool last_response; /* has been given */
    bool lingering;
    bool closed;
};

static void release(Connection *self) {
    LIST_REMOVE(self, link);
    Buffer *buffers[] = {&self->request.target, &self->request.body, &self->input,
                         &self->header_name,    &self->output,       &self->writing};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_finish(buffers[i]);
    for (int i = 0; i < HEADER_COUNT; i++)
        buffer_finish(&self->request.headers[i]);
    free(self);
}

static void on_closed(uv_handle_t *handle) {
    Connection *self = handle->data;
    self->closed = true;
    if (!self->handling)
        release(self);
}

static bool is_closing(const Connection *self) {
    return uv_is_closing((const uv_handle_t *)&self->socket);
}

static void close_now(Connection *self) {
    if (!is_closing(self))
        uv_close((uv_handle_t *)&self->socket, on_closed);
}

static void allow(Connection *self, uint64_t milliseconds) {
    self->deadline = uv_now(self->socket.loop) + milliseconds;
}

static int on_target(http_parser *parser, const char *bytes, size_t size) {
    buffer_append(&((Connection *)parser->data)->request.target, bytes, size);
    return 0;
}

static int on_header_name(http_parser *parser, const char *bytes, size_t size) {
    Connection *self = parser->data;
    if (self->in_value)
        buffer_truncate(&self->header_name, 0);
    self->in_value = false;
    buffer_append(&self->header_name, bytes, size);
    return 0;
}

static int on_header_value(http_parser *parser, const char *bytes, size_t size) {
    Connection *self = parser->data;
    if (!self->in_value) {
        self->header_value = NULL;
        for (int i = 0; i < HEADER_COUNT; i++)
            if (strcasecmp(self->header_name.data, header_names[i]) == 0)
                self->header_value = &self->request.headers[i];
        if (self->header_value)
            buffer_truncate(self->header_value, 0);
    }
    self->in_value = true;
    if (self->header_value)
        buffer_append(self->header_value, bytes, size);
    return 0;
}

/* Only a member's command can hold a mesh. */
static size_t body_limit(const Connection *self) {
    const Request *request = &self->request;
    bool is_command = request->headers[HEADER_AUTHORIZATION].size &&
                      strstr(buffer_text(&request->target), "/commands");
    return is_command ? LIMIT_MESH_BODY_BYTES : LIMIT_BODY_BYTES;
}

static int refuse_body(Connection *self) {
    problem_set(&self->problem, PROBLEM_TOO_LARGE, "the body is larger than the limit of %zu KiB",
                body_limit(self) / 1024);
    return -1;
}

static int on_head(http_parser *parser) {
    Connection *self = parser->data;
    for (Buffer *value = self->request.headers; value < self->request.headers + HEADER_COUNT;
         value++)
        while (value->size && strchr(" \t", value->data[value->size - 1]))
            buffer_truncate(value, value->size - 1);
    if (parser->content_length != ULLONG_MAX && parser->content_length > body_limit(self))
        return refuse_body(self);
    if (strcasecmp(buffer_text(&self->request.headers[HEADER_EXPECT]), "100-continue") == 0 &&
        parser->http_minor > 0)
        buffer_append_text(&self->output, "HTTP/1.1 100 Continue\r\n\r\n");
    return 0;
}

static int on_body(http_parser *parser, const char *bytes, size_t size) {
    Connection *self = parser->data;
    if (self->request.body.size + size > body_limit(self))
        return refuse_body(self);
    buffer_append(&self->request.body, bytes, size);
    return 0;
}

static int on_complete(http_parser *parser) {
    ((Connection *)parser->data)->complete = true;
    http_parser_pause(parser, 1);
    return 0;
}

static void await_request(Connection *self) {
    http_parser_init(&self->parser, HTTP_REQUEST);
    self->parser.data = self;
    self->complete = false;
    self->in_value = true;
    buffer_truncate(&self->request.target, 0);
    buffer_finish(&self->request.body);
    for (int i = 0; i < HEADER_COUNT; i++)
        buffer_finish(&self->request.headers[i]);
    allow(self, PATIENCE_MILLISECONDS);
}

static void explain_error(Connection *self, enum http_errno error) {
    if (error == HPE_HEADER_OVERFLOW)
        problem_set(&self->problem, PROBLEM_TOO_LARGE,
                    "the request's line and headers are larger than the limit of %d KiB",
                    LIMIT_HEAD_BYTES / 1024);
    else if (!self->problem.code)
        problem_set(&self->problem, PROBLEM_BAD_REQUEST,
                    "this is not valid HTTP/1.1 (%s); in a URL, write a space as %%20",
                    http_errno_description(error));
    self->request.problem = &self->problem;
}

/* Parses the input from `at`, up to the end of one request, which it hands over. */
static void parse(Connection *self, size_t *at) {
    static const http_parser_settings settings = {
        .on_url = on_target,
        .on_header_field = on_header_name,
        .on_header_value = on_header_value,
        .on_headers_complete = on_head,
        .on_body = on_body,
        .on_message_complete = on_complete,
    };
    http_parser *parser = &self->parser;
    *at += http_parser_execute(parser, &settings, self->input.data + *at, self->input.size - *at);
    if (!self->complete && HTTP_PARSER_ERRNO(parser) == HPE_OK)
        return;
    if (!self->complete)
        explain_error(self, HTTP_PARSER_ERRNO(parser));
    self->request.upgrades = parser->upgrade;
    if (parser->upgrade) {
        buffer_consume(&self->input, *at);
        *at = 0;
    }
    self->request.method = http_method_str(parser->method == HTTP_HEAD ? HTTP_GET : parser->method);
    self->handling = true;
    self->listener->def.handle(&self->request);
}

static void pump(Connection *self);

static void on_written(uv_write_t *write, int status) {
    Connection *self = write->handle->data;
    buffer_finish(&self->writing);
    if (status < 0)
        close_now(self);
    allow(self, PATIENCE_MILLISECONDS);
    pump(self);
}

static void flush(Connection *self) {
    if (!self->output.size || self->writing.size || is_closing(self))
        return;
    uv_stream_t *stream = (uv_stream_t *)&self->socket;
    int sent = uv_try_write(stream, &(uv_buf_t){self->output.data, self->output.size}, 1);
    size_t done = sent > 0 ? (size_t)sent : 0;
    if (done < self->output.size) {
        self->writing = self->output;
        self->output = (Buffer){0};
        uv_buf_t rest = {self->writing.data + done, self->writing.size - done};
        if (uv_write(&self->write, stream, &rest, 1, on_written) < 0)
            close_now(self);
    } else if (self->output.capacity > OUTPUT_BATCH_BYTES) {
        buffer_finish(&self->output);
    } else {
        buffer_truncate(&self->output, 0);
    }
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    *buffer = uv_buf_init(((Connection *)handle->data)->listener->read_buffer, READ_BUFFER_SIZE);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    Connection *self = stream->data;
    if (size == UV_EOF)
        self->input_ended = true;
    else if (size < 0)
        close_now(self);
    else if (!self->last_response)
        buffer_append(&self->input, buffer->base, (size_t)size);
    pump(self);
}

/* A client that sends faster than it is answered, or reads, is left to wait in its own kernel. */
static void pace_reading(Connection *self) {
    bool wanted = !self->input_ended && (self->last_response || self->input.size == 0);
    if (wanted && !self->reading)
        uv_read_start((uv_stream_t *)&self->socket, on_allocate, on_read);
    else if (!wanted && self->reading)
        uv_read_stop((uv_stream_t *)&self->socket);
    self->reading = wanted;
}

static void close_if_done(Connection *self) {
    if (self->handling || self->writing.size)
        return;
    if (self->input_ended) {
        close_now(self);
    } else if (self->last_response && !self->lingering) {
        int socket;
        if (uv_fileno((uv_handle_t *)&self->socket, &socket) == 0)
            shutdown(socket, SHUT_WR);
        self->lingering = true;
        allow(self, LINGER_MILLISECONDS);
    }
}

/* Does all that can be done now. Responses to pipelined requests leave in one write. */
static void pump(Connection *self) {
    if (self->pumping || is_closing(self))
        return;
    self->pumping = true;
    size_t at = 0;
    while (at < self->input.size && !self->handling && !self->last_response &&
           !self->writing.size && !is_closing(self)) {
        parse(self, &at);
        if (self->output.size >= OUTPUT_BATCH_BYTES)
            flush(self);
    }
    buffer_consume(&self->input, at);
    self->pumping = false;
    flush(self);
    if (!is_closing(self))
        pace_reading(self);
    if (!is_closing(self))
        close_if_done(self);
}

static const char *date_now(Listener *listener) {
    time_t now = time(NULL);
    struct tm parts;
    if (now != listener->date_second)
        strftime(listener->date, sizeof listener->date, "%a, %d %b %Y %H:%M:%S GMT",
                 gmtime_r(&now, &parts));
    listener->date_second = now;
    return listener->date;
}

static void write_response(Connection *self, const Response *response) {
    Buffer *out = &self->output;
    buffer_format(out, "HTTP/1.1 %d %s\r\nDate: %s\r\n", response->status,
                  http_status_str((enum http_status)response->status), date_now(self->listener));
    buffer_append_text(out, "Access-Control-Allow-Origin: *\r\n"
                            "Cache-Control: no-store\r\n"
                            "X-Content-Type-Options: nosniff\r\n");
    if (response->status != HTTP_STATUS_NO_CONTENT)
        buffer_format(out, "Content-Type: %s\r\nContent-Length: %zu\r\n", response->type,
                      response->size);
    if (response->headers)
        buffer_append_text(out, response->headers);
    if (self->last_response)
        buffer_append_text(out, "Connection: close\r\n");
    else if (self->parser.http_minor == 0)
        buffer_append_text(out, "Connection: keep-alive\r\n");
    buffer_append_text(out, "\r\n");
    if (self->parser.method != HTTP_HEAD)
        buffer_append(out, response->body, response->size);
}

void http_respond(Request *request, const Response *response) {
    Connection *self = (Connection *)request;
    self->handling = false;
    if (self->closed) {
        release(self);
        return;
    }
    self->last_response =
        request->problem || self->listener->stopping || !http_should_keep_alive(&self->parser);
    write_response(self, response);
    await_request(self);
    pump(self);
}

int http_hand_over(Request *request, Buffer *unread) {
    Connection *self = (Connection *)request;
    flush(self);
    int socket = -1;
    if (!self->writing.size && uv_fileno((uv_handle_t *)&self->socket, &socket) == 0)
        socket = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    buffer_append(unread, self->input.data, self->input.size);
    self->handling = false;
    close_now(self);
    return socket;
}

static Address address_of(const uv_tcp_t *socket) {
    struct sockaddr_storage peer = {0};
    int size = sizeof peer;
    uv_tcp_getpeername(socket, (struct sockaddr *)&peer, &size);
    Address address = {{[10] = 0xff, [11] = 0xff}};
    if (peer.ss_family == AF_INET6)
        memcpy(address.bytes, &((struct sockaddr_in6 *)&peer)->sin6_addr, sizeof address);
    else
        memcpy(address.bytes + sizeof address - sizeof(struct in_addr),
               &((struct sockaddr_in *)&peer)->sin_addr, sizeof(struct in_addr));
    return address;
}

void connection_accept(Listener *listener) {
    Connection *self = ALLOC(Connection, 1);
    self->listener = listener;
    LIST_INSERT_HEAD(&listener->connections, self, link);
    uv_tcp_init(listener->def.loop, &self->socket);
    self->socket.data = self;
    if (uv_accept((uv_stream_t *)&listener->socket, (uv_stream_t *)&self->socket) < 0) {
        close_now(self);
        return;
    }
    uv_tcp_nodelay(&self->socket, 1);
    self->request.context = listener->def.context;
    self->request.address = address_of(&self->socket);
    await_request(self);
    pace_reading(self);
}

void connections_sweep(Listener *listener, bool all) {
    uint64_t now = uv_now(listener->def.loop);
    Connection *self;
    LIST_FOREACH(self, &listener->connections, link) {
        bool is_idle = !self->handling && !self->writing.size;
        if (all || (is_idle && listener->stopping) || (!self->handling && now > self->deadline))
            close_now(self);
    }
}
