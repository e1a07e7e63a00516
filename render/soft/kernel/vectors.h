/* Vector types of LANES 32-bit lanes, and the operations on them that need no instruction set.
 *
 * A vector holds a block of pixels: four across and LANES / 4 down. Whoever includes this has
 * defined LANES, and the lane lists EVEN_LANES, ODD_LANES (of two vectors), LANE_COLUMNS and
 * LANE_ROWS. Kernels are compiled with -fwrapv, as lanes outside a primitive may overflow, and
 * without strict aliasing, as vectors are also read word by word. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Words __attribute__((vector_size(4 * LANES)));
typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int16_t Shorts __attribute__((vector_size(4 * LANES)));
typedef uint16_t UShorts __attribute__((vector_size(4 * LANES)));
typedef double Doubles __attribute__((vector_size(4 * LANES))); /* half a block */
typedef double Wide __attribute__((vector_size(8 * LANES)));

enum { BLOCK_WIDTH = 4, BLOCK_HEIGHT = LANES / 4, ALL_LANES = (1 << LANES) - 1 };

INLINE Ints splat(int32_t value) {
    return (Ints){0} + value;
}

INLINE Floats splat_float(float value) {
    return value - (Floats){0};
}

INLINE Ints all_if(bool is_so) {
    return splat(-(int32_t)is_so);
}

INLINE Ints load(const void *unaligned) {
    Ints v;
    memcpy(&v, unaligned, sizeof v);
    return v;
}

INLINE Floats to_floats(Ints v) {
    return __builtin_convertvector(v, Floats);
}

INLINE Ints truncate_floats(Floats v) {
    return __builtin_convertvector(v, Ints);
}

INLINE Floats narrow(Wide v) {
    return __builtin_convertvector(v, Floats);
}

INLINE Doubles half_of(Wide v, size_t which) {
    Doubles half;
    memcpy(&half, (const char *)&v + which * sizeof half, sizeof half);
    return half;
}

INLINE Ints shift_right(Ints v, int bits) {
    return (Ints)((Words)v >> bits);
}

/* These part two vectors within each four lanes, since moving words between those is slow. */
INLINE Ints first_of_pairs(const Ints pairs[2]) {
    return (Ints)__builtin_shufflevector((Floats)pairs[0], (Floats)pairs[1], EVEN_LANES);
}

INLINE Ints second_of_pairs(const Ints pairs[2]) {
    return (Ints)__builtin_shufflevector((Floats)pairs[0], (Floats)pairs[1], ODD_LANES);
}

/* A block whose columns, or rows, hold the vector's first lanes. */
INLINE Ints as_columns(Ints v) {
    return __builtin_shufflevector(v, v, LANE_COLUMNS);
}

INLINE Ints as_rows(Ints v) {
    return __builtin_shufflevector(v, v, LANE_ROWS);
}

/* Four words, in each four lanes. */
INLINE Ints in_each_quad(const void *words) {
    Ints v = {0};
    memcpy(&v, words, BLOCK_WIDTH * sizeof(int32_t));
    return as_columns(v);
}

/* Each lane's place in its block. */
static const Ints lane_x = {LANE_COLUMNS}, lane_y = {LANE_ROWS};

INLINE Ints lane_numbers(void) {
    return lane_y * BLOCK_WIDTH + lane_x;
}

/* Each lane changes places with the one that far off, which is a constant power of two. */
INLINE Ints lanes_swapped(Ints v, int apart) {
    Ints out;
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++)
        out[i] = v[i ^ apart];
    return out;
}
