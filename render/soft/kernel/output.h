/* The stages that meet what the tile holds: the late tests, the blend and the write.
 *
 * A state's choices become constant vectors, so the loop over a batch has few branches. */
#pragma once

#include "render/soft/kernel/batch.h"

INLINE Shorts saturate(Shorts v) {
    return min_shorts(v, (Shorts){0} + 255);
}

/* The usual blends take the source, less the stored colour or nothing, by the source's alpha or a
 * constant, and add the stored colour. */
typedef enum { BLENDS_NOT, BLENDS_AS_USUAL, BLENDS_ANYHOW } Blending;

/* Masks that pick the source or the stored colour, or neither. */
typedef struct {
    Shorts source, dest;
} Input;

INLINE Input input_of(BlendColor color) {
    return (Input){(Shorts)all_if(color == BLEND_SRC), (Shorts)all_if(color == BLEND_DST)};
}

INLINE Shorts picked(Input input, Shorts source, Shorts dest) {
    return (source & input.source) | (dest & input.dest);
}

typedef struct {
    Input a, b, c, d;
    Shorts fix;
    Ints least_alpha; /* that is blended */
} Blend;

INLINE Blend blend_of(const BlendState *state) {
    return (Blend){
        input_of(state->a),
        input_of(state->b),
        {(Shorts)all_if(state->c == BLEND_SRC_ALPHA), (Shorts)all_if(state->c == BLEND_DST_ALPHA)},
        input_of(state->d),
        in_both_halves(splat(state->c == BLEND_FIX ? state->fix : 0)),
        splat(state->per_pixel ? 128 : 0)};
}

INLINE Shorts blend_channels(const Blend *blend, Blending how, Shorts source, Shorts dest,
                             Shorts factor) {
    if (how == BLENDS_AS_USUAL)
        return scale_shorts(source - (dest & blend->b.dest), factor) + dest;
    return scale_shorts(picked(blend->a, source, dest) - picked(blend->b, source, dest), factor) +
           picked(blend->d, source, dest);
}

/* Not yet clamped. */
INLINE Colors blended(const Blend *blend, Blending how, Colors source, Colors dest) {
    const Shorts alpha =
        how == BLENDS_AS_USUAL ? source.ga & blend->c.source : picked(blend->c, source.ga, dest.ga);
    const Shorts factor = odd_in_both_halves(alpha) | blend->fix;
    Colors out = {blend_channels(blend, how, source.rb, dest.rb, factor),
                  with_alpha(blend_channels(blend, how, source.ga, dest.ga, factor), source.ga)};
    if (how == BLENDS_ANYHOW)
        put_colors(&out, is_less(alpha_of(source), blend->least_alpha), source);
    return out;
}

INLINE Colors clamp_colors(Colors colors) {
    return (Colors){saturate(max_shorts(colors.rb, (Shorts){0})),
                    saturate(max_shorts(colors.ga, (Shorts){0}))};
}

/* What makes an output other than plain. */
typedef struct {
    Colors dither[4 / BLOCK_HEIGHT]; /* by the block's row */
    Shorts range;                    /* a mask, before clamping */
    Ints set, stored_bits, kept;
    Ints unread; /* of a stored colour, which reads as INT32_MIN there */
} Output;

INLINE Output output_of(const OutputState *state, ColorFormat format) {
    const int32_t spare = format == COLOR_24 ? ~0xffffff : 0;
    Output out = {.range = in_both_halves(splat(state->wrap ? 255 : 0xffff)),
                  splat(state->set_alpha_bit ? INT32_MIN : 0),
                  splat((int32_t)color_bits(format)),
                  splat((int32_t)state->keep_bits | spare),
                  splat(spare)};
    for (int row = 0; state->dither && row < 4 / BLOCK_HEIGHT; row++) {
        const Ints offset = load(state->dither_matrix + (ptrdiff_t)row * LANES) & 0xffff;
        out.dither[row] = (Colors){in_both_halves(offset), (Shorts)offset};
    }
    return out;
}

INLINE Ints output_color(const Output *out, unsigned block, Colors color) {
    const Colors offset = out->dither[block / TILE_COLUMNS % (4 / BLOCK_HEIGHT)];
    color = (Colors){(color.rb + offset.rb) & out->range, (color.ga + offset.ga) & out->range};
    return (pack_colors(clamp_colors(color)) | out->set) & out->stored_bits;
}

/* An alpha passes if it lies among `count` values from `first`, which wrap at 256. */
typedef struct {
    Ints first, count;
} AlphaRange;

INLINE AlphaRange passing_alphas(const AlphaTestState *state) {
    const int r = state->reference;
    const int ranges[][2] = {[TEST_ALWAYS] = {0, 256},
                             [TEST_NEVER] = {0, 0},
                             [TEST_LESS] = {0, r},
                             [TEST_LEQUAL] = {0, r + 1},
                             [TEST_EQUAL] = {r, 1},
                             [TEST_GEQUAL] = {r, 256 - r},
                             [TEST_GREATER] = {r + 1, 255 - r},
                             [TEST_NOTEQUAL] = {r + 1, 255}};
    return (AlphaRange){splat(ranges[state->test][0]), splat(ranges[state->test][1])};
}

INLINE Mask passes_dest_alpha(DestAlphaTest test, ColorFormat format, Ints stored) {
    if (format == COLOR_24)
        return mask_of(0);
    return is_less(test == DEST_ALPHA_SET ? stored : ~stored, splat(0));
}

INLINE void write_tags(Tile *tile, const DrawState *state, unsigned block, const Fragments *f,
                       Mask written) {
    if (state->blend.enabled && !state->blend.per_pixel)
        written &= is_less(splat(0), alpha_of(f->color));
    put(&tile->tags[block], written, state->fog.mode == FOG_OFF ? f->tag | 255 : f->tag);
}

