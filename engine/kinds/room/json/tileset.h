/* A tile set: all that a ROM would give a room, but for the room itself. */
#pragma once

#include "engine/input/hex.h"
#include "engine/kinds/room/tiles.h"

typedef struct {
    Tiles tiles;
    WordTables tables;
    Entries layouts[ROOM_LAYOUTS], flood;
} TileSet;

/* Reads the set that the field describes or names into the arena, taking what it leaves out from
 * the bundled one. A field that is left out gives the bundled one. NULL on failure. */
const TileSet *tileset_from_json(const Field *field, Whereabouts where, Arena *arena);
