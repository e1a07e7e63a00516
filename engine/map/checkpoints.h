/* Frames kept for later, by run and step, within a budget. Any thread may call. */
#pragma once

#include "engine/input/encoding.h"
#include "render/image/image.h"
#include "render/support/budget.h"

typedef struct Checkpoints Checkpoints;
typedef struct Run Run;

Checkpoints *checkpoints_create(size_t budget);
void checkpoints_destroy(Checkpoints *all);
size_t checkpoints_bytes(Checkpoints *all);

/* NULL if memory ran out. */
Run *run_open(Checkpoints *all, Hash key);
void run_close(Run *run);

/* A reference to the latest frame before `step`, whose own step goes in `found`; or NULL. */
Image *run_find_before(Run *run, int step, int *found);

/* Keeps the frame if it can. A run holds only its newest few frames that are not `lasting`, so
 * that stepping along does not push out the evenly spaced ones. */
void run_save(Run *run, int step, Image *frame, bool lasting);

/* On drawing the span from a step on. */
typedef struct Claim {
    struct Claim *next;
    int step;
    Job *job; /* may be NULL */
} Claim;

/* If another has claimed that span, this waits until they end or the job stops, and is false. */
bool run_claim(Run *run, int step, Claim *claim);
void run_end_claim(Run *run, Claim *claim);
