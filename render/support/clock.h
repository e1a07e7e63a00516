/* For timings and time limits. Nothing that is drawn depends on it. */
#pragma once

#include <pthread.h>
#include <time.h>

static inline double clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* As pthread_cond_wait, for at most that long. */
static inline void clock_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double ms) {
    const long long end = (long long)((clock_ms() + ms) * 1e6), second = 1000000000;
    pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC,
                           &(struct timespec){end / second, end % second});
}
