#include "api/store/lender.h"

typedef struct Borrower {
    TAILQ_ENTRY(Borrower) link;
    pthread_cond_t served;
    int number;
} Borrower;

void lender_init(Lender *lender, int count) {
    *lender = (Lender){PTHREAD_MUTEX_INITIALIZER, UINT64_MAX >> (MOST_LENT - count),
                       TAILQ_HEAD_INITIALIZER(lender->waiting)};
}

int lender_take(Lender *lender, Error *error) {
    Borrower self = {.served = PTHREAD_COND_INITIALIZER, -1};
    pthread_mutex_lock(&lender->lock);
    if (lender->idle) {
        self.number = __builtin_ctzll(lender->idle);
        lender->idle &= lender->idle - 1;
    } else {
        TAILQ_INSERT_TAIL(&lender->waiting, &self, link);
        while (self.number < 0 && job_wait(&self.served, &lender->lock))
            continue;
        TAILQ_REMOVE(&lender->waiting, &self, link);
    }
    pthread_mutex_unlock(&lender->lock);
    if (self.number < 0)
        job_explain(job_binding.job, error);
    return self.number;
}

void lender_give(Lender *lender, int number) {
    pthread_mutex_lock(&lender->lock);
    Borrower *next = TAILQ_FIRST(&lender->waiting);
    while (next && next->number >= 0)
        next = TAILQ_NEXT(next, link);
    if (next) {
        next->number = number;
        pthread_cond_signal(&next->served);
    } else {
        lender->idle |= 1ULL << number;
    }
    pthread_mutex_unlock(&lender->lock);
}
