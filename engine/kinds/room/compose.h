/* From a room's tile maps to a draw list: a sprite for each cell, and a draw for each element. */
#pragma once

#include "engine/kinds/room/atlas.h"
#include "engine/map/map.h"

/* Whether the lower map is mixed into the upper. The atlas must then not be widened. */
static inline bool mode_blends(int mode) {
    return mode == 4 || mode == 7;
}

/* The draws' `layer`. */
static inline int layer_label(RoomLayer layer) {
    return layer == LAYER_UPPER;
}

/* `objects` has an id and a name for each of the painting's elements. */
void room_compose(const Painting *painting, const Atlas *atlas, const MapObject *objects,
                  const View *view, DrawList *list);
