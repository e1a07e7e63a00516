#include "engine/tools/map-maker/game/art.h"

#include "engine/tools/map-maker/noise.h"

static uint32_t color_of(Vec color, float alpha) {
    return rgba((int)color[0], (int)color[1], (int)color[2], (int)(128 * alpha));
}

/* Three dots across and five down, a bit for each from the top left. */
static float digit_at(int x, int y) {
    static const uint16_t shapes[10] = {075557, 026227, 071747, 071717, 055711,
                                        074717, 074757, 071122, 075757, 075717};
    const int digit = x / DIGIT_CELL, across = x % DIGIT_CELL - 1, down = y - 1;
    return (float)(digit < 10 && across >= 0 && across < 3 && down >= 0 && down < 5 &&
                   shapes[digit] >> (14 - 3 * down - across) & 1);
}

/* From 0 to 1, across the palette. */
static float level_at(ArtName name, int x, int y) {
    const float u = ratio(2 * x + 1, 128), v = ratio(2 * y + 1, 128);
    switch (name) {
    case ART_WATER:
        return fractal(3, u, v, 3, 6);
    case ART_ROCK:
        return 0.6F * fractal(5, u, v, 6, 6) +
               0.4F * ramp(scattered_cell(6, u, v, 5).edge, 0, 0.3F);
    case ART_TOWER:
        return (y < 32 ? 0 : 0.5F) + 0.25F * ramp(brick_cell(7, u, v, 4, 8).edge, 0, 0.12F) +
               0.24F * fractal(8, u, v, 8, 8);
    case ART_GLOW:
        return ramp(radius_of(u - 0.5F, v - 0.5F), 0.5F, 0);
    default:
        return digit_at(x, y);
    }
}

static uint32_t entry_at(ArtName name, float level, int step) {
    switch (name) {
    case ART_WATER:
        return color_of(mix((Vec){16, 52, 104}, (Vec){104, 164, 200},
                            ramp(sine_of(720 * level + 30 * (float)step), -0.6F, 1.4F)),
                        1);
    case ART_ROCK:
        return color_of(mix((Vec){44, 40, 48}, (Vec){190, 172, 150}, level), 1);
    case ART_TOWER:
        return color_of((level < 0.5F ? (Vec){250, 240, 226} : (Vec){214, 56, 48}) *
                            (0.55F + 0.45F * fraction(2 * level)),
                        1);
    case ART_GLOW:
        return color_of((Vec){255, 226, 150}, level * level);
    default:
        return color_of((Vec){255, 250, 230}, level);
    }
}

Art art_paint(ArtName name, int step) {
    const bool is_small = name >= ART_GLOW;
    const int count = is_small ? 16 : 256;
    Art art = {is_small ? PSM_T4 : PSM_T8, name == ART_DIGITS ? 7 : 6, name == ART_DIGITS ? 3 : 6};
    for (int i = 0; i < 1 << (art.log_width + art.log_height); i++) {
        const int index =
            (int)((float)(count - 1) *
                  clamp_float(level_at(name, i % (1 << art.log_width), i >> art.log_width), 0, 1));
        art.indices[is_small ? i / 2 : i] |= (uint8_t)(index << 4 * (is_small && i % 2));
    }
    for (int i = 0; i < count; i++)
        art.palette[is_small ? i : (i & ~24) | (i & 8) << 1 | (i & 16) >> 1] =
            entry_at(name, ratio(i, name == ART_TOWER ? count : count - 1), step);
    return art;
}
