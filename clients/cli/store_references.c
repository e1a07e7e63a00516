/* References in the daemon's store. A check is a run there, which keeps its own pictures. */
#include "clients/cli/check.h"

#include <stdio.h>

static json_t *call_run(const Checking *c, const char *action, json_t *body, Error *error) {
    char path[64];
    snprintf(path, sizeof path, "/v1/runs/%lld/%s", c->run, action);
    return server_call(c->server, "POST", path, body, error);
}

static bool begin(Checking *c) {
    const Invocation *call = c->call;
    const char *project = flag(call, "project") ? flag(call, "project") : c->suite.name;
    if (!project)
        return FAIL(call->error, ERROR_INVALID,
                    "the suite has no \"name\" to be its project; give one, or --project");
    const char *branch = flag_or_variable(
        call, "branch", "REFSHOT_BRANCH GITHUB_HEAD_REF GITHUB_REF_NAME CI_COMMIT_REF_NAME");
    const char *commit =
        flag_or_variable(call, "commit", "REFSHOT_COMMIT GITHUB_SHA CI_COMMIT_SHA");
    json_t *run =
        server_call(c->server, "POST", "/v1/runs",
                    json_pack("{ssss*ss*}", "project", project, "branch", branch, "commit", commit),
                    call->error);
    c->run = json_whole(run, "id");
    json_decref(run);
    return c->run != 0;
}

static json_t *check(const Checking *c, const char *name, json_t *request, Error *error) {
    json_object_set_new(request, "name", json_string(name));
    return call_run(c, "results", json_incref(request), error);
}

/* Every name is sent, so that shots which a filter or a shard left out are not taken for orphans.
 */
static bool finish(Checking *c) {
    json_t *run = call_run(c, "finish", json_pack("{so}", "names", json_keys(c->suite.shots)),
                           c->call->error);
    json_t *results = json_object_get(run, "results");
    for (size_t i = 0; i < json_array_size(results); i++)
        if (has_status(json_array_get(results, i), "orphaned"))
            json_array_append(c->orphans, json_object_get(json_array_get(results, i), "name"));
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

static void picture(const Checking *c, const json_t *result, PictureRole role, Buffer *out) {
    static const char *const keys[] = {"reference", "color", "difference"};
    const char *hash = json_text(json_object_get(result, "images"), keys[role]);
    char path[96];
    if (hash && snprintf(path, sizeof path, "/v1/images/%s", hash) > 0 &&
        !server_request(c->server, "GET", path, (Bytes){0}, out, &(Error){0}))
        buffer_free(out);
}

const ReferenceStore store_references = {begin, check, finish, approve, picture};
