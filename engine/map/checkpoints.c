#include "engine/map/checkpoints.h"

#include <pthread.h>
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
    unsigned tickets, serving;
    ARRAY(Checkpoint) kept;
};

struct Checkpoints {
    pthread_mutex_t lock;
    pthread_cond_t turn_ended;
    Run *runs;
    size_t budget, bytes, count;
    uint64_t uses;
};

Checkpoints *checkpoints_create(size_t budget) {
    Checkpoints *all = malloc(sizeof *all);
    if (all)
        *all = (Checkpoints){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .budget = budget};
    return all;
}

static void drop(Run *run, Checkpoint *checkpoint) {
    run->all->bytes -= image_bytes(checkpoint->frame);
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
    free(all);
}

size_t checkpoints_bytes(Checkpoints *all) {
    pthread_mutex_lock(&all->lock);
    size_t bytes = all->bytes;
    pthread_mutex_unlock(&all->lock);
    return bytes;
}

Run *run_open(Checkpoints *all, Hash key) {
    pthread_mutex_lock(&all->lock);
    Run *run = all->runs;
    while (run && strcmp(run->key.hex, key.hex) != 0)
        run = run->next;
    if (!run && (run = malloc(sizeof *run))) {
        *run = (Run){.next = all->runs, .all = all, .key = key};
        all->runs = run;
    }
    if (run)
        run->users++;
    pthread_mutex_unlock(&all->lock);
    return run;
}

void run_close(Run *run) {
    Checkpoints *all = run->all;
    pthread_mutex_lock(&all->lock);
    run->users--;
    free_idle_runs(all);
    pthread_mutex_unlock(&all->lock);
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
    pthread_mutex_lock(&run->all->lock);
    *found = -1;
    for (size_t i = 0; i < run->kept.count; i++)
        if (run->kept.items[i].step < step && run->kept.items[i].step > *found)
            *found = run->kept.items[i].step;
    const Checkpoint *checkpoint = touch(run, *found);
    Image *frame = checkpoint ? image_retain(checkpoint->frame) : NULL;
    pthread_mutex_unlock(&run->all->lock);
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

void run_save(Run *run, int step, Image *frame, bool lasting) {
    Checkpoints *all = run->all;
    pthread_mutex_lock(&all->lock);
    if (image_bytes(frame) <= all->budget && !touch(run, step) &&
        ARRAY_PUSH(run->kept, (Checkpoint){step, lasting, ++all->uses, image_retain(frame)})) {
        all->bytes += image_bytes(frame);
        all->count++;
        drop_surplus_passing(run);
        while (all->bytes > all->budget || all->count > MOST_FRAMES)
            drop_least_used(all);
    }
    pthread_mutex_unlock(&all->lock);
}

void run_take_turn(Run *run) {
    pthread_mutex_lock(&run->all->lock);
    for (unsigned ticket = run->tickets++; run->serving != ticket;)
        pthread_cond_wait(&run->all->turn_ended, &run->all->lock);
    pthread_mutex_unlock(&run->all->lock);
}

void run_end_turn(Run *run) {
    pthread_mutex_lock(&run->all->lock);
    run->serving++;
    pthread_cond_broadcast(&run->all->turn_ended);
    pthread_mutex_unlock(&run->all->lock);
}
