/* A ROM's entrances, each of which names a room and the main blockset to show it in. */
#pragma once

#include "engine/kinds/room/rom/cursor.h"

/* The offsets of a table of words and of one of bytes. */
typedef struct {
    size_t rooms, blocksets, count;
} Entrances;

/* Finds those that the game's code reads. If that leads to no table, it gives the stock ones and
 * fails. */
bool entrances_find(Bytes rom, Entrances *entrances, Error *error);

/* That of the first entrance into the room, or -1 if there is none. */
int entrances_blockset_of(Cursor *cursor, const Entrances *entrances, int room);
