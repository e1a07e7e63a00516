/* JUnit XML, Markdown, and one HTML page that holds its own pictures. */
#include "clients/cli/check.h"
#include "engine/input/disk.h"
#include "engine/input/encoding.h"
#include "render/support/embed.h"

EMBED(style_sheet, "clients/cli/report.css")

/* Past these, a report would be too large to post or to open. */
enum { MOST_ROWS = 100, MOST_PICTURED = 200, MOST_CAUSES = 12 };

/* Each of the characters becomes a numeric reference, which all three formats understand. */
static void append_escaped(Buffer *out, const char *text, const char *special) {
    for (; text && *text; text++) {
        /* XML cannot hold control characters, nor U+FFFE and U+FFFF, even as references. */
        bool is_banned =
            strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0;
        if ((unsigned char)*text < ' ' || is_banned)
            buffer_append(out, "?", 1);
        else if (strchr(special, *text))
            buffer_printf(out, "&#%d;", *text);
        else
            buffer_append(out, text, 1);
        text += is_banned ? 2 : 0;
    }
}

static void append_markup(Buffer *out, const char *before, const char *text, const char *after) {
    buffer_printf(out, "%s", before);
    append_escaped(out, text, "<>&\"'");
    buffer_printf(out, "%s", after);
}

static void append_markdown(Buffer *out, const char *before, const char *text, const char *after) {
    buffer_printf(out, "%s", before);
    append_escaped(out, text, "<>&|\\`*_[]~#@$");
    buffer_printf(out, "%s", after);
}

static const char *title_of(const Checking *c) {
    return c->suite.name ? c->suite.name : "refshot";
}

static bool has_failed(const json_t *result) {
    return !has_status(result, "passed") && !has_status(result, "updated");
}

static size_t count_failures(const Checking *c) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(c->names); i++)
        count += has_failed(c->results[i]);
    return count;
}

static const char *warning_at(const Checking *c, size_t index) {
    return json_string_value(json_array_get(c->warnings, index));
}

static void write_junit(const Checking *c, const ReferenceStore *references, Buffer *out) {
    (void)references;
    size_t count = json_array_size(c->names), errors = 0;
    for (size_t i = 0; i < count; i++)
        errors += has_status(c->results[i], "error");
    append_markup(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"",
                  title_of(c), "\"");
    buffer_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", count,
                  count_failures(c) - errors, errors);
    for (size_t i = 0; i < count; i++) {
        const json_t *result = c->results[i];
        append_markup(out, "  <testcase classname=\"", title_of(c), "\"");
        append_markup(out, " name=\"", json_text(result, "name"),
                      has_failed(result) ? "\">" : "\"/>\n");
        if (!has_failed(result))
            continue;
        append_markup(out, has_status(result, "error") ? "<error type=\"" : "<failure type=\"",
                      json_text(result, "status"), "\"");
        append_markup(out, " message=\"", json_text(result, "summary"), "\"/></testcase>\n");
    }
    for (size_t i = 0, total = json_array_size(c->warnings); i < total; i++)
        append_markup(out, i ? "warning: " : "  <system-err>warning: ", warning_at(c, i),
                      i + 1 < total ? "\n" : "</system-err>\n");
    buffer_printf(out, "</testsuite>\n</testsuites>\n");
}

static void write_markdown(const Checking *c, const ReferenceStore *references, Buffer *out) {
    (void)references;
    append_markdown(out, "### ", title_of(c), ": ");
    append_tally(c, out);
    size_t rows = 0, orphans = json_array_size(c->orphans), total = count_failures(c) + orphans;
    buffer_printf(out, "\n%s", total ? "\n| Shot | Status | What changed |\n|---|---|---|\n" : "");
    for (size_t i = 0; i < json_array_size(c->names) && rows < MOST_ROWS; i++) {
        if (!has_failed(c->results[i]))
            continue;
        append_markdown(out, "| ", json_text(c->results[i], "name"), " | ");
        append_markdown(out, json_text(c->results[i], "status"), "", "");
        append_markdown(out, " | ", json_text(c->results[i], "summary"), " |\n");
        rows++;
    }
    for (size_t i = 0; i < orphans && rows < MOST_ROWS; i++, rows++)
        append_markdown(out, "| ", json_string_value(json_array_get(c->orphans, i)),
                        " | orphaned | no shot has this name |\n");
    if (rows < total)
        buffer_printf(out, "\nAnd %zu more.\n", total - rows);
    for (size_t i = 0; i < json_array_size(c->warnings); i++)
        append_markdown(out, "\nWarning: ", warning_at(c, i), "\n");
}

