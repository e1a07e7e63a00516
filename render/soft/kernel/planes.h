/* Moving a tile from and to what a pass draws on: rows, or a page of local memory. */
#pragma once

#include "render/soft/kernel/columns.h"
#include "render/soft/kernel/tile.h"

INLINE void move_run(uint32_t *in_tile, uint32_t *in_plane, int count, bool to_plane) {
    memcpy(to_plane ? in_plane : in_tile, to_plane ? in_tile : in_plane,
           (size_t)count * sizeof(uint32_t));
}

INLINE uint32_t *row_of(const HostPlane *plane, int x, int y) {
    return plane->words + (plane->rows.origin + (ptrdiff_t)y * plane->rows.pitch + x);
}

INLINE uint32_t *words_in_tile(Ints *blocks, int x, int y) {
    return (uint32_t *)&blocks[block_at(x, y)] + (ptrdiff_t)y % BLOCK_HEIGHT * BLOCK_WIDTH;
}

/* A vector's worth of each of a block's rows is as many blocks, so either is the other transposed.
 */
INLINE void move_whole_row(Ints *blocks, uint32_t *in_plane, ptrdiff_t pitch, bool to_plane) {
#pragma GCC unroll 4
    for (ptrdiff_t x = 0; x < TILE_WIDTH; x += LANES, blocks += BLOCK_HEIGHT) {
        const void *from[LANES];
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < BLOCK_HEIGHT; i++)
            from[i * BLOCK_WIDTH] = to_plane ? (void *)&blocks[i] : in_plane + i * pitch + x;
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < BLOCK_HEIGHT; i++) {
            const Ints v = load_quads(from, (size_t)i * BLOCK_WIDTH * sizeof(uint32_t));
            memcpy(to_plane ? (void *)(in_plane + i * pitch + x) : &blocks[i], &v, sizeof v);
        }
    }
}

INLINE void move_rows(Ints *blocks, const HostPlane *plane, Rect area, bool to_plane) {
    const int width = area.x1 - area.x0, height = area.y1 - area.y0;
    int y = 0;
    for (; width == TILE_WIDTH && y + BLOCK_HEIGHT <= height; y += BLOCK_HEIGHT)
        move_whole_row(&blocks[block_at(0, y)], row_of(plane, area.x0, area.y0 + y),
                       plane->rows.pitch, to_plane);
    for (; y < height; y++) {
        uint32_t *in_plane = row_of(plane, area.x0, area.y0 + y),
                 *in_tile = words_in_tile(blocks, 0, y);
        for (int x = 0; x < width; x += BLOCK_WIDTH, in_tile += LANES)
            move_run(in_tile, in_plane + x, min_int(width - x, BLOCK_WIDTH), to_plane);
    }
}

/* Half a column is four pixels by two, so it is a block, half of one, or two. */
INLINE void move_four_by_two(Ints *blocks, int x, int y, Eight *v, bool to_plane) {
    uint32_t *top = words_in_tile(blocks, x, y);
    move_run(top, (uint32_t *)v, BLOCK_HEIGHT > 1 ? 8 : 4, to_plane);
    if (BLOCK_HEIGHT == 1)
        move_run(top + TILE_WIDTH, (uint32_t *)v + 4, 4, to_plane);
}

/* Between the order of half a column and that of its two rows, either way. */
INLINE Eight reordered(Eight v) {
    return __builtin_shufflevector(v, v, 0, 1, 4, 5, 2, 3, 6, 7);
}

/* What a plane's pixels are in memory. A 24-bit colour comes with the byte above it. */
typedef enum { HELD_WHOLE, HELD_Z24, HELD_Z16, HELD_COLOR_16 } Held;

