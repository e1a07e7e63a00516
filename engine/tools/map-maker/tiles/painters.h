/* What the pieces of the tile set look like. */
#pragma once

#include "engine/tools/map-maker/tiles/ink.h"

/* Walls are four tiles deep: a cap, two of brick, and the floor's border. Their variant is one of
 * these, and a piece's own variant may be added to it. */
enum { UPPER_WALL = 0, LOWER_WALL = 64, WALL_FACE = 24 };

Ink wall_ink(int along, int depth, int variant);

/* Corners and diagonals face south-east. */
Painter ceiling, wall, inner_corner, outer_corner, diagonal_wall, wall_bend, buttress, corbel;
Painter pit_wall, pit_inner_corner, pit_outer_corner, sliding_wall;
Painter on_wall, on_wall_face, curtain, banner, window, wall_hole, waterfall, spout, flood_gate;

typedef enum {
    LEAF_NONE,
    LEAF_WOOD,
    LEAF_LOCKED,
    LEAF_GREAT,
    LEAF_BARS,
    LEAF_STAIRS_UP,
    LEAF_STAIRS_DOWN,
    LEAF_CRACKED, /* this and the next have no frame */
    LEAF_BROKEN,
} Leaf;

Painter doorway, porch, rubble, steps, stairwell;

typedef enum {
    FLOOR_BRICKS,
    FLOOR_SLABS,
    FLOOR_CHECKS,
    FLOOR_DIAMONDS,
    FLOOR_COBBLES,
    FLOOR_PLANKS,
    FLOOR_PLAIN,
    FLOOR_MOSSY,
    FLOOR_MARBLE,
    FLOOR_EARTH,
    FLOOR_GRATE,
    FLOOR_ICE,
    FLOOR_LAVA,
    FLOOR_WATER,
    FLOOR_CLEAR,
    FLOOR_SHALLOWS,
    FLOOR_SPIKES,
    FLOOR_SLIME,
    FLOOR_BELT,
} Floor;

Ink floor_ink(Floor floor, Spot s);

/* A basin's variant is the Floor within it. */
Painter flooring, cracked_floor, carpet, carpet_trim, basin, ledge, track, light_pool, lamp_cone;
Painter dais, open_dais, rail, thick_rail, wall_rail;

/* Where a piece has a sprite, these put it on top. A block's variant is the ink of its face. */
Painter on_ground, lit_brazier, block, floor_plate, pillar, table, bed, shelf, great_chest,
    fountain;
Painter hearth, pipe_run, cage, boulder, monument;
