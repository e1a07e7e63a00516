/* A room's stream and objects, cell by cell. */
#include "engine/kinds/room/json/tileset.h"
#include "engine/kinds/room/rom/lz2.h"
#include "engine/kinds/room/stream.h"
#include "tests/support/random.h"
#include "tests/support/room_fixture.h"

#include <stdlib.h>

static Entry paint_bytes(uint8_t b1, uint8_t b2, uint8_t b3) {
    Entries list;
    assert_no_error(
        stream_read_list(BYTES(b1, b2, b3, 0xff, 0xff), &(size_t){0}, &arena, &list, &error));
    assert_int_equal(list.count, 1);
    paint(list);
    return list.items[0];
}

static void assert_object(Entry object, int id, int x, int y) {
    assert_int_equal(object.id, id);
    assert_int_equal(object.x, x);
    assert_int_equal(object.y, y);
}

TEST(the_worked_examples) {
    assert_object(paint_bytes(0x28, 0x51, 0x01), 0x001, 10, 20);
    for (int i = 0; i < 8; i++)
        assert_int_equal(upper(10 + i / 4, 20 + i % 4), AT(0x2e8) + i);
    assert_int_equal(cells_drawn(), 8);
    paint_bytes(0x28, 0x50, 0x01);
    assert_int_equal(upper(61, 23), AT(0x2f6));
    assert_int_equal(cells_drawn(), 26 * 8);

    assert_object(paint_bytes(0x10, 0x20, 0x22), 0x022, 4, 8);
    assert_memory_equal(&painting.words[8 * ROOM_SIDE + 4],
                        ((uint16_t[]){AT(0x600), AT(0x602), AT(0x602), AT(0x604)}), 8);

    assert_object(paint_bytes(0x21, 0x22, 0xc8), 0x0c8, 8, 8);
    for (int i = 0; i < 8 * 12; i++)
        assert_int_equal(upper(8 + i % 8, 8 + i / 8), AT(0x100) + i / 8 % 2 * 4 + i % 4);
    assert_int_equal(cells_drawn(), 8 * 12);

    assert_object(paint_bytes(0xfd, 0x43, 0xf8), 0x138, 20, 15);
    for (int i = 0; i < 12; i++)
        assert_int_equal(upper(20 + i / 3, 15 + i % 3), AT(0x1148) + i);
    assert_true(upper(19, 15) & upper(24, 15) & WORD_PRIORITY);
    assert_int_equal(cells_where(WORD_PRIORITY), 2);

    assert_object(paint_bytes(0x51, 0x51, 0xf9), 0x215, 20, 20);
    assert_int_equal(upper(21, 20), AT(0x1dfc));
    assert_int_equal(upper(20, 21), AT(0x1e0e));
    assert_int_equal(upper(29, 27), AT(0x1e98));

    assert_object(paint_bytes(0xfc, 0x00, 0xc0), 0x100, 0, 3);
    assert_object(paint_bytes(0x53, 0x53, 0xff), 0x27f, 20, 20);
    paint_bytes(0x50, 0x50, 0x33);
    assert_int_equal(cells_drawn(), 16);
    paint_bytes(0x50, 0x50, 0x31);
    assert_int_equal(painting.writes.count, ROOM_CELLS);
}

TEST(a_whole_stream_is_the_same_each_time_it_is_loaded) {
    const Bytes bytes = BYTES(0xe1, 0x08, 0x28, 0x51, 0x01, 0xff, 0xff, 0xff, 0xff, 0xfd, 0x43,
                              0xf8, 0xf0, 0xff, 0x60, 0x00, 0xff, 0xff);
    static uint16_t first[ROOM_CELLS];
    for (int round = 0; round < 2; round++) {
        size_t at = 0;
        assert_no_error(stream_read_room(bytes, &at, &arena, &room, &error));
        assert_int_equal(at, bytes.size);
        assert_int_equal(room.layout, 2);
        const Entry *e = room.entries.items;
        assert_true(room.entries.count == 3 && !e[0].is_door && !e[1].is_door && e[2].is_door);
        assert_true(e[0].list == 0 && e[1].list == 2 && e[2].list == 2);
        paint(room.entries);
        assert_int_equal(upper(5, 1), AT(0x010) + 5);
        assert_int_equal(lower(5, 1), AT(0x0e0) + 5);
        for (int i = 0; i < 12; i++) {
            assert_int_equal(upper(14 + i / 3, 27 + i % 3), AT(0x29f0) + i);
            assert_int_equal(upper(14 + i / 3, 36 + i % 3), AT(0x2716) + i);
        }
        if (round == 0)
            memcpy(first, painting.words, sizeof first);
    }
    assert_memory_equal(first, painting.words, sizeof first);
    for (size_t size = 0; size < bytes.size; size++)
        assert_false(
            stream_read_room((Bytes){bytes.data, size}, &(size_t){0}, &arena, &room, &error));
}

