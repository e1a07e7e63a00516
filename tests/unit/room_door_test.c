/* A room's doors, cell by cell. */
#include "tests/support/room_fixture.h"

/* Exactly that rectangle of the array, where rows from 64 are the lower map's. */
static void assert_priority(int x, int y, int width, int height) {
    assert_int_equal(cells_where(WORD_PRIORITY), width * height);
    for (int i = 0; i < width * height; i++)
        assert_true(upper(x + i % width, y + i / width) & WORD_PRIORITY);
}

TEST(doors_stand_at_their_anchors) {
    static const int corners[4][4] = {
        {4, 7, 36, 39}, {27, 24, 59, 56}, {2, 5, 34, 37}, {27, 24, 59, 56}};
    for (Direction d = NORTH; d <= EAST; d++) {
        for (int p = 0; p < 12; p++) {
            PAINT(DOOR(d, p, 0x1c));
            int along = 16 * (p % 3), across = corners[d][p / 3];
            for (int i = 0; i < 12; i++)
                assert_int_equal(d <= SOUTH ? upper(14 + along + i / 3, across + i % 3)
                                            : upper(across + i / 4, 15 + along + i % 4),
                                 AT(door_offset(d, 0x1c)) + i);
            assert_int_equal(cells_drawn(), p >= 6 && (d == NORTH || d == WEST) ? 24 : 12);
        }
    }
}

TEST(a_doors_look_depends_on_its_side_and_on_being_open) {
    static const int cases[][4] = {
        /* type, whether open, and its looks from the north and from the south; -1 is none */
        {0x36, 0, 0x18, 0x00}, {0x38, 0, 0x00, 0x18}, {0x48, 0, 0x44, 0x40}, {0x4a, 0, 0x40, 0x44},
        {0x1a, 0, 0x00, 0x00}, {0x1e, 0, 0x1e, 0x00}, {0x08, 0, -1, -1},     {0x1c, 1, 0x50, 0x50},
        {0x18, 1, 0x18, 0x18}, {0x44, 1, 0x44, 0x44}, {0x46, 0, 0x46, -1},   {0x20, 0, 0x20, -1},
        {0x22, 1, -1, -1},     {0x32, 1, 0x56, -1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const int *c = cases[i];
        game.open_doors = c[1] << 1;
        PAINT(DOOR(EAST, 0, 0x00), DOOR(EAST, 1, 0x14), DOOR(NORTH, 6, c[0]));
        assert_true(c[2] < 0 ? is_bare(upper(14, 36))
                             : upper(14, 36) == AT(door_offset(NORTH, c[2])));
        assert_true(c[3] < 0 ? is_bare(upper(14, 29))
                             : upper(14, 29) == AT(door_offset(SOUTH, c[3])) + 2);
    }
}

TEST(doors_give_priority_to_the_walls_behind_them) {
    static const int cases[][7] = {
        /* direction, position, type, and the rectangle */
        {NORTH, 3, 0x02, 14, 0, 4, 7},   {SOUTH, 0, 0x02, 14, 30, 4, 7},
        {WEST, 3, 0x02, 0, 15, 5, 4},    {EAST, 0, 0x02, 30, 15, 5, 4},
        {NORTH, 4, 0x40, 30, 0, 4, 7},   {SOUTH, 9, 0x40, 14, 59, 4, 5},
        {WEST, 4, 0x40, 0, 31, 5, 4},    {EAST, 11, 0x40, 59, 47, 5, 4},
        {NORTH, 9, 0x40, 14, 27, 4, 12}, {NORTH, 9, 0x46, 0, 0, 0, 0},
        {SOUTH, 0, 0x10, 14, 30, 4, 7},  {SOUTH, 7, 0x0c, 27, 61, 10, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const int *c = cases[i];
        PAINT(DOOR((Direction)c[0], c[1], c[2]));
        assert_priority(c[3], c[4], c[5], c[6]);
    }
}

TEST(lower_doors_are_split_between_the_maps) {
    PAINT(DOOR(EAST, 3, 0x40), DOOR(NORTH, 5, 0x40), DOOR(NORTH, 0, 0x24), DOOR(SOUTH, 1, 0x04));
    assert_true(lower(24, 15) == AT(door_offset(EAST, 0x40)) && is_bare(upper(25, 15)));
    assert_true(upper(26, 15) == AT(door_offset(EAST, 0x40)) + 8 && is_bare(lower(26, 15)));
    assert_true(upper(46, 7) == AT(door_offset(NORTH, 0x40)) && lower(46, 8) == upper(46, 7) + 1);
    assert_int_equal(lower(14, 4), AT(door_offset(NORTH, 0x24)));
    assert_true(lower(30, 26) == AT(0x26f6) && lower(30, 36) & WORD_PRIORITY);
    assert_int_equal(upper(31, 29), (AT(0x26f6) + 7) | WORD_PRIORITY);
}

TEST(a_blasted_wall_is_drawn_only_when_open) {
    PAINT(DOOR(NORTH, 1, 0x30));
    assert_int_equal(cells_drawn(), 0);
    game.open_doors = 1;
    PAINT(DOOR(NORTH, 1, 0x30));
    assert_int_equal(cells_drawn(), 22 * 12);
    assert_int_equal(upper(21, 27), AT(door_offset(SOUTH, 0x54)));
    assert_int_equal(upper(30, 30), AT(door_offset(SOUTH, 0x54)) + 12);
    assert_int_equal(upper(42, 38), AT(door_offset(NORTH, 0x54)) + 24);
}

TEST(doors_that_the_game_cannot_draw_are_skipped) {
    PAINT(DOOR(WEST, 12, 0x00), DOOR(WEST, 0, 0x01), DOOR(WEST, 0, 0x4c), DOOR(WEST, 0, 0x06),
          DOOR(SOUTH, 0, 0x04, .list = 1));
    for (size_t i = 2; i < painting.elements.count; i++)
        assert_non_null(painting.elements.items[i].skipped);
    assert_int_equal(painting.writes.count, ROOM_CELLS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ROOM_TEST(doors_stand_at_their_anchors),
        ROOM_TEST(a_doors_look_depends_on_its_side_and_on_being_open),
        ROOM_TEST(doors_give_priority_to_the_walls_behind_them),
        ROOM_TEST(lower_doors_are_split_between_the_maps),
        ROOM_TEST(a_blasted_wall_is_drawn_only_when_open),
        ROOM_TEST(doors_that_the_game_cannot_draw_are_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
