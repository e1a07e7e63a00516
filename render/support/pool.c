#include "render/support/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

/* A frame is several loops in quick succession, and waking a sleeping thread costs as much as a
 * short loop. So a thread yields this many times before it sleeps. */
enum { YIELDS_BEFORE_SLEEP = 400 };

typedef struct Loop {
    struct Loop *next;
    void (*turn)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t taken;
    atomic_int helpers;
} Loop;

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t posted, helper_left;
    Loop *loops;
    atomic_uint posts; /* how many loops there have been */
    bool closing;
    int helper_count;
    pthread_t helpers[];
};

static void take_turns(Loop *loop) {
    for (size_t index; (index = atomic_fetch_add(&loop->taken, 1)) < loop->count;)
        loop->turn(loop->context, index);
}

static Loop *unfinished_loop(const Pool *pool) {
    Loop *loop = pool->loops;
    while (loop && atomic_load(&loop->taken) >= loop->count)
        loop = loop->next;
    return loop;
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
    while (!pool->closing) {
        Loop *loop = unfinished_loop(pool);
        if (!loop) {
            await_post(pool);
            continue;
        }
        atomic_fetch_add(&loop->helpers, 1);
        pthread_mutex_unlock(&pool->lock);
        take_turns(loop);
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

void pool_run(Pool *pool, size_t count, void (*turn)(void *context, size_t index), void *context) {
    Loop loop = {.turn = turn, .context = context, .count = count};
    if (pool_threads(pool) == 1 || count < 2) {
        take_turns(&loop);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    loop.next = pool->loops;
    pool->loops = &loop;
    atomic_fetch_add(&pool->posts, 1);
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);

    take_turns(&loop);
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
