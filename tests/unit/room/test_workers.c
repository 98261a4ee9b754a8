#include "check.h"

#include <stdatomic.h>

#include "inbox.h"
#include "workers.h"

/* A job that runs until it is told to end. */
typedef struct {
    Job job;
    atomic_bool may_end;
    atomic_bool begun;
    bool delivered;
} Chore;

static bool run_chore(Job *job, void *tool) {
    (void)tool;
    Chore *chore = OWNER_OF(job, Chore, job);
    chore->begun = true;
    return chore->may_end;
}

static void deliver_chore(Job *job) {
    OWNER_OF(job, Chore, job)->delivered = true;
}

static void submit(Workers *workers, Lane *lane, Chore *chore, bool may_end) {
    *chore = (Chore){{.run = run_chore, .done = deliver_chore}, may_end};
    workers_submit(workers, lane, &chore->job);
}

static void await(Inbox *inbox, Chore *chore) {
    chore->may_end = true;
    while (!chore->delivered)
        inbox_deliver(inbox);
}

TEST(endless_jobs_hold_up_neither_another_lane_nor_a_short_job_in_their_own) {
    Inbox inbox;
    inbox_init(&inbox);
    Workers *workers = workers_create(&(WorkersDef){"test", 1, NULL, inbox.mailbox});
    Lane busy = {0}, quiet = {0};
    Chore endless[3], neighbour, stranger;
    for (int i = 0; i < 3; i++)
        submit(workers, &busy, &endless[i], false);
    submit(workers, &busy, &neighbour, true);
    submit(workers, &quiet, &stranger, true);
    await(&inbox, &neighbour);
    await(&inbox, &stranger);
    for (int i = 0; i < 3; i++) {
        assert_true(endless[i].begun && !endless[i].delivered);
        await(&inbox, &endless[i]);
    }
    workers_destroy(workers);
    inbox_finish(&inbox);
}

TEST(lanes_take_turns_and_each_begins_only_so_many_jobs) {
    Inbox inbox;
    inbox_init(&inbox);
    Workers *workers = workers_create(&(WorkersDef){"test", 1, NULL, inbox.mailbox});
    Lane busy = {0}, quiet = {0};
    Chore endless[LANE_MAX_BEGUN + 1], probe;
    for (int i = 0; i <= LANE_MAX_BEGUN; i++)
        submit(workers, &busy, &endless[i], false);
    /* The busy lane has a turn between every two of these, and begins a job on every other. */
    for (int i = 0; i < 4 * LANE_MAX_BEGUN; i++) {
        submit(workers, &quiet, &probe, true);
        await(&inbox, &probe);
    }
    assert_true(endless[LANE_MAX_BEGUN - 1].begun);
    assert_false(endless[LANE_MAX_BEGUN].begun);
    for (int i = 0; i <= LANE_MAX_BEGUN; i++)
        await(&inbox, &endless[i]);
    workers_destroy(workers);
    inbox_finish(&inbox);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(endless_jobs_hold_up_neither_another_lane_nor_a_short_job_in_their_own),
        cmocka_unit_test(lanes_take_turns_and_each_begins_only_so_many_jobs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
