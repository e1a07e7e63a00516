/* Shot fields that only one kind of map takes, such as the room of a ROM. */
#pragma once

#include "engine/input/field.h"
#include "engine/map/map.h"

/* Adds them to the view's `fields`, and refuses those of other kinds. Where they pick out a part of
 * the map, the reference is exchanged for one to that part. */
void own_fields_read(Map **map, const Field *fields, View *view);

/* A new object, with what only this kind has to say in a map's description. */
json_t *own_description(const Map *map);
/* Likewise, for what only the map's own description has. */
json_t *own_summary(const Map *map);
