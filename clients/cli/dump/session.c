#include "clients/cli/dump/session.h"

#include "clients/cli/bundle.h"
#include "clients/cli/routing.h"
#include "engine/input/words.h"

#include <stdio.h>

Outcome session_run(const Invocation *call, bool (*work)(Session *session)) {
    Session s = {call, server_open(call, false)};
    s.map = s.server ? describe_map(s.server, call->words[0], call->error) : NULL;
    const bool ok = s.map && work(&s);
    json_decref(s.map);
    server_close(s.server);
    return outcome_of(ok);
}

bool session_get(const Session *s, const char *route, const char *flags, Buffer *reply) {
    Buffer path = {0}, values = {0};
    buffer_printf(&path, "%s", route);
    query_add(&path, "map", json_text(s->map, "name"));
    for (char name[32]; next_word(&flags, name, sizeof name); values.size = 0) {
        const json_t *given = json_object_get(s->call->flags, name);
        for (size_t i = 0; i < json_array_size(given); i++)
            buffer_printf(&values, "%s%s", i ? "," : "",
                          json_string_value(json_array_get(given, i)));
        if (given && !values.failed)
            query_add(&path, name, (const char *)values.data);
    }
    const bool ok = ((!path.failed && !values.failed) || error_no_memory(s->call->error)) &&
                    routed_request(s->server, json_text(s->map, "name"), "GET",
                                   (const char *)path.data, (Bytes){0}, reply, s->call->error);
    buffer_free(&path);
    buffer_free(&values);
    return ok;
}

json_t *session_json(const Session *s, const char *route, const char *flags) {
    Buffer reply = {0};
    json_t *json = session_get(s, route, flags, &reply)
                       ? json_parse(buffer_bytes(&reply), s->call->error)
                       : NULL;
    buffer_free(&reply);
    return json;
}

Cell buffer_cell(const json_t *buffer) {
    Cell cell = {"-"};
    if (json_object_get(buffer, "width"))
        snprintf(cell.text, sizeof cell.text, "%s %lldx%lld@%lld", json_text(buffer, "psm"),
                 json_whole(buffer, "width"), json_whole(buffer, "height"),
                 json_whole(buffer, "bp"));
    else if (json_is_object(buffer))
        snprintf(cell.text, sizeof cell.text, "%s@%lld", json_text(buffer, "psm"),
                 json_whole(buffer, "bp"));
    return cell;
}

Cell rect_cell(const json_t *rect) {
    Cell cell = {"-"};
    int box[4];
    if (json_unpack((json_t *)rect, "[iiii]", box, box + 1, box + 2, box + 3) == 0)
        snprintf(cell.text, sizeof cell.text, "%d,%d %dx%d", box[0], box[1], box[2], box[3]);
    return cell;
}
