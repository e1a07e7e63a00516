#include "render/soft/program.h"

#include "render/list/geometry.h"
#include "render/support/simd.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int least, most;
} Alphas;

/* Eight at a time. */
static WIDE(find_alphas, (const uint32_t *colors, size_t count, Alphas *out),
            (colors, count, out)) {
    uint32_t least[8], most[8] = {0};
    memset(least, 255, sizeof least);
    for (const uint32_t *at = colors; at < colors + count; at += 8) {
        for (size_t i = 0; i < 8; i++) {
            least[i] = at[i] < least[i] ? at[i] : least[i];
            most[i] = at[i] > most[i] ? at[i] : most[i];
        }
    }
    Alphas all = {255, 0};
    for (size_t i = 0; i < 8; i++)
        all = (Alphas){min_int(all.least, (int)(least[i] >> 24)),
                       max_int(all.most, (int)(most[i] >> 24))};
    *out = all;
}

/* Neighbouring draws mostly share their texture. */
typedef struct {
    const HostPass *pass;
    uint32_t surface;
    HostTexture texture;
    Alphas alphas;
} Compiler;

static void find_texture(Compiler *c, uint32_t surface) {
    if (c->texture.words && c->surface == surface)
        return;
    c->surface = surface;
    c->texture = host_texture(c->pass, surface);
    c->alphas = (Alphas){0, 255};
    if (c->texture.index_bits)
        find_alphas(c->texture.colors, (size_t)1 << c->texture.index_bits, &c->alphas);
}

static int textured_alpha(TextureFunction function, int texel, int vertex) {
    return min_int(255, function == TFX_MODULATE    ? texel * vertex >> 7
                        : function == TFX_HIGHLIGHT ? texel + vertex
                                                    : texel);
}

/* Of the draw's fragments, once they are shaded. */
static Alphas source_alphas(const Compiler *c, const Draw *draw) {
    const TextureState *texture = &draw->state.texture;
    const Alphas vertex = {draw->alpha_margins[0], 255 - draw->alpha_margins[1]};
    if (!is_sharp(draw) || draw->state.antialias != ANTIALIAS_OFF)
        return (Alphas){0, 255};
    if (!texture->enabled || !texture->use_alpha)
        return vertex;
    return (Alphas){textured_alpha(texture->function, c->alphas.least, vertex.least),
                    textured_alpha(texture->function, c->alphas.most, vertex.most)};
}

static bool always_passes(const AlphaTestState *alpha, Alphas a) {
    const int reference = alpha->reference;
    const bool outcomes[] = {[TEST_ALWAYS] = true,
                             [TEST_LESS] = a.most < reference,
                             [TEST_LEQUAL] = a.most <= reference,
                             [TEST_EQUAL] = a.least == reference && a.most == reference,
                             [TEST_GEQUAL] = a.least >= reference,
                             [TEST_GREATER] = a.least > reference,
                             [TEST_NOTEQUAL] = a.least > reference || a.most < reference};
    return outcomes[alpha->test];
}

static void simplify(DrawState *state, Alphas alphas, bool has_depth) {
    AlphaTestState *alpha = &state->alpha_test;
    BlendState *blend = &state->blend;
    const bool only_stops_z = alpha->fail == AFAIL_FB_ONLY;
    state->depth.write &= has_depth && !(alpha->test == TEST_NEVER && only_stops_z);
    if (always_passes(alpha, alphas) || (only_stops_z && !state->depth.write))
        *alpha = (AlphaTestState){TEST_ALWAYS};
    if (alphas.least == 128 && alphas.most == 128 && blend->a == BLEND_SRC &&
        blend->b == blend->d && blend->c == BLEND_SRC_ALPHA)
        *blend = (BlendState){0};
}

static Order order_of(const DrawState *state) {
    bool may_discard = state->alpha_test.test != TEST_ALWAYS || state->dest_alpha != DEST_ALPHA_OFF;
    if (state->z_texture.op != ZTEX_DISABLE || state->antialias != ANTIALIAS_OFF ||
        (may_discard && state->depth.write))
        return ORDER_LATE;
    bool replaces = !state->blend.enabled && !state->output.keep_bits && !state->overlay;
    return replaces && !may_discard ? ORDER_DEFERRED : ORDER_EARLY;
}

static bool stays_inside(Wrap wrap, int side) {
    return wrap.mode < WRAP_REGION_CLAMP ||
           (wrap.high | (wrap.mode == WRAP_REGION_REPEAT ? wrap.low : 0)) < side;
}

