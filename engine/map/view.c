#include "engine/map/view.h"

#include "engine/input/names.h"

#include <stdio.h>

bool view_hides_draw(const View *view, const Draw *draw) {
    char layer[16];
    return view->hide && snprintf(layer, sizeof layer, "%d", draw->layer) > 0 &&
           (view_hides(view, draw->name) || view_hides(view, layer));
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
