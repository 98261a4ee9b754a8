/* Threads that run jobs a slice at a time. Jobs wait in lanes, and the lanes take turns, so a lane
 * full of long jobs slows only itself. */
#pragma once

#include <pthread.h>

#include "mailbox.h"

/* A job that has begun holds memory, so a lane keeps no more than this many under way. Once the
 * pool has the second number, a lane begins a job only if it has none to resume. */
#define LANE_MAX_BEGUN 16
#define POOL_CROWDED_BEGUN 64

/* Zeroed is empty. It serves one pool, and must outlive its jobs. The fields are the pool's. */
struct Lane {
    JobQueue fresh;
    JobQueue resumed;
    size_t begun;
    bool fresh_is_next;
    bool in_line;
    Lane *next;
};

typedef struct {
    const char *name; /* of the threads, as `top` shows it */
    int thread_count;
    void *const *tools; /* NULL, or one for each thread */
    Mailbox *mailbox;
} WorkersDef;

typedef struct Workers Workers;

Workers *workers_create(const WorkersDef *def);

/* Finishes every job first. */
void workers_destroy(Workers *workers);

/* Calls the job's `run` again and again, in slices of about 2 ms, until it returns true. */
void workers_submit(Workers *workers, Lane *lane, Job *job);

/* Starts a named thread. Having no room for one is running out of memory. */
pthread_t thread_start(const char *name, void *(*run)(void *argument), void *argument);
