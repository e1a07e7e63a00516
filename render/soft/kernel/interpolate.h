/* Triangles' attributes at their hits, rounding exactly as reference/coverage.c does. */
#pragma once

#include "render/soft/kernel/coverage.h"
#include "render/soft/kernel/pixel.h"

/* A block of triangle `n`, by the weights of its second and third vertices. */
typedef struct {
    const Triangles *t;
    unsigned n;
    Floats w1, w2;
} Weights;

INLINE Floats attribute_at(const Weights *at, Attribute attribute) {
    const Planes *planes = &at->t->planes[attribute];
    return planes->base[at->n] + at->w1 * planes->by_1[at->n] + at->w2 * planes->by_2[at->n];
}

INLINE Ints channel_at(const Weights *at, Attribute channel) {
    return truncate_floats(attribute_at(at, channel));
}

INLINE Colors colors_at(const Weights *at, int32_t flags) {
    const Colors flat = unpack_colors(splat(at->t->flat_color[at->n]));
    if (flags & IS_FLAT)
        return flat;
    const Shorts alpha = flags & HAS_ONE_ALPHA ? flat.ga : (Shorts)(channel_at(at, ALPHA) << 16);
    return (Colors){(Shorts)(channel_at(at, RED) | channel_at(at, BLUE) << 16),
                    with_alpha((Shorts)channel_at(at, GREEN), alpha)};
}

static void weigh_vast(const Triangles *t, unsigned n, unsigned block, Floats edges[2], Ints *z) {
    const Wide e1 = vast_edge_at(&t->vast[n][1], places_in(block)),
               e2 = vast_edge_at(&t->vast[n][2], places_in(block));
    edges[0] = narrow(e1);
    edges[1] = narrow(e2);
    *z = vast_depth_at(t, n, e1, e2);
}

/* `put`, where `whole` says that the other lanes are not in use. */
INLINE void put_lanes(Ints *field, bool whole, Mask mask, Ints value) {
    *field = whole ? value : choose(mask, value, *field);
}

/* What a program's fragments need besides their colour. */
typedef struct {
    bool z, tag, fog, coordinates, q;
} Needs;

INLINE void interpolate_block(Batch *batch, unsigned slot, Needs needs, const Triangles *t,
                              unsigned n, int32_t flags, Hit hit, bool whole) {
    Fragments *f = &batch->slots[slot];
    const unsigned block = hit.block, lanes = hit.lanes;
    const Mask mask = mask_of(lanes);
    Weights at = {t, n};
    if (__builtin_expect(flags & IS_VAST, 0)) {
        Floats edges[2];
        Ints z;
        weigh_vast(t, n, block, edges, &z);
        at.w1 = edges[0], at.w2 = edges[1];
        put_lanes(&f->z, whole, mask, z);
    } else {
        const Ints places = places_in(block);
        const Ints e1 = edge_at(&t->edges[1], n, places), e2 = edge_at(&t->edges[2], n, places);
        at.w1 = to_floats(e1), at.w2 = to_floats(e2);
        if (needs.z)
            put_lanes(&f->z, whole, mask, depth_at(t, n, e1, e2));
    }
    at.w1 *= t->scale[n], at.w2 *= t->scale[n];
    const Colors color = colors_at(&at, flags);
    put_lanes((Ints *)&f->color.rb, whole, mask, (Ints)color.rb);
    put_lanes((Ints *)&f->color.ga, whole, mask, (Ints)color.ga);
    if (needs.tag) {
        const Ints tag = splat((int32_t)t->tag[n]);
        put_lanes(&f->tag, whole, mask, needs.fog ? tag | channel_at(&at, FOG) : tag);
    }
    if (!needs.coordinates)
        return;
    const Floats across = attribute_at(&at, ACROSS), down = attribute_at(&at, DOWN);
    if (flags & HAS_PERSPECTIVE) {
        put_lanes(&batch->reads.u[slot], whole, mask, (Ints)across);
        put_lanes(&batch->reads.v[slot], whole, mask, (Ints)down);
        batch->undivided[slot] = (uint16_t)(whole ? lanes : batch->undivided[slot] | lanes);
        batch->has_undivided = true;
    } else {
        put_lanes(&batch->reads.u[slot], whole, mask, floor_floats(clamp_coordinates(across)));
        put_lanes(&batch->reads.v[slot], whole, mask, floor_floats(clamp_coordinates(down)));
    }
    if (flags & HAS_PERSPECTIVE || needs.q)
        put_lanes(&batch->reads.q[slot], whole, mask, (Ints)attribute_at(&at, Q));
}

