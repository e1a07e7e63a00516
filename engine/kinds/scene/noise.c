#include "engine/kinds/scene/noise.h"

#include <stdlib.h>

int newlib_rand(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1;
    return (int)(*state >> 32 & 0x7fffffff);
}

/* Lines of the 384-line logical screen as rows. A line is a hair under 56/3 sixteenths. */
static int rows(int lines) {
    int sixteenths = (56 * abs(lines) - 1) / 3;
    return (lines < 0 ? -sixteenths : sixteenths) >> 4;
}

static void shake(Noise *noise, NoiseBand *band, int amplitude) {
    for (int row = 0; row < band->height; row++)
        band->shifts[row] =
            (int16_t)(newlib_rand(&noise->rand_state) % (32 * amplitude) - 16 * amplitude);
}

static void restart(Noise *noise, int number) {
    NoiseBand *band = &noise->bands[number];
    band->position = newlib_rand(&noise->rand_state) % 50 + 48 * number;
    band->lines = newlib_rand(&noise->rand_state) % 11 + 2;
    band->drift = newlib_rand(&noise->rand_state) % 32 - 16;
    band->life = newlib_rand(&noise->rand_state) % 15 + 5;
    band->offset = 0;
    band->y = rows(band->position);
    band->height = rows(band->lines);
}

void noise_set_up(Noise *noise) {
    *noise = (Noise){.rand_state = 1};
    for (int i = 0; i < NOISE_BANDS; i++) {
        noise->bands[i].height = rows(24);
        shake(noise, &noise->bands[i], 32);
    }
}

void noise_switch_on(Noise *noise) {
    for (int i = 0; i < NOISE_BANDS; i++)
        restart(noise, i);
}

void noise_advance(Noise *noise) {
    for (int i = 0; i < NOISE_BANDS; i++) {
        NoiseBand *band = &noise->bands[i];
        shake(noise, band, 20);
        band->offset += band->drift;
        band->y = rows(band->position + (band->offset >> 4));
        if (--band->life <= 0)
            restart(noise, i);
    }
}
