/* Who runs when. Any thread may call.
 *
 * Nobody knows beforehand how long a request takes, so each starts as a short one, in one of
 * `--workers` places, and rises a level as it takes longer. That frees its place. Longer ones give
 * way to shorter ones, and each client has its share at every level. */
#pragma once

#include "api/api.h"
#include "render/support/job.h"

#include <sys/queue.h>

typedef struct Errand Errand;

/* The caller sets the first group of fields, and zeroes the rest. */
struct Errand {
    Job job;
    /* On a thread that is bound to the job. It is called again if the job has to start over. */
    void (*run)(Errand *errand);
    /* Once, from any thread, whether it has run or not. The job's state says how it went. */
    void (*finish)(Errand *errand);
    uint64_t client_key;
    int socket; /* it is cancelled if the other side closes this */

    struct Scheduler *scheduler;
    struct Client *client;
    struct Errands *list;
    TAILQ_ENTRY(Errand) link;
    double arrived, started, last_ran; /* by clock_ms; it has not started if the second is 0 */
    double ran_ms, cpu_at_start;
    clockid_t cpu_clock;
    bool is_chosen, has_yielded;
    pthread_cond_t resumed;
};

typedef struct Scheduler Scheduler;

/* The settings and the load outlive it. NULL if memory ran out. */
Scheduler *scheduler_create(const ApiSettings *settings, Load *load);
void scheduler_submit(Scheduler *s, Errand *errand);

/* One thread calls this over and over. It waits a moment, and then stops what is late or abandoned
 * and moves the turns on. Returns whether anything is in hand. */
bool scheduler_tick(Scheduler *s);

/* Takes no more, and stops what is still in hand after that long. */
void scheduler_close(Scheduler *s, double grace_ms);
/* Once it is closed, and a tick has found nothing in hand. */
void scheduler_destroy(Scheduler *s);
