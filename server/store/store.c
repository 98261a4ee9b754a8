/* The store's threads: one that writes, in groups, and a few that read. */
#include "store.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "database.h"
#include "log.h"
#include "workers.h"

/* Between the transactions of a sweep, so that `admin` can have the write lock too. */
#define SWEEP_PAUSE_MICROSECONDS 2000

/* So that one long page of history does not hold up every other read. */
#define READER_COUNT 2

struct Store {
    int folder; /* its descriptor holds the lock that keeps other servers out */
    Mailbox *mailbox;
    void *reading[READER_COUNT]; /* Databases */
    Workers *readers;

    _Atomic int64_t room_count;

    Database *copying;
    Checkpoints *checkpoints;

    Database *writing;
    pthread_t writer;
    pthread_mutex_t lock;
    pthread_cond_t write_waits;
    JobQueue writes;
    bool stopping;
    bool refusing; /* the writer's: its last commit failed */
};

/* Stands between a reading job and the pool, to see how the database fared. */
typedef struct {
    Job job;
    Job *inner;
} Read;

static void log_outcome(Store *store, const Database *database) {
    if (database->failed && !store->refusing)
        log_line(LOG_ERROR, "cannot write to the store, so changes are refused: %s",
                 database->error.message);
    else if (!database->failed && store->refusing)
        log_line(LOG_INFO, "writing to the store again");
    store->refusing = database->failed;
}

static void commit_group(Store *store, JobQueue group) {
    Database *database = store->writing;
    database_execute(database, "BEGIN IMMEDIATE");
    for (Job *job = group.first; job; job = job->next)
        job->run(job, database);
    int64_t room_count = database->rooms_changed ? sizes_count_rooms(database) : store->room_count;
    database->rooms_changed = false;
    database_execute(database, "COMMIT");
    if (!database->failed)
        store->room_count = room_count;
    for (Job *job = group.first; job; job = job->next)
        job->failed = database->failed;
    log_outcome(store, database);
    database_recover(database);
    mailbox_post_all(store->mailbox, group);
}

/* True if there is more to do now. After a failure it waits for the next group. */
static bool sweep(Database *database) {
    bool goes_on = deletion_sweep(database);
    database->has_deleted = goes_on || database->failed;
    database_recover(database);
    return goes_on;
}

static void *write_groups(void *argument) {
    Store *store = argument;
    for (bool sweeping = true;;) {
        pthread_mutex_lock(&store->lock);
        while (!store->writes.count && !store->stopping && !sweeping)
            pthread_cond_wait(&store->write_waits, &store->lock);
        JobQueue group = job_queue_take(&store->writes);
        bool stopping = store->stopping;
        pthread_mutex_unlock(&store->lock);
        if (group.count)
            commit_group(store, group);
        else if (stopping)
            return NULL;
        else
            usleep(SWEEP_PAUSE_MICROSECONDS);
        sweeping = (sweeping || store->writing->has_deleted) && sweep(store->writing);
    }
}

void store_write(Store *store, Job *job) {
    pthread_mutex_lock(&store->lock);
    job_queue_push(&store->writes, job);
    pthread_mutex_unlock(&store->lock);
    pthread_cond_signal(&store->write_waits);
}

int64_t store_room_count(const Store *store) {
    return store->room_count;
}

static bool run_read(Job *job, void *tool) {
    Job *inner = OWNER_OF(job, Read, job)->inner;
    Database *database = tool;
    inner->run(inner, database);
    inner->failed = database->failed;
    if (database->failed)
        log_line(LOG_ERROR, "cannot read from the store: %s", database->error.message);
    database_recover(database);
    return true;
}

static void finish_read(Job *job) {
    Read *read = OWNER_OF(job, Read, job);
    Job *inner = read->inner;
    free(read);
    inner->done(inner);
}

void store_read(Store *store, Lane *lane, Job *job) {
    Read *read = ALLOC(Read, 1);
    *read = (Read){{.run = run_read, .done = finish_read}, job};
    workers_submit(store->readers, lane, &read->job);
}

/* Reading now opens the log, so that nothing later needs a file descriptor. */
static bool ready_to_read(Database *database, const char *path, Problem *problem) {
    database_execute(database, "PRAGMA query_only = ON; PRAGMA temp_store = MEMORY;"
                               "PRAGMA synchronous = FULL; SELECT 1 FROM rooms LIMIT 1");
    return !database->failed || REFUSE(problem, PROBLEM_UNAVAILABLE, "cannot read %s: %s", path,
                                       database->error.message);
}

static bool open_databases(Store *store, const char *path, Problem *problem) {
    store->writing = database_open(path);
    if (!schema_prepare(store->writing, path, problem))
        return false;
    store->room_count = sizes_count_rooms(store->writing);
    for (int i = 0; i < READER_COUNT; i++) {
        store->reading[i] = database_open(path);
        if (!ready_to_read(store->reading[i], path, problem))
            return false;
    }
    store->copying = database_open(path);
    return ready_to_read(store->copying, path, problem);
}

static void release(Store *store) {
    for (int i = 0; i < READER_COUNT; i++)
        if (store->reading[i])
            database_close(store->reading[i]);
    if (store->copying)
        database_close(store->copying);
    if (store->writing)
        database_close(store->writing);
    if (store->folder >= 0)
        close(store->folder);
    free(store);
}

Store *store_open(const char *folder, Mailbox *mailbox, Problem *problem) {
    Store *store = ALLOC(Store, 1);
    char *path = alloc_format("%s/" DATABASE_FILE, folder);
    store->folder = folder_lock(folder, problem);
    bool opened = store->folder >= 0 && open_databases(store, path, problem);
    free(path);
    if (!opened) {
        release(store);
        return NULL;
    }
    store->mailbox = mailbox;
    pthread_mutex_init(&store->lock, NULL);
    pthread_cond_init(&store->write_waits, NULL);
    store->checkpoints = checkpoints_start(store->writing, store->copying);
    store->writer = thread_start("store-write", write_groups, store);
    store->readers =
        workers_create(&(WorkersDef){"store-read", READER_COUNT, store->reading, mailbox});
    return store;
}

void store_close(Store *store) {
    workers_destroy(store->readers);
    pthread_mutex_lock(&store->lock);
    store->stopping = true;
    pthread_mutex_unlock(&store->lock);
    pthread_cond_signal(&store->write_waits);
    pthread_join(store->writer, NULL);
    checkpoints_stop(store->checkpoints);
    pthread_cond_destroy(&store->write_waits);
    pthread_mutex_destroy(&store->lock);
    release(store);
}
