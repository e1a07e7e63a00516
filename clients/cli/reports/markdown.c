/* A summary for a pull request. */
#include "clients/cli/reports/reports.h"

/* Past these, it would be too large to post. */
enum { MOST_ROWS = 100 };

static void append_row(const json_t *group, Buffer *out) {
    const json_t *results = json_object_get(group, "results"), *first = json_array_get(results, 0);
    const char *line = json_text(group, "line");
    if (line)
        buffer_printf(out, "| %zu shots | ", json_array_size(results));
    else
        append_markdown(out, "| ", json_text(first, "name"), " | ");
    append_markdown(out, "", json_text(first, "status"), " | ");
    append_markdown(out, "", line ? strchr(line, ':') + 2 : json_text(first, "summary"), " |\n");
}

static void append_link(const Checking *c, Buffer *out) {
    if (!server_address(c->server))
        return;
    append_markup(out, ". <a href=\"", server_address(c->server), "");
    buffer_printf(out, "/#/runs/%lld\">Review it</a>", json_whole(c->run, "id"));
}

void write_markdown(const Checking *c, Buffer *out) {
    append_markdown(out, "### ", title_of(c), ": ");
    append_tally(c, out);
    if (c->run) {
        buffer_printf(out, "\n\n");
        append_sentence(c, append_standing, append_markdown, out);
        append_link(c, out);
    }
    json_t *groups = groups_of(c, false);
    size_t rows = 0, orphans = json_array_size(c->orphans),
           total = json_array_size(groups) + orphans;
    buffer_printf(out, "\n%s", total ? "\n| Shot | Status | What changed |\n|---|---|---|\n" : "");
    for (; rows < json_array_size(groups) && rows < MOST_ROWS; rows++)
        append_row(json_array_get(groups, rows), out);
    json_decref(groups);
    for (size_t i = 0; i < orphans && rows < MOST_ROWS; i++, rows++)
        append_markdown(out, "| ", json_string_value(json_array_get(c->orphans, i)),
                        " | orphaned | no shot has this name |\n");
    if (rows < total)
        buffer_printf(out, "\nAnd %zu more.\n", total - rows);
    for (size_t i = 0; i < json_array_size(c->warnings); i++)
        append_markdown(out, "\nWarning: ", json_string_value(json_array_get(c->warnings, i)),
                        "\n");
}
