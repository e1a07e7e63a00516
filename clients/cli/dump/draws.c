/* draws: a step's events, a line each. */
#include "clients/cli/dump/session.h"
#include "clients/cli/terminal.h"

#include <stdio.h>

#define FILTERS "step draw address format register rect vertices"

enum { PAGE = 2000, PAGE_WITH_VERTICES = 50 };

/* Such as (Cs-Cd)*As+Cd. */
static Cell blend_cell(const char *formula) {
    Cell cell = {"-"};
    for (char *out = cell.text; formula && *formula && out < cell.text + sizeof cell.text - 1;
         formula++)
        if (*formula != ' ')
            *out++ = *formula;
    return cell;
}

static void print_draw(const json_t *e) {
    terminal_line(INK_PLAIN, NULL, "%5lld %-9s %5lld %7lld %-15s %-23s %s", json_whole(e, "draw"),
                  json_text(e, "prim"), json_whole(e, "primitives"), json_whole(e, "pixels"),
                  buffer_cell(json_object_get(e, "frame")).text,
                  buffer_cell(json_object_get(e, "texture")).text,
                  blend_cell(json_text(e, "blend")).text);
}

static void print_transfer(const json_t *e) {
    const json_t *from = json_object_get(e, "from"), *to = json_object_get(e, "to");
    terminal_line(INK_PLAIN, NULL, "%5s %-9s %-16s %s%s%s%s%s%s%s", "", json_text(e, "kind"),
                  rect_cell(json_object_get(to ? to : from, "rect")).text, from ? "from " : "",
                  from ? buffer_cell(from).text : "", from && to ? " " : "", to ? "to " : "",
                  to ? buffer_cell(to).text : "", json_text(e, "hash") ? " " : "",
                  json_text(e, "hash") ? json_text(e, "hash") : "");
}

static void print_details(json_t *e) {
    json_t *registers = json_object_get(e, "registers"), *vertices = json_object_get(e, "vertices");
    Buffer line = {0};
    for (void *at = json_object_iter(registers); at;
         at = json_object_iter_next(registers, at), line.size = 0) {
        json_t *fields = json_object_iter_value(at);
        for (void *f = json_object_iter_next(fields, json_object_iter(fields)); f;
             f = json_object_iter_next(fields, f)) {
            const json_t *value = json_object_iter_value(f);
            if (json_is_string(value))
                buffer_printf(&line, " %s=%s", json_object_iter_key(f), json_string_value(value));
            else
                buffer_printf(&line, " %s=%lld", json_object_iter_key(f),
                              json_integer_value(value));
        }
        terminal_line(INK_PLAIN, NULL, "      %-9s%s", json_object_iter_key(at),
                      line.data ? (const char *)line.data : "");
    }
    for (size_t i = 0; i < json_array_size(vertices); i++, line.size = 0) {
        json_append_new(&line, json_incref(json_array_get(vertices, i)), JSON_REAL_PRECISION(9));
        terminal_line(INK_PLAIN, NULL, "      %s", line.data ? (const char *)line.data : "");
    }
    buffer_free(&line);
}

static void print_events(const Invocation *call, json_t *events, bool is_first_page) {
    if (is_first_page)
        terminal_line(INK_PLAIN, NULL, "%5s %-9s %5s %7s %-15s %-23s %s", "draw", "kind", "count",
                      "pixels", "frame@block", "texture@block", "blend");
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *e = json_array_get(events, i);
        (json_object_get(e, "draw") ? print_draw : print_transfer)(e);
        if (flag(call, "draw") || flag(call, "vertices"))
            print_details(e);
    }
}

static bool list_draws(Session *s) {
    const Invocation *call = s->call;
    const int page = flag(call, "vertices") ? PAGE_WITH_VERTICES : PAGE;
    json_t *all = NULL;
    bool ok = true;
    for (json_int_t offset = 0, count = 1; ok && offset < count; offset += page) {
        char route[96];
        snprintf(route, sizeof route, "/v1/events?offset=%lld&limit=%d%s", offset, page,
                 flag(call, "all") || flag(call, "kind") ? "" : "&kind=draw");
        json_t *reply = session_json(s, route, "kind " FILTERS),
               *events = json_object_get(reply, "events");
        ok = reply != NULL;
        count = json_whole(reply, "count");
        if (ok && !flag(call, "json"))
            print_events(call, events, offset == 0);
        else if (all)
            json_array_extend(json_object_get(all, "events"), events);
        else
            all = json_incref(reply);
        json_decref(reply);
    }
    if (ok && all)
        terminal_json(json_incref(all));
    json_decref(all);
    return ok;
}

Outcome command_draws(const Invocation *call) {
    return session_run(call, list_draws);
}
