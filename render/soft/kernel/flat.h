/* Sprites, lines and points: primitives whose fragments need no planes. */
#pragma once

#include "render/reference/coverage.h"
#include "render/soft/kernel/pixel.h"

#include <stdlib.h>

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

/* One axis of a sprite: from coordinate c0 at position p0 to c1 at p1, in sixteenths. */
typedef struct {
    int p0, p1;
    float c0, c1;
} Span;

/* The exact coordinates at `count` pixels from `first`, by stepping a quotient and remainder. */
static void step_span(Span span, int first, int count, int32_t *out) {
    int64_t length = abs(span.p1 - span.p0);
    int64_t rise = ((int64_t)span.c1 - (int64_t)span.c0) * (span.p1 < span.p0 ? -1 : 1);
    int64_t start = rise * (16 * first - span.p0);
    int64_t value = floor_div(start, length), rest = start - value * length;
    int64_t step = floor_div(16 * rise, length), step_rest = 16 * rise - step * length;
    for (int i = 0; i < count; i++) {
        out[i] = (int32_t)((int64_t)span.c0 + value);
        rest += step_rest;
        value += step + (rest >= length);
        rest -= rest >= length ? length : 0;
    }
}

static void draw_sprite(Tile *tile, Batch *batch, uint32_t tag, const Vertex *a, const Vertex *b) {
    const Program *program = batch->program;
    const DrawState *state = program->state;
    Rect box = box_in_tile(tile, state, pixel_box(a, b, b));
    int32_t us[TILE_WIDTH + LANES] = {0}, vs[TILE_HEIGHT + LANES] = {0};
    if (state_is_textured(state)) {
        Span spans[2] = {{a->x, b->x, a->s, b->s}, {a->y, b->y, a->t, b->t}};
        for (int i = 0; state->stq && i < 2; i++) {
            spans[i].c0 = affine_coordinate(spans[i].c0 * program->size_in_sixteenths[i], b->q);
            spans[i].c1 = affine_coordinate(spans[i].c1 * program->size_in_sixteenths[i], b->q);
        }
        step_span(spans[0], tile->area.x0 + box.x0, box.x1 - box.x0, us + box.x0);
        step_span(spans[1], tile->area.y0 + box.y0, box.y1 - box.y0, vs + box.y0);
    }
    Fragments f = fragments_like(b->color, tag | b->fog, b->q, b->z);
    for (int y = box.y0 & -BLOCK_HEIGHT; y < box.y1; y += BLOCK_HEIGHT) {
        f.v = as_rows(load(vs + y));
        for (int x = box.x0 & -BLOCK_WIDTH; x < box.x1; x += BLOCK_WIDTH) {
            Hit hit = {(uint16_t)block_at(x, y), ALL_LANES};
            hit.lanes = (uint16_t)clip_lanes(hit, box, state->skip_rows);
            f.u = as_columns(load(us + x));
            add_fragments(tile, batch, hit, &f);
        }
    }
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
                                     pen->batch->program->state->skip_rows);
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
