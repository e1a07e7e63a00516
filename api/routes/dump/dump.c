#include "api/routes/dump/dump.h"

typedef struct {
    Call call;
    bool (*answer)(ShotRequest *shot);
} DumpCall;

static bool answer_for_dump(ShotRequest *shot) {
    if (!dump_of(shot->map))
        return FAIL(shot->call->error, ERROR_INVALID,
                    "map: this route is for a GS dump, and this is a %s map",
                    map_info(shot->map)->kind);
    return shot_request_is_cached(shot, false) || ((DumpCall *)shot->call)->answer(shot);
}

bool dump_route_run(Call *call, const char *required, const char *optional,
                    bool (*answer)(ShotRequest *shot)) {
    if (!field_is_object(&call->fields, required, optional))
        return false;
    const json_t *given = call->fields.json;
    Field view = call->fields;
    view.json = json_pack("{sOsO*sO*}", "map", json_object_get(given, "map"), "step",
                          json_object_get(given, "step"), "event", json_object_get(given, "event"));
    const bool ok =
        field_allocated(&view, view.json != NULL) &&
        shot_request_run_on(&(DumpCall){*call, answer}.call, view, FIELDS_MOMENT, answer_for_dump);
    json_decref(view.json);
    return ok;
}

bool with_events(ShotRequest *shot, bool (*answer)(ShotRequest *shot, StepEvents *all)) {
    StepEvents all;
    const bool ok =
        events_find(&all, dump_of(shot->map), &shot->view, shot->call->error) && answer(shot, &all);
    events_free(&all);
    return ok;
}

const Event *draw_asked_for(const ShotRequest *shot, const StepEvents *all) {
    const int number = get_int(&shot->call->fields, "draw", 0, INT32_MAX, 0);
    return field_ok(&shot->fields) ? events_draw(all, (uint32_t)number, shot->call->error) : NULL;
}

bool play_events(ShotRequest *shot, uint32_t count) {
    shot->view.has_event = true;
    shot->view.event = count;
    return shot_request_play(shot, playhead_draw);
}
