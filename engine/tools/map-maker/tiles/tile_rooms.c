/* The map `rooms`, and with it the tile set that every room in JSON starts from. */
#include "engine/input/archive.h"
#include "engine/tools/map-maker/maps.h"
#include "engine/tools/map-maker/tiles/motifs.h"
#include "render/support/embed.h"

EMBED(rooms_text, "engine/tools/map-maker/tiles/rooms.json")

/* In quadrants. */
typedef struct {
    int x, y, width, height;
} Chamber;

static void add_object(json_t *list, int id, int x, int y, int size) {
    json_array_append_new(list, json("'id':'0x%03X','x':%d,'y':%d,'size':%d", id, x, y, size));
}

/* A size of 0 is the longest run: 64 cells of ceiling, or 52 of wall. */
static void add_chamber(json_t *list, Chamber c) {
    const int left = 32 * c.x, right = left + 32 * c.width, top = 32 * c.y,
              bottom = top + 32 * c.height;
    const bool is_wide = c.width == 2, is_tall = c.height == 2;
    for (int band = 0; band < 3; band++)
        add_object(list, 0x000, is_wide ? 0 : left + 2, band < 2 ? top + 2 * band : bottom - 2,
                   is_wide ? 0 : 14);
    for (int half = 0; half < (is_tall ? 1 : 2); half++) {
        add_object(list, 0x060, left, top + 16 * half, is_tall ? 0 : 8);
        add_object(list, 0x060, right - 2, top + 16 * half, is_tall ? 0 : 8);
    }
    add_object(list, 0x001, left + 6, top + 4, is_wide ? 0 : 10);
    add_object(list, 0x002, left + 6, bottom - 6, is_wide ? 0 : 10);
    add_object(list, 0x061, left + 2, top + 8, is_tall ? 0 : 9);
    add_object(list, 0x062, right - 6, top + 8, is_tall ? 0 : 9);
    for (int corner = 0; corner < 4; corner++)
        add_object(list, 0x100 + corner, corner / 2 ? right - 6 : left + 2,
                   corner % 2 ? bottom - 6 : top + 4, 0);
}

static json_t *layouts_json(void) {
    static const Chamber layouts[ROOM_LAYOUTS][4] = {
        {{0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1}},
        {{0, 0, 1, 2}, {1, 0, 1, 1}, {1, 1, 1, 1}},
        {{0, 0, 1, 1}, {0, 1, 1, 1}, {1, 0, 1, 2}},
        {{0, 0, 1, 2}, {1, 0, 1, 2}},
        {{0, 0, 2, 1}, {0, 1, 1, 1}, {1, 1, 1, 1}},
        {{0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 2, 1}},
        {{0, 0, 2, 1}, {0, 1, 2, 1}},
        {{0, 0, 2, 2}},
    };
    json_t *all = json_array();
    for (int layout = 0; layout < ROOM_LAYOUTS; layout++) {
        json_t *list = json_array();
        for (int i = 0; i < 4 && layouts[layout][i].width; i++)
            add_chamber(list, layouts[layout][i]);
        json_array_append_new(all, list);
    }
    return all;
}

void make_tile_rooms(Buffer *tar) {
    static Sheet sheet;
    json_t *set = json("'version':1,'image':'tiles.png','pool':'pool.bin'");
    add_object_motifs(&sheet);
    /* At their stock offsets, these would read a jumble of other objects' words. */
    json_object_set_new(set, "offsets",
                        json("'122':'0EF6','12B':'0F6A','12C':'0FF4','13D':'1028','234':'22DA',"
                             "'235':'22DA','236':'1FF2','237':'1FF2','238':'22DA','239':'22DA',"
                             "'255':'0FB2'"));
    json_object_set_new(set, "doors", add_door_motifs(&sheet));
    json_object_set_new(set, "layouts", layouts_json());
    char *text = json_dumps(set, JSON_INDENT(1));
    Buffer png = {0};
    sheet_write_png(&sheet, &png);
    require(text && !png.failed, "out of memory");
    const ArchiveMember members[] = {
        {"rooms.json", rooms_text()},
        {"tileset.json", text_bytes(text ? text : "")},
        {"tiles.png", buffer_bytes(&png)},
        {"pool.bin", {(const uint8_t *)sheet.pool, sizeof sheet.pool}},
    };
    archive_write_tar(tar, members, COUNT_OF(members));
    buffer_free(&png);
    free(text);
    json_decref(set);
}
