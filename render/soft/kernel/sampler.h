/* Reading textures for a batch, as reference/sampler.c does for one fragment.
 *
 * Addresses are worked out in vectors and texels are copied by plain loads, which beat the gather
 * instructions. A bilinear read copies two neighbouring texels at once, and afterwards does again
 * the few slots where wrapping has parted them. Unused lanes read word 0, as a dump's
 * texture may be held only where a draw can reach. */
#pragma once

#include "render/soft/kernel/batch.h"

/* One axis of the level that each lane reads. */
typedef struct {
    Wrap wrap;
    bool is_power_of_two;
    Ints size, level;
} Axis;

typedef struct {
    Axis x, y;
    Ints origin, pitch;
    int32_t end; /* of the texture; an image has zeros there */
    bool has_regions;
} Level;

/* How a texture wraps. The two usual ways get loops of their own, in which this is a constant. */
typedef struct {
    Wrap wrap[2];
    bool is_power_of_two[2];
} Wrapping;

static const Wrapping repeating = {{{WRAP_REPEAT}, {WRAP_REPEAT}}, {true, true}},
                      clamping = {{{WRAP_CLAMP}, {WRAP_CLAMP}}};

INLINE Wrapping wrapping_of(const Wrap wrap[2], const HostTexture *image) {
    return (Wrapping){
        {wrap[0], wrap[1]},
        {(image->width & (image->width - 1)) == 0, (image->height & (image->height - 1)) == 0}};
}

INLINE bool is_like(Wrapping how, Wrapping usual) {
    return how.wrap[0].mode == usual.wrap[0].mode && how.wrap[1].mode == usual.wrap[1].mode &&
           (!usual.is_power_of_two[0] || (how.is_power_of_two[0] && how.is_power_of_two[1]));
}

INLINE Axis axis_at(Wrapping how, int axis, int side, Ints level) {
    return (Axis){how.wrap[axis], how.is_power_of_two[axis],
                  max_ints(splat(side) >> level, splat(1)), level};
}

INLINE Level level_at(Wrapping how, const HostTexture *image, Ints level) {
    return (Level){axis_at(how, 0, image->width, level),
                   axis_at(how, 1, image->height, level),
                   look_up_8(image->rows.origins, level),
                   max_ints(splat(image->rows.pitch) >> level, splat(image->rows.least_pitch)),
                   image->rows.end,
                   how.wrap[0].mode >= WRAP_REGION_CLAMP || how.wrap[1].mode >= WRAP_REGION_CLAMP};
}

/* |i| is at most 2^20 + 1, so the float quotient never rounds across a whole number. */
INLINE Ints modulo(Ints i, Ints size, bool is_power_of_two) {
    return is_power_of_two ? i & (size - 1)
                           : i - size * floor_floats(to_floats(i) / to_floats(size));
}

INLINE Ints wrap_indices(const Axis *axis, Ints i) {
    if (axis->wrap.mode == WRAP_REPEAT)
        return modulo(i, axis->size, axis->is_power_of_two);
    if (axis->wrap.mode == WRAP_CLAMP)
        return min_ints(max_ints(i, splat(0)), axis->size - 1);
    if (axis->wrap.mode == WRAP_MIRROR) {
        i = modulo(i, 2 * axis->size, axis->is_power_of_two);
        return min_ints(i, 2 * axis->size - 1 - i);
    }
    Ints low = splat(axis->wrap.low) >> axis->level, high = splat(axis->wrap.high) >> axis->level;
    return axis->wrap.mode == WRAP_REGION_CLAMP ? min_ints(max_ints(i, low), high)
                                                : (i & low) | high;
}

INLINE Ints address(const Level *level, Ints i, Ints j, Mask used) {
    /* Sides fit 16 bits, and so do i and j unless a region has put them outside. */
    Ints at = level->origin + dot_pairs(j, level->pitch) + i;
    if (level->has_regions)
        at = choose(is_less(i, level->x.size) & is_less(j, level->y.size), at, splat(level->end));
    return choose(used, at, splat(0));
}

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

/* The 2 x 2 texels round each of a slot's fragments. */
typedef struct {
    Ints left[2], right[2]; /* addresses in the top and the bottom row */
    Ints across, down;      /* weights, in sixteenths */
    unsigned parted;        /* lanes whose right texels do not follow their left ones */
} Footprint;

