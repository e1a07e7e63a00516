/* The operations of lanes_portable.h in AVX-512 (F, BW, DQ and VL). */
#pragma once

#define LANES 16
#define EVEN_LANES 0, 2, 16, 18, 4, 6, 20, 22, 8, 10, 24, 26, 12, 14, 28, 30
#define ODD_LANES 1, 3, 17, 19, 5, 7, 21, 23, 9, 11, 25, 27, 13, 15, 29, 31
#define LANE_COLUMNS 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3
#define LANE_ROWS 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3

#include "render/soft/kernel/vectors.h"

#include <immintrin.h>

enum { HAS_BYTE_TABLES = true };

typedef __mmask16 Mask;

INLINE Mask is_negative(Ints v) {
    return _mm512_movepi32_mask((__m512i)v);
}

INLINE Mask is_less(Ints a, Ints b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE Mask is_below(Ints a, Ints b) {
    return _mm512_cmplt_epu32_mask((__m512i)a, (__m512i)b);
}

INLINE Mask is_equal(Ints a, Ints b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE Ints choose(Mask mask, Ints yes, Ints no) {
    return (Ints)_mm512_mask_mov_epi32((__m512i)no, mask, (__m512i)yes);
}

INLINE unsigned sign_bits(Ints v) {
    return _mm512_movepi32_mask((__m512i)v);
}

INLINE unsigned mask_bits(Mask mask) {
    return mask;
}

INLINE Mask mask_of(unsigned bits) {
    return (Mask)bits;
}

INLINE Ints min_ints(Ints a, Ints b) {
    return (Ints)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

INLINE Ints min_words(Ints a, Ints b) {
    return (Ints)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

INLINE Ints max_words(Ints a, Ints b) {
    return (Ints)_mm512_max_epu32((__m512i)a, (__m512i)b);
}

INLINE Ints max_ints(Ints a, Ints b) {
    return (Ints)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

INLINE Shorts min_shorts(Shorts a, Shorts b) {
    return (Shorts)_mm512_min_epi16((__m512i)a, (__m512i)b);
}

INLINE Shorts max_shorts(Shorts a, Shorts b) {
    return (Shorts)_mm512_max_epi16((__m512i)a, (__m512i)b);
}

INLINE Floats min_floats(Floats a, Floats b) {
    return _mm512_min_ps(a, b);
}

INLINE Floats max_floats(Floats a, Floats b) {
    return _mm512_max_ps(a, b);
}

INLINE Ints floor_floats(Floats v) {
    return (Ints)_mm512_cvt_roundps_epi32(v, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}

INLINE Shorts scale_shorts(Shorts a, Shorts b) {
    return (Shorts)_mm512_mulhi_epi16((__m512i)((UShorts)a << 7), (__m512i)(b << 2));
}

INLINE Ints dot_pairs(Ints a, Ints b) {
    return (Ints)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}

INLINE __m128i quad_at(const void *address, size_t offset) {
    return _mm_loadu_si128((const void *)((const char *)address + offset));
}

INLINE Ints load_quads(const void *const *addresses, size_t offset) {
    __m512i v = _mm512_broadcast_i32x4(quad_at(addresses[0], offset));
    v = _mm512_inserti32x4(v, quad_at(addresses[4], offset), 1);
    v = _mm512_inserti32x4(v, quad_at(addresses[8], offset), 2);
    return (Ints)_mm512_inserti32x4(v, quad_at(addresses[12], offset), 3);
}

/* In assembly, or the compiler loads first and then spends a shuffle on each. */
INLINE Ints load_pairs(const uint32_t *words, const uint32_t *places, size_t step) {
    __m512i v = _mm512_broadcastq_epi64(_mm_loadu_si64(words + places[0]));
#pragma GCC unroll 7
    for (size_t i = 1; i < 8; i++)
        __asm__("vpbroadcastq %1, %0%{%2%}"
                : "+v"(v)
                : "m"(*(const uint32_t(*)[2])(words + places[(i / 2 * 4 + i % 2) * step])),
                  "Yk"((__mmask8)(1 << i)));
    return (Ints)v;
}

INLINE unsigned keep_lanes(int32_t *out, Ints v, unsigned bits) {
    _mm512_storeu_si512(out, _mm512_mask_compress_epi32((__m512i)v, (Mask)bits, (__m512i)v));
    return (unsigned)__builtin_popcount(bits);
}

INLINE Ints spread_lanes(const int32_t *from, unsigned bits) {
    return (Ints)_mm512_maskz_expand_epi32((Mask)bits, (__m512i)load(from));
}

INLINE Doubles low_doubles(Ints v) {
    return _mm512_cvtepi32_pd(_mm512_castsi512_si256((__m512i)v));
}

INLINE Doubles high_doubles(Ints v) {
    return _mm512_cvtepi32_pd(_mm512_extracti32x8_epi32((__m512i)v, 1));
}

/* Adding 2^52 leaves the whole part in the double's low word. */
INLINE Ints truncate_doubles(Doubles low, Doubles high) {
    enum { DOWNWARD = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC };
    const Doubles shift = _mm512_set1_pd(0x1p52);
    return __builtin_shufflevector((Ints)_mm512_add_round_pd(low, shift, DOWNWARD),
                                   (Ints)_mm512_add_round_pd(high, shift, DOWNWARD), 0, 2, 4, 6, 8,
                                   10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}

INLINE Ints look_up_8(const void *table, Ints index) {
    return (Ints)_mm512_permutexvar_epi32((__m512i)index,
                                          _mm512_castsi256_si512(_mm256_loadu_si256(table)));
}

INLINE Ints look_up_16(const void *table, Ints index) {
    return (Ints)_mm512_permutexvar_epi32((__m512i)index, (__m512i)load(table));
}

INLINE Ints look_up_32(const void *table, Ints index) {
    const int32_t *words = table;
    return (Ints)_mm512_permutex2var_epi32((__m512i)load(words), (__m512i)index,
                                           (__m512i)load(words + 16));
}

INLINE Ints load_bytes(const uint8_t *bytes) {
    return (Ints)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)bytes));
}

INLINE Shorts dot_bytes(Ints bytes, Ints weights) {
    return (Shorts)_mm512_maddubs_epi16((__m512i)bytes, (__m512i)weights);
}

INLINE Ints look_up_bytes(Ints table, Ints indices) {
    return (Ints)_mm512_shuffle_epi8((__m512i)table, (__m512i)indices);
}
