/* The game's textures. Each is indices and a palette, as a game would send them. */
#pragma once

#include "engine/gs/gs.h"

typedef struct {
    Psm psm; /* T8 or T4 */
    int log_width, log_height;
    uint8_t indices[64 * 64];
    uint32_t palette[256]; /* in the order of memory */
} Art;

typedef enum { ART_WATER, ART_ROCK, ART_TOWER, ART_GLOW, ART_DIGITS, ART_COUNT } ArtName;

/* The water's palette cycles with the step. */
Art art_paint(ArtName name, int step);

enum { DIGIT_CELL = 8 }; /* texels across and down; the digits lie in a row */
