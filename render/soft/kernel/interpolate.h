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

INLINE Colors colors_at(const Weights *at) {
    Ints channels[4];
#pragma GCC unroll 4
    for (Attribute c = RED; c <= ALPHA; c++)
        channels[c] = truncate_floats(attribute_at(at, c));
    return (Colors){(Shorts)(channels[RED] | channels[BLUE] << 16),
                    (Shorts)(channels[GREEN] | channels[ALPHA] << 16)};
}

static void weigh_vast(const Triangles *t, unsigned n, unsigned block, Floats edges[2], Ints *z) {
    const Wide e1 = vast_edge_at(&t->vast[n][1], places_in(block)),
               e2 = vast_edge_at(&t->vast[n][2], places_in(block));
    edges[0] = narrow(e1);
    edges[1] = narrow(e2);
    *z = vast_depth_at(t, n, e1, e2);
}

/* `put`, where `whole` says that the mask is full. */
INLINE void put_lanes(Ints *field, bool whole, Mask mask, Ints value) {
    *field = whole ? value : choose(mask, value, *field);
}

INLINE void interpolate_block(Fragments *f, const Program *program, const Triangles *t, unsigned n,
                              Hit hit, bool whole) {
    const Mask mask = mask_of(hit.lanes);
    const int32_t flags = t->flags[n];
    Weights at = {t, n};
    if (flags & IS_VAST) {
        Floats edges[2];
        Ints z;
        weigh_vast(t, n, hit.block, edges, &z);
        at.w1 = edges[0], at.w2 = edges[1];
        put_lanes(&f->z, whole, mask, z);
    } else {
        const Ints places = places_in(hit.block);
        const Ints e1 = edge_at(&t->edges[1], n, places), e2 = edge_at(&t->edges[2], n, places);
        at.w1 = to_floats(e1), at.w2 = to_floats(e2);
        if (program->shades_with_z)
            put_lanes(&f->z, whole, mask, depth_at(t, n, e1, e2));
    }
    at.w1 *= t->scale[n], at.w2 *= t->scale[n];
    const Colors color = flags & IS_FLAT ? unpack_colors(splat(t->flat_color[n])) : colors_at(&at);
    put_lanes((Ints *)&f->color.rb, whole, mask, (Ints)color.rb);
    put_lanes((Ints *)&f->color.ga, whole, mask, (Ints)color.ga);
    const Ints tag = splat((int32_t)t->tag[n]);
    put_lanes(&f->tag, whole, mask,
              program->has_vertex_fog ? tag | truncate_floats(attribute_at(&at, FOG)) : tag);
    if (!program->is_textured)
        return;
    Floats across = attribute_at(&at, ACROSS), down = attribute_at(&at, DOWN);
    if (flags & HAS_PERSPECTIVE || program->state.texture.max_level > 0) {
        const Floats q = attribute_at(&at, Q);
        put_lanes(&f->q, whole, mask, (Ints)q);
        if (flags & HAS_PERSPECTIVE) {
            const Floats reciprocal = q_reciprocals(q);
            across *= reciprocal;
            down *= reciprocal;
        }
    }
    put_lanes(&f->u, whole, mask, floor_floats(clamp_coordinates(across)));
    put_lanes(&f->v, whole, mask, floor_floats(clamp_coordinates(down)));
}

/* Adds the fragments at these hits to the batch. */
static void interpolate(Tile *tile, Batch *batch, const Triangles *t, const TriangleHit *hits,
                        unsigned count) {
    for (const TriangleHit *at = hits; at < hits + count; at++) {
        const Hit hit = at->hit;
        const unsigned n = at->triangle;
        const Program *program = t->program[n];
        batch_use(tile, batch, program);
        batch_make_room(tile, batch);
        /* In a small triangle, a branch on whole blocks would be mispredicted more than it saves.
         */
        if ((hit.lanes | (t->flags[n] & IS_LARGE) << LANES) == (ALL_LANES | IS_LARGE << LANES))
            interpolate_block(batch_new_slot(batch, hit), program, t, n, hit, true);
        else
            interpolate_block(batch_slot(batch, hit), program, t, n, hit, false);
    }
}
