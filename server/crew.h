/* Threads that are started as they are needed, and kept for next time. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Its lock is the owner's, and is held for every call but the last. */
typedef struct {
    pthread_mutex_t *lock;
    void (*work)(void *item); /* called, and returns, with the lock held */
    struct Hand *all, *idle;
} Crew;

/* Has a thread work on the item, and gives the clock of that thread's CPU time. False if there is
 * none to be had. */
bool crew_assign(Crew *crew, void *item, clockid_t *cpu_clock);
/* When nothing more will be assigned. It waits for the threads. */
void crew_dismiss(Crew *crew);
