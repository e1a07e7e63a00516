#include "engine/kinds/room/rom/cursor.h"

int cursor_number(Cursor *cursor, size_t at, int size, const char *what) {
    if (!cursor->failed && at + (size_t)size > cursor->rom.size)
        cursor->failed =
            !FAIL(cursor->error, ERROR_INVALID, "%s: offset 0x%zX is past the ROM's end at 0x%zX",
                  what, at, cursor->rom.size);
    int number = 0;
    for (int i = 0; i < size && !cursor->failed; i++)
        number |= cursor->rom.data[at + (size_t)i] << 8 * i;
    return number;
}

size_t cursor_follow(Cursor *cursor, int address, size_t from, const char *what) {
    if (!cursor->failed && (!address_is_rom(address) || ROM_OFFSET(address) >= cursor->rom.size))
        cursor->failed = !FAIL(cursor->error, ERROR_INVALID,
                               "%s: the pointer at offset 0x%zX is $%02X:%04X, which is %s", what,
                               from, address >> 16, address & 0xffff,
                               address_is_rom(address) ? "past the ROM's end" : "not in ROM");
    return cursor->failed ? 0 : ROM_OFFSET(address);
}

size_t cursor_pointer(Cursor *cursor, size_t at, const char *what) {
    return cursor_follow(cursor, cursor_number(cursor, at, 3, what), at, what);
}

size_t cursor_short_pointer(Cursor *cursor, size_t at, int bank, const char *what) {
    return cursor_follow(cursor, bank << 16 | cursor_number(cursor, at, 2, what), at, what);
}
