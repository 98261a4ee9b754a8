/* Loads servers that it starts on loopback.
 *
 *     bench_server PATH/diecast-server [rates|workers|rooms]
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "alloc.h"
#include "crowd.h"
#include "figure.h"
#include "link.h"
#include "monotonic.h"

/* Loads take turns, and the best round of each counts. */
#define ROUNDS 3

#define CONNECTIONS 64
#define STORED_ROLLS 20000
#define THROWING_CONNECTIONS 16
#define THROWN_DICE 60000
#define PATIENCE_MILLISECONDS 30000

typedef struct {
    double per_second;
    double microseconds; /* of the server's CPU for each */
} Pace;

static Pace better(Pace a, Pace b) {
    return a.per_second > b.per_second ? a : b;
}

static void print_pace(const char *work, Pace pace) {
    printf("%-28s %9.0f a second %9.1f µs of the server's CPU each\n", work, pace.per_second,
           pace.microseconds);
}

static Pace run_wrk(Host host, const char *path) {
    char *url = alloc_format("http://127.0.0.1:%d%s", host.port, path), line[256];
    char *connections = alloc_format("-c%d", CONNECTIONS);
    double used = host_cpu_seconds(host), requests = 0;
    Child wrk = child_start((const char *[]){"wrk", "-t1", connections, "-d3s", url, NULL}, NULL);
    Pace pace = {0};
    while (fgets(line, sizeof line, wrk.output)) {
        if (strstr(line, "Non-2xx") || strstr(line, "Socket errors"))
            errx(EXIT_FAILURE, "wrk on %s:%s", path, line);
        if (strstr(line, " requests in "))
            requests = strtod(line, NULL);
        sscanf(line, "Requests/sec: %lf", &pace.per_second);
    }
    if (requests == 0)
        errx(EXIT_FAILURE, "wrk made no requests");
    pace.microseconds = 1e6 * (host_cpu_seconds(host) - used) / requests;
    child_stop(wrk);
    free(connections);
    free(url);
    return pace;
}

/* Each connection asks again as soon as it is answered. */
typedef struct {
    int connections, requests;
    const Seat *seats; /* for each connection, to roll in its room; or NULL to roll outside */
    const char *notation;
    Buffer *answers; /* unless NULL, gets each request's; its number is its seed */
} Load;

static void ask(const Load *load, Link *link, int connection, int request) {
    const Seat *seat = load->seats ? &load->seats[connection] : NULL;
    char *path = seat ? alloc_format("/v1/rooms/%s/rolls", seat->room)
                      : alloc_format("/v1/roll?notation=%s&seed=%d", load->notation, request);
    char *body = alloc_format("{\"notation\":\"%s\",\"nonce\":\"%d\"}", load->notation, request);
    link_ask(link, path, seat ? seat->token : NULL, seat ? body : NULL);
    free(body);
    free(path);
}

static Pace run_load(Host host, Load load) {
    Link links[CONNECTIONS];
    int poller = epoll_create1(EPOLL_CLOEXEC), awaited[CONNECTIONS], ready[LINKS_READY_MAX];
    int asked = 0;
    double start = monotonic_seconds(), used = host_cpu_seconds(host);
    for (int i = 0; i < load.connections; i++) {
        links[i] = link_open(host.port);
        link_watch(&links[i], poller, i);
        ask(&load, &links[i], i, awaited[i] = asked++);
    }
    for (int answered = 0; answered < load.requests;) {
        int count = links_read(links, poller, PATIENCE_MILLISECONDS, ready);
        if (count == 0)
            errx(EXIT_FAILURE, "the server fell silent");
        for (const int *number = ready; number < ready + count; number++) {
            Message answer;
            if (!link_take_answer(&links[*number], &answer))
                continue;
            answered++;
            if (load.answers)
                buffer_append(&load.answers[awaited[*number]], answer.bytes, answer.size);
            if (asked < load.requests)
                ask(&load, &links[*number], *number, awaited[*number] = asked++);
        }
    }
    Pace pace = {load.requests / (monotonic_seconds() - start),
                 1e6 * (host_cpu_seconds(host) - used) / load.requests};
    for (int i = 0; i < load.connections; i++)
        link_close(&links[i]);
    close(poller);
    return pace;
}

