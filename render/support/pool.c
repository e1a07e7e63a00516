#include "render/support/pool.h"

#include "render/support/job.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

/* A frame is several loops in quick succession, and waking a sleeping thread costs as much as a
 * short loop. So a thread yields this many times before it sleeps. */
enum { YIELDS_BEFORE_SLEEP = 400 };

enum { MOST_SHARES = 32, CACHE_LINE_PAIR = 128 };

/* A thread starts on its own share of a loop, and then helps with the others. So it meets the
 * same part of a frame in loop after loop, while that is still in its cache. */
typedef struct {
    _Alignas(CACHE_LINE_PAIR) atomic_size_t next;
    size_t end;
} Share;

typedef struct Loop {
    struct Loop *next;
    PoolTurn *turn;
    void *context;
    Job *job; /* may be NULL */
    size_t share_count;
    Share *shares;
    atomic_bool is_all_taken;
    atomic_int helpers;
} Loop;

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t posted, helper_left;
    Loop *loops;
    atomic_uint posts; /* how many loops there have been */
    bool closing;
    int helper_count, started;
    pthread_t helpers[];
};

static bool is_put_off(const Loop *loop) {
    return loop->job && loop->job->yields;
}

/* A helper leaves a job that is to give way. The caller is thread 0, and always finishes. */
static void take_turns(Loop *loop, size_t thread) {
    for (size_t i = 0; i < loop->share_count; i++) {
        Share *share = &loop->shares[(thread + i) % loop->share_count];
        for (size_t index; atomic_load(&share->next) < share->end &&
                           (index = atomic_fetch_add(&share->next, 1)) < share->end;) {
            loop->turn(loop->context, index);
            if (thread && is_put_off(loop))
                return;
            job_give_way();
        }
    }
    atomic_store(&loop->is_all_taken, true);
}

static int level_of(const Loop *loop) {
    return loop->job ? loop->job->level : 0;
}

static Loop *unfinished_loop(const Pool *pool) {
    Loop *best = NULL;
    for (Loop *loop = pool->loops; loop; loop = loop->next)
        if (!atomic_load(&loop->is_all_taken) && !is_put_off(loop) &&
            (!best || level_of(loop) < level_of(best)))
            best = loop;
    return best;
}

/* Called, and returns, with the lock held. */
static void await_post(Pool *pool) {
    unsigned seen = atomic_load(&pool->posts);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && atomic_load(&pool->posts) == seen; i++)
        sched_yield();
    pthread_mutex_lock(&pool->lock);
    while (atomic_load(&pool->posts) == seen && !pool->closing)
        pthread_cond_wait(&pool->posted, &pool->lock);
}

static void *help(void *argument) {
    Pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    const size_t thread = (size_t)++pool->started;
    while (!pool->closing) {
        Loop *loop = unfinished_loop(pool);
        if (!loop) {
            await_post(pool);
            continue;
        }
        atomic_fetch_add(&loop->helpers, 1);
        pthread_mutex_unlock(&pool->lock);
        job_bind((JobBinding){loop->job, JOB_HELPER});
        take_turns(loop, thread);
        job_bind((JobBinding){0});
        pthread_mutex_lock(&pool->lock);
        atomic_fetch_sub(&loop->helpers, 1);
        pthread_cond_broadcast(&pool->helper_left);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

Pool *pool_create(int threads) {
    Pool *pool = calloc(1, sizeof *pool + (size_t)threads * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->posted, NULL);
    pthread_cond_init(&pool->helper_left, NULL);
    for (; pool->helper_count < threads - 1; pool->helper_count++) {
        if (pthread_create(&pool->helpers[pool->helper_count], NULL, help, pool) != 0) {
            pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i], NULL);
    free(pool);
}

int pool_threads(const Pool *pool) {
    return pool ? pool->helper_count + 1 : 1;
}

static void run(Pool *pool, size_t count, size_t share_count, PoolTurn *turn, void *context) {
    if (pool_threads(pool) == 1 || count < 2) {
        for (size_t index = 0; index < count; index++) {
            turn(context, index);
            job_give_way();
        }
        return;
    }
    Share shares[MOST_SHARES];
    for (size_t i = 0; i < share_count; i++) {
        atomic_init(&shares[i].next, count * i / share_count);
        shares[i].end = count * (i + 1) / share_count;
    }
    Loop loop = {.turn = turn, context, job_binding.job, share_count, shares};
    pthread_mutex_lock(&pool->lock);
    loop.next = pool->loops;
    pool->loops = &loop;
    atomic_fetch_add(&pool->posts, 1);
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);

    take_turns(&loop, 0);
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && atomic_load(&loop.helpers) > 0; i++)
        sched_yield();

    pthread_mutex_lock(&pool->lock);
    Loop **link = &pool->loops;
    while (*link != &loop)
        link = &(*link)->next;
    *link = loop.next;
    while (atomic_load(&loop.helpers) > 0)
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void pool_run(Pool *pool, size_t count, PoolTurn *turn, void *context) {
    const int threads = pool_threads(pool);
    run(pool, count, threads < MOST_SHARES ? (size_t)threads : MOST_SHARES, turn, context);
}

void pool_run_in_order(Pool *pool, size_t count, PoolTurn *turn, void *context) {
    run(pool, count, 1, turn, context);
}
