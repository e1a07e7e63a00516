/* One page that holds its own pictures. It can be read without its script, which adds the ways of
 * looking.
 */
#include "clients/cli/reports/reports.h"
#include "render/support/embed.h"

EMBED(style_sheet, "clients/cli/reports/report.css")
EMBED(script, "clients/cli/reports/report.js")

/* Past these, it would be too large to open. */
enum { MOST_PICTURED = 200, MOST_CAUSES = 12 };

static void append_pictures(const Checking *c, const json_t *result, Buffer *out) {
    static const char *const captions[] = {"Reference", "Result", "Difference"};
    buffer_printf(out, "<div class=\"pictures\">");
    for (PictureRole role = 0; role < COUNT_OF(captions); role++) {
        Buffer png = {0};
        c->references->picture(c, result, role, &png);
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

/* The explorer's address takes a list of plain values with commas, and anything deeper as JSON. */
static void append_field(Buffer *query, const char *key, json_t *value) {
    Buffer text = {0};
    const bool is_list = json_array_size(value) && !json_is_object(json_array_get(value, 0)) &&
                         !json_is_array(json_array_get(value, 0));
    for (size_t i = 0; i < (is_list ? json_array_size(value) : 1); i++) {
        json_t *item = is_list ? json_array_get(value, i) : value;
        buffer_printf(&text, "%s%s", i ? "," : "",
                      json_is_string(item) ? json_string_value(item) : "");
        if (!json_is_string(item))
            json_append_new(&text, json_incref(item), JSON_REAL_PRECISION(12));
    }
    if (!text.failed && !json_is_null(value))
        query_add(query, key, (const char *)text.data);
    buffer_free(&text);
}

static void append_explorer_link(const Checking *c, json_t *request, Buffer *out) {
    Buffer query = {0};
    for (void *at = json_object_iter(request); json_text(request, "map") && at;
         at = json_object_iter_next(request, at))
        append_field(&query, json_object_iter_key(at), json_object_iter_value(at));
    if (query.size) {
        const char *address = c->server ? server_address(c->server) : NULL;
        append_markup(out, " <a href=\"", address ? address : "http://localhost:8152",
                      "/#/explore?");
        append_markup(out, "", (const char *)query.data + 1, "\">Explore</a>");
    }
    buffer_free(&query);
}

static void append_title(Buffer *out, const char *status, const char *name) {
    append_markup(out, "<span class=\"status ", status, "\">");
    append_markup(out, "", status, "</span>");
    append_markup(out, " ", name, "");
}

static void append_result(const Checking *c, json_t *result, size_t *pictured, Buffer *out) {
    buffer_printf(out, "<section><h2>");
    append_title(out, json_text(result, "status"), json_text(result, "name"));
    append_explorer_link(c, json_object_get(result, "request"), out);
    append_markup(out, "</h2>\n<p>", json_text(result, "summary"), "</p>\n");
    if (!has_status(result, "error") && (*pictured)++ < MOST_PICTURED)
        append_pictures(c, result, out);
    append_causes(json_object_get(result, "causes"), out);
    append_histogram(json_object_get(result, "histogram"), out);
    buffer_printf(out, "</section>\n");
}

/* The first of every group has its pictures, however many the groups before it have. */
static void append_groups(const Checking *c, Buffer *out) {
    json_t *groups = groups_of(c, false);
    size_t pictured = 0;
    for (size_t i = 0, count = json_array_size(groups); i < count; i++) {
        const json_t *group = json_array_get(groups, i),
                     *results = json_object_get(group, "results");
        if (json_text(group, "line")) {
            buffer_printf(out, "<details><summary>");
            append_title(out, json_text(json_array_get(results, 0), "status"),
                         json_text(group, "line"));
            buffer_printf(out, "</summary>\n");
        }
        for (size_t k = 0; k < json_array_size(results); k++)
            append_result(c, json_array_get(results, k),
                          k && pictured + count - i > MOST_PICTURED ? &(size_t){MOST_PICTURED}
                                                                    : &pictured,
                          out);
        buffer_printf(out, "%s", json_text(group, "line") ? "</details>\n" : "");
    }
    json_decref(groups);
}

void write_html(const Checking *c, Buffer *out) {
    append_markup(out,
                  "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
                  "<meta name=\"viewport\" content=\"width=device-width\"><title>",
                  title_of(c), "</title>\n");
    buffer_printf(out, "<style>%s</style>\n", (const char *)style_sheet().data);
    append_markup(out, "<h1>", title_of(c), "</h1><p>");
    append_tally(c, out);
    if (c->run) {
        buffer_printf(out, ". ");
        append_sentence(c, append_standing, append_markup, out);
    }
    buffer_printf(out, "</p>\n");
    for (size_t i = 0; i < json_array_size(c->warnings); i++)
        append_markup(out, "<p class=\"warning\">Warning: ",
                      json_string_value(json_array_get(c->warnings, i)), "</p>\n");
    buffer_printf(out, "<main>\n");
    append_groups(c, out);
    for (size_t i = 0; i < json_array_size(c->orphans); i++) {
        buffer_printf(out, "<section><h2>");
        append_title(out, "orphaned", json_string_value(json_array_get(c->orphans, i)));
        buffer_printf(out, "</h2></section>\n");
    }
    buffer_printf(out, "</main><script type=\"module\">%s</script></html>\n",
                  (const char *)script().data);
}
