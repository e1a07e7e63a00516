#include "engine/tools/map-maker/tiles/motifs.h"

#include "engine/tools/map-maker/tiles/painters.h"

#define C by_columns
#define R by_rows

static const Cut quarters_of_4[] = {
    {'C', 0, 0, 2, 2}, {'C', 2, 0, 2, 2}, {'C', 0, 2, 2, 2}, {'C', 2, 2, 2, 2}, {0}};
static const Cut quarters_of_8[] = {
    {'C', 0, 0, 4, 4}, {'C', 4, 0, 4, 4}, {'C', 0, 4, 4, 4}, {'C', 4, 4, 4, 4}, {0}};
static const Cut halves_of_3x6[] = {{'C', 0, 0, 3, 3}, {'C', 0, 3, 3, 3}, {0}};
static const Cut halves_of_4x6[] = {{'C', 0, 0, 4, 3}, {'C', 0, 3, 4, 3}, {0}};
static const Cut ninths[] = {{'C', 0, 0, 8, 3}, {'R', 0, 3, 3, 2}, {'C', 3, 3, 2, 2},
                             {'R', 5, 3, 3, 2}, {'C', 0, 5, 8, 3}, {0}};
static const Cut sliding[] = {{'C', 0, 0, 3, 3}, {'R', 0, 3, 3, 2}, {'C', 0, 5, 3, 3}, {0}};
static const Cut upright_rail[] = {{'C', 0, 0, 2, 2}, {'R', 0, 2, 2, 1}, {'C', 0, 3, 2, 3}, {0}};
static const Cut top_row[] = {{'R', 0, 0, 3, 1}, {0}}, bottom_row[] = {{'R', 0, 2, 3, 1}, {0}};
static const Cut sides[] = {{'R', 0, 1, 1, 1}, {'R', 2, 1, 1, 1}, {0}};
static const Cut left_of_altar[] = {{'C', 0, 0, 6, 14}, {0}};
static const Cut left_of_booth[] = {{'C', 0, 0, 4, 4}, {0}};

