/* Columns of local memory, as vectors.
 *
 * A column is 16 words. In every format they hold two rows of eight pixels at each place within a
 * word, and pairs of words belong to the two rows by turns. */
#pragma once

#include "render/gs/transfer.h"
#include "render/soft/kernel/vectors.h"

enum { COLUMN_WORDS = 16 };

typedef uint32_t Eight __attribute__((vector_size(32)));

INLINE Eight load_eight(const void *at) {
    Eight v;
    memcpy(&v, at, sizeof v);
    return v;
}

INLINE void store_eight(void *at, Eight v) {
    memcpy(at, &v, sizeof v);
}

INLINE void load_column(const uint32_t *words, Eight rows[2]) {
    const Eight low = load_eight(words), high = load_eight(words + 8);
    rows[0] = __builtin_shufflevector(low, high, 0, 1, 4, 5, 8, 9, 12, 13);
    rows[1] = __builtin_shufflevector(low, high, 2, 3, 6, 7, 10, 11, 14, 15);
}

INLINE void store_column(uint32_t *words, const Eight rows[2]) {
    store_eight(words, __builtin_shufflevector(rows[0], rows[1], 0, 1, 8, 9, 2, 3, 10, 11));
    store_eight(words + 8, __builtin_shufflevector(rows[0], rows[1], 4, 5, 12, 13, 6, 7, 14, 15));
}

/* As texel_from_24 and texel_from_16 do. */
INLINE Eight expand_colors(AlphaExpansion alpha, uint32_t bits, Eight v) {
    if (bits != 24 && bits != 16)
        return v;
    Eight plain = ((uint32_t)alpha.ta0 << 24) & ~((Eight)(v == 0) & -alpha.black_is_clear);
    if (bits == 24)
        return v | plain;
    Eight is_set = -(v >> 15);
    return (v << 3 & 0xf8) | (v << 6 & 0xf800) | (v << 9 & 0xf80000) | (plain & ~is_set) |
           ((uint32_t)alpha.ta1 << 24 & is_set);
}

/* T8 and T4, a byte at a time. A byte's number in the column has the bits k x1 y0 x0 x3 y1 in T8
 * and k x1 y0 x0 x4 x3 in T4, whose high half is y1; and k is x2 ^ y1 ^ y2. The column is four
 * vectors, and each interleaving of two exchanges a bit of the vector's number for one of the place
 * in it. */
typedef uint8_t Sixteen __attribute__((vector_size(16)));
typedef uint16_t By2 __attribute__((vector_size(16)));
typedef uint32_t By4 __attribute__((vector_size(16)));
typedef uint64_t By8 __attribute__((vector_size(16)));

INLINE Sixteen load_sixteen(const void *at) {
    Sixteen v;
    memcpy(&v, at, sizeof v);
    return v;
}

INLINE void store_sixteen(void *at, Sixteen v) {
    memcpy(at, &v, sizeof v);
}

#define REORDER(v, ...) __builtin_shufflevector(v, v, __VA_ARGS__)

/* By units of 1, 2, 4 or 8 bytes. */
INLINE void interleave(Sixteen a, Sixteen b, int unit, Sixteen *low, Sixteen *high) {
    if (unit == 1) {
        *low =
            __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        *high = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30,
                                        15, 31);
    } else if (unit == 2) {
        *low = (Sixteen)__builtin_shufflevector((By2)a, (By2)b, 0, 8, 1, 9, 2, 10, 3, 11);
        *high = (Sixteen)__builtin_shufflevector((By2)a, (By2)b, 4, 12, 5, 13, 6, 14, 7, 15);
    } else if (unit == 4) {
        *low = (Sixteen)__builtin_shufflevector((By4)a, (By4)b, 0, 4, 1, 5);
        *high = (Sixteen)__builtin_shufflevector((By4)a, (By4)b, 2, 6, 3, 7);
    } else {
        *low = (Sixteen)__builtin_shufflevector((By8)a, (By8)b, 0, 2);
        *high = (Sixteen)__builtin_shufflevector((By8)a, (By8)b, 1, 3);
    }
}

INLINE Sixteen high_halves(Sixteen v) {
    return (Sixteen)((By4)v >> 4) & 15;
}

/* Between k and x2, in a row of bytes. */
INLINE Sixteen twisted_if(bool is_twisted, Sixteen row) {
    return is_twisted ? REORDER(row, 4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11) : row;
}

/* `y2` is that bit of the column's rows. */
INLINE void read_indices(const uint32_t *words, uint32_t stored, bool y2, uint8_t *out,
                         size_t pitch) {
    Sixteen in[4], halves[2][2], rows[2];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        const Sixteen v = load_sixteen(words + 4 * i);
        in[i] = stored == 8 ? REORDER(v, 0, 4, 2, 6, 8, 12, 10, 14, 1, 5, 3, 7, 9, 13, 11, 15)
                            : REORDER(v, 0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15);
    }
    interleave(in[0], in[1], 2, &halves[0][0], &halves[1][0]);
    interleave(in[2], in[3], 2, &halves[0][1], &halves[1][1]);
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; half++) {
        const bool is_twisted = stored == 8 && half != y2;
        interleave(halves[half][is_twisted], halves[half][!is_twisted], 4, &rows[0], &rows[1]);
#pragma GCC unroll 2
        for (size_t i = 0; i < 2; i++) {
            if (stored == 8) {
                store_sixteen(out + (2 * half + i) * pitch, rows[i]);
            } else {
                store_sixteen(out + half * pitch + 16 * i, twisted_if(y2, rows[i] & 15));
                store_sixteen(out + (half + 2) * pitch + 16 * i,
                              twisted_if(!y2, high_halves(rows[i])));
            }
        }
    }
}

/* Each of the four rows is 16 bytes. */
INLINE void write_indices(uint32_t *words, uint32_t stored, bool y2, const uint8_t *in,
                          size_t pitch) {
    Sixteen rows[4], halves[2][2], out[2];
#pragma GCC unroll 4
    for (size_t y = 0; y < 4; y++) {
        const Sixteen v = load_sixteen(in + y * pitch);
        const bool is_twisted = y / 2 != y2;
        if (stored == 8)
            rows[y] = is_twisted ? REORDER(v, 4, 12, 5, 13, 6, 14, 7, 15, 0, 8, 1, 9, 2, 10, 3, 11)
                                 : REORDER(v, 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
        else
            rows[y] = is_twisted ? REORDER(v, 2, 6, 10, 14, 3, 7, 11, 15, 0, 4, 8, 12, 1, 5, 9, 13)
                                 : REORDER(v, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    }
#pragma GCC unroll 2
    for (size_t y = 0; y < 2; y++) {
        const Sixteen upper = rows[y], lower = rows[y + 2];
        if (stored == 8)
            interleave(upper, lower, 1, &halves[0][y], &halves[1][y]);
        else
            interleave((upper & 15) | (Sixteen)((By4)lower << 4 & 0xf0f0f0f0),
                       high_halves(upper) | (lower & 0xf0), 4, &halves[0][y], &halves[1][y]);
    }
#pragma GCC unroll 2
    for (size_t k = 0; k < 2; k++) {
        interleave(halves[k][0], halves[k][1], 8, &out[0], &out[1]);
        store_sixteen(words + 8 * k, out[0]);
        store_sixteen(words + 8 * k + 4, out[1]);
    }
}
