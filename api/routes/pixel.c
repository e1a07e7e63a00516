/* /v1/pixel: why one pixel is as it is. */
#include "api/routes/shot_request.h"
#include "engine/gs/inspect/history.h"
#include "engine/gs/memory/layout_json.h"
#include "engine/kinds/dump/events/describe.h"
#include "render/reference/reference.h"

static json_t *texture_json(const PixelTrace *trace, const DrawState *state) {
    const Fragment *f = &trace->fragment;
    return json_pack("{sosososo*}", "u", json_plain_number(f->u / 16.0), "v",
                     json_plain_number(f->v / 16.0), "q", json_plain_number(f->q), "texel",
                     state->texture.enabled ? json_color(trace->texel, 4) : NULL);
}

/* The values stand in the order of the stages that make them. */
static json_t *fragment_json(const ShotRequest *shot, size_t number, const Draw *draw,
                             const PixelTrace *trace) {
    static const char *const verdicts[] = {"written", "alpha_test", "dest_alpha_test",
                                           "depth_test"};
    return json_pack("{sI ss? so* si si ss  s{sosIsi} so*  so sI si so sb sb  s{sosI} so}", "draw",
                     (json_int_t)number, "name", draw->name, "step", shot_step_json(shot, draw),
                     "id", (int)draw->id, "layer", draw->layer, "result", verdicts[trace->verdict],
                     "interpolated", "color", json_color(trace->fragment.color, 4), "z",
                     (json_int_t)trace->fragment.z, "fog", trace->fragment.fog, "texture",
                     state_is_textured(&draw->state) ? texture_json(trace, &draw->state) : NULL,
                     "shaded", json_color(trace->shaded, 4), "z", (json_int_t)trace->z, "fog",
                     trace->fog, "fogged", json_color(trace->fogged, 4), "passed_alpha",
                     trace->passed_alpha, "wrote_z", trace->wrote_z, "before", "color",
                     json_color(trace->color_before, 4), "z", (json_int_t)trace->z_before, "color",
                     json_color(trace->color_after, 4));
}

typedef struct {
    ShotRequest *shot;
    int x, y;
    json_t *fragments;
} Pixel;

static uint32_t word_of(const Pixel *p, Canvas *canvas, Plane plane) {
    return image_at(canvas_read(canvas, plane, p->shot->call->error), p->x, p->y);
}

static bool send_pixel(const Pixel *p, Canvas *canvas) {
    const uint32_t tag = word_of(p, canvas, PLANE_TAG);
    return reply_json(p->shot->call->reply,
                      json_pack("{sisi so so sI si si sO}", "x", p->x, "y", p->y, "clear",
                                json_color(p->shot->head.list->passes.items[0].clear_color, 4),
                                "color", json_color(word_of(p, canvas, PLANE_COLOR), 4), "depth",
                                (json_int_t)word_of(p, canvas, PLANE_DEPTH), "fog",
                                (int)(tag & 255), "id", (int)(tag >> 8), "fragments",
                                p->fragments));
}

static void add_fragment(void *context, size_t number, const Draw *draw, const PixelTrace *trace) {
    const Pixel *p = context;
    if (json_array_size(p->fragments) <= LIMIT_PIXEL_FRAGMENTS)
        json_array_append_new(p->fragments, fragment_json(p->shot, number, draw, trace));
}

static bool trace_plainly(Pixel *p) {
    const Call *call = p->shot->call;
    Canvas *canvas = reference_open(&(PixelProbe){p->x, p->y, add_fragment, p});
    const bool ok =
        (canvas || error_no_memory(call->error)) &&
        canvas_draw(canvas, p->shot->head.list, &(DrawOptions){true, true}, call->error) &&
        (json_array_size(p->fragments) <= LIMIT_PIXEL_FRAGMENTS ||
         fail_too_many_fragments(call->error)) &&
        send_pixel(p, canvas);
    canvas_close(canvas);
    return ok;
}

/* What is no fragment of a draw has a fragment's members all the same, so that a program which
 * knows only those can read it. Its `draw` is how many came before it. */
static json_t *passage_json(const ShotRequest *shot, const char *name, size_t draws, int steps_back,
                            uint32_t before, uint32_t color) {
    const PixelTrace trace = {
        {.color = color, .fog = 255}, .shaded = color,        .fog = 255,          .fogged = color,
        .passed_alpha = true,         .color_before = before, .color_after = color};
    json_t *json =
        fragment_json(shot, draws, &(Draw){.name = name, .steps_back = steps_back}, &trace);
    json_object_set_new(json, "kind", json_string(name));
    return json;
}

