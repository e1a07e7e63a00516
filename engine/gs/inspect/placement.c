#include "engine/gs/inspect/placement.h"

#include "engine/gs/follow/targets.h"
#include "engine/gs/memory/bounds.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* The walk back from the display. */
typedef struct {
    Targets targets;
    Placement of[MOST_TARGETS];
    int most_steps_back[MOST_TARGETS]; /* earlier ops were covered by a delivery */
} Walk;

static void place(Walk *w, const Layout *layout, Rect area, Placement placement) {
    const TargetPlace at = targets_exact(&w->targets, layout);
    if (at.index == NO_TARGET)
        return;
    if (!w->of[at.index].is_known) {
        w->of[at.index] = placement;
        w->most_steps_back[at.index] = INT_MAX;
    }
    targets_note_write(&w->targets, at, area);
}

/* For a buffer whose place p is at `scale * p + offset` in one that has been placed. */
static Placement through(Placement outer, const double scale[2], const double offset[2]) {
    for (int axis = 0; axis < 2; axis++) {
        outer.offset[axis] += outer.scale[axis] * offset[axis];
        outer.scale[axis] *= scale[axis];
    }
    return outer;
}

static Placement moved(Placement outer, int dx, int dy) {
    return through(outer, (const double[]){1, 1}, (const double[]){dx, dy});
}

/* By the corners of its first primitive that lie furthest apart. */
static void place_texture(Walk *w, const MemoryFrame *frame, const MemoryDraw *op, Rect texels,
                          Placement outer) {
    double scale[2], offset[2];
    const uint32_t corners = (uint32_t)prim_corner_count(op->draw.prim);
    for (int axis = 0; axis < 2; axis++) {
        int low[2] = {INT_MAX}, high[2] = {INT_MIN};
        for (uint32_t i = 0; i < corners; i++) {
            Vertex v = *memory_vertex(frame, &op->draw, i);
            v.q = memory_vertex(frame, &op->draw, corners - 1)->q;
            const int at[2] = {vertex_texel(op, &v, axis), axis ? v.y : v.x};
            if (at[0] < low[0])
                memcpy(low, at, sizeof at);
            if (at[0] > high[0])
                memcpy(high, at, sizeof at);
        }
        if (low[0] == high[0])
            return;
        /* Games add half a texel, to sample at the centre. */
        scale[axis] = (double)(high[1] - low[1]) / (high[0] - low[0]);
        offset[axis] = round((low[1] - scale[axis] * (low[0] & ~15)) / 16);
    }
    place(w, &op->texels.levels[0], texels, through(outer, scale, offset));
}

static TargetPlace destination_of(const Walk *w, const MemoryOp *op, Rect box) {
    return op->kind == OP_DRAW ? targets_find(&w->targets, &op->draw.frame, box)
           : op->kind == OP_COPY
               ? targets_find(&w->targets, &op->copy.to, copy_destination(&op->copy, op->copy.area))
           : op->kind == OP_UPLOAD
               ? targets_find(&w->targets, &op->transfer.layout, op->transfer.area)
               : (TargetPlace){NO_TARGET};
}

static Placement place_op(Walk *w, const MemoryFrame *frame, const MemoryOp *op, bool may_be_seen) {
    const Bounds bounds =
        op->kind == OP_DRAW ? bounds_of(frame, &op->draw, 0, op->draw.draw.count) : (Bounds){0};
    const TargetPlace to = destination_of(w, op, bounds.pixels);
    if (to.index == NO_TARGET)
        return (Placement){0};
    Placement own = moved(w->of[to.index], to.dx, to.dy);
    own.is_seen = may_be_seen && op->steps_back <= w->most_steps_back[to.index];
    if (!own.is_seen || !op->delivers)
        return own;
    w->most_steps_back[to.index] = op->steps_back;
    if (op->kind == OP_COPY)
        place(w, &op->copy.from, op->copy.area,
              moved(own, op->copy.x - op->copy.area.x0, op->copy.y - op->copy.area.y0));
    else if (!rect_is_empty(bounds.pixels) && op->draw.draw.state.texture.enabled)
        place_texture(w, frame, &op->draw, bounds.texels, own);
    return own;
}

/* What is drawn after its buffer has been copied will most likely be copied in the same way. */
Placement *placements_find(const MemoryFrame *frame) {
    Placement *all = calloc(frame->ops.count + 1, sizeof *all);
    Walk *w = all ? calloc(1, sizeof *w) : NULL;
    if (!w) {
        free(all);
        return NULL;
    }
    const Circuit *circuits[] = {display_main(&frame->display), &frame->display.back};
    for (size_t i = 0; i < 2 && !rect_is_empty(circuits[i]->area); i++) {
        const Circuit *c = circuits[i];
        place(w, &c->layout, c->area,
              (Placement){{1, 1}, {c->x - c->area.x0, c->y - c->area.y0}, true});
    }
    for (size_t i = frame->ops.count; i-- > 0;)
        all[i] = place_op(w, frame, &frame->ops.items[i], true);
    for (size_t i = 0; i < frame->ops.count; i++)
        if (!all[i].is_known)
            all[i] = place_op(w, frame, &frame->ops.items[i], false);
    free(w);
    return all;
}

static int placed(const Placement *p, int axis, int place, double (*rounded)(double)) {
    return (int)fmin(fmax(rounded(p->scale[axis] * place + p->offset[axis]), -COORDINATE_LIMIT),
                     COORDINATE_LIMIT);
}

Rect placement_box(const Placement *p, Rect box) {
    const bool flips[2] = {p->scale[0] < 0, p->scale[1] < 0};
    return rect_is_empty(box) ? (Rect){0}
                              : (Rect){placed(p, 0, flips[0] ? box.x1 : box.x0, floor),
                                       placed(p, 1, flips[1] ? box.y1 : box.y0, floor),
                                       placed(p, 0, flips[0] ? box.x0 : box.x1, ceil),
                                       placed(p, 1, flips[1] ? box.y0 : box.y1, ceil)};
}
