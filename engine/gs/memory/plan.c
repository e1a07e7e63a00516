/* The planner's start and end, and the ops that are not draws. */
#include "engine/gs/memory/plan.h"

#include "engine/gs/memory/planner.h"
#include "render/support/integer.h"

#include <stdlib.h>

/* Adds a transfer that writes memory, in parts whose pixels share no address. */
static void write_memory(Planner *p, uint32_t surface, const Transfer *whole, bool reverse_x,
                         bool reverse_y) {
    Pages pages = pages_of(&whole->layout, whole->area);
    planner_before_write(p, &pages);
    for (int n = 0;; n++) {
        const Rect area = transfer_part(&whole->layout, whole->area, reverse_x, reverse_y, n);
        if (rect_is_empty(area))
            return;
        Transfer part = *whole;
        int across = area.x0 - whole->area.x0, down = area.y0 - whole->area.y0;
        part.area = area;
        part.x += across;
        part.y += down;
        part.first += (uint32_t)down * whole->pitch + (uint32_t)across * whole->layout.bits / 4;
        drawlist_add_transfer(p->list, surface, &part);
    }
}

static Rect destination_of(const MemoryCopy *copy, Rect area) {
    int dx = copy->x - copy->area.x0, dy = copy->y - copy->area.y0;
    return (Rect){area.x0 + dx, area.y0 + dy, area.x1 + dx, area.y1 + dy};
}

/* Each moves an area of the copy's source, whose corner is at (x, 0) on the surface. */
static void read_for_copy(Planner *p, const MemoryCopy *copy, uint32_t surface, Rect area, int x) {
    drawlist_add_transfer(p->list, surface, &(Transfer){TRANSFER_READ, copy->from, area, x});
}

/* Between formats of different depth, the low bits are copied and the rest stay. */
static void write_for_copy(Planner *p, const MemoryCopy *copy, uint32_t surface, Rect area, int x) {
    write_memory(p, surface,
                 &(Transfer){TRANSFER_WRITE, copy->to, destination_of(copy, area), x,
                             .keep = ~layout_mask(&copy->from)},
                 copy->reverse_x, copy->reverse_y);
}

/* Within one cell, a copy that runs away from where it goes reads nothing that it has written. */
static bool may_read_its_own_work(const MemoryCopy *copy) {
    const Rect a = copy->area, b = destination_of(copy, a),
               both = {min_int(a.x0, b.x0), min_int(a.y0, b.y0), max_int(a.x1, b.x1),
                       max_int(a.y1, b.y1)};
    Pages from = pages_of(&copy->from, a), to = pages_of(&copy->to, b);
    int dx = b.x0 - a.x0, dy = b.y0 - a.y0;
    bool runs_away = dy ? (dy > 0) == copy->reverse_y : dx == 0 || (dx > 0) == copy->reverse_x;
    return pages_meet(&from, &to) &&
           !(runs_away && memcmp(&copy->from, &copy->to, sizeof copy->to) == 0 &&
             is_in_one_cell(&copy->to, both));
}

/* The source of the copy's pixels from number `first` to `end`, or to the end of that row. */
static Rect row_of_copy(const MemoryCopy *copy, int first, int end) {
    const Rect area = copy->area;
    const int width = area.x1 - area.x0, column = first % width, row = first / width,
              length = min_int(end - first, width - column);
    const int x = copy->reverse_x ? area.x1 - column - length : area.x0 + column,
              y = copy->reverse_y ? area.y1 - 1 - row : area.y0 + row;
    return (Rect){x, y, x + length, y + 1};
}

/* The GS reads 128 pixels, writes them, and repeats. A batch runs on from one row into the next. */
static void copy_in_batches(Planner *p, const MemoryCopy *copy, int count) {
    enum { BATCH = 128 };
    const uint32_t surface = drawlist_add_surface(p->list, (Surface){SURFACE_IS_TARGET, BATCH, 1});
    for (int first = 0; first < count; first += BATCH) {
        const int end = min_int(first + BATCH, count);
        Rect row;
        for (int n = first; n < end; n += row.x1 - row.x0)
            read_for_copy(p, copy, surface, row = row_of_copy(copy, n, end), n - first);
        for (int n = first; n < end; n += row.x1 - row.x0)
            write_for_copy(p, copy, surface, row = row_of_copy(copy, n, end), n - first);
    }
}

static void add_copy(Planner *p, const MemoryCopy *copy) {
    const Rect area = copy->area;
    const int width = area.x1 - area.x0, height = area.y1 - area.y0;
    if (rect_is_empty(area))
        return;
    Pages from = pages_of(&copy->from, area);
    planner_before_read(p, &from);
    if (may_read_its_own_work(copy)) {
        copy_in_batches(p, copy, width * height);
        return;
    }
    const uint32_t surface =
        drawlist_add_surface(p->list, (Surface){SURFACE_IS_TARGET, width, height});
    read_for_copy(p, copy, surface, area, 0);
    write_for_copy(p, copy, surface, area, 0);
}

