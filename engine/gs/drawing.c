/* From the drawing registers to the pipeline's state. */
#include "engine/gs/drawing.h"

#include "engine/gs/gs.h"
#include "render/list/geometry.h"

const Test gs_alpha_tests[] = {TEST_NEVER, TEST_ALWAYS, TEST_LESS,    TEST_LEQUAL,
                               TEST_EQUAL, TEST_GEQUAL, TEST_GREATER, TEST_NOTEQUAL};
const Test gs_depth_tests[] = {TEST_NEVER, TEST_ALWAYS, TEST_GEQUAL, TEST_GREATER};
const WrapMode gs_wrap_modes[] = {WRAP_REPEAT, WRAP_CLAMP, WRAP_REGION_CLAMP, WRAP_REGION_REPEAT};

static int signed_of(uint64_t value, int first, int last) {
    return int_of(value, first, last) - (bit_of(value, last) << (last - first + 1));
}

/* A stated side over 1,024 is one texel. A region may reach past the side, and the texture then
 * grows to hold that. Returns the side. */
static int read_axis(uint64_t clamp, int axis, int log_side, Wrap *wrap, StatedSize *stated) {
    int side = stated->sides[axis] = log_side > 10 ? 1 : 1 << log_side;
    int low = int_of(clamp >> 20 * axis, 4, 13), high = int_of(clamp >> 20 * axis, 14, 23);
    *wrap = (Wrap){gs_wrap_modes[bits_of(clamp, 2 * axis, 2 * axis + 1)]};
    if (wrap->mode == WRAP_REGION_CLAMP)
        *wrap = (Wrap){wrap->mode, min_int(low, high), high};
    else if (wrap->mode == WRAP_REGION_REPEAT)
        *wrap = (Wrap){wrap->mode, low & (side - 1), high};
    while (side <= wrap->high)
        side *= 2;
    stated->scales[axis] = (float)(1 << log_side) / (float)side;
    return side;
}

/* `c` is the registers, moved along by the context. */
static void read_filters(const uint64_t *c, bool has_q, TextureState *t) {
    const uint64_t tex1 = c[TEX1];
    const int minification = int_of(tex1, 6, 8);
    t->filter = bit_of(tex1, 5);
    t->min_filter = minification == 1 || minification >= 4;
    t->mip = minification < 2 ? MIP_NONE : minification % 2 ? MIP_LINEAR : MIP_NEAREST;
    t->max_level = min_int(int_of(tex1, 2, 4), t->mip == MIP_NONE ? t->filter != t->min_filter : 6);
    t->lod_k = signed_of(tex1, 32, 43);
    t->lod_l = int_of(tex1, 19, 20);
    t->lod_fixed = bit_of(tex1, 0) || !has_q;
    if (t->lod_fixed && t->lod_k <= 0)
        t->max_level = 0;
}

Layout level_from_registers(const uint64_t *c, int k) {
    const uint64_t place = k == 0 ? c[TEX0] : c[k <= 3 ? MIPTBP1 : MIPTBP2] >> 20 * ((k - 1) % 3);
    return layout_of(bits_of(c[TEX0], 20, 25), bits_of(place, 0, 13), bits_of(place, 14, 19));
}

static void read_texture(const GsState *gs, const uint64_t *c, MemoryDraw *out,
                         StatedSize *stated) {
    const uint64_t *registers = gs->registers;
    const uint64_t tex0 = c[TEX0], texa = registers[TEXA];
    TextureState *t = &out->draw.state.texture;
    Texels *texels = &out->texels;
    out->draw.state.stq = !bit_of(registers[PRIM], FST);
    t->enabled = t->saturates = true;
    t->use_alpha = bit_of(tex0, 34);
    t->function = bits_of(tex0, 35, 36);
    read_filters(c, out->draw.state.stq, t);
    texels->width = read_axis(c[CLAMP], 0, int_of(tex0, 26, 29), &t->wrap[0], stated);
    texels->height = read_axis(c[CLAMP], 1, int_of(tex0, 30, 33), &t->wrap[1], stated);
    for (int k = 0; k <= t->max_level; k++)
        texels->levels[k] = level_from_registers(c, k);
    if (layout_is_indexed(&texels->levels[0]))
        texels->palette = (PaletteUse){bit_of(tex0, 52), bits_of(tex0, 56, 60),
                                       bit_of(tex0, 55) && gs->palette_is_square &&
                                           texels->levels[0].bits == 4 && !bit_of(tex0, 52)};
    if (layout_is_indexed(&texels->levels[0]) ? texels->palette.is_16_bit
                                              : texels->levels[0].bits < 32)
        texels->alpha =
            (AlphaExpansion){int_of(texa, 0, 7), int_of(texa, 32, 39), bit_of(texa, 15)};
}

static void read_tests(const uint64_t *c, DrawState *state) {
    const uint64_t test = c[TEST];
    if (bit_of(test, 0))
        state->alpha_test = (AlphaTestState){gs_alpha_tests[bits_of(test, 1, 3)],
                                             int_of(test, 4, 11), bits_of(test, 12, 13)};
    if (bit_of(test, 14))
        state->dest_alpha = bit_of(test, 15) ? DEST_ALPHA_SET : DEST_ALPHA_CLEAR;
    if (bit_of(test, 16))
        state->depth = (DepthState){gs_depth_tests[bits_of(test, 17, 18)], !bit_of(c[ZBUF], 32)};
    if (state->alpha_test.test == TEST_NEVER && state->alpha_test.fail != AFAIL_ZB_ONLY)
        state->depth.write = false;
}

