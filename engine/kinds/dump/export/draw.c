#include "engine/kinds/dump/export/draw.h"

#include "engine/gs/drawing.h"
#include "render/list/geometry.h"
#include "render/reference/sampler.h"

#include <math.h>

enum { LONGEST_SIDE = 1024, UV_END = 1 << 14, XY_END = 1 << 16, SATURATION = 1 << 15 };

/* The place of a value in one of drawing.h's tables; `count` if it has none. */
static uint32_t number_of(Test test, const Test *table, uint32_t count) {
    uint32_t number = 0;
    while (number < count && table[number] != test)
        number++;
    return number;
}

static int log_side(int side) {
    return side > 1 ? 32 - __builtin_clz((unsigned)side - 1) : 0;
}

static int side_of(const Texels *texels, int axis) {
    return axis ? texels->height : texels->width;
}

/* Another size lies in the corner of the next power of two, and is clamped to as a region. Returns
 * a doubt, or NULL. */
static const char *encode_wrap(Wrap wrap, int side, int axis, uint64_t *clamp) {
    const bool is_padded = side != 1 << log_side(side);
    const char *doubt = NULL;
    if (wrap.mode == WRAP_MIRROR)
        doubt = "the GS cannot mirror a texture";
    else if (is_padded && wrap.mode == WRAP_REPEAT)
        doubt = "the GS repeats only a texture whose sides are powers of two";
    else if ((wrap.high | (wrap.mode == WRAP_REGION_REPEAT ? wrap.low : 0)) >= side)
        doubt = "its region reaches outside the texture";
    if (doubt || (is_padded && wrap.mode == WRAP_CLAMP))
        wrap = (Wrap){WRAP_REGION_CLAMP, 0, side - 1};
    uint32_t mode = 0;
    while (gs_wrap_modes[mode] != wrap.mode)
        mode++;
    *clamp |= bits_at(mode, 2 * axis) | bits_at(wrap.low, 4 + 20 * axis) |
              bits_at(wrap.high, 14 + 20 * axis);
    return doubt;
}

static void set_texture(DumpWriter *w, const TextureState *t, const Texels *texels, Objections *o) {
    uint64_t clamp = 0, levels[2] = {0};
    if (max_int(texels->width, texels->height) > LONGEST_SIDE)
        o->fault = "its texture is over 1024 texels a side";
    for (int axis = 0; axis < 2; axis++) {
        const char *doubt = encode_wrap(t->wrap[axis], side_of(texels, axis), axis, &clamp);
        o->doubt = doubt ? doubt : o->doubt;
        if (side_of(texels, axis) % (1 << t->max_level) &&
            side_of(texels, axis) != 1 << log_side(side_of(texels, axis)))
            o->doubt = "its texture's levels do not halve evenly";
    }
    for (int k = 0; k < t->max_level; k++)
        levels[k / 3] |= bits_at(
            texels->levels[k + 1].base | bits_at(texels->levels[k + 1].width, 14), k % 3 * 20);
    const Layout *first = &texels->levels[0];
    writer_set(w, TEX0,
               first->base | bits_at(first->width, 14) | bits_at(first->psm, 20) |
                   bits_at(log_side(texels->width), 26) | bits_at(log_side(texels->height), 30) |
                   bits_at(t->use_alpha, 34) | bits_at(t->function, 35));
    writer_set(w, CLAMP, clamp);
    writer_set(w, MIPTBP1, levels[0]);
    writer_set(w, MIPTBP2, levels[1]);
    writer_set(w, TEXA, (uint32_t)texels->alpha.ta0 | bits_at(texels->alpha.ta1, 32));
}

static void set_filters(DumpWriter *w, const TextureState *t, bool is_fixed, int lod) {
    const uint32_t shrunk = t->max_level > 0 ? t->min_filter : t->filter;
    const uint32_t minification =
        t->mip == MIP_NONE ? shrunk : 2 + 2 * shrunk + (t->mip == MIP_LINEAR);
    writer_set(w, TEX1,
               is_fixed | bits_at(t->max_level, 2) | bits_at(t->filter, 5) |
                   bits_at(minification, 6) | bits_at(t->lod_l, 19) |
                   bits_at(clamp_int(lod, -2048, 2047) & 0xfff, 32));
}

