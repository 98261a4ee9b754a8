/* How long 1d20 takes in one room while another throws 1000d6 again and again, and a third stirs a
 * full table.
 *
 *     bench_neighbours PATH/diecast-server
 */
#include <err.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "alloc.h"
#include "child.h"
#include "figure.h"
#include "link.h"
#include "monotonic.h"

#define PROBES 1000
#define PROBE_PERIOD 0.02

/* More than the server has threads to throw with. */
#define BIG_ROLLERS 3

#define SOLIDS 500
#define COLUMNS 25
#define SPACING 0.045
#define STIR_RADIUS 0.3
#define STIR_RADIANS_PER_FRAME 0.04

/* A member who takes binary frames, and sends a command after each message of some kind. */
typedef struct {
    Link link;
    pthread_t thread;
    atomic_long count; /* of big rolls, or of the table's frames */
    atomic_bool done;
} Neighbour;

static Message next_message(Link *link) {
    Message message;
    while (!link_take_message(link, &message))
        link_read(link);
    return message;
}

static bool has_type(Message message, const char *type) {
    static const char start[] = "{\"type\":\"";
    return !message.is_binary && strncmp(message.bytes + strlen(start), type, strlen(type)) == 0;
}

static void send_taken(Link *link, char *text) {
    link_send(link, text);
    free(text);
}

static void command(Link *link, char *text) {
    send_taken(link, text);
    for (Message message; !has_type(message = next_message(link), "reply");)
        if (has_type(message, "error"))
            errx(EXIT_FAILURE, "a command was answered with %.*s", (int)message.size,
                 message.bytes);
}

static Link enter(Host host, const Seat *seat) {
    Link link = link_open(host.port);
    char *path = alloc_format("/v1/rooms/%s/ws", seat->room);
    link_upgrade(&link, path);
    free(path);
    send_taken(&link, alloc_format("{\"type\":\"hello\",\"token\":\"%s\"}", seat->token));
    return link;
}

static void *roll_big(void *argument) {
    Neighbour *self = argument;
    for (; !self->done; self->count++)
        command(&self->link, alloc_string("{\"type\":\"roll\",\"notation\":\"1000d6\"}"));
    return NULL;
}

/* Every solid and cloth particle that a table may have. The first solid is a ball in a hand. */
static void fill_table(Link *link) {
    static const char *const shapes[] = {"box", "d20", "cylinder", "d6"};
    command(link, alloc_string("{\"type\":\"prop.add\",\"shape\":\"sphere\",\"size\":[0.1,0.1,0.1],"
                               "\"position\":[0,0.3,0]}"));
    command(link, alloc_string("{\"type\":\"grab\",\"id\":1,\"point\":[0,0.3,0]}"));
    for (int i = 1; i < SOLIDS; i++) {
        int column = i % COLUMNS - COLUMNS / 2, row = i / COLUMNS - SOLIDS / COLUMNS / 2;
        command(link, alloc_format("{\"type\":\"prop.add\",\"shape\":\"%s\","
                                   "\"size\":[0.03,0.03,0.03],\"position\":[%g,0.02,%g]}",
                                   shapes[i % COUNT_OF(shapes)], column * SPACING, row * SPACING));
    }
    command(link,
            alloc_string("{\"type\":\"cloth.add\",\"size\":[0.8,0.8],\"resolution\":[128,128],"
                         "\"position\":[0,0.5,0],\"pins\":[0,127]}"));
}

static void *stir(void *argument) {
    Neighbour *self = argument;
    while (!self->done) {
        if (!next_message(&self->link).is_binary)
            continue;
        double angle = STIR_RADIANS_PER_FRAME * (double)self->count++;
        send_taken(&self->link, alloc_format("{\"type\":\"move\",\"point\":[%g,0.055,%g]}",
                                             STIR_RADIUS * cos(angle), STIR_RADIUS * sin(angle)));
    }
    return NULL;
}

static int ascending(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Each is timed from when it was due, so that one stall counts against every roll that it holds up.
 * Returns the 99th percentile. */
static double probe(Host host, const char *title) {
    Link link = link_open(host.port);
    Seat seat = link_make_room(&link);
    char *path = alloc_format("/v1/rooms/%s/rolls", seat.room);
    double milliseconds[PROBES], start = monotonic_seconds();
    for (int i = 0; i < PROBES; i++) {
        double due = start + i * PROBE_PERIOD, early = due - monotonic_seconds();
        if (early > 0) {
            usleep((useconds_t)(early * 1e6));
            due = monotonic_seconds();
        }
        link_ask(&link, path, seat.token, "{\"notation\":\"1d20\"}");
        for (Message answer; !link_take_answer(&link, &answer);)
            link_read(&link);
        milliseconds[i] = 1000 * (monotonic_seconds() - due);
    }
    free(path);
    link_close(&link);
    qsort(milliseconds, PROBES, sizeof *milliseconds, ascending);
    double percentile_99 = milliseconds[PROBES * 99 / 100];
    printf("1d20 %s: %.1f ms at the median, %.1f at the 99th percentile and %.1f at worst\n", title,
           milliseconds[PROBES / 2], percentile_99, milliseconds[PROBES - 1]);
    return percentile_99;
}

int main(int argc, char **argv) {
    if (argc != 2)
        errx(EXIT_FAILURE, "name the diecast-server to run");
    Host host = host_start(argv[1], 2);
    probe(host, "alone");

    Link desk = link_open(host.port);
    Seat table_gm = link_make_room(&desk), big_gm = link_make_room(&desk);
    Neighbour neighbours[1 + BIG_ROLLERS] = {{enter(host, &table_gm)}};
    Neighbour *table = &neighbours[0];
    for (int i = 1; i <= BIG_ROLLERS; i++) {
        Seat seat = link_join(&desk, &big_gm, "player");
        neighbours[i].link = enter(host, &seat);
    }
    link_close(&desk);
    fill_table(&table->link);

    double start = monotonic_seconds(), used = host_cpu_seconds(host);
    for (Neighbour *each = neighbours; each <= neighbours + BIG_ROLLERS; each++)
        pthread_create(&each->thread, NULL, each == table ? stir : roll_big, each);
    double percentile_99 = probe(host, "beside them");
    double seconds = monotonic_seconds() - start;
    long big_rolls = 0;
    for (int i = 1; i <= BIG_ROLLERS; i++)
        big_rolls += neighbours[i].count;
    printf("in those %.0f s: %ld rolls of 1000d6, %ld frames of the table, and %.2f cores used\n",
           seconds, big_rolls, (long)table->count, (host_cpu_seconds(host) - used) / seconds);

    for (Neighbour *each = neighbours; each <= neighbours + BIG_ROLLERS; each++) {
        each->done = true;
        pthread_join(each->thread, NULL);
        link_close(&each->link);
    }
    host_stop(host);
    figure_print("`1d20` beside a room throwing `1000d6` and a full table: 99% are answered within",
                 percentile_99, AT_MOST, 50, " ms");
    return EXIT_SUCCESS;
}
