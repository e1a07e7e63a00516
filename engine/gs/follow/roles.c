#include "engine/gs/follow/roles.h"

#include "engine/gs/memory/bounds.h"

#include <stdlib.h>

Shares blend_shares(const BlendState *blend, int alpha) {
    if (!blend->enabled || (blend->per_pixel && alpha < 128))
        return (Shares){128, 0};
    const int c = blend->c == BLEND_FIX ? blend->fix : alpha;
    return (Shares){
        ((blend->a == BLEND_SRC) - (blend->b == BLEND_SRC)) * c + 128 * (blend->d == BLEND_SRC),
        ((blend->a == BLEND_DST) - (blend->b == BLEND_DST)) * c + 128 * (blend->d == BLEND_DST)};
}

/* It lies in the plane of the screen. */
static bool is_flat(const MemoryFrame *frame, const Draw *draw) {
    const Vertex *first = memory_vertex(frame, draw, 0);
    for (uint32_t n = 1; draw->prim == PRIM_TRIANGLES && n < draw->count; n++)
        if (memory_vertex(frame, draw, n)->z != first->z ||
            (draw->state.stq && memory_vertex(frame, draw, n)->q != first->q))
            return false;
    return draw->prim >= PRIM_TRIANGLES;
}

/* One draw, while its role is being found. */
typedef struct {
    const MemoryFrame *frame;
    const MemoryDraw *op;
    Bounds bounds;
    Shares shares[2]; /* at its least alpha, and at its most */
} Casting;

/* An alpha that is read from memory counts as anything up to 128. */
static void find_shares(Casting *c) {
    const DrawState *state = &c->op->draw.state;
    const TextureState *texture = &state->texture;
    const bool is_steady =
                   c->op->texels.levels[0].bits == 24 && !c->op->texels.alpha.black_is_clear,
               from_texture = texture->enabled && texture->use_alpha;
    for (int i = 0; i < 2; i++) {
        const int vertex = i ? 255 - c->bounds.alpha_margins[1] : c->bounds.alpha_margins[0],
                  texel = is_steady ? c->op->texels.alpha.ta0 : 128 * i;
        const int alpha = state->blend.c == BLEND_DST_ALPHA
                              ? (c->op->frame.bits == 24 ? 128 : 128 * i)
                          : !from_texture                      ? vertex
                          : texture->function == TFX_MODULATE  ? texel * vertex >> 7
                          : texture->function == TFX_HIGHLIGHT ? texel + vertex
                                                               : texel;
        c->shares[i] = blend_shares(&state->blend, alpha);
    }
}

/* Whether its primitives fill the box. Those with a texture must be strips, or a layer of tiles
 * would count. */
static bool fills(const Casting *c, Rect box) {
    const Draw *draw = &c->op->draw;
    const uint32_t corners = (uint32_t)prim_corner_count(draw->prim);
    const Rect inner = rect_grown(box, -2);
    int64_t area = 0;
    for (uint32_t n = 0; n < draw->count; n += corners) {
        const Rect part = rect_intersect(
            box, pixel_box(memory_vertex(c->frame, draw, n), memory_vertex(c->frame, draw, n + 1),
                           memory_vertex(c->frame, draw, n + corners - 1)));
        if (!rect_is_empty(part) &&
            (!draw->state.texture.enabled || (part.x0 <= inner.x0 && part.x1 >= inner.x1) ||
             (part.y0 <= inner.y0 && part.y1 >= inner.y1)))
            area += rect_size(part) * (corners == 3 ? 1 : 2);
    }
    return rect_holds(c->bounds.pixels, inner) && 10 * area >= 2 * 9 * rect_size(box);
}

/* The frame is all that has been drawn to the buffer, if that is about as large as the picture or
 * the scissor. */
static bool blends_over_frame(const Casting *c, const Target *target) {
    const View *view = c->frame->view;
    const Rect frame = rect_joined(target->extent, c->bounds.pixels);
    const Rect open = rect_intersect(c->op->draw.state.scissor,
                                     (Rect){0, 0, 64 * (int)c->op->frame.width, MEMORY_SIDE});
    return (c->shares[0].stored || c->shares[1].stored) &&
           (rect_holds(rect_grown(frame, 2), open) ||
            2 * rect_size(frame) >= (int64_t)view->width * view->height) &&
           fills(c, frame);
}

static bool is_drawn(const Roles *r, const Layout *layout, Rect area) {
    const Pages pages = pages_of(layout, area);
    for (BytePart part = 0; part < BYTE_PARTS; part++)
        if (layout_has_part(layout, part) && pages_meet(&pages, &r->drawn[part]))
            return true;
    return false;
}

static void set_drawn(Roles *r, const Layout *layout, Rect area, bool is_so) {
    const Pages pages = pages_of(layout, area);
    for (BytePart part = 0; part < BYTE_PARTS; part++)
        if (layout_has_part(layout, part))
            (is_so ? pages_join : pages_remove)(&r->drawn[part], &pages);
}

