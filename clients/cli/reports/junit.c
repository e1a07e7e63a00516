/* JUnit XML. Shots that have one cause have one message, by which viewers group them. GitLab shows
 * only an element's text, and the first picture that is attached. */
#include "clients/cli/check/file_references.h"
#include "clients/cli/reports/reports.h"
#include "engine/input/disk.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_FETCHED = 200 };

/* The store's are fetched into the output folder. Empty if there is none. */
static Path picture_on_disk(const Checking *c, const json_t *result, PictureRole role,
                            bool may_fetch) {
    static const char *const folders[] = {"references", "results", "differences"};
    if (!c->run) {
        const Path path = file_references_picture(c, result, role);
        return access(path.text, F_OK) == 0 ? path : (Path){""};
    }
    Suite own = {.output = c->suite.output};
    if (!own.output.text[0])
        own.output = (Path){"refshot-out"};
    Buffer png = {0};
    if (may_fetch)
        c->references->picture(c, result, role, &png);
    const Path folder = path_in(&own.output, folders[role], ""),
               path = path_in(&folder, hash_of(buffer_bytes(&png)).hex, ".png");
    const bool ok = png.size && output_prepare(&own, &(Error){0}) &&
                    disk_write(path.text, buffer_bytes(&png), &(Error){0});
    buffer_free(&png);
    return ok ? path : (Path){""};
}

/* GitLab takes a path from the project's folder. */
static void attach(const Path *path, Buffer *out) {
    char real[PATH_MAX];
    const char *project = getenv("CI_PROJECT_DIR");
    const bool is_within = project && realpath(path->text, real) &&
                           bytes_start_with(text_bytes(real), project) &&
                           real[strlen(project)] == '/';
    if (path->text[0])
        append_markup(out, "[[ATTACHMENT|", is_within ? real + strlen(project) + 1 : path->text,
                      "]]\n");
}

static void append_failure(const Checking *c, const json_t *result, const char *message,
                           bool may_fetch, Buffer *out) {
    const char *element = has_status(result, "error") ? "error" : "failure";
    buffer_printf(out, "<%s", element);
    append_markup(out, " type=\"", json_text(result, "status"), "\"");
    append_markup(out, " message=\"", message ? message : json_text(result, "summary"), "\">");
    append_markup(out, "", json_text(result, "summary"), "");
    buffer_printf(out, "</%s><system-out>", element);
    for (int role = PICTURE_DIFFERENCE; role >= 0 && !has_status(result, "error"); role--) {
        const Path path = picture_on_disk(c, result, role, may_fetch);
        attach(&path, out);
    }
    buffer_printf(out, "</system-out></testcase>\n");
}

static void open_case(const Checking *c, const char *name, Buffer *out) {
    append_markup(out, "  <testcase classname=\"", title_of(c), "\"");
    append_markup(out, " name=\"", name, "\"");
}

/* Appends a line for each, and returns their messages by the names of their shots. */
static json_t *describe_groups(const Checking *c, Buffer *lines) {
    json_t *groups = groups_of(c, false), *messages = json_object();
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i),
                     *results = json_object_get(group, "results");
        if (json_text(group, "line"))
            append_markup(lines, "", json_text(group, "line"), "\n");
        for (size_t k = 0; k < json_array_size(results); k++)
            json_object_set(messages, json_text(json_array_get(results, k), "name"),
                            json_object_get(group, "line"));
    }
    json_decref(groups);
    return messages;
}

void write_junit(const Checking *c, Buffer *out) {
    size_t failures = 0, told = 0;
    FOR_EACH_RESULT (result, c)
        failures += has_failed(result) && !has_status(result, "error");
    append_markup(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"",
                  title_of(c), "\"");
    buffer_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
                  json_array_size(c->results) + !!c->absent, failures,
                  count_of(c, "error") + !!c->absent);
    Buffer lines = {0};
    json_t *messages = describe_groups(c, &lines);
    FOR_EACH_RESULT (result, c) {
        open_case(c, json_text(result, "name"), out);
        buffer_printf(out, "%s", has_failed(result) ? ">" : "/>\n");
        if (has_failed(result))
            append_failure(c, result, json_text(messages, json_text(result, "name")),
                           told++ < MOST_FETCHED, out);
    }
    if (c->absent) {
        open_case(c, "all shards", out);
        buffer_printf(out, "><error type=\"incomplete\">");
        append_tally(c, out);
        buffer_printf(out, "</error></testcase>\n");
    }
    if (lines.size)
        buffer_printf(out, "  <system-out>%s</system-out>\n", (const char *)lines.data);
    for (size_t i = 0, total = json_array_size(c->warnings); i < total; i++)
        append_markup(out, i ? "warning: " : "  <system-err>warning: ",
                      json_string_value(json_array_get(c->warnings, i)),
                      i + 1 < total ? "\n" : "</system-err>\n");
    buffer_printf(out, "</testsuite>\n</testsuites>\n");
    json_decref(messages);
    buffer_free(&lines);
}
