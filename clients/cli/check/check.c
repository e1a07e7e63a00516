#include "clients/cli/check/check.h"

#include "clients/cli/bundle.h"
#include "clients/cli/lfs.h"
#include "clients/cli/reports/reports.h"
#include "clients/cli/terminal.h"
#include "engine/input/disk.h"
#include "render/support/integer.h"
#include "render/support/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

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
    return describe_map_quietly(
        c->server, is_file(path.text) || strchr(name, '.') ? path.text : name, c->call->error);
}

/* That nothing moves is said once for each map, which is then left with no animations. */
static void warn_of_step(const Checking *c, const char *name, const json_t *fields, json_t *map) {
    char step[32];
    snprintf(step, sizeof step, "%.0f", json_number_value(json_object_get(fields, "step")));
    if ((strcmp(step, "0") == 0 && !json_object_get(map, "first_whole_step")) ||
        json_object_get(fields, "animation") || json_object_get(fields, "memory"))
        return;
    json_t *warnings = warnings_of_step(c->server, map, step);
    for (size_t i = 0; i < json_array_size(warnings); i++)
        json_array_append_new(
            c->warnings,
            json_sprintf("%s: %s", name, json_string_value(json_array_get(warnings, i))));
    json_decref(warnings);
    json_object_del(map, "animations");
}

static bool send_map(const Checking *c, json_t *sent, json_t *map) {
    const char *name = json_string_value(map);
    if (json_object_get(sent, name))
        return true;
    json_t *resolved = resolve_map(c, map), *warnings = json_object_get(resolved, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        json_array_append_new(
            c->warnings,
            json_sprintf("%s: %s", name, json_string_value(json_array_get(warnings, i))));
    return json_object_set_new(sent, name, resolved) == 0;
}

/* Each map that a chosen shot uses is sent once. */
static bool send_maps(const Checking *c, const json_t *names) {
    if (c->suite.root.text[0] && !flag(c->call, "root"))
        server_set_root(c->server, c->suite.root.text);
    json_t *sent = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        json_t *fields = json_object_get(json_object_get(c->suite.shots, name), "shot"),
               *map = json_object_get(fields, "map");
        if (!json_is_string(map) || !(ok = send_map(c, sent, map)))
            continue;
        json_t *resolved = json_object_get(sent, json_string_value(map));
        warn_of_step(c, name, fields, resolved);
        json_object_set(fields, "map", json_object_get(resolved, "name"));
    }
    json_decref(sent);
    return ok;
}

typedef struct {
    Checking *checking;
    const json_t *names;
    pthread_mutex_t lock; /* over the rest, the results and the terminal */
    size_t done;
    atomic_bool is_cut_off; /* from the daemon */
} Progress;

static json_t *check_one(const Checking *c, const char *name, Error *error) {
    json_t *request = json_deep_copy(json_object_get(c->suite.shots, name)), *result = NULL;
    const char *image = json_text(request, "image");
    Path path = path_in(&c->suite.folder, image ? image : "", "");
    Buffer file = {0};
    if (image && (!disk_read(path.text, &file, error) ||
                  !lfs_check_fetched(buffer_bytes(&file), "it", error) ||
                  (!file.size && !FAIL(error, ERROR_INVALID, "it is empty"))))
        error_prefix(error, "%s", path.text);
    else if (!image || json_object_set_new(request, "image", json_base64(buffer_bytes(&file))) == 0)
        result = c->references->check(c, name, request, error);
    if (!result && !server_is_unusable(error))
        c->references->fail(c, name, error);
    buffer_free(&file);
    json_decref(request);
    return result;
}

/* Failures are printed at the end, when those of one cause are all known. */
static void run_shot(void *context, size_t index) {
    Progress *p = context;
    Checking *c = p->checking;
    const char *name = json_string_value(json_array_get(p->names, index));
    Error error = {ERROR_INVALID, "not checked"};
    json_t *verdict = p->is_cut_off ? NULL : check_one(c, name, &error),
           *result = json_array_get(c->results, index);
    if (!json_text(verdict, "status") || !json_text(verdict, "summary")) {
        json_decref(verdict);
        verdict = json_pack("{ssso}", "status", "error", "summary", json_lossy_string(error.text));
    }
    json_object_update_new(result, verdict);
    pthread_mutex_lock(&p->lock);
    if (server_is_unusable(&error) && !p->is_cut_off) {
        *c->call->error = error;
        p->is_cut_off = true;
    }
    if (!flag(c->call, "json") && has_status(result, "passed") && !isatty(STDOUT_FILENO))
        print_result(result);
    terminal_progress(++p->done, json_array_size(p->names));
    pthread_mutex_unlock(&p->lock);
}

