#include "render/soft/bins.h"

#include "render/list/geometry.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_PRIMITIVES = 2048 };

void bins_begin(Bins *bins, const HostPass *pass, SpreadKernel *find_spread) {
    bins->pass = pass;
    bins->find_spread = find_spread;
    bins->left = pass->area.x0 / TILE_WIDTH;
    bins->top = pass->area.y0 / TILE_HEIGHT;
    bins->columns = (pass->area.x1 + TILE_WIDTH - 1) / TILE_WIDTH - bins->left;
    bins->rows = (pass->area.y1 + TILE_HEIGHT - 1) / TILE_HEIGHT - bins->top;
    bins->next = (BinCursor){0};
}

static const Draw *draw_at(const Bins *bins, uint32_t number) {
    return &bins->pass->list->draws.items[bins->pass->pass->first_draw + number];
}

static BinCursor advance(const Bins *bins, BinCursor cursor, uint32_t primitives) {
    for (; cursor.draw < bins->pass->pass->draw_count; cursor = (BinCursor){cursor.draw + 1, 0}) {
        uint32_t left = draw_primitive_count(draw_at(bins, cursor.draw)) - cursor.primitive;
        if (left > primitives)
            return (BinCursor){cursor.draw, cursor.primitive + primitives};
        primitives -= left;
    }
    return cursor;
}

static bool is_full(const Bins *bins, const BinChunk *chunk) {
    return chunk->entries.count >= 4 * (size_t)CHUNK_PRIMITIVES + 8 * bins_tile_count(bins);
}

/* The caller has made room. */
static inline void append(BinChunk *chunk, int tile, const BinEntry *entry) {
    uint32_t number = (uint32_t)chunk->entries.count++;
    BinList *list = &chunk->lists.items[tile];
    chunk->entries.items[number] = *entry;
    chunk->entries.items[list->last].next = number;
    list->first = list->first ? list->first : number;
    list->last = number;
}

/* Whether all of a tile lies on the outer side of one of the triangle's edges. */
static bool misses_tile(const DrawList *list, const Draw *draw, uint32_t primitive, int column,
                        int row) {
    uint32_t corners[3];
    draw_corners(list, draw, primitive, corners);
    const Vertex *vertices = list->vertices.items;
    const Vertex *v[3] = {&vertices[corners[0]], &vertices[corners[1]], &vertices[corners[2]]};
    const bool is_reversed = edge_function(v[0], v[1], v[2]->x, v[2]->y) <= 0;
    int64_t outside = 0;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const Vertex *a = v[i], *b = is_reversed ? v[(i + 2) % 3] : v[(i + 1) % 3];
        const int x = column * TILE_WIDTH + (b->y < a->y) * (TILE_WIDTH - 1);
        const int y = row * TILE_HEIGHT + (b->x > a->x) * (TILE_HEIGHT - 1);
        outside |= edge_function(a, b, 16 * x, 16 * y);
    }
    return outside < 0;
}

/* Bins some primitives before `stop`, and moves `reached`. False if memory ran out. */
static bool bin_few(const Bins *bins, BinChunk *chunk, const Draw *draw, uint32_t stop) {
    const DrawList *list = bins->pass->list;
    const uint32_t first = chunk->reached.primitive,
                   count = stop - first < BIN_FEW ? stop - first : BIN_FEW;
    Spread spread;
    bins->find_spread(list, draw, first, count,
                      rect_intersect(bins->pass->area, draw->state.scissor), &spread);
    if (!ARRAY_RESERVE(chunk->entries, (size_t)spread.count[0] * (size_t)spread.count[1]))
        return false;
    const uint64_t doubtful =
        prim_corner_count(draw->prim) == 3 && is_sharp(draw) ? spread.sprawling : 0;
    for (int j = 0; j < spread.count[1]; j++) {
        for (int i = 0; spread.members[1][j] && i < spread.count[0]; i++) {
            const int column = spread.first[0] + i, row = spread.first[1] + j;
            uint64_t members = spread.members[0][i] & spread.members[1][j];
            for (uint64_t left = members & doubtful; left; left &= left - 1) {
                const unsigned n = (unsigned)__builtin_ctzll(left);
                members ^= (uint64_t)misses_tile(list, draw, first + n, column, row) << n;
            }
            if (members)
                append(chunk, (row - bins->top) * bins->columns + column - bins->left,
                       &(BinEntry){members, chunk->reached.draw, first});
        }
    }
    chunk->reached.primitive += count;
    return true;
}

/* Bins from the chunk's start until its end, or until it is full. False if memory ran out. */
static bool fill_chunk(const Bins *bins, BinChunk *chunk) {
    size_t tiles = bins_tile_count(bins);
    chunk->lists.count = 0;
    chunk->entries.count = 1;
    if (!ARRAY_RESERVE(chunk->lists, tiles))
        return false;
    memset(chunk->lists.items, 0, tiles * sizeof(BinList));

    BinCursor *at = &chunk->reached;
    for (*at = chunk->start; at->draw < bins->pass->pass->draw_count;
         *at = (BinCursor){at->draw + 1, 0}) {
        const Draw *draw = draw_at(bins, at->draw);
        bool is_last = at->draw == chunk->end.draw;
        uint32_t stop = is_last ? chunk->end.primitive : draw_primitive_count(draw);
        while (at->primitive < stop) {
            if (is_full(bins, chunk))
                return true;
            if (!bin_few(bins, chunk, draw, stop))
                return false;
        }
        if (is_last)
            break;
    }
    return true;
}

static void bin_chunk(void *context, size_t index) {
    Bins *bins = context;
    BinChunk chunk = bins->chunks[index]; /* a copy, as neighbours share cache lines */
    chunk.failed = !fill_chunk(bins, &chunk);
    bins->chunks[index] = chunk;
}

bool bins_fill(Bins *bins, Pool *pool) {
    size_t planned = 0;
    for (; planned < BINS_MAX_CHUNKS && !bins_are_done(bins); planned++) {
        bins->chunks[planned].start = bins->next;
        bins->chunks[planned].end = bins->next = advance(bins, bins->next, CHUNK_PRIMITIVES);
    }
    pool_run(pool, planned, bin_chunk, bins);
    for (bins->chunk_count = 0; bins->chunk_count < planned;) {
        const BinChunk *chunk = &bins->chunks[bins->chunk_count++];
        if (chunk->failed)
            return false;
        bins->next = chunk->reached;
        if (memcmp(&chunk->reached, &chunk->end, sizeof chunk->end) != 0)
            break;
    }
    return true;
}

bool bins_tile_is_empty(const Bins *bins, size_t tile) {
    for (size_t i = 0; i < bins->chunk_count; i++)
        if (bins->chunks[i].lists.items[tile].first)
            return false;
    return true;
}

void bins_free(Bins *bins) {
    for (size_t i = 0; i < BINS_MAX_CHUNKS; i++) {
        free(bins->chunks[i].entries.items);
        free(bins->chunks[i].lists.items);
    }
}
