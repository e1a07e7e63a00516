/* The pixel pipeline for a batch, as reference/pixel.c is for one fragment. */
#pragma once

#include "render/soft/kernel/output.h"
#include "render/soft/kernel/sampler.h"

INLINE Shorts modulate(Shorts texel, Shorts color) {
    return (Shorts)((UShorts)texel * (UShorts)color >> 7);
}

INLINE Colors texture_function(TextureFunction function, Colors texel, Colors color) {
    if (function == TFX_DECAL)
        return texel;
    Colors out = {modulate(texel.rb, color.rb), modulate(texel.ga, color.ga)};
    if (function != TFX_MODULATE) {
        Shorts highlight = in_both_halves(alpha_of(color));
        out.rb += highlight;
        out.ga = with_alpha(out.ga + highlight,
                            function == TFX_HIGHLIGHT ? texel.ga + highlight : texel.ga);
    }
    return (Colors){saturate(out.rb), saturate(out.ga)};
}

INLINE Colors textured(TextureFunction function, bool use_alpha, Colors texel, Colors color) {
    const Colors out = texture_function(function, texel, color);
    return (Colors){out.rb, use_alpha ? out.ga : with_alpha(out.ga, color.ga)};
}

static void apply_texture(Batch *batch) {
    const TextureState state = batch->program->state.texture;
    Colors texels[BATCH_SLOTS];
    sample_batch(batch, texels);
    for (unsigned s = 0; s < batch->count; s++) {
        Colors *color = &batch->slots[s].color;
        *color = textured(state.function, state.use_alpha, texels[s], *color);
    }
}

static void apply_coverage(Batch *batch) {
    bool takes_all = batch->program->state.antialias == ANTIALIAS_ALL;
    for (Fragments *f = batch->slots; f < batch->slots + batch->count; f++) {
        Ints alpha = alpha_of(f->color);
        alpha = choose(is_equal(alpha, takes_all ? alpha : splat(128)), 128 - f->uncovered, alpha);
        f->color.ga = with_alpha(f->color.ga, (Shorts)(alpha << 16));
    }
}

static void apply_z_texture(Batch *batch) {
    const ZTextureState *state = &batch->program->state.z_texture;
    Ints texels[BATCH_SLOTS];
    sample_nearest(sampling_of(batch), state->wrap, &batch->program->z_texture, texels);
    for (unsigned s = 0; s < batch->count; s++) {
        Ints *z = &batch->slots[s].z;
        *z = ((state->op == ZTEX_ADD ? *z : splat(0)) + texels[s] + (int32_t)state->bias) &
             (int32_t)state->mask;
    }
}

INLINE Ints fog_from_z(const FogState *state, Ints z) {
    /* Both halves convert exactly, so their sum is the one rounding of the unsigned Z. */
    Floats measure = to_floats(shift_right(z, 16)) * 65536 + to_floats(z & 0xffff);
    if (state->mode == FOG_DISTANCE)
        measure = 1 / max_floats(measure + state->z_offset, splat_float(1));
    Floats f = max_floats(state->offset + state->scale * measure, splat_float(state->low));
    return truncate_floats(min_floats(f, splat_float(state->high)));
}

INLINE Shorts mix_fog(Shorts color, Shorts fog, Shorts f) {
    return (Shorts)((((UShorts)color - (UShorts)fog) * (UShorts)f + ((UShorts)fog << 8)) >> 8);
}

static void apply_fog(Batch *batch) {
    const FogState state = batch->program->state.fog;
    const Colors fog = unpack_colors(splat((int32_t)state.color));
    for (unsigned s = 0; s < batch->count; s++) {
        Fragments *slot = &batch->slots[s];
        if (state.mode != FOG_VERTEX)
            slot->tag = (slot->tag & ~255) | fog_from_z(&state, slot->z);
        Ints f = slot->tag & 255;
        slot->color.rb = mix_fog(slot->color.rb, fog.rb, in_both_halves(f));
        slot->color.ga = mix_fog(slot->color.ga, fog.ga, (Shorts)(f | 256 << 16));
    }
}

/* The other lanes, taken for floats, would be denormal, and slow. */
INLINE void divide_lanes(Ints *field, Mask mask, Floats reciprocal) {
    const Floats undivided = (Floats)choose(mask, *field, splat(0));
    put(field, mask, floor_floats(clamp_coordinates(undivided * reciprocal)));
}

static void divide_coordinates(Batch *batch) {
    for (unsigned s = 0, count = batch->count; s < count; s++) {
        const Mask mask = mask_of(batch->undivided[s]);
        const Floats reciprocal = q_reciprocals((Floats)batch->reads.q[s]);
        divide_lanes(&batch->reads.u[s], mask, reciprocal);
        divide_lanes(&batch->reads.v[s], mask, reciprocal);
    }
    memset(batch->undivided, 0, sizeof batch->undivided);
    batch->has_undivided = false;
}

/* Shades and writes what the batch holds, and empties it. */
static void batch_flush(Tile *tile, Batch *batch) {
    if (batch->count == 0)
        return;
    if (batch->has_undivided)
        divide_coordinates(batch);
    /* First, as sampling the texture loses the coordinates. */
    if (batch->program->z_texture.words)
        apply_z_texture(batch);
    if (batch->program->texture.words && batch->program->sprites == SPRITES_BY_FRAGMENT)
        apply_texture(batch);
    if (batch->program->state.antialias != ANTIALIAS_OFF)
        apply_coverage(batch);
    if (batch->program->state.fog.mode != FOG_OFF)
        apply_fog(batch);
    write_batch(tile, batch);
    batch->count = 0;
}

INLINE void batch_use(Tile *tile, Batch *batch, const Program *program) {
    if (batch->program != program)
        batch_flush(tile, batch);
    batch->program = program;
}

INLINE void batch_make_room(Tile *tile, Batch *batch) {
    if (batch->count == BATCH_SLOTS)
        batch_flush(tile, batch);
}
