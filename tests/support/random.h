/* Seeded random numbers for tests and benchmarks (SplitMix64). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint32_t random_word(Random *r) {
    uint64_t z = r->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (uint32_t)((z ^ z >> 31) >> 32);
}

/* From low to high, both included. */
static inline int random_int(Random *r, int low, int high) {
    return low + (int)(random_word(r) % (uint32_t)(high - low + 1));
}

static inline bool random_one_in(Random *r, int n) {
    return random_int(r, 1, n) == 1;
}

static inline float random_float(Random *r, float low, float high) {
    return low + (high - low) * (float)(random_word(r) >> 8) * 0x1p-24F;
}
