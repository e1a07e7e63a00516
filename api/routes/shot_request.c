#include "api/routes/shot_request.h"

#include "api/cache/url_cache.h"
#include "api/conditions.h"
#include "api/request_fields.h"
#include "engine/input/names.h"
#include "engine/kinds/dump/dump.h"
#include "engine/map/own_fields.h"
#include "render/support/clock.h"

#include <stdio.h>

/* A camera's fields stand in `camera`, or beside the others as they do in a query. */
static void read_camera(View *view, const Field *fields) {
    Field camera = field_at(fields, "camera");
    bool is_beside =
        field_has(fields, "eye") || field_has(fields, "target") || field_has(fields, "up");
    view->fov = (float)json_number_value(json_object_get(view->fields, "fov"));
    view->has_camera = is_beside || json_is_object(camera.json);
    if (!view->has_camera) {
        view->camera_name = get_string(&camera, NULL, NULL);
        return;
    }
    if (is_beside && camera.json)
        field_fail(&camera, NULL, "give either this, or eye and target");
    const Field *object = is_beside ? fields : &camera;
    field_is_object(object, "eye target", is_beside ? NULL : "up fov");
    Camera *c = &view->camera;
    get_floats(object, "eye", 3, c->eye);
    get_floats(object, "target", 3, c->target);
    get_floats(object, "up", 3, c->up);
    c->fov = (float)get_number(object, "fov", CAMERA_MIN_FOV, CAMERA_MAX_FOV,
                               view->fov > 0 ? view->fov : CAMERA_DEFAULT_FOV);
    view->fov = 0;
    if (c->eye[0] == c->target[0] && c->eye[1] == c->target[1] && c->eye[2] == c->target[2])
        field_fail(object, "target", "it is where the eye is, so the camera looks nowhere");
}

static void read_switches(View *view, const Field *fields) {
    Field off = field_at(fields, "off");
    json_t *names = read_names(&off, NULL);
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        off.json = json_string(json_object_iter_key(at));
        view->off[get_choice(&off, NULL, switch_names, 0)] = true;
        json_decref(off.json);
    }
    json_decref(names);
}

static void read_view(View *view, const Field *fields) {
    field_allocated(fields, (view->fields = json_object()) != NULL);
    shot_fields_read(fields, FIELDS_VIEW | FIELDS_BACKEND | FIELDS_MOMENT | FIELDS_OUTPUT,
                     view->fields);
    view->step = (int)json_whole(view->fields, "step");
    view->width = (int)json_whole(view->fields, "width");
    view->height = (int)json_whole(view->fields, "height");
    view->aspect = json_number_value(json_object_get(view->fields, "aspect"));
    view->has_upto = field_has(fields, "upto");
    view->upto = (size_t)json_whole(view->fields, "upto");
    view->has_event = field_has(fields, "event");
    view->event = (uint32_t)json_whole(view->fields, "event");
    view->is_unfollowed = json_is_false(json_object_get(view->fields, "follow"));
    read_camera(view, fields);
    read_switches(view, fields);
}

static bool find_map(ShotRequest *shot) {
    Error *error = shot->call->error;
    json_t *map = field_at(&shot->fields, "map").json;
    shot->map_name = json_string_value(map);
    if (shot->map_name)
        shot->map = registry_get(shot->call->api->maps, shot->map_name, error);
    else if (!json_is_object(map))
        field_fail(&shot->fields, "map", "expected a map's name, or a whole map");
    else if (!(shot->map = map_load_json(map, error)))
        error_prefix(error, "map");
    return shot->map != NULL;
}

bool shot_request_open(ShotRequest *shot, Call *call, Field given, FieldGroup groups) {
    *shot = (ShotRequest){call, given, .started = clock_ms()};
    const Field *fields = &shot->fields;
    groups |= FIELDS_MAP | FIELDS_USUAL;
    field_is_object(fields, shot_field_names(groups, true).text,
                    shot_field_names(groups, false).text);
    read_view(&shot->view, fields);
    shot->view.pool = canvas_pool_threads(call->api->canvases);
    shot->backend = shot_field_choice(shot->view.fields, "backend");
    shot->buffer = shot_field_choice(shot->view.fields, "buffer");
    shot->format = shot_field_choice(shot->view.fields, "format");
    if (!field_ok(fields) || !find_map(shot))
        return false;
    own_fields_read(&shot->map, fields, &shot->view);
    Field hide = field_at(fields, "hide");
    shot->view.hide = hidden_read(&hide, map_info(shot->map)->hideable);
    Field animation = field_at(fields, "animation");
    shot->view.animations = animations_read(&animation, map_info(shot->map)->animations);
    shot->load_ms = clock_ms() - shot->started;
    return field_ok(fields) && map_check_view(shot->map, &shot->view, shot->call->error);
}