/* With 440 ids, 248 of them at 16 sizes, the table is held to all that three bytes can say. */
TEST(every_three_bytes_are_an_object_with_a_drawing) {
    static bool is_met[OBJECT_ID_END];
    int ids = 0;
    for (int b1 = 0; b1 < 256; b1 += b1 == 3 ? 0xf8 - 3 : 1) {
        for (int rest = 0; rest < 0x10000; rest += rest % 256 == 7 ? 0xf8 - 7 : 1) {
            const Bytes bytes = BYTES((uint8_t)b1, (uint8_t)rest, (uint8_t)(rest >> 8), 0xff, 0xff);
            Entries list;
            assert_no_error(stream_read_list(bytes, &(size_t){0}, &arena, &list, &error));
            if (list.count == 0)
                continue;
            const Entry *e = list.items;
            assert_true(object_type(e->id) && stream_can_hold(e) &&
                        (e->id >> 8 == 1) == (b1 >= 0xfc));
            ids += !is_met[e->id];
            is_met[e->id] = true;
        }
        arena_free(&arena);
    }
    assert_int_equal(ids, 440);
    assert_true(!object_type(0x0f8) && !object_type(0x140) && !object_type(0x280));
}

static int different_words(const Element *element) {
    static bool is_read[WORD_PRIORITY];
    memset(is_read, 0, sizeof is_read);
    int count = 0;
    for (size_t i = 0; i < element->write_count; i++) {
        Write write = painting.writes.items[element->first_write + i];
        bool *seen = &is_read[write.word % WORD_PRIORITY];
        count += !write.only_priority && !*seen;
        *seen |= !write.only_priority;
    }
    return count;
}

TEST(each_id_reads_its_own_number_of_words) {
    static const int stated[][2] = {{0x000, 4},  {0x001, 8}, {0x033, 16}, {0x0c1, 68}, {0x215, 80},
                                    {0x22d, 84}, {0x04c, 9}, {0x20d, 6},  {0x254, 26}};
    int empty = 0;
    game.attic_bombed = true;
    for (int id = 0; id < OBJECT_ID_END; id++) {
        if (!object_type(id))
            continue;
        PAINT(OBJECT(id, 34, 20, .size = object_has_size(id) ? 5 : 0));
        assert_int_equal(different_words(&painting.elements.items[2]), object_type(id)->words);
        empty += painting.elements.items[2].write_count == 0;
    }
    assert_int_equal(empty, 50);
    for (size_t i = 0; i < COUNT_OF(stated); i++)
        assert_int_equal(object_type(stated[i][0])->words, stated[i][1]);
}

TEST(every_id_at_every_size_stays_inside_the_room) {
    room.number = 0x65;
    room.tags[0] = 0x1c;
    room.tags[1] = 0x1b;
    for (int id = 0; id < OBJECT_ID_END; id++) {
        for (int variant = 0; object_type(id) && variant < 4; variant++) {
            Entry entries[4 * 16];
            size_t count = object_has_size(id) ? COUNT_OF(entries) : 4;
            for (int i = 0; i < (int)count; i++)
                entries[i] = (Entry)OBJECT(id, i % 2 * 63, i / 2 % 2 * 63, .size = i / 4,
                                           .list = variant % 2);
            game = variant < 2 ? (GameState){0} : (GameState){0xffff, 15, true, true};
            paint((Entries){entries, count});
            for (size_t i = ROOM_CELLS; i < painting.writes.count; i++)
                if (painting.writes.items[i].cell >= ROOM_CELLS)
                    fail_msg("object 0x%03X writes outside the room", id);
        }
    }
}

