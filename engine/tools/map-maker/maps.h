/* Each fills an empty stage with one map. */
#pragma once

#include "engine/tools/map-maker/stage.h"

void make_field(Stage *stage);
void make_town(Stage *stage);
void make_dungeon(Stage *stage);
void make_cutscene(Stage *stage);

/* This one is no scene, and appends its own archive. */
void make_tile_rooms(Buffer *tar);
