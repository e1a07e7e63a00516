/* Tiles out of a PNG. */
#pragma once

#include "engine/input/hex.h"
#include "engine/kinds/room/tiles.h"

/* Reads a tile set's `image` and `palette` into the arena. Errors are reported at the field. */
void tiles_from_json(const Field *set, Whereabouts where, Arena *arena, Tiles *tiles);
