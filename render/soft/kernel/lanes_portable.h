/* The vector operations in plain C with the compiler's vector types, for any CPU. This file says
 * what each operation means; the others of its kind say the same in one instruction set.
 *
 * Where compilers make poor code of the plain form, SSE2's and NEON's stand beside it. A build that
 * is not optimised takes the plain one, so that `make portability` holds them to each other. */
#pragma once

#define LANES 4
#define EVEN_LANES 0, 2, 4, 6
#define ODD_LANES 1, 3, 5, 7
#define LANE_COLUMNS 0, 1, 2, 3
#define LANE_ROWS 0, 0, 0, 0

#include "render/soft/kernel/vectors.h"

#if defined __OPTIMIZE__ && defined __SSE2__
#include <emmintrin.h>
#define BY_CPU(plain, sse2, neon) (sse2)
#elif defined __OPTIMIZE__ && defined __aarch64__
#include <arm_neon.h>
#define BY_CPU(plain, sse2, neon) (neon)
#else
#define BY_CPU(plain, sse2, neon) (plain)
#endif

/* Whether look_up_bytes is quick. */
enum { HAS_BYTE_TABLES = BY_CPU(true, false, true) };

/* A truth value for each lane. &, | and ~ combine masks. */
typedef Ints Mask;
typedef int64_t Longs __attribute__((vector_size(16)));

INLINE Mask is_negative(Ints v) {
    return v >> 31;
}

INLINE Mask is_less(Ints a, Ints b) {
    return a < b;
}

/* Less, taking both as unsigned. */
INLINE Mask is_below(Ints a, Ints b) {
    return (Words)a < (Words)b;
}

INLINE Mask is_equal(Ints a, Ints b) {
    return a == b;
}

INLINE Ints choose(Mask mask, Ints yes, Ints no) {
    return (yes & mask) | (no & ~mask);
}

/* Bit n stands for lane n. */
INLINE unsigned sign_bits(Ints v) {
    __attribute__((unused)) const Words bits = (Words)(v >> 31) & (Words){1, 2, 4, 8};
    return BY_CPU(bits[0] | bits[1] | bits[2] | bits[3], (unsigned)_mm_movemask_ps((Floats)v),
                  vaddvq_u32(bits));
}

INLINE unsigned mask_bits(Mask mask) {
    return sign_bits(mask);
}

INLINE Mask mask_of(unsigned bits) {
#define MASK(n)                                                                                    \
    { -((n)&1), -((n) >> 1 & 1), -((n) >> 2 & 1), -((n) >> 3) }
#define MASKS(n) MASK(n), MASK((n) + 1), MASK((n) + 2), MASK((n) + 3)
    static const Ints masks[] = {MASKS(0), MASKS(4), MASKS(8), MASKS(12)};
    return masks[bits];
}

INLINE Ints min_ints(Ints a, Ints b) {
    return BY_CPU(choose(a < b, a, b), choose(a < b, a, b), vminq_s32(a, b));
}

INLINE Ints max_ints(Ints a, Ints b) {
    return BY_CPU(choose(a > b, a, b), choose(a > b, a, b), vmaxq_s32(a, b));
}

INLINE Ints min_words(Ints a, Ints b) {
    return BY_CPU(choose(is_below(a, b), a, b), choose(is_below(a, b), a, b),
                  (Ints)vminq_u32((Words)a, (Words)b));
}

INLINE Ints max_words(Ints a, Ints b) {
    return BY_CPU(choose(is_below(a, b), b, a), choose(is_below(a, b), b, a),
                  (Ints)vmaxq_u32((Words)a, (Words)b));
}

INLINE Shorts min_shorts(Shorts a, Shorts b) {
    return (Shorts)BY_CPU(choose((Ints)(a < b), (Ints)a, (Ints)b),
                          _mm_min_epi16((__m128i)a, (__m128i)b), vminq_s16(a, b));
}

INLINE Shorts max_shorts(Shorts a, Shorts b) {
    return (Shorts)BY_CPU(choose((Ints)(a > b), (Ints)a, (Ints)b),
                          _mm_max_epi16((__m128i)a, (__m128i)b), vmaxq_s16(a, b));
}

/* In these two, only `a` may be a NaN. */
INLINE Floats min_floats(Floats a, Floats b) {
    return BY_CPU((Floats)choose(a < b, (Ints)a, (Ints)b), _mm_min_ps(a, b), vminnmq_f32(a, b));
}

INLINE Floats max_floats(Floats a, Floats b) {
    return BY_CPU((Floats)choose(a > b, (Ints)a, (Ints)b), _mm_max_ps(a, b), vmaxnmq_f32(a, b));
}

INLINE Ints floor_floats(Floats v) {
    __attribute__((unused)) const Ints whole = truncate_floats(v),
                                       plain = whole + (to_floats(whole) > v);
    return BY_CPU(plain, plain, vcvtmq_s32_f32(v));
}