static json_t *vector_json(const float v[3]) {
    return json_pack("[ooo]", json_plain_number(v[0]), json_plain_number(v[1]),
                     json_plain_number(v[2]));
}

json_t *camera_json(const Camera *c) {
    return json_pack("{sosososo}", "eye", vector_json(c->eye), "target", vector_json(c->target),
                     "up", vector_json(c->up), "fov", json_plain_number(c->fov));
}

/* Appends to an array that starts as NULL. */
static json_t *with_name(json_t *names, const char *name) {
    names = names ? names : json_array();
    json_array_append_new(names, json_string(name));
    return names;
}

/* One name stands alone. */
static json_t *animations_json(const View *view) {
    const size_t count = json_object_size(view->animations);
    return count > 1 ? json_keys(view->animations)
           : count   ? json_string(json_object_iter_key(json_object_iter(view->animations)))
                     : NULL;
}

/* The fields as they were read, but for those that the map has a say in. */
static json_t *canonical_request(const ShotRequest *shot) {
    const View *view = &shot->view;
    json_t *off = NULL, *values = json_copy(view->fields);
    for (Switch s = 0; s < OFF_COUNT; s++)
        off = view->off[s] ? with_name(off, switch_names[s]) : off;
    json_object_del(values, "fov");
    json_object_update_new(
        values, json_pack("{ss* si so* so* so* si si sf so* so*}", "map", shot->map_name, "step",
                          view->step, "camera",
                          view->has_camera    ? camera_json(&view->camera)
                          : view->camera_name ? json_string(view->camera_name)
                                              : NULL,
                          "fov", view->fov > 0 ? json_plain_number(view->fov) : NULL, "animation",
                          animations_json(view), "width", view->width, "height", view->height,
                          "aspect", view->aspect, "off", off, "hide", hidden_json(view->hide)));
    json_t *request = values ? shot_fields_pick(values, FIELDS_CANONICAL) : NULL;
    json_decref(values);
    return request;
}

json_t *shot_step_json(const ShotRequest *shot, const Draw *draw) {
    return dump_of(shot->map) ? json_integer(shot->view.step - draw->steps_back) : NULL;
}

json_t *shot_objects_json(const ShotRequest *shot) {
    json_t *objects = objects_json(shot->map);
    const DrawList *list = shot->head.list;
    View traced = shot->view;
    traced.is_traced = true;
    const int first = traced.is_unfollowed ? traced.step : map_first_step(shot->map, &traced);
    for (size_t i = 0; first < shot->view.step && i < json_array_size(objects); i++)
        json_object_set_new(json_array_get(objects, i), "step", json_integer(first));
    for (size_t i = 0, last = DUMP_IDS_IN_A_STEP; dump_of(shot->map) && i < list->draws.count;
         i++) {
        const Draw *draw = &list->draws.items[i];
        if (draw->id > last)
            json_array_append_new(objects,
                                  json_pack("{sIssso}", "id", (json_int_t)(last = draw->id), "name",
                                            draw->name, "step", shot_step_json(shot, draw)));
    }
    return objects;
}

json_t *shot_request_identity(const ShotRequest *shot) {
    const MapInfo *info = map_info(shot->map);
    return json_pack("{soss+siss*}", "request", canonical_request(shot), "map",
                     "sha256:", info->hash.hex, "revision", RENDER_REVISION, "importer",
                     map_importer(info));
}

bool shot_request_is_cached(ShotRequest *shot, bool weak) {
    const Request *request = shot->call->request;
    Buffer key = {0};
    buffer_printf(&key, "%s %s", REFSHOT_VERSION, request->path);
    json_append_new(&key, shot_request_identity(shot), 0);
    shot_fields_read(&shot->fields, FIELDS_PIXEL | FIELDS_RANGE, shot->view.fields);
    json_append_new(&key, shot_fields_pick(shot->view.fields, ~(FIELDS_CANONICAL | FIELDS_BACKEND)),
                    0);
    if (shot->own_fields)
        json_append_new(&key, json_incref(shot->own_fields), JSON_SORT_KEYS);
    char tag[40];
    Reply *reply = shot->call->reply;
    shot->key = hash_of(buffer_bytes(&key));
    snprintf(tag, sizeof tag, "%.32s", shot->key.hex);
    reply->headers.failed |= key.failed;
    buffer_free(&key);
    Error error;
    if (!conditions_for_reading(request, tag, weak, reply, &error))
        return !field_fail_with(&shot->fields, NULL, &error);
    /* No back end stands in for another, even from the cache. */
    shot->key.hex[0] = (char)('0' + shot->backend);
    shot->may_be_kept = !weak && !request->wants_fresh;
    if (reply->status == 304 || !shot->may_be_kept)
        return reply->status == 304;
    Api *api = shot->call->api;
    const bool is_kept = reply_cache_get(api->replies, &shot->key, reply);
    ++*(is_kept ? &api->shot_hits : &api->shot_misses);
    return is_kept;
}