static void set_output(DumpWriter *w, const DrawState *state) {
    const BlendState b = state->blend.enabled ? state->blend : (BlendState){.d = BLEND_SRC};
    uint64_t matrix = 0;
    for (int i = 0; i < 16; i++)
        matrix |= bits_at(state->output.dither_matrix[i] & 7, 4 * i);
    writer_set(w, ALPHA,
               b.a | bits_at(b.b, 2) | bits_at(b.c, 4) | bits_at(b.d, 6) | bits_at(b.fix, 32));
    writer_set(w, PABE, b.per_pixel);
    writer_set(w, DIMX, matrix);
    writer_set(w, DTHE, state->output.dither);
    writer_set(w, COLCLAMP, !state->output.wrap);
    writer_set(w, FBA, state->output.set_alpha_bit);
}

static void set_state(DumpWriter *w, const MemoryDraw *op, Objections *o) {
    const DrawState *state = &op->draw.state;
    const Rect scissor = state->scissor;
    const AlphaTestState *alpha = &state->alpha_test;
    const uint32_t depth_test = number_of(state->depth.test, gs_depth_tests, 4);
    if (depth_test == 4)
        o->fault = "the GS's depth tests are never, always, gequal and greater";
    if (state->fog.mode > FOG_VERTEX)
        o->fault = "the GS has fog only from vertices";
    if (state->antialias && (op->draw.prim == PRIM_POINTS || op->draw.prim == PRIM_SPRITE))
        o->doubt = "the GS antialiases only lines and triangles";
    writer_set(w, FRAME,
               op->frame.base / PAGE_BLOCKS | bits_at(op->frame.width, 16) |
                   bits_at(op->frame.psm, 24) | bits_at(state->output.keep_bits, 32));
    writer_set(w, ZBUF,
               op->z.base / PAGE_BLOCKS | bits_at(op->z.psm & 15, 24) |
                   bits_at(!state->depth.write, 32));
    writer_set(w, SCISSOR,
               (uint32_t)scissor.x0 | bits_at(scissor.x1 - 1, 16) | bits_at(scissor.y0, 32) |
                   bits_at(scissor.y1 - 1, 48));
    writer_set(w, SCANMSK, state->skip_rows ? 2 + (state->skip_rows == SKIP_ODD_ROWS) : 0);
    writer_set(w, TEST,
               (alpha->test != TEST_ALWAYS) |
                   bits_at(number_of(alpha->test, gs_alpha_tests, 8), 1) |
                   bits_at(alpha->reference, 4) | bits_at(alpha->fail, 12) |
                   bits_at(state->dest_alpha != DEST_ALPHA_OFF, 14) |
                   bits_at(state->dest_alpha == DEST_ALPHA_SET, 15) | bits_at(1, 16) |
                   bits_at(depth_test, 17));
    writer_set(w, FOGCOL, state->fog.color);
    set_output(w, state);
    if (state->texture.enabled)
        set_texture(w, &state->texture, &op->texels, o);
}

static uint64_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* One primitive on its way. */
typedef struct {
    int count;
    Vertex from[3];
    VertexRegisters to[3];
    bool has_uv;
} Corners;

/* The GS shortens S and T where Q is constant. Such a primitive is sent with its U and V, over a Q
 * of 1, and with the level of detail that its own Q gave. */
