/* Reading a ROM by offset and by pointer. Offsets do not count a copier header.
 *
 * The first failure sticks, and later reads give zeros, so a reader checks once. */
#pragma once

#include "engine/kinds/room/room.h"

typedef struct {
    Bytes rom;
    Error *error;
    bool failed;
} Cursor;

/* The offset of the address 0xBBAAAA. */
#define ROM_OFFSET(address) ((size_t)((address) >> 16 & 0x7f) << 15 | (size_t)((address)&0x7fff))

/* A little-endian number of one to three bytes. `what` is for the error. */
int cursor_number(Cursor *cursor, size_t at, int size, const char *what);

/* The offset of an address that was read at `from`. */
size_t cursor_follow(Cursor *cursor, int address, size_t from, const char *what);

/* Follows the three bytes at `at`. */
size_t cursor_pointer(Cursor *cursor, size_t at, const char *what);
/* Follows the two bytes at `at`, in that bank. */
size_t cursor_short_pointer(Cursor *cursor, size_t at, int bank, const char *what);

/* Whether a LoROM cartridge has ROM at the address. */
static inline bool address_is_rom(int address) {
    return address & 0x8000 && address >> 17 != 0x7e >> 1;
}