INLINE void load_half_column(Ints *blocks, int x, int y, const uint32_t *words, Held held) {
    const Eight both = reordered(load_eight(words));
#pragma GCC unroll 2
    for (int place = 0; place <= (held >= HELD_Z16); place++) {
        Eight v = held == HELD_WHOLE ? both
                  : held == HELD_Z24 ? both & 0xffffff
                                     : both >> 16 * place;
        if (held == HELD_COLOR_16)
            v = (v << 3 & 0xf8) | (v << 6 & 0xf800) | (v << 9 & 0xf80000) | v >> 15 << 31;
        v = held == HELD_Z16 ? v & 0xffff : v;
        move_four_by_two(blocks, x + 8 * place, y, &v, false);
    }
}

INLINE void store_half_column(Ints *blocks, int x, int y, uint32_t *words, Held held) {
    Eight both = {0}, v;
#pragma GCC unroll 2
    for (int place = 0; place <= (held >= HELD_Z16); place++) {
        move_four_by_two(blocks, x + 8 * place, y, &v, true);
        if (held == HELD_COLOR_16)
            v = (v >> 3 & 0x1f) | (v >> 6 & 0x3e0) | (v >> 9 & 0x7c00) | (v >> 16 & 0x8000);
        both |= v << 16 * place;
    }
    store_eight(words, held == HELD_Z24 ? reordered(both) | (load_eight(words) & 0xff000000)
                                        : reordered(both));
}

INLINE void move_page_as(Ints *blocks, const HostPlane *plane, Rect area, Held held,
                         bool to_plane) {
    Layout layout = *plane->layout;
    layout.stored_bits = held >= HELD_Z16 ? 16 : 32;
    uint32_t *memory = plane->words;
    for (int y = 0; y < TILE_HEIGHT; y += 8) {
        const uint32_t row =
            layout_block_across(&layout, area.x0) + layout_block_down(&layout, area.y0 + y);
        for (int x = 0; x < TILE_WIDTH; x += column_width(layout.stored_bits)) {
            uint32_t *words =
                memory + layout_block_start(&layout, row + layout_block_across(&layout, x));
            /* For the next tile, which is most often the next page. */
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; i++)
                if (!to_plane)
                    __builtin_prefetch(memory +
                                           (size_t)(words - memory + PAGE_WORDS) % MEMORY_WORDS +
                                           i * COLUMN_WORDS,
                                       0, 2);
            Ints *corner = blocks + block_at(x, y);
#pragma GCC unroll 8
            for (int half = 0; half < 8; half++)
                if (to_plane)
                    store_half_column(corner, half % 2 * 4, half & 6, words + 8 * (ptrdiff_t)half,
                                      held);
                else
                    load_half_column(corner, half % 2 * 4, half & 6, words + 8 * (ptrdiff_t)half,
                                     held);
        }
    }
}

INLINE void move_plane(Ints *blocks, const HostPlane *plane, Rect area, bool is_depth,
                       bool to_plane) {
    if (!plane->layout)
        move_rows(blocks, plane, area, to_plane);
    else if (plane->layout->bits == 16 && is_depth)
        move_page_as(blocks, plane, area, HELD_Z16, to_plane);
    else if (plane->layout->bits == 16)
        move_page_as(blocks, plane, area, HELD_COLOR_16, to_plane);
    else if (plane->layout->bits == 24 && is_depth)
        move_page_as(blocks, plane, area, HELD_Z24, to_plane);
    else
        move_page_as(blocks, plane, area, HELD_WHOLE, to_plane);
}

/* Reads the plane, or without one fills the blocks with `word`. */
static void load_plane(Ints *blocks, const HostPlane *plane, Rect area, bool is_depth,
                       uint32_t word) {
    if (!plane || area.x1 - area.x0 < TILE_WIDTH || area.y1 - area.y0 < TILE_HEIGHT)
        for (int i = 0; i < TILE_BLOCKS; i++)
            blocks[i] = splat((int32_t)word);
    if (plane)
        move_plane(blocks, plane, area, is_depth, false);
}

static void store_plane(Ints *blocks, const HostPlane *plane, Rect area, bool is_depth) {
    move_plane(blocks, plane, area, is_depth, true);
}

