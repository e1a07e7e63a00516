/* Which piece is at each offset of the pool. Those of objects are the stock ROM's. */
#pragma once

#include "engine/tools/map-maker/tiles/sheet.h"

#include <jansson.h>

void add_object_motifs(Sheet *sheet);

/* Returns a tile set's `doors`. */
json_t *add_door_motifs(Sheet *sheet);
