/* A mailbox that a test can wait on. */
#pragma once

#include <semaphore.h>

#include "mailbox.h"

typedef struct {
    sem_t posted;
    Mailbox *mailbox;
} Inbox;

static inline void inbox_wake(void *inbox) {
    sem_post(&((Inbox *)inbox)->posted);
}

static inline void inbox_init(Inbox *inbox) {
    sem_init(&inbox->posted, 0, 0);
    inbox->mailbox = mailbox_create(inbox_wake, inbox);
}

/* Waits until there is mail, and delivers it. */
static inline void inbox_deliver(Inbox *inbox) {
    sem_wait(&inbox->posted);
    mailbox_deliver(inbox->mailbox);
}

static inline void inbox_finish(Inbox *inbox) {
    mailbox_destroy(inbox->mailbox);
    sem_destroy(&inbox->posted);
}
