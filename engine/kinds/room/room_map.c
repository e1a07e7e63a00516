#include "engine/kinds/room/room_map.h"

#include "engine/kinds/room/compose.h"
#include "engine/kinds/room/json/room_json.h"
#include "engine/kinds/room/rom/entrances.h"
#include "engine/kinds/room/rom/rom.h"

#include <stdio.h>

static const RoomChoice no_choice = {-1, -1, -1};

static void set_size(Map *map, const Field *document) {
    map->info.width = field_has(document, "width") ? map->info.width : ROOM_PIXELS;
    map->info.height = field_has(document, "height") ? map->info.height : ROOM_PIXELS;
}

static const Room *find_room(const RoomMap *map, int number) {
    for (size_t i = 0; i < map->room_count; i++)
        if (map->rooms[i].number == number)
            return &map->rooms[i];
    return NULL;
}

/* `rooms` is the map's own array, with a place for one more. */
static void add_room(const Source *source, const Field *field, Room *rooms) {
    RoomMap *map = (RoomMap *)source->map;
    int next = map->room_count ? rooms[map->room_count - 1].number + 1 : 0;
    size_t spare;
    Room room = room_from_json(field, next, (Whereabouts){source->files, source->file->path},
                               &map->map.arena, &spare);
    room.layout_entries = map->tileset->layouts[field_ok(field) ? room.layout : 0];
    room.flood = map->tileset->flood;
    if (room.number > LAST_ROOM_NUMBER || find_room(map, room.number))
        field_fail(field, "number", "0x%03X is another room's, or past 0x%X", room.number,
                   LAST_ROOM_NUMBER);
    if (spare)
        map_warn(&map->map, "room 0x%03X: %zu byte%s after the third list's end, ignored",
                 room.number, spare, spare == 1 ? "" : "s");
    rooms[map->room_count++] = room;
}

static bool paint_own_room(RoomMap *map, const RoomMap *whole, const Room *room,
                           const RoomChoice *choice, Error *error) {
    map->room = *room;
    map->blockset = -1;
    return room_map_paint(map, whole->tables, &whole->tileset->tiles, choice, error);
}

static void load(const Source *source, const Field *document) {
    RoomMap *map = (RoomMap *)source->map;
    Field list = field_at(document, "rooms"), tileset = field_at(document, "tileset");
    field_is_object(document, "kind",
                    list.json ? MAP_COMMON_KEYS " tileset rooms"
                              : MAP_COMMON_KEYS " tileset rooms " ROOM_KEYS);
    set_size(source->map, document);
    map->tileset = tileset_from_json(&tileset, (Whereabouts){source->files, source->file->path},
                                     &map->map.arena);
    size_t count = list.json ? field_length(&list, 1, LAST_ROOM_NUMBER + 1) : 1;
    Room *rooms = map_alloc(source->map, document, count, sizeof *rooms);
    map->rooms = rooms;
    for (size_t i = 0; i < count && field_ok(document); i++) {
        Field room = list.json ? field_item(&list, i) : *document;
        if (!list.json || field_is_object(&room, "", ROOM_KEYS))
            add_room(source, &room, rooms);
    }
    if (!field_ok(document))
        return;
    Error error;
    map->tables = &map->tileset->tables;
    if (!paint_own_room(map, map, &rooms[0], &no_choice, &error)) {
        error_prefix(&error, "room 0x%03X", rooms[0].number);
        field_fail_with(document, NULL, &error);
    }
}

/* Warns of each room that cannot be read. If none can, this is some other game. */
static bool survey_rooms(RoomMap *map, Error *error) {
    int readable = 0;
    for (int number = 0; number < ROM_ROOMS; number++) {
        Arena arena = {0};
        Error fault;
        bool ok = rom_read_room(map->rom, number, &arena, &(Room){0}, &(RoomLook){0}, &fault);
        arena_free(&arena);
        readable += ok;
        if (ok)
            continue;
        error_prefix(&fault, "room 0x%03X", number);
        map_warn(&map->map, "%s", fault.text);
        if (number == 0)
            *error = fault;
    }
    if (!readable)
        error_prefix(error, "no room of this ROM can be read");
    return readable > 0;
}

