#include "api/check/check.h"

#include "api/check/edits.h"
#include "api/check/rules.h"
#include "api/check/verdict.h"
#include "engine/kinds/dump/dump.h"

void read_base64(const Field *parent, const char *key, Buffer *out) {
    const char *text = get_string(parent, key, NULL);
    Error error;
    if (text && !base64_decode(out, text, &error))
        field_fail_with(parent, key, &error);
}

static bool play(Check *check) {
    ShotRequest *shot = &check->shot;
    const Image *color = shot_request_play(shot, playhead_draw)
                             ? canvas_read(shot->head.canvas, PLANE_COLOR, shot->call->error)
                             : NULL;
    if (color)
        check->drawn = fingerprint_of((Bytes){(const uint8_t *)color->pixels, image_bytes(color)});
    return color != NULL;
}

static bool draw(Check *check, Call *call, const Field *fields, bool color_only) {
    ShotRequest *shot = &check->shot;
    if (!shot_request_open(shot, call, field_at(fields, "shot"), FIELDS_MOMENT))
        return false;
    shot->head.options.depth = shot->head.options.tags = !color_only;
    return play(check);
}

static void identify(Check *check) {
    const Bytes png = buffer_bytes(&check->actual.png);
    check->width = check->has_shot ? (unsigned)check->shot.view.width : png_side(png, 0);
    check->height = check->has_shot ? (unsigned)check->shot.view.height : png_side(png, 1);
    check->fingerprint = check->drawn;
    if (!check->has_image)
        return;
    const Fingerprint both[] = {fingerprint_of(png), check->drawn};
    check->fingerprint =
        check->has_shot ? fingerprint_of((Bytes){(const uint8_t *)both, sizeof both}) : both[0];
}

bool check_begin(Check *check, Call *call, const Field *fields, bool color_only) {
    check->has_shot = field_has(fields, "shot");
    check->has_image = field_has(fields, "image");
    if (!check->has_shot && !check->has_image)
        field_fail(fields, NULL, "a check needs a \"shot\", an \"image\" or both");
    read_base64(fields, "image", &check->actual.png);
    if (check->has_image && !png_is_file(buffer_bytes(&check->actual.png)))
        field_fail(fields, "image", "not a PNG");
    if (!field_ok(fields) || (check->has_shot && !draw(check, call, fields, color_only)))
        return false;
    identify(check);
    Field compare = field_at(fields, "compare");
    const Rules rules =
        rules_read(&compare, check->has_shot ? map_info(check->shot.map)->hideable : NULL);
    for (Guard guard = 0; check->has_image && guard < GUARD_ALPHA; guard++)
        if (rules.guarded >> guard & 1)
            field_fail(&compare, guard_names[guard],
                       "an image has no such buffer to guard; null undoes a default");
    return field_ok(fields);
}

static bool decode(Snapshot *snapshot, const char *what, Error *error) {
    bool ok = !snapshot->png.size || snapshot_decode(snapshot, error);
    if (!ok)
        error_prefix(error, "%s", what);
    return ok;
}

/* The smaller picture then stands for it in every report. An emulator's picture may hold the GS's
 * alpha, which is no part of what is seen. */
static bool prepare_screenshot(Snapshot *screenshot, const Image *shot, bool scales) {
    const int times = scales ? size_multiple(shot, screenshot->color) : 0;
    if (times) {
        Image *large = screenshot->color;
        screenshot->color = image_reduced(large, times);
        image_release(large);
        buffer_free(&screenshot->png);
    }
    return screenshot->color && snapshot_split_alpha(screenshot);
}

/* It lasts until the shot is next played. */
static bool draw_unfogged(Check *check, const Image **unfogged) {
    ShotRequest *shot = &check->shot;
    const Image *tags = check->expected.tags;
    uint32_t least = 255;
    for (int i = 0; i < tags->offsets[1]; i++)
        least &= tags->pixels[i];
    if (least == 255)
        return true;
    const bool was_off = shot->view.off[OFF_FOG];
    shot->view.off[OFF_FOG] = true;
    shot->head.steps_on_canvas = 0;
    if (shot_request_play(shot, playhead_draw))
        *unfogged = canvas_read(shot->head.canvas, PLANE_COLOR, shot->call->error);
    shot->view.off[OFF_FOG] = was_off;
    return *unfogged != NULL;
}

static bool compare_pictures(Check *check, json_t *compare, Error *error) {
    Field field = field_root(compare, &(Reader){error});
    const Rules rules = rules_read(&field, NULL);
    Findings f = {&check->expected, &check->actual, !check_takes_reference(check)};
    if (f.is_screenshot && !prepare_screenshot(&check->actual, check->expected.color, rules.scales))
        return error_no_memory(error);
    const Image *was = check->expected.color, *is = check->actual.color;
    Image *fine[2] = {NULL, NULL};
    Bytes files[2] = {buffer_bytes(&check->expected.png), buffer_bytes(&check->actual.png)};
    bool is_deep = png_is_deep(files[0]) && png_is_deep(files[1]), ok = field_ok(&field);
    for (int i = 0; ok && is_deep && i < 2; i++)
        ok = (fine[i] = png_decode_low_bytes(files[i], error)) != NULL;
    if (ok && (ok = comparison_begin(&f.comparison, was, is) || error_no_memory(error))) {
        rules_mask(compare, f.expected, f.actual, &f.comparison);
        comparison_run(&f.comparison, was, is, is_deep ? (const Image *const *)fine : NULL,
                       &rules.color);
        if (!f.comparison.sizes_differ)
            rules_guard(&rules, f.expected, f.actual, &f.comparison, f.breaches);
        f.passes = comparison_passes(&f.comparison, &rules.color);
        for (Guard guard = 0; guard < GUARD_COUNT; guard++)
            f.passes &= !f.breaches[guard].is_lacking;
        ok = f.passes || !f.is_screenshot || f.comparison.sizes_differ ||
             draw_unfogged(check, &f.unfogged);
        f.edits = f.passes || f.is_screenshot
                      ? NULL
                      : edits_find(&check->expected, &check->actual, &check->shot);
        check->verdict = verdict_of(&f);
        json_decref(f.edits);
        if (!f.passes)
            comparison_write_picture(&f.comparison, was, &check->difference);
    }
    comparison_free(&f.comparison);
    image_release(fine[0]);
    image_release(fine[1]);
    return ok;
}