TEST(cells_run_on_into_the_next_row_and_the_lower_map) {
    PAINT(OBJECT(0x033, 62, 62));
    assert_int_equal(upper(0, 63), AT(0x6a8) + 8);
    assert_int_equal(lower(62, 0), AT(0x6a8) + 2);
    assert_int_equal(painting.elements.items[2].dropped, 0);
    PAINT(OBJECT(0x033, 0, 62, .list = 1), OBJECT(0x009, 8, 0, .list = 1));
    assert_int_equal(painting.elements.items[2].dropped, 8);
    assert_int_equal(painting.elements.items[3].dropped, 1 + 2 + 3 + 4 + 5);
    assert_true(is_bare(upper(9, 63)));
}

TEST(diagonal_walls_rise_and_fall) {
    PAINT(OBJECT(0x009, 10, 20, .size = 1), OBJECT(0x016, 30, 20));
    for (int i = 0; i < 7 * 5; i++)
        assert_int_equal(upper(10 + i / 5, 20 - i / 5 + i % 5), AT(0x420) + i % 5);
    for (int i = 0; i < 6 * 5; i++)
        assert_int_equal(lower(30 + i / 5, 20 + i / 5 + i % 5), AT(0x4a2) + i % 5);
    assert_int_equal(cells_drawn(), 7 * 5 + 2 * 6 * 5);
}

TEST(floor_patches_copy_the_rooms_own_floors) {
    room.floors[LAYER_UPPER] = 3;
    room.floors[LAYER_LOWER] = 9;
    PAINT(OBJECT(0x0db, 9, 9), OBJECT(0x0c4, 21, 21, .size = 4, .list = 1));
    for (int i = 0; i < 16; i++) {
        assert_int_equal(upper(9 + i % 4, 9 + i / 4), 9 * 8 + i % 8);
        assert_int_equal(lower(25 + i % 4, 21 + i / 4), 3 * 8 + i % 8);
    }
}

TEST(a_rail_leaves_out_its_cap_where_it_joins_another) {
    pool[AT(0x602)] = 0xc4e2;
    PAINT(OBJECT(0x022, 2, 8, .size = 4), OBJECT(0x022, 4, 8), OBJECT(0x022, 4, 8, .list = 1));
    assert_int_equal(upper(4, 8), 0xc4e2);
    assert_int_equal(lower(4, 8), AT(0x600));
}

TEST(mirrored_halves_set_or_toggle_the_flip) {
    pool[AT(0x1b4a)] |= WORD_FLIP_X;
    pool[AT(0x1b4a) + 14] |= WORD_FLIP_X;
    PAINT(OBJECT(0x22d, 10, 10));
    assert_int_equal(upper(23, 10), AT(0x1b4a) | WORD_FLIP_X);
    assert_int_equal(upper(22, 10), AT(0x1b4a) + 14);
    assert_int_equal(upper(17, 11), (AT(0x1b4a) + 14 + 4 * 14 + 1) | WORD_FLIP_X);
}

