#include "render/soft/bins.h"

#include "render/geometry.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_PRIMITIVES = 2048 };

void bins_begin(Bins *bins, const HostPass *pass) {
    bins->pass = pass;
    bins->columns = (pass->color->width + TILE_WIDTH - 1) / TILE_WIDTH;
    bins->rows = (pass->color->height + TILE_HEIGHT - 1) / TILE_HEIGHT;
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
static bool misses_tile(const Vertex *const v[3], int64_t area, int column, int row) {
    for (int i = 0; i < 3; i++) {
        const Vertex *a = v[i], *b = v[area > 0 ? (i + 1) % 3 : (i + 2) % 3];
        int x = column * TILE_WIDTH + (b->y < a->y ? TILE_WIDTH - 1 : 0);
        int y = row * TILE_HEIGHT + (b->x > a->x ? TILE_HEIGHT - 1 : 0);
        if (edge_function(a, b, 16 * x, 16 * y) < 0)
            return true;
    }
    return false;
}

static inline void bin_primitive(const Bins *bins, BinChunk *chunk, const Draw *draw, Rect clip,
                                 const BinEntry *entry) {
    const Vertex *vertices = bins->pass->list->vertices.items;
    const Vertex *const v[3] = {&vertices[entry->corners[0]], &vertices[entry->corners[1]],
                                &vertices[entry->corners[2]]};
    Rect box = rect_intersect(reach_of(draw, v[0], v[1], v[2]), clip);
    if (rect_is_empty(box))
        return;
    int left = box.x0 / TILE_WIDTH, right = (box.x1 - 1) / TILE_WIDTH;
    int top = box.y0 / TILE_HEIGHT, bottom = (box.y1 - 1) / TILE_HEIGHT;
    bool test_edges =
        right > left && bottom > top && prim_corner_count(draw->prim) == 3 && is_sharp(draw);
    int64_t area = test_edges ? edge_function(v[0], v[1], v[2]->x, v[2]->y) : 0;
    for (int row = top; row <= bottom; row++)
        for (int column = left; column <= right; column++)
            if (!test_edges || !misses_tile(v, area, column, row))
                append(chunk, row * bins->columns + column, entry);
}

/* Bins from the chunk's start until its end, or until it is full. False if memory ran out. */
static bool fill_chunk(const Bins *bins, BinChunk *chunk) {
    size_t tiles = bins_tile_count(bins), capacity = 4 * (size_t)CHUNK_PRIMITIVES + 8 * tiles;
    chunk->lists.count = 0;
    chunk->entries.count = 1;
    if (!ARRAY_RESERVE(chunk->lists, tiles))
        return false;
    memset(chunk->lists.items, 0, tiles * sizeof(BinList));
    Rect target = {0, 0, bins->pass->color->width, bins->pass->color->height};

    BinCursor *at = &chunk->reached;
    for (*at = chunk->start; at->draw < bins->pass->pass->draw_count;
         *at = (BinCursor){at->draw + 1, 0}) {
        const Draw *draw = draw_at(bins, at->draw);
        Rect clip = rect_intersect(target, draw->state.scissor);
        bool is_last = at->draw == chunk->end.draw;
        uint32_t stop = is_last ? chunk->end.primitive : draw_primitive_count(draw);
        for (; at->primitive < stop; at->primitive++) {
            if (chunk->entries.count >= capacity)
                return true;
            if (!ARRAY_RESERVE(chunk->entries, tiles))
                return false;
            BinEntry entry = {.draw = at->draw};
            draw_corners(bins->pass->list, draw, at->primitive, entry.corners);
            bin_primitive(bins, chunk, draw, clip, &entry);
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