static const Motif motifs[] = {
    {0x0100, R, 4, 2, flooring, FLOOR_WATER},
    {0x0110, R, 4, 2, flooring, FLOOR_SHALLOWS},
    {0x0120, R, 4, 2, flooring, FLOOR_WATER, .turn = FLIP_Y},
    {0x0130, R, 4, 2, flooring, FLOOR_ICE},
    {0x0148, R, 4, 2, flooring, FLOOR_ICE, .turn = FLIP_X},
    {0x0158, R, 4, 2, flooring, FLOOR_PLANKS},
    {0x0168, R, 4, 2, flooring, FLOOR_MARBLE},
    {0x0178, R, 4, 2, flooring, FLOOR_CHECKS},
    {0x0188, R, 4, 2, flooring, FLOOR_SPIKES},
    {0x01a0, R, 4, 2, flooring, FLOOR_GRATE},
    {0x01b0, R, 4, 2, flooring, FLOOR_MOSSY},
    {0x01c0, R, 4, 2, flooring, FLOOR_LAVA},
    {0x01d0, R, 4, 2, flooring, FLOOR_BELT},
    {0x01e0, R, 4, 2, flooring, FLOOR_BELT, .turn = IN_SOUTH},
    {0x01f0, R, 4, 2, flooring, FLOOR_BELT, .turn = IN_WEST},
    {0x0200, R, 4, 2, flooring, FLOOR_BELT, .turn = IN_EAST},
    {0x0220, quarters_of_4, 4, 4, cracked_floor},
    {0x0260, C, 4, 4, cracked_floor},
    {0x0280, C, 2, 2, cracked_floor},
    {0x0288, C, 4, 4, flooring, FLOOR_DIAMONDS},
    {0x02a8, R, 4, 2, flooring, FLOOR_COBBLES},
    {0x03d8, C, 2, 2, ceiling},
    {0x0510, ninths, 8, 8, dais},
    {0x0590, C, 2, 2, floor_plate, 0, "star"},
    {0x0598, C, 3, 3, steps},
    {0x05aa, C, 1, 1, flooring, FLOOR_CLEAR},
    {0x05b2, C, 1, 1, flooring, FLOOR_CLEAR},
    {0x05da, C, 4, 4, basin, FLOOR_CLEAR},
    {0x05fa, C, 1, 3, rail, .turn = IN_WEST},
    {0x0600, C, 3, 1, rail},
    {0x0606, upright_rail, 2, 6, thick_rail, .turn = IN_WEST},
    {0x061e, C, 5, 3, thick_rail},
    {0x0670, C, 1, 6, wall_rail, .turn = IN_WEST},
    {0x067c, C, 1, 6, wall_rail, .turn = IN_EAST},
    {0x0688, C, 6, 1, wall_rail},
    {0x0694, C, 6, 1, wall_rail, .turn = IN_SOUTH},
    {0x06a0, C, 1, 1, ledge, .turn = IN_WEST},
    {0x06a2, C, 1, 1, ledge, .turn = IN_EAST},
    {0x06a4, C, 1, 1, ledge},
    {0x06a6, C, 1, 1, ledge, .turn = IN_SOUTH},
    {0x06a8, C, 4, 4, carpet},
    {0x06c8, C, 1, 1, carpet_trim},
    {0x072a, sliding, 3, 8, sliding_wall, .turn = IN_WEST},
    {0x075a, sliding, 3, 8, sliding_wall, .turn = IN_EAST},
    {0x078a, C, 4, 4, curtain},
    {0x07aa, C, 4, 4, curtain, .turn = IN_WEST},
    {0x07ca, C, 4, 4, curtain, .turn = IN_EAST},
    {0x084a, C, 2, 4, pillar},
    {0x085a, C, 2, 4, on_ground, 0, "lamp"},
    {0x08ca, C, 2, 2, on_ground, 0, "stool"},
    {0x08d2, C, 2, 2, on_ground, 0, "stool"},
    {0x08da, R, 4, 4, table},
    {0x094e, C, 3, 5, waterfall},
    {0x096c, C, 3, 3, waterfall},
    {0x097e, R, 4, 2, flooring, FLOOR_MARBLE},
    {0x098e, R, 4, 2, flooring, FLOOR_PLANKS},
    {0x099e, C, 3, 3, table},
    {0x09b0, R, 2, 2, flooring, FLOOR_PLANKS},
    {0x09d8, C, 4, 4, shelf},
    {0x0ab4, C, 7, 3, open_dais},
    {0x0ade, C, 2, 2, on_ground, 0, "spikes"},
    {0x0ae6, C, 4, 4, flooring, FLOOR_MARBLE},
    {0x0b16, C, 2, 4, curtain},
    {0x0e26, C, 2, 3, on_ground, 0, "statue"},
    {0x0e32, C, 4, 4, fountain},
    {0x0e52, C, 2, 2, block, '4'},
    {0x0e5a, C, 2, 2, block, 'd'},
    {0x0e62, quarters_of_4, 4, 4, block, 'd'},
    {0x0e82, C, 2, 2, on_ground, 0, "pot"},
    {0x0e8a, C, 2, 2, on_ground, 0, "pot"},
    {0x0e92, C, 2, 2, on_ground, 0, "skull"},
    {0x0e9a, C, 2, 2, floor_plate, 0, "star"},
    {0x0ea2, C, 2, 2, floor_plate},
    {0x0eaa, C, 2, 2, floor_plate, 0, "keyhole"},
    {0x0eba, C, 2, 2, block, 'd'},
    {0x0ec2, C, 2, 2, on_ground, 0, "brazier"},
    {0x0eca, C, 2, 2, lit_brazier},
    {0x0ed2, C, 2, 3, on_ground, 0, "barrel"},
    {0x0ede, C, 4, 3, table},
    {0x0ef6, R, 4, 5, bed},
    {0x0f1e, C, 4, 4, table, 0, "plate"},
    {0x0f3e, C, 4, 4, shelf},
    {0x0f5e, C, 2, 3, on_ground, 0, "barrel"},
    {0x0f6a, C, 2, 2, on_ground, 0, "stool"},
    {0x0f72, C, 4, 4, hearth},
    {0x0f92, R, 4, 2, on_wall_face, 0, "shield"},
    {0x0fa2, R, 4, 2, table, 0, "plate"},
    {0x0fb2, R, 3, 3, basin, FLOOR_WATER},
    {0x0fc4, C, 6, 4, table},
    {0x0ff4, C, 6, 3, table},
    {0x1028, C, 4, 3, table},
    {0x1040, C, 4, 4, monument, 0, "sun"},
    {0x1060, R, 4, 2, flooring, FLOOR_SLIME},
    {0x1088, C, 4, 4, steps},
    {0x10a8, C, 4, 4, stairwell},
    {0x10c8, C, 4, 4, steps},
    {0x10e8, C, 4, 4, steps, .turn = IN_SOUTH},
    {0x1108, R, 4, 2, steps},
    {0x12a8, C, 10, 4, flood_gate},
    {0x13e8, C, 10, 4, flood_gate, true},
    {0x1438, R, 4, 4, flooring, FLOOR_GRATE},
    {0x1458, C, 2, 6, curtain},
    {0x1470, C, 4, 3, banner},
    {0x1488, C, 6, 1, cage},
    {0x1494, C, 2, 2, block, 'd', "keyhole"},
    {0x149c, C, 2, 2, on_ground, 0, "chest"},
    {0x14a4, C, 2, 2, on_ground, 0, "open chest"},
    {0x14ac, C, 4, 3, great_chest},
    {0x14c4, C, 4, 3, great_chest, true},
    {0x14dc, C, 6, 3, wall_hole},
    {0x1500, C, 6, 3, wall_hole, .turn = IN_SOUTH},
    {0x1524, R, 3, 6, wall_hole, .turn = IN_WEST},
    {0x1548, R, 3, 6, wall_hole, .turn = IN_EAST},
    {0x156c, C, 6, 3, wall_hole},
    {0x1590, C, 6, 3, wall_hole, .turn = IN_SOUTH},
    {0x15b4, halves_of_3x6, 3, 6, wall_hole, .turn = IN_WEST},
    {0x15d8, halves_of_3x6, 3, 6, wall_hole, .turn = IN_EAST},
    {0x15fc, C, 4, 3, window},
    {0x1614, R, 4, 3, spout},
    {0x162c, R, 4, 5, spout},
    {0x1654, R, 4, 7, spout},
    {0x16dc, R, 12, 12, lamp_cone},
    {0x17f6, R, 12, 12, lamp_cone},
    {0x1914, R, 12, 12, lamp_cone},
    {0x1a2a, R, 12, 12, lamp_cone},
    {0x1b4a, left_of_altar, 14, 14, monument},
    {0x1bf2, C, 6, 4, curtain},
    {0x1c22, C, 1, 5, diagonal_wall},
    {0x1c2c, R, 4, 6, curtain, .turn = IN_WEST},
    {0x1c5c, R, 6, 2, flooring, FLOOR_MARBLE},
    {0x1c74, R, 2, 6, flooring, FLOOR_MARBLE},
    {0x1c8c, C, 5, 5, monument},
    {0x1cbe, halves_of_4x6, 4, 6, pipe_run, .turn = IN_WEST},
    {0x1cee, halves_of_4x6, 4, 6, pipe_run, .turn = IN_WEST | FLIP_Y},
    {0x1d1e, C, 6, 4, pipe_run},
    {0x1d4e, C, 6, 4, pipe_run, .turn = FLIP_X},
    {0x1d7e, C, 2, 2, pipe_run, .turn = IN_WEST},
    {0x1d86, C, 2, 2, pipe_run},
    {0x1dd6, C, 1, 2, on_ground, 0, "gem"},
    {0x1dda, C, 2, 2, on_ground, 0, "orb"},
    {0x1de2, C, 2, 2, on_ground, 0, "orb"},
    {0x1dea, C, 2, 2, on_wall_face, 0, "shield"},
    {0x1df2, C, 2, 2, on_ground, 0, "peg"},
    {0x1dfa, R, 10, 8, boulder, 'w'},
    {0x1e9a, R, 10, 8, boulder, '4'},
    {0x1f52, C, 2, 2, block, 'v'},
    {0x1f5a, C, 2, 2, block, 'r'},
    {0x1f62, C, 8, 3, window},
    {0x1f92, R, 6, 8, hearth},
    {0x1ff2, C, 6, 3, table},
    {0x2016, C, 4, 3, monument},
    {0x202e, C, 10, 1, carpet},
    {0x2042, left_of_booth, 8, 4, table},
    {0x2062, C, 6, 3, table},
    {0x2086, C, 8, 7, monument, 0, "sun"},
    {0x20f6, C, 22, 11, monument},
    {0x22da, R, 3, 2, steps},
    {0x22f6, C, 4, 4, monument, 0, "sun"},
    {0x2376, C, 4, 4, light_pool},
    {0x2396, C, 4, 4, light_pool},
    {0x23b6, quarters_of_8, 8, 8, light_pool},
    {0x2436, quarters_of_8, 8, 8, monument, 0, "sun"},
    {0x24b6, C, 8, 3, banner},
    {0x24e6, C, 8, 3, window},
    {0x2516, C, 4, 4, monument, 0, "sun"},
    {0x2536, C, 4, 4, monument},
    {0x2656, R, 10, 8, porch},
    {0x26f6, C, 4, 4, doorway, LEAF_BROKEN, .turn = IN_SOUTH},
};

