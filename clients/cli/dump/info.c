/* info: what a dump holds. */
#include "clients/cli/dump/session.h"
#include "clients/cli/terminal.h"
#include "engine/input/disk.h"

enum { LINE = 80, LABEL = 14, USUAL_STEPS = 16 };

/* Over as many lines as it takes, each with the label, so that grep finds it. */
static void print_counts(const char *label, json_t *counts) {
    Buffer line = {0};
    for (void *at = json_object_iter(counts); at; at = json_object_iter_next(counts, at)) {
        const char *name = json_object_iter_key(at);
        if (line.size && LABEL + line.size + strlen(name) + 12 > LINE) {
            terminal_line(INK_PLAIN, NULL, "  %-12s%s", label, (const char *)line.data);
            line.size = 0;
        }
        buffer_printf(&line, "%s%s: %lld", line.size ? ", " : "", name,
                      json_integer_value(json_object_iter_value(at)));
    }
    if (line.size)
        terminal_line(INK_PLAIN, NULL, "  %-12s%s", label, (const char *)line.data);
    buffer_free(&line);
}

static void print_totals(const json_t *totals, size_t first, size_t end) {
    terminal_line(INK_PLAIN, NULL, "%s", "");
    terminal_line(INK_PLAIN, NULL,
                  "  step   draws  vertices  uploads  upload bytes  copies  palettes  readbacks");
    for (size_t step = first; step < end && step < json_array_size(totals); step++) {
        const json_t *t = json_array_get(totals, step);
        terminal_line(INK_PLAIN, NULL, "%6zu %7lld %9lld %8lld %13lld %7lld %9lld %10lld", step,
                      json_whole(t, "draws"), json_whole(t, "vertices"), json_whole(t, "uploads"),
                      json_whole(t, "upload_bytes"), json_whole(t, "copies"),
                      json_whole(t, "palettes"), json_whole(t, "readbacks"));
    }
    if (end - first > 1 && end < json_array_size(totals))
        terminal_line(INK_PLAIN, NULL, "  and %zu more; --step N shows any, and --json all",
                      json_array_size(totals) - end);
}

static bool save_screenshot(const Session *s) {
    const char *path = flag(s->call, "screenshot");
    Buffer png = {0};
    const bool ok = !path || (session_get(s, "/v1/screenshot?", "", &png) &&
                              disk_write(path, buffer_bytes(&png), s->call->error));
    if (ok && path)
        terminal_warn("the screenshot is the emulator's own: scaled, earlier than the frames, and "
                      "no reference");
    buffer_free(&png);
    return ok;
}

static bool print_info(Session *s) {
    const json_t *map = s->map, *whole = json_object_get(map, "first_whole_step");
    json_t *census = json_object_get(map, "census");
    int step = -1;
    if (!flag_whole(s->call, "step", 0, (int)json_whole(map, "steps") - 1, &step) ||
        !save_screenshot(s))
        return false;
    if (flag(s->call, "json")) {
        terminal_json(json_incref(s->map));
        return true;
    }
    terminal_line(INK_PLAIN, NULL, "%s: a %s map, %lld x %lld, steps 0 to %lld at %lld Hz",
                  s->call->words[0], json_text(map, "kind"), json_whole(map, "width"),
                  json_whole(map, "height"), json_whole(map, "steps") - 1, json_whole(map, "rate"));
    if (!census)
        return true;
    if (json_is_integer(whole))
        terminal_line(INK_PLAIN, NULL, "  %-12sfrom step %lld", "drawn whole",
                      json_integer_value(whole));
    if (json_is_true(json_object_get(map, "has_screenshot")))
        terminal_line(INK_PLAIN, NULL, "  %-12s--screenshot FILE saves it; it is no reference",
                      "screenshot");
    for (void *at = json_object_iter(census); at; at = json_object_iter_next(census, at))
        print_counts(json_object_iter_key(at), json_object_iter_value(at));
    print_totals(json_object_get(map, "totals"), step < 0 ? 0 : (size_t)step,
                 step < 0 ? USUAL_STEPS : (size_t)step + 1);
    return true;
}

Outcome command_info(const Invocation *call) {
    return session_run(call, print_info);
}
