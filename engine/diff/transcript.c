#include "engine/diff/transcript.h"

#include "engine/diff/corners.h"
#include "engine/diff/meaning.h"
#include "engine/gs/memory/bounds.h"
#include "engine/kinds/dump/dump.h"

#include <stdlib.h>
#include <xxhash.h>

/* As a sprite that copies texel for pixel, if it has a texture. */
static MemoryDraw sprite_over(Transcript *s, Rect area, uint32_t color) {
    MemoryDraw op = {draw_plain(PRIM_SPRITE)};
    op.draw.first = (uint32_t)s->frame.vertices.count;
    op.draw.count = 2;
    for (int i = 0; i < 2; i++) {
        const int x = 16 * (i ? area.x1 : area.x0), y = 16 * (i ? area.y1 : area.y0);
        s->frame.failed |=
            !ARRAY_PUSH(s->frame.vertices, (Vertex){x, y, 0, color, (float)x, (float)y, 1, 255});
    }
    return op;
}

static void add_stroke(Transcript *s, Stroke stroke) {
    s->frame.failed |= !ARRAY_PUSH(s->strokes, stroke);
}

static void find_main(Transcript *s) {
    size_t counts[MEMORY_PAGES] = {0}, most = 0;
    s->main = display_main(&s->frame.display)->layout;
    for (const MemoryOp *op = s->frame.ops.items; op < ARRAY_END(s->frame.ops); op++) {
        size_t *count =
            op->kind == OP_DRAW ? &counts[op->draw.frame.base / PAGE_BLOCKS % MEMORY_PAGES] : NULL;
        if (count && (*count += draw_primitive_count(&op->draw.draw)) > most)
            most = *count, s->main = op->draw.frame;
    }
}

/* Whether pixels that are sent there are seen without being sampled. */
static bool is_a_frame(const Transcript *s, const Layout *layout) {
    const DumpMap *dump = dump_of(s->head->map);
    bool is_so = circuit_shows(&(Circuit){s->main}, layout) ||
                 circuit_shows(display_main(&s->frame.display), layout);
    for (size_t step = (size_t)s->view.step;
         dump && step < dump->steps.count && step < (size_t)s->view.step + 3; step++)
        is_so |= circuit_shows(display_main(&dump->steps.items[step].display), layout);
    return is_so && layout->width && !layout_is_indexed(layout);
}

/* Returns the end of its parts. */
static uint32_t add_upload(Transcript *s, uint32_t first) {
    const MemoryOp *ops = s->frame.ops.items;
    Rect area = ops[first].transfer.area;
    uint32_t end = first + 1;
    for (; dump_of(s->head->map) && end < s->frame.ops.count && ops[end].event == ops[first].event;
         end++)
        area = rect_union(area, ops[end].transfer.area);
    area = rect_intersect(area, (Rect){0, 0, MEMORY_SIDE, MEMORY_SIDE});
    if (!is_a_frame(s, &ops[first].transfer.layout) || rect_is_empty(area))
        return end;
    MemoryDraw op = sprite_over(s, area, 0);
    op.frame = op.z = ops[first].transfer.layout;
    op.texels = (Texels){{op.frame}, MEMORY_SIDE, MEMORY_SIDE, {0, 128}};
    op.draw.state.texture = (TextureState){true, .function = TFX_DECAL, .use_alpha = true};
    add_stroke(s, (Stroke){op, STROKE_UPLOAD, ops[first].event, first, end});
    return end;
}

static bool read_frame(Transcript *s, Error *error) {
    if (!playhead_prepare(s->head, &s->view, error))
        return false;
    s->frame.has_details = dump_of(s->head->map);
    map_fill_frame(s->head->map, &s->view, &s->frame);
    s->frame.start = s->frame.start ? s->frame.start : s->head->previous;
    find_main(s);
    for (uint32_t i = 0, end, draws = 0; i < s->frame.ops.count; i = end) {
        const MemoryOp *op = &s->frame.ops.items[i];
        end = op->kind == OP_UPLOAD ? add_upload(s, i) : i + 1;
        if (op->kind == OP_DRAW)
            add_stroke(s, (Stroke){op->draw, STROKE_DRAW, draws++, i, end});
    }
    return (!s->frame.failed || error_no_memory(error)) && transcript_find_sources(s, error);
}

void sampled_finish(Sampled *sampled) {
    for (int level = 0; sampled->image && level <= sampled->last_level; level++)
        if (sampled->levels >> level & 1)
            sampled->hash = XXH3_64bits_withSeed(
                sampled->image->pixels + sampled->image->offsets[level],
                sizeof(uint32_t) *
                    (size_t)(sampled->image->offsets[level + 1] - sampled->image->offsets[level]),
                sampled->hash + (uint64_t)(sampled->area.x0 << 16 | sampled->area.y0));
}

/* A list's pictures and what it samples are its surfaces, number for number. */
static void add_surfaces(Transcript *s, const DrawList *list) {
    for (uint32_t i = 0; i < list->surfaces.count; i++) {
        const Surface *surface = &list->surfaces.items[i];
        const Rect whole = {0, 0, surface->width, surface->height};
        Sampled t = {i == SURFACE_PREVIOUS ? SOURCE_INHERITED
                     : surface->image      ? SOURCE_SENT
                                           : SOURCE_DRAWN,
                     1 + (surface->role == SURFACE_IS_TARGET ? i : SURFACE_COLOR),
                     .last_level = surface->image ? surface->image->levels - 1 : 0,
                     whole,
                     UINT32_MAX,
                     image_retain((Image *)surface->image)};
        sampled_finish(&t);
        s->frame.failed |= !ARRAY_PUSH(s->pictures, (Picture){{.base = i}, whole});
        if ((s->frame.failed |= !ARRAY_PUSH(s->sampled, t)))
            image_release(t.image);
    }
}

