/* Tiles out of a PNG. */
#pragma once

#include "engine/room/json/hex.h"
#include "engine/room/tiles.h"

/* Reads a tile set's `image` and `palette` into the arena. Errors are reported at the field. */
void tiles_from_json(const Field *set, Whereabouts where, Arena *arena, Tiles *tiles);
