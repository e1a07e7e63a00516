#include "render/support/budget.h"

#include <stdint.h>

/* A thread adds up its small allocations until they come to this. */
enum { BATCH = 256 << 10 };

static struct {
    pthread_mutex_t lock;
    ptrdiff_t limit, most;
    ptrdiff_t small; /* a job that holds no more may use the share that is kept */
    atomic_ptrdiff_t total;
    atomic_bool has_line;
    Job *jobs;
    Shelf *shelves;
} budget = {PTHREAD_MUTEX_INITIALIZER};

atomic_size_t budget_elsewhere;

static _Thread_local ptrdiff_t unflushed;
static _Thread_local int shelves_locked;

static ptrdiff_t least(ptrdiff_t a, ptrdiff_t b) {
    return a < b ? a : b;
}

void budget_set_limit(size_t bytes) {
    enum { MOST_KEPT = 512 << 20, MOST_SMALL = 64 << 20 };
    budget.limit = (ptrdiff_t)bytes;
    budget.most = budget.limit - least(budget.limit / 8, MOST_KEPT);
    budget.small = least(budget.limit / 16, MOST_SMALL);
}

size_t budget_limit(void) {
    return (size_t)budget.limit;
}

size_t budget_most(void) {
    return (size_t)budget.most;
}

static Job *payer(void) {
    return shelves_locked ? NULL : job_binding.job;
}

static void add(Job *job, ptrdiff_t bytes) {
    budget.total += bytes;
    if (job)
        job->held += bytes;
}

static ptrdiff_t on_shelves(void) {
    size_t bytes = 0;
    for (const Shelf *shelf = budget.shelves; shelf; shelf = shelf->next)
        bytes += shelf->bytes;
    return (ptrdiff_t)bytes;
}

static bool shed(void) {
    bool has_shed = false;
    shelves_locked++;
    for (Shelf *shelf = budget.shelves; shelf && !has_shed; shelf = shelf->next)
        has_shed = shelf->shed(shelf);
    budget_flush();
    shelves_locked--;
    return has_shed;
}

/* With the lock held: how high the job may take the total by growing that much; 0 if it may not. */
static ptrdiff_t ceiling_for(const Job *job, ptrdiff_t bytes) {
    const ptrdiff_t held = job->held;
    if (held + bytes <= budget.small || held + bytes <= (ptrdiff_t)job->reserved)
        return budget.limit;
    if (budget.has_line && !job->reserved && held <= budget.small)
        return 0;
    ptrdiff_t ceiling = budget.most;
    for (const Job *other = budget.jobs; other; other = other->next)
        if (other != job && (ptrdiff_t)other->reserved > other->held)
            ceiling -= (ptrdiff_t)other->reserved - other->held;
    return ceiling;
}

static size_t need_of(const Job *job, size_t more) {
    const ptrdiff_t held = job->held;
    return (held > 0 ? (size_t)held : 0) + job->brought + job->borrowed + more;
}

static bool run_short(Job *job, size_t needs) {
    pthread_mutex_lock(&budget.lock);
    job->needs = needs > job->needs ? needs : job->needs;
    pthread_mutex_unlock(&budget.lock);
    job_stop(job, needs > budget_most()            ? JOB_TOO_LARGE
                  : job->reserved == budget_most() ? JOB_NO_MEMORY
                                                   : JOB_SHORT_OF_MEMORY);
    return job->state == JOB_SETTLED;
}

/* Caches are spared where emptying them would not be enough. */
static bool find_room(Job *job, ptrdiff_t bytes) {
    for (bool may_fit = true; may_fit;) {
        pthread_mutex_lock(&budget.lock);
        const ptrdiff_t lacking = budget.total + bytes - ceiling_for(job, bytes);
        if (lacking <= 0)
            add(job, bytes);
        pthread_mutex_unlock(&budget.lock);
        if (lacking <= 0)
            return true;
        may_fit =
            job_binding.role != JOB_DRIVER && (job->reserved || lacking <= on_shelves()) && shed();
    }
    return false;
}

