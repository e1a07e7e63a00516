/* Fragments that need no planes; and lines and points. */
#pragma once

#include "render/reference/coverage.h"
#include "render/soft/kernel/pixel.h"

INLINE Fragments fragments_like(uint32_t color, uint32_t tag, float q, uint32_t z) {
    return (Fragments){.color = unpack_colors(splat((int32_t)color)),
                       .tag = splat((int32_t)tag),
                       .q = (Ints)splat_float(q),
                       .z = splat((int32_t)z)};
}

INLINE void add_fragments(Tile *tile, Batch *batch, Hit hit, const Fragments *from) {
    const EarlyDepth depth = batch->program->early_depth;
    if (hit.lanes && is_depth_met(depth))
        hit.lanes = (uint16_t)meet_depth(tile, depth, hit.block, mask_of(hit.lanes), from->z);
    if (!hit.lanes)
        return;
    batch_make_room(tile, batch);
    if (hit.lanes == ALL_LANES) {
        *batch_new_slot(batch, hit) = *from;
        return;
    }
    Fragments *f = batch_slot(batch, hit);
    Mask mask = mask_of(hit.lanes);
    put_colors(&f->color, mask, from->color);
    put(&f->tag, mask, from->tag);
    put(&f->u, mask, from->u);
    put(&f->v, mask, from->v);
    put(&f->q, mask, from->q);
    put(&f->z, mask, from->z);
    put(&f->uncovered, mask, from->uncovered);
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
    Fragments f = fragments_like(one->color, pen->tag | (uint32_t)one->fog, one->q, one->z);
    f.u = splat(one->u);
    f.v = splat(one->v);
    f.uncovered = splat(one->uncovered);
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
