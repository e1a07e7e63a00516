/* shot, put and maps. */
#include "clients/cli/bundle.h"
#include "clients/cli/rooms.h"
#include "clients/cli/routing.h"
#include "clients/cli/terminal.h"
#include "engine/input/disk.h"
#include "engine/input/encoding.h"
#include "engine/input/words.h"

#include <ctype.h>
#include <unistd.h>

/* As the name ends, if that is a format. */
static const char *format_for(const char *output, char lower[8]) {
    const char *dot = output ? strrchr(output, '.') : NULL;
    snprintf(lower, 8, "%s", dot ? dot + 1 : "");
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return has_word("raw npy json tar gs", lower) ? lower : "png";
}

static bool deliver(const Invocation *call, const json_t *map, Bytes content) {
    const char *output = flag(call, "output");
    if (!output || strcmp(output, "-") == 0)
        return (fwrite(content.data, 1, content.size, stdout) == content.size &&
                fflush(stdout) == 0) ||
               FAIL(call->error, ERROR_DISK_FULL, "cannot write to standard output");
    if (!disk_write(output, content, call->error))
        return false;
    if (flag(call, "json"))
        terminal_json(json_pack("{sosIss}", "output", json_lossy_string(output), "bytes",
                                (json_int_t)content.size, "map", json_text(map, "hash")));
    return true;
}

Outcome command_shot(const Invocation *call) {
    if (!flag(call, "output") && !flag(call, "json") && isatty(STDOUT_FILENO))
        return outcome_of(
            FAIL(call->error, ERROR_INVALID, "say where the picture goes: -o shot.png"));
    Server *server = server_open(call, false);
    json_t *map = server ? describe_map(server, call->words[0], call->error) : NULL;
    if (map && room_is_chosen(call) && (map = room_describe(server, call, map)))
        print_warnings(call->words[0], json_object_get(map, "warnings"));
    if (map && !flag(call, "animation") && !flag(call, "memory") &&
        (flag(call, "step") || json_object_get(map, "first_whole_step"))) {
        json_t *warnings =
            warnings_of_step(server, map, flag(call, "step") ? flag(call, "step") : "0");
        print_warnings(call->words[0], warnings);
        json_decref(warnings);
    }
    Buffer route = {0}, reply = {0};
    char ending[8];
    buffer_printf(&route, "/v1/shot?format=");
    percent_encode(&route, flag(call, "format") ? flag(call, "format")
                           : flag(call, "json") && !flag(call, "output")
                               ? "json"
                               : format_for(flag(call, "output"), ending));
    query_add(&route, "map", map ? json_text(map, "name") : "");
    flags_to_query(call, FIELDS_USUAL | FIELDS_MOMENT | FIELDS_BUFFER, &route);
    bool ok = map &&
              routed_request(server, json_text(map, "name"), "GET", (const char *)route.data,
                             (Bytes){0}, &reply, call->error) &&
              deliver(call, map, buffer_bytes(&reply));
    buffer_free(&route);
    buffer_free(&reply);
    json_decref(map);
    server_close(server);
    return outcome_of(ok);
}

/* The names in an array of strings or of objects. */
static void print_names(const char *label, json_t *names) {
    enum { ROOM = 1000 };
    Buffer line = {0};
    size_t count = json_array_size(names), shown = 0;
    for (; shown < count && line.size < ROOM; shown++) {
        json_t *item = json_array_get(names, shown);
        buffer_printf(&line, "%s%s", shown ? ", " : "",
                      json_is_string(item) ? json_string_value(item) : json_text(item, "name"));
    }
    if (shown < count)
        buffer_printf(&line, " and %zu more", count - shown);
    if (line.size)
        terminal_line(INK_PLAIN, NULL, "  %-12s%s", label, (const char *)line.data);
    buffer_free(&line);
}

/* Takes the description, which is NULL after a failure. */
static Outcome print_map(const Invocation *call, const char *name, json_t *map) {
    if (!map)
        return OUTCOME_FAILED;
    if (flag(call, "json")) {
        terminal_json(map);
        return OUTCOME_SAME;
    }
    terminal_line(INK_PLAIN, NULL, "%s: a %s map, %lld x %lld, steps 0 to %lld", name,
                  json_text(map, "kind"), json_whole(map, "width"), json_whole(map, "height"),
                  json_whole(map, "steps") - 1);
    terminal_line(INK_PLAIN, NULL, "  %-12s%s", "hash", json_text(map, "hash"));
    if (json_text(map, "importer"))
        terminal_line(INK_PLAIN, NULL, "  %-12s%s", "importer", json_text(map, "importer"));
    print_names("cameras", json_object_get(map, "cameras"));
    print_names("animations", json_object_get(map, "animations"));
    if (json_object_get(map, "rooms"))
        room_print(map);
    else
        print_names("objects", json_object_get(map, "objects"));
    print_names("warnings", json_object_get(map, "warnings"));
    json_decref(map);
    return OUTCOME_SAME;
}

Outcome command_put(const Invocation *call) {
    const char *path = call->words[call->word_count - 1], *slash = strrchr(path, '/');
    const char *name = call->word_count == 2 ? call->words[0] : slash ? slash + 1 : path;
    Server *server = server_open(call, true);
    json_t *content = server ? bundle_send(server, path, call->error) : NULL, *map = NULL;
    Buffer route = {0};
    buffer_printf(&route, "/v1/maps/");
    percent_encode(&route, name);
    Buffer reply = {0};
    if (content && server_request(server, "PUT", (const char *)route.data,
                                  text_bytes(json_text(content, "hash")), &reply, call->error))
        map = json_parse(buffer_bytes(&reply), call->error);
    buffer_free(&route);
    buffer_free(&reply);
    json_decref(content);
    server_close(server);
    return print_map(call, name, map);
}

Outcome command_maps(const Invocation *call) {
    Server *server = server_open(call, false);
    json_t *reply = !server            ? NULL
                    : call->word_count ? describe_map(server, call->words[0], call->error)
                                       : server_call(server, "GET", "/v1/maps", NULL, call->error);
    if (reply && call->word_count && room_is_chosen(call))
        reply = room_describe(server, call, reply);
    server_close(server);
    if (!reply || call->word_count || flag(call, "json"))
        return print_map(call, call->word_count ? call->words[0] : "", reply);
    json_t *maps = json_object_get(reply, "maps");
    for (size_t i = 0; i < json_array_size(maps); i++)
        terminal_line(INK_PLAIN, json_text(json_array_get(maps, i), "source"), "%s",
                      json_text(json_array_get(maps, i), "name"));
    json_decref(reply);
    return OUTCOME_SAME;
}
