/* A triangle's attributes at its hits, rounding exactly as reference/coverage.c does. */
#pragma once

#include "render/soft/kernel/pixel.h"
#include "render/soft/kernel/triangle.h"

/* Four attributes: a colour, or S, T, Q and F. */
typedef float Quad __attribute__((vector_size(16)));
typedef int32_t IntQuad __attribute__((vector_size(16)));

typedef struct {
    Quad base, by_1, by_2;
} Planes;

INLINE Planes planes_through(const Quad at[3], Quad bias) {
    return (Planes){at[0] + bias, at[1] - at[0], at[2] - at[0]};
}

INLINE Floats plane_at(const Planes *planes, int i, Floats w1, Floats w2) {
    return planes->base[i] + w1 * planes->by_1[i] + w2 * planes->by_2[i];
}

INLINE Planes color_planes(const Triangle *t) {
    Quad at[3];
    for (int i = 0; i < 3; i++) {
        IntQuad word = (IntQuad){0} + (int32_t)t->v[i]->color;
        at[i] = __builtin_convertvector(word >> (IntQuad){0, 8, 16, 24} & 255, Quad);
    }
    return planes_through(at, (Quad){0} + COLOR_BIAS);
}

INLINE Planes texture_and_fog_planes(const Triangle *t, bool perspective) {
    const Program *program = t->program;
    Quad at[3];
    for (int i = 0; i < 3; i++) {
        const Vertex *v = t->v[i];
        at[i] = (Quad){v->s, v->t, v->q, (float)(int)v->fog};
        if (program->state->stq)
            at[i] *= (Quad){program->size_in_sixteenths[0], program->size_in_sixteenths[1], 1, 1};
        if (program->state->stq && !perspective)
            at[i] = (Quad){affine_coordinate(at[i][0], v->q), affine_coordinate(at[i][1], v->q),
                           v->q, at[i][3]};
    }
    float bias = perspective ? 0 : UV_BIAS;
    return planes_through(at, (Quad){bias, bias, 0, COLOR_BIAS});
}

INLINE Colors colors_at(const Planes *planes, Floats w1, Floats w2) {
    Ints channels[4];
#pragma GCC unroll 4
    for (int c = 0; c < 4; c++)
        channels[c] = truncate_floats(plane_at(planes, c, w1, w2));
    return (Colors){(Shorts)(channels[0] | channels[2] << 16),
                    (Shorts)(channels[1] | channels[3] << 16)};
}

INLINE Ints whole_coordinates(Floats v) {
    return floor_floats(
        min_floats(max_floats(v, splat_float(-COORDINATE_LIMIT)), splat_float(COORDINATE_LIMIT)));
}

INLINE Floats q_reciprocals(Floats q) {
    Ints smallest = (Ints)splat_float(SMALLEST_Q);
    return 1 / (Floats)choose(is_less((Ints)q & INT32_MAX, smallest), smallest, (Ints)q);
}

/* All that is the same for each of a triangle's blocks. */
typedef struct {
    EdgeLanes edge1, edge2;
    Colors flat;
    Ints tag;
    Planes colors, others;
    DepthPlane depth;
    float scale;
    bool is_flat, perspective, textured, fogged, with_q, with_z;
} Gradients;

/* Not inlined, so that the planes stay in memory, from where a broadcast costs nothing. */
__attribute__((noinline)) static void set_gradients(Gradients *g, const Triangle *t) {
    const DrawState *state = t->program->state;
    const Vertex *const *v = t->v;
    g->is_flat = !state->gouraud || ((v[0]->color == v[1]->color) & (v[0]->color == v[2]->color));
    g->perspective = state->stq && (v[0]->q != v[1]->q || v[0]->q != v[2]->q);
    g->textured = state_is_textured(state);
    g->fogged = state->fog.mode == FOG_VERTEX;
    g->with_q = g->perspective || state->texture.max_level > 0;
    g->with_z = t->program->shades_with_z;
    g->edge1 = edge_lanes(&t->edges[1]);
    g->edge2 = edge_lanes(&t->edges[2]);
    g->flat = unpack_colors(splat((int32_t)t->flat_color));
    g->tag = splat((int32_t)t->tag);
    g->colors = color_planes(t);
    g->others = texture_and_fog_planes(t, g->perspective);
    g->depth = g->with_z ? depth_plane(t) : (DepthPlane){0};
    g->scale = 1 / (float)t->area;
}

/* `put`, where `whole` says that the mask is full. */
INLINE void put_lanes(Ints *field, bool whole, Mask mask, Ints value) {
    *field = whole ? value : choose(mask, value, *field);
}

INLINE void interpolate_block(Fragments *f, const Gradients *g, const Triangle *t, Hit hit,
                              bool whole) {
    Mask mask = mask_of(hit.lanes);
    Ints e1 = edge_at(&g->edge1, hit.block), e2 = edge_at(&g->edge2, hit.block);
    Floats w1 = to_floats(e1) * g->scale, w2 = to_floats(e2) * g->scale;
    if (t->is_vast) {
        VastBlock vast;
        measure_vast(t, hit.block, &vast);
        w1 = vast.e1 * g->scale;
        w2 = vast.e2 * g->scale;
        put_lanes(&f->z, whole, mask, vast.z);
    } else if (g->with_z) {
        put_lanes(&f->z, whole, mask, depth_at(&g->depth, e1, e2));
    }
    Colors color = g->is_flat ? g->flat : colors_at(&g->colors, w1, w2);
    put_lanes((Ints *)&f->color.rb, whole, mask, (Ints)color.rb);
    put_lanes((Ints *)&f->color.ga, whole, mask, (Ints)color.ga);
    put_lanes(&f->tag, whole, mask,
              g->fogged ? g->tag | truncate_floats(plane_at(&g->others, 3, w1, w2)) : g->tag);
    if (!g->textured)
        return;
    Floats across = plane_at(&g->others, 0, w1, w2), down = plane_at(&g->others, 1, w1, w2);
    if (g->with_q) {
        Floats q = plane_at(&g->others, 2, w1, w2);
        put_lanes(&f->q, whole, mask, (Ints)q);
        if (g->perspective) {
            Floats reciprocal = q_reciprocals(q);
            across *= reciprocal;
            down *= reciprocal;
        }
    }
    put_lanes(&f->u, whole, mask, whole_coordinates(across));
    put_lanes(&f->v, whole, mask, whole_coordinates(down));
}

/* Adds the triangle's fragments at these hits to the batch. */
static void interpolate(Tile *tile, Batch *batch, const Triangle *t, const Hit *hits,
                        unsigned count) {
    Gradients g;
    set_gradients(&g, t);
    batch_use(tile, batch, t->program);
    /* In a small triangle, a branch on whole blocks would be mispredicted more than it saves. */
    const bool is_large = count >= TILE_BLOCKS / 8;
    for (unsigned i = 0; i < count; i++) {
        Hit hit = hits[i];
        batch_make_room(tile, batch);
        if (is_large && hit.lanes == ALL_LANES)
            interpolate_block(batch_new_slot(batch, hit), &g, t, hit, true);
        else
            interpolate_block(batch_slot(batch, hit), &g, t, hit, false);
    }
}
