/* Reading textures for a batch, as reference/sampler.c does for one fragment.
 *
 * Addresses are worked out in vectors and texels are copied by plain loads, which beat the gather
 * instructions. A bilinear read copies two neighbouring texels at once, and afterwards mends the
 * few lanes where wrapping has parted them. Unused lanes read texel 0. */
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

/* The nearest texels of level 0. */
static void sample_nearest(const Batch *batch, const Wrap wrap[2], const HostTexture *image,
                           Ints *texels) {
    const Level level = level_at(wrapping_of(wrap, image), image, splat(0));
    for (unsigned s = 0; s < batch->count; s++) {
        const Fragments *f = &batch->slots[s];
        texels[s] = address(&level, wrap_indices(&level.x, f->u >> 4),
                            wrap_indices(&level.y, f->v >> 4), mask_of(batch->hits[s].lanes));
    }
    fetch_words(image, texels, batch->count);
}

/* The 2 x 2 texels round each of a slot's fragments. */
typedef struct {
    Ints left[2], right[2]; /* addresses in the top and the bottom row */
    Shorts across, down;    /* weights, in sixteenths */
    unsigned parted;        /* lanes whose right texels do not follow their left ones */
} Footprint;

/* u and v are in 1/16 texel of the level. */
INLINE void locate(Footprint *p, const Level *level, Ints u, Ints v, Mask used) {
    u -= 8;
    v -= 8;
    Ints i = wrap_indices(&level->x, u >> 4), next_i = wrap_indices(&level->x, (u >> 4) + 1);
    Ints j = wrap_indices(&level->y, v >> 4), next_j = wrap_indices(&level->y, (v >> 4) + 1);
    Ints across = choose(is_equal(i, next_i), splat(0), u & 15);
    p->across = in_both_halves(across);
    p->down = in_both_halves(v & 15);
    p->left[0] = address(level, i, j, used);
    p->left[1] = address(level, i, next_j, used);
    Mask together = is_equal(next_i, i + 1);
    if (level->has_regions)
        together &= is_less(next_i, level->x.size);
    p->parted = mask_bits(used & ~(together | is_equal(across, splat(0))));
    if (p->parted) {
        p->right[0] = address(level, next_i, j, used);
        p->right[1] = address(level, next_i, next_j, used);
    }
}

INLINE Colors lerp_colors(Colors a, Colors b, Shorts weight) {
    return (Colors){a.rb + ((b.rb - a.rb) * weight >> 4), a.ga + ((b.ga - a.ga) * weight >> 4)};
}

INLINE uint32_t texel_at(const HostTexture *image, uint32_t index_bits, int32_t at) {
    return index_bits ? image->colors[((const uint8_t *)image->words)[at]] : image->words[at];
}

/* `left` and `right` are neighbours. */
INLINE Colors filter_row(const Footprint *p, const HostTexture *image, uint32_t index_bits,
                         size_t row, Ints left, Ints right) {
    for (unsigned lanes = p->parted; lanes; lanes &= lanes - 1)
        right =
            choose(mask_of(lanes & -lanes),
                   splat((int32_t)texel_at(image, index_bits, p->right[row][__builtin_ctz(lanes)])),
                   right);
    return lerp_colors(unpack_colors(left), unpack_colors(right), p->across);
}

static void filter_colors(const Footprint *prints, unsigned count, const HostTexture *image,
                          Colors *out) {
    const uint32_t *pixels = image->words;
    for (const Footprint *p = prints; p < prints + count; p++) {
        Colors rows[2];
#pragma GCC unroll 2
        for (size_t row = 0; row < 2; row++) {
            const uint32_t *left = (const uint32_t *)&p->left[row];
            const Ints pairs[2] = {load_pairs(pixels, left), load_pairs(pixels, left + 2)};
            rows[row] = filter_row(p, image, 0, row, first_of_pairs(pairs), second_of_pairs(pairs));
        }
        *out++ = lerp_colors(rows[0], rows[1], p->down);
    }
}

/* Sixteen colours fit in registers. More are looked up one by one. */
INLINE void filter_indices(const Footprint *prints, unsigned count, const HostTexture *image,
                           uint32_t index_bits, Colors *out) {
    const uint8_t *indices = (const uint8_t *)image->words;
    const uint32_t *colors = image->colors;
    uint32_t found[BATCH_SLOTS][2][2 * LANES];
    for (unsigned s = 0; s < count; s++) {
        const uint32_t *places = (const uint32_t *)prints[s].left;
#pragma GCC unroll 32
        for (size_t i = 0; i < (size_t)2 * LANES; i++) {
            const uint8_t *pair = indices + places[i];
            if (index_bits == 4) {
                memcpy(&found[s][0][i], pair, sizeof(uint32_t));
            } else {
                const uint32_t left = colors[pair[0]], right = colors[pair[1]];
                found[s][0][i] = left;
                found[s][1][i] = right;
            }
        }
    }
    for (unsigned s = 0; s < count; s++) {
        Colors rows[2];
#pragma GCC unroll 2
        for (size_t row = 0; row < 2; row++) {
            const Ints left = load(&found[s][0][row * LANES]);
            rows[row] =
                index_bits == 4
                    ? filter_row(&prints[s], image, 4, row, look_up_16(colors, left),
                                 look_up_16(colors, left >> 8))
                    : filter_row(&prints[s], image, 8, row, left, load(&found[s][1][row * LANES]));
        }
        out[s] = lerp_colors(rows[0], rows[1], prints[s].down);
    }
}

