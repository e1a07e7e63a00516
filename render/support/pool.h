/* Helper threads for loops whose turns are independent.
 *
 * Any number of threads may call pool_run at once. Each works through its own loop and idle
 * helpers join in, the shortest job's first, so a loop never waits for another one to finish. */
#pragma once

#include <stddef.h>

typedef struct Pool Pool;

/* `threads` counts the caller: a pool of one starts no helper. NULL on failure. */
Pool *pool_create(int threads);
void pool_destroy(Pool *pool);

/* A NULL pool is a pool of one. */
int pool_threads(const Pool *pool);

typedef void PoolTurn(void *context, size_t index);

/* Calls turn(context, i) for every i below `count`, in any order, and returns when all are done.
 * A helper's floating-point rounding mode is the default one. */
void pool_run(Pool *pool, size_t count, PoolTurn *turn, void *context);
/* The same, but turns start in order. */
void pool_run_in_order(Pool *pool, size_t count, PoolTurn *turn, void *context);
