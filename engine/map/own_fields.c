#include "engine/map/own_fields.h"

#include "engine/map/kind.h"

void own_fields_read(Map **map, const Field *fields, View *view) {
    const MapKind *kind = (*map)->kind;
    FOR_EACH_SHOT_FIELD (field)
        if (field->kind && strcmp(field->kind, kind->name) != 0 && field_has(fields, field->name))
            field_fail(fields, field->name, "only a %s map takes this field, and this is a %s map",
                       field->kind, kind->name);
    shot_fields_read(fields, FIELDS_OF_KINDS, view->fields);
    Map *part = kind->own_fields && field_ok(fields)
                    ? kind->own_fields->read(*map, fields, view->fields)
                    : NULL;
    if (part) {
        map_release(*map);
        *map = part;
    }
}

json_t *own_description(const Map *map) {
    const OwnFields *own = map->kind->own_fields;
    return own && own->describe ? own->describe(map) : json_object();
}

json_t *own_summary(const Map *map) {
    const OwnFields *own = map->kind->own_fields;
    return own && own->summarize ? own->summarize(map) : json_object();
}
