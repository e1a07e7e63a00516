/* Sending ids, fog and depth wherever an op carries colours, and at last to the picture. */
#include "engine/gs/follow/roles.h"
#include "engine/gs/memory/planner.h"

#include <stdlib.h>

static const Rect all_memory = {0, 0, MEMORY_SIDE, MEMORY_SIDE};

void follow_begin(Planner *p) {
    const Display *display = &p->frame.display;
    if ((p->list->failed |= !(p->following = calloc(1, sizeof *p->following))))
        return;
    targets_begin(&p->following->targets, display);
    p->following->shown_passes = p->list->passes.count;
    pages_add_area(&p->following->shown, &display->front.layout, display->front.area);
    pages_add_area(&p->following->shown, &display->back.layout, display->back.area);
}

/* Its Z is that of a screen effect, and of nothing in the picture. */
static bool is_effect(const Draw *draw) {
    const DrawState *state = &draw->state;
    return state->overlay &&
           (draw->prim == PRIM_SPRITE || state->blend.enabled || state->texture.enabled);
}

void follow_before_pass(Planner *p, const Layout *frame, Pass *pass) {
    Following *f = p->following;
    bool owns = false;
    for (size_t i = p->group.first_draw; i < p->list->draws.count; i++)
        owns |= !p->list->draws.items[i].state.overlay;
    const TargetPlace place = targets_exact(&f->targets, frame);
    pass->has_tags = owns && !pass->internal && place.index != NO_TARGET;
    pass->internal |= f->mask != 0;
    if (!pass->has_tags)
        return;
    BufferPlanes *b = &f->of[place.index];
    if (!f->mask && !b->own)
        b->own = plane_make(p, place.index, TAG_NOTHING);
    pass->tags = f->mask ? f->mask : b->own;
    targets_note_write(&f->targets, place, pass->area);
    p->list->failed |=
        !ARRAY_PUSH(f->fillings, (Filling){FILLED_AS_TAGS, (uint32_t)p->list->passes.count,
                                           .plane = pass->tags});
}

/* By the time that it is wanted the Z buffer may serve something else, so it is read now. */
void follow_after_pass(Planner *p, const Layout *frame, const Layout *z) {
    DrawList *list = p->list;
    const Pass pass = list->passes.items[list->passes.count - 1];
    bool has_z = false;
    for (const Draw *draw = list->draws.items + pass.first_draw; draw < ARRAY_END(list->draws);
         draw++)
        has_z |= draw->state.depth.write && !is_effect(draw);
    const TargetPlace place = targets_exact(&p->following->targets, frame);
    if (!has_z || pass.internal || place.index == NO_TARGET || list->failed)
        return;
    BufferPlanes *b = &p->following->of[place.index];
    targets_note_write(&p->following->targets, place, pass.area);
    if (b->z_read)
        list->transfers.items[b->z_read - 1] = (Transfer){TRANSFER_NONE, *z};
    b->z = b->z ? b->z : plane_make(p, place.index, 0);
    b->z_read = plane_read(
        p, b->z, (Transfer){TRANSFER_READ, *z, p->following->targets.items[place.index].extent});
}

/* The planes that a carry reads: the target's own, or if it also writes those, a copy of the area.
 */
static void find_sources(Planner *p, TargetPlace from, TargetPlace to, Rect area,
                         uint32_t planes[2]) {
    BufferPlanes *b = planes_settle(p, from.index);
    area = rect_intersect(rect_moved(area, from.dx, from.dy), all_memory);
    b->room = rect_joined(b->room, area);
    planes[0] = b->tags, planes[1] = b->depth;
    for (int i = 0; from.index == to.index && i < 2; i++) {
        const uint32_t copy = plane_make(p, from.index, i ? 0 : TAG_NOTHING);
        plane_copy(p, copy, planes[i], area, 0, 0, 0, (Mask){0});
        planes[i] = copy;
    }
}

static bool may_be_stopped(const MemoryOp *op) {
    const DrawState *state = &op->draw.draw.state;
    const AlphaTestState *alpha = &state->alpha_test;
    return op->carries == CARRIES_BY_ALPHA || state->depth.test != TEST_ALWAYS ||
           state->dest_alpha != DEST_ALPHA_OFF ||
           (alpha->test != TEST_ALWAYS &&
            (alpha->fail == AFAIL_KEEP || alpha->fail == AFAIL_ZB_ONLY));
}

/* Draws it once beforehand, writing nothing but tags, to learn where it will get through. */
static Mask try_draw(Planner *p, const MemoryOp *op, int target) {
    MemoryDraw trial = op->draw;
    DrawState *state = &trial.draw.state;
    const Shares opaque = blend_shares(&state->blend, 128);
    if (op->carries == CARRIES_BY_ALPHA)
        state->alpha_test =
            (AlphaTestState){opaque.source > opaque.stored ? TEST_GREATER : TEST_LESS, 64};
    state->overlay = state->depth.write = false;
    state->blend = (BlendState){0};
    state->output.keep_bits = UINT32_MAX;
    trial.draw.id = 1;
    const Mask mask = {plane_make(p, target, TAG_NOTHING), TEST_NOTEQUAL, TAG_NOTHING};
    p->following->mask = mask.plane;
    planner_draw(p, &trial);
    planner_end_group(p);
    p->following->mask = 0;
    return mask;
}

