/* /v1/view and /v1/draws: what a shot is made of, without its pixels or its geometry. */
#include "api/shot_request.h"
#include "engine/draw/state_json.h"
#include "render/support/integer.h"

enum { MOST_LISTED_DRAWS = 100000 };

static json_t *vector_json(const float v[3]) {
    return json_pack("[ooo]", json_plain_number(v[0]), json_plain_number(v[1]),
                     json_plain_number(v[2]));
}

static bool answer_view(ShotRequest *shot) {
    const MapInfo *info = map_info(shot->map);
    Camera c = {0};
    if (info->find_camera && !info->find_camera(shot->map, &shot->view, &c))
        return error_no_memory(shot->call->error);
    json_t *view = shot_request_identity(shot);
    json_object_set_new(view, "camera",
                        info->find_camera
                            ? json_pack("{sosososo}", "eye", vector_json(c.eye), "target",
                                        vector_json(c.target), "up", vector_json(c.up), "fov",
                                        json_plain_number(c.fov))
                            : json_null());
    return reply_json(shot->call->reply, view);
}

bool get_view(Call *call) {
    return shot_request_run(call, "", "step upto", answer_view);
}

/* The pixels of its target that lie within the draw's vertices and its scissor. */
static json_t *box_json(const DrawList *list, const Surface *target, const Draw *draw) {
    Rect span = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN}, scissor = draw->state.scissor;
    for (uint32_t i = draw->first; i < draw->first + draw->count; i++) {
        const Vertex *v = &list->vertices.items[draw->indexed ? list->indices.items[i] : i];
        span = (Rect){min_int(span.x0, v->x >> 4), min_int(span.y0, v->y >> 4),
                      max_int(span.x1, (v->x + 15) >> 4), max_int(span.y1, (v->y + 15) >> 4)};
    }
    /* Unlike an area's, the far ends of points and lines are drawn. */
    int end = draw->prim < PRIM_TRIANGLES;
    Rect box = {max_int(max_int(span.x0, scissor.x0), 0), max_int(max_int(span.y0, scissor.y0), 0),
                min_int(min_int(span.x1 + end, scissor.x1), target->width),
                min_int(min_int(span.y1 + end, scissor.y1), target->height)};
    return rect_is_empty(box)
               ? json_null()
               : json_pack("[iiii]", box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0);
}

typedef struct {
    json_t *draws, *states;
    json_t *numbers; /* of the states, by their text */
    bool failed;
} Outline;

/* Most draws share their state with many others, so each is listed once. */
static json_t *number_of_state(Outline *outline, const DrawList *list, const DrawState *state) {
    json_t *json = json_object();
    state_write(state, json);
    if (state->texture.enabled) {
        const Surface *texture = &list->surfaces.items[state->texture.surface];
        json_object_set_new(json_object_get(json, "texture"), "size",
                            json_pack("[ii]", texture->width, texture->height));
    }
    Buffer text = {0};
    json_append_new(&text, json_incref(json), 0);
    const char *key = text.failed ? NULL : (const char *)text.data;
    if (key && !json_object_get(outline->numbers, key)) {
        json_object_set_new(outline->numbers, key,
                            json_integer((json_int_t)json_array_size(outline->states)));
        outline->failed |= json_array_append(outline->states, json) != 0;
    }
    json_t *number = key ? json_object_get(outline->numbers, key) : NULL;
    buffer_free(&text);
    json_decref(json);
    return number;
}

static void add_draw(Outline *outline, const DrawList *list, const Pass *pass, const Draw *draw) {
    json_t *json = json_pack("{ss? si si ss sI sb so sO}", "name", draw->name, "id", (int)draw->id,
                             "layer", draw->layer, "prim", prim_names[draw->prim], "primitives",
                             (json_int_t)draw_primitive_count(draw), "off_screen",
                             pass->color != SURFACE_COLOR, "box",
                             box_json(list, &list->surfaces.items[pass->color], draw), "state",
                             number_of_state(outline, list, &draw->state));
    outline->failed |= json_array_append_new(outline->draws, json) != 0;
}

static bool answer_draws(ShotRequest *shot) {
    if (shot_request_is_cached(shot, false))
        return true;
    if (!shot_request_play(shot, playhead_build))
        return false;
    const DrawList *list = shot->head.list;
    const MapInfo *info = map_info(shot->map);
    Outline outline = {json_array(), json_array(), json_object()};
    for (size_t p = 0; p < list->passes.count; p++) {
        const Pass *pass = &list->passes.items[p];
        for (uint32_t i = 0; !pass->internal && i < pass->draw_count; i++)
            if (json_array_size(outline.draws) < MOST_LISTED_DRAWS)
                add_draw(&outline, list, pass, &list->draws.items[pass->first_draw + i]);
    }
    json_decref(outline.numbers);
    reply_json(shot->call->reply,
               json_pack("{sIsoso sososo}", "count", (json_int_t)drawlist_draw_count(list), "draws",
                         outline.draws, "states", outline.states, "objects",
                         objects_json(shot->map), "layers", json_deep_copy(info->layers),
                         "warnings", json_deep_copy(info->warnings)));
    return !outline.failed || error_no_memory(shot->call->error);
}

bool get_draws(Call *call) {
    return shot_request_run(call, "", "step upto", answer_draws);
}
