/* /v1/drawlist and /v1/pixel: why a shot is as it is. */
#include "api/routes/shot_request.h"
#include "engine/kinds/draw/export.h"
#include "render/reference/reference.h"

static bool answer_drawlist(ShotRequest *shot) {
    if (shot_request_is_cached(shot, false))
        return true;
    if (!shot_request_play(shot, playhead_build))
        return false;
    reply_header(shot->call->reply, "Content-Type", "application/json");
    if (!map_has_memory(shot->map)) {
        draw_export(shot->head.list, &shot->call->reply->body);
        return true;
    }
    MemoryFrame frame = {0};
    shot->view.is_traced = true;
    map_fill_frame(shot->map, &shot->view, &frame);
    draw_export_in_memory(shot->head.list, &frame, &shot->call->reply->body);
    memory_frame_free(&frame);
    return true;
}

bool get_drawlist(Call *call) {
    return shot_request_run(call, FIELDS_MOMENT | FIELDS_OUTPUT, answer_drawlist);
}

static json_t *texture_json(const PixelTrace *trace, const DrawState *state) {
    const Fragment *f = &trace->fragment;
    return json_pack("{sosososo*}", "u", json_plain_number(f->u / 16.0), "v",
                     json_plain_number(f->v / 16.0), "q", json_plain_number(f->q), "texel",
                     state->texture.enabled ? json_color(trace->texel, 4) : NULL);
}

/* The values stand in the order of the stages that make them. */
static void add_fragment(void *fragments, size_t number, const Draw *draw,
                         const PixelTrace *trace) {
    static const char *const verdicts[] = {"written", "alpha_test", "dest_alpha_test",
                                           "depth_test"};
    if (json_array_size(fragments) > LIMIT_PIXEL_FRAGMENTS)
        return;
    json_array_append_new(
        fragments,
        json_pack("{sI ss? si si ss  s{sosIsi} so*  so sI si so sb sb  s{sosI} so}", "draw",
                  (json_int_t)number, "name", draw->name, "id", (int)draw->id, "layer", draw->layer,
                  "result", verdicts[trace->verdict], "interpolated", "color",
                  json_color(trace->fragment.color, 4), "z", (json_int_t)trace->fragment.z, "fog",
                  trace->fragment.fog, "texture",
                  state_is_textured(&draw->state) ? texture_json(trace, &draw->state) : NULL,
                  "shaded", json_color(trace->shaded, 4), "z", (json_int_t)trace->z, "fog",
                  trace->fog, "fogged", json_color(trace->fogged, 4), "passed_alpha",
                  trace->passed_alpha, "wrote_z", trace->wrote_z, "before", "color",
                  json_color(trace->color_before, 4), "z", (json_int_t)trace->z_before, "color",
                  json_color(trace->color_after, 4)));
}

static bool trace_pixel(ShotRequest *shot, const PixelProbe *probe, Canvas *canvas) {
    Error *error = shot->call->error;
    const DrawList *list = shot->head.list;
    DrawOptions options = {true, true, shot->call->request->deadline};
    if (!canvas_draw(canvas, list, &options, error))
        return false;
    if (json_array_size(probe->context) > LIMIT_PIXEL_FRAGMENTS)
        return FAIL(error, ERROR_TOO_LARGE,
                    "over %d fragments cover this pixel; narrow it with upto or hide",
                    LIMIT_PIXEL_FRAGMENTS);
    uint32_t words[PLANE_COUNT];
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        words[plane] = canvas_read(canvas, plane, error)->pixels[probe->y * list->width + probe->x];
    return reply_json(shot->call->reply,
                      json_pack("{sisi so so sI si si sO}", "x", probe->x, "y", probe->y, "clear",
                                json_color(list->passes.items[0].clear_color, 4), "color",
                                json_color(words[PLANE_COLOR], 4), "depth",
                                (json_int_t)words[PLANE_DEPTH], "fog",
                                (int)(words[PLANE_TAG] & 255), "id", (int)(words[PLANE_TAG] >> 8),
                                "fragments", probe->context));
}

static bool answer_pixel(ShotRequest *shot) {
    PixelProbe probe = {.report = add_fragment};
    probe.x = get_int(&shot->fields, "x", 0, shot->view.width - 1, 0);
    probe.y = get_int(&shot->fields, "y", 0, shot->view.height - 1, 0);
    if (!field_ok(&shot->fields))
        return false;
    if (shot_request_is_cached(shot, false))
        return true;
    if (!shot_request_play(shot, playhead_build))
        return false;
    probe.context = json_array();
    Canvas *canvas = reference_open(&probe);
    bool ok = canvas ? trace_pixel(shot, &probe, canvas) : error_no_memory(shot->call->error);
    canvas_close(canvas);
    json_decref(probe.context);
    return ok;
}

bool get_pixel(Call *call) {
    return shot_request_run(call, FIELDS_MOMENT | FIELDS_OUTPUT | FIELDS_PIXEL, answer_pixel);
}
