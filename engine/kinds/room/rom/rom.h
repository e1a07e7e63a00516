/* Rooms out of a US ROM, stock or expanded. Each is read on its own, so one that is damaged spoils
 * no other. Errors name offsets that do not count a copier header. */
#pragma once

#include "engine/kinds/room/tiles.h"

enum { LIMIT_ROM_BYTES = 4 << 20, STOCK_ROM_BYTES = 1 << 20 };

/* Whether the file, or its first 64 KiB, is meant as a ROM, even one that will be refused. */
bool rom_is_file(Bytes file);

/* Gives the file without its copier header, and the tables that point into that. */
bool rom_open(Bytes file, Bytes *rom, WordTables *tables, Error *error);

/* What a header says about a room's graphics. */
typedef struct {
    int palette_set, room_blockset;
    int main_blockset;    /* the entrance's, which may be replaced */
    bool lacks_entrances; /* the game's could not be found, and the stock tables stood in */
} RoomLook;

/* What these two give is in the arena. */
bool rom_read_room(Bytes rom, int number, Arena *arena, Room *room, RoomLook *look, Error *error);
bool rom_read_tiles(Bytes rom, const RoomLook *look, Arena *arena, Tiles *tiles, Error *error);
