/* The pixel pipeline for a batch, as reference/pixel.c is for one fragment. */
#pragma once

#include "render/soft/kernel/sampler.h"

INLINE Shorts saturate(Shorts v) {
    return min_shorts(v, (Shorts){0} + 255);
}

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

static void apply_texture(Batch *batch) {
    const TextureState state = batch->program->state->texture;
    Colors texels[BATCH_SLOTS];
    sample_texture(batch, texels);
    for (unsigned s = 0; s < batch->count; s++) {
        Colors *color = &batch->slots[s].color;
        Colors out = texture_function(state.function, texels[s], *color);
        *color = (Colors){out.rb, state.use_alpha ? out.ga : with_alpha(out.ga, color->ga)};
    }
}

static void apply_coverage(Batch *batch) {
    bool takes_all = batch->program->state->antialias == ANTIALIAS_ALL;
    for (Fragments *f = batch->slots; f < batch->slots + batch->count; f++) {
        Ints alpha = alpha_of(f->color);
        alpha = choose(is_equal(alpha, takes_all ? alpha : splat(128)), 128 - f->uncovered, alpha);
        f->color.ga = with_alpha(f->color.ga, (Shorts)(alpha << 16));
    }
}

static void apply_z_texture(Batch *batch) {
    const ZTextureState *state = &batch->program->state->z_texture;
    Ints texels[BATCH_SLOTS];
    sample_nearest(batch, state->wrap, batch->program->z_texture, texels);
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
    const FogState state = batch->program->state->fog;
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

INLINE Shorts blend_input(BlendColor input, Shorts source, Shorts dest) {
    return input == BLEND_SRC ? source : input == BLEND_DST ? dest : (Shorts){0};
}

INLINE Shorts blend_channels(const BlendState *blend, Shorts source, Shorts dest, Shorts factor) {
    Shorts difference = blend_input(blend->a, source, dest) - blend_input(blend->b, source, dest);
    return scale_shorts(difference, factor) + blend_input(blend->d, source, dest);
}

/* Not yet clamped. */
INLINE Colors blend_colors(const BlendState *blend, Colors source, Colors dest) {
    Shorts factor = in_both_halves(blend->c == BLEND_SRC_ALPHA   ? alpha_of(source)
                                   : blend->c == BLEND_DST_ALPHA ? alpha_of(dest)
                                                                 : splat(blend->fix));
    return (Colors){blend_channels(blend, source.rb, dest.rb, factor),
                    with_alpha(blend_channels(blend, source.ga, dest.ga, factor), source.ga)};
}

INLINE Colors clamp_colors(Colors colors) {
    return (Colors){saturate(max_shorts(colors.rb, (Shorts){0})),
                    saturate(max_shorts(colors.ga, (Shorts){0}))};
}

INLINE Ints dither_offsets(const OutputState *output, unsigned block) {
    Ints place = ((lane_y + block_y(block)) & 3) << 2 | lane_x;
    return choose(is_less(place, splat(8)), look_up_8(output->dither_matrix, place & 7),
                  look_up_8(output->dither_matrix + 8, place & 7));
}

/* Blend, dither, clamp and the alpha bit. */
INLINE Ints output_color(const DrawState *state, ColorFormat format, unsigned block, Colors source,
                         Ints stored) {
    const OutputState *output = &state->output;
    Colors out = source;
    if (state->blend.enabled) {
        Ints dest = format == COLOR_24 ? (stored & 0xffffff) | INT32_MIN : stored;
        out = blend_colors(&state->blend, source, unpack_colors(dest));
        if (state->blend.per_pixel)
            put_colors(&out, is_less(alpha_of(source), splat(128)), source);
    }
    if (output->dither) {
        Ints offset = dither_offsets(output, block) & 0xffff;
        out = (Colors){out.rb + in_both_halves(offset), out.ga + (Shorts)offset};
    }
    out = output->wrap ? (Colors){out.rb & 255, out.ga & 255} : clamp_colors(out);
    return (pack_colors(out) | (output->set_alpha_bit ? INT32_MIN : 0)) &
           (int32_t)color_bits(format);
}

INLINE Mask passes_dest_alpha(DestAlphaTest test, ColorFormat format, Ints stored) {
    if (format == COLOR_24)
        return mask_of(0);
    return is_less(test == DEST_ALPHA_SET ? stored : ~stored, splat(0));
}

INLINE void write_tags(Tile *tile, const DrawState *state, unsigned block, const Fragments *f,
                       Mask written) {
    if (!tile->has_tags || state->overlay)
        return;
    if (state->blend.enabled && !state->blend.per_pixel)
        written &= is_less(splat(0), alpha_of(f->color));
    put(&tile->tags[block], written, state->fog.mode == FOG_OFF ? f->tag | 255 : f->tag);
}

/* The tests and the write, for any state. */
static void write_tested(Tile *tile, const Batch *batch) {
    const Program program = *batch->program;
    const DrawState state = *program.state;
    const ColorFormat format = tile->color_format;
    const AlphaFail fail = state.alpha_test.fail;
    const int32_t keep = (int32_t)(state.output.keep_bits | (format == COLOR_24 ? 0xff000000 : 0));
    for (unsigned s = 0; s < batch->count; s++) {
        const Fragments *f = &batch->slots[s];
        unsigned block = batch->hits[s].block;
        Ints stored = tile->color[block];
        Mask alive = mask_of(batch->hits[s].lanes);
        Mask passed =
            passes(program.alpha_test, alpha_of(f->color), splat(state.alpha_test.reference));
        if (state.dest_alpha != DEST_ALPHA_OFF)
            alive &= passes_dest_alpha(state.dest_alpha, format, stored);
        if (program.order == ORDER_LATE) {
            Ints z = encode_depths(tile->depth_format, f->z);
            alive &= passes(program.depth.test, z, tile->depth[block]);
            Mask writes = fail == AFAIL_ZB_ONLY ? alive : alive & passed;
            if (state.antialias != ANTIALIAS_OFF)
                writes &= is_equal(f->uncovered, splat(0));
            if (program.depth.write)
                put(&tile->depth[block], writes, z);
        }
        if (fail == AFAIL_KEEP || fail == AFAIL_ZB_ONLY)
            alive &= passed;
        Ints kept = splat(keep);
        if (fail == AFAIL_RGB_ONLY && format == COLOR_32)
            kept = choose(passed, kept, kept | ~0xffffff);
        Ints color = output_color(&state, format, block, f->color, stored);
        tile->color[block] = choose(alive, (color & ~kept) | (stored & kept), stored);
        write_tags(tile, &state, block, f, alive);
    }
}

/* The write where no test is left to fail, and the output is plain. */
INLINE void write_plain(Tile *tile, const Batch *batch, const BlendState blend) {
    const DrawState *state = batch->program->state;
    for (unsigned s = 0; s < batch->count; s++) {
        const Fragments *f = &batch->slots[s];
        Hit hit = batch->hits[s];
        Colors color = f->color;
        if (blend.enabled)
            color =
                clamp_colors(blend_colors(&blend, color, unpack_colors(tile->color[hit.block])));
        put(&tile->color[hit.block], mask_of(hit.lanes), pack_colors(color));
        write_tags(tile, state, hit.block, f, mask_of(hit.lanes));
    }
}

static void write_batch(Tile *tile, const Batch *batch) {
    const Program *program = batch->program;
    const BlendState *blend = &program->state->blend;
    if (!program->plain_output || program->order == ORDER_LATE || blend->per_pixel ||
        program->alpha_test != TEST_ALWAYS || program->state->dest_alpha != DEST_ALPHA_OFF)
        write_tested(tile, batch);
    else if (!blend->enabled)
        write_plain(tile, batch, (BlendState){0});
    else if (blend->a == BLEND_SRC && blend->b == BLEND_DST && blend->c == BLEND_SRC_ALPHA &&
             blend->d == BLEND_DST)
        write_plain(tile, batch, blend_mix());
    else
        write_plain(tile, batch, *blend);
}

/* Shades and writes what the batch holds, and empties it. */
static void batch_flush(Tile *tile, Batch *batch) {
    if (batch->count == 0)
        return;
    /* First, as sampling the texture may saturate the coordinates. */
    if (batch->program->z_texture)
        apply_z_texture(batch);
    if (batch->program->texture)
        apply_texture(batch);
    if (batch->program->state->antialias != ANTIALIAS_OFF)
        apply_coverage(batch);
    if (batch->program->state->fog.mode != FOG_OFF)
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
