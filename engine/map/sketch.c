/* The frame's shapes are drawn again, as they lie on the picture, with no texture and no test. Red
 * counts the fragments, green marks the edges and blue the highlighted draw. */
#include "engine/map/sketch.h"

#include "engine/gs/inspect/placement.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Sketch sketch;
    DrawList shapes;
    int draws;
} Sketcher;

static Vertex placed(const Placement *p, int x, int y, uint32_t color) {
    return (Vertex){
        (int32_t)fmin(fmax(floor(p->scale[0] * x + 16 * p->offset[0]), -COORDINATE_LIMIT),
                      COORDINATE_LIMIT),
        (int32_t)fmin(fmax(floor(p->scale[1] * y + 16 * p->offset[1]), -COORDINATE_LIMIT),
                      COORDINATE_LIMIT),
        .color = color, .q = 1};
}

static void add_shapes(Sketcher *s, const DrawList *from, const Draw *source, const Placement *p,
                       uint32_t color, bool as_edges) {
    DrawList *list = &s->shapes;
    const int corners = prim_corner_count(source->prim), sides = source->prim == PRIM_SPRITE ? 4
                                                                 : corners == 3              ? 3
                                                                                             : 0;
    Draw draw = draw_plain(as_edges && sides                 ? PRIM_LINES
                           : corners == 3                    ? PRIM_TRIANGLES
                           : source->prim == PRIM_LINE_STRIP ? PRIM_LINES
                                                             : source->prim);
    draw.state.scissor =
        placement_box(p, rect_intersect(source->state.scissor, draw.state.scissor));
    draw.state.blend = (BlendState){true, BLEND_SRC, BLEND_ZERO, BLEND_FIX, BLEND_DST, 128};
    draw.first = (uint32_t)list->vertices.count;
    for (uint32_t n = 0, c[3]; n < draw_primitive_count(source) && !list->failed; n++) {
        draw_corners(from, source, n, c);
        const Vertex *a = &from->vertices.items[c[0]], *b = &from->vertices.items[c[1]],
                     *last = &from->vertices.items[c[2]];
        const Vertex round[4] = {placed(p, a->x, a->y, color),
                                 placed(p, b->x, sides == 4 && as_edges ? a->y : b->y, color),
                                 placed(p, last->x, last->y, color),
                                 placed(p, a->x, last->y, color)};
        for (int i = 0; i < (as_edges && sides ? 2 * sides : corners); i++)
            list->failed |=
                !ARRAY_PUSH(list->vertices, round[as_edges && sides ? (i + 1) / 2 % sides : i]);
    }
    draw.count = (uint32_t)list->vertices.count - draw.first;
    drawlist_add_draw(list, &draw);
}

static void add_draw(Sketcher *s, const DrawList *from, const Draw *draw, const Placement *p,
                     bool makes_pixels) {
    if (p->is_seen && makes_pixels && s->sketch.show >= SHOW_WIREFRAME)
        add_shapes(s, from, draw, p,
                   s->sketch.show == SHOW_OVERDRAW ? rgba(1, 0, 0, 0) : rgba(0, 255, 0, 0),
                   s->sketch.show == SHOW_WIREFRAME);
    if (s->draws++ == s->sketch.highlight && p->is_known)
        add_shapes(s, from, draw, p, rgba(0, 0, 255, 0), false);
}

static void add_list(Sketcher *s, const DrawList *list) {
    for (const Pass *pass = list->passes.items; pass < ARRAY_END(list->passes); pass++) {
        const bool is_shown = pass->color == SURFACE_COLOR;
        for (uint32_t i = 0; !pass->internal && i < pass->draw_count; i++)
            add_draw(s, list, &list->draws.items[pass->first_draw + i],
                     &(Placement){{1, 1}, {0, 0}, is_shown, is_shown}, true);
    }
}

static void add_frame(Sketcher *s, const Map *map, const View *view) {
    MemoryFrame frame = {0};
    map_fill_frame(map, view, &frame);
    Placement *placements = frame.failed ? NULL : placements_find(&frame);
    const DrawList from = {.vertices = {frame.vertices.items}, .indices = {frame.indices.items}};
    s->shapes.failed |= !placements;
    for (size_t i = 0; placements && i < frame.ops.count; i++)
        if (frame.ops.items[i].kind == OP_DRAW)
            add_draw(s, &from, &frame.ops.items[i].draw.draw, &placements[i],
                     !frame.ops.items[i].delivers);
    free(placements);
    memory_frame_free(&frame);
}

/* From black through red and yellow to white at 24. The count itself is in alpha. */
static uint32_t heat_of(int count) {
    return rgba(min_int(32 * count, 255), clamp_int(32 * (count - 8), 0, 255),
                clamp_int(32 * (count - 16), 0, 255), count);
}

static uint32_t pixel_of(Sketch sketch, uint32_t color, uint32_t marks) {
    const uint32_t alpha = color & 0xff000000;
    const int grey = min_int(2 * channel_of(color, 3), 255);
    if (sketch.show == SHOW_ALPHA)
        color = rgba(grey, grey, grey, 0) | alpha;
    else if (sketch.show == SHOW_WIREFRAME)
        color = (channel_of(marks, 1) ? rgba(120, 255, 160, 0) : color >> 2 & 0x3f3f3f) | alpha;
    else if (sketch.show == SHOW_OVERDRAW)
        color = heat_of(channel_of(marks, 0));
    if (sketch.highlight < 0)
        return color;
    return (color & 0xff000000) |
           ((color >> 1 & 0x7f7f7f) + (channel_of(marks, 2) ? rgba(128, 0, 128, 0) : 0));
}

static const Image *draw_marks(Sketcher *s, Playhead *head, const View *view, Error *error) {
    drawlist_begin(&s->shapes, &(FrameSetup){view->width, view->height});
    if (map_has_memory(head->map))
        add_frame(s, head->map, view);
    else
        add_list(s, head->list);
    if (s->sketch.highlight >= s->draws && !s->shapes.failed) {
        error_set(error, ERROR_INVALID,
                  s->draws ? "highlight: %d is past the end; this shot has draws 0 to %d"
                           : "highlight: this shot has no draw %d",
                  s->sketch.highlight, s->draws - 1);
        return NULL;
    }
    head->steps_on_canvas = 0;
    return canvas_draw(head->canvas, &s->shapes, &(DrawOptions){0}, error)
               ? canvas_read(head->canvas, PLANE_COLOR, error)
               : NULL;
}

Image *sketch_draw(Playhead *head, const View *view, Sketch sketch, Error *error) {
    const Image *color = canvas_read(head->canvas, PLANE_COLOR, error);
    Image *picture = color ? image_copy(color) : NULL;
    if (color && !picture)
        error_no_memory(error);
    Sketcher s = {sketch};
    const Image *marks = picture ? draw_marks(&s, head, view, error) : NULL;
    for (int i = 0; marks && i < marks->offsets[1]; i++)
        picture->pixels[i] = pixel_of(sketch, picture->pixels[i], marks->pixels[i]);
    drawlist_free(&s.shapes);
    if (!marks)
        image_release(picture);
    return marks ? picture : NULL;
}