/* Past an edge, a read is one at the edge's texels, with no weight on those beyond. */
INLINE void locate_clamped(Footprint *p, const Level *level, Ints u, Ints v, Mask used) {
    u = min_ints(max_ints(u, splat(0)), (level->x.size - 1) << 4);
    v = min_ints(max_ints(v, splat(0)), (level->y.size - 1) << 4);
    const Ints top = address(level, u >> 4, v >> 4, used), down = v & 15;
    p->across = u & 15;
    p->down = down;
    p->left[0] = top;
    p->left[1] = choose(used & is_negative(-down), top + level->pitch, top);
}

/* u and v are in 1/16 texel of the level. Returns the lanes that are parted. */
INLINE unsigned locate(Footprint *p, const Level *level, Ints u, Ints v, Mask used) {
    u -= 8;
    v -= 8;
    if (level->x.wrap.mode == WRAP_CLAMP && level->y.wrap.mode == WRAP_CLAMP) {
        locate_clamped(p, level, u, v, used);
        return 0;
    }
    Ints i = wrap_indices(&level->x, u >> 4), next_i = wrap_indices(&level->x, (u >> 4) + 1);
    Ints j = wrap_indices(&level->y, v >> 4), next_j = wrap_indices(&level->y, (v >> 4) + 1);
    Ints across = choose(is_equal(i, next_i), splat(0), u & 15);
    p->across = across;
    p->down = v & 15;
    p->left[0] = address(level, i, j, used);
    p->left[1] = address(level, i, next_j, used);
    Ints gap = next_i - i - 1;
    if (level->has_regions)
        gap = choose(is_less(next_i, level->x.size), gap, splat(1));
    p->parted = mask_bits(used & ~is_equal(min_words(gap, across), splat(0)));
    if (p->parted) {
        p->right[0] = address(level, next_i, j, used);
        p->right[1] = address(level, next_i, next_j, used);
    }
    return p->parted;
}

INLINE Colors lerp_colors(Colors a, Colors b, Shorts weight) {
    return (Colors){a.rb + ((b.rb - a.rb) * weight >> 4), a.ga + ((b.ga - a.ga) * weight >> 4)};
}

INLINE uint32_t texel_at(const HostTexture *image, uint32_t index_bits, int32_t at) {
    return index_bits ? image->colors[((const uint8_t *)image->words)[at]] : image->words[at];
}

/* For dot_bytes: 16 less the weight, and the weight, twice over. */
INLINE Ints byte_weights(Ints weight) {
    return (Ints)in_both_halves((weight << 8) - weight + 16);
}

/* The same as lerp_colors, for texels as load_pairs gives them. */
INLINE Colors lerp_pairs(const Ints pairs[2], Ints across) {
    if (LANES == 4) /* which have nothing as quick as dot_bytes */
        return lerp_colors(unpack_colors(first_of_pairs(pairs)),
                           unpack_colors(second_of_pairs(pairs)), in_both_halves(across));
    const Ints weights = byte_weights(across);
    const Ints order =
        choose(is_equal(lane_x & 1, splat(0)), splat(0x06020400), splat(0x07030501)) +
        (lane_x >> 1) * 0x08080808;
    const Ints sorted[2] = {look_up_bytes(pairs[0], order), look_up_bytes(pairs[1], order)};
    return (Colors){dot_bytes(first_of_pairs(sorted), weights) >> 4,
                    dot_bytes(second_of_pairs(sorted), weights) >> 4};
}

/* Where wrapping has parted some lanes' texels. */
static Colors filter_parted(const Footprint *p, const HostTexture *image) {
    uint32_t texels[2][2][LANES];
    for (size_t row = 0; row < 2; row++) {
        for (size_t i = 0; i < LANES; i++) {
            texels[row][0][i] = texel_at(image, image->index_bits, p->left[row][i]);
            texels[row][1][i] = texel_at(image, image->index_bits, p->right[row][i]);
        }
    }
    const Shorts across = in_both_halves(p->across);
    return lerp_colors(
        lerp_colors(unpack_colors(load(texels[0][0])), unpack_colors(load(texels[0][1])), across),
        lerp_colors(unpack_colors(load(texels[1][0])), unpack_colors(load(texels[1][1])), across),
        in_both_halves(p->down));
}

