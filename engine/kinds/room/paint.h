/* From a room and the game's state to its two tile maps. */
#pragma once

#include "engine/kinds/room/painting.h"

/* Fills a painting from empty. Free it whatever the result. */
bool room_paint(const Room *room, const WordTables *tables, const GameState *state,
                Painting *painting, Error *error);
