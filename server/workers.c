#include "server/workers.h"

#include <pthread.h>
#include <stdlib.h>

/* The last to fall asleep is the first woken, since its caches are the warmest. */
typedef struct Sleeper {
    struct Sleeper *next;
    pthread_cond_t woken;
    bool is_woken;
} Sleeper;

struct Workers {
    pthread_mutex_t lock;
    Sleeper *sleepers;
    Job *first, **end;
    int places, taken; /* for jobs that are reserved, waiting or running */
    bool stopping;
    int count;
    pthread_t threads[];
};

/* These three need the lock. */

static void sleep_until_woken(Workers *workers, Sleeper *sleeper) {
    sleeper->next = workers->sleepers;
    sleeper->is_woken = false;
    workers->sleepers = sleeper;
    while (!sleeper->is_woken)
        pthread_cond_wait(&sleeper->woken, &workers->lock);
}

static void wake_one(Workers *workers) {
    Sleeper *sleeper = workers->sleepers;
    if (!sleeper)
        return;
    workers->sleepers = sleeper->next;
    sleeper->is_woken = true;
    pthread_cond_signal(&sleeper->woken);
}

static void wake_all(Workers *workers) {
    while (workers->sleepers)
        wake_one(workers);
}

static void *work(void *argument) {
    Workers *workers = argument;
    Sleeper self = {.woken = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&workers->lock);
    while (!workers->stopping || workers->taken > 0) {
        Job *job = workers->first;
        if (!job) {
            sleep_until_woken(workers, &self);
            continue;
        }
        workers->first = job->next;
        workers->end = job->next ? workers->end : &workers->first;
        pthread_mutex_unlock(&workers->lock);
        job->run(job);
        pthread_mutex_lock(&workers->lock);
        workers->taken--;
    }
    wake_all(workers);
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

Workers *workers_start(int count, int queue_length) {
    Workers *workers = malloc(sizeof *workers + (size_t)count * sizeof(pthread_t));
    if (!workers)
        return NULL;
    *workers = (Workers){PTHREAD_MUTEX_INITIALIZER, .end = &workers->first,
                         .places = count + queue_length};
    for (; workers->count < count; workers->count++) {
        if (pthread_create(&workers->threads[workers->count], NULL, work, workers) != 0) {
            workers_drain(workers);
            workers_free(workers);
            return NULL;
        }
    }
    return workers;
}

bool workers_reserve(Workers *workers) {
    pthread_mutex_lock(&workers->lock);
    bool has_place = !workers->stopping && workers->taken < workers->places;
    workers->taken += has_place;
    pthread_mutex_unlock(&workers->lock);
    return has_place;
}

void workers_submit(Workers *workers, Job *job) {
    job->next = NULL;
    pthread_mutex_lock(&workers->lock);
    *workers->end = job;
    workers->end = &job->next;
    wake_one(workers);
    pthread_mutex_unlock(&workers->lock);
}

void workers_drain(Workers *workers) {
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    wake_all(workers);
    pthread_mutex_unlock(&workers->lock);
    for (int i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
}

void workers_free(Workers *workers) {
    free(workers);
}
