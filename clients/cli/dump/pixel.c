/* pixel: one pixel's history, a line for each thing that happened to it. */
#include "clients/cli/dump/session.h"
#include "clients/cli/terminal.h"

#include <stdio.h>

static Cell color_cell(const json_t *color) {
    Cell cell = {"-"};
    int c[4];
    if (json_unpack((json_t *)color, "[iiii]", c, c + 1, c + 2, c + 3) == 0)
        snprintf(cell.text, sizeof cell.text, "%d,%d,%d,%d", c[0], c[1], c[2], c[3]);
    return cell;
}

static void print_fragment(const json_t *f, json_int_t step) {
    const char *role = json_text(f, "role"), *name = json_text(f, "name");
    const json_t *circuits = json_object_get(f, "circuits");
    char label[200];
    const int length = snprintf(label, sizeof label, "%.150s", name ? name : "-");
    if (json_object_get(f, "step") && json_whole(f, "step") != step)
        snprintf(label + length, sizeof label - (size_t)length, " of step %lld",
                 json_whole(f, "step"));
    terminal_line(INK_PLAIN, NULL, "%-20s %-10s %-15s %-15s %s", label,
                  role && strcmp(role, "draw") != 0 &&
                          strcmp(json_text(f, "result"), "written") == 0
                      ? role
                      : json_text(f, "result"),
                  color_cell(json_object_get(json_object_get(f, "texture"), "texel")).text,
                  color_cell(json_object_get(f, "color")).text,
                  buffer_cell(json_object_get(f, "buffer")).text);
    for (size_t i = 0; i < json_array_size(circuits); i++) {
        const json_t *c = json_array_get(circuits, i);
        terminal_line(INK_PLAIN, NULL, "  circuit %-10lld %3lld/255 %18s %-15s %s",
                      json_whole(c, "circuit"), json_whole(c, "weight"), "",
                      color_cell(json_object_get(c, "color")).text,
                      buffer_cell(json_object_get(c, "buffer")).text);
    }
}

static bool print_pixel(Session *s) {
    const Invocation *call = s->call;
    Buffer route = {0};
    int step = 0;
    buffer_printf(&route, "/v1/pixel?");
    if (call->word_count == 3) {
        query_add(&route, "x", call->words[1]);
        query_add(&route, "y", call->words[2]);
    }
    flags_to_query(call, FIELDS_USUAL | FIELDS_MOMENT | FIELDS_PIXEL, &route);
    json_t *pixel = (!route.failed || error_no_memory(call->error)) &&
                            flag_whole(call, "step", 0, INT32_MAX, &step)
                        ? session_json(s, (const char *)route.data, "")
                        : NULL;
    const json_t *fragments = json_object_get(pixel, "fragments");
    buffer_free(&route);
    if (pixel && flag(call, "json")) {
        terminal_json(pixel);
        return true;
    }
    if (pixel)
        terminal_line(INK_PLAIN, NULL, "%-20s %-10s %-15s %-15s %s", "what", "result", "texel",
                      "colour", "buffer@block");
    for (size_t i = 0; i < json_array_size(fragments); i++)
        print_fragment(json_array_get(fragments, i), step);
    if (pixel)
        terminal_line(INK_PLAIN, NULL, "pixel %lld,%lld: colour %s, depth %lld, fog %lld, id %lld",
                      json_whole(pixel, "x"), json_whole(pixel, "y"),
                      color_cell(json_object_get(pixel, "color")).text, json_whole(pixel, "depth"),
                      json_whole(pixel, "fog"), json_whole(pixel, "id"));
    json_decref(pixel);
    return fragments != NULL;
}

Outcome command_pixel(const Invocation *call) {
    return call->word_count == 3 || (call->word_count == 1 && flag(call, "x") && flag(call, "y"))
               ? session_run(call, print_pixel)
               : outcome_of(FAIL(call->error, ERROR_INVALID, "usage: refshot pixel MAP X Y"));
}
