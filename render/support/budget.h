/* The one budget for a process's memory, which its allocator keeps to. Any thread may call.
 *
 * Nobody waits for memory while holding some, so there can be no deadlock. If an allocation does
 * not fit once the caches have given way, it fails and stops its job, which lets go of all it has.
 * That job may then wait for a reservation, and start again. A share is kept for small jobs. */
#pragma once

#include "render/support/job.h"

/* Before any thread starts. Until then there is no limit. */
void budget_set_limit(size_t bytes);
/* Each is 0 if there is no limit. The second is what one job may have. */
size_t budget_limit(void);
size_t budget_most(void);

/* Charges the thread's job before an allocation. False, with the job stopped, if there is no room.
 */
bool budget_take(size_t bytes);
/* For what is too small to ask for, and for what is given back. Too much of it stops a job too. */
void budget_count(ptrdiff_t bytes);
/* Before a thread ends. */
void budget_flush(void);

/* For a size that is known early. False, with the error set, if the job could never have it. */
bool budget_expect(size_t bytes, Error *error);
/* Notes that the job keeps alive so much of what others allocated. */
void budget_borrow(size_t bytes);
/* Whether so much more would fit now, once the caches have given way. For a thread with no job. */
bool budget_make_room(size_t bytes);

/* A job is entered while it runs or has a reservation. Entering is false if `job->reserved` bytes
 * are not yet to be had. */
bool budget_enter(Job *job);
void budget_leave(Job *job);
/* While some wait for a reservation, no other job grows large. */
void budget_set_has_line(bool has_line);

/* A cache, which gives way. */
typedef struct Shelf {
    const char *kind;
    /* Frees what it can best spare. False if there is nothing. It may be called within any
     * allocation, so it takes no lock but that of shelf_lock. */
    bool (*shed)(struct Shelf *shelf);
    pthread_mutex_t lock;
    atomic_size_t bytes;
    struct Shelf *next;
} Shelf;

/* While no job runs. The last to be added is the first to give way. */
void shelf_add(Shelf *shelf, const char *kind, bool (*shed)(Shelf *shelf));
void shelf_remove(Shelf *shelf);
/* Between these two, allocations are no job's, and never fail for the budget. */
void shelf_lock(Shelf *shelf);
void shelf_unlock(Shelf *shelf);
/* By this thread. */
bool shelf_is_locked(void);

/* Memory that is charged, but lies in other processes. */
extern atomic_size_t budget_elsewhere;

typedef struct {
    size_t total, of_jobs;
    const Shelf *shelves;
} BudgetUse;

BudgetUse budget_use(void);