/* A frame buffer saved with an alpha of 0 would otherwise pass in silence, whatever it shows. */
static void warn_of_hidden_colors(const Checking *c) {
    size_t count = 0;
    const char *first = NULL;
    FOR_EACH_RESULT (result, c)
        if (json_whole(result, "hidden") && count++ == 0)
            first = json_text(result, "name");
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

static bool run_shots(Checking *c, const json_t *names) {
    int jobs = clamp_int((int)sysconf(_SC_NPROCESSORS_ONLN), 2, 8);
    if (!flag_whole(c->call, "jobs", 1, 256, &jobs))
        return false;
    for (size_t i = 0; i < json_array_size(names); i++)
        if (json_array_append_new(c->results,
                                  json_pack("{sO}", "name", json_array_get(names, i))) != 0)
            return error_no_memory(c->call->error);
    Progress progress = {c, names, PTHREAD_MUTEX_INITIALIZER};
    Pool *pool = pool_create(jobs);
    pool_run_in_order(pool, json_array_size(names), run_shot, &progress);
    pool_destroy(pool);
    warn_of_hidden_colors(c);
    return !progress.is_cut_off;
}

/* An image that is held against its shot has no reference to update. */
static bool update(Checking *c) {
    json_t *names = json_array();
    FOR_EACH_RESULT (result, c) {
        const json_t *shot = json_object_get(c->suite.shots, json_text(result, "name"));
        if ((json_object_get(shot, "shot") && json_object_get(shot, "image")) ||
            !(has_status(result, "changed") || has_status(result, "new")))
            continue;
        if (json_object_get(result, "missing") && !flag(c->call, "allow-missing")) {
            json_object_set_new(
                result, "summary",
                json_sprintf("%s; not updated, as its map lacks a file: --allow-missing "
                             "records it as it is",
                             json_text(result, "summary")));
            continue;
        }
        json_array_append(names, json_object_get(result, "name"));
        json_object_set_new(result, "status", json_string("updated"));
    }
    bool ok = json_array_size(names) == 0 || c->references->approve(c, names);
    json_decref(names);
    return ok;
}

static Checking checking_for(const Invocation *call, bool uses_store) {
    return (Checking){call, uses_store ? &store_references : &file_references,
                      .results = json_array(), json_array(), json_array()};
}

Outcome command_check(const Invocation *call) {
    const bool uses_store = flag(call, "store") || flag(call, "project");
    Checking c = checking_for(call, uses_store);
    if (!uses_store && (flag(call, "branch") || flag(call, "commit") || flag(call, "build") ||
                        flag(call, "trunk")))
        error_set(call->error, ERROR_INVALID,
                  "--branch and --commit are for references in the store, as are --build and "
                  "--trunk: add --store");
    json_t *names = NULL;
    const bool ok = !call->error->text[0] && suite_load(&c.suite, call) &&
                    (names = suite_select(&c.suite, call)) &&
                    (c.server = server_open(call, uses_store)) && send_maps(&c, names) &&
                    c.references->begin(&c) && run_shots(&c, names) && c.references->finish(&c) &&
                    (!flag(call, "update") || update(&c));
    json_decref(names);
    return checking_end(&c, ok);
}

Outcome command_status(const Invocation *call) {
    const bool uses_store =
        flag(call, "store") || flag(call, "project") || flag(call, "build") || flag(call, "run");
    Checking c = checking_for(call, uses_store);
    if (!uses_store && !call->word_count)
        error_set(call->error, ERROR_INVALID,
                  "usage: refshot status SUITE, or --project NAME --build ID, or --run ID");
    return checking_end(
        &c, !call->error->text[0] && (!call->word_count || suite_load(&c.suite, call)) &&
                (!uses_store || (c.server = server_open(call, true))) && c.references->gather(&c));
}
