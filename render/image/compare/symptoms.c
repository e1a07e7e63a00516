#include "render/image/compare/symptoms.h"

#include "render/support/integer.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const Comparison *comparison;
    const Image *ours, *theirs, *tags, *unfogged;
} Pair;

static bool is_masked(const Pair *p, int x, int y) {
    return p->comparison->marks[(ptrdiff_t)y * p->comparison->width + x] == MARK_MASKED;
}

static int gap_between(uint32_t a, uint32_t b) {
    int gap = 0;
    for (int c = 0; c < 3; c++)
        gap = max_int(gap, abs(channel_of(a, c) - channel_of(b, c)));
    return gap;
}

/* Sums over the pixels that a guess leaves within the picture. */
typedef struct {
    int64_t before, after; /* of the differences, without the guess and with it */
    int64_t light[2];      /* of channels far from saturated: ours, and theirs */
} Fit;

/* Of a large picture it takes only some rows. */
static Fit fit_of(const Pair *p, const Symptoms *guess) {
    const int width = p->ours->width, height = p->ours->height;
    uint8_t gained[256];
    for (int i = 0; i < 256; i++)
        gained[i] = (uint8_t)(guess->gain > 0 ? fmin(255, round(i * guess->gain)) : i);
    Fit fit = {0};
    for (int y = 0; y < height; y += 1 + p->ours->offsets[1] / 200000) {
        const int row = guess->is_upside_down ? height - 1 - (y - guess->down) : y - guess->down;
        for (int x = 0; x < width; x++) {
            if (!image_has(p->ours, x - guess->right, row) || is_masked(p, x, y))
                continue;
            const uint32_t plain = image_at(p->ours, x, y),
                           moved = image_at(p->ours, x - guess->right, row),
                           theirs = image_at(p->theirs, x, y);
            for (int c = 0; c < 3; c++) {
                const int made = channel_of(moved, guess->swaps_red_and_blue ? 2 - c : c),
                          seen = channel_of(theirs, c);
                fit.before += abs(channel_of(plain, c) - seen);
                fit.after += abs(gained[made] - seen);
                fit.light[0] += seen < 240 ? made : 0;
                fit.light[1] += seen < 240 ? seen : 0;
            }
        }
    }
    return fit;
}

/* The share of the difference that is left, doubled for each part of the guess: a further part must
 * earn its place. Rounding alone may leave a little. */
static double cost_of(const Symptoms *guess, Fit fit) {
    const int parts = abs(guess->right) + abs(guess->down) + guess->is_upside_down +
                      guess->swaps_red_and_blue + (guess->gain > 0);
    return 4 * fit.after >= fit.before
               ? INFINITY
               : ((double)fit.after / (double)fit.before + 1e-4) * (1 << parts);
}

static Symptoms best_guess(const Pair *p) {
    Symptoms best = {0};
    double least = INFINITY;
    for (int n = 0; n < 36; n++) {
        Symptoms guess = {.right = n % 3 - 1, n / 3 % 3 - 1, n / 9 % 2, n / 18};
        for (int with_gain = 0; with_gain < 2; with_gain++) {
            const Fit fit = fit_of(p, &guess);
            if (cost_of(&guess, fit) < least)
                least = cost_of(&guess, fit), best = guess;
            guess.gain = fit.light[0] ? (double)fit.light[1] / (double)fit.light[0] : 1;
            if (fabs(guess.gain - 1) < 0.003)
                break;
        }
    }
    return best;
}

enum { BANDS = 17, SLOTS = BANDS + 3 };

/* One channel of one pixel, and what two changes of fog would do to it: another thickness, fitted
 * for each band of F; and another colour, fitted for each channel. */
typedef struct {
    int gap, along[2], slots[2];
    bool is_background;
} Sample;

/* The background may go with the fog, and is then all fog. */
static Sample sample_at(const Pair *p, int i, int c) {
    const uint32_t tag = p->tags->pixels[i];
    const int own = channel_of(p->ours->pixels[i], c),
              share = tag >> 8 ? 255 - (int)(tag & 255) : 255;
    return (Sample){channel_of(p->theirs->pixels[i], c) - own,
                    {channel_of(p->unfogged->pixels[i], c) - own, share},
                    {(share + 15) / 16, BANDS + c},
                    tag >> 8 == 0};
}

/* By least squares. The objects must bear it out by themselves, or any other background would pass
 * for another fog. */
static bool is_of_fog(const Pair *p) {
    double products[SLOTS] = {0}, squares[SLOTS] = {0}, whole[2] = {0}, left[2][2] = {{0}};
    for (int is_fitted = 0; is_fitted < 2; is_fitted++) {
        for (int n = 0; n < 3 * p->ours->offsets[1]; n++) {
            if (p->comparison->marks[n / 3] == MARK_MASKED)
                continue;
            const Sample s = sample_at(p, n / 3, n % 3);
            whole[s.is_background] += is_fitted * abs(s.gap);
            for (int k = 0; k < 2 && (s.gap || !s.is_background); k++) {
                const int slot = s.slots[k];
                if (!is_fitted)
                    products[slot] += s.gap * s.along[k], squares[slot] += s.along[k] * s.along[k];
                else
                    left[k][s.is_background] +=
                        fabs(s.gap -
                             (s.along[k] ? round(s.along[k] * products[slot] / squares[slot]) : 0));
            }
        }
    }
    for (int k = 0; k < 2; k++)
        if (4 * left[k][0] < whole[0] && 4 * (left[k][0] + left[k][1]) < whole[0] + whole[1])
            return true;
    return false;
}

Symptoms symptoms_of(const Comparison *comparison, const Image *ours, const Image *theirs,
                     const Image *tags, const Image *unfogged) {
    const Pair p = {comparison, ours, theirs, tags, unfogged};
    Symptoms s = best_guess(&p);
    for (int y = 0; y < ours->height; y++) {
        for (int x = 0; x < ours->width; x++) {
            const int gap =
                is_masked(&p, x, y) ? 0 : gap_between(image_at(ours, x, y), image_at(theirs, x, y));
            if (gap > s.largest)
                s.largest = gap, s.x = x, s.y = y;
            if (gap)
                s.bins[gap == 1 ? 0 : 32 - __builtin_clz((unsigned)gap - 1)]++;
        }
    }
    s.is_of_fog = unfogged && !s.right && !s.down && !s.is_upside_down && !s.swaps_red_and_blue &&
                  !(s.gain > 0) && is_of_fog(&p);
    return s;
}