TEST(the_games_state_changes_objects_and_the_layer_mode) {
    static const struct {
        int id, tags[2];
        GameState game;
        int offset, mode; /* at the object's position; an offset of 0 is bare floor */
    } cases[] = {
        {0x22f, {0}, {0}, 0xe82, 1},
        {0x22f, {0}, {.dark_world = true}, 0xe92, 1},
        {0x271, {0}, {0}, 0, 1},
        {0x271, {0}, {.attic_bombed = true}, 0x23b6, 1},
        {0x0ce, {0x1c, 0}, {0x1000}, 0, 0},
        {0x0ce, {0, 0x1f}, {0x0800}, 0, 0},
        {0x0ce, {0x1d, 0x1f}, {0x0800}, 0x75a, 1},
        {0x0ce, {0x20, 0x1b}, {0x1800}, 0x75a, 1},
        {0x0d3, {0x1e, 0}, {0x1000}, 0, 0},
        {0x0d8, {0}, {0}, 0x110, 1},
        {0x0d8, {0}, {0x0800}, 0, 0},
        {0x0da, {0}, {0}, 0x110, 0},
        {0x0da, {0}, {0x0800}, 0x110, 1},
        {0x133, {0, 0x1b}, {0}, 0x10c8, 0},
        {0x233, {0, 0x1b}, {0x1000}, 0x10e8, 1},
        {0x200, {0, 0x1b}, {0x0800}, 0x1614, 1},
        {0x200, {0, 0x1b}, {0x1000}, 0x162c, 1},
        {0x200, {0, 0x19}, {0x0800}, 0x162c, 1},
        {0x212, {0}, {0x1000}, 0, 1},
        {0x272, {0}, {0x7fff}, 0x1e9a, 1},
        {0x272, {0}, {0x8000}, 0, 1},
        {0x247, {0}, {0x1000}, 0x220, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        memcpy(room.tags, cases[i].tags, sizeof room.tags);
        game = cases[i].game;
        PAINT(OBJECT(cases[i].id, 20, 20));
        if (upper(20, 20) != AT(cases[i].offset) || painting.mode != cases[i].mode)
            fail_msg("case %zu gives 0x%X in mode %d", i, 2 * upper(20, 20), painting.mode);
    }
    room.number = 0x65;
    PAINT(OBJECT(0x247, 20, 20));
    assert_int_equal(upper(20, 20), AT(0x63c));
}

TEST(chests_and_locks_take_their_flags_in_turn) {
    static const int opened_by[] = {0, 1, 2, 1, 2, 2}; /* each one's flag, from 0x100 */
    static const int shut[] = {0x149c, 0x1494, 0x1494, 0x14ac, 0x1494, 0x149c};
    for (int flag = 0; flag < 4; flag++) {
        game.flags = 0x100 << flag;
        PAINT(OBJECT(0x219, 0, 0), OBJECT(0x218, 4, 0), OBJECT(0x218, 8, 0), OBJECT(0x231, 12, 0),
              OBJECT(0x218, 16, 0), OBJECT(0x219, 20, 0));
        for (int i = 0; i < 6; i++)
            assert_int_equal(upper(4 * i, 0) != AT(shut[i]), opened_by[i] == flag);
    }
}

TEST(a_tag_hides_chests_until_one_is_drawn) {
    room.tags[1] = 0x29;
    PAINT(OBJECT(0x219, 0, 0), OBJECT(0x219, 4, 0));
    assert_int_equal(cells_drawn(), 0);
    game.flags = 0x100;
    PAINT(OBJECT(0x219, 0, 0), OBJECT(0x219, 4, 0));
    assert_true(upper(0, 0) == AT(0x14a4) && upper(4, 0) == AT(0x149c));
    game.flags = 0x200;
    PAINT(OBJECT(0x219, 0, 0));
    assert_int_equal(upper(0, 0), AT(0x149c));
    room.tags[0] = 0x3e;
    PAINT(OBJECT(0x219, 0, 0));
    assert_int_equal(cells_drawn(), 0);
}

TEST(an_open_flood_gate_fills_the_flood_list) {
    room.flood =
        (Entries){(const Entry[]){OBJECT(0x000, 8, 30, .size = 6), OBJECT(0x100, 40, 40)}, 2};
    PAINT(OBJECT(0x137, 4, 4));
    assert_int_equal(cells_drawn(), 40);
    game.flags = 0x800;
    PAINT(OBJECT(0x137, 4, 4));
    assert_int_equal(upper(4, 4), AT(0x13e8));
    assert_int_equal(lower(15, 41), AT(0x11e));
    assert_int_equal(cells_drawn(), 40 + 8 * 12);
}

TEST(sheets_expand_and_are_padded_or_cut) {
    const Bytes packed = BYTES(0x02, 0xaa, 0xbb, 0xcc, 0x23, 0x11, 0x44, 0x12, 0x34, 0x62, 0xfe,
                               0x83, 0x01, 0x00, 0xff);
    const uint8_t expected[24] = {0xaa, 0xbb, 0xcc, 0x11, 0x11, 0x11, 0x11, 0x12, 0x34, 0x12,
                                  0x34, 0x12, 0xfe, 0xff, 0x00, 0xbb, 0xcc, 0x11, 0x11};
    uint8_t out[600];
    for (size_t size = 1; size <= sizeof expected; size++) {
        memset(out, 0x55, sizeof out);
        assert_no_error(lz2_expand(packed, 0, out, size, &error));
        assert_memory_equal(out, expected, size);
        assert_int_equal(out[size], 0x55);
    }
    for (size_t size = 0; size < packed.size; size++)
        assert_false(lz2_expand((Bytes){packed.data, size}, 0, out, sizeof out, &error));
    assert_no_error(lz2_expand(BYTES(0xed, 0x02, 0x00, 0xfc, 0x04, 0x01, 0x01, 0xff), 0, out,
                               sizeof out, &error));
    assert_memory_equal(out + 257, ((uint8_t[]){1, 2, 1, 2, 1, 2, 1, 0}), 8);
    assert_false(lz2_expand(BYTES(0x20, 0x07, 0x80, 0x01, 0x00, 0xff), 0, out, sizeof out, &error));
}

TEST(random_bytes_are_a_room_or_an_error) {
    Random random = {8};
    int rooms = 0;
    for (int round = 0; round < 1500; round++) {
        size_t size = (size_t)random_int(&random, 2, 200);
        uint8_t *bytes = malloc(size), sheet[1536];
        assert_non_null(bytes);
        for (size_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)(random_one_in(&random, 3)   ? 0xff
                                 : random_one_in(&random, 8) ? 0xf0
                                                             : random_word(&random));
        bytes[1] %= 32;
        game = (GameState){random_int(&random, 0, 0xffff), random_int(&random, 0, 15)};
        bool is_room = stream_read_room((Bytes){bytes, size}, &(size_t){0}, &arena, &room, &error);
        if (is_room)
            paint(room.entries);
        if (!is_room || !lz2_expand((Bytes){bytes, size}, 0, sheet, sizeof sheet, &error))
            assert_non_null(strstr(error.text, "offset 0x"));
        rooms += is_room;
        free(bytes);
    }
    assert_in_range(rooms, 300, 1400);
}

/* Tile 0 is the set's one clear tile, so a word that was never painted would be a hole. */
TEST(the_bundled_tile_set_has_art_for_all_but_masks) {
    static const int masks[] = {0x0a4, 0x0a5, 0x0a6, 0x0a7, 0x0a8, 0x0a9, 0x0aa, 0x0ab, 0x0ac,
                                0x0c2, 0x0c3, 0x0c6, 0x0d7, 0x0d9, 0x22a, 0x273, -1};
    const TileSet *set =
        tileset_from_json(&(Field){.reader = &(Reader){&error}}, (Whereabouts){0}, &arena);
    assert_no_error(set);
    tables = set->tables;
    game.attic_bombed = true;
    const int *mask = masks;
    for (int id = 0; id < OBJECT_ID_END; id++) {
        if (!object_type(id))
            continue;
        PAINT(OBJECT(id, 34, 20, .size = object_has_size(id) ? 5 : 0));
        if ((cells_where(WORD_TILE) < ROOM_CELLS) != (id == *mask))
            fail_msg("object 0x%03X", id);
        mask += id == *mask;
    }
    for (int i = 0; i < 2 * 4 * 38; i++) {
        game.open_doors = i % 2;
        PAINT(DOOR((Direction)(i / 2 % 4), 1, i / 8 * 2));
        for (size_t w = ROOM_CELLS; w < painting.writes.count; w++)
            if (!painting.writes.items[w].only_priority &&
                (painting.writes.items[w].word & WORD_TILE) <= 8)
                fail_msg("door type 0x%02X has a floor's tiles, or none", i / 8 * 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ROOM_TEST(the_worked_examples),
        ROOM_TEST(a_whole_stream_is_the_same_each_time_it_is_loaded),
        ROOM_TEST(every_three_bytes_are_an_object_with_a_drawing),
        ROOM_TEST(each_id_reads_its_own_number_of_words),
        ROOM_TEST(every_id_at_every_size_stays_inside_the_room),
        ROOM_TEST(cells_run_on_into_the_next_row_and_the_lower_map),
        ROOM_TEST(diagonal_walls_rise_and_fall),
        ROOM_TEST(floor_patches_copy_the_rooms_own_floors),
        ROOM_TEST(a_rail_leaves_out_its_cap_where_it_joins_another),
        ROOM_TEST(mirrored_halves_set_or_toggle_the_flip),
        ROOM_TEST(the_games_state_changes_objects_and_the_layer_mode),
        ROOM_TEST(chests_and_locks_take_their_flags_in_turn),
        ROOM_TEST(a_tag_hides_chests_until_one_is_drawn),
        ROOM_TEST(an_open_flood_gate_fills_the_flood_list),
        ROOM_TEST(sheets_expand_and_are_padded_or_cut),
        ROOM_TEST(random_bytes_are_a_room_or_an_error),
        ROOM_TEST(the_bundled_tile_set_has_art_for_all_but_masks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