/* Pieces that come for each wall, given as for the north. */
static const struct {
    int offsets[4]; /* by Direction */
    const Cut *side_cuts;
    Motif motif;
} fourfold[] = {
    {{0x02e8, 0x02f8, 0x02c8, 0x02d8}, R, {0, C, 2, 4, wall}},
    {{0x0328, 0x0338, 0x0308, 0x0318}, R, {0, C, 2, 4, wall, LOWER_WALL}},
    {{0x0b26, 0x0b36, 0x0b46, 0x0b56}, R, {0, C, 2, 4, wall, LOWER_WALL}},
    {{0x0388, 0x0390, 0x0378, 0x0380}, C, {0, C, 2, 2, pit_wall}},
    {{0x0400, 0x0410, 0x03e0, 0x03f0}, R, {0, C, 2, 4, buttress}},
    {{0x086a, 0x0882, 0x089a, 0x08b2}, C, {0, C, 4, 3, banner}},
    {{0x08fa, 0x0902, 0x090a, 0x0912}, C, {0, C, 2, 2, corbel}},
    {{0x0a14, 0x0a24, 0x0a34, 0x0a44}, C, {0, R, 4, 2, on_wall_face, 0, "sconce"}},
    {{0x2316, 0x232e, 0x0a54, 0x0a6c}, C, {0, C, 4, 3, window}},
    {{0x2316, 0x232e, 0x2346, 0x235e}, C, {0, C, 4, 3, window}},
    {{0x281e, 0x2ae0, 0x0a84, 0x0a9c}, C, {0, C, 4, 3, doorway, LEAF_CRACKED}},
    {{0x281e, 0x2ae0, 0x2d2a, 0x2f2a}, C, {0, C, 4, 3, doorway, LEAF_CRACKED}},
};

