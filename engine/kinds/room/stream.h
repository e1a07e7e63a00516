/* The object stream: a room's floors, layout number, objects and doors as bytes. */
#pragma once

#include "engine/kinds/room/room.h"

enum { LIMIT_ROOM_ENTRIES = 16384 }; /* more than a ROM's bank can hold */

/* Each reads from offset `*at` and leaves that after what it has read. Entries go in the arena.
 * An error names an offset in `bytes`. */
bool stream_read_room(Bytes bytes, size_t *at, Arena *arena, Room *room, Error *error);
bool stream_read_list(Bytes bytes, size_t *at, Arena *arena, Entries *list, Error *error);

/* Whether some three bytes of a list stand for this object, whose id is a true one. */
bool stream_can_hold(const Entry *object);

static inline bool object_has_size(int id) {
    return id < 0x100;
}
