/* What a painted room tells its users: names, warnings and a description. */
#include "engine/kinds/room/compose.h"
#include "engine/kinds/room/json/room_json.h"
#include "engine/kinds/room/paint.h"
#include "engine/kinds/room/rom/rom.h"
#include "engine/kinds/room/room_map.h"

static void warn_about(RoomMap *map, const Element *element, const char *name, const Tiles *tiles) {
    const int room = map->room.number;
    if (element->skipped)
        map_warn(&map->map, "room 0x%03X: %s is not drawn: %s", room, name, element->skipped);
    if (element->dropped)
        map_warn(&map->map, "room 0x%03X: %s has %d cell%s outside the room, left out", room, name,
                 element->dropped, element->dropped == 1 ? "" : "s");
    for (size_t i = 0; i < element->write_count; i++) {
        int tile = map->painting.writes.items[element->first_write + i].word & WORD_TILE;
        if (tile >= tiles->count) {
            map_warn(&map->map,
                     "room 0x%03X: %s uses tile 0x%03X, which is transparent: the last is 0x%03X",
                     room, name, tile, tiles->count - 1);
            break;
        }
    }
}

bool room_map_paint(RoomMap *map, const WordTables *tables, const Tiles *tiles,
                    const RoomChoice *choice, Error *error) {
    Painting *painting = &map->painting;
    if (!room_paint(&map->room, tables, &choice->state, painting, error))
        return false;
    painting->mode = choice->mode >= 0 ? choice->mode : painting->mode;
    Field root = field_root(NULL, &(Reader){error});
    for (RoomLayer layer = LAYER_UPPER; layer <= LAYER_LOWER; layer++)
        map_add_layer(&map->map, &root, room_layer_names[layer], layer_label(layer));
    for (size_t i = 0; i < painting->elements.count; i++) {
        const Element *element = &painting->elements.items[i];
        const ElementLabel label = element_label(element);
        const char *name =
            element->entry && element->entry->name ? element->entry->name : label.text;
        warn_about(map, element, map_add_object(&map->map, &root, (uint32_t)i + 1, name), tiles);
    }
    map->map.info.bytes += sizeof *map + painting->writes.capacity * sizeof(Write);
    Image *image = atlas_make(&map->atlas, painting, tiles, !mode_blends(painting->mode));
    return (image ? map_keep_image(&map->map, image, error) != NULL : error_no_memory(error)) &&
           field_ok(&root);
}

static json_t *rooms_json(const RoomMap *whole) {
    json_t *rooms = json_array();
    for (size_t i = 0; i < (whole->rom.data ? ROM_ROOMS : whole->room_count); i++) {
        const Room *room = whole->rom.data ? &(Room){.number = (int)i} : &whole->rooms[i];
        json_array_append_new(
            rooms,
            json_pack("{soss*}", "room", json_sprintf("0x%03X", room->number), "name", room->name));
    }
    return rooms;
}

static json_t *elements_json(const RoomMap *map, bool doors) {
    const Entries own = map->room.entries;
    json_t *elements = json_array();
    for (size_t i = 0, next = 0; i < map->painting.elements.count && next < own.count; i++) {
        const Entry *entry = map->painting.elements.items[i].entry;
        if (entry != &own.items[next])
            continue;
        next++;
        if (entry->is_door != doors)
            continue;
        const MapObject *object = &map->map.info.objects.items[i];
        json_t *json = entry_to_json(entry);
        json_object_update_new(
            json, json_pack("{sssi}", "name", object->name, "buffer_id", (int)object->id));
        json_array_append_new(elements, json);
    }
    return elements;
}

json_t *room_map_describe(const Map *base) {
    const RoomMap *map = (const RoomMap *)base;
    const Room *room = &map->room;
    json_t *json = json_pack("{so*}", "rooms", base->whole ? NULL : rooms_json(map));
    if (map->atlas.image)
        json_object_update_new(
            json, json_pack("{so s{sisi} sisi s[ii] so* soso}", "room",
                            json_sprintf("0x%03X", room->number), "floors", "upper",
                            room->floors[LAYER_UPPER], "lower", room->floors[LAYER_LOWER], "layout",
                            room->layout, "mode", map->painting.mode, "tags", room->tags[0],
                            room->tags[1], "blockset",
                            map->blockset >= 0 ? json_integer(map->blockset) : NULL, "objects",
                            elements_json(map, false), "doors", elements_json(map, true)));
    return json;
}
