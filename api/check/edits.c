#include "api/check/edits.h"

#include "engine/input/words.h"
#include "render/image/compare/renames.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Takes both texts. Without a cause, the text is its own. */
static void add(json_t *edits, json_t *text, json_t *cause) {
    enum { MOST_EDITS = 50 };
    if (json_array_size(edits) < MOST_EDITS)
        json_array_append_new(edits,
                              json_pack("{sOsO}", "text", text, "cause", cause ? cause : text));
    json_decref(text);
    json_decref(cause);
}

/* NOLINTNEXTLINE(misc-no-recursion): Jansson bounds the depth */
static bool are_equal(json_t *a, json_t *b) {
    if (json_is_number(a) && json_is_number(b))
        return json_number_value(a) == json_number_value(b);
    bool is_equal = a && b ? json_typeof(a) == json_typeof(b) &&
                                 json_array_size(a) == json_array_size(b) &&
                                 json_object_size(a) == json_object_size(b) &&
                                 (!json_is_string(a) || json_equal(a, b))
                           : a == b;
    for (size_t i = 0; is_equal && i < json_array_size(a); i++)
        is_equal = are_equal(json_array_get(a, i), json_array_get(b, i));
    for (void *at = json_object_iter(a); is_equal && at; at = json_object_iter_next(a, at))
        is_equal =
            are_equal(json_object_iter_value(at), json_object_get(b, json_object_iter_key(at)));
    return is_equal;
}

static bool is_numbers(const json_t *json, size_t least, size_t most) {
    bool is = json_array_size(json) >= least && json_array_size(json) <= most;
    for (size_t i = 0; is && i < json_array_size(json); i++)
        is = json_is_number(json_array_get(json, i));
    return is;
}

/* Whether it is short enough to quote. */
static bool is_plain(const json_t *json) {
    return !json || is_numbers(json, 1, 4) ||
           (json_is_string(json_array_get(json, 0)) && json_dumpb(json, NULL, 0, 0) < 100) ||
           !(json_is_array(json) || json_is_object(json));
}

typedef struct {
    char text[256];
} Words;

static Words spelling_of(json_t *json) {
    Words words = {""};
    json_dumpb(json, words.text, sizeof words.text - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(7));
    if (json_is_real(json))
        snprintf(words.text, sizeof words.text, "%.7g", json_real_value(json));
    return words;
}

static double component(const json_t *vector, size_t axis) {
    return json_number_value(json_array_get(vector, axis));
}

static double distance_between(const json_t *a, const json_t *b) {
    return hypot(hypot(component(a, 0) - component(b, 0), component(a, 1) - component(b, 1)),
                 component(a, 2) - component(b, 2));
}

/* The world's unit is a centimetre. */
static void add_move(json_t *edits, const char *what, double cm) {
    add(edits,
        json_sprintf(cm < 100 ? "%s moved %.3g cm" : "%s moved %.4g m", what,
                     cm < 100 ? cm : cm / 100),
        json_sprintf("%s moved", what));
}

static void compare_members(json_t *edits, const char *owner, json_t *was, json_t *is,
                            const char *others);

/* NOLINTNEXTLINE(misc-no-recursion): Jansson bounds the depth */
static void compare_values(json_t *edits, const char *what, json_t *was, json_t *is) {
    if (json_is_object(was) && json_is_object(is))
        compare_members(edits, what, was, is, "");
    else if (!is_plain(was) || !is_plain(is))
        add(edits,
            json_sprintf("%s %s", what,
                         !was ? "was added"
                         : is ? "changed"
                              : "was removed"),
            NULL);
    else if (was && is)
        add(edits,
            json_sprintf("%s went from %s to %s", what, spelling_of(was).text,
                         spelling_of(is).text),
            NULL);
    else
        add(edits,
            json_sprintf(is ? "%s was set to %s" : "%s is no longer set to %s", what,
                         spelling_of(is ? is : was).text),
            NULL);
}

/* NOLINTNEXTLINE(misc-no-recursion): likewise */
static void compare_member(json_t *edits, const char *owner, const char *key, json_t *was,
                           json_t *is) {
    if (are_equal(was, is))
        return;
    json_t *what = *owner ? json_sprintf("%s's %s", owner, key) : json_string(key);
    if (*owner && strcmp(key, "position") == 0 && (!was || is_numbers(was, 3, 3)) &&
        (!is || is_numbers(is, 3, 3)))
        add_move(edits, owner, distance_between(was, is));
    else if (!*owner && strcmp(key, "lights") == 0)
        add(edits, json_string("the light changed"), NULL);
    else if (what)
        compare_values(edits, json_string_value(what), was, is);
    json_decref(what);
}

