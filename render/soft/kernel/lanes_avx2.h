/* The operations of lanes_portable.h in AVX2. */
#pragma once

#define LANES 8
#define EVEN_LANES 0, 2, 8, 10, 4, 6, 12, 14
#define ODD_LANES 1, 3, 9, 11, 5, 7, 13, 15
#define LANE_COLUMNS 0, 1, 2, 3, 0, 1, 2, 3
#define LANE_ROWS 0, 0, 0, 0, 1, 1, 1, 1

#include "render/soft/kernel/vectors.h"

#include <immintrin.h>

enum { HAS_BYTE_TABLES = true };

/* Only the sign of each lane counts. */
typedef Ints Mask;

INLINE Mask is_negative(Ints v) {
    return v;
}

INLINE Mask is_less(Ints a, Ints b) {
    return a < b;
}

INLINE Mask is_below(Ints a, Ints b) {
    return (Words)a < (Words)b;
}

INLINE Mask is_equal(Ints a, Ints b) {
    return a == b;
}

INLINE Ints choose(Mask mask, Ints yes, Ints no) {
    return (Ints)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)mask);
}

INLINE unsigned sign_bits(Ints v) {
    return (unsigned)_mm256_movemask_ps((__m256)v);
}

INLINE unsigned mask_bits(Mask mask) {
    return sign_bits(mask);
}

INLINE Mask mask_of(unsigned bits) {
    return splat((int)bits) << (Ints){31, 30, 29, 28, 27, 26, 25, 24};
}

INLINE Ints min_ints(Ints a, Ints b) {
    return (Ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

INLINE Ints min_words(Ints a, Ints b) {
    return (Ints)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

INLINE Ints max_words(Ints a, Ints b) {
    return (Ints)_mm256_max_epu32((__m256i)a, (__m256i)b);
}

INLINE Ints max_ints(Ints a, Ints b) {
    return (Ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

INLINE Shorts min_shorts(Shorts a, Shorts b) {
    return (Shorts)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

INLINE Shorts max_shorts(Shorts a, Shorts b) {
    return (Shorts)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

INLINE Floats min_floats(Floats a, Floats b) {
    return _mm256_min_ps(a, b);
}

INLINE Floats max_floats(Floats a, Floats b) {
    return _mm256_max_ps(a, b);
}

INLINE Ints floor_floats(Floats v) {
    return truncate_floats(_mm256_floor_ps(v));
}

INLINE Shorts scale_shorts(Shorts a, Shorts b) {
    return (Shorts)_mm256_mulhi_epi16((__m256i)((UShorts)a << 7), (__m256i)(b << 2));
}

INLINE Ints dot_pairs(Ints a, Ints b) {
    return (Ints)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

INLINE Ints load_quads(const void *const *addresses, size_t offset) {
    return (Ints)_mm256_loadu2_m128i((const void *)((const char *)addresses[4] + offset),
                                     (const void *)((const char *)addresses[0] + offset));
}

INLINE __m256i pair_at(const uint32_t *words) {
    return _mm256_broadcastq_epi64(_mm_loadu_si64(words));
}

INLINE Ints load_pairs(const uint32_t *words, const uint32_t *places, size_t step) {
    return (Ints)_mm256_blend_epi32(
        _mm256_blend_epi32(pair_at(words + places[0]), pair_at(words + places[step]), 0x0c),
        _mm256_blend_epi32(pair_at(words + places[4 * step]), pair_at(words + places[5 * step]),
                           0xc0),
        0xf0);
}

/* A nibble for each lane names the one that it takes. */
INLINE Ints reorder_lanes(Ints v, uint32_t order) {
    const Ints lanes = splat((int32_t)order) >> (Ints){0, 4, 8, 12, 16, 20, 24, 28};
    return (Ints)_mm256_permutevar8x32_epi32((__m256i)v, (__m256i)lanes);
}

INLINE unsigned keep_lanes(int32_t *out, Ints v, unsigned bits) {
    /* For each four bits, the lanes that they name. */
    static const uint16_t named[16] = {0x0, 0x0,  0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                       0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};
    const unsigned low = bits & 15;
    v = reorder_lanes(v, named[low] | (named[bits >> 4] + 0x4444U) << 4 * __builtin_popcount(low));
    memcpy(out, &v, sizeof v);
    return (unsigned)__builtin_popcount(bits);
}

INLINE Ints spread_lanes(const int32_t *from, unsigned bits) {
    /* For each three bits, how many are set before each of four lanes. */
    static const uint16_t ranks[8] = {0x0, 0x1110, 0x1100, 0x2210, 0x1000, 0x2110, 0x2100, 0x3210};
    const unsigned before = 0x1111U * (unsigned)__builtin_popcount(bits & 15);
    return reorder_lanes(load(from), ranks[bits & 7] | (ranks[bits >> 4 & 7] + before) << 16);
}

INLINE Doubles low_doubles(Ints v) {
    return _mm256_cvtepi32_pd(_mm256_castsi256_si128((__m256i)v));
}

INLINE Doubles high_doubles(Ints v) {
    return _mm256_cvtepi32_pd(_mm256_extracti128_si256((__m256i)v, 1));
}

/* Adding 2^52 to a whole number leaves it in the double's low word. */
INLINE Ints truncate_doubles(Doubles low, Doubles high) {
    __m256 words = _mm256_shuffle_ps((__m256)(_mm256_floor_pd(low) + 0x1p52),
                                     (__m256)(_mm256_floor_pd(high) + 0x1p52), 0x88);
    return (Ints)_mm256_permute4x64_pd((__m256d)words, 0xd8);
}

INLINE Ints look_up_8(const void *table, Ints index) {
    return (Ints)_mm256_permutevar8x32_epi32((__m256i)load(table), (__m256i)index);
}

INLINE Ints look_up_16(const void *table, Ints index) {
    return choose(index << 28, look_up_8((const int32_t *)table + 8, index),
                  look_up_8(table, index));
}

INLINE Ints look_up_32(const void *table, Ints index) {
    return choose(index << 27, look_up_16((const int32_t *)table + 16, index),
                  look_up_16(table, index));
}

INLINE Ints load_bytes(const uint8_t *bytes) {
    return (Ints)_mm256_cvtepu8_epi32(_mm_loadu_si64(bytes));
}

INLINE Shorts dot_bytes(Ints bytes, Ints weights) {
    return (Shorts)_mm256_maddubs_epi16((__m256i)bytes, (__m256i)weights);
}

INLINE Ints look_up_bytes(Ints table, Ints indices) {
    return (Ints)_mm256_shuffle_epi8((__m256i)table, (__m256i)indices);
}
