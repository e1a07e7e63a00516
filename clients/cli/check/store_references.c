/* References in the daemon's store. A check is a run there, which keeps its own pictures. */
#include "clients/cli/check/store_references.h"

#include "clients/cli/check/check.h"
#include "clients/cli/git/checkout.h"
#include "clients/cli/routing.h"
#include "render/support/clock.h"

#include <stdio.h>
#include <unistd.h>

static json_t *call_run(const Checking *c, const char *action, json_t *body, Error *error) {
    char path[64];
    snprintf(path, sizeof path, "/v1/runs/%lld/%s", json_whole(c->run, "id"), action);
    return server_call(c->server, "POST", path, body, error);
}

static const char *project_of(const Checking *c) {
    return flag(c->call, "project") ? flag(c->call, "project") : c->suite.name;
}

static const char *build_of(const Invocation *call) {
    return flag_or_variable(call, "build", "REFSHOT_BUILD GITHUB_RUN_ID CI_PIPELINE_ID");
}

/* Jobs of one build that check other suites, or other parts of one, are not each other's retries.
 */
static json_t *part_of_build(const Checking *c) {
    const char *suite = c->call->words[0], *slash = strrchr(suite, '/');
    Buffer text = {0};
    append_shell_word(&text, slash ? slash + 1 : suite);
    append_flags(&text, c->call, "filter");
    json_t *part = json_string(fingerprint_of(buffer_bytes(&text)).text);
    buffer_free(&text);
    return part;
}

static json_t *start_run(const Checking *c, bool with_all_history) {
    const char *build = build_of(c->call);
    json_t *fields =
        checkout_describe(c->call, c->suite.folder.text, with_all_history, c->warnings);
    json_object_update_new(fields,
                           json_pack("{soso*so*}", "project", json_lossy_string(project_of(c)),
                                     "build", build ? json_lossy_string(build) : NULL, "filter",
                                     build ? part_of_build(c) : NULL));
    if (c->suite.shards > 1)
        json_object_update_new(
            fields, json_pack("{sisi}", "shard", c->suite.shard, "shards", c->suite.shards));
    json_t *maps = json_keys(server_sources(c->server));
    if (json_array_size(maps))
        json_object_set(fields, "maps", maps);
    json_t *run = routed_call_for_all(c->server, maps, "POST", "/v1/runs", fields, c->call->error);
    json_decref(maps);
    return run;
}

static bool begin(Checking *c) {
    if (!project_of(c))
        return FAIL(c->call->error, ERROR_INVALID,
                    "the suite has no \"name\" to be its project; give one, or --project");
    if (!(c->run = start_run(c, false)) && c->call->error->code == ERROR_NEEDS_HISTORY)
        c->run = start_run(c, true);
    if (json_is_false(json_object_get(json_object_get(c->run, "baseline"), "known")))
        json_array_append_new(
            c->warnings,
            json_string("the clone is too shallow to tell where it left the trunk: run `git "
                        "fetch --unshallow`, or check out with `fetch-depth: 0` on GitHub or "
                        "`GIT_DEPTH: 0` on GitLab"));
    return c->run != NULL;
}

static json_t *check(const Checking *c, const char *name, json_t *request, Error *error) {
    json_object_set_new(request, "name", json_string(name));
    return call_run(c, "results", json_incref(request), error);
}

static void fail(const Checking *c, const char *name, const Error *error) {
    json_decref(call_run(c, "results",
                         json_pack("{ssso}", "name", name, "error", json_lossy_string(error->text)),
                         &(Error){0}));
}

static void take_orphans(Checking *c, const json_t *run) {
    const json_t *results = json_object_get(run, "results");
    for (size_t i = 0; i < json_array_size(results); i++)
        if (has_status(json_array_get(results, i), "orphaned") &&
            !json_text(json_array_get(results, i), "review"))
            json_array_append(c->orphans, json_object_get(json_array_get(results, i), "name"));
}

/* Every name is sent, so that shots which a filter or a shard left out are not taken for orphans.
 */
static bool finish(Checking *c) {
    json_t *run = call_run(c, "finish", json_pack("{so}", "names", json_keys(c->suite.shots)),
                           c->call->error);
    take_orphans(c, run);
    bool ok = run != NULL;
    json_decref(run);
    return ok;
}

