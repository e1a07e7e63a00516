#include "engine/kinds/room/rom/rom.h"

#include "engine/input/json.h"
#include "engine/kinds/room/catalog.h"
#include "engine/kinds/room/rom/cursor.h"
#include "engine/kinds/room/rom/entrances.h"
#include "engine/kinds/room/stream.h"

/* Offsets in the cartridge's header, and of operands in the game's code. Editors move a table by
 * changing the operand. */
enum {
    AT_TITLE = 0x7fc0,
    AT_REGION = 0x7fd9,
    AT_STREAMS = 0x874c,
    AT_LAYOUTS = 0x882d,
    AT_BLOCKS_SIZE = 0x8896,
    AT_TORCHES_SIZE = 0x88c1,
    AT_HEADERS = 0xb5dd,
    AT_HEADERS_BANK = 0xb5e7,
    AT_BLOCKS = 0x15afa,
};

/* Addresses of what stays in its place. */
enum {
    OPEN_DOORS = 0x009a02,
    POOL = 0x009b52,
    FLOOD_LIST = 0x04f1cd,
    TORCHES = 0x04f36a,
};

enum { COPIER_HEADER = 512, BANK = 0x8000, TITLE_BYTES = 21, REGION_US = 1 };
enum { BLOCK_RUNS = 4, BLOCK_RUN_BYTES = 128, BLOCK_RUN_STRIDE = 7, BLOCK_BYTES = 4 };

static size_t copier_header_of(Bytes file) {
    return file.size % 1024 == COPIER_HEADER ? COPIER_HEADER : 0;
}

/* Hacks change the title, and other regions move the code, so either sign will do. */
static bool has_signs(Bytes file, size_t start) {
    if (file.size < start + AT_HEADERS_BANK)
        return false;
    const uint8_t *rom = file.data + start;
    bool has_code = rom[AT_REGION] == REGION_US;
    for (const int *at = (const int[]){AT_STREAMS, AT_LAYOUTS, AT_HEADERS, 0}; *at; at++)
        has_code &= address_is_rom(word_at(rom + *at) | rom[*at + 2] << 16);
    return has_code || memmem(rom + AT_TITLE, TITLE_BYTES, "ZELDA", strlen("ZELDA"));
}

bool rom_is_file(Bytes file) {
    size_t size = file.size - copier_header_of(file);
    bool has_banks = size % BANK == 0 && size >= STOCK_ROM_BYTES && size <= 2 * LIMIT_ROM_BYTES;
    return has_banks || has_signs(file, 0) || has_signs(file, COPIER_HEADER);
}

/* All of these lie in the first two banks, which rom_is_file has seen. */
static void read_tables(Bytes rom, WordTables *tables) {
    static const int data[] = {0x018000, 0x0183f0, 0x0184f0};            /* by subtype */
    static const int doors[] = {0x00cd9e, 0x00ce06, 0x00ce66, 0x00cec6}; /* by Direction */
    tables->pool = (Bytes){rom.data + ROM_OFFSET(POOL), STOCK_POOL_BYTES};
    for (int id = 0; id < OBJECT_ID_END; id++)
        if (object_type(id))
            tables->data[id] =
                (uint16_t)word_at(rom.data + ROM_OFFSET(data[id >> 8]) + 2 * (id & 255));
    for (size_t type = 0; type < COUNT_OF(tables->open_doors); type++) {
        tables->open_doors[type] = rom.data[ROM_OFFSET(OPEN_DOORS) + type];
        for (Direction d = NORTH; d <= EAST; d++)
            tables->doors[d][type] = (uint16_t)word_at(rom.data + ROM_OFFSET(doors[d]) + type);
    }
}

bool rom_open(Bytes file, Bytes *rom, WordTables *tables, Error *error) {
    size_t start = copier_header_of(file);
    *rom = (Bytes){file.data + start, file.size - start};
    if (rom->size > LIMIT_ROM_BYTES)
        return FAIL(error, ERROR_TOO_LARGE, "the ROM is over the limit of %d MiB",
                    LIMIT_ROM_BYTES >> 20);
    if (!has_signs(file, start) && has_signs(file, COPIER_HEADER - start))
        return FAIL(
            error, ERROR_INVALID,
            "the ROM has %s copier header, but its size of %zu bytes says otherwise; it has "
            "been cut or padded",
            start ? "no" : "a", file.size);
    if (rom->data[AT_REGION] != REGION_US)
        return FAIL(error, ERROR_INVALID,
                    "not a US ROM: the region byte at offset 0x%X is 0x%02X, not 0x%02X; other "
                    "regions keep their rooms elsewhere",
                    AT_REGION, rom->data[AT_REGION], REGION_US);
    read_tables(*rom, tables);
    return true;
}