bool check_has_passed(const Check *check) {
    return check->verdict && strcmp(json_text(check->verdict, "status"), "passed") == 0;
}

/* A reference from before copies were followed has the shown buffer's own ids, depth and numbering.
 */
static bool is_held_unfollowed(const Check *check) {
    return check->has_shot && dump_of(check->shot.map) && !check->shot.view.is_unfollowed &&
           check->expected.about && !json_object_get(check->expected.about, "follows");
}

static bool draw_again(Check *check, bool is_unfollowed) {
    snapshot_free(&check->actual);
    check->actual = (Snapshot){0};
    check->shot.view.is_unfollowed = is_unfollowed;
    return play(check) && snapshot_take(&check->actual, &check->shot, check->drawn.text);
}

static void add_warnings(const Check *check, json_t *verdict) {
    json_t *missing = check->has_shot ? map_missing_files(check->shot.map) : NULL;
    if (json_array_size(missing))
        json_object_set(verdict, "missing", missing);
    json_decref(missing);
}

json_t *check_verdict_by_fingerprint(const Check *check) {
    json_t *verdict = verdict_plain("passed", "0 pixels");
    json_object_set_new(verdict, "size", json_pack("[ii]", (int)check->width, (int)check->height));
    add_warnings(check, verdict);
    return verdict;
}

void check_forget_reference(Check *check) {
    Buffer image = check->actual.png;
    if (check->has_image)
        check->actual.png = (Buffer){0};
    snapshot_free(&check->actual);
    snapshot_free(&check->expected);
    check->actual = (Snapshot){.png = check->has_image ? image : (Buffer){0}};
    check->expected = (Snapshot){0};
    json_decref(check->verdict);
    check->verdict = NULL;
    buffer_free(&check->difference);
}

bool check_judge(Check *check, json_t *compare, Error *error) {
    if (!decode(&check->actual, "image", error) ||
        !decode(&check->expected, "the reference", error))
        return false;
    const bool is_unfollowed = is_held_unfollowed(check);
    if (is_unfollowed ? !draw_again(check, true)
                      : check->has_shot &&
                            !snapshot_take(check->has_image ? &check->expected : &check->actual,
                                           &check->shot, check->drawn.text))
        return false;
    if (!check->expected.color)
        check->verdict = verdict_plain("new", "no reference yet");
    else if (!compare_pictures(check, compare, error))
        return false;
    add_warnings(check, check->verdict);
    if (!check->verdict || check->difference.failed)
        return error_no_memory(error);
    return check_has_passed(check) ||
           ((!is_unfollowed || draw_again(check, false)) &&
            snapshot_encode(&check->actual, error) &&
            (check_takes_reference(check) || snapshot_encode(&check->expected, error)));
}

void check_free(Check *check) {
    shot_request_close(&check->shot);
    snapshot_free(&check->actual);
    snapshot_free(&check->expected);
    json_decref(check->verdict);
    buffer_free(&check->difference);
}

static json_t *files_json(const Check *check) {
    return json_pack(
        "{so*so*so*so*}", "color", json_base64(buffer_bytes(&check->actual.png)), "buffers",
        json_base64(buffer_bytes(&check->actual.buffers)), "difference",
        json_base64(buffer_bytes(&check->difference)), "reference",
        check_takes_reference(check) ? NULL : json_base64(buffer_bytes(&check->expected.png)));
}

/* A reference that is only a fingerprint gets "passed" or "unknown"; the client then sends its
 * files. */
bool post_compare(Call *call) {
    const Field *fields = &call->fields;
    Field reference = field_at(fields, "reference");
    field_is_object(fields, "", CHECK_KEYS " reference");
    field_is_object(&reference, "", "fingerprint color buffers");
    const char *fingerprint = get_string(&reference, "fingerprint", NULL);
    Check check = {0};
    read_base64(&reference, "color", &check.expected.png);
    read_base64(&reference, "buffers", &check.expected.buffers);
    if (reference.json && field_has(fields, "shot") && field_has(fields, "image"))
        field_fail(&reference, NULL, "an image that is held against a shot takes none");
    bool ok = check_begin(&check, call, fields, fingerprint != NULL);
    if (ok && fingerprint)
        check.verdict =
            strcmp(fingerprint, check.fingerprint.text) == 0 &&
                    !rules_guard_buffers(field_at(fields, "compare").json)
                ? check_verdict_by_fingerprint(&check)
                : verdict_plain("unknown",
                                "the fingerprint does not settle it; send the reference's files");
    else if (ok && (ok = check_judge(&check, field_at(fields, "compare").json, call->error)) &&
             !check_has_passed(&check))
        json_object_set_new(check.verdict, "files", files_json(&check));
    if (ok)
        reply_json(call->reply, json_incref(check.verdict));
    check_free(&check);
    return ok;
}
