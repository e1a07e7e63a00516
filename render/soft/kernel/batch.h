/* Fragments waiting to be shaded, all of one program.
 *
 * A slot holds fragments of one block. Fragments of several primitives share a slot if they do not
 * overlap, so small triangles still fill whole vectors. Each stage then runs over every slot before
 * the next begins, which keeps its loop short and lets texel reads overlap. */
#pragma once

#include "render/soft/kernel/tile.h"

enum { BATCH_SLOTS = 512 / LANES };

/* Channels of 16 bits: red and blue in one vector, green and alpha in the other. */
typedef struct {
    Shorts rb, ga;
} Colors;

INLINE Colors unpack_colors(Ints words) {
    return (Colors){(Shorts)words & 255, (Shorts)((UShorts)words >> 8)};
}

/* Every channel is in 0..255. */
INLINE Ints pack_colors(Colors colors) {
    return (Ints)((UShorts)colors.rb | (UShorts)colors.ga << 8);
}

INLINE Ints alpha_of(Colors colors) {
    return shift_right((Ints)colors.ga, 16);
}

/* For shuffles of Shorts: the places that `low` and `high` give for each lane. */
#define LOW_HALF(lane) (2 * (lane))
#define HIGH_HALF(lane) (2 * (lane) + 1)
#define OTHERS_HIGH_HALF(lane) (2 * LANES + HIGH_HALF(lane))
#define FOUR_LANES(low, high, n)                                                                   \
    low(n), high(n), low((n) + 1), high((n) + 1), low((n) + 2), high((n) + 2), low((n) + 3),       \
        high((n) + 3)
#if LANES == 4
#define EACH_LANE(low, high) FOUR_LANES(low, high, 0)
#elif LANES == 8
#define EACH_LANE(low, high) FOUR_LANES(low, high, 0), FOUR_LANES(low, high, 4)
#else
#define EACH_LANE(low, high)                                                                       \
    FOUR_LANES(low, high, 0), FOUR_LANES(low, high, 4), FOUR_LANES(low, high, 8),                  \
        FOUR_LANES(low, high, 12)
#endif

/* A 16-bit value in both halves of its lane. */
INLINE Shorts in_both_halves(Ints v) {
    return __builtin_shufflevector((Shorts)v, (Shorts)v, EACH_LANE(LOW_HALF, LOW_HALF));
}

/* The high half of each lane, in both its halves. */
INLINE Shorts odd_in_both_halves(Shorts v) {
    return __builtin_shufflevector(v, v, EACH_LANE(HIGH_HALF, HIGH_HALF));
}

/* The green of one vector with the alpha of another. */
INLINE Shorts with_alpha(Shorts green, Shorts alpha) {
    return __builtin_shufflevector(green, alpha, EACH_LANE(LOW_HALF, OTHERS_HIGH_HALF));
}

typedef struct {
    Colors color;
    Ints tag; /* the draw's id << 8 | F */
    Ints z;
    Ints uncovered; /* only if the program is antialiased */
} Fragments;

/* Where fragments read their texture. */
typedef struct {
    Ints u[BATCH_SLOTS], v[BATCH_SLOTS];
    Ints q[BATCH_SLOTS]; /* a float's bits */
} Reads;

typedef struct {
    Fragments slots[BATCH_SLOTS];
    Reads reads;
    Hit hits[BATCH_SLOTS];
    /* The lanes whose u and v are still floats, to be divided by q. That is left until the slot is
     * full, so that it is done once. */
    uint16_t undivided[BATCH_SLOTS];
    bool has_undivided;
    uint8_t slot_of[TILE_BLOCKS]; /* a block's newest slot, if that is in use and is the block's */
    unsigned count;
    const Program *program;
} Batch;

/* What the slots hold does not matter: lanes that are not in use are worked on, and then dropped.
 */
INLINE void batch_begin(Batch *batch) {
    memset(batch->hits, 0, sizeof *batch - offsetof(Batch, hits));
}

/* These give the number of the slot for some fragments. `count` stands in for the batch's, which is
 * not full. */
INLINE unsigned batch_new_slot(Batch *batch, unsigned *count, Hit hit) {
    const unsigned slot = (*count)++;
    batch->slot_of[hit.block] = (uint8_t)slot;
    batch->hits[slot] = hit;
    return slot;
}

INLINE unsigned batch_slot(Batch *batch, unsigned *count, Hit hit) {
    unsigned slot = batch->slot_of[hit.block];
    uint32_t held;
    memcpy(&held, &batch->hits[slot], sizeof held);
    const uint32_t own = hit.block | (uint32_t)hit.lanes << 16;
    const bool shares = (slot < *count) & ((held & (own | 0xffff)) == hit.block);
    const unsigned all_if_shared = -(unsigned)shares; /* too irregular for a branch */
    slot = *count + ((slot - *count) & all_if_shared);
    *count += !shares;
    batch->slot_of[hit.block] = (uint8_t)slot;
    held = own | (held & all_if_shared);
    memcpy(&batch->hits[slot], &held, sizeof held);
    return slot;
}

INLINE Floats clamp_coordinates(Floats v) {
    return min_floats(max_floats(v, splat_float(-COORDINATE_LIMIT)), splat_float(COORDINATE_LIMIT));
}

INLINE Floats q_reciprocals(Floats q) {
    Ints smallest = (Ints)splat_float(SMALLEST_Q);
    return 1 / (Floats)choose(is_less((Ints)q & INT32_MAX, smallest), smallest, (Ints)q);
}

INLINE void put(Ints *field, Mask mask, Ints value) {
    *field = choose(mask, value, *field);
}

INLINE void put_colors(Colors *field, Mask mask, Colors value) {
    field->rb = (Shorts)choose(mask, (Ints)value.rb, (Ints)field->rb);
    field->ga = (Shorts)choose(mask, (Ints)value.ga, (Ints)field->ga);
}
