/* Patches to the ROM that FUZZ_ROM names: a room, how many 4 KiB to cut off, and then records of a
 * three-byte offset and a value. */
#include "engine/kinds/room/rom/rom.h"
#include "engine/input/disk.h"
#include "engine/kinds/room/paint.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void read_room(Bytes file, int number) {
    static WordTables tables;
    Bytes rom;
    Error error;
    Arena arena = {0};
    Room room;
    RoomLook look;
    Tiles tiles;
    Painting painting = {0};
    if (rom_is_file(file) && rom_open(file, &rom, &tables, &error) &&
        rom_read_room(rom, number, &arena, &room, &look, &error) &&
        rom_read_tiles(rom, &look, &arena, &tiles, &error))
        room_paint(&room, &tables, &(GameState){0}, &painting, &error);
    painting_free(&painting);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Buffer base;
    if (!base.size && !disk_read(getenv("FUZZ_ROM"), &base, &(Error){0}))
        abort();
    if (size < 2)
        return 0;
    const size_t length = base.size - (size_t)data[1] * 4096;
    uint8_t *file = memcpy(malloc(length), base.data, length);
    for (size_t i = 2; i + 4 <= size; i += 4)
        file[(size_t)(data[i] | data[i + 1] << 8 | data[i + 2] << 16) % length] = data[i + 3];
    read_room((Bytes){file, length}, data[0]);
    free(file);
    return 0;
}
