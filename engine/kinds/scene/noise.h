/* Raster noise: eight bands of rows, each shifted sideways, driven by newlib's rand. */
#pragma once

#include <stdint.h>

enum { NOISE_BANDS = 8, NOISE_ROWS = 32 };

typedef struct {
    int position, lines, drift, life, offset;
    int y, height;              /* in rows of a 448-row frame */
    int16_t shifts[NOISE_ROWS]; /* in 1/16 pixel of a 512-pixel frame */
} NoiseBand;

typedef struct {
    uint64_t rand_state;
    NoiseBand bands[NOISE_BANDS];
} Noise;

int newlib_rand(uint64_t *state);

void noise_set_up(Noise *noise);
void noise_switch_on(Noise *noise);
/* One step while it is on, the step that switches it on included. */
void noise_advance(Noise *noise);
