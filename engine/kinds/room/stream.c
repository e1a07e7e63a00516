#include "engine/kinds/room/stream.h"

#include <stdlib.h>

const char *const room_layer_names[] = {"upper", "lower", NULL};
const char *const direction_names[] = {"north", "south", "west", "east", NULL};

enum { END_MARK = 0xffff, DOOR_MARK = 0xfff0, OBJECT_BYTES = 3, DOOR_BYTES = 2 };

typedef ARRAY(Entry) EntryArray;

/* The first byte is tested first: subtype 2 has ids whose third byte looks like subtype 3's. */
static Entry decode_object(const uint8_t b[OBJECT_BYTES]) {
    if (b[0] >= 0xfc)
        return (Entry){.id = 0x100 + (b[2] & 0x3f),
                       .x = (b[0] & 3) << 4 | b[1] >> 4,
                       .y = (b[1] & 15) << 2 | b[2] >> 6};
    Entry object = {.x = b[0] >> 2, .y = b[1] >> 2};
    if (b[2] >= 0xf8) {
        object.id = 0x200 + ((b[2] & 7) << 4 | (b[1] & 3) << 2 | (b[0] & 3));
    } else {
        object.id = b[2];
        object.size = (b[0] & 3) << 2 | (b[1] & 3);
    }
    return object;
}

static Entry decode_door(const uint8_t b[DOOR_BYTES]) {
    return (Entry){.is_door = true, .direction = b[0] & 3, .position = b[0] >> 4, .type = b[1]};
}

bool stream_can_hold(const Entry *object) {
    int id = object->id, x = object->x, y = object->y;
    if (id >> 8 == 1)
        return x != 63 || y < 60;
    int first = x << 2 | (object_has_size(id) ? object->size >> 2 : id & 3);
    int second = y << 2 | (object_has_size(id) ? object->size & 3 : id >> 2 & 3);
    return x != 63 && (first | second << 8) != DOOR_MARK;
}

static bool is_cut(Bytes bytes, size_t at, size_t size) {
    return at > bytes.size || bytes.size - at < size;
}

static bool read_list(Bytes bytes, size_t *at, int list, EntryArray *entries, Error *error) {
    const size_t start = *at;
    for (bool in_doors = false; !is_cut(bytes, *at, 2);) {
        const uint8_t *next = bytes.data + *at;
        if (word_at(next) == END_MARK || (word_at(next) == DOOR_MARK && !in_doors)) {
            *at += 2;
            if (word_at(next) == END_MARK)
                return true;
            in_doors = true;
            continue;
        }
        size_t size = in_doors ? DOOR_BYTES : OBJECT_BYTES;
        if (is_cut(bytes, *at, size))
            break;
        if (entries->count == LIMIT_ROOM_ENTRIES)
            return FAIL(error, ERROR_INVALID,
                        "it starts at offset 0x%zX, and has no FF FF within the limit of %d "
                        "objects and doors",
                        start, LIMIT_ROOM_ENTRIES);
        Entry entry = in_doors ? decode_door(next) : decode_object(next);
        entry.list = list;
        if (!ARRAY_PUSH(*entries, entry))
            return error_no_memory(error);
        *at += size;
    }
    return FAIL(error, ERROR_INVALID,
                "cut short at offset 0x%zX; it starts at offset 0x%zX, and must end with FF FF",
                bytes.size, start);
}

static bool read_lists(Bytes bytes, size_t *at, int count, Arena *arena, Entries *out,
                       Error *error) {
    EntryArray entries = {0};
    bool ok = true;
    for (int list = 0; ok && list < count; list++)
        if (!(ok = read_list(bytes, at, list, &entries, error)) && count > 1)
            error_prefix(error, "list %d", list + 1);
    *out = (Entries){0};
    if (ok && entries.count) {
        Entry *kept = arena_alloc(arena, entries.count, sizeof *kept);
        if (kept)
            *out =
                (Entries){memcpy(kept, entries.items, entries.count * sizeof *kept), entries.count};
        ok = kept || error_no_memory(error);
    }
    free(entries.items);
    return ok;
}

bool stream_read_list(Bytes bytes, size_t *at, Arena *arena, Entries *list, Error *error) {
    return read_lists(bytes, at, 1, arena, list, error);
}

bool stream_read_room(Bytes bytes, size_t *at, Arena *arena, Room *room, Error *error) {
    if (is_cut(bytes, *at, 2))
        return FAIL(error, ERROR_INVALID,
                    "cut short at offset 0x%zX, before the floors and the layout", bytes.size);
    room->floors[LAYER_UPPER] = bytes.data[*at] & 15;
    room->floors[LAYER_LOWER] = bytes.data[*at] >> 4;
    room->layout = bytes.data[*at + 1] >> 2;
    if (room->layout >= ROOM_LAYOUTS)
        return FAIL(error, ERROR_INVALID,
                    "the byte at offset 0x%zX asks for layout %d; there are 0 to %d", *at + 1,
                    room->layout, ROOM_LAYOUTS - 1);
    *at += 2;
    return read_lists(bytes, at, ROOM_LISTS, arena, &room->entries, error);
}
