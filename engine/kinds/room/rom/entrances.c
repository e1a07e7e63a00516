#include "engine/kinds/room/rom/entrances.h"

/* Offsets of instructions in the game's code. Two load from the tables, with operands that have no
 * bank; before them is the place where ZScream calls code of its own, to choose another. */
enum { AT_HOOK = 0x1599f, AT_LOAD_ROOM = 0x159a3, AT_LOAD_BLOCKSET = 0x15a74 };
enum { JSL = 0x22, PHA = 0x48, RTL = 0x6b, LDA_NUMBER = 0xa9, PLB = 0xab, LDA_INDEXED = 0xbd };
enum { LONGEST_HOOK = 32 };

enum { STOCK_BANK = 0x02, STOCK_ROOMS = 0xc813, STOCK_BLOCKSETS = 0xd381, STOCK_COUNT = 133 };
enum { ZSCREAM_BANK = 0x0f, ZSCREAM_ROOMS = 0x8000, ZSCREAM_COUNT = 255 };
enum { AT_ZSCREAM_SIGN = 0x7f000, ZSCREAM_SIGN = 0x0100 };

static const Entrances stock = {ROM_OFFSET(STOCK_BANK << 16 | STOCK_ROOMS),
                                ROM_OFFSET(STOCK_BANK << 16 | STOCK_BLOCKSETS), STOCK_COUNT};

/* Past the ROM's end, 0. */
static int peek(Bytes rom, size_t at, int size) {
    return at + (size_t)size <= rom.size ? cursor_number(&(Cursor){rom}, at, size, "") : 0;
}

/* The bank that the hook's routine sets, or -1. */
static int bank_of_hook(Bytes rom) {
    const int routine = peek(rom, AT_HOOK + 1, 3);
    if (peek(rom, AT_HOOK, 1) != JSL || !address_is_rom(routine))
        return -1;
    const size_t start = ROM_OFFSET(routine);
    for (size_t at = start; at < start + LONGEST_HOOK && peek(rom, at, 1) != RTL; at++)
        if (peek(rom, at, 1) == LDA_NUMBER && peek(rom, at + 2, 2) == (PHA | PLB << 8))
            return peek(rom, at + 1, 1);
    return -1;
}

static size_t follow_load(Cursor *c, size_t at, int bank, size_t size, const char *what) {
    if (!c->failed && peek(c->rom, at, 1) != LDA_INDEXED)
        c->failed =
            !FAIL(c->error, ERROR_INVALID,
                  "%s: the code at offset 0x%zX that reads them has been patched", what, at);
    size_t table = cursor_short_pointer(c, at + 1, bank, what);
    cursor_number(c, table + size - 1, 1, what);
    return table;
}

bool entrances_find(Bytes rom, Entrances *entrances, Error *error) {
    *entrances = stock;
    /* A ROM that holds data alone has no code to say otherwise. */
    if (!peek(rom, AT_LOAD_ROOM, 3) && !peek(rom, AT_LOAD_BLOCKSET, 3))
        return true;
    /* The stock bank starts with code, so ZScream's operand is a sign in itself. */
    const int operand = peek(rom, AT_LOAD_ROOM + 1, 2);
    const bool is_zscream =
        operand == ZSCREAM_ROOMS ||
        (operand != STOCK_ROOMS && peek(rom, AT_ZSCREAM_SIGN, 2) == ZSCREAM_SIGN);
    int bank = bank_of_hook(rom);
    if (bank < 0 && !is_zscream && operand != STOCK_ROOMS && peek(rom, AT_HOOK, 1) == JSL)
        return FAIL(
            error, ERROR_INVALID,
            "the entrances: the code at offset 0x%X that chooses their bank has been patched",
            AT_HOOK);
    if (bank < 0)
        bank = is_zscream ? ZSCREAM_BANK : STOCK_BANK;
    Cursor c = {rom, error};
    Entrances found = {.count = is_zscream ? ZSCREAM_COUNT : STOCK_COUNT};
    found.rooms = follow_load(&c, AT_LOAD_ROOM, bank, 2 * found.count, "the entrances' rooms");
    found.blocksets =
        follow_load(&c, AT_LOAD_BLOCKSET, bank, found.count, "the entrances' blocksets");
    if (!c.failed)
        *entrances = found;
    return !c.failed;
}

/* ZScream fills the entrances that it adds with zeros, or with what follows the stock tables. Until
 * someone edits them, they would lead into rooms by chance. */
static bool is_filler(Bytes rom, size_t index, int room, int blockset) {
    return index >= STOCK_COUNT &&
           ((!room && !blockset) || (room == peek(rom, stock.rooms + 2 * index, 2) &&
                                     blockset == peek(rom, stock.blocksets + index, 1)));
}

int entrances_blockset_of(Cursor *cursor, const Entrances *entrances, int room) {
    for (size_t i = 0; i < entrances->count; i++) {
        if (cursor_number(cursor, entrances->rooms + 2 * i, 2, "the entrances") != room)
            continue;
        int blockset = cursor_number(cursor, entrances->blocksets + i, 1, "the entrances");
        if (!is_filler(cursor->rom, i, room, blockset))
            return blockset;
    }
    return -1;
}
