#include "engine/map/checkpoints.h"

#include <stdlib.h>

enum { PASSING_FRAMES = 6, MOST_FRAMES = 8192 };

typedef struct {
    int step;
    bool lasting;
    uint64_t last_use;
    Image *frame;
} Checkpoint;

struct Run {
    Run *next;
    Checkpoints *all;
    Hash key;
    int users;
    Claim *claims;
    ARRAY(Checkpoint) kept;
};

struct Checkpoints {
    Shelf shelf;
    pthread_cond_t claim_ended;
    Run *runs;
    size_t budget, count;
    uint64_t uses;
};

static void drop(Run *run, Checkpoint *checkpoint) {
    run->all->shelf.bytes -= image_bytes(checkpoint->frame);
    run->all->count--;
    image_release(checkpoint->frame);
    *checkpoint = run->kept.items[--run->kept.count];
}

static void free_idle_runs(Checkpoints *all) {
    for (Run **link = &all->runs, *run; (run = *link);) {
        if (run->users || run->kept.count) {
            link = &run->next;
            continue;
        }
        *link = run->next;
        free(run->kept.items);
        free(run);
    }
}

void checkpoints_destroy(Checkpoints *all) {
    for (Run *run = all->runs; run; run = run->next)
        while (run->kept.count)
            drop(run, run->kept.items);
    free_idle_runs(all);
    shelf_remove(&all->shelf);
    free(all);
}

size_t checkpoints_bytes(Checkpoints *all) {
    return all->shelf.bytes;
}

Run *run_open(Checkpoints *all, Hash key) {
    shelf_lock(&all->shelf);
    Run *run = all->runs;
    while (run && strcmp(run->key.hex, key.hex) != 0)
        run = run->next;
    if (!run && (run = malloc(sizeof *run))) {
        *run = (Run){.next = all->runs, .all = all, .key = key};
        all->runs = run;
    }
    if (run)
        run->users++;
    shelf_unlock(&all->shelf);
    return run;
}

void run_close(Run *run) {
    Checkpoints *all = run->all;
    shelf_lock(&all->shelf);
    run->users--;
    free_idle_runs(all);
    shelf_unlock(&all->shelf);
}

static Checkpoint *touch(Run *run, int step) {
    for (size_t i = 0; i < run->kept.count; i++) {
        if (run->kept.items[i].step == step) {
            run->kept.items[i].last_use = ++run->all->uses;
            return &run->kept.items[i];
        }
    }
    return NULL;
}

Image *run_find_before(Run *run, int step, int *found) {
    shelf_lock(&run->all->shelf);
    *found = -1;
    for (size_t i = 0; i < run->kept.count; i++)
        if (run->kept.items[i].step < step && run->kept.items[i].step > *found)
            *found = run->kept.items[i].step;
    const Checkpoint *checkpoint = touch(run, *found);
    Image *frame = checkpoint ? image_retain(checkpoint->frame) : NULL;
    shelf_unlock(&run->all->shelf);
    return frame;
}

static void drop_surplus_passing(Run *run) {
    Checkpoint *oldest = NULL;
    int count = 0;
    for (Checkpoint *c = run->kept.items; c < ARRAY_END(run->kept); c++) {
        count += !c->lasting;
        if (!c->lasting && (!oldest || c->last_use < oldest->last_use))
            oldest = c;
    }
    if (count > PASSING_FRAMES && oldest)
        drop(run, oldest);
}

static void drop_least_used(Checkpoints *all) {
    Run *owner = NULL;
    Checkpoint *oldest = NULL;
    for (Run *run = all->runs; run; run = run->next) {
        for (size_t i = 0; i < run->kept.count; i++) {
            if (!oldest || run->kept.items[i].last_use < oldest->last_use) {
                oldest = &run->kept.items[i];
                owner = run;
            }
        }
    }
    if (oldest)
        drop(owner, oldest);
}

static bool shed(Shelf *shelf) {
    Checkpoints *all = (Checkpoints *)shelf;
    shelf_lock(shelf);
    const bool has_any = all->count > 0;
    drop_least_used(all);
    shelf_unlock(shelf);
    return has_any;
}

Checkpoints *checkpoints_create(size_t budget) {
    Checkpoints *all = malloc(sizeof *all);
    if (!all)
        return NULL;
    *all = (Checkpoints){.claim_ended = PTHREAD_COND_INITIALIZER, .budget = budget};
    shelf_add(&all->shelf, "checkpoints", shed);
    return all;
}

void run_save(Run *run, int step, Image *frame, bool lasting) {
    Checkpoints *all = run->all;
    shelf_lock(&all->shelf);
    if (!job_is_stopped() && image_bytes(frame) <= all->budget && !touch(run, step) &&
        ARRAY_PUSH(run->kept, (Checkpoint){step, lasting, ++all->uses, image_retain(frame)})) {
        all->shelf.bytes += image_bytes(frame);
        all->count++;
        drop_surplus_passing(run);
        while (all->shelf.bytes > all->budget || all->count > MOST_FRAMES)
            drop_least_used(all);
    }
    shelf_unlock(&all->shelf);
}

static Claim *claim_on(const Run *run, int step) {
    Claim *claim = run->claims;
    while (claim && claim->step != step)
        claim = claim->next;
    return claim;
}

bool run_claim(Run *run, int step, Claim *claim) {
    Checkpoints *all = run->all;
    shelf_lock(&all->shelf);
    const Claim *other = claim_on(run, step);
    const bool is_free = !other;
    if (is_free) {
        *claim = (Claim){run->claims, step, job_binding.job};
        run->claims = claim;
    }
    for (; other;
         other = job_wait(&all->claim_ended, &all->shelf.lock) ? claim_on(run, step) : NULL)
        if (other->job)
            other->job->is_awaited = true;
    shelf_unlock(&all->shelf);
    return is_free;
}

void run_end_claim(Run *run, Claim *claim) {
    shelf_lock(&run->all->shelf);
    Claim **link = &run->claims;
    while (*link != claim)
        link = &(*link)->next;
    *link = claim->next;
    if (claim->job)
        claim->job->is_awaited = false;
    pthread_cond_broadcast(&run->all->claim_ended);
    shelf_unlock(&run->all->shelf);
}