static TargetPlace drawn_source(const Roles *r, const Layout *layout, Rect area) {
    const TargetPlace place = targets_find(&r->targets, layout, area);
    return place.index != NO_TARGET && r->targets.items[place.index].time &&
                   is_drawn(r, layout, area)
               ? place
               : (TargetPlace){NO_TARGET};
}

static bool is_newer(const Roles *r, TargetPlace from, TargetPlace to) {
    return r->pictures[from.index].newest > r->pictures[to.index].newest;
}

static void note_carrying(Roles *r, MemoryOp *op, TargetPlace from, TargetPlace to, Rect area) {
    op->delivers = is_newer(r, from, to);
    if (op->delivers)
        r->pictures[to.index].newest = r->pictures[from.index].newest;
    targets_note_write(&r->targets, to, area);
}

/* A buffer that is only ever mixed into is a trail of pictures, of which the latest is the
 * heaviest. */
static Carrying carrying_of(const Roles *r, const Casting *c, TargetPlace from, TargetPlace to) {
    const Shares *s = c->shares;
    const int heavy = (s[0].source > s[0].stored) + (s[1].source > s[1].stored);
    const bool is_trail = !r->pictures[to.index].is_drawn && is_newer(r, from, to) &&
                          s[1].source > 0 && s[1].stored < 128;
    if (heavy == 2 || is_trail)
        return CARRIES_ALL;
    return heavy && c->op->draw.state.blend.c == BLEND_SRC_ALPHA ? CARRIES_BY_ALPHA
                                                                 : CARRIES_NOTHING;
}

/* True if it samples what has been drawn, and so owns no pixel. */
static bool cast_sampling(Roles *r, const Casting *c, MemoryOp *op) {
    const Layout *texture = &c->op->texels.levels[0];
    if (!c->op->draw.state.texture.enabled || !is_drawn(r, texture, c->bounds.texels))
        return false;
    const TargetPlace from = drawn_source(r, texture, c->bounds.texels),
                      to = targets_for_writing(&r->targets, &c->op->frame, c->bounds.pixels);
    if (from.index != NO_TARGET && to.index != NO_TARGET &&
        (op->carries = carrying_of(r, c, from, to)))
        note_carrying(r, op, from, to, c->bounds.pixels);
    return true;
}

static void cast_draw(Roles *r, const MemoryFrame *frame, MemoryOp *op) {
    enum { RGB = 0xffffff };
    DrawState *state = &op->draw.draw.state;
    Casting c = {frame, &op->draw, bounds_of(frame, &op->draw, 0, op->draw.draw.count)};
    const Rect box = c.bounds.pixels;
    const TargetPlace own =
        rect_is_empty(box) ? (TargetPlace){NO_TARGET} : targets_exact(&r->targets, &op->draw.frame);
    if (own.index == NO_TARGET)
        return;
    find_shares(&c);
    state->overlay =
        (state->output.keep_bits & RGB) == RGB || !state_writes_color(state) ||
        (is_flat(frame, &op->draw.draw) &&
         (cast_sampling(r, &c, op) || blends_over_frame(&c, &r->targets.items[own.index])));
    if (!state->overlay) {
        targets_note_write(&r->targets, own, box);
        r->pictures[own.index].newest = r->targets.time;
        r->pictures[own.index].is_drawn = true;
    }
    const Layout colors = layout_written(&op->draw);
    if (state_writes_color(state))
        set_drawn(r, &colors, box, true);
    if (state->depth.write)
        set_drawn(r, &op->draw.z, box, true);
}

static void cast_copy(Roles *r, MemoryOp *op) {
    const MemoryCopy *copy = &op->copy;
    const Rect area = copy_destination(copy, copy->area);
    const TargetPlace from = drawn_source(r, &copy->from, copy->area);
    const TargetPlace to = from.index == NO_TARGET ||
                                   copy->from.stored_bits != copy->to.stored_bits ||
                                   layout_is_indexed(&copy->to) ||
                                   !rect_holds((Rect){0, 0, MEMORY_SIDE, MEMORY_SIDE}, area)
                               ? (TargetPlace){NO_TARGET}
                               : targets_for_writing(&r->targets, &copy->to, area);
    op->carries = to.index == NO_TARGET ? CARRIES_NOTHING : CARRIES_ALL;
    if (op->carries)
        note_carrying(r, op, from, to, area);
    set_drawn(r, &copy->to, area, op->carries);
}

void roles_cast(Roles *r, const MemoryFrame *frame, MemoryOp *op) {
    if (op->kind == OP_DRAW)
        cast_draw(r, frame, op);
    else if (op->kind == OP_COPY)
        cast_copy(r, op);
    else if (op->kind == OP_UPLOAD)
        set_drawn(r, &op->transfer.layout, op->transfer.area, false);
}