static bool approve(const Checking *c, json_t *names) {
    json_t *reply = call_run(c, "approve", json_pack("{sO}", "names", names), c->call->error);
    bool ok = reply != NULL;
    json_decref(reply);
    return ok;
}

json_int_t find_build(const Invocation *call, Server *server, const char *project) {
    if (!project || !build_of(call))
        return FAIL(call->error, ERROR_INVALID,
                    "say which build: --project NAME --build ID, or else --run ID");
    Buffer route = {0};
    buffer_printf(&route, "/v1/runs?limit=1");
    query_add(&route, "project", project);
    query_add(&route, "build", build_of(call));
    json_t *reply = server_call(server, "GET", (const char *)route.data, NULL, call->error);
    const json_int_t id = json_whole(json_array_get(json_object_get(reply, "runs"), 0), "id");
    if (reply && !id)
        error_set(call->error, ERROR_NO_RUN, "%s has no build %s", project, build_of(call));
    json_decref(reply);
    buffer_free(&route);
    return id;
}

/* With --wait, it asks until the build has passed, or cannot. */
static json_t *await_build(const Checking *c) {
    int run = 0, seconds = 0;
    if (!flag_whole(c->call, "run", 1, INT32_MAX, &run) ||
        !flag_whole(c->call, "wait", 0, INT32_MAX, &seconds))
        return NULL;
    const json_int_t id = run ? run : find_build(c->call, c->server, project_of(c));
    char path[64];
    snprintf(path, sizeof path, "/v1/builds/%lld", id);
    for (const double start = clock_ms(); id; sleep(clock_ms() < start + 20000 ? 1 : 5)) {
        json_t *build = server_call(c->server, "GET", path, NULL, c->call->error);
        if (!json_text(build, "status") || clock_ms() >= start + 1000.0 * seconds ||
            !(has_status(build, "pending") || has_status(build, "incomplete")))
            return build;
        json_decref(build);
    }
    return NULL;
}

static bool gather(Checking *c) {
    if (!(c->run = await_build(c)))
        return false;
    take_orphans(c, c->run);
    if (has_status(c->run, "incomplete"))
        c->absent = json_incref(json_object_get(c->run, "missing"));
    json_t *results = json_object_get(c->run, "results"), *told = json_object();
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i), *missing = json_object_get(result, "missing");
        if (has_status(result, "orphaned"))
            continue;
        if (json_text(result, "review"))
            json_object_set(result, "status", json_object_get(result, "review"));
        json_array_append(c->results, result);
        for (size_t k = 0; k < json_array_size(missing); k++)
            json_object_set(told, json_string_value(json_array_get(missing, k)), json_true());
    }
    json_decref(c->warnings);
    c->warnings = json_keys(told);
    json_decref(told);
    return true;
}

static void picture(const Checking *c, const json_t *result, PictureRole role, Buffer *out) {
    static const char *const keys[] = {"reference", "color", "difference"};
    const char *hash = json_text(json_object_get(result, "images"), keys[role]);
    char path[96];
    if (hash && snprintf(path, sizeof path, "/v1/images/%s", hash) > 0 &&
        !server_request(c->server, "GET", path, (Bytes){0}, out, &(Error){0}))
        buffer_free(out);
}

static void advise(const Checking *c, bool of_orphans, Buffer *out) {
    if (json_text(c->run, "build")) {
        buffer_printf(out, "refshot approve --project");
        append_shell_word(out, json_text(c->run, "project"));
        buffer_printf(out, " --build");
        append_shell_word(out, json_text(c->run, "build"));
    } else {
        buffer_printf(out, "refshot approve --run %lld", json_whole(c->run, "id"));
    }
    buffer_printf(out, "%s", of_orphans ? " --orphans" : "");
    append_flags(out, c->call, "data");
    if (flag(c->call, "server")) {
        buffer_printf(out, " --server");
        append_shell_word(out, server_address(c->server));
    }
}

const ReferenceStore store_references = {begin,   check,  fail,    finish,
                                         approve, gather, picture, advise};