static void load_rom(const Source *source, const Field *document) {
    enum { FRAMES_A_SECOND = 7 };
    RoomMap *map = (RoomMap *)source->map;
    Bytes file = buffer_bytes(&source->file->content);
    set_size(source->map, document);
    map->map.info.steps = ANIMATION_FRAMES;
    map->map.info.rate = FRAMES_A_SECOND;
    WordTables *tables = map_alloc(source->map, document, 1, sizeof *tables);
    uint8_t *copy = map_alloc(source->map, document, file.size, 1);
    if (!tables || !copy)
        return;
    map->tables = tables;
    Error error;
    file.data = memcpy(copy, file.data, file.size);
    bool is_open = rom_open(file, &map->rom, tables, &error);
    if (is_open && map->rom.size < STOCK_ROM_BYTES)
        map_warn(source->map, "the ROM is cut short: it has %zu bytes, and a stock one %d",
                 map->rom.size, STOCK_ROM_BYTES);
    if (is_open && !entrances_find(map->rom, &(Entrances){0}, &error))
        map_warn(source->map, "%s; the stock tables are read instead", error.text);
    if (!is_open || !survey_rooms(map, &error))
        field_fail_with(document, NULL, &error);
}

static bool paint_rom_room(RoomMap *part, const RoomMap *whole, int number,
                           const RoomChoice *choice, Error *error) {
    RoomLook look;
    Tiles tiles;
    if (!rom_read_room(whole->rom, number, &part->map.arena, &part->room, &look, error))
        return false;
    if (look.lacks_entrances && choice->blockset < 0)
        map_warn(&part->map,
                 "room 0x%03X: blockset 0x%02X is a guess, as the ROM's entrances were not found",
                 number, look.main_blockset);
    part->blockset = look.main_blockset =
        choice->blockset >= 0 ? choice->blockset : look.main_blockset;
    return rom_read_tiles(whole->rom, &look, &part->map.arena, &tiles, error) &&
           room_map_paint(part, whole->tables, &tiles, choice, error);
}

static void check_choice(const RoomMap *map, const Field *fields, const RoomChoice *choice) {
    if (map->rom.data && choice->room >= ROM_ROOMS)
        field_fail(fields, "room", "a ROM has rooms 0x000 to 0x%03X, and not 0x%03X", ROM_ROOMS - 1,
                   choice->room);
    if (map->rom.data)
        return;
    if (choice->blockset >= 0)
        field_fail(fields, "blockset", "only a ROM has blocksets");
    if (choice->room < 0 || find_room(map, choice->room))
        return;
    json_t *known = json_array();
    for (size_t i = 0; i < map->room_count; i++)
        json_array_append_new(known, json_sprintf("0x%03X", map->rooms[i].number));
    char name[16];
    snprintf(name, sizeof name, "0x%03X", choice->room);
    field_fail_unknown(fields, "room", "room", name, known);
    json_decref(known);
}

static Map *read_own_fields(Map *base, const Field *fields, json_t *values) {
    const RoomMap *whole = (const RoomMap *)base;
    const RoomChoice choice = room_choice_read(fields, values);
    check_choice(whole, fields, &choice);
    if (!field_ok(fields) || (!choice.is_made && whole->atlas.image))
        return NULL;
    Map *part = map_create_part(base, fields);
    if (!field_ok(fields))
        return part;
    int number = choice.room >= 0 ? choice.room : whole->room.number;
    Error error;
    if (whole->rom.data
            ? !paint_rom_room((RoomMap *)part, whole, number, &choice, &error)
            : !paint_own_room((RoomMap *)part, whole, find_room(whole, number), &choice, &error)) {
        error_prefix(&error, "room 0x%03X", number);
        field_fail_with(&(Field){.reader = fields->reader}, NULL, &error);
    }
    return part;
}

static bool check_view(const Map *map, View *view, Error *error) {
    for (Switch s = 0; s < OFF_COUNT; s++)
        if (view->off[s])
            return FAIL(error, ERROR_INVALID, "off: a room has no %s; use hide to leave things out",
                        switch_names[s]);
    return ((const RoomMap *)map)->atlas.image ||
           FAIL(error, ERROR_INVALID, "room: a ROM is drawn one room at a time");
}

static void build(const Map *base, const View *view, DrawList *list) {
    const RoomMap *map = (const RoomMap *)base;
    room_compose(&map->painting, &map->atlas, base->info.objects.items, view, list);
}

static void free_map(Map *map) {
    painting_free(&((RoomMap *)map)->painting);
}

static const ListBuilder builder = {build};
static const OwnFields own_fields = {read_own_fields, room_map_describe};
static const MapKind kind = {"room",     sizeof(RoomMap), free_map,
                             check_view, &builder,        .own_fields = &own_fields};
const MapFormat room_json = {&kind, load};
const MapFormat rom_file = {&kind, load_rom, rom_is_file, .is_guess = true, .endings = ".sfc .smc"};