INLINE Hit pixels_of(const TriangleHit *hit) {
    return (Hit){hit->at.block, (uint16_t)hit->lanes};
}

INLINE Needs needs_of(const Program *program, bool has_tags) {
    return (Needs){
        program->shades_with_z, has_tags || program->tally || program->state.fog.mode != FOG_OFF,
        program->has_vertex_fog, program->is_textured, program->state.texture.max_level > 0};
}

/* These take hits until the batch is full or one is not of their sort, and return the next. */

/* Those of one large triangle. So few of its blocks could share a slot that none looks for one. */
INLINE const TriangleHit *fill_large_as(Batch *batch, Needs needs, const Triangles *t,
                                        int32_t flags, const TriangleHit *hit,
                                        const TriangleHit *end) {
    const unsigned n = hit->at.triangle;
    unsigned count = batch->count;
    if (end - hit > BATCH_SLOTS - count)
        end = hit + (BATCH_SLOTS - count);
    for (; hit < end && hit->at.triangle == n; hit++) {
        const Hit pixels = pixels_of(hit);
        interpolate_block(batch, batch_new_slot(batch, &count, pixels), needs, t, n, flags, pixels,
                          true);
    }
    batch->count = count;
    return hit;
}

/* The two usual sorts get loops of their own: a picture laid over the frame, and a lit surface. */
static const TriangleHit *fill_large(Batch *restrict batch, Needs needs,
                                     const Triangles *restrict t, const TriangleHit *hit,
                                     const TriangleHit *end) {
    const int32_t flags = t->flags[hit->at.triangle] & ~IS_LARGE;
    if (flags == IS_FLAT && needs.coordinates && !needs.z && !needs.tag && !needs.q)
        return fill_large_as(batch, (Needs){.coordinates = true}, t, IS_FLAT, hit, end);
    if (flags == (HAS_PERSPECTIVE | HAS_ONE_ALPHA) && !needs.z && needs.fog)
        return fill_large_as(batch, (Needs){false, true, true, true}, t,
                             HAS_PERSPECTIVE | HAS_ONE_ALPHA, hit, end);
    return fill_large_as(batch, needs, t, flags, hit, end);
}

/* Those of small triangles with the batch's program. */
static const TriangleHit *fill_small(Batch *batch, Needs needs, const Triangles *t,
                                     const TriangleHit *hit, const TriangleHit *end) {
    const Program *program = batch->program;
    unsigned count = batch->count;
    for (; hit < end && count < BATCH_SLOTS; hit++) {
        const unsigned n = hit->at.triangle;
        const int32_t flags = t->flags[n];
        if (t->program[n] != program || flags & IS_LARGE)
            break;
        const Hit pixels = pixels_of(hit);
        interpolate_block(batch, batch_slot(batch, &count, pixels), needs, t, n, flags, pixels,
                          false);
    }
    batch->count = count;
    return hit;
}

/* Adds the fragments at these hits to the batch. */
static void interpolate(Tile *tile, Batch *batch, const Triangles *t, const TriangleHit *hits,
                        unsigned count) {
    for (const TriangleHit *hit = hits; hit < hits + count;) {
        batch_use(tile, batch, t->program[hit->at.triangle]);
        batch_make_room(tile, batch);
        const Needs needs = needs_of(batch->program, tile->has_tags);
        hit = t->flags[hit->at.triangle] & IS_LARGE
                  ? fill_large(batch, needs, t, hit, hits + count)
                  : fill_small(batch, needs, t, hit, hits + count);
    }
}
