/* The planner's start and end. */
#include "engine/gs/memory/plan.h"

#include "engine/gs/memory/planner.h"
#include "engine/input/limits.h"

#include <stdlib.h>

bool memory_plan_is_past_limit(const DrawList *list) {
    return list->passes.count + list->transfers.count > LIMIT_MEMORY_PASSES;
}

/* The display is not known until the frame's first op. */
static void start_tracing(Planner *p) {
    if (p->ops || !p->frame.view->is_traced)
        return;
    if (p->frame.display.follows)
        follow_begin(p);
    else
        drawlist_add_pass(
            p->list, (Pass){p->tags, .clear = true, .clear_color = TAG_NOTHING, .internal = true});
}

/* Memory is made just as the op will meet it. */
static void add_mark(Planner *p, const MemoryOp *op) {
    planner_end_group(p);
    planner_settle_palette(p);
    p->unread_load = 0;
    drawlist_add_pass(p->list, (Pass){SURFACE_COLOR, .internal = true, .mark = op->event + 1});
}

static void take_op(MemoryFrame *frame, const MemoryOp *op) {
    enum { OPS_BETWEEN_CHECKS = 256 };
    Planner *p = (Planner *)frame;
    start_tracing(p);
    if (p->following)
        follow_op(p, op);
    if (op->kind == OP_DRAW && frame->view->marks_draws)
        add_mark(p, op);
    if (op->kind == OP_DRAW)
        planner_draw(p, &op->draw);
    else if (op->kind == OP_UPLOAD)
        planner_write(p, &op->transfer, false, false);
    else if (op->kind == OP_COPY)
        planner_copy(p, &op->copy);
    else
        planner_load_palette(p, &op->transfer);
    frame->failed |= p->list->failed || memory_plan_is_past_limit(p->list) ||
                     (p->ops++ % OPS_BETWEEN_CHECKS == 0 && !job_check(&(Error){0}));
}

static bool fills(const Transfer *t, const DrawList *list) {
    return t->kind == TRANSFER_READ && !rect_is_empty(t->area) &&
           rect_size(t->area) == (int64_t)list->width * list->height;
}

static void show_display(const Planner *p) {
    DrawList *list = p->list;
    const Display *display = &p->frame.display;
    const Transfer back = circuit_colors(&display->back, list->width, list->height);
    Transfer front = circuit_colors(&display->front, list->width, list->height);
    if (display->weight != 255 || display->alpha_from_back)
        front.kind = TRANSFER_MERGE;
    front.keep = display->alpha_from_back ? 0xff000000 : 0;
    front.weight = display->weight;
    if (!fills(&front, list))
        drawlist_add_transfer(list, &back);
    drawlist_add_transfer(list, &front);
    Pass *first = &list->passes.items[0];
    first->clear_color = display->background;
    first->clear = p->frame.view->is_traced || !(fills(&front, list) || fills(&back, list));
}

static void show_tags(const Planner *p) {
    DrawList *list = p->list;
    const Circuit *main = display_main(&p->frame.display);
    list->surfaces.items[p->tags] = (Surface){SURFACE_IS_TARGET, p->tagged.x1, p->tagged.y1};
    Draw draw = draw_plain(PRIM_SPRITE);
    draw.state.texture = (TextureState){true, p->tags, .function = TFX_DECAL, .use_alpha = true};
    Rect area = rect_intersect(main->area, p->tagged);
    if (rect_is_empty(area))
        return;
    Vertex corners[2] = {{16 * main->x, 16 * main->y, .s = (float)(16 * area.x0),
                          .t = (float)(16 * area.y0), .q = 1},
                         {16 * (area.x1 - list->shown_x), 16 * (area.y1 - list->shown_y),
                          .s = (float)(16 * area.x1), .t = (float)(16 * area.y1), .q = 1}};
    drawlist_add_pass(list, (Pass){SURFACE_TAGS, .internal = true});
    drawlist_add(list, draw, corners, 2);
}

/* The frame borrows the list's room, since fresh pages cost as much as filling them. */
static void begin(Planner *p, const View *view, DrawList *list) {
    drawlist_begin(list, &(FrameSetup){view->width, view->height});
    p->frame = (MemoryFrame){.failed = list->failed, .view = view, .take = take_op};
    ARRAY_MOVE(p->frame.vertices, list->vertices);
    ARRAY_MOVE(p->frame.indices, list->indices);
    ARRAY_MOVE(p->frame.stream, list->stream);
    p->list = list;
    p->scratch = (Scratch){1, SCRATCH_PADDING, SCRATCH_PADDING};
    p->tagged = (Rect){0, 0, TILE_WIDTH, TILE_HEIGHT};
    list->scratch = drawlist_add_surface(list, (Surface){SURFACE_IS_TARGET});
    p->tags = drawlist_add_surface(list, (Surface){SURFACE_IS_TARGET});
}

/* In powers of two, and so seldom a new size. */
static Surface scratch_surface(const Scratch *scratch) {
    enum { WIDTH = 8192, LEAST_HEIGHT = 128 };
    int height = LEAST_HEIGHT;
    while ((uint32_t)height * WIDTH < scratch->most_used + SCRATCH_PADDING)
        height *= 2;
    return (Surface){SURFACE_IS_TARGET, WIDTH, height};
}

static void show(Planner *p) {
    DrawList *list = p->list;
    const Circuit *main = display_main(&p->frame.display);
    list->shown_x = main->area.x0 - main->x;
    list->shown_y = main->area.y0 - main->y;
    start_tracing(p);
    planner_end_group(p);
    planner_settle_palette(p);
    if (p->following)
        /* so that the display's transfers join no earlier ones */
        drawlist_add_pass(list, (Pass){SURFACE_COLOR, .internal = true});
    const size_t first_showing = list->passes.count;
    show_display(p);
    if (p->following) {
        follow_display(p);
        planes_finish(p, first_showing);
    }
}

static void finish(Planner *p) {
    DrawList *list = p->list;
    MemoryFrame *frame = &p->frame;
    if (!(list->failed |= frame->failed))
        show(p);
    ARRAY_MOVE(list->vertices, frame->vertices);
    ARRAY_MOVE(list->indices, frame->indices);
    ARRAY_MOVE(list->stream, frame->stream);
    if ((list->failed |= !ARRAY_RESERVE(list->stream, STREAM_PADDING)))
        return;
    memset(list->stream.items + list->stream.count, 0, STREAM_PADDING);
    list->stream.count += STREAM_PADDING;
    list->surfaces.items[SURFACE_MEMORY].image = frame->start;
    list->surfaces.items[list->scratch] = scratch_surface(&p->scratch);
    if (frame->view->is_traced && !p->following)
        show_tags(p);
}

void memory_plan(FrameFiller *fill, const void *context, const View *view, DrawList *list) {
    Planner *p = calloc(1, sizeof *p);
    if (!p) {
        list->failed = true;
        return;
    }
    begin(p, view, list);
    fill(context, &p->frame);
    finish(p);
    if (p->following) {
        free(p->following->fillings.items);
        free(p->following->made.items);
        free(p->following);
    }
    memory_frame_free(&p->frame);
    free(p);
}
