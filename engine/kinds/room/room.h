/* A dungeon room as data, wherever it came from. docs/rooms.md describes the format. */
#pragma once

#include "engine/input/shot_fields.h"
#include "render/support/error.h"
#include "render/support/memory.h"

enum { ROOM_SIDE = 64, LAYER_CELLS = ROOM_SIDE * ROOM_SIDE, ROOM_CELLS = 2 * LAYER_CELLS };
enum { TILE_SIDE = 8, TILE_PIXELS = TILE_SIDE * TILE_SIDE, ROOM_PIXELS = ROOM_SIDE * TILE_SIDE };
enum { ROOM_LISTS = 3, ROOM_LAYOUTS = 8, STOCK_POOL_BYTES = 2 * 6438 };
enum { OBJECT_ID_END = 0x280 }; /* not every number below it is an id */

/* The bits of a tile word. */
enum {
    WORD_TILE = 0x3ff,
    WORD_PALETTE_SHIFT = 10,
    WORD_PRIORITY = 0x2000,
    WORD_FLIP_X = 0x4000,
    WORD_FLIP_Y = 0x8000,
};

/* The two tile maps, in their order in the array of cells. */
typedef enum { LAYER_UPPER, LAYER_LOWER } RoomLayer;

typedef enum { NORTH, SOUTH, WEST, EAST } Direction;

extern const char *const room_layer_names[], *const direction_names[]; /* each ends with NULL */

/* An object or a door. */
typedef struct {
    bool is_door;
    int list; /* from 0 */
    int id, x, y, size;
    Direction direction;
    int position, type;
    const char *name; /* the author's, or NULL */
} Entry;

/* In the order of drawing. */
typedef struct {
    const Entry *items;
    size_t count;
} Entries;

/* A block or a torch, which a ROM keeps apart from the streams. */
typedef struct {
    bool is_torch, is_lit;
    int cell;
} Fixture;

/* What turns objects and doors into tile words. Offsets are in bytes. */
typedef struct {
    Bytes pool;
    uint16_t data[OBJECT_ID_END]; /* each id's offset */
    uint16_t doors[4][256];       /* offsets, by direction and type */
    uint8_t open_doors[256];      /* the type that each looks like when open */
} WordTables;

/* It borrows all that it points to. */
typedef struct {
    int number;
    const char *name; /* may be NULL */
    int floors[2];    /* by RoomLayer */
    int layout, mode, tags[2];
    Entries entries, layout_entries, flood;
    const Fixture *fixtures;
    size_t fixture_count;
} Room;

/* Zeroed, it is a new game. */
typedef struct {
    int flags;      /* as the game holds them in the room, not as it saves them */
    int open_doors; /* a bit for each of the first OPENABLE_DOORS */
    bool dark_world, attic_bombed;
} GameState;

static inline int word_at(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8;
}
