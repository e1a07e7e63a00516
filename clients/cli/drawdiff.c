/* drawdiff: how what one map draws differs from what another does. */
#include "clients/cli/bundle.h"
#include "clients/cli/routing.h"
#include "clients/cli/terminal.h"

#include <stdio.h>

typedef struct {
    const Invocation *call;
    Server *server;
    json_t *maps[2];
} Maps;

/* `before` is the reply that says where to go on, or NULL. */
static json_t *ask(const Maps *m, const json_t *before) {
    static const char *const flags[] = {
        "step",       "offset", "position_tolerance", "color_tolerance", "texel_tolerance",
        "z_tolerance"};
    Buffer route = {0}, reply = {0};
    buffer_printf(&route, "/v1/drawdiff?");
    if (before)
        buffer_printf(&route, "offset=%lld&from=%lld", json_whole(before, "offset"),
                      json_whole(before, "next"));
    for (size_t i = before ? 2 : 0; i < COUNT_OF(flags); i++)
        if (flag(m->call, flag_name(flags[i]).text))
            query_add(&route, flags[i], flag(m->call, flag_name(flags[i]).text));
    query_add(&route, "a", json_text(m->maps[0], "name"));
    query_add(&route, "b", json_text(m->maps[1], "name"));
    flags_to_query(m->call, FIELDS_VIEW | FIELDS_PART, &route);
    const char *const names[] = {json_text(m->maps[0], "name"), json_text(m->maps[1], "name"),
                                 NULL};
    json_t *json = (!route.failed || error_no_memory(m->call->error)) &&
                           routed_request_for_all(m->server, names, "GET", (const char *)route.data,
                                                  (Bytes){0}, &reply, m->call->error)
                       ? json_parse(buffer_bytes(&reply), m->call->error)
                       : NULL;
    buffer_free(&route);
    buffer_free(&reply);
    return json;
}

static const json_t *first_difference(const json_t *result) {
    return json_array_get(json_object_get(result, "differences"), 0);
}

static json_int_t end_of(const json_t *result, const char *range, size_t end) {
    return json_integer_value(json_array_get(json_object_get(result, range), end));
}

/* The daemon takes some steps at a time. Differences that change no pixel give way to later ones
 * that do. */
static json_t *compare(const Maps *m) {
    json_t *chosen = ask(m, NULL);
    while (json_is_integer(json_object_get(chosen, "next"))) {
        terminal_progress((size_t)json_whole(chosen, "next"),
                          (size_t)end_of(chosen, "steps", 1) + 1);
        json_t *later = ask(m, chosen);
        json_array_set(json_object_get(later, "compared"), 0,
                       json_array_get(json_object_get(chosen, "compared"), 0));
        if (later && first_difference(chosen) && !json_whole(first_difference(later), "pixels")) {
            json_object_update_new(chosen, json_pack("{sOsO}", "compared",
                                                     json_object_get(later, "compared"), "next",
                                                     json_object_get(later, "next")));
            json_decref(later);
        } else {
            json_decref(chosen);
            chosen = later;
        }
    }
    return chosen;
}

static void print_result(const Invocation *call, const json_t *result) {
    const json_t *differences = json_object_get(result, "differences"),
                 *unexplained = json_object_get(result, "unexplained_pixels");
    const json_int_t offset = json_whole(result, "offset"), step = json_whole(result, "step");
    const size_t count = json_array_size(differences);
    if (count)
        terminal_line(
            INK_PLAIN, NULL,
            "%zu difference%s between step %lld of %s (A) and step %lld of %s (B):", count,
            count == 1 ? "" : "s", step, call->words[0], step + offset, call->words[1]);
    else
        terminal_line(INK_PLAIN, NULL,
                      "steps %lld to %lld of %s draw the same as %s, at an offset of %lld",
                      end_of(result, "compared", 0), end_of(result, "compared", 1), call->words[0],
                      call->words[1], offset);
    for (size_t i = 0; i < count; i++) {
        const json_t *d = json_array_get(differences, i);
        char pixels[32] = "no pixel";
        if (json_whole(d, "pixels"))
            snprintf(pixels, sizeof pixels, "%lld px", json_whole(d, "pixels"));
        terminal_line(INK_PLAIN, NULL, "%10s  %-8s  %s", pixels, json_text(d, "kind"),
                      json_text(d, "text"));
    }
    if (json_is_null(unexplained))
        terminal_line(INK_PLAIN, NULL,
                      "but the last pictures differ in size: look at the display's registers");
    else if (json_integer_value(unexplained))
        terminal_line(INK_PLAIN, NULL,
                      "but %lld pixels of the last picture differ: by the tolerances, the "
                      "display's registers, or memory from before",
                      json_integer_value(unexplained));
}

Outcome command_drawdiff(const Invocation *call) {
    Maps m = {call, server_open(call, false)};
    bool ok = m.server != NULL;
    for (int side = 0; ok && side < 2; side++)
        ok = (m.maps[side] = describe_map(m.server, call->words[side], call->error)) != NULL;
    json_t *result = ok ? compare(&m) : NULL;
    const Outcome outcome = !result                    ? OUTCOME_FAILED
                            : first_difference(result) ? OUTCOME_DIFFERENT
                                                       : OUTCOME_SAME;
    if (result && flag(call, "json"))
        terminal_json(json_incref(result));
    else if (result)
        print_result(call, result);
    json_decref(result);
    json_decref(m.maps[0]);
    json_decref(m.maps[1]);
    server_close(m.server);
    return outcome;
}
