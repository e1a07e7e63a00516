#include "clients/cli/check.h"

#include "clients/cli/bundle.h"
#include "clients/cli/lfs.h"
#include "clients/cli/terminal.h"
#include "engine/input/disk.h"
#include "render/support/integer.h"
#include "render/support/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const statuses[] = {"passed", "changed", "new", "error", "updated"};

static json_t *shot_named(const Checking *c, size_t index) {
    return json_object_get(c->suite.shots, json_string_value(json_array_get(c->names, index)));
}

/* A map's description if it is a local file or is declared, and otherwise just its `name`: what the
 * daemon is to be told. NULL on failure. */
static json_t *resolve_map(const Checking *c, json_t *map) {
    json_t *declared =
        json_object_get(json_object_get(c->suite.document, "maps"), json_string_value(map));
    const char *name = json_string_value(declared ? declared : map);
    Path path = path_in(&c->suite.folder, name ? name : "", "");
    for (char *slash = path.text; (slash = strchr(slash, '\\'));)
        *slash = '/';
    if (!name || !(declared || is_file(path.text)))
        return json_pack("{sO}", "name", declared ? declared : map);
    return describe_map(c->server, is_file(path.text) || strchr(name, '.') ? path.text : name,
                        c->call->error);
}

/* That nothing moves is said once for each map, which is then left with no animations. */
static void warn_of_step(const Checking *c, size_t index, json_t *map) {
    const json_t *fields = json_object_get(shot_named(c, index), "shot");
    char step[32];
    snprintf(step, sizeof step, "%.0f", json_number_value(json_object_get(fields, "step")));
    if ((strcmp(step, "0") == 0 && !json_object_get(map, "first_whole_step")) ||
        json_object_get(fields, "animation") || json_object_get(fields, "memory"))
        return;
    json_t *warnings = warnings_of_step(c->server, map, step);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        json_array_append_new(
            c->warnings, json_sprintf("%s: %s", json_string_value(json_array_get(c->names, index)),
                                      json_string_value(json_array_get(warnings, i))));
    json_decref(warnings);
    json_object_del(map, "animations");
}

/* Each map that a chosen shot uses is sent once. */
static bool send_maps(const Checking *c) {
    if (c->suite.root.text[0] && !flag(c->call, "root"))
        server_set_root(c->server, c->suite.root.text);
    json_t *sent = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(c->names); i++) {
        json_t *fields = json_object_get(shot_named(c, i), "shot"),
               *map = json_object_get(fields, "map");
        const char *name = json_string_value(map);
        if (name && !json_object_get(sent, name))
            ok = json_object_set_new(sent, name, resolve_map(c, map)) == 0;
        if (!name || !ok)
            continue;
        json_t *resolved = json_object_get(sent, name);
        warn_of_step(c, i, resolved);
        json_object_set(fields, "map", json_object_get(resolved, "name"));
    }
    json_decref(sent);
    return ok;
}

typedef struct {
    Checking *checking;
    const ReferenceStore *references;
    pthread_mutex_t lock; /* over the rest, and the terminal */
    size_t done;
    atomic_bool is_cut_off; /* from the daemon */
} Progress;

static json_t *check_one(const Progress *p, size_t index, Error *error) {
    const Checking *c = p->checking;
    json_t *request = json_deep_copy(shot_named(c, index)), *result = NULL;
    const char *image = json_text(request, "image");
    Path path = path_in(&c->suite.folder, image ? image : "", "");
    Buffer file = {0};
    if (image && (!disk_read(path.text, &file, error) ||
                  !lfs_check_fetched(buffer_bytes(&file), "it", error) ||
                  (!file.size && !FAIL(error, ERROR_INVALID, "it is empty"))))
        error_prefix(error, "%s", path.text);
    else if (!image || json_object_set_new(request, "image", json_base64(buffer_bytes(&file))) == 0)
        result = p->references->check(c, json_string_value(json_array_get(c->names, index)),
                                      request, error);
    buffer_free(&file);
    json_decref(request);
    return result;
}

