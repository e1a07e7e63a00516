/* Where a door stands, and what it writes. */
#pragma once

#include "engine/kinds/room/painting.h"

enum { DOOR_POSITIONS = 12, DOOR_LAST_TYPE = 0x4a };

/* Such a door has no tiles, and no number. */
bool door_is_marker(const Entry *door);

/* Why the game could not draw it, or NULL. */
const char *door_fault(const Entry *door);

/* The door is no marker, and has no fault. */
void door_paint(Painting *painting, const Entry *door, bool is_open);
