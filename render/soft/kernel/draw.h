/* Drawing a tile's primitives in order.
 *
 * A run of opaque triangles is only tested against depth at first. When the run ends it is walked
 * backwards, and each pixel is shaded once, for the last triangle that passed there. */
#pragma once

#include "render/soft/kernel/flat.h"
#include "render/soft/kernel/interpolate.h"
#include "render/soft/kernel/planes.h"
#include "render/soft/kernel/sprites.h"

enum { DEFERRED_HITS = 8192 };

typedef struct {
    Tile tile;
    Batch batch;
    Group group; /* that is being gathered. The triangles before its first are deferred. */
    bool hides;  /* some group so far has had fewer hits than triangles */
    unsigned hit_count;
    TriangleHit hits[DEFERRED_HITS + MOST_GROUP_HITS + 1];
    Triangles triangles;
} Workspace;

static void shade_deferred(Workspace *w) {
    uint16_t taken[TILE_BLOCKS] = {0};
    TriangleHit *end = w->hits + w->hit_count, *visible = end;
    for (const TriangleHit *at = end; at > w->hits;) {
        TriangleHit one = *--at;
        one.hit.lanes &= (uint16_t)~taken[one.hit.block];
        taken[one.hit.block] |= one.hit.lanes;
        visible[-1] = one;
        visible -= one.hit.lanes != 0;
    }
    interpolate(&w->tile, &w->batch, &w->triangles, visible, (unsigned)(end - visible));
    w->hit_count = w->group.first = 0;
}

static void draw_group(Workspace *w) {
    Group *group = &w->group;
    const Program *program = group->program;
    for (unsigned lane = group->count; lane < LANES; lane++)
        for (int i = 0; i < 3; i++)
            group->corners[i][lane] = group->corners[i][0];
    /* Fragments that still have to meet the depth buffer must do so before these. */
    if (w->batch.count && w->batch.program != program && w->batch.program->order == ORDER_LATE)
        batch_flush(&w->tile, &w->batch);

    TriangleHit *hits = w->hits + w->hit_count;
    const unsigned count = cover(&w->tile, &w->triangles, group, w->hides, hits);
    w->hides |= count < group->count;
    if (count && program->order == ORDER_DEFERRED) {
        w->hit_count += count;
        group->first += group->count;
        if (group->first > MOST_TRIANGLES || w->hit_count > DEFERRED_HITS)
            shade_deferred(w);
    } else if (count) {
        if (w->hit_count)
            shade_deferred(w);
        interpolate(&w->tile, &w->batch, &w->triangles, hits, count);
    }
    group->count = 0;
}

/* Draws all that is waiting, but for what is in the batch. */
INLINE void catch_up(Workspace *w) {
    if (w->group.count)
        draw_group(w);
    if (w->hit_count)
        shade_deferred(w);
}

INLINE void add_triangle(Workspace *w, uint32_t tag, const Vertex *vertices,
                         const uint32_t corners[3]) {
    Group *group = &w->group;
    if (group->count == LANES)
        draw_group(w);
    const unsigned lane = group->count++;
    group->tags[lane] = (int32_t)tag;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        __builtin_prefetch(group->corners[i][lane] = &vertices[corners[i]]);
}

/* Draws the entry, and those after it that are more triangles of its draw. Returns the next. */
INLINE uint32_t draw_entries(Workspace *w, const Round *round, const BinEntry *entries,
                             uint32_t n) {
    const DrawList *list = round->pass->list;
    const uint32_t number = entries[n].draw, *corners = entries[n].corners;
    const Draw *draw = &list->draws.items[round->pass->pass->first_draw + number];
    const Program *program = round->programs[number];
    const Vertex *v = list->vertices.items;
    const uint32_t tag = draw->id << 8;
    if (prim_corner_count(draw->prim) == 3 && is_sharp(draw)) {
        if (w->group.count && w->group.program != program)
            draw_group(w);
        w->group.program = program;
        for (; n && entries[n].draw == number; n = entries[n].next)
            add_triangle(w, tag, v, entries[n].corners);
        return n;
    }
    catch_up(w);
    batch_use(&w->tile, &w->batch, program);
    if (draw->prim == PRIM_SPRITE)
        draw_sprite(&w->tile, &w->batch, tag, &v[corners[0]], &v[corners[1]]);
    else
        draw_thin(&w->tile, &w->batch, list, draw, corners);
    return entries[n].next;
}

static void draw_tile(const Round *round, size_t index) {
    if (round->clear && bins_tile_is_empty(round->bins, index)) {
        tile_clear(round, index);
        return;
    }
    Workspace w;
    batch_begin(&w.batch);
    w.group.first = w.group.count = w.hit_count = 0;
    w.hides = false;
    tile_load(&w.tile, round, index);
    for (size_t i = 0; i < round->bins->chunk_count; i++) {
        const BinChunk *chunk = &round->bins->chunks[i];
        for (uint32_t n = chunk->lists.items[index].first; n;)
            n = draw_entries(&w, round, chunk->entries.items, n);
    }
    catch_up(&w);
    batch_flush(&w.tile, &w.batch);
    tile_store(&w.tile, round);
}
