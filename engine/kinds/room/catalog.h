/* The table of object types, objects.tsv, in the form that paint.c runs. Any thread may call. */
#pragma once

#include "engine/kinds/room/painting.h"

typedef enum {
    VAR_ONE,
    VAR_A,
    VAR_B,
    VAR_S,
    VAR_S_OR_26,
    VAR_S_OR_32,
    VAR_N,
    VAR_K,
    VAR_I,
    VAR_X,
    VAR_Y,
    VAR_G,
    VAR_COUNT,
} Variable;

/* Every number in the table is a sum of multiples of the variables. */
typedef struct {
    int8_t times[VAR_COUNT];
} Sum;

/* A step's source, if it is not a pool offset. */
enum { SOURCE_OWN = -1, SOURCE_UPPER_FLOOR = -2, SOURCE_LOWER_FLOOR = -3 };

typedef struct {
    Sum count, dx, dy;
} Repeat;

typedef struct {
    Block block; /* but for its size, position and source */
    Sum width, height, dx, dy;
    int source, skip;
    Repeat repeats[2]; /* inner and outer */
    int probe_count;   /* not 0 if the step is a probe */
    int probe_tiles[4];
} Step;

typedef struct {
    const Step *steps;
    int count;
} Drawing;

typedef enum {
    WHEN_NEVER,
    WHEN_DARK_WORLD,
    WHEN_ATTIC_BOMBED,
    WHEN_WALL_MOVED,
    WHEN_WATER_SWITCHED,
    WHEN_WATER_NOT_SWITCHED,
    WHEN_DAM_DRY,
    WHEN_SPOUT_ON,
    WHEN_FLAG_1000,
    WHEN_BOSS_DEAD,
    WHEN_FLOOR_BOMBED,
    WHEN_OPENED,
} Condition;

typedef struct {
    char what[48];
    int data, words;
    Sum count;
    Drawing usual, changed;
    Condition changes, flattens;
} ObjectType;

/* NULL unless the id is in 000-0F7, 100-13F or 200-27F. */
const ObjectType *object_type(int id);

/* Editors add this to the ids of subtype 3, and call them F80 to FFF. */
enum { EDITOR_ID_SHIFT = 0xd80 };

/* Ids with rules beyond the table. */
enum { ID_FLOOD_GATE = 0x137, ID_LOCK = 0x218, ID_CHEST = 0x219 };
