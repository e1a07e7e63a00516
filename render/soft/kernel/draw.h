/* Drawing a tile's primitives in order.
 *
 * A run of opaque triangles is only tested against depth at first. When the run ends it is walked
 * backwards, and each pixel is shaded once, for the last triangle that passed there. */
#pragma once

#include "render/soft/kernel/flat.h"
#include "render/soft/kernel/interpolate.h"

enum { DEFERRED_TRIANGLES = 1024, DEFERRED_HITS = 8192, ENTRIES_AHEAD = 4 };

typedef struct {
    Triangle triangles[DEFERRED_TRIANGLES];
    unsigned first_hits[DEFERRED_TRIANGLES + 1];
    Hit hits[DEFERRED_HITS + TILE_BLOCKS + 1];
    unsigned count;
} Deferred;

typedef struct {
    Tile tile;
    Batch batch;
    Deferred deferred;
} Workspace;

static void shade_deferred(Workspace *w) {
    Deferred *deferred = &w->deferred;
    uint16_t taken[TILE_BLOCKS] = {0};
    for (unsigned n = deferred->count; n-- > 0;) {
        Hit *hits = deferred->hits + deferred->first_hits[n];
        unsigned count = deferred->first_hits[n + 1] - deferred->first_hits[n], visible = 0;
        for (unsigned i = 0; i < count; i++) {
            Hit hit = hits[i];
            hit.lanes &= (uint16_t)~taken[hit.block];
            taken[hit.block] |= hit.lanes;
            hits[visible] = hit;
            visible += hit.lanes != 0;
        }
        if (visible)
            interpolate(&w->tile, &w->batch, &deferred->triangles[n], hits, visible);
    }
    deferred->count = 0;
}

/* Readies the batch for a primitive that is shaded at once. */
INLINE void begin_direct(Workspace *w, const Program *program) {
    if (w->deferred.count)
        shade_deferred(w);
    batch_use(&w->tile, &w->batch, program);
}

INLINE bool is_clipped(const Tile *tile, const DrawState *state) {
    Rect scissor = state->scissor, area = tile->area;
    return state->skip_rows != SKIP_NO_ROWS || scissor.x0 > area.x0 || scissor.y0 > area.y0 ||
           scissor.x1 < area.x1 || scissor.y1 < area.y1;
}

static void draw_triangle(Workspace *w, const Program *program, uint32_t tag, const Vertex *a,
                          const Vertex *b, const Vertex *c) {
    Deferred *deferred = &w->deferred;
    if (deferred->count == DEFERRED_TRIANGLES ||
        deferred->first_hits[deferred->count] > DEFERRED_HITS)
        shade_deferred(w);
    /* Fragments that still have to meet the depth buffer must do so before these. */
    if (w->batch.count && w->batch.program != program && w->batch.program->order == ORDER_LATE)
        batch_flush(&w->tile, &w->batch);

    Triangle *t = &deferred->triangles[deferred->count];
    Hit *hits = deferred->hits + deferred->first_hits[deferred->count];
    if (!triangle_set_up(t, &w->tile, a, b, c))
        return;
    t->program = program;
    t->tag = tag;
    Rect box = box_in_tile(&w->tile, program->state, pixel_box(a, b, c));
    unsigned count = cover(t, box, hits);
    if (is_clipped(&w->tile, program->state))
        for (unsigned i = 0; i < count; i++)
            hits[i].lanes = (uint16_t)clip_lanes(hits[i], box, program->state->skip_rows);
    if (count && meets_depth_early(program))
        count = test_depth(&w->tile, t, hits, count);

    if (program->order == ORDER_DEFERRED) {
        deferred->first_hits[deferred->count + 1] = deferred->first_hits[deferred->count] + count;
        deferred->count += count != 0;
    } else if (count) {
        begin_direct(w, program);
        interpolate(&w->tile, &w->batch, t, hits, count);
    }
}

INLINE void draw_entry(Workspace *w, const Round *round, const BinEntry *entry) {
    const DrawList *list = round->pass->list;
    const Draw *draw = &list->draws.items[round->pass->pass->first_draw + entry->draw];
    const Program *program = round->programs[entry->draw];
    const Vertex *v = list->vertices.items;
    const uint32_t *corners = entry->corners;
    if (prim_corner_count(draw->prim) == 3 && is_sharp(draw)) {
        draw_triangle(w, program, draw->id << 8, &v[corners[0]], &v[corners[1]], &v[corners[2]]);
        return;
    }
    begin_direct(w, program);
    if (draw->prim == PRIM_SPRITE)
        draw_sprite(&w->tile, &w->batch, draw->id << 8, &v[corners[0]], &v[corners[1]]);
    else
        draw_thin(&w->tile, &w->batch, list, draw, corners);
}

/* A tile's primitives lie far apart in the list, and there is other work while they are fetched. */
INLINE void prefetch_entry(const Round *round, const BinEntry *entry) {
    const DrawList *list = round->pass->list;
    const Draw *draw = &list->draws.items[round->pass->pass->first_draw + entry->draw];
    for (int i = 0; i < 3; i++)
        __builtin_prefetch(&list->vertices.items[entry->corners[i]]);
    for (size_t at = 0; at < sizeof *draw; at += 64)
        __builtin_prefetch((const char *)draw + at);
    __builtin_prefetch(round->programs[entry->draw]);
}

static void draw_tile(const Round *round, size_t index) {
    Workspace w;
    memset(&w.batch, 0, sizeof w.batch);
    w.deferred.count = w.deferred.first_hits[0] = 0;
    tile_load(&w.tile, round, index);
    for (size_t i = 0; i < round->bins->chunk_count; i++) {
        const BinChunk *chunk = &round->bins->chunks[i];
        const BinEntry *entries = chunk->entries.items;
        uint32_t ahead = chunk->lists.items[index].first;
        for (uint32_t n = ahead, lead = 0; n; n = entries[n].next, lead--) {
            for (; ahead && lead < ENTRIES_AHEAD; ahead = entries[ahead].next, lead++)
                prefetch_entry(round, &entries[ahead]);
            draw_entry(&w, round, &entries[n]);
        }
    }
    shade_deferred(&w);
    batch_flush(&w.tile, &w.batch);
    tile_store(&w.tile, round);
}