/* A selector of 3 acts as 2. */
static uint32_t selector(uint64_t alpha, int which) {
    return (uint32_t)min_int(int_of(alpha, 2 * which, 2 * which + 1), 2);
}

static void read_output(const uint64_t *registers, const uint64_t *c, DrawState *state) {
    const uint64_t alpha = c[ALPHA];
    if (bit_of(registers[PRIM], ABE) || state->antialias)
        state->blend = (BlendState){true,
                                    selector(alpha, 0),
                                    selector(alpha, 1),
                                    selector(alpha, 2),
                                    selector(alpha, 3),
                                    int_of(alpha, 32, 39),
                                    bit_of(registers[PABE], 0)};
    state->output.dither = bit_of(registers[DTHE], 0);
    for (int i = 0; state->output.dither && i < 16; i++)
        state->output.dither_matrix[i] = signed_of(registers[DIMX], 4 * i, 4 * i + 2);
    state->output.wrap =
        !bit_of(registers[COLCLAMP], 0) && (state->blend.enabled || state->output.dither);
    state->output.set_alpha_bit = bit_of(c[FBA], 0);
    state->output.keep_bits = bits_of(c[FRAME], 32, 63);
}

/* A frame in a Z format gives its Z the layout of colour. One in an indexed format counts as CT32,
 * but T8H, T4HL and T4HH write only their own bits, whatever the mask. */
static void read_buffers(const uint64_t *c, MemoryDraw *out) {
    const uint32_t width = (uint32_t)min_int(int_of(c[FRAME], 16, 21), MEMORY_SIDE / 64),
                   z_format = layout_of(PSM_Z32 | bits_of(c[ZBUF], 24, 27), 0, 0).psm & 15;
    out->frame = layout_of(bits_of(c[FRAME], 24, 29), PAGE_BLOCKS * bits_of(c[FRAME], 0, 8), width);
    if (out->frame.shift)
        out->draw.state.output.keep_bits = ~(layout_mask(&out->frame) << out->frame.shift);
    if (layout_is_indexed(&out->frame))
        out->frame = layout_of(PSM_CT32, out->frame.base, width);
    out->z = layout_of(psm_is_z(out->frame.psm) ? z_format : PSM_Z32 | z_format,
                       PAGE_BLOCKS * bits_of(c[ZBUF], 0, 8), width);
}

void draw_from_registers(const GsState *gs, MemoryDraw *out, StatedSize *stated) {
    const uint64_t *registers = gs->registers;
    static const Prim prims[8] = {PRIM_POINTS,    PRIM_LINES,     PRIM_LINES, PRIM_TRIANGLES,
                                  PRIM_TRIANGLES, PRIM_TRIANGLES, PRIM_SPRITE};
    const uint64_t prim = registers[PRIM], *c = registers + bit_of(prim, CTXT),
                   scissor = c[SCISSOR];
    DrawState *state = &out->draw.state;
    out->draw.prim = prims[bits_of(prim, 0, 2)];
    out->draw.layer = int_of(c[FRAME], 0, 8);
    state->scissor = (Rect){int_of(scissor, 0, 10), int_of(scissor, 32, 42),
                            int_of(scissor, 16, 26) + 1, int_of(scissor, 48, 58) + 1};
    state->skip_rows = bit_of(registers[SCANMSK], 1)
                           ? SKIP_EVEN_ROWS + bit_of(registers[SCANMSK], 0)
                           : SKIP_NO_ROWS;
    state->gouraud = bit_of(prim, IIP);
    if (bit_of(prim, AA1) && (out->draw.prim == PRIM_LINES || out->draw.prim == PRIM_TRIANGLES))
        state->antialias = bit_of(prim, ABE) ? ANTIALIAS_OPAQUE : ANTIALIAS_ALL;
    if (bit_of(prim, TME))
        read_texture(gs, c, out, stated);
    if (bit_of(prim, FGE))
        state->fog = (FogState){FOG_VERTEX, bits_of(registers[FOGCOL], 0, 23)};
    read_tests(c, state);
    read_output(registers, c, state);
    read_buffers(c, out);
}

static bool stays_within(const MemoryDraw *op, const MemoryFrame *frame, int axis, int side) {
    const Draw *draw = &op->draw;
    for (uint32_t n = 0; n < draw->count; n++)
        if (vertex_texel(op, memory_vertex(frame, draw, n), axis) > 16 * side)
            return false;
    return true;
}

void draw_fit_regions(MemoryDraw *op, const MemoryFrame *frame, const StatedSize *stated) {
    for (int axis = 0; axis < 2; axis++) {
        Wrap *wrap = &op->draw.state.texture.wrap[axis];
        const int side = stated->sides[axis];
        if (wrap->mode == WRAP_REGION_CLAMP && wrap->high >= side &&
            stays_within(op, frame, axis, side))
            *wrap = (Wrap){wrap->mode, min_int(wrap->low, side - 1), side - 1};
    }
}