/* Pieces that come for each corner, one after another: north-west, south-west, north-east and
 * south-east. */
static const Motif cornered[] = {
    {0x0398, C, 2, 2, pit_inner_corner},
    {0x03b8, C, 2, 2, pit_outer_corner},
    {0x0420, C, 1, 5, diagonal_wall},
    {0x0448, C, 1, 5, diagonal_wall},
    {0x0470, C, 1, 5, diagonal_wall},
    {0x0498, C, 1, 5, diagonal_wall, LOWER_WALL},
    {0x04c0, C, 1, 5, diagonal_wall, LOWER_WALL},
    {0x04e8, C, 1, 5, diagonal_wall, LOWER_WALL},
    {0x09b8, C, 2, 2, flooring, FLOOR_PLANKS},
    {0x0b66, C, 4, 4, inner_corner},
    {0x0be6, C, 4, 4, inner_corner, LOWER_WALL},
    {0x0c66, C, 4, 4, outer_corner},
    {0x0ce6, C, 4, 4, outer_corner, LOWER_WALL},
    {0x0d66, C, 3, 4, wall_bend, LOWER_WALL},
    {0x0dc6, C, 4, 3, wall_bend, LOWER_WALL, .turn = TRANSPOSE},
};

static void add_turned(Sheet *sheet) {
    static const int walls[] = {AS_PAINTED, IN_SOUTH, IN_WEST, IN_EAST};
    static const int corners[] = {AS_PAINTED, FLIP_Y, FLIP_X, FLIP_X | FLIP_Y};
    for (size_t i = 0; i < 4 * COUNT_OF(fourfold); i++) {
        Motif m = fourfold[i / 4].motif;
        if (i % 4 >= WEST)
            m = (Motif){0,       fourfold[i / 4].side_cuts, m.height, m.width, m.painter, m.variant,
                        m.sprite};
        m.offset = fourfold[i / 4].offsets[i % 4];
        m.turn = walls[i % 4];
        sheet_add(sheet, m);
    }
    for (size_t i = 0; i < 4 * COUNT_OF(cornered); i++) {
        Motif m = cornered[i / 4];
        m.offset += (int)(i % 4) * 2 * m.width * m.height;
        m.turn |= corners[i % 4];
        sheet_add(sheet, m);
    }
}

