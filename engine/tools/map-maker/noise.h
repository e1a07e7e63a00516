/* Seeded noise, and the curves that shape it. Nothing here has state, so the order in which a
 * compiler evaluates calls cannot change a map. */
#pragma once

#include "engine/model/algebra.h"

/* The seed's nth number, in 0..1 or in low..high. */
float roll(int seed, int n);
float roll_in(int seed, int n, float low, float high);

/* Smooth noise in 0..1 that repeats at whole u and v, with that many bumps across and down. */
float noise(int seed, float u, float v, int across, int down);
/* Four octaves of it. */
float fractal(int seed, float u, float v, int across, int down);

/* A point's place among stones, leaves or the like. Lengths are in cells. */
typedef struct {
    float x, y; /* from the cell's centre */
    float edge; /* to its border */
    int id;     /* a seed of its own */
} Cell;

/* Irregular cells, and courses of bricks. Both repeat at whole u and v. */
Cell scattered_cell(int seed, float u, float v, int cells);
Cell brick_cell(int seed, float u, float v, int across, int down);

float cosine_of(float degrees);
float sine_of(float degrees);

/* Rises smoothly from 0 to 1 as `value` goes from `from` to `to`, which may be the lesser. */
static inline float ramp(float value, float from, float to) {
    float t = clamp_float((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static inline Vec mix(Vec a, Vec b, float t) {
    return a + (b - a) * t;
}

static inline float radius_of(float x, float y) {
    return sqrtf(x * x + y * y);
}

static inline float fraction(float value) {
    return value - floorf(value);
}

static inline float ratio(int part, int whole) {
    return (float)part / (float)whole;
}

/* On a level circle: 0 degrees is +Z and 90 is +X. */
static inline Vec around(float degrees, float radius, float y) {
    return (Vec){radius * sine_of(degrees), y, radius * cosine_of(degrees)};
}
