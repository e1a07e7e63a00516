#include "engine/map/own_fields.h"

#include "engine/input/words.h"
#include "engine/map/kind.h"

FieldNames own_field_names(void) {
    FieldNames names = {""};
    for (const MapKind *const *kind = map_kinds; *kind; kind++) {
        size_t length = strlen(names.text);
        if ((*kind)->own_fields)
            snprintf(names.text + length, sizeof names.text - length, " %s", (*kind)->own_fields);
    }
    return names;
}

static void refuse_others(const MapKind *kind, const Field *fields) {
    for (const MapKind *const *other = map_kinds; *other; other++) {
        const char *names = *other == kind ? NULL : (*other)->own_fields;
        for (char name[32]; names && next_word(&names, name, sizeof name);)
            if (field_has(fields, name))
                field_fail(fields, name, "only a %s map takes this field, and this is a %s map",
                           (*other)->name, kind->name);
    }
}

void own_fields_read(Map **map, const Field *fields, View *view) {
    const MapKind *kind = (*map)->kind;
    refuse_others(kind, fields);
    if (!kind->read_own_fields || !field_ok(fields))
        return;
    view->own = json_object();
    Map *part = field_allocated(fields, view->own != NULL)
                    ? kind->read_own_fields(*map, fields, view->own)
                    : NULL;
    if (part) {
        map_release(*map);
        *map = part;
    }
}

json_t *own_description(const Map *map) {
    return map->kind->describe ? map->kind->describe(map) : json_object();
}
