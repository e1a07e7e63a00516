/* A room, or a list of objects, as a map writes it: in bytes, or spelt out. What these give is in
 * the arena, and errors are reported at the field. */
#pragma once

#include "engine/input/hex.h"
#include "engine/kinds/room/room.h"

#define ROOM_KEYS "name number mode tags stream floors layout objects doors"

/* Leaves the layout's entries and the flood list to the caller. `spare` is set to the number of
 * bytes after the end of its stream. */
Room room_from_json(const Field *field, int number, Whereabouts where, Arena *arena, size_t *spare);

Entries entries_from_json(const Field *field, Whereabouts where, Arena *arena);

/* In either numbering. */
int get_object_id(const Field *parent, const char *key);

/* In the form that is read. */
json_t *entry_to_json(const Entry *entry);