/* The owner may be "". `others` are the keys to leave out. */
/* NOLINTNEXTLINE(misc-no-recursion): likewise */
static void compare_members(json_t *edits, const char *owner, json_t *was, json_t *is,
                            const char *others) {
    for (int side = 0; side < 2; side++) {
        json_t *object = side ? was : is;
        for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
            const char *key = json_object_iter_key(at);
            if (!has_word(others, key) && !(side && json_object_get(is, key)))
                compare_member(edits, owner, key, json_object_get(was, key),
                               json_object_get(is, key));
        }
    }
}

static double degrees_between(const json_t *was, const json_t *is) {
    double dot = 0, lengths = 1;
    for (size_t axis = 0; axis < 3; axis++)
        dot += (component(json_object_get(was, "target"), axis) -
                component(json_object_get(was, "eye"), axis)) *
               (component(json_object_get(is, "target"), axis) -
                component(json_object_get(is, "eye"), axis));
    for (int side = 0; side < 2; side++)
        lengths *= distance_between(json_object_get(side ? is : was, "target"),
                                    json_object_get(side ? is : was, "eye"));
    return lengths > 0 ? acos(fmax(-1, fmin(1, dot / lengths))) * 180 / M_PI : 0;
}

/* Moving it while it looks at the same point turns it too, which goes without saying. */
static void compare_cameras(json_t *edits, json_t *was, json_t *is) {
    const double cm = distance_between(json_object_get(was, "eye"), json_object_get(is, "eye")),
                 degrees = degrees_between(was, is);
    if (!was || !is)
        return;
    if (cm > 0)
        add_move(edits, "the camera", cm);
    else if (degrees > 1e-3)
        add(edits, json_sprintf("the camera turned %.3g degrees", degrees),
            json_string("the camera turned"));
    compare_members(edits, "the camera", was, is,
                    cm > 0 || degrees > 1e-3 ? "eye target up" : "eye target");
}

static void compare_textures(json_t *edits, json_t *was, json_t *is, const json_t *missing) {
    for (void *at = json_object_iter(was); at; at = json_object_iter_next(was, at)) {
        const char *name = json_object_iter_key(at), *slash = strrchr(name, '/');
        const json_t *now = json_object_get(is, name);
        bool is_missing = false;
        for (size_t i = 0; !now && i < json_array_size(missing); i++)
            is_missing |= strstr(json_string_value(json_array_get(missing, i)),
                                 slash ? slash + 1 : name) != NULL;
        if (is_missing || (now && !json_equal(now, json_object_iter_value(at))))
            add(edits, json_sprintf("texture %s %s", name, now ? "changed" : "is missing"), NULL);
    }
}

/* One that shows on only one side may merely have come into view, which its pixels' cause tells. */
static void compare_objects(json_t *edits, json_t *was, json_t *is, Renames renames) {
    for (const Rename *r = renames.items; r < ARRAY_END(renames); r++) {
        add(edits, json_sprintf("%s was renamed to %s", r->was, r->is), NULL);
        json_object_set(was, r->is, json_object_get(was, r->was));
    }
    for (void *at = json_object_iter(is); at; at = json_object_iter_next(is, at))
        if (json_object_get(was, json_object_iter_key(at)))
            compare_members(edits, json_object_iter_key(at),
                            json_object_get(was, json_object_iter_key(at)),
                            json_object_iter_value(at), "");
}

#define BOTH(a, b, key) json_object_get(a, key), json_object_get(b, key)

json_t *edits_find(Snapshot *before, const Snapshot *after, const ShotRequest *shot) {
    json_t *edits = json_array(), *was = json_object_get(before->about, "outline"),
           *is = json_object_get(after->about, "outline");
    Renames renames = evidence_match_renamed(&before->evidence, &after->evidence);
    if (was && is) {
        json_t *missing = map_missing_files(shot->map);
        compare_members(edits, "", BOTH(before->about, after->about, "request"),
                        "map camera fov aspect");
        /* A keyed camera goes with the step. */
        if (json_whole(json_object_get(before->about, "request"), "step") == shot->view.step)
            compare_cameras(edits, BOTH(was, is, "camera"));
        compare_members(edits, "", BOTH(was, is, "settings"), "");
        compare_textures(edits, BOTH(was, is, "textures"), missing);
        compare_objects(edits, BOTH(was, is, "objects"),
                        json_object_get(is, "settings") ? renames : (Renames){0});
        json_decref(missing);
    }
    free(renames.items);
    return edits;
}
