/* Fragments that need no planes; and lines and points. */
#pragma once

#include "render/reference/coverage.h"
#include "render/soft/kernel/pixel.h"

typedef struct {
    Fragments fragments;
    Ints u, v, q;
} FlatBlock;

INLINE FlatBlock block_like(uint32_t color, uint32_t tag, float q, uint32_t z) {
    return (FlatBlock){{.color = unpack_colors(splat((int32_t)color)),
                        .tag = splat((int32_t)tag),
                        .z = splat((int32_t)z)},
                       .q = (Ints)splat_float(q)};
}

INLINE void add_fragments(Tile *tile, Batch *batch, Hit hit, const FlatBlock *block) {
    const EarlyDepth depth = batch->program->early_depth;
    const Fragments *from = &block->fragments;
    if (hit.lanes && is_depth_met(depth))
        hit.lanes = (uint16_t)meet_depth(tile, depth, hit.block, mask_of(hit.lanes), from->z);
    if (!hit.lanes)
        return;
    batch_make_room(tile, batch);
    const unsigned slot = batch_slot(batch, &batch->count, hit);
    Fragments *f = &batch->slots[slot];
    Mask mask = mask_of(hit.lanes);
    put_colors(&f->color, mask, from->color);
    put(&f->tag, mask, from->tag);
    put(&f->z, mask, from->z);
    put(&f->uncovered, mask, from->uncovered);
    put(&batch->reads.u[slot], mask, block->u);
    put(&batch->reads.v[slot], mask, block->v);
    put(&batch->reads.q[slot], mask, block->q);
}

typedef struct {
    Tile *tile;
    Batch *batch;
    uint32_t tag;
} Pen;

static void add_one_fragment(void *context, const Fragment *one) {
    const Pen *pen = context;
    int x = one->x - pen->tile->area.x0, y = one->y - pen->tile->area.y0;
    Hit hit = {(uint16_t)block_at(x, y),
               (uint16_t)(1 << (y % BLOCK_HEIGHT * BLOCK_WIDTH + x % BLOCK_WIDTH))};
    hit.lanes = (uint16_t)clip_lanes(hit, (Rect){0, 0, TILE_WIDTH, TILE_HEIGHT},
                                     pen->batch->program->state.skip_rows);
    FlatBlock f = block_like(one->color, pen->tag | (uint32_t)one->fog, one->q, one->z);
    f.u = splat(one->u);
    f.v = splat(one->v);
    f.fragments.uncovered = splat(one->uncovered);
    add_fragments(pen->tile, pen->batch, hit, &f);
}

/* A line or a point touches too few pixels of a block for vectors to help in finding them, and
 * antialiased triangles are rare. */
static void draw_thin(Tile *tile, Batch *batch, const DrawList *list, const Draw *draw,
                      const uint32_t corners[3]) {
    Pen pen = {tile, batch, draw->id << 8};
    coverage_scan(list, draw, corners, rect_intersect(tile->area, draw->state.scissor),
                  add_one_fragment, &pen);
}
