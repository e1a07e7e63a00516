/* A tile's pixels while it is drawn: block after block, so that each block is one vector. */
#pragma once

#include "render/gs/formats.h"
#include "render/list/geometry.h"
#include "render/soft/kernel.h"

enum {
    TILE_COLUMNS = TILE_WIDTH / BLOCK_WIDTH,
    TILE_BLOCKS = TILE_WIDTH * TILE_HEIGHT / LANES,
};

typedef struct {
    Ints color[TILE_BLOCKS], depth[TILE_BLOCKS], tags[TILE_BLOCKS];
    Rect area; /* in the target; blocks may reach past it, and those pixels are dropped */
    ColorFormat color_format;
    DepthFormat depth_format;
    bool has_tags;
} Tile;

/* Some pixels of one block. */
typedef struct {
    uint16_t block, lanes;
} Hit;

/* A block's first pixel, from the tile's. */
INLINE int block_x(unsigned block) {
    return (int)(block % TILE_COLUMNS * BLOCK_WIDTH);
}

INLINE int block_y(unsigned block) {
    return (int)(block / TILE_COLUMNS * BLOCK_HEIGHT);
}

/* The pixels of a block, as pairs of sixteenths from the tile's corner. */
INLINE Ints places_in(unsigned block) {
#define PLACE(n) ((n) % TILE_COLUMNS * BLOCK_WIDTH << 4 | (n) / TILE_COLUMNS * BLOCK_HEIGHT << 20)
#define TIMES_4(of, n) of(4 * (n)), of(4 * (n) + 1), of(4 * (n) + 2), of(4 * (n) + 3)
#define PLACES_4(n) TIMES_4(PLACE, n)
#define PLACES_16(n)                                                                               \
    PLACES_4(4 * (n)), PLACES_4(4 * (n) + 1), PLACES_4(4 * (n) + 2), PLACES_4(4 * (n) + 3)
#define PLACES_64(n)                                                                               \
    PLACES_16(4 * (n)), PLACES_16(4 * (n) + 1), PLACES_16(4 * (n) + 2), PLACES_16(4 * (n) + 3)
    static const int32_t corners[] = {PLACES_64(0), PLACES_64(1), PLACES_64(2), PLACES_64(3),
                                      PLACES_64(4), PLACES_64(5), PLACES_64(6), PLACES_64(7)};
    return ((lane_x | lane_y << 16) << 4) + corners[block];
}

INLINE unsigned block_at(int x, int y) {
    return (unsigned)y / BLOCK_HEIGHT * TILE_COLUMNS + (unsigned)x / BLOCK_WIDTH;
}

INLINE Mask passes(Test test, Ints value, Ints against) {
    if (test == TEST_GEQUAL)
        return is_equal(min_words(value, against), against);
    switch (test) {
    case TEST_ALWAYS:
        return mask_of(ALL_LANES);
    case TEST_LESS:
        return is_below(value, against);
    case TEST_LEQUAL:
        return ~is_below(against, value);
    case TEST_EQUAL:
        return is_equal(value, against);
    case TEST_GREATER:
        return is_below(against, value);
    case TEST_NOTEQUAL:
        return ~is_equal(value, against);
    default:
        return mask_of(0);
    }
}

static void compress_depths(DepthFormat format, Ints *z) {
    for (int i = 0; i < LANES; i++)
        (*z)[i] = (int32_t)depth_encode(format, (uint32_t)(*z)[i]);
}

/* For the GS's three formats, which only clamp. */
INLINE int32_t largest_depth(DepthFormat format) {
    return (int32_t)(UINT32_MAX >> 8 * format);
}

INLINE Ints encode_depths(DepthFormat format, Ints z) {
    if (format <= DEPTH_Z16)
        return format == DEPTH_Z32 ? z : min_words(z, splat(largest_depth(format)));
    Ints codes = z;
    compress_depths(format, &codes);
    return codes;
}

INLINE bool is_depth_met(EarlyDepth how) {
    return how.write || how.test != TEST_ALWAYS;
}

/* Returns the lanes that get through. */
INLINE unsigned meet_depth(Tile *tile, EarlyDepth how, unsigned block, Mask covered, Ints z) {
    Ints code = encode_depths(how.format, z), stored = tile->depth[block];
    Mask passed = covered & passes(how.test, code, stored);
    if (how.write)
        tile->depth[block] = choose(passed, code, stored);
    return mask_bits(passed);
}

/* The same for the usual test, TEST_GEQUAL with a write, and a Z that is encoded already. */
INLINE unsigned raise_depth(Tile *tile, unsigned block, Mask covered, Ints z) {
    const Ints stored = tile->depth[block], nearest = max_words(z, stored);
    tile->depth[block] = choose(covered, nearest, stored);
    return mask_bits(is_equal(nearest, z) & covered);
}

/* Drops the lanes outside `box`, given from the tile's corner, and those on skipped rows. */
INLINE unsigned clip_lanes(Hit hit, Rect box, RowMask skip) {
    Ints x = lane_x + block_x(hit.block), y = lane_y + block_y(hit.block);
    Ints outside = (x - box.x0) | (box.x1 - 1 - x) | (y - box.y0) | (box.y1 - 1 - y);
    if (skip != SKIP_NO_ROWS)
        outside |= (y + (skip == SKIP_EVEN_ROWS)) << 31;
    return hit.lanes & ~sign_bits(outside);
}

/* The part of `box`, in the target, that a draw may touch in this tile, from the tile's corner. */
INLINE Rect box_in_tile(const Tile *tile, const DrawState *state, Rect box) {
    box = rect_intersect(rect_intersect(box, state->scissor), tile->area);
    int x = tile->area.x0, y = tile->area.y0;
    return (Rect){box.x0 - x, box.y0 - y, box.x1 - x, box.y1 - y};
}