static void append_pictures(const Checking *c, const ReferenceStore *references,
                            const json_t *result, Buffer *out) {
    static const char *const captions[] = {"Reference", "Result", "Difference"};
    buffer_printf(out, "<div class=\"pictures\">");
    for (PictureRole role = 0; role < COUNT_OF(captions); role++) {
        Buffer png = {0};
        references->picture(c, result, role, &png);
        if (png.size) {
            buffer_printf(
                out,
                "<figure><figcaption>%s</figcaption><img alt=\"%s\" src=\"data:image/png;base64,",
                captions[role], captions[role]);
            base64_encode(out, buffer_bytes(&png));
            buffer_printf(out, "\"></figure>");
        }
        buffer_free(&png);
    }
    buffer_printf(out, "</div>\n");
}

static void append_causes(const json_t *causes, Buffer *out) {
    if (json_array_size(causes) == 0)
        return;
    buffer_printf(out, "<table><tr><th>Object<th>Change<th>Pixels<th>Within");
    for (size_t i = 0; i < json_array_size(causes) && i < MOST_CAUSES; i++) {
        const json_t *cause = json_array_get(causes, i);
        int box[4] = {0};
        json_unpack(json_object_get(cause, "box"), "[iiii]", &box[0], &box[1], &box[2], &box[3]);
        append_markup(out, "<tr><td>",
                      json_text(cause, "object") ? json_text(cause, "object") : "background", "");
        append_markup(out, "<td>", json_text(cause, "change"), "");
        buffer_printf(out, "<td>%lld<td>%d x %d at (%d, %d)", json_whole(cause, "pixels"), box[2],
                      box[3], box[0], box[1]);
    }
    buffer_printf(out, "</table>\n");
}

static void append_histogram(const json_t *bins, Buffer *out) {
    if (!bins)
        return;
    buffer_printf(out, "<table><tr><th>Differs by");
    for (size_t i = 0; i < json_array_size(bins); i++) {
        const json_int_t from = json_whole(json_array_get(bins, i), "from"),
                         to = json_whole(json_array_get(bins, i), "to");
        buffer_printf(out, from < to ? "<th>%lld to %lld" : "<th>%lld", from, to);
    }
    buffer_printf(out, "<tr><td>Pixels");
    for (size_t i = 0; i < json_array_size(bins); i++)
        buffer_printf(out, "<td>%lld", json_whole(json_array_get(bins, i), "pixels"));
    buffer_printf(out, "</table>\n");
}

static void append_heading(Buffer *out, const char *status, const char *name) {
    append_markup(out, "<section><h2><span class=\"status ", status, "\">");
    append_markup(out, "", status, "</span>");
    append_markup(out, " ", name, "</h2>\n");
}

static void write_html(const Checking *c, const ReferenceStore *references, Buffer *out) {
    append_markup(out,
                  "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
                  "<meta name=\"viewport\" content=\"width=device-width\"><title>",
                  title_of(c), "</title>\n");
    buffer_printf(out, "<style>%s</style>\n", (const char *)style_sheet().data);
    append_markup(out, "<h1>", title_of(c), "</h1><p>");
    append_tally(c, out);
    buffer_printf(out, "</p>\n");
    for (size_t i = 0; i < json_array_size(c->warnings); i++)
        append_markup(out, "<p>Warning: ", warning_at(c, i), "</p>\n");
    for (size_t i = 0, shown = 0; i < json_array_size(c->names); i++) {
        const json_t *result = c->results[i];
        if (!has_failed(result))
            continue;
        append_heading(out, json_text(result, "status"), json_text(result, "name"));
        append_markup(out, "<p>", json_text(result, "summary"), "</p>\n");
        if (!has_status(result, "error") && shown++ < MOST_PICTURED)
            append_pictures(c, references, result, out);
        append_causes(json_object_get(result, "causes"), out);
        append_histogram(json_object_get(result, "histogram"), out);
        buffer_printf(out, "</section>\n");
    }
    for (size_t i = 0; i < json_array_size(c->orphans); i++) {
        append_heading(out, "orphaned", json_string_value(json_array_get(c->orphans, i)));
        buffer_printf(out, "</section>\n");
    }
    buffer_printf(out, "</html>\n");
}

bool write_reports(const Checking *c, const ReferenceStore *references) {
    Path own_page = path_in(&c->suite.output, "report.html", "");
    bool has_pictures = false;
    for (size_t i = 0; i < json_array_size(c->names); i++)
        has_pictures |= has_status(c->results[i], "changed") || has_status(c->results[i], "new");
    const struct {
        const char *path;
        void (*write)(const Checking *c, const ReferenceStore *references, Buffer *out);
    } reports[] = {
        {flag(c->call, "junit"), write_junit},
        {flag(c->call, "markdown"), write_markdown},
        {flag(c->call, "html"), write_html},
        {has_pictures && references == &file_references ? own_page.text : NULL, write_html},
    };
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(reports); i++) {
        if (!reports[i].path)
            continue;
        Buffer text = {0};
        reports[i].write(c, references, &text);
        ok = text.failed ? error_no_memory(c->call->error)
                         : disk_write(reports[i].path, buffer_bytes(&text), c->call->error);
        buffer_free(&text);
    }
    return ok;
}
