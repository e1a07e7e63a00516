/* The vector operations in plain C with the compiler's vector types, for any CPU. This file says
 * what each operation means; the others of its kind say the same in one instruction set. */
#pragma once

#define LANES 4
#define EVEN_LANES 0, 2, 4, 6
#define ODD_LANES 1, 3, 5, 7
#define LANE_COLUMNS 0, 1, 2, 3
#define LANE_ROWS 0, 0, 0, 0

#include "render/soft/kernel/vectors.h"

/* A truth value for each lane. &, | and ~ combine masks. */
typedef Ints Mask;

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
INLINE unsigned mask_bits(Mask mask) {
    Ints bits = mask & (Ints){1, 2, 4, 8};
    bits |= __builtin_shufflevector(bits, bits, 2, 3, 0, 1);
    return (unsigned)(bits[0] | bits[1]);
}

INLINE Mask mask_of(unsigned bits) {
    return (splat((int)bits) & (Ints){1, 2, 4, 8}) > 0;
}

INLINE unsigned sign_bits(Ints v) {
    return mask_bits(v >> 31);
}

INLINE Ints min_ints(Ints a, Ints b) {
    return choose(a < b, a, b);
}

INLINE Ints min_words(Ints a, Ints b) {
    return choose(is_below(a, b), a, b);
}

INLINE Ints max_ints(Ints a, Ints b) {
    return choose(a > b, a, b);
}

INLINE Shorts min_shorts(Shorts a, Shorts b) {
    return (Shorts)choose((Ints)(a < b), (Ints)a, (Ints)b);
}

INLINE Shorts max_shorts(Shorts a, Shorts b) {
    return (Shorts)choose((Ints)(a > b), (Ints)a, (Ints)b);
}

INLINE Floats min_floats(Floats a, Floats b) {
    return (Floats)choose(a < b, (Ints)a, (Ints)b);
}

INLINE Floats max_floats(Floats a, Floats b) {
    return (Floats)choose(a > b, (Ints)a, (Ints)b);
}

INLINE Ints floor_floats(Floats v) {
    Ints whole = truncate_floats(v);
    return whole + (to_floats(whole) > v);
}

/* a * b >> 7, where |a| and b are below 256. */
INLINE Shorts scale_shorts(Shorts a, Shorts b) {
    return (a * (b >> 1) + (a * (b & 1) >> 1)) >> 6;
}

/* A pair is two signed 16-bit numbers in a lane. */
INLINE Ints dot_pairs(Ints a, Ints b) {
    return (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
}

/* For each four lanes, the four words at that offset from every fourth address. */
INLINE Ints load_quads(const void *const *addresses, size_t offset) {
    return load((const char *)addresses[0] + offset);
}

/* For each four lanes, two neighbouring words at each of the first two of four places. */
INLINE Ints load_pairs(const uint32_t *words, const uint32_t *places) {
    typedef int64_t Longs __attribute__((vector_size(16)));
    int64_t first, second;
    memcpy(&first, words + places[0], sizeof first);
    memcpy(&second, words + places[1], sizeof second);
    return (Ints)(Longs){first, second};
}

/* Writes the mask's lanes side by side, and anything after them. Returns how many. */
INLINE unsigned keep_lanes(int32_t *out, Ints v, Mask mask) {
    unsigned count = 0;
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
        out[count] = v[i];
        count -= (unsigned)mask[i];
    }
    return count;
}

INLINE Doubles low_doubles(Ints v) {
    return (Doubles){v[0], v[1]};
}

INLINE Doubles high_doubles(Ints v) {
    return (Doubles){v[2], v[3]};
}

/* Values from 0 up to 2^32, as unsigned words. Other lanes become anything. */
INLINE Ints truncate_doubles(Doubles low, Doubles high) {
    return (Ints){(int32_t)(int64_t)low[0], (int32_t)(int64_t)low[1], (int32_t)(int64_t)high[0],
                  (int32_t)(int64_t)high[1]};
}

/* Words from a table of 8, or of 32. */
INLINE Ints look_up_8(const void *table, Ints index) {
    Ints words;
    for (int i = 0; i < LANES; i++) {
        int32_t word;
        memcpy(&word, (const char *)table + sizeof word * (size_t)index[i], sizeof word);
        words[i] = word;
    }
    return words;
}

/* By the index's low four bits. */
INLINE Ints look_up_16(const void *table, Ints index) {
    return look_up_8(table, index & 15);
}

INLINE Ints look_up_32(const void *table, Ints index) {
    return look_up_8(table, index);
}

INLINE Ints load_bytes(const uint8_t *bytes) {
    return (Ints){bytes[0], bytes[1], bytes[2], bytes[3]};
}

/* Each two bytes, by their two weights, which are at most 16. */
INLINE Shorts dot_bytes(Ints bytes, Ints weights) {
    const UShorts a = (UShorts)bytes, b = (UShorts)weights;
    return (Shorts)((a & 255) * (b & 255) + (a >> 8) * (b >> 8));
}

/* For each byte, which is below 16, that byte of the table's same four lanes. */
INLINE Ints look_up_bytes(Ints table, Ints indices) {
    const uint8_t *from = (const uint8_t *)&table;
    uint8_t *bytes = (uint8_t *)&indices;
    for (size_t i = 0; i < sizeof indices; i++)
        bytes[i] = from[bytes[i] & 15];
    return indices;
}
