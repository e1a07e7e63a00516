#include "render/support/job.h"

#include "render/support/budget.h"
#include "render/support/clock.h"

_Thread_local JobBinding job_binding;

void job_stop(Job *job, JobState why) {
    atomic_compare_exchange_strong(&job->state, &(JobState){JOB_RUNNING}, why);
}

bool job_explain(const Job *job, Error *error) {
    switch (atomic_load(&job->state)) {
    case JOB_PAST_TIME_LIMIT:
        return FAIL(error, ERROR_TIME_LIMIT, "it was stopped: it ran past the time limit");
    case JOB_WAITED_TOO_LONG:
        return FAIL(error, ERROR_BUSY, "it waited for other requests until the time limit");
    case JOB_CANCELLED:
        return FAIL(error, ERROR_CANCELLED,
                    "it was stopped: the client closed its side of the connection");
    case JOB_SHUT_DOWN:
        return FAIL(error, ERROR_STOPPING, "the daemon is stopping");
    case JOB_QUEUE_FULL:
        return FAIL(error, ERROR_BUSY, "the queue is full");
    case JOB_TOO_LARGE:
        return FAIL(error, ERROR_TOO_LARGE,
                    "it needs at least %zu MiB of memory, and --memory %zu leaves one request %zu",
                    (job->needs >> 20) + 1, budget_limit() >> 20, budget_most() >> 20);
    default:
        return FAIL(error, ERROR_BUSY, "other requests are using the memory that it needs");
    }
}

bool job_settle(Error *error) {
    if (job_binding.job)
        job_stop(job_binding.job, JOB_SETTLED);
    return !job_is_stopped() || job_explain(job_binding.job, error);
}

bool job_settle_late(Error *error) {
    if (job_state() != JOB_PAST_TIME_LIMIT)
        return false;
    job_explain(job_binding.job, error);
    job_binding.job->state = JOB_SETTLED;
    return true;
}

void job_begin_waiting(void) {
    if (job_binding.job)
        job_binding.job->waits++;
}

void job_end_waiting(void) {
    if (job_binding.job)
        job_binding.job->waits--;
}

bool job_wait(pthread_cond_t *condition, pthread_mutex_t *lock) {
    enum { BETWEEN_CHECKS_MS = 50 };
    job_begin_waiting();
    clock_wait(condition, lock, BETWEEN_CHECKS_MS);
    job_end_waiting();
    return !job_is_stopped();
}
