/* Doors have no fixed offsets, so they go in the pool's gaps between the objects' words. */
#include "engine/tools/map-maker/tiles/motifs.h"
#include "engine/tools/map-maker/tiles/painters.h"

#include <stdio.h>

enum { BODY_BYTES = 24, PLAIN = 0x00, BROKEN = 0x2e, LOWER = 0x40 };

/* Each look, and the types that have it; a list ends with -1. */
static const struct {
    int variant, when_open;
    int types[16];
} looks[] = {
    {LEAF_NONE,
     PLAIN,
     {0x00, 0x02, 0x04, 0x0a, 0x0c, 0x0e, 0x10, 0x12, 0x34, 0x3a, 0x3c, 0x3e, -1}},
    {LEAF_BARS, PLAIN, {0x18, -1}},
    {LEAF_LOCKED, PLAIN, {0x1c, 0x20, 0x22, 0x24, 0x26, -1}},
    {LEAF_GREAT, PLAIN, {0x1e, -1}},
    {LEAF_WOOD, PLAIN, {0x2c, -1}},
    {LEAF_CRACKED, BROKEN, {0x28, 0x2a, 0x30, -1}},
    {LEAF_BROKEN, BROKEN, {BROKEN, -1}},
    {LEAF_NONE + LOWER_WALL, LOWER, {0x40, 0x42, 0x46, -1}},
    {LEAF_BARS + LOWER_WALL, LOWER, {0x44, -1}},
};

static json_t *entry_for(json_t *doors, int type) {
    char key[16];
    snprintf(key, sizeof key, "0x%02X", type);
    if (!json_object_get(doors, key))
        json_object_set_new(doors, key, json_object());
    return json_object_get(doors, key);
}

static void set_offset(json_t *doors, int type, Direction direction, int offset) {
    static const char *const keys[] = {"north", "south", "west", "east"};
    json_object_set_new(entry_for(doors, type), keys[direction], json_sprintf("0x%04X", offset));
}

static void set_open(json_t *doors, int type, int look) {
    json_object_set_new(entry_for(doors, type), "open", json_sprintf("0x%02X", look));
}

/* A blasted wall is two columns, one word for all the floor between, and two columns. */
static void add_odd_doors(Sheet *sheet, json_t *doors) {
    enum { BLASTED = 0x3100, PARTED_CURTAIN = 0x3140 };
    sheet_add(sheet, (Motif){BLASTED, by_columns, 2, 6, rubble});
    sheet_add(sheet, (Motif){BLASTED + 24, by_columns, 1, 1, on_ground});
    sheet_add(sheet, (Motif){BLASTED + 26, by_columns, 2, 6, rubble, .turn = FLIP_X});
    sheet_add(sheet, (Motif){PARTED_CURTAIN, by_columns, 4, 4, doorway, LEAF_NONE});
    set_offset(doors, 0x54, NORTH, BLASTED);
    set_offset(doors, 0x54, SOUTH, BLASTED);
    set_offset(doors, 0x56, NORTH, PARTED_CURTAIN);
    set_open(doors, 0x48, LOWER);
    set_open(doors, 0x4a, LOWER);
}

json_t *add_door_motifs(Sheet *sheet) {
    static const int starts[] = {0x2716, 0x29f0, 0x2c00, 0x2e00}; /* by Direction */
    static const int turns[] = {AS_PAINTED, IN_SOUTH, IN_WEST, IN_EAST};
    json_t *doors = json_object();
    for (int look = 0; look < (int)COUNT_OF(looks); look++) {
        for (Direction d = NORTH; d <= EAST; d++) {
            int offset = starts[d] + BODY_BYTES * look;
            sheet_add(sheet, (Motif){offset, by_columns, d < WEST ? 4 : 3, d < WEST ? 3 : 4,
                                     doorway, looks[look].variant, .turn = turns[d]});
            for (const int *type = looks[look].types; *type >= 0; type++)
                set_offset(doors, *type, d, offset);
        }
        for (const int *type = looks[look].types; *type >= 0; type++)
            set_open(doors, *type, looks[look].when_open);
    }
    add_odd_doors(sheet, doors);
    return doors;
}