static void print_result(const json_t *result) {
    bool passed = has_status(result, "passed"),
         is_plain = passed && !json_whole(result, "different");
    terminal_line(passed                      ? INK_GREEN
                  : has_status(result, "new") ? INK_YELLOW
                                              : INK_RED,
                  json_text(result, "status"), "%s%s%s", json_text(result, "name"),
                  is_plain ? "" : ": ", is_plain ? "" : json_text(result, "summary"));
}

static void run_shot(void *context, size_t index) {
    Progress *p = context;
    Checking *c = p->checking;
    Error error = {ERROR_INVALID, "not checked"};
    json_t *result = p->is_cut_off ? NULL : check_one(p, index, &error);
    if (!json_text(result, "status") || !json_text(result, "summary")) {
        json_decref(result);
        result = json_pack("{ssso}", "status", "error", "summary", json_lossy_string(error.text));
    }
    c->results[index] = json_pack("{sO}", "name", json_array_get(c->names, index));
    json_object_update_new(c->results[index], result);
    pthread_mutex_lock(&p->lock);
    if (server_is_unusable(&error) && !p->is_cut_off) {
        *c->call->error = error;
        p->is_cut_off = true;
    }
    if (!p->is_cut_off && !flag(c->call, "json") &&
        !(has_status(c->results[index], "passed") && isatty(STDOUT_FILENO)))
        print_result(c->results[index]);
    terminal_progress(++p->done, json_array_size(c->names));
    pthread_mutex_unlock(&p->lock);
}

/* A frame buffer saved with an alpha of 0 would otherwise pass in silence, whatever it shows. */
static void warn_of_hidden_colors(const Checking *c) {
    size_t count = 0;
    const char *first = NULL;
    for (size_t i = 0; i < json_array_size(c->names); i++)
        if (json_whole(c->results[i], "hidden") && count++ == 0)
            first = json_text(c->results[i], "name");
    char others[48] = "";
    if (count > 1)
        snprintf(others, sizeof others, " and %zu more", count - 1);
    if (count)
        json_array_append_new(
            c->warnings,
            json_sprintf(
                "%s%s: colours differ where both pictures have an alpha of 0, which is not counted",
                first, others));
}

static bool run_shots(Checking *c, const ReferenceStore *references) {
    int jobs = clamp_int((int)sysconf(_SC_NPROCESSORS_ONLN), 2, 8);
    if (!flag_whole(c->call, "jobs", 1, 256, &jobs))
        return false;
    Progress progress = {c, references, PTHREAD_MUTEX_INITIALIZER};
    Pool *pool = pool_create(jobs);
    pool_run_in_order(pool, json_array_size(c->names), run_shot, &progress);
    pool_destroy(pool);
    warn_of_hidden_colors(c);
    return !progress.is_cut_off;
}

static size_t count_of(const Checking *c, const char *status) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(c->names); i++)
        count += has_status(c->results[i], status);
    return count;
}

void append_tally(const Checking *c, Buffer *out) {
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (i == 0 || count_of(c, statuses[i]))
            buffer_printf(out, "%s%zu %s", i ? ", " : "", count_of(c, statuses[i]), statuses[i]);
    if (json_array_size(c->orphans))
        buffer_printf(out, ", %zu orphaned", json_array_size(c->orphans));
}

/* An image that is held against its shot has no reference to update. */
static bool update(Checking *c, const ReferenceStore *references) {
    json_t *names = json_array();
    for (size_t i = 0; i < json_array_size(c->names); i++) {
        bool takes_reference = !json_object_get(shot_named(c, i), "shot") ||
                               !json_object_get(shot_named(c, i), "image");
        if (takes_reference &&
            (has_status(c->results[i], "changed") || has_status(c->results[i], "new"))) {
            json_array_append(names, json_array_get(c->names, i));
            json_object_set_new(c->results[i], "status", json_string("updated"));
        }
    }
    bool ok = json_array_size(names) == 0 || references->approve(c, names);
    json_decref(names);
    return ok;
}

