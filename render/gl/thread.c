#include "render/gl/thread.h"

#include "render/support/clock.h"
#include "render/support/job.h"

#include <fenv.h>
#include <sched.h>

typedef struct GlJob {
    GlStep *step;
    void *context;
    Job *owner;    /* may be NULL */
    double queued; /* by clock_ms */
    bool is_done;
    pthread_cond_t done;
    struct GlJob *next;
} GlJob;

static void enqueue(GlThread *thread, GlJob *job) {
    GlJob **end = &thread->first;
    while (*end)
        end = &(*end)->next;
    job->next = NULL;
    job->queued = clock_ms();
    *end = job;
}

static int urgency_of(const GlJob *job) {
    enum { LONGEST_WAIT_MS = 500 };
    return !job->owner || job->owner->state > JOB_SETTLED ||
                   clock_ms() > job->queued + LONGEST_WAIT_MS
               ? 0
               : -job->owner->level;
}

static void take_turn(GlThread *thread) {
    GlJob **best = &thread->first;
    for (GlJob **link = best; *link; link = &(*link)->next)
        best = urgency_of(*link) > urgency_of(*best) ? link : best;
    GlJob *job = *best;
    *best = job->next;
    pthread_mutex_unlock(&thread->lock);
    job_bind((JobBinding){job->owner, JOB_DRIVER});
    bool has_more = job->step(job->context);
    job_bind((JobBinding){0});
    pthread_mutex_lock(&thread->lock);
    job->is_done = !has_more;
    if (has_more)
        enqueue(thread, job);
    else
        pthread_cond_signal(&job->done);
}

/* Waking a thread costs a tenth of a small frame, so each side waits awake at first. */
static void stay_awake_for(GlThread *thread, const GlJob *job, double ms) {
    for (const double end = clock_ms() + ms;
         !(job ? job->is_done : thread->first != NULL) && clock_ms() < end;) {
        pthread_mutex_unlock(&thread->lock);
        sched_yield();
        pthread_mutex_lock(&thread->lock);
    }
}

static void *serve(void *context) {
    GlThread *thread = context;
    /* A software driver's threads inherit this one's rounding mode, and this one its starter's. */
    fesetenv(FE_DFL_ENV);
    pthread_mutex_lock(&thread->lock);
    while (!thread->is_stopping) {
        stay_awake_for(thread, NULL, 0.1);
        if (thread->first)
            take_turn(thread);
        else if (!thread->is_stopping)
            pthread_cond_wait(&thread->has_job, &thread->lock);
    }
    pthread_mutex_unlock(&thread->lock);
    return NULL;
}

void gl_thread_init(GlThread *thread) {
    *thread = (GlThread){.lock = PTHREAD_MUTEX_INITIALIZER, .has_job = PTHREAD_COND_INITIALIZER};
}

void gl_thread_release(GlThread *thread) {
    pthread_mutex_lock(&thread->lock);
    thread->is_stopping = true;
    pthread_cond_signal(&thread->has_job);
    pthread_mutex_unlock(&thread->lock);
    if (thread->is_running)
        pthread_join(thread->thread, NULL);
    pthread_cond_destroy(&thread->has_job);
    pthread_mutex_destroy(&thread->lock);
}

bool gl_thread_is_running(GlThread *thread) {
    pthread_mutex_lock(&thread->lock);
    bool is_running = thread->is_running;
    pthread_mutex_unlock(&thread->lock);
    return is_running;
}

bool gl_thread_run(GlThread *thread, GlStep *step, void *context) {
    return gl_thread_run_beside(thread, step, NULL, context);
}

bool gl_thread_run_beside(GlThread *thread, GlStep *step, GlStep *help, void *context) {
    GlJob job = {step, context, job_binding.job, .done = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&thread->lock);
    if (!thread->is_running)
        thread->is_running = pthread_create(&thread->thread, NULL, serve, thread) == 0;
    if (thread->is_running) {
        enqueue(thread, &job);
        pthread_cond_signal(&thread->has_job);
        for (bool has_more = help != NULL; has_more && !job.is_done;) {
            pthread_mutex_unlock(&thread->lock);
            has_more = help(context);
            pthread_mutex_lock(&thread->lock);
        }
        job_begin_waiting();
        stay_awake_for(thread, &job, 0.5);
        while (!job.is_done)
            pthread_cond_wait(&job.done, &thread->lock);
        job_end_waiting();
    }
    pthread_mutex_unlock(&thread->lock);
    pthread_cond_destroy(&job.done);
    return job.is_done;
}