static SpriteWay sprite_way(const Draw *draw, const DrawState *state, const HostTexture *texture) {
    if (draw->prim != PRIM_SPRITE || state->z_texture.op != ZTEX_DISABLE)
        return SPRITES_BY_FRAGMENT;
    if (state->texture.enabled)
        return state->texture.max_level == 0 &&
                       stays_inside(state->texture.wrap[0], texture->width) &&
                       stays_inside(state->texture.wrap[1], texture->height)
                   ? SPRITES_BY_LINE
                   : SPRITES_BY_FRAGMENT;
    return order_of(state) == ORDER_DEFERRED && !state->output.dither && state->fog.mode == FOG_OFF
               ? SPRITES_SOLID
               : SPRITES_BY_LINE;
}

/* Fills in what follows from its state. */
static void compile(Program *program, const Compiler *c) {
    const DrawState *state = &program->state;
    const Pass *pass = c->pass->pass;
    program->texture = state->texture.enabled ? c->texture : (HostTexture){0};
    for (int i = 0;
         program->texture.index_bits == 4 && program->sprites == SPRITES_BY_FRAGMENT && i < 64; i++)
        program->channels[i % 4][i / 4] = ((const uint8_t *)program->texture.colors)[i];
    program->z_texture.words = NULL;
    if (state->z_texture.op != ZTEX_DISABLE)
        program->z_texture = host_texture(c->pass, state->z_texture.surface);
    program->is_textured = state_is_textured(state);
    const HostTexture *sized =
        state->texture.enabled || !program->is_textured ? &program->texture : &program->z_texture;
    program->size_in_sixteenths[0] = (float)(16 * sized->width);
    program->size_in_sixteenths[1] = (float)(16 * sized->height);
    program->order = order_of(state);
    if (program->tally && program->order == ORDER_DEFERRED)
        program->order = ORDER_EARLY;
    /* Under any other test, a draw's writes only make it harder for its later fragments to pass. */
    const bool is_late = program->order == ORDER_LATE,
               may_reject =
                   !is_late || (!program->z_texture.words && state->depth.test != TEST_NOTEQUAL);
    program->early_depth =
        (EarlyDepth){pass->depth_format, may_reject ? state->depth.test : TEST_ALWAYS,
                     state->depth.write && !is_late};
    program->has_vertex_fog = state->fog.mode == FOG_VERTEX;
    program->shades_with_z = is_late || state->fog.mode > FOG_VERTEX;
    program->overwrites = program->order == ORDER_DEFERRED && state->depth.test == TEST_ALWAYS &&
                          state->skip_rows == SKIP_NO_ROWS && pass->color_format != COLOR_24;
    const OutputState *output = &state->output;
    program->plain_output = pass->color_format == COLOR_32 && !output->dither && !output->wrap &&
                            !output->set_alpha_bit && !output->keep_bits;
}

bool programs_compile(Programs *programs, const HostPass *pass) {
    uint32_t count = pass->pass->draw_count;
    programs->distinct.count = programs->by_draw.count = 0;
    programs->use_depth = programs->write_depth = false;
    if (!ARRAY_RESERVE(programs->distinct, count) || !ARRAY_RESERVE(programs->by_draw, count))
        return false;
    Compiler compiler = {pass};
    for (uint32_t i = 0; i < count; i++) {
        const Draw *draw = &pass->list->draws.items[pass->pass->first_draw + i];
        Program *next = &programs->distinct.items[programs->distinct.count];
        if (draw->state.texture.enabled)
            find_texture(&compiler, draw->state.texture.surface);
        next->state = draw->state;
        simplify(&next->state, source_alphas(&compiler, draw), pass->depth.words != NULL);
        next->sprites = sprite_way(draw, &next->state, &compiler.texture);
        next->tally = pass_tallies(pass, draw) ? &pass->tally : NULL;
        if (next->tally && next->sprites == SPRITES_SOLID)
            next->sprites = SPRITES_BY_LINE;
        if (i == 0 || next[-1].sprites != next->sprites || next[-1].tally != next->tally ||
            !states_are_alike(&next[-1].state, &next->state)) {
            compile(next, &compiler);
            programs->distinct.count++;
            programs->write_depth |= next->state.depth.write;
            programs->use_depth |= next->state.depth.write || next->state.depth.test != TEST_ALWAYS;
        }
        programs->by_draw.items[i] = &programs->distinct.items[programs->distinct.count - 1];
    }
    return true;
}

void programs_free(Programs *programs) {
    free(programs->distinct.items);
    free(programs->by_draw.items);
}