static void print_json(const Checking *c) {
    json_t *counts = json_object(), *results = json_array();
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        json_object_set_new(counts, statuses[i],
                            json_integer((json_int_t)count_of(c, statuses[i])));
    for (size_t i = 0; i < json_array_size(c->names); i++)
        json_array_append(results, c->results[i]);
    terminal_json(json_pack("{ss?so*sososOsO}", "suite", c->suite.name, "run",
                            c->run ? json_integer(c->run) : NULL, "counts", counts, "results",
                            results, "orphans", c->orphans, "warnings", c->warnings));
}

static void print_summary(const Checking *c, bool has_changes) {
    const char *suite = c->call->words[0];
    for (size_t i = 0; i < json_array_size(c->orphans); i++)
        terminal_line(INK_YELLOW, "orphaned", "%s: no shot has this name",
                      json_string_value(json_array_get(c->orphans, i)));
    Buffer tally = {0};
    append_tally(c, &tally);
    if (c->run)
        buffer_printf(&tally, " in run %lld", c->run);
    terminal_line(INK_PLAIN, NULL, "%s", tally.failed ? "" : (const char *)tally.data);
    buffer_free(&tally);
    if (has_changes && c->run)
        terminal_line(INK_PLAIN, NULL, "To accept them: refshot approve --run %lld", c->run);
    else if (has_changes)
        terminal_line(INK_PLAIN, NULL, "See %s/report.html. To accept them: refshot approve %s",
                      c->suite.output.text, suite);
    if (json_array_size(c->orphans) && c->run)
        terminal_line(INK_PLAIN, NULL,
                      "To remove the orphans: refshot approve --run %lld --orphans", c->run);
    else if (json_array_size(c->orphans))
        terminal_line(INK_PLAIN, NULL, "To remove the orphans: refshot prune %s", suite);
}

static Outcome conclude(const Checking *c) {
    bool has_changes = count_of(c, "changed") || count_of(c, "new");
    for (size_t i = 0; i < json_array_size(c->warnings); i++)
        terminal_warn(json_string_value(json_array_get(c->warnings, i)));
    if (flag(c->call, "json"))
        print_json(c);
    else
        print_summary(c, has_changes);
    c->call->error->text[0] = 0;
    return count_of(c, "error") ? OUTCOME_FAILED : has_changes ? OUTCOME_DIFFERENT : OUTCOME_SAME;
}

Outcome command_check(const Invocation *call) {
    const ReferenceStore *references =
        flag(call, "store") || flag(call, "project") ? &store_references : &file_references;
    Checking c = {call, .orphans = json_array(), .warnings = json_array()};
    if (references == &file_references && (flag(call, "branch") || flag(call, "commit")))
        error_set(call->error, ERROR_INVALID,
                  "--branch and --commit are for references in the store: add --store");
    bool ok = !call->error->text[0] && suite_load(&c.suite, call) &&
              (c.names = suite_select(&c.suite, call)) &&
              ((c.results = calloc(json_array_size(c.names) + 1, sizeof(json_t *))) ||
               error_no_memory(call->error)) &&
              (c.server = server_open(call, references == &store_references)) && send_maps(&c) &&
              references->begin(&c) && run_shots(&c, references) && references->finish(&c) &&
              (!flag(call, "update") || update(&c, references)) && write_reports(&c, references);
    server_close(c.server);
    Outcome outcome = ok ? conclude(&c) : OUTCOME_FAILED;
    for (size_t i = 0; c.results && i < json_array_size(c.names); i++)
        json_decref(c.results[i]);
    free(c.results);
    json_decref(c.names);
    json_decref(c.orphans);
    json_decref(c.warnings);
    suite_free(&c.suite);
    return outcome;
}
