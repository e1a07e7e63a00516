/* Each fills an empty stage with one map. */
#pragma once

#include "engine/tools/map-maker/stage.h"

void make_field(Stage *stage);
void make_town(Stage *stage);
void make_dungeon(Stage *stage);
void make_cutscene(Stage *stage);

/* These are no scenes, and append their own files. */
void make_tile_rooms(Buffer *tar);
void make_game(Buffer *dump);
