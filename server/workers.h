/* Threads that take jobs in order from a queue of bounded length. Any thread may call. */
#pragma once

#include <stdbool.h>

typedef struct Job {
    struct Job *next;
    void (*run)(struct Job *job);
} Job;

typedef struct Workers Workers;

/* NULL on failure. */
Workers *workers_start(int count, int queue_length);

/* Takes a place for one job. False if the queue is full, or the workers are stopping. */
bool workers_reserve(Workers *workers);
/* Uses that place. */
void workers_submit(Workers *workers, Job *job);

/* Gives out no more places, and returns when every job has run. */
void workers_drain(Workers *workers);
/* After draining. */
void workers_free(Workers *workers);
