#include "mailbox.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

#include "alloc.h"

struct Mailbox {
    pthread_mutex_t lock;
    JobQueue posted;
    void (*wake)(void *context);
    void *context;
};

void job_queue_push(JobQueue *queue, Job *job) {
    job->next = NULL;
    *(queue->last ? &queue->last->next : &queue->first) = job;
    queue->last = job;
    queue->count++;
}

Job *job_queue_pop(JobQueue *queue) {
    Job *job = queue->first;
    if (!job)
        return NULL;
    queue->first = job->next;
    if (!queue->first)
        queue->last = NULL;
    queue->count--;
    return job;
}

JobQueue job_queue_take(JobQueue *queue) {
    JobQueue taken = *queue;
    *queue = (JobQueue){0};
    return taken;
}

Mailbox *mailbox_create(void (*wake)(void *context), void *context) {
    Mailbox *mailbox = ALLOC(Mailbox, 1);
    pthread_mutex_init(&mailbox->lock, NULL);
    mailbox->wake = wake;
    mailbox->context = context;
    return mailbox;
}

void mailbox_destroy(Mailbox *mailbox) {
    assert(!mailbox->posted.count);
    pthread_mutex_destroy(&mailbox->lock);
    free(mailbox);
}

void mailbox_post(Mailbox *mailbox, Job *job) {
    job->next = NULL;
    mailbox_post_all(mailbox, (JobQueue){job, job, 1});
}

void mailbox_post_all(Mailbox *mailbox, JobQueue jobs) {
    pthread_mutex_lock(&mailbox->lock);
    bool was_empty = !mailbox->posted.count;
    for (Job *job; (job = job_queue_pop(&jobs));)
        job_queue_push(&mailbox->posted, job);
    pthread_mutex_unlock(&mailbox->lock);
    if (was_empty)
        mailbox->wake(mailbox->context);
}

void mailbox_deliver(Mailbox *mailbox) {
    pthread_mutex_lock(&mailbox->lock);
    JobQueue jobs = job_queue_take(&mailbox->posted);
    pthread_mutex_unlock(&mailbox->lock);
    for (Job *job; (job = job_queue_pop(&jobs));)
        job->done(job);
}
