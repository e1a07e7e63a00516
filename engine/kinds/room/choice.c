/* The shot fields that choose a room and the state of the game. */
#include "engine/kinds/room/json/room_json.h"
#include "engine/kinds/room/rom/rom.h"
#include "engine/kinds/room/room_map.h"

#include <strings.h>

/* A query has no booleans. */
static bool get_switch(const Field *fields, const char *key) {
    const json_t *json = field_at(fields, key).json;
    const char *text = json_string_value(json);
    if (text && (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0))
        return strcasecmp(text, "true") == 0;
    return json_is_number(json) ? get_int(fields, key, 0, 1, 0) : get_flag(fields, key, false);
}

/* A list of numbers, one number, or text with commas. */
static int get_open_doors(const Field *field) {
    const char *text = json_string_value(field->json);
    int doors = 0;
    if (json_is_number(field->json))
        return 1 << get_int(field, NULL, 0, OPENABLE_DOORS - 1, 0);
    for (size_t i = 0, count = text ? 0 : field_length(field, 0, SIZE_MAX); i < count; i++) {
        Field item = field_item(field, i);
        doors |= 1 << get_hex(&item, NULL, 0, OPENABLE_DOORS - 1, 0);
    }
    for (const char *at = text; at && *(at += strspn(at, ", ")) && field_ok(field);) {
        if (*at >= '0' && *at < '0' + OPENABLE_DOORS && strcspn(at, ", ") == 1)
            doors |= 1 << (*at++ - '0');
        else
            field_fail(field, NULL, "expected door numbers from 0 to %d, not \"%.40s\"",
                       OPENABLE_DOORS - 1, text);
    }
    return doors;
}

static json_t *doors_json(int doors) {
    json_t *numbers = doors ? json_array() : NULL;
    for (int door = 0; door < OPENABLE_DOORS; door++)
        if (doors >> door & 1)
            json_array_append_new(numbers, json_integer(door));
    return numbers;
}

/* A saved word has doors 0 to 3 from its top bit down, then the high byte of the flags, and then
 * the quadrants visited, which change no tile. */
static void load_saved(GameState *state, int saved) {
    state->flags |= (saved & 0x0ff0) << 4;
    for (int door = 0; door < OPENABLE_DOORS; door++)
        state->open_doors |= (saved >> (15 - door) & 1) << door;
}

RoomChoice room_choice_read(const Field *fields, json_t *own) {
    Field doors = field_at(fields, "open_doors");
    RoomChoice c = {.room = get_hex(fields, "room", 0, LAST_ROOM_NUMBER, -1)};
    c.blockset = get_hex(fields, "blockset", 0, ROM_BLOCKSETS - 1, -1);
    c.mode = get_hex(fields, "layer_mode", 0, LAYER_MODES - 1, -1);
    c.state.flags = get_hex(fields, "flags", 0, UINT16_MAX, 0);
    const int saved = get_hex(fields, "save_flags", 0, UINT16_MAX, 0);
    if (field_has(fields, "flags") && field_has(fields, "save_flags"))
        field_fail(fields, "save_flags",
                   "give either this or \"flags\"; they are two forms of one state");
    c.state.open_doors = get_open_doors(&doors);
    c.state.dark_world = get_switch(fields, "dark_world");
    c.state.attic_bombed = get_switch(fields, "attic_bombed");
    json_t *spelt = json_pack(
        "{so*so*so*so*so*so*so*so*}", "room", c.room >= 0 ? json_sprintf("0x%03X", c.room) : NULL,
        "flags", c.state.flags ? json_sprintf("0x%04X", c.state.flags) : NULL, "save_flags",
        saved ? json_sprintf("0x%04X", saved) : NULL, "open_doors", doors_json(c.state.open_doors),
        "dark_world", c.state.dark_world ? json_true() : NULL, "attic_bombed",
        c.state.attic_bombed ? json_true() : NULL, "blockset",
        c.blockset >= 0 ? json_sprintf("0x%02X", c.blockset) : NULL, "layer_mode",
        c.mode >= 0 ? json_integer(c.mode) : NULL);
    field_allocated(fields, json_object_update_new(own, spelt) == 0);
    load_saved(&c.state, saved);
    return c;
}
