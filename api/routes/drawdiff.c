/* /v1/drawdiff: how what one map draws differs from what another does. */
#include "engine/diff/drawdiff.h"
#include "api/routes/shot_request.h"
#include "engine/diff/describe.h"
#include "engine/diff/trial.h"

#include <stdio.h>

#define OWN_KEYS                                                                                   \
    "step offset from details position_tolerance color_tolerance texel_tolerance z_tolerance"

/* So many steps are compared in one request; `next` says where to go on. */
enum { MOST_STEPS = 32 };

typedef struct {
    Call *call;
    ShotRequest sides[2];
    json_t *fields[2]; /* of those */
    Tolerances tolerances;
    bool has_details;
    int offset;
} Comparison;

/* Each side is a shot, with the call's other shot fields. */
static bool open_side(Comparison *c, int side) {
    static const char *const keys[] = {"a", "b"};
    Field fields = c->call->fields;
    fields.json = c->fields[side] = json_pack("{sO}", "map", field_at(&fields, keys[side]).json);
    FOR_EACH_SHOT_FIELD (field)
        if (field->group & (FIELDS_VIEW | FIELDS_PART) && field_has(&c->call->fields, field->name))
            json_object_set(fields.json, field->name, field_at(&c->call->fields, field->name).json);
    const bool ok = field_allocated(&fields, fields.json != NULL) &&
                    shot_request_open(&c->sides[side], c->call, fields, 0) &&
                    shot_request_borrow(&c->sides[side]);
    if (!ok)
        error_prefix(c->call->error, "%s", keys[side]);
    return ok;
}

static int steps_of(const Comparison *c, int side) {
    return map_info(c->sides[side].map)->steps;
}

static bool find_offset(Comparison *c) {
    const Field *fields = &c->call->fields;
    c->offset = get_int(fields, "offset", 1 - steps_of(c, 0), steps_of(c, 1) - 1, 0);
    return field_ok(fields) &&
           (field_has(fields, "offset") ||
            offset_find((const Map *[]){c->sides[0].map, c->sides[1].map},
                        (View[]){c->sides[0].view, c->sides[1].view}, &c->offset, c->call->error));
}

/* A dump's size may differ from step to step. */
static bool view_at(const Comparison *c, int side, int step, View *view) {
    *view = c->sides[side].view;
    view->step = step + side * c->offset;
    view->width = (int)json_whole(c->fields[side], "width");
    view->height = (int)json_whole(c->fields[side], "height");
    return map_check_view(c->sides[side].map, view, c->call->error);
}

/* NULL on failure. If nothing differs and it is the last, it also says whether the pictures do. */
static json_t *compare_step(Comparison *c, int step, bool is_last) {
    Error *error = c->call->error;
    StepDiff diff = {c->tolerances};
    View views[2];
    int64_t pixels = -1;
    bool ok =
        view_at(c, 0, step, &views[0]) && view_at(c, 1, step, &views[1]) &&
        step_diff_find(&diff, (Playhead *[]){&c->sides[0].head, &c->sides[1].head}, views, error);
    json_t *json = ok ? json_pack("{sisiso}", "offset", c->offset, "step", step, "differences",
                                  differences_json(&diff, c->has_details))
                      : NULL;
    if (json && c->has_details)
        json_object_set_new(json, "rows", rows_json(&diff));
    ok = ok && (json || error_no_memory(error));
    if (ok && is_last && !diff.differences.count && (ok = pictures_compare(&diff, &pixels, error)))
        json_object_set_new(json, "unexplained_pixels",
                            pixels < 0 ? json_null() : json_integer(pixels));
    step_diff_free(&diff);
    if (ok)
        return json;
    json_decref(json);
    return NULL;
}

/* 2 if a difference changes pixels, 1 if there is any, and otherwise 0. */
static int gravity_of(const json_t *result) {
    const json_t *first = json_array_get(json_object_get(result, "differences"), 0);
    return !first ? 0 : json_whole(first, "pixels") ? 2 : 1;
}

/* The first step in which a difference shows; or else the first that has any; or else the last. */
static bool compare_steps(Comparison *c) {
    const Field *fields = &c->call->fields;
    const int least = max_int(0, -c->offset),
              most = min_int(steps_of(c, 0), steps_of(c, 1) - c->offset) - 1,
              only = get_int(fields, "step", least, most, -1),
              first = only < 0 ? get_int(fields, "from", least, most, least) : only,
              last = only < 0 ? min_int(most, first + MOST_STEPS - 1) : only;
    json_t *chosen = NULL;
    int step = first;
    for (bool ok = field_ok(fields); ok && step <= last && gravity_of(chosen) < 2; step++) {
        json_t *result = compare_step(c, step, step == (only < 0 ? most : only));
        const bool is_better = !(ok = result != NULL) || gravity_of(result) > gravity_of(chosen) ||
                               !gravity_of(chosen);
        json_decref(is_better ? chosen : result);
        chosen = is_better ? result : chosen;
    }
    json_object_update_new(chosen, json_pack("{s[ii]s[ii]so}", "steps", least, most, "compared",
                                             first, step - 1, "next",
                                             only < 0 && gravity_of(chosen) < 2 && step <= most
                                                 ? json_integer(step)
                                                 : json_null()));
    return chosen && reply_json(c->call->reply, chosen);
}

bool get_drawdiff(Call *call) {
    const Field *fields = &call->fields, details = field_at(fields, "details");
    char keys[sizeof OWN_KEYS + sizeof shot_field_names(0, false).text];
    snprintf(keys, sizeof keys, OWN_KEYS " %s",
             shot_field_names(FIELDS_VIEW | FIELDS_PART, false).text);
    if (!field_is_object(fields, "a b", keys))
        return false;
    Comparison c = {call,
                    .tolerances = {get_number(fields, "position_tolerance", 0, 64, 0),
                                   get_number(fields, "color_tolerance", 0, 255, 0),
                                   get_number(fields, "texel_tolerance", 0, 2048, 0),
                                   get_number(fields, "z_tolerance", 0, UINT32_MAX, 0)},
                    get_switch(&details)};
    const bool ok = field_ok(fields) && open_side(&c, 0) && open_side(&c, 1) && find_offset(&c) &&
                    compare_steps(&c);
    for (int side = 0; side < 2; side++) {
        shot_request_close(&c.sides[side]);
        json_decref(c.fields[side]);
    }
    return ok;
}