static Rect area_of_tile(const Round *round, size_t index) {
    const Bins *bins = round->bins;
    int x = (bins->left + (int)index % bins->columns) * TILE_WIDTH;
    int y = (bins->top + (int)index / bins->columns) * TILE_HEIGHT;
    return rect_intersect((Rect){x, y, x + TILE_WIDTH, y + TILE_HEIGHT}, round->pass->area);
}

static void fill_plane(const HostPlane *plane, Rect area, uint32_t word) {
    const Ints words = splat((int32_t)word);
    for (int y = area.y0; y < area.y1; y++) {
        uint32_t *row = row_of(plane, 0, y);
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
    fill_plane(&pass->color, area, pass->pass->clear_color);
    if (round->store_depth)
        fill_plane(&pass->depth, area, pass->pass->clear_depth);
    if (pass->tags.words)
        fill_plane(&pass->tags, area, TAG_NOTHING);
}

/* The planes whose every pixel is about to be replaced, unread. */
typedef struct {
    bool color, depth;
} Overwritten;

/* By the sprites that a tile starts with, as games clear and copy in strips of its whole height. */
INLINE Overwritten overwritten_planes(const Tile *tile, const Round *round, size_t index) {
    _Static_assert(TILE_WIDTH == 64, "a bit for each column");
    const BinChunk *chunk = round->bins->chunks;
    const DrawList *list = round->pass->list;
    uint64_t colors = 0, depths = 0;
    for (uint32_t n = round->bins->chunk_count ? chunk->lists.items[index].first : 0; n && ~colors;
         n = chunk->entries.items[n].next) {
        const BinEntry *entry = &chunk->entries.items[n];
        const Program *program = round->programs[entry->draw];
        if (!program->overwrites || program->sprites == SPRITES_BY_FRAGMENT)
            break;
        const Draw *draw = &list->draws.items[round->pass->pass->first_draw + entry->draw];
        for (uint64_t members = entry->members; members && ~colors; members &= members - 1) {
            uint32_t corners[3];
            draw_corners(list, draw, entry->first + (uint32_t)__builtin_ctzll(members), corners);
            const Vertex *a = &list->vertices.items[corners[0]],
                         *b = &list->vertices.items[corners[1]];
            const Rect box = box_in_tile(tile, &program->state, pixel_box(a, b, b));
            if (rect_is_empty(box) || box.y1 - box.y0 < TILE_HEIGHT)
                return (Overwritten){false};
            const uint64_t columns = UINT64_MAX >> (TILE_WIDTH - (box.x1 - box.x0)) << box.x0;
            colors |= columns;
            depths |= program->early_depth.write ? columns : 0;
        }
    }
    return (Overwritten){!~colors, !~depths};
}

static void tile_load(Tile *tile, const Round *round, size_t index) {
    const HostPass *pass = round->pass;
    const bool is_kept = !round->clear;
    tile->area = area_of_tile(round, index);
    tile->color_format = pass->pass->color_format;
    tile->depth_format = pass->pass->depth_format;
    tile->has_tags = pass->tags.words != NULL;
    const Overwritten overwritten = overwritten_planes(tile, round, index);
    if (!overwritten.color)
        load_plane(tile->color, is_kept ? &pass->color : NULL, tile->area, false,
                   pass->pass->clear_color);
    if (!overwritten.depth && (round->load_depth || round->store_depth))
        load_plane(tile->depth, is_kept && pass->depth.words ? &pass->depth : NULL, tile->area,
                   true, pass->depth.words ? pass->pass->clear_depth : 0);
    if (tile->has_tags)
        load_plane(tile->tags, is_kept ? &pass->tags : NULL, tile->area, false, TAG_NOTHING);
}

static void tile_store(Tile *tile, const Round *round) {
    const HostPass *pass = round->pass;
    store_plane(tile->color, &pass->color, tile->area, false);
    if (round->store_depth)
        store_plane(tile->depth, &pass->depth, tile->area, true);
    if (tile->has_tags)
        store_plane(tile->tags, &pass->tags, tile->area, false);
}