INLINE Colors filter_pairs(const Footprint *p, const Ints top[2], const Ints bottom[2]) {
    return lerp_colors(lerp_pairs(top, p->across), lerp_pairs(bottom, p->across),
                       in_both_halves(p->down));
}

static void filter_colors(const Footprint *prints, unsigned count, const HostTexture *image,
                          Colors *out) {
    const uint32_t *pixels = image->words;
    for (const Footprint *p = prints; p < prints + count; p++) {
        const uint32_t *top = (const uint32_t *)&p->left[0],
                       *bottom = (const uint32_t *)&p->left[1];
        *out++ = filter_pairs(
            p, (Ints[2]){load_pairs(pixels, top, 1), load_pairs(pixels, top + 2, 1)},
            (Ints[2]){load_pairs(pixels, bottom, 1), load_pairs(pixels, bottom + 2, 1)});
    }
}

/* Sets two vectors as load_pairs would give them, from the colours of neighbouring indices. */
INLINE void look_up_pairs(const uint8_t *indices, const uint32_t *colors, const int32_t *places,
                          Ints pairs[2]) {
#pragma GCC unroll 16
    for (size_t i = 0; i < LANES; i++) {
        const uint8_t *at = indices + (uint32_t)places[i];
        const uint32_t left = colors[at[0]], right = colors[at[1]];
        volatile uint32_t *pair =
            (uint32_t *)&pairs[i / 2 % 2] + i / 4 * 4 +
            i % 2 * 2; /* or they are put together in registers, which is slower */
        pair[0] = left;
        pair[1] = right;
    }
}

static void filter_bytes(const Footprint *prints, unsigned count, const HostTexture *image,
                         Colors *out) {
    const uint8_t *indices = (const uint8_t *)image->words;
    const uint32_t *colors = image->colors;
    Ints pairs[BATCH_SLOTS][2][2];
    for (unsigned s = 0; s < count; s++)
        for (size_t row = 0; row < 2; row++)
            look_up_pairs(indices, colors, (const int32_t *)&prints[s].left[row], pairs[s][row]);
    for (unsigned s = 0; s < count; s++)
        out[s] = filter_pairs(&prints[s], pairs[s][0], pairs[s][1]);
}

/* Sixteen colours, channel by channel, are four tables for look_up_bytes. A lane holds the indices
 * of all four texels. */
static void filter_nibbles(const Footprint *prints, unsigned count, const Program *program,
                           Colors *out) {
    const uint8_t *indices = (const uint8_t *)program->texture.words;
    Ints corners[BATCH_SLOTS][2], tables[4];
    for (unsigned s = 0; s < count; s++) {
        const uint32_t *places = (const uint32_t *)prints[s].left;
        volatile uint32_t *pairs = (uint32_t *)corners[s];
#pragma GCC unroll 32
        for (size_t i = 0; i < (size_t)2 * LANES; i++) {
            uint16_t pair;
            memcpy(&pair, indices + places[i], sizeof pair);
            pairs[i] = pair;
        }
    }
#pragma GCC unroll 4
    for (size_t c = 0; c < 4; c++)
        tables[c] = in_each_quad(program->channels[c]);
    for (unsigned s = 0; s < count; s++) {
        const Ints four = corners[s][0] | corners[s][1] << 16,
                   across = byte_weights(prints[s].across),
                   down = (prints[s].down << 16) - prints[s].down + 16;
        Ints channels[4];
#pragma GCC unroll 4
        for (size_t c = 0; c < 4; c++)
            channels[c] =
                dot_pairs((Ints)(dot_bytes(look_up_bytes(tables[c], four), across) >> 4), down);
        out[s] = (Colors){(Shorts)(channels[0] | channels[2] << 16) >> 4,
                          (Shorts)(channels[1] | channels[3] << 16) >> 4};
    }
}

static void filter_footprints(Footprint *prints, unsigned count, bool is_parted,
                              const Program *program, Colors *out) {
    const HostTexture *image = &program->texture;
    if (image->index_bits == 4 && HAS_BYTE_TABLES)
        filter_nibbles(prints, count, program, out);
    else if (image->index_bits)
        filter_bytes(prints, count, image, out);
    else
        filter_colors(prints, count, image, out);
    for (unsigned s = 0; is_parted && s < count; s++)
        if (prints[s].parted)
            out[s] = filter_parted(&prints[s], image);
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