static void filter_footprints(Footprint *prints, unsigned count, const HostTexture *image,
                              Colors *out) {
    if (image->index_bits == 8)
        filter_indices(prints, count, image, 8, out);
    else if (image->index_bits == 4)
        filter_indices(prints, count, image, 4, out);
    else
        filter_colors(prints, count, image, out);
}

INLINE void sample_bilinear(const Batch *batch, Wrapping how, const HostTexture *image,
                            Colors *texels) {
    Footprint prints[BATCH_SLOTS];
    const Level level = level_at(how, image, splat(0));
    for (unsigned s = 0; s < batch->count; s++)
        locate(&prints[s], &level, batch->slots[s].u, batch->slots[s].v,
               mask_of(batch->hits[s].lanes));
    filter_footprints(prints, batch->count, image, texels);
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

/* A nearest read is a bilinear one at the texel's centre. */
INLINE void locate_in_level(Footprint *p, const TextureState *state, Wrapping how,
                            const HostTexture *image, const Fragments *f, Ints levels, Mask nearest,
                            Mask used) {
    const Level level = level_at(how, image, levels);
    Ints u = f->u >> levels, v = f->v >> levels;
    if (state->saturates) {
        u = saturated(u, choose(nearest, splat(0), splat(8)));
        v = saturated(v, choose(nearest, splat(0), splat(8)));
    }
    locate(p, &level, choose(nearest, (u & ~15) + 8, u), choose(nearest, (v & ~15) + 8, v), used);
}

INLINE void sample_levels(const Batch *batch, const TextureState *shared, Wrapping how,
                          const HostTexture *image, Colors *texels) {
    const TextureState state = *shared;
    const uint8_t *table = lod_tables()->entries[state.lod_l];
    Mask nearest_if_magnified = mask_of(state.filter == FILTER_NEAREST ? ALL_LANES : 0);
    Mask nearest_if_minified = mask_of(state.min_filter == FILTER_NEAREST ? ALL_LANES : 0);
    Footprint prints[BATCH_SLOTS];
    Ints lods[BATCH_SLOTS];
    uint8_t between[BATCH_SLOTS]; /* the slots that read a second level too */
    unsigned between_count = 0;
    for (unsigned s = 0; s < batch->count; s++) {
        Mask used = mask_of(batch->hits[s].lanes);
        Ints lod = lods[s] = level_of_detail(&state, table, batch->slots[s].q);
        Mask minified = is_less(splat(0), lod);
        Ints level = state.mip == MIP_NONE ? splat(0) : (lod + 8 * (state.mip == MIP_NEAREST)) >> 4;
        locate_in_level(&prints[s], &state, how, image, &batch->slots[s], level,
                        (minified & nearest_if_minified) | (~minified & nearest_if_magnified),
                        used);
        between[between_count] = (uint8_t)s;
        between_count += mask_bits(used & is_less(splat(0), lod & 15)) != 0;
    }
    filter_footprints(prints, batch->count, image, texels);
    if (state.mip != MIP_LINEAR)
        return;

    Colors coarser[BATCH_SLOTS];
    for (unsigned i = 0; i < between_count; i++) {
        unsigned s = between[i];
        locate_in_level(&prints[i], &state, how, image, &batch->slots[s], (lods[s] + 15) >> 4,
                        nearest_if_minified, mask_of(batch->hits[s].lanes));
    }
    filter_footprints(prints, between_count, image, coarser);
    for (unsigned i = 0; i < between_count; i++) {
        unsigned s = between[i];
        texels[s] = lerp_colors(texels[s], coarser[i], in_both_halves(lods[s] & 15));
    }
}

INLINE void sample_filtered(const Batch *batch, Wrapping how, Colors *texels) {
    const TextureState *state = &batch->program->state.texture;
    if (state->max_level > 0)
        sample_levels(batch, state, how, &batch->program->texture, texels);
    else
        sample_bilinear(batch, how, &batch->program->texture, texels);
}

static void sample_texture(Batch *batch, Colors *texels) {
    const TextureState *state = &batch->program->state.texture;
    const HostTexture *image = &batch->program->texture;
    const int half = state->filter == FILTER_LINEAR ? 8 : 0;
    for (unsigned s = 0; state->saturates && state->max_level == 0 && s < batch->count; s++) {
        batch->slots[s].u = saturated(batch->slots[s].u, splat(half));
        batch->slots[s].v = saturated(batch->slots[s].v, splat(half));
    }
    const Wrapping how = wrapping_of(state->wrap, image);
    if (state->max_level == 0 && state->filter != FILTER_LINEAR) {
        Ints words[BATCH_SLOTS];
        sample_nearest(batch, state->wrap, image, words);
        for (unsigned s = 0; s < batch->count; s++)
            texels[s] = unpack_colors(words[s]);
    } else if (is_like(how, repeating)) {
        sample_filtered(batch, repeating, texels);
    } else if (is_like(how, clamping)) {
        sample_filtered(batch, clamping, texels);
    } else {
        sample_filtered(batch, how, texels);
    }
}
