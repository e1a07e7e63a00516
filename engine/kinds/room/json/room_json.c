#include "engine/kinds/room/json/room_json.h"

#include "engine/kinds/room/catalog.h"
#include "engine/kinds/room/stream.h"

/* A map's description adds these to each entry, and may be pasted back. */
#define DESCRIBED_KEYS "what words buffer_id"

enum { USUAL_MODE = 1 };

int get_object_id(const Field *parent, const char *key) {
    int written = get_hex(parent, key, 0, 0xfff, 0);
    int id = written >= 0x200 + EDITOR_ID_SHIFT ? written - EDITOR_ID_SHIFT : written;
    if (object_type(id))
        return id;
    field_fail(parent, key,
               "no object has id 0x%03X; there are 0x000 to 0x0F7, 0x100 to 0x13F, and 0x200 to "
               "0x27F or 0xF80 to 0xFFF",
               written);
    return 0;
}

static const char *get_name(const Field *field, Arena *arena) {
    const char *name = get_string(field, "name", NULL),
               *copy = name ? arena_string(arena, name) : NULL;
    field_allocated(field, copy || !name);
    for (RoomLayer layer = LAYER_UPPER; name && layer <= LAYER_LOWER; layer++)
        if (strcmp(name, room_layer_names[layer]) == 0)
            field_fail(field, "name", "\"%s\" is the name of a layer", name);
    return copy;
}

static Entry read_object(const Field *field, Arena *arena) {
    field_is_object(field, "id x y", "size list name " DESCRIBED_KEYS);
    Entry object = {.id = get_object_id(field, "id")};
    object.x = get_hex(field, "x", 0, ROOM_SIDE - 1, 0);
    object.y = get_hex(field, "y", 0, ROOM_SIDE - 1, 0);
    object.size = get_hex(field, "size", 0, 15, 0);
    object.list = get_int(field, "list", 1, ROOM_LISTS, 1) - 1;
    object.name = get_name(field, arena);
    if (object.size && !object_has_size(object.id))
        field_fail(field, "size", "only ids below 0x100 have a size");
    if (!stream_can_hold(&object))
        field_fail(field, NULL,
                   "a stream cannot hold object 0x%03X at (%d, %d): its bytes would mean something "
                   "else",
                   object.id, object.x, object.y);
    return object;
}

static Entry read_door(const Field *field, Arena *arena) {
    field_is_object(field, "direction position", "type list name " DESCRIBED_KEYS);
    Entry door = {.is_door = true, .direction = get_choice(field, "direction", direction_names, 0)};
    door.position = get_hex(field, "position", 0, 15, 0);
    door.type = get_hex(field, "type", 0, 255, 0);
    door.list = get_int(field, "list", 1, ROOM_LISTS, ROOM_LISTS) - 1;
    door.name = get_name(field, arena);
    return door;
}

/* In a stream's order: list by list, and in each the objects before the doors. */
static Entries read_entries(const Field *objects, const Field *doors, Arena *arena) {
    size_t object_count = field_length(objects, 0, LIMIT_ROOM_ENTRIES);
    size_t count = object_count + field_length(doors, 0, LIMIT_ROOM_ENTRIES - object_count);
    Entry *sorted = arena_alloc(arena, 2 * count + 1, sizeof *sorted);
    if (!field_allocated(objects, sorted != NULL))
        return (Entries){0};
    Entry *written = sorted + count;
    for (size_t i = 0; i < count; i++) {
        Field item =
            i < object_count ? field_item(objects, i) : field_item(doors, i - object_count);
        written[i] = i < object_count ? read_object(&item, arena) : read_door(&item, arena);
    }
    Entries entries = {sorted, 0};
    for (int list = 0; list < ROOM_LISTS; list++)
        for (size_t i = 0; i < count; i++)
            if (written[i].list == list)
                sorted[entries.count++] = written[i];
    return entries;
}

Entries entries_from_json(const Field *field, Whereabouts where, Arena *arena) {
    if (json_is_object(json_array_get(field->json, 0)) ||
        (json_is_array(field->json) && json_array_size(field->json) == 0))
        return read_entries(field, &(Field){.reader = field->reader}, arena);
    Entries entries = {0};
    Buffer bytes = {0};
    Error error;
    get_hex_run(field, 1, where, &bytes);
    if (field_ok(field) &&
        !stream_read_list(buffer_bytes(&bytes), &(size_t){0}, arena, &entries, &error))
        field_fail_with(field, NULL, &error);
    buffer_free(&bytes);
    return entries;
}

static size_t read_stream(const Field *field, Whereabouts where, Arena *arena, Room *room) {
    for (const char *const *key =
             (const char *const[]){"floors", "layout", "objects", "doors", NULL};
         *key; key++)
        if (field_has(field, *key))
            field_fail(field, *key, "give either this or \"stream\", which holds it too");
    Field stream = field_at(field, "stream");
    Buffer bytes = {0};
    Error error;
    size_t at = 0;
    get_hex_run(&stream, 1, where, &bytes);
    if (field_ok(field) && !stream_read_room(buffer_bytes(&bytes), &at, arena, room, &error)) {
        error_prefix(&error, "room 0x%03X", room->number);
        field_fail_with(&stream, NULL, &error);
    }
    size_t spare = bytes.size - at;
    buffer_free(&bytes);
    return spare;
}

static void read_spelt_out(const Field *field, Arena *arena, Room *room) {
    enum { PLAIN_FLOOR = 1, CLEAR_FLOOR = 14, WHOLE_ROOM_LAYOUT = 7 };
    Field floors = field_at(field, "floors"), objects = field_at(field, "objects"),
          doors = field_at(field, "doors");
    if (!objects.json)
        field_fail(field, NULL, "a room needs a \"stream\" or \"objects\"");
    field_is_object(&floors, "", "upper lower");
    room->floors[LAYER_UPPER] = get_hex(&floors, "upper", 0, 15, PLAIN_FLOOR);
    room->floors[LAYER_LOWER] = get_hex(&floors, "lower", 0, 15, CLEAR_FLOOR);
    room->layout = get_hex(field, "layout", 0, ROOM_LAYOUTS - 1, WHOLE_ROOM_LAYOUT);
    room->entries = read_entries(&objects, &doors, arena);
}

Room room_from_json(const Field *field, int number, Whereabouts where, Arena *arena,
                    size_t *spare) {
    Room room = {.number = get_hex(field, "number", 0, LAST_ROOM_NUMBER, number)};
    const char *name = get_string(field, "name", NULL);
    field_allocated(field, !name || (room.name = arena_string(arena, name)));
    room.mode = get_hex(field, "mode", 0, LAYER_MODES - 1, USUAL_MODE);
    Field tags = field_at(field, "tags");
    for (size_t i = 0, count = field_length(&tags, 2, 2); i < count; i++) {
        Field tag = field_item(&tags, i);
        room.tags[i] = get_hex(&tag, NULL, 0, 255, 0);
    }
    *spare = 0;
    if (field_has(field, "stream"))
        *spare = read_stream(field, where, arena, &room);
    else
        read_spelt_out(field, arena, &room);
    return room;
}

json_t *entry_to_json(const Entry *e) {
    if (e->is_door)
        return json_pack("{sssisisi}", "direction", direction_names[e->direction], "position",
                         e->position, "type", e->type, "list", e->list + 1);
    const ObjectType *type = object_type(e->id);
    return json_pack("{sisisisisisiss}", "id", e->id, "x", e->x, "y", e->y, "size", e->size, "list",
                     e->list + 1, "words", type->words, "what", type->what);
}
