/* A client's session and the window's scene, against a server that may say anything. This file
 * stands in for the transport. Each line is one of:
 *
 *     {"status":200, …}    the body of an answer to the oldest HTTP call
 *     {"close":1001}       the WebSocket ends
 *     {"user":{…}}         the user sends that command
 *     anything else        a message on the WebSocket
 *
 * A "receipt" that is an object is signed first, with the key that "public_key" is set to. */
#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "fuzz.h"
#include "json_get.h"
#include "scene.h"
#include "transport.h"

#define MOST_CALLS 16
#define SECONDS_A_LINE 0.1

struct Transport {
    int last_call;
    int calls[MOST_CALLS]; /* over HTTP, oldest first */
    int call_count;
    int socket;
    bool socket_is_new;
    Arrival next; /* its `call` is 0 if there is none */
};

/* transport_create is handed nothing of the target's. */
static Transport wire;

Transport *transport_create(const Address *address, void (*wake)(void *context), void *context) {
    (void)address, (void)wake, (void)context;
    wire = (Transport){0};
    return &wire;
}

void transport_destroy(Transport *transport) {
    buffer_finish(&transport->next.bytes);
}

int transport_call(Transport *transport, const CallDef *def) {
    transport->last_call++;
    if (!def->method) {
        transport->socket = transport->last_call;
        transport->socket_is_new = true;
    } else if (transport->call_count < MOST_CALLS) {
        transport->calls[transport->call_count++] = transport->last_call;
    }
    return transport->last_call;
}

void transport_send(Transport *transport, int call, const char *text) {
    (void)transport, (void)call;
    cJSON *sent = cJSON_Parse(text);
    assert(sent);
    cJSON_Delete(sent);
}

void transport_close(Transport *transport, int call) {
    if (call == transport->socket)
        transport->socket = 0;
}

bool transport_take(Transport *transport, bool wait, Arrival *arrival) {
    (void)wait;
    if (transport->socket && transport->socket_is_new) {
        transport->socket_is_new = false;
        *arrival = (Arrival){ARRIVAL_OPENED, transport->socket};
        return true;
    }
    if (!transport->next.call)
        return false;
    *arrival = transport->next;
    transport->next = (Arrival){0};
    return true;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    return mutate_json_lines(data, size, most, seed);
}

static void append_json(Buffer *out, const cJSON *value) {
    char *text = alloc_checked(cJSON_PrintUnformatted(value));
    buffer_append_text(out, text);
    free(text);
}

static void sign_receipts(cJSON *value) {
    for (cJSON *child = value->child; child; child = child->next)
        sign_receipts(child);
    if (json_text_is(value, "public_key", ""))
        cJSON_ReplaceItemInObjectCaseSensitive(value, "public_key",
                                               cJSON_CreateString(signer_of_anything()));
    if (!cJSON_IsObject(json_get(value, "receipt")))
        return;
    Buffer header = {0}, payload = {0};
    buffer_format(&header, "{\"alg\":\"EdDSA\",\"kid\":\"%s\"}", signer_of_anything());
    append_json(&payload, json_get(value, "receipt"));
    char *receipt = sign_anything(&header, &payload);
    cJSON_ReplaceItemInObjectCaseSensitive(value, "receipt", cJSON_CreateString(receipt));
    free(receipt);
    buffer_finish(&header);
    buffer_finish(&payload);
}

static void arrive(cJSON *line, const Buffer *text, double now) {
    Arrival *next = &wire.next;
    buffer_finish(&next->bytes);
    *next = (Arrival){ARRIVAL_TEXT, wire.socket, now};
    if (line) {
        sign_receipts(line);
        append_json(&next->bytes, line);
    } else {
        buffer_append(&next->bytes, text->data, text->size);
    }
    if (json_get(line, "close")) {
        next->type = ARRIVAL_FAILED;
        next->status = (uint16_t)json_get_integer(line, "close", 0);
        problem_set(&next->problem, PROBLEM_UNAVAILABLE, "the connection was lost");
        wire.socket = 0;
    } else if (json_get(line, "status") && wire.call_count) {
        next->type = ARRIVAL_ANSWER;
        next->status = (uint16_t)json_get_integer(line, "status", 0);
        next->call = wire.calls[0];
        memmove(wire.calls, wire.calls + 1, --wire.call_count * sizeof *wire.calls);
    }
}

static void take_line(Session *session, const Buffer *text, double now) {
    cJSON *line = cJSON_Parse(buffer_text(text));
    Buffer command = {0};
    if (json_get(line, "user")) {
        append_json(&command, json_get(line, "user"));
        session_command(session, command.data);
    } else {
        arrive(line, text, now);
    }
    buffer_finish(&command);
    cJSON_Delete(line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    random_bytes_rewind();
    /* No folder can be made there, so the settings stay in memory. */
    Settings *settings = settings_open("/dev/null/settings");
    SessionDef def = {.settings = settings, .name = "Ana", .feed = FEED_FRAMES, .history = 10};
    address_parse("http://fuzz/r/room", &def.address, &(Problem){0});
    Session *session = session_create(&def);
    Scene *scene = ALLOC(Scene, 1);
    scene_init(scene);
    Buffer text = {0};
    for (Input input = {data, size}; input_line(&input, &text);) {
        take_line(session, &text, scene->now);
        for (Notice notice; session_poll(session, &notice);) {
            scene_notice(scene, &notice);
            if (notice.type == NOTICE_QUESTION)
                session_answer(session, "yes");
            if (notice.type == NOTICE_REFUSED || notice.type == NOTICE_ENDED)
                assert(notice.problem.code);
        }
        scene_advance(scene, scene->now + SECONDS_A_LINE);
    }
    buffer_finish(&text);
    scene_finish(scene);
    free(scene);
    session_destroy(session);
    settings_close(settings);
    return 0;
}
