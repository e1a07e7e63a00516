/* Reading textures for a batch, as reference/sampler.c does for one fragment. */
#pragma once

#include "render/soft/kernel/filter.h"

/* Turns each address into the colour there. */
static void fetch_words(const HostTexture *image, Ints *addresses, unsigned slots) {
    uint32_t *words = (uint32_t *)addresses;
    const uint32_t *pixels = image->words, *colors = image->colors;
    const uint8_t *indices = (const uint8_t *)pixels;
    const bool is_indexed = image->index_bits;
    for (uint32_t *end = words + (size_t)slots * LANES; words < end; words += LANES)
#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++)
            words[i] = is_indexed ? colors[indices[words[i]]] : pixels[words[i]];
}

/* Some vectors of reads, and which of their lanes are in use. */
typedef struct {
    Reads *reads;
    const Hit *used;
    unsigned count;
    const Program *program;
} Sampling;

INLINE Sampling sampling_of(Batch *batch) {
    return (Sampling){&batch->reads, batch->hits, batch->count, batch->program};
}

/* The nearest texels of level 0. */
static void sample_nearest(Sampling all, const Wrap wrap[2], const HostTexture *image,
                           Ints *texels) {
    const Level level = level_at(wrapping_of(wrap, image), image, splat(0));
    for (unsigned s = 0; s < all.count; s++)
        texels[s] =
            address(&level, wrap_indices(&level.x, all.reads->u[s] >> 4),
                    wrap_indices(&level.y, all.reads->v[s] >> 4), mask_of(all.used[s].lanes));
    fetch_words(image, texels, all.count);
}

INLINE void sample_bilinear(Sampling all, Wrapping how, Colors *texels) {
    Footprint prints[BATCH_SLOTS];
    const Level level = level_at(how, &all.program->texture, splat(0));
    unsigned parted = 0;
    for (unsigned s = 0; s < all.count; s++)
        parted |= locate(&prints[s], &level, all.reads->u[s], all.reads->v[s],
                         mask_of(all.used[s].lanes));
    filter_footprints(prints, all.count, parted, all.program, texels);
}

/* Clamped to the levels that the state allows. */
INLINE Ints level_of_detail(const TextureState *state, const uint8_t *table, Ints q) {
    Ints lod = splat(state->lod_k);
    if (!state->lod_fixed) {
        Ints mantissa = q >> 16 & 127;
        lod -= ((q >> 23 & 255) - 127) << (4 + state->lod_l);
        lod -= look_up_32(table, mantissa >> 2) >> ((mantissa & 3) << 3) & 255;
    }
    return min_ints(max_ints(lod, splat(0)), splat(16 * state->max_level));
}

/* `half` is what filtering will subtract. */
INLINE Ints saturated(Ints coordinate, Ints half) {
    return min_ints(max_ints(coordinate, half + INT16_MIN), half + INT16_MAX);
}

/* A nearest read is a bilinear one at the texel's centre. With `is_plain`, a constant, there is
 * none, and no saturation. */
INLINE unsigned locate_in_level(Footprint *p, const TextureState *state, Wrapping how,
                                bool is_plain, const HostTexture *image, Sampling all, unsigned s,
                                Ints levels, Mask nearest) {
    const Level level = level_at(how, image, levels);
    Ints u = all.reads->u[s] >> levels, v = all.reads->v[s] >> levels;
    if (!is_plain && state->saturates) {
        u = saturated(u, choose(nearest, splat(0), splat(8)));
        v = saturated(v, choose(nearest, splat(0), splat(8)));
    }
    if (!is_plain) {
        u = choose(nearest, (u & ~15) + 8, u);
        v = choose(nearest, (v & ~15) + 8, v);
    }
    return locate(p, &level, u, v, mask_of(all.used[s].lanes));
}