bool budget_take(size_t bytes) {
    Job *job = payer();
    if (bytes > PTRDIFF_MAX / 2 || (job && job_is_stopped() && job_binding.role != JOB_DRIVER))
        return false;
    /* Read once, as the job's other threads allocate and free meanwhile. */
    const size_t needs = job ? need_of(job, bytes) : 0;
    if (job && budget.limit && needs <= budget_most() && find_room(job, (ptrdiff_t)bytes))
        return true;
    const bool goes_on =
        !job || !budget.limit || run_short(job, needs) || job_binding.role == JOB_DRIVER;
    if (goes_on)
        add(job, (ptrdiff_t)bytes);
    return goes_on;
}

void budget_flush(void) {
    add(payer(), unflushed);
    unflushed = 0;
}

/* A new thread allocates before ThreadSanitizer is ready for it. */
__attribute__((no_sanitize("thread"))) void budget_count(ptrdiff_t bytes) {
    unflushed += bytes;
    if (unflushed > BATCH) {
        const ptrdiff_t batch = unflushed;
        unflushed = 0;
        if (!budget_take((size_t)batch))
            add(payer(), batch);
    } else if (unflushed < -BATCH) {
        budget_flush();
    }
}

bool budget_expect(size_t bytes, Error *error) {
    Job *job = payer();
    return !job || !budget.limit || job->borrowed + bytes <= budget_most() ||
           run_short(job, job->borrowed + bytes) || job_explain(job, error);
}

void budget_borrow(size_t bytes) {
    if (job_binding.job && bytes > job_binding.job->borrowed)
        job_binding.job->borrowed = bytes;
}

bool budget_make_room(size_t bytes) {
    while (budget.limit && budget.total + (ptrdiff_t)bytes > budget.limit)
        if (!shed())
            return false;
    return true;
}

bool budget_enter(Job *job) {
    pthread_mutex_lock(&budget.lock);
    ptrdiff_t left = budget.most - (ptrdiff_t)job->reserved;
    for (const Job *other = budget.jobs; job->reserved && other; other = other->next) {
        const ptrdiff_t held = other->held > budget.small ? other->held : 0;
        left -= held > (ptrdiff_t)other->reserved ? held : (ptrdiff_t)other->reserved;
    }
    if (left >= 0) {
        job->held = 0;
        job->next = budget.jobs;
        budget.jobs = job;
    }
    pthread_mutex_unlock(&budget.lock);
    return left >= 0;
}

void budget_leave(Job *job) {
    pthread_mutex_lock(&budget.lock);
    Job **link = &budget.jobs;
    while (*link && *link != job)
        link = &(*link)->next;
    if (*link)
        *link = job->next;
    pthread_mutex_unlock(&budget.lock);
}

void budget_set_has_line(bool has_line) {
    budget.has_line = has_line;
}

void shelf_add(Shelf *shelf, const char *kind, bool (*shed_one)(Shelf *shelf)) {
    *shelf = (Shelf){kind, shed_one, PTHREAD_MUTEX_INITIALIZER, .next = budget.shelves};
    budget.shelves = shelf;
}

void shelf_remove(Shelf *shelf) {
    Shelf **link = &budget.shelves;
    while (*link != shelf)
        link = &(*link)->next;
    *link = shelf->next;
}

void shelf_lock(Shelf *shelf) {
    shelves_locked++;
    pthread_mutex_lock(&shelf->lock);
}

void shelf_unlock(Shelf *shelf) {
    pthread_mutex_unlock(&shelf->lock);
    shelves_locked--;
}

bool shelf_is_locked(void) {
    return shelves_locked > 0;
}

BudgetUse budget_use(void) {
    pthread_mutex_lock(&budget.lock);
    BudgetUse use = {budget.total > 0 ? (size_t)budget.total : 0, 0, budget.shelves};
    for (const Job *job = budget.jobs; job; job = job->next)
        use.of_jobs += job->held > 0 ? (size_t)job->held : 0;
    pthread_mutex_unlock(&budget.lock);
    return use;
}
