#include "crowd.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "alloc.h"
#include "frame.h"
#include "json_get.h"
#include "json_in.h"
#include "link.h"
#include "monotonic.h"

#define WATCHERS 4
#define MEMBERS (1 + WATCHERS)
#define ROLL_PERIOD 5.0
#define ROLLS (4 * CROWD_ROOMS)

/* For the last dice to land, s. */
#define PATIENCE 20

typedef struct {
    int room;
    uint32_t tick;
    double time;
} Arrival;

/* Member m of room r has link r * MEMBERS + m, and the gm is member 0. */
typedef struct {
    Link links[CROWD_ROOMS * MEMBERS];
    int64_t first_phases[CROWD_ROOMS];
    Arrival *arrivals;
    size_t arrival_count, arrival_capacity;
    long landings;
} Crowd;

/* A room's ticks are sixtieths of the steady clock, which this program shares with the server, less
 * a whole number of phases. Nothing arrives before its tick, so the earliest arrival gives that
 * number. */
static void learn_clock(Crowd *crowd, Arrival arrival) {
    int64_t first = (int64_t)(arrival.time * TICKS_PER_SECOND * TICK_PHASES) -
                    (int64_t)arrival.tick * TICK_PHASES;
    if (first < crowd->first_phases[arrival.room])
        crowd->first_phases[arrival.room] = first;
}

static void enter(Crowd *crowd, int number, int port, const Seat *seat) {
    Link *link = &crowd->links[number];
    char *path = alloc_format("/v1/rooms/%s/ws", seat->room);
    char *hello = alloc_format("{\"type\":\"hello\",\"token\":\"%s\",\"frames\":\"%s\"}",
                               seat->token, number % MEMBERS ? "binary" : "none");
    *link = link_open(port);
    link_upgrade(link, path);
    link_send(link, hello);
    Message message;
    while (!link_take_message(link, &message))
        link_read(link);
    Problem problem;
    cJSON *welcome = json_parse(message.bytes, message.size, &problem);
    if (!json_text_is(welcome, "type", "welcome"))
        errx(EXIT_FAILURE, "a hello was answered with %.*s", (int)message.size, message.bytes);
    learn_clock(crowd, (Arrival){number / MEMBERS, (uint32_t)json_get_integer(welcome, "tick", 0),
                                 monotonic_seconds()});
    cJSON_Delete(welcome);
    free(hello);
    free(path);
}

static void gather(Crowd *crowd, int port, int poller) {
    Link desk = link_open(port);
    for (int room = 0; room < CROWD_ROOMS; room++) {
        crowd->first_phases[room] = INT64_MAX;
        Seat seats[MEMBERS] = {link_make_room(&desk)};
        for (int member = 1; member < MEMBERS; member++)
            seats[member] = link_join(&desk, &seats[0], "watcher");
        for (int member = 0; member < MEMBERS; member++) {
            int number = room * MEMBERS + member;
            enter(crowd, number, port, &seats[member]);
            link_watch(&crowd->links[number], poller, number);
        }
    }
    link_close(&desk);
}

static bool has_type(Message message, const char *quoted_type) {
    return memmem(message.bytes, message.size, quoted_type, strlen(quoted_type));
}

static void take_messages(Crowd *crowd, int number, double now) {
    for (Message message; link_take_message(&crowd->links[number], &message);) {
        Arrival arrival = {number / MEMBERS, .time = now};
        if (message.is_binary) {
            /* The tick follows a frame's first byte: docs/wire.md. */
            memcpy(&arrival.tick, message.bytes + 1, sizeof arrival.tick);
            learn_clock(crowd, arrival);
            APPEND(crowd->arrivals, crowd->arrival_count, crowd->arrival_capacity, arrival);
        } else if (number % MEMBERS) {
            crowd->landings += has_type(message, "\"roll.landed\"");
        } else if (has_type(message, "\"error\"")) {
            errx(EXIT_FAILURE, "a roll was answered with %.*s", (int)message.size, message.bytes);
        }
    }
}

static int ascending(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static CrowdReport judge(const Crowd *crowd) {
    size_t count = crowd->arrival_count;
    double *late = ALLOC(double, count);
    for (size_t i = 0; i < count; i++) {
        Arrival arrival = crowd->arrivals[i];
        double due = ((double)crowd->first_phases[arrival.room] / TICK_PHASES + arrival.tick) /
                     TICKS_PER_SECOND;
        late[i] = 1000 * (arrival.time - due);
    }
    qsort(late, count, sizeof *late, ascending);
    CrowdReport report = {ROLLS, (long)count, late[count / 2], late[count * 99 / 100],
                          late[count - 1]};
    free(late);
    return report;
}

CrowdReport crowd_run(Host host) {
    Crowd *crowd = ALLOC(Crowd, 1);
    int poller = epoll_create1(EPOLL_CLOEXEC), ready[LINKS_READY_MAX];
    gather(crowd, host.port, poller);
    double start = monotonic_seconds(), used = host_cpu_seconds(host), cores = 0;
    for (int rolls = 0; crowd->landings < ROLLS * WATCHERS;) {
        int count = links_read(crowd->links, poller, 1, ready);
        double now = monotonic_seconds(), spacing = ROLL_PERIOD / CROWD_ROOMS;
        for (int i = 0; i < count; i++)
            take_messages(crowd, ready[i], now);
        for (; rolls < ROLLS && start + rolls * spacing <= now; rolls++) {
            link_send(&crowd->links[rolls % CROWD_ROOMS * MEMBERS],
                      "{\"type\":\"roll\",\"notation\":\"3d6\"}");
            if (rolls == ROLLS - 1)
                cores = (host_cpu_seconds(host) - used) / (now - start);
        }
        if (now > start + ROLLS * spacing + PATIENCE)
            errx(EXIT_FAILURE, "watchers saw %ld of %d rolls land", crowd->landings,
                 ROLLS * WATCHERS);
    }
    CrowdReport report = judge(crowd);
    report.cores = cores;
    for (size_t i = 0; i < COUNT_OF(crowd->links); i++)
        link_close(&crowd->links[i]);
    close(poller);
    free(crowd->arrivals);
    free(crowd);
    return report;
}
