/* How a picture from someone else's engine differs from ours as a whole. Both have one size. */
#pragma once

#include "render/image/compare/compare.h"

/* Bin n has the differences above 2^(n-1), up to 2^n. */
enum { SYMPTOM_BINS = 9 };

/* A pixel's difference is the largest of red's, green's and blue's. Masked pixels count for
 * nothing. */
typedef struct {
    int largest, x, y;
    int64_t bins[SYMPTOM_BINS];

    /* What, done to ours, takes most of the difference away. */
    int right, down;
    bool is_upside_down, swaps_red_and_blue;
    double gain; /* 0 for none */
    bool is_of_fog;
} Symptoms;

/* `tags` is the plane that goes with ours, and `unfogged` is ours without its fog, or NULL. */
Symptoms symptoms_of(const Comparison *comparison, const Image *ours, const Image *theirs,
                     const Image *tags, const Image *unfogged);
