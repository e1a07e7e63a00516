/* Lends a few connections, by number, in the order of asking. Any thread may call. */
#pragma once

#include "render/support/job.h"

#include <stdint.h>
#include <sys/queue.h>

enum { MOST_LENT = 64 };

typedef struct {
    pthread_mutex_t lock;
    uint64_t idle; /* a bit for each */
    TAILQ_HEAD(, Borrower) waiting;
} Lender;

void lender_init(Lender *lender, int count);
/* The lowest that is idle. -1, with the error set, if the job stops first. */
int lender_take(Lender *lender, Error *error);
void lender_give(Lender *lender, int number);