/* a * b >> 7, where |a| and b are below 256. */
INLINE Shorts scale_shorts(Shorts a, Shorts b) {
    return (Shorts)BY_CPU((a * (b >> 1) + (a * (b & 1) >> 1)) >> 6,
                          _mm_mulhi_epi16((__m128i)((UShorts)a << 7), (__m128i)(b << 2)),
                          vqdmulhq_s16((Shorts)((UShorts)a << 7), b << 1));
}

/* A pair is two signed 16-bit numbers in a lane. */
INLINE Ints dot_pairs(Ints a, Ints b) {
    return (Ints)BY_CPU((a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16),
                        _mm_madd_epi16((__m128i)a, (__m128i)b),
                        vpaddq_s32(vmull_s16(vget_low_s16((Shorts)a), vget_low_s16((Shorts)b)),
                                   vmull_high_s16((Shorts)a, (Shorts)b)));
}

/* For each four lanes, the four words at that offset from every fourth address. */
INLINE Ints load_quads(const void *const *addresses, size_t offset) {
    return load((const char *)addresses[0] + offset);
}

/* For each four lanes, two neighbouring words at each of the first two of four places, which are
 * listed `step` apart. */
INLINE Ints load_pairs(const uint32_t *words, const uint32_t *places, size_t step) {
    int64_t first, second;
    memcpy(&first, words + places[0], sizeof first);
    memcpy(&second, words + places[step], sizeof second);
    return (Ints)(Longs){first, second};
}

/* Writes those lanes side by side, and anything after them. Returns how many. */
INLINE unsigned keep_lanes(int32_t *out, Ints v, unsigned bits) {
    unsigned count = 0;
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
        out[count] = v[i];
        count += bits >> i & 1;
    }
    return count;
}

/* The reverse. It may read a whole vector, and the other lanes become anything. */
INLINE Ints spread_lanes(const int32_t *from, unsigned bits) {
    const int32_t *second = from + (bits & 1), *third = second + (bits >> 1 & 1);
    return (Ints){*from, *second, *third, third[bits >> 2 & 1]};
}

INLINE Doubles low_doubles(Ints v) {
    return BY_CPU(((Doubles){v[0], v[1]}), _mm_cvtepi32_pd((__m128i)v),
                  vcvtq_f64_s64(vmovl_s32(vget_low_s32(v))));
}

INLINE Doubles high_doubles(Ints v) {
    return low_doubles(__builtin_shufflevector(v, v, 2, 3, 2, 3));
}

/* Adding 2^52 leaves the nearest whole number in the double's low word. */
INLINE Ints whole_parts(Doubles v) {
    __attribute__((unused)) const Doubles nearest = v + 0x1p52;
    return (Ints)BY_CPU(__builtin_convertvector(v, Longs), (Longs)nearest + (nearest - 0x1p52 > v),
                        vcvtq_s64_f64(v));
}

/* Values from 0 up to 2^32, as unsigned words. Other lanes become anything. */
INLINE Ints truncate_doubles(Doubles low, Doubles high) {
    return first_of_pairs((Ints[2]){whole_parts(low), whole_parts(high)});
}

/* Words from a table of that many. */
INLINE Ints look_up_32(const void *table, Ints index) {
    const int32_t *words = table;
    const Words at = (Words)index;
    return (Ints){words[at[0]], words[at[1]], words[at[2]], words[at[3]]};
}

#define BYTES_OF_WORDS(index) ((uint8x16_t)((index)*0x04040404 + 0x03020100))

INLINE Ints look_up_8(const void *table, Ints index) {
    return BY_CPU(look_up_32(table, index), look_up_32(table, index),
                  (Ints)vqtbl2q_u8(vld1q_u8_x2(table), BYTES_OF_WORDS(index)));
}

/* By the index's low four bits. */
INLINE Ints look_up_16(const void *table, Ints index) {
    index &= 15;
    return BY_CPU(look_up_32(table, index), look_up_32(table, index),
                  (Ints)vqtbl4q_u8(vld1q_u8_x4(table), BYTES_OF_WORDS(index)));
}

INLINE Ints load_bytes(const uint8_t *bytes) {
    return (Ints){bytes[0], bytes[1], bytes[2], bytes[3]};
}

/* Each two bytes, by their two weights, which are at most 16. */
INLINE Shorts dot_bytes(Ints bytes, Ints weights) {
    const UShorts a = (UShorts)bytes, b = (UShorts)weights;
    return (Shorts)((a & 255) * (b & 255) + (a >> 8) * (b >> 8));
}

INLINE Ints look_up_each_byte(Ints table, Ints indices) {
    const uint8_t *from = (const uint8_t *)&table;
    uint8_t *bytes = (uint8_t *)&indices;
    for (size_t i = 0; i < sizeof indices; i++)
        bytes[i] = from[bytes[i] & 15];
    return indices;
}

/* For each byte, which is below 16, that byte of the table's same four lanes. */
INLINE Ints look_up_bytes(Ints table, Ints indices) {
    return BY_CPU(look_up_each_byte(table, indices), look_up_each_byte(table, indices),
                  (Ints)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)indices));
}
