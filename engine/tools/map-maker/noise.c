#include "engine/tools/map-maker/noise.h"

#include "render/support/integer.h"

static uint32_t hash(int seed, int n) {
    uint32_t bits = (uint32_t)seed * 0x9e3779b1U + (uint32_t)n * 0x85ebca77U + 1;
    for (int i = 0; i < 2; i++)
        bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    return bits ^ bits >> 16;
}

float roll(int seed, int n) {
    return (float)(hash(seed, n) >> 8) * 0x1p-24F;
}

float roll_in(int seed, int n, float low, float high) {
    return low + (high - low) * roll(seed, n);
}

static int lattice_id(int seed, int x, int y, int across, int down) {
    return (int)(hash(seed, floor_mod(y, down) * across + floor_mod(x, across)) >> 8);
}

float noise(int seed, float u, float v, int across, int down) {
    float x = u * (float)across, y = v * (float)down, sum = 0;
    float right = ramp(fraction(x), 0, 1), below = ramp(fraction(y), 0, 1);
    for (int i = 0; i < 4; i++)
        sum +=
            (float)lattice_id(seed, (int)floorf(x) + i % 2, (int)floorf(y) + i / 2, across, down) *
            (i % 2 ? right : 1 - right) * (i / 2 ? below : 1 - below);
    return sum * 0x1p-24F;
}

float fractal(int seed, float u, float v, int across, int down) {
    static const float weights[] = {0.46F, 0.27F, 0.17F, 0.1F};
    float sum = 0;
    for (int i = 0; i < 4; i++)
        sum += weights[i] * noise(seed + 101 * i, u, v, across << i, down << i);
    return sum;
}

Cell scattered_cell(int seed, float u, float v, int cells) {
    float x = u * (float)cells, y = v * (float)cells, nearest = 9, second = 9;
    Cell cell = {0};
    for (int i = 0; i < 9; i++) {
        int column = (int)floorf(x) + i % 3 - 1, row = (int)floorf(y) + i / 3 - 1;
        int id = lattice_id(seed, column, row, cells, cells);
        float dx = x - (float)column - roll_in(id, -1, 0.15F, 0.85F);
        float dy = y - (float)row - roll_in(id, -2, 0.15F, 0.85F), distance = radius_of(dx, dy);
        second = fminf(second, fmaxf(distance, nearest));
        if (distance < nearest) {
            nearest = distance;
            cell = (Cell){dx, dy, 0, id};
        }
    }
    cell.edge = (second - nearest) / 2;
    return cell;
}

Cell brick_cell(int seed, float u, float v, int across, int down) {
    float y = v * (float)down;
    int row = floor_mod((int)floorf(y), down);
    float x = u * (float)across + (float)(row % 2) / 2 + roll(seed, row) / 5;
    Cell cell = {fraction(x) - 0.5F, fraction(y) - 0.5F, 0,
                 lattice_id(seed, (int)floorf(x), row, across, down)};
    cell.edge = fminf((0.5F - fabsf(cell.x)) * ratio(down, across), 0.5F - fabsf(cell.y));
    return cell;
}

float cosine_of(float degrees) {
    float sine, cosine;
    sine_and_cosine(radians_of(remainderf(degrees, 360)), &sine, &cosine);
    return cosine;
}

/* The engine's own sine is coarse near zero. */
float sine_of(float degrees) {
    return cosine_of(degrees - 90);
}
