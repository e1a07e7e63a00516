#include "render/gl/thread.h"

#include <fenv.h>

typedef struct GlJob {
    GlStep *step;
    void *context;
    bool is_done;
    pthread_cond_t done;
    struct GlJob *next;
} GlJob;

static void enqueue(GlThread *thread, GlJob *job) {
    job->next = NULL;
    *(thread->first ? &thread->last->next : &thread->first) = job;
    thread->last = job;
}

static void take_turn(GlThread *thread) {
    GlJob *job = thread->first;
    thread->first = job->next;
    pthread_mutex_unlock(&thread->lock);
    bool has_more = job->step(job->context);
    pthread_mutex_lock(&thread->lock);
    job->is_done = !has_more;
    if (has_more)
        enqueue(thread, job);
    else
        pthread_cond_signal(&job->done);
}

static void *serve(void *context) {
    GlThread *thread = context;
    /* A software driver's threads inherit this one's rounding mode, and this one its starter's. */
    fesetenv(FE_DFL_ENV);
    pthread_mutex_lock(&thread->lock);
    while (!thread->is_stopping) {
        if (thread->first)
            take_turn(thread);
        else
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
    GlJob job = {.step = step, .context = context, .done = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&thread->lock);
    if (!thread->is_running)
        thread->is_running = pthread_create(&thread->thread, NULL, serve, thread) == 0;
    if (thread->is_running) {
        enqueue(thread, &job);
        pthread_cond_signal(&thread->has_job);
        while (!job.is_done)
            pthread_cond_wait(&job.done, &thread->lock);
    }
    pthread_mutex_unlock(&thread->lock);
    pthread_cond_destroy(&job.done);
    return job.is_done;
}
