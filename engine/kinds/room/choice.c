/* The shot fields that choose a room and the state of the game. */
#include "engine/input/hex.h"
#include "engine/kinds/room/room_map.h"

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
    json_t *numbers = json_array();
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

RoomChoice room_choice_read(const Field *fields, json_t *values) {
    if (field_has(fields, "flags") && field_has(fields, "save_flags"))
        field_fail(fields, "save_flags",
                   "give either this or \"flags\"; they are two forms of one state");
    Field doors = field_at(fields, "open_doors");
    RoomChoice c = {
        .room = shot_field_number(values, "room", -1),
        .blockset = shot_field_number(values, "blockset", -1),
        .mode = shot_field_number(values, "layer_mode", -1),
        .state = {.flags = shot_field_number(values, "flags", 0),
                  .open_doors = get_open_doors(&doors),
                  .dark_world = json_object_get(values, "dark_world"),
                  .attic_bombed = json_object_get(values, "attic_bombed")},
    };
    if (c.state.open_doors)
        field_allocated(
            fields, json_object_set_new(values, "open_doors", doors_json(c.state.open_doors)) == 0);
    load_saved(&c.state, shot_field_number(values, "save_flags", 0));
    FOR_EACH_SHOT_FIELD (field)
        c.is_made |= field->group == FIELDS_PART && json_object_get(values, field->name);
    return c;
}
