/* The request that a thread is working for: whether it is to stop, and whether to give way.
 *
 * A thread has one job or none. Pools, tasks and the GL thread take on the job of whoever gives
 * them work, so code asks about its job without being handed it. With none, nothing ever stops. */
#pragma once

#include "render/support/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

/* A job leaves JOB_RUNNING once. Whatever it makes after it is stopped may lack something, and must
 * be neither kept nor sent. */
typedef enum {
    JOB_RUNNING,
    JOB_SETTLED, /* it has changed the store, so nothing stops it */

    /* It starts again later. */
    JOB_SHORT_OF_MEMORY,
    JOB_SENT_BACK, /* too many others are as long */

    JOB_PAST_TIME_LIMIT,
    JOB_WAITED_TOO_LONG, /* likewise, but the time went to others */
    JOB_CANCELLED,
    JOB_SHUT_DOWN,
    JOB_QUEUE_FULL,
    JOB_TOO_LARGE, /* for the budget, even alone */
    JOB_NO_MEMORY, /* it would fit, but for what others hold */
    JOB_STATE_COUNT
} JobState;

typedef struct Job {
    _Atomic JobState state;
    atomic_int level;       /* rises with the time that it has had; the lowest goes first */
    atomic_int waits;       /* how many of its threads wait for something other than a core */
    atomic_bool is_awaited; /* others wait for what it is making */
    atomic_bool yields;     /* then its own thread calls `pause` at the next chance */
    void (*pause)(struct Job *job);

    /* In bytes. These are the budget's. */
    struct Job *next;
    atomic_ptrdiff_t held;
    size_t brought; /* its input, which was allocated before it ran */
    size_t borrowed, reserved, needs;
} Job;

/* Only an owner pauses. A driver's allocations are charged, but it cannot bear their failing. */
typedef enum { JOB_OWNER, JOB_HELPER, JOB_DRIVER } JobRole;

typedef struct {
    Job *job; /* may be NULL */
    JobRole role;
} JobBinding;

extern _Thread_local JobBinding job_binding;

/* Returns what the thread had before. */
static inline JobBinding job_bind(JobBinding binding) {
    const JobBinding before = job_binding;
    job_binding = binding;
    return before;
}

static inline JobState job_state(void) {
    return job_binding.job ? job_binding.job->state : JOB_RUNNING;
}

static inline bool job_is_stopped(void) {
    return job_state() > JOB_SETTLED;
}

/* From any thread. Does nothing unless it is running. */
void job_stop(Job *job, JobState why);

/* Lets more pressing jobs have the core for a while, so call it with no lock held. */
static inline void job_give_way(void) {
    if (job_binding.job && job_binding.role == JOB_OWNER && job_binding.job->yields)
        job_binding.job->pause(job_binding.job);
}

/* Says why it was stopped. Always false. */
bool job_explain(const Job *job, Error *error);

/* Gives way. False, with the error set, once the job is stopped. */
static inline bool job_check(Error *error) {
    job_give_way();
    return !job_is_stopped() || job_explain(job_binding.job, error);
}

/* Before a change that cannot be made twice. False, with the error set, if it is stopped. */
bool job_settle(Error *error);
/* Lets one that has run past the time limit record that it did. False for any other. */
bool job_settle_late(Error *error);

/* As pthread_cond_wait, but it may return early, and is false once the job is stopped. */
bool job_wait(pthread_cond_t *condition, pthread_mutex_t *lock);
/* Between these two, the thread needs no core. */
void job_begin_waiting(void);
void job_end_waiting(void);