INLINE void sample_levels(Sampling all, Wrapping how, bool is_plain, Colors *texels) {
    const TextureState state = all.program->state.texture;
    const HostTexture image = all.program->texture;
    const uint8_t *table = lod_tables()->entries[state.lod_l];
    Mask nearest_if_magnified = mask_of(state.filter == FILTER_NEAREST ? ALL_LANES : 0);
    Mask nearest_if_minified = mask_of(state.min_filter == FILTER_NEAREST ? ALL_LANES : 0);
    Footprint prints[BATCH_SLOTS];
    Ints lods[BATCH_SLOTS];
    uint8_t between[BATCH_SLOTS]; /* the slots that read a second level too */
    unsigned between_count = 0, parted = 0;
    for (unsigned s = 0; s < all.count; s++) {
        const Ints lod = lods[s] = level_of_detail(&state, table, all.reads->q[s]);
        between[between_count] = (uint8_t)s;
        between_count += (sign_bits(-(lod & 15)) & all.used[s].lanes) != 0;
    }
    const Ints rounding = splat(8 * (state.mip == MIP_NEAREST)),
               counts = all_if(state.mip != MIP_NONE);
    for (unsigned s = 0; s < all.count; s++) {
        const Mask minified = is_less(splat(0), lods[s]);
        parted |= locate_in_level(
            &prints[s], &state, how, is_plain, &image, all, s, (lods[s] + rounding) >> 4 & counts,
            (minified & nearest_if_minified) | (~minified & nearest_if_magnified));
    }
    filter_footprints(prints, all.count, parted, all.program, texels);
    if (state.mip != MIP_LINEAR)
        return;

    Colors coarser[BATCH_SLOTS];
    parted = 0;
    for (unsigned i = 0; i < between_count; i++)
        parted |= locate_in_level(&prints[i], &state, how, is_plain, &image, all, between[i],
                                  (lods[between[i]] + 15) >> 4, nearest_if_minified);
    filter_footprints(prints, between_count, parted, all.program, coarser);
    for (unsigned i = 0; i < between_count; i++) {
        unsigned s = between[i];
        texels[s] = lerp_colors(texels[s], coarser[i], in_both_halves(lods[s] & 15));
    }
}

INLINE void sample_filtered(Sampling all, Wrapping how, Colors *texels) {
    const TextureState *state = &all.program->state.texture;
    if (state->max_level == 0)
        sample_bilinear(all, how, texels);
    else if (state->filter == FILTER_LINEAR && state->min_filter == FILTER_LINEAR &&
             !state->saturates)
        sample_levels(all, how, true, texels);
    else
        sample_levels(all, how, false, texels);
}

static void sample_texture(Sampling all, Colors *texels) {
    const TextureState *state = &all.program->state.texture;
    const HostTexture *image = &all.program->texture;
    const int half = state->filter == FILTER_LINEAR ? 8 : 0;
    for (unsigned s = 0; state->saturates && state->max_level == 0 && s < all.count; s++) {
        all.reads->u[s] = saturated(all.reads->u[s], splat(half));
        all.reads->v[s] = saturated(all.reads->v[s], splat(half));
    }
    const Wrapping how = wrapping_of(state->wrap, image);
    if (state->max_level == 0 && state->filter != FILTER_LINEAR) {
        Ints words[BATCH_SLOTS];
        sample_nearest(all, state->wrap, image, words);
        for (unsigned s = 0; s < all.count; s++)
            texels[s] = unpack_colors(words[s]);
    } else if (is_like(how, repeating)) {
        sample_filtered(all, repeating, texels);
    } else if (is_like(how, clamping)) {
        sample_filtered(all, clamping, texels);
    } else {
        sample_filtered(all, how, texels);
    }
}

/* Moves the reads that are in use together, so that they take fewer vectors. */
INLINE Sampling close_up(Sampling all, Hit *used) {
    int32_t *u = (int32_t *)all.reads->u, *v = (int32_t *)all.reads->v,
            *q = (int32_t *)all.reads->q;
    size_t count = 0;
    for (unsigned s = 0; s < all.count; s++) {
        const unsigned lanes = all.used[s].lanes;
        const Ints own[] = {all.reads->u[s], all.reads->v[s], all.reads->q[s]};
        keep_lanes(u + count, own[0], lanes);
        keep_lanes(v + count, own[1], lanes);
        count += keep_lanes(q + count, own[2], lanes);
        used[s].lanes = ALL_LANES;
    }
    const unsigned last = (unsigned)(count - 1) / LANES;
    used[last].lanes = ALL_LANES >> (-count % LANES);
    return (Sampling){all.reads, used, last + 1, all.program};
}

/* Whether enough lanes are idle for that to pay, by a sample of the slots. */
INLINE bool is_sparse(const Batch *batch) {
    unsigned used = 0, all = 0;
    for (unsigned s = 0; LANES > 4 && s < batch->count; s += LANES == 16 ? 3 : 7, all += LANES)
        used += (unsigned)__builtin_popcount(batch->hits[s].lanes);
    return batch->count > 1 && 8 * used < (batch->program->state.texture.max_level ? 7 : 6) * all;
}

/* The texel of each fragment. The coordinates are lost. */
static void sample_batch(Batch *batch, Colors *texels) {
    if (!is_sparse(batch)) {
        sample_texture(sampling_of(batch), texels);
        return;
    }
    Hit used[BATCH_SLOTS];
    const Sampling dense = close_up(sampling_of(batch), used);
    sample_texture(dense, texels);
    Ints words[BATCH_SLOTS + 1];
    for (unsigned s = 0; s < dense.count; s++)
        words[s] = pack_colors(texels[s]);
    const int32_t *next = (const int32_t *)words;
    for (unsigned s = 0, count = batch->count; s < count; s++) {
        const unsigned lanes = batch->hits[s].lanes;
        texels[s] = unpack_colors(spread_lanes(next, lanes));
        next += __builtin_popcount(lanes);
    }
}
