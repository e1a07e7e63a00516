/* Painting rooms in a test. Each word of the pool is half its own offset, so a cell tells its
 * source. */
#pragma once

#include "engine/kinds/room/catalog.h"
#include "engine/kinds/room/paint.h"
#include "tests/support/check.h"

#define ROOM_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
#define AT(offset) ((offset) / 2)
#define BYTES(...) ((Bytes){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})
#define OBJECT(number, column, row, ...)                                                           \
    { .id = (number), .x = (column), .y = (row), __VA_ARGS__ }
#define DOOR(side, place, kind, ...)                                                               \
    { true, .direction = (side), .position = (place), .type = (kind), __VA_ARGS__ }
#define PAINT(...)                                                                                 \
    paint((Entries){(const Entry[]){__VA_ARGS__}, COUNT_OF(((const Entry[]){__VA_ARGS__}))})

enum { FLOOR_WORDS = 128 };

static uint16_t pool[STOCK_POOL_BYTES / 2];
static WordTables tables;
static Arena arena;
static Room room;
static GameState game;
static Painting painting;
static Error error;

static inline int door_offset(Direction direction, int type) {
    return 0x2716 + (0x29f0 - 0x2716) * (int)direction + 4 * type;
}

static inline int set_up(__attribute__((unused)) void **state) {
    for (size_t i = 0; i < COUNT_OF(pool); i++)
        pool[i] = (uint16_t)i;
    tables.pool = (Bytes){(const uint8_t *)pool, sizeof pool};
    for (int id = 0; id < OBJECT_ID_END; id++)
        tables.data[id] = (uint16_t)(object_type(id) ? object_type(id)->data : 0);
    for (int type = 0; type < 0x60; type++) {
        tables.open_doors[type] = 0x50;
        for (Direction d = NORTH; d <= EAST; d++)
            tables.doors[d][type] = (uint16_t)door_offset(d, type);
    }
    room = (Room){.mode = 1};
    game = (GameState){0};
    return 0;
}

static inline int tear_down(__attribute__((unused)) void **state) {
    painting_free(&painting);
    painting = (Painting){0};
    arena_free(&arena);
    return 0;
}

static inline void paint(Entries entries) {
    room.entries = entries;
    painting_free(&painting);
    assert_no_error(room_paint(&room, &tables, &game, &painting, &error));
}

static inline int upper(int x, int y) {
    return painting.words[ROOM_SIDE * y + x];
}

static inline int lower(int x, int y) {
    return upper(x, y + ROOM_SIDE);
}

static inline bool is_bare(int word) {
    return word < FLOOR_WORDS;
}

static inline int cells_where(int mask) {
    int count = 0;
    for (int cell = 0; cell < ROOM_CELLS; cell++)
        count += (painting.words[cell] & mask) != 0;
    return count;
}

static inline int cells_drawn(void) {
    return cells_where((WORD_PRIORITY - 1) & ~(FLOOR_WORDS - 1));
}
