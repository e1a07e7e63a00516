#include "clients/cli/reports/reports.h"

#include "clients/cli/check/file_references.h"
#include "clients/cli/check/records.h"
#include "engine/input/disk.h"
#include "engine/input/words.h"

static json_t *groups_json(const Checking *c) {
    json_t *groups = groups_of(c, false), *list = json_array();
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i),
                     *results = json_object_get(group, "results");
        json_t *names = json_array();
        for (size_t k = 0; k < json_array_size(results); k++)
            json_array_append(names, json_object_get(json_array_get(results, k), "name"));
        json_array_append_new(
            list, json_pack("{sOso}", "cause", json_object_get(group, "cause"), "names", names));
    }
    json_decref(groups);
    return list;
}

json_t *report_json(const Checking *c) {
    json_t *counts = json_object();
    const char *statuses = "passed changed new error updated approved rejected";
    for (char status[16]; next_word(&statuses, status, sizeof status);)
        if (count_of(c, status) || !has_word("approved rejected", status))
            json_object_set_new(counts, status, json_integer((json_int_t)count_of(c, status)));
    json_t *json = json_pack("{ss?sO*sosOsOsOsosO*}", "suite", c->suite.name, "run",
                             json_object_get(c->run, "id"), "counts", counts, "results", c->results,
                             "orphans", c->orphans, "warnings", c->warnings, "groups",
                             groups_json(c), "missing", c->absent);
    const char *keys = "branch commit baseline build status";
    for (char key[16]; next_word(&keys, key, sizeof key);)
        json_object_set(json, key, json_object_get(c->run, key));
    return json;
}

static void write_record(const Checking *c, Buffer *out) {
    json_t *record = report_json(c);
    json_object_update_new(record, json_pack("{sisisi}", "version", 1, "shard", c->suite.shard,
                                             "shards", c->suite.shards));
    json_append_new(out, record, 0);
}

/* Results that were gathered from records have no shard of their own. */
static bool has_drawn_to_files(const Checking *c) {
    return c->references == &file_references && c->suite.shards;
}

bool has_own_page(const Checking *c) {
    return has_drawn_to_files(c) && (count_of(c, "changed") || count_of(c, "new"));
}

bool write_reports(const Checking *c) {
    const Path page = path_in(&c->suite.output, "report.html", ""), record = record_path(&c->suite);
    const bool has_record =
        has_drawn_to_files(c) && (has_own_page(c) || count_of(c, "error") ||
                                  flag(c->call, "shard") || flag(c->call, "output"));
    const struct {
        const char *path;
        void (*write)(const Checking *c, Buffer *out);
    } reports[] = {
        {flag(c->call, "junit"), write_junit},
        {flag(c->call, "markdown"), write_markdown},
        {flag(c->call, "html"), write_html},
        {has_own_page(c) ? page.text : NULL, write_html},
        {has_record ? record.text : NULL, write_record},
    };
    bool ok = !has_record || output_prepare(&c->suite, c->call->error);
    for (size_t i = 0; ok && i < COUNT_OF(reports); i++) {
        if (!reports[i].path)
            continue;
        Buffer text = {0};
        reports[i].write(c, &text);
        ok = text.failed ? error_no_memory(c->call->error)
                         : disk_write(reports[i].path, buffer_bytes(&text), c->call->error);
        buffer_free(&text);
    }
    return ok;
}