static void show_circuit(Planner *p, const Circuit *circuit, Transfer t) {
    t.layout = circuit->layout;
    t.area =
        rect_intersect(circuit->area, (Rect){0, 0, circuit->area.x0 + p->list->width - circuit->x,
                                             circuit->area.y0 + p->list->height - circuit->y});
    t.x = circuit->x;
    t.y = circuit->y;
    t.as_color = t.layout.bits >= 16;
    t.alpha = (AlphaExpansion){t.layout.bits == 24 ? 128 : 0, 128};
    drawlist_add_transfer(p->list, SURFACE_COLOR, &t);
}

static void show_tags(Planner *p) {
    DrawList *list = p->list;
    const Circuit *main = display_main(&p->frame->display);
    Draw draw = draw_plain(PRIM_SPRITE);
    draw.state.texture =
        (TextureState){true, p->work[WORK_TAGS], .function = TFX_DECAL, .use_alpha = true};
    Rect area = rect_intersect(main->area, (Rect){0, 0, p->work_width, p->work_height});
    if (rect_is_empty(area))
        return;
    Vertex corners[2] = {{16 * main->x, 16 * main->y, .s = (float)(16 * area.x0),
                          .t = (float)(16 * area.y0), .q = 1},
                         {16 * (area.x1 - list->shown_x), 16 * (area.y1 - list->shown_y),
                          .s = (float)(16 * area.x1), .t = (float)(16 * area.y1), .q = 1}};
    drawlist_add_pass(list, (Pass){SURFACE_TAGS, .internal = true});
    drawlist_add(list, draw, corners, 2);
}

MemoryFrame memory_plan_begin(DrawList *list) {
    MemoryFrame frame = {0};
    list->vertices.count = list->stream.count = 0;
    ARRAY_MOVE(frame.vertices, list->vertices);
    ARRAY_MOVE(frame.stream, list->stream);
    return frame;
}

static void begin(Planner *p, MemoryFrame *frame) {
    const Circuit *main = display_main(&frame->display);
    DrawList *list = p->list;
    drawlist_begin(list, &(FrameSetup){p->view->width, p->view->height,
                                       .clear_color = frame->display.background});
    ARRAY_MOVE(list->vertices, frame->vertices);
    ARRAY_MOVE(list->stream, frame->stream);
    list->failed |= frame->failed || !ARRAY_RESERVE(list->stream, STREAM_PADDING);
    if (list->failed)
        return;
    list->surfaces.items[SURFACE_MEMORY].image = frame->start;
    list->shown_x = main->area.x0 - main->x;
    list->shown_y = main->area.y0 - main->y;
    memset(list->stream.items + list->stream.count, 0, STREAM_PADDING);
    list->stream.count += STREAM_PADDING;
    for (Work work = 0; work < WORK_COUNT; work++)
        p->work[work] = drawlist_add_surface(list, (Surface){SURFACE_IS_TARGET});
    if (p->view->is_traced)
        drawlist_add_pass(list, (Pass){p->work[WORK_TAGS], .clear = true,
                                       .clear_color = TAG_NOTHING, .internal = true});
}

static void finish(Planner *p) {
    const Display *display = &p->frame->display;
    planner_end_group(p);
    planner_settle_palette(p);
    bool is_opaque = display->weight == 255 && !display->alpha_from_back;
    show_circuit(p, &display->back, (Transfer){TRANSFER_READ});
    show_circuit(p, &display->front,
                 (Transfer){is_opaque ? TRANSFER_READ : TRANSFER_MERGE,
                            .keep = display->alpha_from_back ? 0xff000000 : 0,
                            .weight = display->weight});
    /* In whole tiles, and so seldom a new size. */
    p->work_width = (p->work_width / 64 + (p->work_width % 64 || !p->work_width)) * 64;
    p->work_height = (p->work_height / 32 + (p->work_height % 32 || !p->work_height)) * 32;
    for (Work work = 0; work < WORK_COUNT && !p->list->failed; work++)
        p->list->surfaces.items[p->work[work]] =
            (Surface){SURFACE_IS_TARGET, p->work_width, p->work_height};
    if (p->view->is_traced)
        show_tags(p);
}

void memory_plan(MemoryFrame *frame, const View *view, DrawList *list) {
    enum { OPS_BETWEEN_CHECKS = 256 };
    Planner p = {frame, view, list};
    begin(&p, frame);
    for (size_t i = 0; i < frame->ops.count && !list->failed; i++) {
        const MemoryOp *op = &frame->ops.items[i];
        if (op->kind == OP_DRAW)
            planner_draw(&p, &op->draw);
        else if (op->kind == OP_UPLOAD)
            write_memory(&p, 0, &op->transfer, false, false);
        else if (op->kind == OP_COPY)
            add_copy(&p, &op->copy);
        else
            planner_load_palette(&p, &op->transfer);
        list->failed |= list->passes.count > LIMIT_MEMORY_PASSES ||
                        (i % OPS_BETWEEN_CHECKS == 0 && deadline_is_due(view->deadline));
    }
    if (!list->failed)
        finish(&p);
    free(p.group.draws.items);
}
