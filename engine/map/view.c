#include "engine/map/view.h"

#include "engine/input/names.h"

#include <stdio.h>

bool view_hides_draw(const View *view, const Draw *draw) {
    char layer[16];
    return view->hide && snprintf(layer, sizeof layer, "%d", draw->layer) > 0 &&
           (view_hides(view, HIDES_OBJECT, draw->name) || view_hides(view, HIDES_LAYER, layer));
}

static const char *const prefixes[] = {[HIDES_OBJECT] = "object:", "layer:", ""};

/* Moves past any prefix, unless the map has a name that starts so. */
static Hides take_prefix(const char **name, const json_t *known) {
    Hides what = HIDES_OBJECT;
    while (*prefixes[what] && (json_object_get(known, *name) ||
                               strncmp(*name, prefixes[what], strlen(prefixes[what])) != 0))
        what++;
    *name += strlen(prefixes[what]);
    return what;
}

json_t *hidden_read(const Field *field, const json_t *known) {
    if (!field->json)
        return NULL;
    json_t *whole = json_object(), *hidden = json_object();
    for (size_t i = 0; i == 0 || i < json_array_size(field->json); i++) {
        const char *text = json_string_value(
                       json_is_array(field->json) ? json_array_get(field->json, i) : field->json),
                   *name = text;
        if (text && take_prefix(&name, known) && json_object_get(known, name))
            json_object_set(whole, text, json_true());
    }
    json_t *names = read_names(field, whole);
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        const char *name = json_object_iter_key(at);
        const Hides what = take_prefix(&name, known);
        json_object_set_new(hidden, name,
                            json_integer(what | json_integer_value(json_object_get(hidden, name))));
    }
    json_decref(whole);
    json_decref(names);
    field_allocated(field, hidden != NULL);
    return hidden;
}

json_t *hidden_json(json_t *hidden) {
    json_t *list = json_object_size(hidden) ? json_array() : NULL;
    for (void *at = json_object_iter(hidden); at; at = json_object_iter_next(hidden, at))
        json_array_append_new(
            list, json_sprintf("%s%s", prefixes[json_integer_value(json_object_iter_value(at))],
                               json_object_iter_key(at)));
    return list ? json_sorted(list) : NULL;
}

bool view_turns_off_only_fog(const View *view, const char *kind, Error *error) {
    for (Switch s = OFF_FOG + 1; s < OFF_COUNT; s++)
        if (view->off[s])
            return FAIL(error, ERROR_INVALID,
                        "off: a %s map has no %s, only fog; use hide to leave draws out", kind,
                        switch_names[s]);
    return true;
}

json_t *animations_read(const Field *field, json_t *known) {
    if (!field->json)
        return NULL;
    json_t *asked = read_names(field, known), *names = json_object();
    const bool wants_all = !json_object_get(known, "all") && json_object_del(asked, "all") == 0;
    for (void *at = json_object_iter(known); at; at = json_object_iter_next(known, at))
        if (wants_all || json_object_get(asked, json_object_iter_key(at)))
            json_object_set(names, json_object_iter_key(at), json_true());
    field_allocated(field, json_object_update_new(names, asked) == 0);
    return names;
}
