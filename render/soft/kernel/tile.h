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

INLINE unsigned block_at(int x, int y) {
    return (unsigned)y / BLOCK_HEIGHT * TILE_COLUMNS + (unsigned)x / BLOCK_WIDTH;
}

INLINE void move_words(uint32_t *in_tile, uint32_t *in_image, int count, bool to_image) {
    memcpy(to_image ? in_image : in_tile, to_image ? in_tile : in_image,
           (size_t)count * sizeof(uint32_t));
}

INLINE void move_plane(Ints *blocks, Image *image, Rect area, bool to_image) {
    int width = area.x1 - area.x0;
    for (int y = 0; y < area.y1 - area.y0; y++) {
        uint32_t *in_image = image->pixels + (ptrdiff_t)(area.y0 + y) * image->width + area.x0;
        uint32_t *in_tile =
            (uint32_t *)&blocks[block_at(0, y)] + (ptrdiff_t)y % BLOCK_HEIGHT * BLOCK_WIDTH;
        if (width == TILE_WIDTH) {
#pragma GCC unroll 16
            for (ptrdiff_t i = 0; i < TILE_COLUMNS; i++)
                move_words(in_tile + i * LANES, in_image + i * BLOCK_WIDTH, BLOCK_WIDTH, to_image);
            continue;
        }
        for (int x = 0; x < width; x += BLOCK_WIDTH, in_tile += LANES)
            move_words(in_tile, in_image + x, min_int(width - x, BLOCK_WIDTH), to_image);
    }
}

/* Reads the plane from `image`, or without one fills it with `word`. */
static void load_plane(Ints *blocks, Image *image, Rect area, uint32_t word) {
    if (!image || area.x1 - area.x0 < TILE_WIDTH || area.y1 - area.y0 < TILE_HEIGHT)
        for (int i = 0; i < TILE_BLOCKS; i++)
            blocks[i] = splat((int32_t)word);
    if (image)
        move_plane(blocks, image, area, false);
}

static void store_plane(Ints *blocks, Image *image, Rect area) {
    move_plane(blocks, image, area, true);
}

static Rect area_of_tile(const Round *round, size_t index) {
    const Image *target = round->pass->color;
    int x = (int)index % round->bins->columns * TILE_WIDTH;
    int y = (int)index / round->bins->columns * TILE_HEIGHT;
    return rect_intersect((Rect){x, y, x + TILE_WIDTH, y + TILE_HEIGHT},
                          (Rect){0, 0, target->width, target->height});
}

static void fill_plane(Image *image, Rect area, uint32_t word) {
    const Ints words = splat((int32_t)word);
    for (int y = area.y0; y < area.y1; y++) {
        uint32_t *row = image->pixels + (ptrdiff_t)y * image->width;
        int x = area.x0;
        for (; x + LANES <= area.x1; x += LANES)
            memcpy(row + x, &words, sizeof words);
        for (; x < area.x1; x++)
            row[x] = word;
    }
}

/* For a tile with nothing to draw. */
static void tile_clear(const Round *round, size_t index) {
    const HostPass *pass = round->pass;
    const Rect area = area_of_tile(round, index);
    fill_plane(pass->color, area, pass->pass->clear_color);
    if (round->store_depth)
        fill_plane(pass->depth, area, pass->pass->clear_depth);
    if (pass->tags)
        fill_plane(pass->tags, area, TAG_NOTHING);
}

static void tile_load(Tile *tile, const Round *round, size_t index) {
    const HostPass *pass = round->pass;
    tile->area = area_of_tile(round, index);
    tile->color_format = pass->pass->color_format;
    tile->depth_format = pass->pass->depth_format;
    tile->has_tags = pass->tags != NULL;
    load_plane(tile->color, round->clear ? NULL : pass->color, tile->area, pass->pass->clear_color);
    load_plane(tile->depth, round->clear || !round->load_depth ? NULL : pass->depth, tile->area,
               pass->depth ? pass->pass->clear_depth : 0);
    if (pass->tags)
        load_plane(tile->tags, round->clear ? NULL : pass->tags, tile->area, TAG_NOTHING);
}

static void tile_store(Tile *tile, const Round *round) {
    store_plane(tile->color, round->pass->color, tile->area);
    if (round->store_depth)
        store_plane(tile->depth, round->pass->depth, tile->area);
    if (round->pass->tags)
        store_plane(tile->tags, round->pass->tags, tile->area);
}

INLINE Mask passes(Test test, Ints value, Ints against) {
    if (test == TEST_GEQUAL)
        return ~is_below(value, against);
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

INLINE Ints encode_depths(DepthFormat format, Ints z) {
    if (format == DEPTH_Z32)
        return z;
    if (format == DEPTH_Z24 || format == DEPTH_Z16) {
        Ints largest = splat(format == DEPTH_Z24 ? 0xffffff : 0xffff);
        return choose(is_below(z, largest), z, largest);
    }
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
