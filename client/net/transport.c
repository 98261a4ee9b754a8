#include "transport.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "alloc.h"
#include "call.h"

/* Starts `call`; or else sends `text` on the call with that number; or else closes it. */
typedef struct {
    Call *call;
    int number;
    char *text;
} Order;

typedef struct Waiting {
    STAILQ_ENTRY(Waiting) next;
    Arrival arrival;
} Waiting;

struct Transport {
    Line line;
    pthread_t thread;
    void (*wake)(void *context);
    void *context;
    int last_call;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t arrived;
    bool stopping;
    Order *orders;
    size_t order_count, order_capacity;
    STAILQ_HEAD(, Waiting) arrivals;
    size_t waiting_bytes;
};

static size_t weight(const Waiting *waiting) {
    return sizeof *waiting + waiting->arrival.bytes.size;
}

static bool deliver(void *owner, const Arrival *arrival) {
    Transport *transport = owner;
    Waiting *waiting = ALLOC(Waiting, 1);
    waiting->arrival = *arrival;

    pthread_mutex_lock(&transport->lock);
    bool first = STAILQ_EMPTY(&transport->arrivals);
    STAILQ_INSERT_TAIL(&transport->arrivals, waiting, next);
    transport->waiting_bytes += weight(waiting);
    bool has_room = transport->waiting_bytes < ARRIVAL_LIMIT_BYTES;
    pthread_cond_signal(&transport->arrived);
    pthread_mutex_unlock(&transport->lock);

    if (first && transport->wake)
        transport->wake(transport->context);
    return has_room;
}

/* False once it is time to stop. */
static bool carry_out_orders(Transport *transport) {
    pthread_mutex_lock(&transport->lock);
    Order *orders = transport->orders;
    size_t count = transport->order_count;
    bool stopping = transport->stopping;
    transport->orders = NULL;
    transport->order_count = transport->order_capacity = 0;
    pthread_mutex_unlock(&transport->lock);

    for (size_t i = 0; i < count; i++) {
        if (orders[i].call)
            call_start(orders[i].call);
        else if (orders[i].text)
            call_send(&transport->line, orders[i].number, orders[i].text);
        else
            call_close(&transport->line, orders[i].number);
        free(orders[i].text);
    }
    free(orders);
    return !stopping;
}

static void *serve(void *argument) {
    Transport *transport = argument;
    while (carry_out_orders(transport))
        line_serve(&transport->line);
    return NULL;
}

/* The program's signals are left to its own threads. */
static bool start_thread(Transport *transport) {
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    bool started = pthread_create(&transport->thread, NULL, serve, transport) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return started;
}

Transport *transport_create(const Address *address, void (*wake)(void *context), void *context) {
    Transport *transport = ALLOC(Transport, 1);
    transport->line = (Line){.address = *address, .deliver = deliver, .owner = transport};
    transport->wake = wake;
    transport->context = context;
    pthread_mutex_init(&transport->lock, NULL);
    pthread_cond_init(&transport->arrived, NULL);
    STAILQ_INIT(&transport->arrivals);
    if (!line_open(&transport->line) || !start_thread(transport)) {
        fputs("diecast: out of memory, threads or file descriptors\n", stderr);
        abort();
    }
    return transport;
}

void transport_destroy(Transport *transport) {
    if (!transport)
        return;
    pthread_mutex_lock(&transport->lock);
    transport->stopping = true;
    pthread_mutex_unlock(&transport->lock);
    lws_cancel_service(transport->line.context);
    pthread_join(transport->thread, NULL);

    line_close(&transport->line);
    for (Arrival arrival; transport_take(transport, false, &arrival);)
        buffer_finish(&arrival.bytes);
    pthread_cond_destroy(&transport->arrived);
    pthread_mutex_destroy(&transport->lock);
    free(transport);
}

static void give_order(Transport *transport, Order order) {
    pthread_mutex_lock(&transport->lock);
    APPEND(transport->orders, transport->order_count, transport->order_capacity, order);
    pthread_mutex_unlock(&transport->lock);
    lws_cancel_service(transport->line.context);
}

int transport_call(Transport *transport, const CallDef *def) {
    int number = ++transport->last_call;
    give_order(transport, (Order){.call = call_create(&transport->line, number, def)});
    return number;
}

void transport_send(Transport *transport, int call, const char *text) {
    give_order(transport, (Order){.number = call, .text = alloc_string(text)});
}

void transport_close(Transport *transport, int call) {
    give_order(transport, (Order){.number = call});
}

bool transport_take(Transport *transport, bool wait, Arrival *arrival) {
    pthread_mutex_lock(&transport->lock);
    while (wait && STAILQ_EMPTY(&transport->arrivals))
        pthread_cond_wait(&transport->arrived, &transport->lock);
    Waiting *waiting = STAILQ_FIRST(&transport->arrivals);
    bool found = waiting != NULL;
    if (found) {
        STAILQ_REMOVE_HEAD(&transport->arrivals, next);
        transport->waiting_bytes -= weight(waiting);
        *arrival = waiting->arrival;
        free(waiting);
    }
    pthread_mutex_unlock(&transport->lock);
    return found;
}