static json_t *moment_json(const ShotRequest *shot, const Moment *m) {
    const MemoryOp *op = m->op;
    const bool is_draw = op->kind == OP_DRAW;
    json_t *json = is_draw
                       ? fragment_json(shot, m->number, &op->draw.draw, &m->trace)
                       : passage_json(shot, event_kind_names[op->kind], m->number, op->steps_back,
                                      m->trace.color_after, m->trace.color_after);
    json_object_update_new(
        json, json_pack("{ssss*so*sos[ii]}", "kind", event_kind_names[op->kind], "role",
                        is_draw ? op_role(op) : NULL, "event",
                        dump_of(shot->map) ? json_integer(op->event) : NULL, "buffer",
                        layout_named_json(is_draw               ? &op->draw.frame
                                          : op->kind == OP_COPY ? &op->copy.to
                                                                : &op->transfer.layout),
                        "at", m->x, m->y));
    return json;
}

static json_t *moments_json(const ShotRequest *shot, const CircuitHistory *c) {
    json_t *all = json_array();
    for (size_t i = 0; i < c->moments.count; i++)
        json_array_append_new(all, moment_json(shot, &c->moments.items[i]));
    return all;
}

/* The heavier one's fragments come before the merge, and so are not given again. */
static json_t *circuits_json(const ShotRequest *shot, const Display *display, const PixelHistory *h,
                             const CircuitHistory *heavier) {
    json_t *all = json_array();
    for (int i = 0; i < 2; i++) {
        const CircuitHistory *c = i ? &h->back : &h->front;
        if (c->is_on)
            json_array_append_new(
                all, json_pack(
                         "{sisisos[ii]soso*}", "circuit", i + 1, "weight",
                         i ? 255 - (h->front.is_on ? (int)h->weight : 0) : (int)h->weight, "buffer",
                         layout_named_json(i ? &display->back.layout : &display->front.layout),
                         "at", c->x, c->y, "color", json_color(c->color, 4), "fragments",
                         c == heavier ? NULL : moments_json(shot, c)));
    }
    return all;
}

/* The display has the last word if it mixes, or if nothing else accounts for the colour. */
static void list_history(Pixel *p, const Display *display, const PixelHistory *h, uint32_t color) {
    const CircuitHistory *heavier =
        h->front.is_on && (h->weight >= 128 || !h->back.is_on) ? &h->front : &h->back;
    const Moment *last =
        heavier->moments.count ? &heavier->moments.items[heavier->moments.count - 1] : NULL;
    const bool mixes = h->front.is_on && (h->back.is_on || display->weight != 255);
    json_decref(p->fragments);
    p->fragments = moments_json(p->shot, heavier);
    if (!mixes && (!last || !((last->trace.color_after ^ color) & 0xffffff)))
        return;
    json_t *json = passage_json(p->shot, mixes ? "merge" : "display",
                                drawlist_draw_count(p->shot->head.list), 0, heavier->color, color);
    json_object_set_new(json, "circuits", circuits_json(p->shot, display, h, heavier));
    json_array_append_new(p->fragments, json);
}

/* The frame is drawn by the software back end, and the watched pixels by the reference. */
static bool trace_followed(Pixel *p, const MemoryFrame *frame) {
    ShotRequest *shot = p->shot;
    Call *call = shot->call;
    PooledCanvas *soft = shot->backend == BACKEND_SOFT
                             ? NULL
                             : canvas_pool_borrow(call->api->canvases, BACKEND_SOFT, call->error);
    Canvas *canvas = shot->backend == BACKEND_SOFT ? shot->head.canvas : soft ? soft->canvas : NULL;
    PixelHistory history = {0};
    bool ok =
        canvas && history_trace(&history, frame, shot->head.list, canvas, p->x, p->y, call->error);
    if (ok)
        list_history(p, &frame->display, &history, word_of(p, canvas, PLANE_COLOR));
    ok = ok && send_pixel(p, canvas);
    history_free(&history);
    canvas_pool_return(call->api->canvases, soft);
    return ok;
}

static bool answer_pixel(ShotRequest *shot) {
    View *view = &shot->view;
    Pixel p = {shot, get_int(&shot->fields, "x", 0, view->width - 1, 0)};
    p.y = get_int(&shot->fields, "y", 0, view->height - 1, 0);
    if (!field_ok(&shot->fields))
        return false;
    if (shot_request_is_cached(shot, false))
        return true;
    view->is_traced = true;
    view->is_only_drawn = map_has_memory(shot->map);
    if (!shot_request_play(shot, playhead_build))
        return false;
    MemoryFrame frame = {0};
    if (map_has_memory(shot->map))
        map_fill_frame(shot->map, view, &frame);
    p.fragments = json_array();
    const bool ok = frame.display.follows ? trace_followed(&p, &frame) : trace_plainly(&p);
    json_decref(p.fragments);
    memory_frame_free(&frame);
    return ok;
}

bool get_pixel(Call *call) {
    return shot_request_run(call, FIELDS_MOMENT | FIELDS_OUTPUT | FIELDS_PIXEL, answer_pixel);
}