static void map_texture(DumpWriter *w, const MemoryDraw *op, Corners *c, Objections *o) {
    const TextureState *t = &op->draw.state.texture;
    const bool stq = op->draw.state.stq;
    const float last_q = c->from[c->count - 1].q;
    const bool is_affine = !stq || op->draw.prim == PRIM_SPRITE ||
                           (c->from[0].q == last_q && c->from[c->count / 2].q == last_q);
    c->has_uv = is_affine;
    for (int i = 0; i < 2 * c->count; i++) {
        const Vertex *v = &c->from[i / 2];
        const int axis = i % 2, side = side_of(&op->texels, axis);
        const float scaled = (axis ? v->t : v->s) * (float)(stq ? 16 * side : 1),
                    q = is_affine ? last_q : v->q;
        const float place = stq ? affine_coordinate(scaled, q) : scaled;
        const bool may_saturate = !is_affine && (t->saturates || t->wrap[axis].mode == WRAP_CLAMP);
        if (!may_saturate && (fabsf(place) > SATURATION - 16 || q * last_q <= 0))
            o->doubt = "its texture coordinates go past the GS's 2048 texels";
        c->has_uv &= place >= 0 && place < UV_END;
        c->to[i / 2].uv |= (uint32_t)clamp_int((int)place, 0, UV_END - 1) << 16 * axis;
        c->to[i / 2].st |= float_bits((is_affine ? place : scaled) / (float)(16 << log_side(side)))
                           << 32 * axis;
        c->to[i / 2].rgbaq = v->color | float_bits(is_affine ? 1 : q) << 32;
    }
    const bool is_fixed = t->max_level == 0 || t->lod_fixed || is_affine;
    set_filters(w, t, is_fixed,
                t->max_level == 0 ? 0
                : is_affine       ? sampler_lod(t, stq ? last_q : 1)
                                  : t->lod_k);
}

/* Keeps the offset if the corners fit under it. */
static void place_corners(DumpWriter *w, Corners *c, Objections *o) {
    uint64_t offsets = 0;
    for (int axis = 0; axis < 2; axis++) {
        int low = 0, high = XY_END - 1;
        for (const Vertex *v = c->from; v < c->from + c->count; v++) {
            low = max_int(low, -(axis ? v->y : v->x));
            high = min_int(high, XY_END - 1 - (axis ? v->y : v->x));
        }
        if (low > high)
            o->fault = "a primitive is outside the GS's 4096 x 4096 pixels";
        int offset = int_of(w->registers[XYOFFSET], 32 * axis, 32 * axis + 15);
        offsets |=
            bits_at(offset >= low && offset <= high ? offset : max_int(low, (low + high) / 2 & ~15),
                    32 * axis);
    }
    writer_set(w, XYOFFSET, offsets);
    for (int i = 0; i < c->count; i++) {
        c->to[i].x = (uint16_t)(c->from[i].x + int_of(offsets, 0, 15));
        c->to[i].y = (uint16_t)(c->from[i].y + int_of(offsets, 32, 47));
    }
}

static uint64_t prim_of(const Draw *draw) {
    const DrawState *state = &draw->state;
    const int corners = prim_corner_count(draw->prim);
    return (draw->prim == PRIM_SPRITE ? GS_SPRITE
            : corners == 3            ? GS_TRIANGLE
            : corners == 2            ? GS_LINE
                                      : GS_POINT) |
           bits_at(state->gouraud, IIP) | bits_at(state->texture.enabled, TME) |
           bits_at(state->fog.mode != FOG_OFF, FGE) |
           bits_at(state->antialias ? state->antialias == ANTIALIAS_OPAQUE : state->blend.enabled,
                   ABE) |
           bits_at(state->antialias != ANTIALIAS_OFF, AA1);
}

void export_draw(DumpWriter *w, const DrawList *list, const MemoryDraw *op, Objections *o) {
    const Draw *draw = &op->draw;
    if (rect_is_empty(draw->state.scissor))
        return;
    set_state(w, op, o);
    for (uint32_t n = 0; !o->fault && n < draw_primitive_count(draw); n++) {
        uint32_t numbers[3];
        draw_corners(list, draw, n, numbers);
        Corners c = {prim_corner_count(draw->prim)};
        for (int i = 0; i < 3; i++) {
            const Vertex v = c.from[i] = list->vertices.items[numbers[i]];
            c.to[i] =
                (VertexRegisters){.z = v.z, .fog = v.fog, .rgbaq = v.color | float_bits(1) << 32};
        }
        if (rect_is_empty(rect_intersect(primitive_bounds(draw, c.from, c.from + 1, c.from + 2),
                                         draw->state.scissor)))
            continue;
        if (draw->state.texture.enabled)
            map_texture(w, op, &c, o);
        place_corners(w, &c, o);
        writer_set(w, PRIM, prim_of(draw) | bits_at(c.has_uv, FST));
        writer_primitive(w, c.to, c.count);
    }
}
