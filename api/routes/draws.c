/* /v1/view and /v1/draws: what a shot is made of, without its pixels or its geometry. */
#include "api/routes/shot_request.h"
#include "engine/kinds/draw/in_memory.h"
#include "engine/kinds/draw/state_json.h"
#include "engine/kinds/dump/events/describe.h"
#include "render/support/integer.h"

#include <stdlib.h>

enum { MOST_LISTED_DRAWS = 100000 };

static bool answer_view(ShotRequest *shot) {
    const MapInfo *info = map_info(shot->map);
    Camera c = {0};
    if (info->find_camera && !info->find_camera(shot->map, &shot->view, &c))
        return error_no_memory(shot->call->error);
    json_t *view = shot_request_identity(shot);
    json_object_set_new(view, "camera", info->find_camera ? camera_json(&c) : json_null());
    json_object_set_new(view, "warnings", map_warnings(shot->map, &shot->view));
    return reply_json(shot->call->reply, view);
}

bool get_view(Call *call) {
    return shot_request_run(call, FIELDS_MOMENT, answer_view);
}

/* The pixels of its buffer that lie within the draw's vertices and its scissor. */
static Rect box_of(const Draw *draw, const Vertex *vertices, const uint32_t *indices) {
    Rect span = {INT32_MAX / 2, INT32_MAX / 2, INT32_MIN / 2, INT32_MIN / 2};
    /* Unlike an area's, the far ends of points and lines are drawn. */
    const int end = draw->prim < PRIM_TRIANGLES;
    for (uint32_t i = draw->first; i < draw->first + draw->count; i++) {
        const Vertex *v = &vertices[draw->indexed ? indices[i] : i];
        span = (Rect){min_int(span.x0, v->x >> 4), min_int(span.y0, v->y >> 4),
                      max_int(span.x1, ((v->x + 15) >> 4) + end),
                      max_int(span.y1, ((v->y + 15) >> 4) + end)};
    }
    return rect_intersect(span, draw->state.scissor);
}

typedef struct {
    json_t *draws, *states;
    json_t *numbers; /* of the states, by their text */
    bool failed;
} DrawListing;

/* Most draws share their state with many others, so each is listed once. Releases the state. */
static json_t *number_of_state(DrawListing *listing, json_t *json) {
    Buffer text = {0};
    json_append_new(&text, json_incref(json), 0);
    const char *key = text.failed ? NULL : (const char *)text.data;
    if (key && !json_object_get(listing->numbers, key)) {
        json_object_set_new(listing->numbers, key,
                            json_integer((json_int_t)json_array_size(listing->states)));
        listing->failed |= json_array_append(listing->states, json) != 0;
    }
    json_t *number = key ? json_object_get(listing->numbers, key) : NULL;
    buffer_free(&text);
    json_decref(json);
    return number;
}

/* Returns its JSON, which the listing owns. */
static json_t *add_draw(DrawListing *listing, const Draw *draw, bool is_off_screen, Rect box,
                        json_t *state) {
    json_t *json = json_pack("{ss? si si ss sI sb so sO}", "name", draw->name, "id", (int)draw->id,
                             "layer", draw->layer, "prim", prim_names[draw->prim], "primitives",
                             (json_int_t)draw_primitive_count(draw), "off_screen", is_off_screen,
                             "box", json_rect(box), "state", number_of_state(listing, state));
    listing->failed |= json_array_append_new(listing->draws, json) != 0;
    return listing->failed ? NULL : json;
}

static bool has_room(const DrawListing *listing) {
    return json_array_size(listing->draws) < MOST_LISTED_DRAWS;
}

static void add_pass(DrawListing *listing, const DrawList *list, const Pass *pass) {
    const Surface *target = &list->surfaces.items[pass->color];
    for (uint32_t i = 0; !pass->internal && i < pass->draw_count && has_room(listing); i++) {
        const Draw *draw = &list->draws.items[pass->first_draw + i];
        const Surface *texture = &list->surfaces.items[draw->state.texture.surface];
        json_t *state = json_object();
        state_write(&draw->state, state);
        json_object_set_new(json_object_get(state, "texture"), "size",
                            json_pack("[ii]", texture->width, texture->height));
        add_draw(listing, draw, pass->color != SURFACE_COLOR,
                 rect_intersect(box_of(draw, list->vertices.items, list->indices.items),
                                (Rect){0, 0, target->width, target->height}),
                 state);
    }
}

/* Unless it is followed, only the shown buffer itself is on screen. */
static Placement placement_of(const MemoryFrame *frame, const Placement *all, size_t op,
                              const DrawList *list) {
    return frame->display.follows
               ? all[op]
               : (Placement){{1, 1},
                             {-list->shown_x, -list->shown_y},
                             .is_seen = circuit_shows(display_main(&frame->display),
                                                      &frame->ops.items[op].draw.frame)};
}

/* The list has these draws cut up and without their buffers, so they are taken from the map. */
static void add_in_memory(DrawListing *listing, ShotRequest *shot) {
    const DrawList *list = shot->head.list;
    MemoryFrame frame = {0};
    shot->view.is_traced = true;
    map_fill_frame(shot->map, &shot->view, &frame);
    Placement *placements = frame.failed ? NULL : placements_find(&frame);
    listing->failed |= !placements;
    for (size_t i = 0; placements && i < frame.ops.count && has_room(listing); i++) {
        const MemoryDraw *op = &frame.ops.items[i].draw;
        if (frame.ops.items[i].kind != OP_DRAW)
            continue;
        const Placement place = placement_of(&frame, placements, i, list);
        const Rect box =
            rect_intersect(box_of(&op->draw, frame.vertices.items, frame.indices.items),
                           (Rect){0, 0, MEMORY_SIDE, MEMORY_SIDE});
        json_t *state = json_object();
        state_write(&op->draw.state, state);
        memory_write_buffers(op, state);
        json_t *json =
            add_draw(listing, &op->draw, !place.is_seen,
                     place.is_seen ? rect_intersect(placement_box(&place, box),
                                                    (Rect){0, 0, list->width, list->height})
                                   : box,
                     state);
        json_object_update_new(
            json, json_pack("{so*ss*}", "step", shot_step_json(shot, &op->draw), "role",
                            frame.display.follows ? op_role(&frame.ops.items[i]) : NULL));
    }
    free(placements);
    memory_frame_free(&frame);
}

static bool answer_draws(ShotRequest *shot) {
    if (shot_request_is_cached(shot, false))
        return true;
    if (!shot_request_play(shot, playhead_build))
        return false;
    const DrawList *list = shot->head.list;
    const MapInfo *info = map_info(shot->map);
    DrawListing listing = {json_array(), json_array(), json_object()};
    if (map_has_memory(shot->map))
        add_in_memory(&listing, shot);
    for (size_t p = 0; !map_has_memory(shot->map) && p < list->passes.count; p++)
        add_pass(&listing, list, &list->passes.items[p]);
    json_decref(listing.numbers);
    reply_json(shot->call->reply,
               json_pack("{sIsoso sososo}", "count", (json_int_t)drawlist_draw_count(list), "draws",
                         listing.draws, "states", listing.states, "objects",
                         shot_objects_json(shot), "layers", json_deep_copy(info->layers),
                         "warnings", map_warnings(shot->map, &shot->view)));
    return !listing.failed || error_no_memory(shot->call->error);
}

bool get_draws(Call *call) {
    return shot_request_run(call, FIELDS_MOMENT, answer_draws);
}
