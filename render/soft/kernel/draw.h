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

INLINE bool are_all_taken(const uint32_t taken[TILE_BLOCKS]) {
    Ints all = splat(ALL_LANES);
    for (size_t i = 0; i < TILE_BLOCKS; i += LANES)
        all &= load(taken + i);
    return !sign_bits(all - ALL_LANES);
}

static void shade_deferred(Workspace *w) {
    uint32_t taken[TILE_BLOCKS] = {0};
    TriangleHit *end = w->hits + w->hit_count, *visible = end;
    for (const TriangleHit *hit = end; hit > w->hits && !are_all_taken(taken);) {
        for (const TriangleHit *stop = hit - w->hits > TILE_BLOCKS ? hit - TILE_BLOCKS : w->hits;
             hit > stop;) {
            hit--;
            const Candidate at = hit->at;
            const uint32_t before = taken[at.block], lanes = hit->lanes & ~before;
            taken[at.block] = before | lanes;
            visible[-1].at = at;
            visible[-1].lanes = lanes;
            visible -= lanes != 0;
        }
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
    const unsigned count = cover(&w->tile, &w->triangles, group, &w->hides, hits);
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

INLINE void add_triangles(Workspace *w, const DrawList *list, const Draw *draw,
                          const BinEntry *entry) {
    Group *group = &w->group;
    const CornerFinder finder = corner_finder(list, draw);
    const Vertex *vertices = list->vertices.items;
    const uint32_t first = entry->first, tag = draw->id << 8;
    for (uint64_t members = entry->members; members;) {
        if (group->count == LANES)
            draw_group(w);
        size_t lane = group->count;
        for (; members && lane < LANES; members &= members - 1, lane++) {
            uint32_t corners[3];
            corners_by(&finder, first + (uint32_t)__builtin_ctzll(members), corners);
            group->tags[lane] = (int32_t)tag;
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++)
                __builtin_prefetch(group->corners[i][lane] = &vertices[corners[i]]);
        }
        group->count = (unsigned)lane;
    }
}

INLINE void draw_entry(Workspace *w, const Round *round, const BinEntry *entry) {
    const DrawList *list = round->pass->list;
    const Draw *draw = &list->draws.items[round->pass->pass->first_draw + entry->draw];
    const Program *program = round->programs[entry->draw];
    if (prim_corner_count(draw->prim) == 3 && is_sharp(draw)) {
        if (w->group.count && w->group.program != program)
            draw_group(w);
        w->group.program = program;
        add_triangles(w, list, draw, entry);
        return;
    }
    catch_up(w);
    batch_use(&w->tile, &w->batch, program);
    const Vertex *v = list->vertices.items;
    for (uint64_t members = entry->members; members; members &= members - 1) {
        uint32_t corners[3];
        draw_corners(list, draw, entry->first + (uint32_t)__builtin_ctzll(members), corners);
        if (draw->prim == PRIM_SPRITE)
            draw_sprite(&w->tile, &w->batch, draw->id << 8, &v[corners[0]], &v[corners[1]]);
        else
            draw_thin(&w->tile, &w->batch, list, draw, corners);
    }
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
        for (uint32_t n = chunk->lists.items[index].first; n; n = chunk->entries.items[n].next)
            draw_entry(&w, round, &chunk->entries.items[n]);
    }
    catch_up(&w);
    batch_flush(&w.tile, &w.batch);
    tile_store(&w.tile, round);
}