static Layout color_layout(const Pass *pass) {
    return layout_of((const Psm[]){PSM_CT32, PSM_CT24, PSM_CT16}[pass->color_format], pass->color,
                     0);
}

static void add_listed_draw(Transcript *s, const DrawList *list, const Pass *pass, uint32_t place,
                            uint32_t number) {
    const Draw *draw = &list->draws.items[place];
    const Surface *texture = &list->surfaces.items[state_sized_surface(&draw->state)];
    MemoryDraw op = {*draw,
                     color_layout(pass),
                     layout_of(PSM_Z32 + min_int(pass->depth_format, DEPTH_Z16), 0, 0),
                     {{layout_of(PSM_CT32, 0, 0)}, texture->width, texture->height}};
    if (prim_shares_vertices(draw->prim)) {
        const uint32_t corners = (uint32_t)prim_corner_count(draw->prim);
        op.draw.prim = corners == 3 ? PRIM_TRIANGLES : PRIM_LINES;
        op.draw.indexed = true;
        op.draw.first = (uint32_t)s->frame.indices.count;
        op.draw.count = corners * draw_primitive_count(draw);
        for (uint32_t n = 0, c[3]; n < op.draw.count; n++) {
            draw_corners(list, draw, n / corners, c);
            s->frame.failed |= !ARRAY_PUSH(s->frame.indices, c[n % corners]);
        }
    }
    add_stroke(s, (Stroke){op, STROKE_DRAW, number, place, place + 1, 1 + pass->color,
                           draw->state.texture.enabled ? 1 + draw->state.texture.surface : 0});
}

static bool read_list(Transcript *s, bool with_clear, Error *error) {
    if (!playhead_build(s->head, &s->view, error))
        return false;
    const DrawList *list = s->head->list;
    s->frame.failed |= !ARRAY_APPEND(s->frame.vertices, list->vertices) ||
                       !ARRAY_APPEND(s->frame.indices, list->indices);
    add_surfaces(s, list);
    s->main = color_layout(&list->passes.items[0]);
    if (with_clear) {
        MemoryDraw op = sprite_over(s, (Rect){0, 0, list->width, list->height},
                                    list->passes.items[0].clear_color);
        op.frame = s->main;
        add_stroke(s, (Stroke){op, STROKE_CLEAR, .picture = 1 + SURFACE_COLOR});
    }
    uint32_t draws = 0;
    for (const Pass *pass = list->passes.items; pass < ARRAY_END(list->passes); pass++)
        for (uint32_t i = 0; !pass->internal && i < pass->draw_count; i++)
            add_listed_draw(s, list, pass, pass->first_draw + i, draws++);
    return !s->frame.failed || error_no_memory(error);
}

static bool add_shapes(Transcript *s, Stroke *stroke) {
    const uint32_t corners = (uint32_t)stroke_corner_count(stroke),
                   count = draw_primitive_count(&stroke->op.draw);
    const Sampled *t = &s->sampled.items[stroke->sampled];
    const uint64_t state = stroke->state = meaning_hash(s, stroke),
                   texels = t->origin == SOURCE_SENT ? t->hash : 0;
    if (!ARRAY_RESERVE(s->shapes, count))
        return false;
    stroke->first_shape = (uint32_t)s->shapes.count;
    for (uint32_t n = 0; n < count; n++) {
        Shape *shape = &s->shapes.items[s->shapes.count];
        *shape = (Shape){.stroke = (uint32_t)(stroke - s->strokes.items), n * corners};
        Corners c;
        corners_of(s, s->shapes.count, &c);
        corners_hash(&c, state, texels, shape->keys);
        s->shapes.count += corners_have_area(&c) || stroke->op.draw.state.antialias;
    }
    stroke->end_shape = (uint32_t)s->shapes.count;
    return true;
}

bool transcript_read(Transcript *s, Playhead *head, const View *view, bool with_clear,
                     Error *error) {
    *s = (Transcript){head, *view};
    bool ok = ((ARRAY_PUSH(s->pictures, (Picture){0}) && ARRAY_PUSH(s->sampled, (Sampled){0})) ||
               error_no_memory(error)) &&
              (transcript_has_memory(s) ? read_frame(s, error) : read_list(s, with_clear, error));
    for (size_t i = 0; ok && i < s->strokes.count; i++)
        ok = add_shapes(s, &s->strokes.items[i]) || error_no_memory(error);
    return ok;
}

void transcript_free(Transcript *transcript) {
    for (size_t i = 0; i < transcript->sampled.count; i++) {
        image_release(transcript->sampled.items[i].image);
        free(transcript->sampled.items[i].palette);
    }
    memory_frame_free(&transcript->frame);
    free(transcript->strokes.items);
    free(transcript->shapes.items);
    free(transcript->pictures.items);
    free(transcript->sampled.items);
}

Rect shape_box(const Transcript *transcript, size_t shape) {
    const Stroke *stroke = stroke_of(transcript, shape);
    const int last = stroke_corner_count(stroke) - 1;
    return primitive_bounds(&stroke->op.draw, shape_vertex(transcript, shape, 0),
                            shape_vertex(transcript, shape, last / 2),
                            shape_vertex(transcript, shape, last));
}