/* Each has its north and south edges, then its sides, and then six more edges. */
static void add_basin(Sheet *sheet, int offset, Floor filling, int more_edges) {
    Motif m = {offset, top_row, 3, 3, basin, filling};
    for (int part = 0; part < 3 + more_edges; part++) {
        m.cuts = part == 2 ? sides : part == 0 || part >= 7 ? top_row : bottom_row;
        sheet_add(sheet, m);
        m.offset += part == 2 ? 4 : 6;
    }
}

static void add_small_things(Sheet *sheet) {
    static const int arms[] = {3, 12, 10, 9, 6, 5, 14, 13, 11, 7, 15, 0, 12, 3};
    static const int plates[] = {0x1018, 0x1020, 0x1f3a, 0x1f42, 0x1f4a};
    static const int crates[] = {0x1070, 0x1078, 0x1080, 0x22e6, 0x22ee};
    for (int i = 0; i < (int)COUNT_OF(arms); i++)
        sheet_add(sheet, (Motif){0x09f8 + 2 * i, C, 1, 1, track, arms[i]});
    for (size_t i = 0; i < COUNT_OF(plates); i++) {
        sheet_add(sheet, (Motif){plates[i], C, 2, 2, floor_plate, 0, i % 2 ? "star" : "sun"});
        sheet_add(sheet, (Motif){crates[i], C, 2, 2, block, i % 2 ? 'd' : '4'});
    }
    for (int joint = 0; joint < 9; joint++)
        sheet_add(sheet, (Motif){0x1d8e + 8 * joint, C, 2, 2, block, 'i'});
}

/* Up and down by turns: spirals in each wall, and then straight flights north and south. */
static void add_stairways(Sheet *sheet) {
    for (int i = 0; i < 8; i++) {
        int leaf = i % 2 ? LEAF_STAIRS_DOWN : LEAF_STAIRS_UP;
        if (i < 4)
            sheet_add(sheet, (Motif){0x1148 + 24 * i, C, 4, 3, doorway, leaf + i / 2 * LOWER_WALL});
        sheet_add(sheet, (Motif){0x11a8 + 32 * i, C, 4, 4, doorway, leaf + i / 4 * LOWER_WALL,
                                 .turn = i & 2 ? IN_SOUTH : AS_PAINTED});
    }
}

/* A rail or an edge that starts on one of these tiles leaves out its cap, and so joins it. */
static void pin_joints(Sheet *sheet) {
    const Motif pit = {0, R, 3, 3, basin, FLOOR_CLEAR}, pool = {0, R, 3, 3, basin, FLOOR_WATER};
    sheet_pin(sheet, 0, (Motif){0, R, 1, 1, flooring, FLOOR_CLEAR}, 0, 0);
    sheet_pin(sheet, 0x0e2, (Motif){0, R, 3, 1, rail}, 1, 0);
    sheet_pin(sheet, 0x0e3, (Motif){0, R, 1, 3, rail, .turn = IN_WEST}, 0, 1);
    sheet_pin(sheet, 0x1a6, pit, 1, 0);
    sheet_pin(sheet, 0x1db, pit, 1, 2);
    sheet_pin(sheet, 0x1dd, pool, 1, 0);
    sheet_pin(sheet, 0x1fc, pool, 1, 2);
}

void add_object_motifs(Sheet *sheet) {
    pin_joints(sheet);
    for (int floor = 0; floor < 16; floor++)
        sheet_add(sheet, (Motif){16 * floor, R, 4, 2, flooring, min_int(floor, FLOOR_CLEAR)});
    add_turned(sheet);
    add_basin(sheet, 0x063c, FLOOR_CLEAR, 6);
    add_basin(sheet, 0x091a, FLOOR_WATER, 6);
    add_basin(sheet, 0x0b06, FLOOR_SHALLOWS, 0);
    add_stairways(sheet);
    add_small_things(sheet);
    for (size_t i = 0; i < COUNT_OF(motifs); i++)
        sheet_add(sheet, motifs[i]);
}