/* A plane is not of the texture's size, so its wrapping is spelt out as a region. */
static Wrap wrap_in_plane(Wrap wrap, int side, int low, int end, int offset) {
    if (offset == 0 && wrap.mode == WRAP_REGION_REPEAT)
        return wrap;
    if (offset == 0 && wrap.mode == WRAP_REPEAT)
        return (Wrap){WRAP_REGION_REPEAT, side - 1, 0};
    return (Wrap){WRAP_REGION_CLAMP, max_int(0, low + offset), max_int(0, end - 1 + offset)};
}

/* The draw's shape, sampling the nearest texel. Of a filter's four, the heaviest, and on a tie the
 * first, is the nearest to a place one sixteenth back. */
static Draw shape_of(Planner *p, const MemoryDraw *op, Rect texels, TargetPlace from,
                     TargetPlace to) {
    const TextureState *texture = &op->draw.state.texture;
    const int back = (texture->max_level ? texture->min_filter : texture->filter) == FILTER_LINEAR;
    MemoryFrame *frame = &p->frame;
    Draw draw = draw_plain(op->draw.prim);
    draw.state.scissor =
        rect_moved(rect_intersect(op->draw.state.scissor, all_memory), to.dx, to.dy);
    draw.state.skip_rows = op->draw.state.skip_rows;
    draw.state.texture.wrap[0] =
        wrap_in_plane(texture->wrap[0], op->texels.width, texels.x0, texels.x1, from.dx);
    draw.state.texture.wrap[1] =
        wrap_in_plane(texture->wrap[1], op->texels.height, texels.y0, texels.y1, from.dy);
    draw.first = (uint32_t)frame->vertices.count;
    if ((p->list->failed |= !ARRAY_RESERVE(frame->vertices, op->draw.count)))
        return draw;
    for (; draw.count < op->draw.count; draw.count++) {
        Vertex v = *memory_vertex(frame, &op->draw, draw.count);
        v.q = memory_vertex(frame, &op->draw, draw.count | (draw.prim == PRIM_SPRITE))->q;
        frame->vertices.items[frame->vertices.count++] =
            (Vertex){v.x + 16 * to.dx,
                     v.y + 16 * to.dy,
                     TAG_NOTHING,
                     0,
                     (float)(vertex_texel(op, &v, 0) + 16 * from.dx - back),
                     (float)(vertex_texel(op, &v, 1) + 16 * from.dy - back),
                     1};
    }
    return draw;
}

static void carry_by_draw(Planner *p, const MemoryOp *op) {
    Targets *targets = &p->following->targets;
    const MemoryDraw *d = &op->draw;
    const Bounds bounds = bounds_of(&p->frame, d, 0, d->draw.count);
    if (rect_is_empty(bounds.pixels) || !d->draw.state.texture.enabled)
        return;
    planner_end_group(p);
    const TargetPlace to = may_be_stopped(op)
                               ? targets_exact(targets, &d->frame)
                               : targets_for_writing(targets, &d->frame, bounds.pixels);
    TargetPlace from = targets_find(targets, &d->texels.levels[0], bounds.texels);
    from = from.index == NO_TARGET ? targets_exact(targets, &d->texels.levels[0]) : from;
    if (from.index == NO_TARGET || to.index == NO_TARGET)
        return;
    uint32_t sources[2];
    find_sources(p, from, to, bounds.texels, sources);
    const BufferPlanes *b = planes_settle(p, to.index);
    const Mask mask = may_be_stopped(op) ? try_draw(p, op, to.index) : (Mask){0};
    const Draw shape = shape_of(p, d, bounds.texels, from, to);
    plane_draw(p, b->tags, sources[0], shape, mask);
    plane_draw(p, b->depth, sources[1], shape, mask);
    targets_note_write(targets, to, bounds.pixels);
}

static void erase_in(Planner *p, int target, Rect area) {
    const BufferPlanes *b = planes_settle(p, target);
    area = rect_intersect(area, p->following->targets.items[target].extent);
    plane_copy(p, b->tags, 0, area, 0, 0, TAG_NOTHING, (Mask){0});
    plane_copy(p, b->depth, 0, area, 0, 0, 0, (Mask){0});
}

static void erase_pages(Planner *p, int target, const Pages *pages) {
    const Target *t = &p->following->targets.items[target];
    const int wide = layout_page_width(&t->layout), high = layout_page_height(&t->layout);
    const Rect all = rect_rounded_out(t->extent, wide, high);
    for (int y = all.y0; y < all.y1; y += high) {
        for (int x = all.x0, start = x; x <= all.x1; x += wide) {
            const Pages page = pages_of(&t->layout, (Rect){x, y, x + 1, y + 1});
            if (x < all.x1 && pages_meet(&page, pages))
                continue;
            if (start < x)
                erase_in(p, target, (Rect){start, y, x, y + high});
            start = x + wide;
        }
    }
}