static void measure_rates(const char *program) {
    Host host = host_start(program, 2);
    Link desk = link_open(host.port);
    Seat seats[CONNECTIONS];
    for (int i = 0; i < CONNECTIONS; i++)
        seats[i] = link_make_room(&desk);
    link_close(&desk);
    Pace health = {0}, outside = {0}, stored = {0};
    for (int round = 0; round < ROUNDS; round++) {
        health = better(health, run_wrk(host, "/healthz"));
        outside = better(outside, run_wrk(host, "/v1/roll?notation=1d20"));
        stored = better(stored, run_load(host, (Load){CONNECTIONS, STORED_ROLLS, seats, "1d20"}));
    }
    host_stop(host);
    print_pace("/healthz", health);
    print_pace("/v1/roll?notation=1d20", outside);
    print_pace("1d20, stored, in 64 rooms", stored);
    figure_print("`GET /v1/roll?notation=1d20` under wrk, as a share of `/healthz`'s rate",
                 outside.per_second / health.per_second, AT_LEAST, 1.0 / 6, "");
    figure_print("signed and stored rolls in 64 rooms, as a share of `/v1/roll`'s rate",
                 stored.per_second / outside.per_second, AT_LEAST, 1.0 / 3, "");
}

static void measure_workers(const char *program) {
    enum { HUNDREDS = THROWN_DICE / 100, THOUSANDS = THROWN_DICE / 1000 };
    Host hosts[] = {host_start(program, 1), host_start(program, 2)};
    Buffer answers[2][HUNDREDS] = {0};
    Pace hundreds[2] = {0}, thousands = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 2; i++) {
            Load load = {THROWING_CONNECTIONS, HUNDREDS, NULL, "100d6", answers[i]};
            hundreds[i] = better(hundreds[i], run_load(hosts[i], load));
        }
        Load load = {THROWING_CONNECTIONS, THOUSANDS, NULL, "1000d6"};
        thousands = better(thousands, run_load(hosts[0], load));
    }
    host_stop(hosts[0]);
    host_stop(hosts[1]);
    int differing = 0;
    for (int i = 0; i < HUNDREDS; i++) {
        differing += strcmp(buffer_text(&answers[0][i]), buffer_text(&answers[1][i])) != 0;
        buffer_finish(&answers[0][i]);
        buffer_finish(&answers[1][i]);
    }
    print_pace("100d6, one worker", hundreds[0]);
    print_pace("100d6, two workers", hundreds[1]);
    print_pace("1000d6, one worker", thousands);
    figure_print("dice thrown by two workers, against one",
                 hundreds[1].per_second / hundreds[0].per_second, AT_LEAST, 1.7, "×");
    figure_print("rolls on which those two servers differ", differing, AT_MOST, 0, "");
    figure_print("the cost of `1000d6`, against `100d6`",
                 thousands.microseconds / hundreds[0].microseconds, AT_MOST, 12, "×");
}

static void measure_rooms(const char *program) {
    Host host = host_start(program, 2);
    CrowdReport report = crowd_run(host);
    double megabytes = host_peak_megabytes(host);
    host_stop(host);
    printf("%d rooms: %ld rolls and %ld frames, late by %.1f ms at the median and %.1f at worst; "
           "the server used %.2f cores\n",
           CROWD_ROOMS, report.rolls, report.frames, report.median, report.worst, report.cores);
    figure_print("1,000 rooms of four watchers, `3d6` every 5 s: 99% of frames are late by under",
                 report.percentile_99, AT_MOST, 17, " ms");
    figure_print("the server's peak memory for those rooms", megabytes, AT_MOST, 150, " MB");
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*measure)(const char *program);
    } parts[] = {{"rates", measure_rates}, {"workers", measure_workers}, {"rooms", measure_rooms}};
    if (argc < 2)
        errx(EXIT_FAILURE, "name the diecast-server to run");
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (argc < 3 || strcmp(argv[2], parts[i].name) == 0)
            parts[i].measure(argv[1]);
    return EXIT_SUCCESS;
}
