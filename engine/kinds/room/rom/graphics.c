/* A room's tiles and colours, as the game would load them from the ROM. */
#include "engine/kinds/room/rom/cursor.h"
#include "engine/kinds/room/rom/lz2.h"
#include "engine/kinds/room/rom/rom.h"

#include <stdio.h>

/* Offsets of operands in the game's code. */
enum {
    AT_MAIN_BLOCKSETS = 0x6237,
    AT_ROOM_BLOCKSETS = 0x6246,
    AT_SHEET_BANKS = 0x6790,
    AT_SHEET_HIGHS = 0x6795,
    AT_SHEET_LOWS = 0x679a,
    AT_PALETTE_SETS = 0xb626,
    AT_ANIMATED_SHEETS = 0x10275,
};

enum { STATUS_COLORS = 0x1bd660, ROOM_COLORS = 0x1bd734, PALETTE_OFFSETS = 0x1bec4b };
enum { SLOTS = 8, SHEETS = 223, SHEET_TILES = 64, TILE_BYTES = 24 };
enum { FIRST_ROOM_SLOT = 3, ROOM_SLOTS = 4, STATUS_ROWS = 2 };
enum { ANIMATED_BLOCKSETS = 0x18, COMMON_ANIMATED_SHEET = 0x5c, LATE_ANIMATED_SHEET = 0x5d };

typedef struct {
    uint8_t tiles[SHEET_TILES][TILE_BYTES];
} Sheet;

/* `at` is where its number stands, or 0 for one that the game's code names. */
static void read_sheet(Cursor *c, int number, size_t at, Sheet *sheet) {
    char what[16];
    snprintf(what, sizeof what, "sheet 0x%02X", number);
    if (!c->failed && number >= SHEETS)
        c->failed =
            !FAIL(c->error, ERROR_INVALID,
                  "the byte at offset 0x%zX asks for %s; the last is 0x%02X", at, what, SHEETS - 1);
    int address = 0;
    size_t part = 0;
    for (const int *table = (const int[]){AT_SHEET_LOWS, AT_SHEET_HIGHS, AT_SHEET_BANKS, 0}; *table;
         table++) {
        part = cursor_short_pointer(c, (size_t)*table, 0, "the table of sheets") + (size_t)number;
        address = address >> 8 | cursor_number(c, part, 1, what) << 16;
    }
    size_t start = cursor_follow(c, address, part, what);
    if (!c->failed &&
        (c->failed = !lz2_expand(c->rom, start, (uint8_t *)sheet, sizeof *sheet, c->error)))
        error_prefix(c->error, "%s", what);
}

/* In a high slot, the seven colours are the second half of a palette's row. */
static void decode_tiles(const Sheet *sheet, int first, int count, bool is_high, Tile *out) {
    for (int t = 0; t < count; t++) {
        const uint8_t *planes = sheet->tiles[first + t];
        for (int i = 0; i < TILE_PIXELS; i++) {
            int row = i / TILE_SIDE, bit = 7 - i % TILE_SIDE;
            int value = (planes[2 * row] >> bit & 1) | (planes[2 * row + 1] >> bit & 1) << 1 |
                        (planes[16 + row] >> bit & 1) << 2;
            out[t][i] = (uint16_t)(value && is_high ? value + 8 : value);
        }
    }
}

static void read_slots(Cursor *c, const RoomLook *look, Tile *pictures) {
    const int high_slots = look->main_blockset < 0x20 ? 0x0f : 0x39;
    size_t main = cursor_short_pointer(c, AT_MAIN_BLOCKSETS, 0, "the main blocksets") +
                  SLOTS * (size_t)look->main_blockset;
    size_t own = cursor_short_pointer(c, AT_ROOM_BLOCKSETS, 0, "the room blocksets") +
                 ROOM_SLOTS * (size_t)look->room_blockset;
    for (int slot = 0; slot < SLOTS; slot++) {
        size_t at = main + (size_t)slot, n = (size_t)slot - FIRST_ROOM_SLOT;
        if (n < ROOM_SLOTS && cursor_number(c, own + n, 1, "its room blockset"))
            at = own + n;
        Sheet sheet = {0};
        read_sheet(c, cursor_number(c, at, 1, "its main blockset"), at, &sheet);
        decode_tiles(&sheet, 0, SHEET_TILES, high_slots >> slot & 1, pictures + SHEET_TILES * slot);
    }
}

static void read_animated(Cursor *c, int blockset, Tile *animated) {
    enum { HALF = ANIMATED_TILES / 2 };
    Sheet sheets[2] = {0};
    size_t at =
        blockset < ANIMATED_BLOCKSETS
            ? cursor_pointer(c, AT_ANIMATED_SHEETS, "the animated sheets") + (size_t)blockset
            : 0;
    read_sheet(c, at ? cursor_number(c, at, 1, "its animated sheet") : LATE_ANIMATED_SHEET, at,
               &sheets[0]);
    read_sheet(c, COMMON_ANIMATED_SHEET, 0, &sheets[1]);
    for (int i = 0; i < 2 * ANIMATION_FRAMES; i++)
        decode_tiles(&sheets[i % 2], HALF * (i / 2), HALF, false, animated + HALF * i);
}

static void read_palette(Cursor *c, int set, uint16_t *palette) {
    size_t at = cursor_pointer(c, AT_PALETTE_SETS, "the palette sets") + 4 * (size_t)set;
    at = ROM_OFFSET(PALETTE_OFFSETS) + (size_t)cursor_number(c, at, 1, "its palette set");
    at = ROM_OFFSET(ROOM_COLORS) + (size_t)cursor_number(c, at, 2, "its palette");
    for (size_t i = 0; i < PALETTE_ROWS * PALETTE_COLUMNS; i++) {
        if (i < STATUS_ROWS * PALETTE_COLUMNS) {
            palette[i] =
                (uint16_t)cursor_number(c, ROM_OFFSET(STATUS_COLORS) + 2 * i, 2, "its palette");
        } else if (i % PALETTE_COLUMNS) {
            palette[i] = (uint16_t)cursor_number(c, at, 2, "its palette");
            at += 2;
        }
    }
}

bool rom_read_tiles(Bytes rom, const RoomLook *look, Arena *arena, Tiles *tiles, Error *error) {
    const int count = SLOTS * SHEET_TILES;
    Tile *memory = arena_alloc(arena, count + ANIMATION_FRAMES * ANIMATED_TILES, sizeof(Tile));
    if (!memory)
        return error_no_memory(error);
    *tiles = (Tiles){count, memory, memory + count, true};
    Cursor c = {rom, error};
    read_slots(&c, look, tiles->pictures);
    read_animated(&c, look->main_blockset, tiles->animated);
    read_palette(&c, look->palette_set, tiles->palette);
    return !c.failed;
}