/* Pixels that no draw made have come into the area. A buffer of another layout loses only the pages
 * that they fill. */
static void erase(Planner *p, const Layout *layout, Rect area) {
    const Targets *targets = &p->following->targets;
    const Pages pages = pages_of(layout, area);
    planner_before_read(p, &pages);
    const TargetPlace place = targets_find(targets, layout, area);
    if (place.index != NO_TARGET && targets->items[place.index].time)
        erase_in(p, place.index, rect_moved(area, place.dx, place.dy));
    const int wide = layout_page_width(layout), high = layout_page_height(layout);
    const Pages filled =
        pages_of(layout, (Rect){(area.x0 + wide - 1) & -wide, (area.y0 + high - 1) & -high,
                                area.x1 & -wide, area.y1 & -high});
    for (int i = 0; layout->base % PAGE_BLOCKS == 0 && layout_has_part(layout, LOW_BYTES) &&
                    i < targets->count;
         i++) {
        const Pages held = pages_of(&targets->items[i].layout, targets->items[i].extent);
        if (i != place.index && targets->items[i].time && pages_meet(&held, &filled))
            erase_pages(p, i, &filled);
    }
}

static void carry_by_transfer(Planner *p, const MemoryCopy *copy) {
    Targets *targets = &p->following->targets;
    const Rect area = rect_intersect(copy_destination(copy, copy->area), all_memory);
    planner_end_group(p);
    const TargetPlace from = targets_find(targets, &copy->from, copy->area),
                      to = targets_for_writing(targets, &copy->to, area);
    if (from.index == NO_TARGET || to.index == NO_TARGET) {
        erase(p, &copy->to, area);
        return;
    }
    uint32_t sources[2];
    find_sources(p, from, to, copy->area, sources);
    const BufferPlanes *b = planes_settle(p, to.index);
    for (int i = 0; i < 2; i++)
        plane_copy(p, i ? b->depth : b->tags, sources[i], rect_moved(area, to.dx, to.dy),
                   copy->area.x0 + from.dx - copy->x - to.dx,
                   copy->area.y0 + from.dy - copy->y - to.dy, 0, (Mask){0});
    targets_note_write(targets, to, area);
}

static void keep_z_from(Planner *p, const MemoryDraw *effect) {
    const TargetPlace place = targets_exact(&p->following->targets, &effect->frame);
    planner_end_group(p);
    if (place.index != NO_TARGET && p->following->of[place.index].z)
        planes_settle(p, place.index);
}

void follow_op(Planner *p, const MemoryOp *op) {
    if (op->kind == OP_DRAW && op->carries)
        carry_by_draw(p, op);
    else if (op->kind == OP_DRAW && op->draw.draw.state.depth.write && is_effect(&op->draw.draw))
        keep_z_from(p, &op->draw);
    else if (op->kind == OP_COPY && op->carries)
        carry_by_transfer(p, &op->copy);
    else if (op->kind == OP_COPY)
        erase(p, &op->copy.to, copy_destination(&op->copy, op->copy.area));
    else if (op->kind == OP_UPLOAD)
        erase(p, &op->transfer.layout, op->transfer.area);
}

static void show_circuit(Planner *p, const Circuit *c, Mask mask) {
    const Rect area =
        rect_intersect(circuit_read(c, p->list->width, p->list->height).area, all_memory);
    const TargetPlace from = targets_find(&p->following->targets, &c->layout, area);
    if (rect_is_empty(area) || from.index == NO_TARGET)
        return;
    uint32_t sources[2];
    find_sources(p, from, (TargetPlace){NO_TARGET}, area, sources);
    const int dx = c->area.x0 - c->x, dy = c->area.y0 - c->y;
    for (int i = 0; i < 2; i++)
        plane_copy(p, i ? SURFACE_DEPTH : SURFACE_TAGS, sources[i], rect_moved(area, -dx, -dy),
                   dx + from.dx, dy + from.dy, 0, mask);
}

/* The heavier circuit goes on last. The background never counts, as that is only a fade. */
void follow_display(Planner *p) {
    const Display *display = &p->frame.display;
    const bool front_wins = display->weight >= 128 && display->weight != MERGE_BY_PIXEL;
    Mask where_light = {0};
    show_circuit(p, front_wins ? &display->back : &display->front, (Mask){0});
    if (display->weight == MERGE_BY_PIXEL && !rect_is_empty(display->back.area)) {
        where_light = (Mask){plane_make(p, NO_TARGET, 0), TEST_GREATER, 64U << 24};
        plane_read(p, where_light.plane,
                   circuit_colors(&display->front, p->list->width, p->list->height));
    }
    show_circuit(p, front_wins ? &display->front : &display->back, where_light);
}
