/* The pictures that tile words name. Colours have five bits each of red, green and blue, red
 * lowest. */
#pragma once

#include "engine/kinds/room/room.h"

enum { MOST_TILES = WORD_TILE + 1, PALETTE_ROWS = 8, PALETTE_COLUMNS = 16 };
enum { FIRST_ANIMATED_TILE = 0x1b0, ANIMATED_TILES = 32, ANIMATION_FRAMES = 3 };
enum { PIXEL_OPAQUE = 0x8000 };

/* Rows from the top. 0 is transparent. With a palette a pixel is a column of it; without one it is
 * a colour and PIXEL_OPAQUE. */
typedef uint16_t Tile[TILE_PIXELS];

typedef struct {
    int count;
    Tile *pictures;
    Tile *
        animated; /* NULL, or for each frame the tiles that replace those from the first animated */
    bool has_palette;
    uint16_t palette[PALETTE_ROWS * PALETTE_COLUMNS];
} Tiles;