/* The tests of a fragment that meets the depth buffer after it is shaded. Returns those that pass.
 */
INLINE Mask meet_depth_late(Tile *tile, const DrawState *state, unsigned block, const Fragments *f,
                            Mask alive, Mask passed_alpha) {
    const Ints z = encode_depths(tile->depth_format, f->z);
    alive &= passes(state->depth.test, z, tile->depth[block]);
    Mask writes = state->alpha_test.fail == AFAIL_ZB_ONLY ? alive : alive & passed_alpha;
    if (state->antialias != ANTIALIAS_OFF)
        writes &= is_equal(f->uncovered, splat(0));
    if (state->depth.write)
        put(&tile->depth[block], writes, z);
    return alive;
}

/* A batch's fragments are mostly of one draw, so each run of those is added at once. */
static void tally_batch(const Batch *batch, const uint16_t *written) {
    const Tally *tally = batch->program->tally;
    uint32_t id = tally->first_id, count = 0;
    for (unsigned s = 0; s < batch->count; s++) {
        const Ints ids = shift_right(batch->slots[s].tag, 8);
        for (unsigned left = written[s], same; left; left &= ~same) {
            if ((uint32_t)ids[__builtin_ctz(left)] != id) {
                tally->fragments[id - tally->first_id] += count;
                id = (uint32_t)ids[__builtin_ctz(left)], count = 0;
            }
            same = left & mask_bits(is_equal(ids, splat((int32_t)id)));
            count += (uint32_t)__builtin_popcount(same);
        }
    }
    tally->fragments[id - tally->first_id] += count;
}

/* Its last three arguments are constants. A plain output has no dest alpha test either, and keeps
 * or drops a colour whole. */
INLINE void write_as(Tile *tile, const Batch *batch, Blending how, bool is_plain, bool has_tests) {
    const DrawState *state = &batch->program->state;
    const ColorFormat format = tile->color_format;
    const Blend blend = blend_of(&state->blend);
    const Output output = is_plain ? (Output){0} : output_of(&state->output, format);
    const AlphaRange range = passing_alphas(&state->alpha_test);
    const AlphaFail fail = state->alpha_test.fail;
    const Mask failure_writes =
        mask_of(fail == AFAIL_FB_ONLY || fail == AFAIL_RGB_ONLY ? ALL_LANES : 0);
    const Ints kept_on_failure =
        splat(fail == AFAIL_RGB_ONLY && format == COLOR_32 ? ~0xffffff : 0);
    const bool is_late = batch->program->order == ORDER_LATE,
               has_tags = tile->has_tags && !state->overlay;
    const bool is_watched = has_tags || batch->program->tally;
    const DestAlphaTest dest_alpha = state->dest_alpha;
    uint16_t written[BATCH_SLOTS];
    for (unsigned s = 0, count = batch->count; s < count; s++) {
        const Fragments *f = &batch->slots[s];
        const unsigned block = batch->hits[s].block;
        const Ints stored = tile->color[block];
        Mask alive = mask_of(batch->hits[s].lanes);
        Ints kept = output.kept;
        if (has_tests) {
            const Mask passed = is_less((alpha_of(f->color) - range.first) & 255, range.count);
            if (!is_plain && dest_alpha != DEST_ALPHA_OFF)
                alive &= passes_dest_alpha(dest_alpha, format, stored);
            if (is_late)
                alive = meet_depth_late(tile, state, block, f, alive, passed);
            alive &= passed | failure_writes;
            kept = choose(passed, kept, kept | kept_on_failure);
        }
        Colors color = f->color;
        if (how != BLENDS_NOT)
            color = blended(
                &blend, how, color,
                unpack_colors(is_plain || how == BLENDS_AS_USUAL
                                  ? stored
                                  : (stored & ~output.unread) | (output.unread & INT32_MIN)));
        const Ints word = is_plain
                              ? pack_colors(how == BLENDS_NOT ? color : clamp_colors(color))
                              : (output_color(&output, block, color) & ~kept) | (stored & kept);
        tile->color[block] = choose(alive, word, stored);
        if (!is_watched)
            continue;
        written[s] = (uint16_t)mask_bits(alive);
        if (has_tags)
            write_tags(tile, state, block, f, alive);
    }
    if (batch->program->tally)
        tally_batch(batch, written);
}

INLINE void write_blending(Tile *tile, const Batch *batch, Blending how) {
    const Program *program = batch->program;
    const DrawState *state = &program->state;
    const bool has_tests = program->order == ORDER_LATE || state->alpha_test.test != TEST_ALWAYS ||
                           state->dest_alpha != DEST_ALPHA_OFF;
    const bool is_plain = program->plain_output && state->dest_alpha == DEST_ALPHA_OFF &&
                          state->alpha_test.fail != AFAIL_RGB_ONLY;
    if (is_plain && has_tests)
        write_as(tile, batch, how, true, true);
    else if (is_plain)
        write_as(tile, batch, how, true, false);
    else if (has_tests)
        write_as(tile, batch, how, false, true);
    else
        write_as(tile, batch, how, false, false);
}

static void write_batch(Tile *tile, const Batch *batch) {
    const BlendState *blend = &batch->program->state.blend;
    if (!blend->enabled)
        write_blending(tile, batch, BLENDS_NOT);
    else if (blend->a == BLEND_SRC && blend->b != BLEND_SRC && blend->c != BLEND_DST_ALPHA &&
             blend->d == BLEND_DST && !blend->per_pixel)
        write_blending(tile, batch, BLENDS_AS_USUAL);
    else
        write_blending(tile, batch, BLENDS_ANYHOW);
}