bool shot_request_borrow(ShotRequest *shot) {
    Call *call = shot->call;
    if (!(shot->pooled = canvas_pool_borrow(call->api->canvases, shot->backend, call->error)))
        return false;
    Playhead *head = &shot->head;
    *head = (Playhead){
        call->api->timeline, shot->map,     shot->pooled->canvas, backend_names[shot->backend],
        &shot->pooled->list, head->options, head->last_step};
    return true;
}

bool shot_request_play(ShotRequest *shot, bool (*play)(Playhead *, const View *, Error *)) {
    Call *call = shot->call;
    double start = clock_ms();
    if (!shot->pooled && !shot_request_borrow(shot))
        return false;
    bool ok = play(&shot->head, &shot->view, call->error);
    shot->draw_ms += clock_ms() - start;
    return ok;
}

/* Milliseconds by stage, when it has taken `total` in all. */
static void split_time(const ShotRequest *shot, double total, double stages[STAGE_COUNT]) {
    stages[STAGE_LOAD] = shot->load_ms;
    stages[STAGE_BUILD] = shot->head.build_ms;
    stages[STAGE_DRAW] = shot->draw_ms - shot->head.build_ms;
    stages[STAGE_ENCODE] = total - shot->load_ms - shot->draw_ms;
}

json_t *shot_request_timings(const ShotRequest *shot) {
    double total = clock_ms() - shot->started, stages[STAGE_COUNT];
    split_time(shot, total, stages);
    return json_pack("{sfsfsfsfsf}", "load", stages[STAGE_LOAD], "build", stages[STAGE_BUILD],
                     "draw", stages[STAGE_DRAW], "encode", stages[STAGE_ENCODE], "total", total);
}

static void add_timings(const ShotRequest *shot) {
    Reply *reply = shot->call->reply;
    json_t *timings = shot_request_timings(shot);
    Buffer text = {0};
    for (void *at = json_object_iter(timings); at; at = json_object_iter_next(timings, at))
        buffer_printf(&text, "%s%s;dur=%.3f", text.size ? ", " : "", json_object_iter_key(at),
                      json_real_value(json_object_iter_value(at)));
    if (text.size)
        reply_header(reply, "Server-Timing", "%s", (const char *)text.data);
    buffer_free(&text);
    json_decref(timings);
}

static void add_headers(const ShotRequest *shot) {
    Reply *reply = shot->call->reply;
    const MapInfo *info = map_info(shot->map);
    reply_header(reply, "Cache-Control", "no-cache");
    reply_header(reply, "Refshot-Revision", "%d", RENDER_REVISION);
    reply_header(reply, "Refshot-Map", "sha256:%s", info->hash.hex);
    reply_header(reply, "Refshot-Size", "%dx%d", shot->view.width, shot->view.height);
    reply_header(reply, "Refshot-Frames-Drawn", "%d", shot->head.frames_drawn);
    json_t *warnings = map_warnings(shot->map, &shot->view);
    reply_header(reply, "Refshot-Warnings", "%zu", json_array_size(warnings));
    json_decref(warnings);
}

void shot_request_close(ShotRequest *shot) {
    double stages[STAGE_COUNT];
    split_time(shot, clock_ms() - shot->started, stages);
    for (Stage stage = STAGE_LOAD; shot->pooled && stage < STAGE_COUNT; stage++)
        metrics_time_stage(shot->call->api->metrics, stage, stages[stage]);
    playhead_finish(&shot->head);
    if (shot->pooled)
        canvas_pool_return(shot->call->api->canvases, shot->pooled);
    map_release(shot->map);
    json_decref(shot->view.hide);
    json_decref(shot->view.animations);
    json_decref(shot->view.fields);
}

bool shot_request_run(Call *call, FieldGroup groups, bool (*answer)(ShotRequest *shot)) {
    return shot_request_run_on(call, call->fields, groups, answer);
}

bool shot_request_run_on(Call *call, Field fields, FieldGroup groups,
                         bool (*answer)(ShotRequest *shot)) {
    ShotRequest shot;
    bool ok = shot_request_open(&shot, call, fields, groups);
    shot.own_fields = fields.json == call->fields.json ? NULL : call->fields.json;
    ok = ok && answer(&shot) && field_ok(&shot.fields);
    if (ok && shot.may_be_kept && !call->reply->shared)
        reply_cache_put(call->api->replies, &shot.key, call->reply);
    if (ok) {
        add_headers(&shot);
        if (call->reply->shared)
            url_cache_keep(call, shot.map);
        add_timings(&shot);
    }
    shot_request_close(&shot);
    return ok;
}
