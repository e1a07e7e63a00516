/* One function, run on a thread of its own while the caller does something else. */
#pragma once

#include "render/support/job.h"

typedef struct {
    void (*run)(void *context);
    void *context;
    Job *job;
    pthread_t thread;
    bool has_thread;
} Task;

/* If no thread can be had, it runs to its end here, so it must never wait for the caller. */
void task_start(Task *task, void (*run)(void *context), void *context);
void task_wait(Task *task);
