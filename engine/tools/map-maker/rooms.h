/* The dungeon's rooms and its length of corridor, each built round its own origin. */
#pragma once

#include "engine/tools/map-maker/bake.h"

enum { ROOM_HALF_LENGTH = 900, ROOM_HEIGHT = 800, CORRIDOR_HALF_WIDTH = 170, CORRIDOR_PIECE = 600 };

/* Walls by quarter turns from the far one. A room is entered through its near wall, at +Z. */
typedef enum { WALL_FAR, WALL_LEFT, WALL_NEAR, WALL_RIGHT, WALL_NONE } Wall;

typedef struct {
    const char *name;
    Vec fog, torch; /* the fog's colour, and a factor on the torches' */
    float fog_far;
    /* Adds what stands in the room, and lastly its light, whose colour the halo takes. */
    void (*furnish)(Prop *prop, Lights *lights);
    /* A centrepiece that shines by itself, and the members that it is placed with. */
    void (*build_feature)(Prop *prop);
    const char *feature_members;
    Vec halo; /* the position of a glow, with its size in w */
} Theme;

enum { THEME_COUNT = 5 };
extern const Theme themes[THEME_COUNT];

/* Both add a lamp for each torch, and nothing else, to `torches`. */
void room_build(Prop *prop, Lights *torches, int seed, float half_width, bool has_entrance,
                Wall way_on);
void corridor_build(Prop *prop, Lights *torches);
