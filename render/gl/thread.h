/* The one thread that talks to the driver, since a context can be current on only one.
 *
 * Jobs take turns, a step each and those of short requests first, so a long frame holds up no
 * other. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Does part of a job. True if there is more to do. */
typedef bool GlStep(void *context);

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t has_job;
    pthread_t thread;
    bool is_running, is_stopping;
    struct GlJob *first;
} GlThread;

/* The thread itself starts with the first job. */
void gl_thread_init(GlThread *thread);
void gl_thread_release(GlThread *thread);

bool gl_thread_is_running(GlThread *thread);

/* Returns when the job is done. False, with nothing done, if the thread could not be started. */
bool gl_thread_run(GlThread *thread, GlStep *step, void *context);
/* The same, while the caller takes steps of `help` until either is done. */
bool gl_thread_run_beside(GlThread *thread, GlStep *step, GlStep *help, void *context);
