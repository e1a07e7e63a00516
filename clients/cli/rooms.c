#include "clients/cli/rooms.h"

#include "clients/cli/routing.h"
#include "clients/cli/terminal.h"

#include <stdlib.h>

bool room_is_chosen(const Invocation *call) {
    FOR_EACH_SHOT_FIELD (field)
        if (field->group == FIELDS_PART && flag(call, field->name))
            return true;
    return false;
}

/* Editors show these numbers in hexadecimal with no prefix, so 104 may well mean 0x104. */
static void warn_of_decimals(const Invocation *call) {
    FOR_EACH_SHOT_FIELD (field) {
        const char *text = field->hex_digits ? flag(call, field->name) : NULL;
        if (!text || text[0] == '0' || strlen(text) < 2 || text[strspn(text, "0123456789")])
            continue;
        Error warning;
        error_set(&warning, ERROR_INVALID,
                  "--%s %.20s is decimal, and so 0x%lX; write 0x%.20s for hexadecimal",
                  flag_name(field->name).text, text, strtoul(text, NULL, 10), text);
        terminal_warn(warning.text);
    }
}

json_t *room_describe(Server *server, const Invocation *call, json_t *map) {
    Buffer route = {0};
    warn_of_decimals(call);
    buffer_printf(&route, "/v1/shot?format=json&width=1&height=1");
    query_add(&route, "map", json_text(map, "name"));
    flags_to_query(call, FIELDS_PART, &route);
    json_t *shot = routed_call(server, json_text(map, "name"), "GET", (const char *)route.data,
                               NULL, call->error);
    buffer_free(&route);
    if (!shot) {
        json_decref(map);
        return NULL;
    }
    json_object_update(map, json_object_get(shot, "details"));
    json_object_set(map, "warnings", json_object_get(shot, "warnings"));
    json_decref(shot);
    return map;
}

static void print_object(const json_t *object) {
    terminal_line(INK_PLAIN, NULL, "  list %lld      %-18s0x%03llX at (%lld, %lld), size %lld: %s",
                  json_whole(object, "list"), json_text(object, "name"), json_whole(object, "id"),
                  json_whole(object, "x"), json_whole(object, "y"), json_whole(object, "size"),
                  json_text(object, "what"));
}

static void print_door(const json_t *door) {
    terminal_line(INK_PLAIN, NULL, "  list %lld      %-18stype 0x%02llX, %s, position %lld",
                  json_whole(door, "list"), json_text(door, "name"), json_whole(door, "type"),
                  json_text(door, "direction"), json_whole(door, "position"));
}

void room_print(const json_t *map) {
    const json_t *rooms = json_object_get(map, "rooms"), *floors = json_object_get(map, "floors"),
                 *objects = json_object_get(map, "objects"), *doors = json_object_get(map, "doors");
    terminal_line(INK_PLAIN, NULL, "  %-12s%zu, from %s to %s", "rooms", json_array_size(rooms),
                  json_text(json_array_get(rooms, 0), "room"),
                  json_text(json_array_get(rooms, json_array_size(rooms) - 1), "room"));
    if (floors)
        terminal_line(
            INK_PLAIN, NULL, "  room %-7sfloors %lld over %lld, layout %lld, layer mode %lld",
            json_text(map, "room"), json_whole(floors, "upper"), json_whole(floors, "lower"),
            json_whole(map, "layout"), json_whole(map, "mode"));
    for (size_t i = 0; i < json_array_size(objects); i++)
        print_object(json_array_get(objects, i));
    for (size_t i = 0; i < json_array_size(doors); i++)
        print_door(json_array_get(doors, i));
}