static void read_header(Cursor *c, Room *room, RoomLook *look) {
    size_t table = cursor_pointer(c, AT_HEADERS, "the table of headers");
    size_t at = cursor_short_pointer(c, table + 2 * (size_t)room->number,
                                     cursor_number(c, AT_HEADERS_BANK, 1, "the headers' bank"),
                                     "its header");
    room->mode = cursor_number(c, at, 1, "its header") >> 5;
    look->palette_set = cursor_number(c, at + 1, 1, "its header");
    look->room_blockset = cursor_number(c, at + 2, 1, "its header");
    room->tags[0] = cursor_number(c, at + 5, 1, "its header");
    room->tags[1] = cursor_number(c, at + 6, 1, "its header");
}

/* The game takes it from the entrance that the player used. Most rooms have none, and for those
 * editors guess from the room's own blockset. */
static void read_main_blockset(Cursor *c, int number, RoomLook *look) {
    Entrances entrances;
    Error fault;
    look->lacks_entrances = !entrances_find(c->rom, &entrances, &fault);
    look->main_blockset = entrances_blockset_of(c, &entrances, number);
    if (look->main_blockset < 0)
        look->main_blockset = look->room_blockset < ROM_BLOCKSETS ? look->room_blockset : 0;
}

static void read_list(Cursor *c, size_t at, const char *what, Arena *arena, Entries *list) {
    if (!c->failed && (c->failed = !stream_read_list(c->rom, &at, arena, list, c->error)))
        error_prefix(c->error, "%s", what);
}

static bool has_flood_gate(Entries entries) {
    for (size_t i = 0; i < entries.count; i++)
        if (!entries.items[i].is_door && entries.items[i].id == ID_FLOOD_GATE)
            return true;
    return false;
}

static void read_objects(Cursor *c, Arena *arena, Room *room) {
    size_t streams = cursor_pointer(c, AT_STREAMS, "the table of object streams");
    size_t at = cursor_pointer(c, streams + 3 * (size_t)room->number, "its object stream");
    c->failed = c->failed || !stream_read_room(c->rom, &at, arena, room, c->error);
    size_t layouts = cursor_pointer(c, AT_LAYOUTS, "the table of layouts");
    read_list(c, cursor_pointer(c, layouts + 3 * (size_t)room->layout, "its layout"), "its layout",
              arena, &room->layout_entries);
    if (has_flood_gate(room->entries) || has_flood_gate(room->layout_entries))
        read_list(c, ROM_OFFSET(FLOOD_LIST), "the flood list", arena, &room->flood);
}

static Fixture fixture_at(int place, bool is_torch) {
    return (Fixture){is_torch, is_torch && place & 0x8000, (place & 0x3fff) / 2};
}

/* The game gathers the table from four runs, which editors move one by one. */
static void read_blocks(Cursor *c, size_t size, Room *room, Fixture *fixtures) {
    for (size_t i = 0; i + BLOCK_BYTES <= size; i += BLOCK_BYTES) {
        size_t pointer = AT_BLOCKS + i / BLOCK_RUN_BYTES * BLOCK_RUN_STRIDE;
        size_t at = cursor_pointer(c, pointer, "the blocks") + i % BLOCK_RUN_BYTES;
        if (cursor_number(c, at, 2, "the blocks") == room->number)
            fixtures[room->fixture_count++] =
                fixture_at(cursor_number(c, at + 2, 2, "the blocks"), false);
    }
}

/* A record is a room, its places, and 0xFFFF. Only a room's first counts. */
static void read_torches(Cursor *c, size_t size, Room *room, Fixture *fixtures) {
    int owner = -1;
    for (size_t i = 0; i + 2 <= size; i += 2) {
        int word = cursor_number(c, ROM_OFFSET(TORCHES) + i, 2, "the torches");
        if (word == 0xffff && owner == room->number)
            return;
        if (word == 0xffff || owner < 0)
            owner = word == 0xffff ? -1 : word;
        else if (owner == room->number)
            fixtures[room->fixture_count++] = fixture_at(word, true);
    }
}

static void read_fixtures(Cursor *c, Arena *arena, Room *room) {
    size_t blocks = (size_t)cursor_number(c, AT_BLOCKS_SIZE, 2, "the blocks");
    size_t torches = (size_t)cursor_number(c, AT_TORCHES_SIZE, 2, "the torches");
    if (blocks > BLOCK_RUNS * BLOCK_RUN_BYTES) {
        c->failed = !FAIL(c->error, ERROR_INVALID,
                          "the blocks: their size at offset 0x%X is %zu bytes, but %d is the most",
                          AT_BLOCKS_SIZE, blocks, BLOCK_RUNS * BLOCK_RUN_BYTES);
        return;
    }
    Fixture *fixtures =
        arena_alloc(arena, blocks / BLOCK_BYTES + torches / 2 + 1, sizeof *fixtures);
    if (!(room->fixtures = fixtures)) {
        c->failed = !error_no_memory(c->error);
        return;
    }
    read_blocks(c, blocks, room, fixtures);
    read_torches(c, torches, room, fixtures);
}

bool rom_read_room(Bytes rom, int number, Arena *arena, Room *room, RoomLook *look, Error *error) {
    Cursor c = {rom, error};
    *room = (Room){.number = number};
    read_objects(&c, arena, room);
    read_header(&c, room, look);
    read_main_blockset(&c, number, look);
    read_fixtures(&c, arena, room);
    return !c.failed;
}
