#include "render/soft/bins.h"

#include "render/list/geometry.h"
#include "render/support/simd.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_PRIMITIVES = 2048 };

void bins_begin(Bins *bins, const HostPass *pass) {
    bins->pass = pass;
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

/* A box that is not empty, and is in more than one tile. */
static void bin_large(const Bins *bins, BinChunk *chunk, const Draw *draw, Rect box,
                      const BinEntry *entry) {
    const Vertex *vertices = bins->pass->list->vertices.items;
    const Vertex *const v[3] = {&vertices[entry->corners[0]], &vertices[entry->corners[1]],
                                &vertices[entry->corners[2]]};
    int left = box.x0 / TILE_WIDTH, right = (box.x1 - 1) / TILE_WIDTH;
    int top = box.y0 / TILE_HEIGHT, bottom = (box.y1 - 1) / TILE_HEIGHT;
    bool test_edges =
        right > left && bottom > top && prim_corner_count(draw->prim) == 3 && is_sharp(draw);
    int64_t area = test_edges ? edge_function(v[0], v[1], v[2]->x, v[2]->y) : 0;
    for (int row = top; row <= bottom; row++)
        for (int column = left; column <= right; column++)
            if (!test_edges || !misses_tile(v, area, column, row))
                append(chunk, (row - bins->top) * bins->columns + column - bins->left, entry);
}

enum { FEW = 64 };

/* A few primitives of one draw, with each quantity in an array, so that loops become vectors. */
typedef struct {
    uint32_t corners[FEW][3];
    int32_t places[3][FEW][2];
    int x0[FEW], y0[FEW], x1[FEW], y1[FEW];
    int tiles[FEW]; /* the one that holds the box, or one of these: */
} Boxes;

enum { IN_NO_TILE = -1, IN_SEVERAL_TILES = -2 };

static void find_boxes(const Bins *bins, const Draw *draw, uint32_t first, uint32_t count,
                       Boxes *restrict out) {
    const DrawList *list = bins->pass->list;
    if (draw->indexed && draw->prim == PRIM_TRIANGLES)
        memcpy(out->corners, list->indices.items + draw->first + 3 * (size_t)first,
               count * sizeof *out->corners);
    else
        for (uint32_t n = 0; n < count; n++)
            draw_corners(list, draw, first + n, out->corners[n]);
    for (uint32_t n = 0; n < count; n++)
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            memcpy(out->places[i][n], &list->vertices.items[out->corners[n][i]],
                   2 * sizeof(int32_t));
    const Rect clip = rect_intersect(bins->pass->area, draw->state.scissor);
    const int margin = margin_of(draw), columns = bins->columns,
              origin = bins->top * columns + bins->left;
    for (size_t n = 0; n < count; n++) {
        const int32_t *a = out->places[0][n], *b = out->places[1][n], *c = out->places[2][n];
        const Rect bounds = rect_grown(
            pixel_box(&(Vertex){a[0], a[1]}, &(Vertex){b[0], b[1]}, &(Vertex){c[0], c[1]}), margin);
        const Rect box = rect_intersect(bounds, clip);
        const unsigned x = (unsigned)box.x0, y = (unsigned)box.y0;
        const unsigned apart =
            (x ^ (unsigned)(box.x1 - 1)) / TILE_WIDTH | (y ^ (unsigned)(box.y1 - 1)) / TILE_HEIGHT;
        const int tile = apart ? IN_SEVERAL_TILES
                               : (int)(y / TILE_HEIGHT) * columns + (int)(x / TILE_WIDTH) - origin;
        out->x0[n] = box.x0, out->y0[n] = box.y0, out->x1[n] = box.x1, out->y1[n] = box.y1;
        out->tiles[n] = min_int(box.x1 - box.x0, box.y1 - box.y0) > 0 ? tile : IN_NO_TILE;
    }
}

/* Bins until `stop`, or until the chunk is full, and moves `reached`. False if memory ran out. */
static bool bin_few(const Bins *bins, BinChunk *chunk, const Draw *draw, uint32_t stop) {
    const size_t tiles = bins_tile_count(bins);
    const uint32_t first = chunk->reached.primitive,
                   count = stop - first < FEW ? stop - first : FEW;
    Boxes boxes;
    find_boxes(bins, draw, first, count, &boxes);
    if (!ARRAY_RESERVE(chunk->entries, FEW))
        return false;
    for (uint32_t n = 0; n < count; n++) {
        BinEntry entry = {.draw = chunk->reached.draw};
        memcpy(entry.corners, boxes.corners[n], sizeof entry.corners);
        if (boxes.tiles[n] >= 0) {
            append(chunk, boxes.tiles[n], &entry);
        } else if (boxes.tiles[n] == IN_SEVERAL_TILES) {
            if (!ARRAY_RESERVE(chunk->entries, tiles + FEW))
                return false;
            bin_large(bins, chunk, draw, (Rect){boxes.x0[n], boxes.y0[n], boxes.x1[n], boxes.y1[n]},
                      &entry);
            if (is_full(bins, chunk)) {
                chunk->reached.primitive += n + 1;
                return true;
            }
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

static WIDE(bin_chunk, (void *context, size_t index), (context, index)) {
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
