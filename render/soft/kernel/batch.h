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
    Ints u, v;
    Ints q; /* a float's bits */
    Ints z;
    Ints uncovered; /* only if the program is antialiased */
} Fragments;

typedef struct {
    Fragments slots[BATCH_SLOTS];
    Hit hits[BATCH_SLOTS];
    uint8_t slot_of[TILE_BLOCKS]; /* a block's newest slot, if that is in use and is the block's */
    unsigned count;
    const Program *program;
} Batch;

/* What the slots hold does not matter: lanes that are not in use are worked on, and then dropped.
 */
INLINE void batch_begin(Batch *batch) {
    memset(batch->hits, 0, sizeof *batch - offsetof(Batch, hits));
}

/* These give the slot for some fragments. The batch is not full. */
INLINE Fragments *batch_new_slot(Batch *batch, Hit hit) {
    unsigned slot = batch->count++;
    batch->slot_of[hit.block] = (uint8_t)slot;
    batch->hits[slot] = hit;
    return &batch->slots[slot];
}

INLINE Fragments *batch_slot(Batch *batch, Hit hit) {
    unsigned slot = batch->slot_of[hit.block];
    Hit held = batch->hits[slot];
    bool shares = (slot < batch->count) & (held.block == hit.block) & !(held.lanes & hit.lanes);
    unsigned all_if_shared = -(unsigned)shares; /* too irregular for a branch */
    slot = batch->count + ((slot - batch->count) & all_if_shared);
    batch->count += !shares;
    batch->slot_of[hit.block] = (uint8_t)slot;
    batch->hits[slot] = (Hit){hit.block, (uint16_t)(hit.lanes | (held.lanes & all_if_shared))};
    return &batch->slots[slot];
}

INLINE void put(Ints *field, Mask mask, Ints value) {
    *field = choose(mask, value, *field);
}

INLINE void put_colors(Colors *field, Mask mask, Colors value) {
    field->rb = (Shorts)choose(mask, (Ints)value.rb, (Ints)field->rb);
    field->ga = (Shorts)choose(mask, (Ints)value.ga, (Ints)field->ga);
}
