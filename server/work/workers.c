#include "workers.h"

#include <pthread.h>
#include <stdlib.h>

#include "alloc.h"
#include "monotonic.h"

#define SLICE_SECONDS 0.002

typedef struct {
    Workers *workers;
    pthread_t thread;
    void *tool;
} Worker;

struct Workers {
    Mailbox *mailbox;
    pthread_mutex_t lock;
    pthread_cond_t work_waits;
    Lane *first_in_line;
    Lane *last_in_line;
    size_t begun;
    bool stopping;
    int thread_count;
    Worker *threads;
};

static bool may_begin_another(const Lane *lane) {
    return lane->fresh.count && lane->begun < LANE_MAX_BEGUN;
}

/* Puts a lane at the back of the line, if it has something to run and is not there yet. */
static bool line_up(Workers *workers, Lane *lane) {
    if (lane->in_line || !(lane->resumed.count || may_begin_another(lane)))
        return false;
    lane->in_line = true;
    lane->next = NULL;
    *(workers->last_in_line ? &workers->last_in_line->next : &workers->first_in_line) = lane;
    workers->last_in_line = lane;
    return true;
}

/* New and resumed jobs alternate, so that a short job does not wait for a long one to end. */
static Job *take_job(Workers *workers, Lane *lane) {
    workers->first_in_line = lane->next;
    if (!lane->next)
        workers->last_in_line = NULL;
    lane->in_line = false;

    bool prefers_fresh = lane->fresh_is_next && workers->begun < POOL_CROWDED_BEGUN;
    bool fresh = may_begin_another(lane) && (prefers_fresh || !lane->resumed.count);
    lane->fresh_is_next = !fresh;
    lane->begun += fresh;
    workers->begun += fresh;
    Job *job = job_queue_pop(fresh ? &lane->fresh : &lane->resumed);
    line_up(workers, lane);
    if (workers->first_in_line)
        pthread_cond_signal(&workers->work_waits);
    return job;
}

static bool run_slice(Job *job, void *tool) {
    double end = monotonic_seconds() + SLICE_SECONDS;
    while (!job->run(job, tool))
        if (monotonic_seconds() >= end)
            return false;
    return true;
}

static void *work(void *argument) {
    Worker *worker = argument;
    Workers *workers = worker->workers;
    pthread_mutex_lock(&workers->lock);
    while (workers->first_in_line || !workers->stopping) {
        Lane *lane = workers->first_in_line;
        if (!lane) {
            pthread_cond_wait(&workers->work_waits, &workers->lock);
            continue;
        }
        Job *job = take_job(workers, lane);
        pthread_mutex_unlock(&workers->lock);
        bool finished = run_slice(job, worker->tool);
        pthread_mutex_lock(&workers->lock);
        lane->begun -= finished;
        workers->begun -= finished;
        if (!finished)
            job_queue_push(&lane->resumed, job);
        line_up(workers, lane);
        /* Last, since the lane may be gone once its job is delivered. */
        if (finished) {
            pthread_mutex_unlock(&workers->lock);
            mailbox_post(workers->mailbox, job);
            pthread_mutex_lock(&workers->lock);
        }
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

Workers *workers_create(const WorkersDef *def) {
    Workers *workers = ALLOC(Workers, 1);
    workers->mailbox = def->mailbox;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->work_waits, NULL);
    workers->thread_count = def->thread_count;
    workers->threads = ALLOC(Worker, def->thread_count);
    for (int i = 0; i < def->thread_count; i++) {
        Worker *worker = &workers->threads[i];
        *worker = (Worker){.workers = workers, .tool = def->tools ? def->tools[i] : NULL};
        worker->thread = thread_start(def->name, work, worker);
    }
    return workers;
}

void workers_destroy(Workers *workers) {
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->work_waits);
    pthread_mutex_unlock(&workers->lock);
    for (int i = 0; i < workers->thread_count; i++)
        pthread_join(workers->threads[i].thread, NULL);
    pthread_cond_destroy(&workers->work_waits);
    pthread_mutex_destroy(&workers->lock);
    free(workers->threads);
    free(workers);
}

void workers_submit(Workers *workers, Lane *lane, Job *job) {
    pthread_mutex_lock(&workers->lock);
    job_queue_push(&lane->fresh, job);
    bool lined_up = line_up(workers, lane);
    pthread_mutex_unlock(&workers->lock);
    if (lined_up)
        pthread_cond_signal(&workers->work_waits);
}

pthread_t thread_start(const char *name, void *(*run)(void *argument), void *argument) {
    pthread_t thread;
    alloc_checked(pthread_create(&thread, NULL, run, argument) == 0 ? &thread : NULL);
    pthread_setname_np(thread, name);
    return thread;
}
