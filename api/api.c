#include "api/access.h"
#include "api/request_fields.h"
#include "api/routes/routes.h"
#include "engine/input/limits.h"

#include <stdlib.h>

/* The last two are answered without waiting for a worker. A quick route ignores its query; a file
 * takes none. */
typedef enum { TAKES_FIELDS, TAKES_NONE, IS_QUICK, IS_FILE } Manner;

/* Braces stand for any text. GET routes also answer HEAD. */
static const struct {
    const char *method, *path;
    Route *route;
    Access needs;
    Manner manner;
} routes[] = {
    {"GET", "/v1/shot", get_shot, ACCESS_READ},
    {"POST", "/v1/shot", get_shot, ACCESS_READ},
    {"GET", "/v1/drawlist", get_drawlist, ACCESS_READ},
    {"POST", "/v1/drawlist", get_drawlist, ACCESS_READ},
    {"GET", "/v1/pixel", get_pixel, ACCESS_READ},
    {"POST", "/v1/pixel", get_pixel, ACCESS_READ},
    {"GET", "/v1/clip", get_clip, ACCESS_READ},
    {"POST", "/v1/clip", get_clip, ACCESS_READ},
    {"GET", "/v1/view", get_view, ACCESS_READ},
    {"POST", "/v1/view", get_view, ACCESS_READ},
    {"GET", "/v1/draws", get_draws, ACCESS_READ},
    {"POST", "/v1/draws", get_draws, ACCESS_READ},
    {"GET", "/v1/maps", list_maps, ACCESS_READ, TAKES_NONE},
    {"GET", "/v1/maps/{name}", get_map, ACCESS_READ, TAKES_NONE},
    {"PUT", "/v1/maps/{name}", put_map, ACCESS_WRITE, TAKES_NONE},
    {"DELETE", "/v1/maps/{name}", delete_map, ACCESS_WRITE, TAKES_NONE},
    {"POST", "/v1/compare", post_compare, ACCESS_READ},
    {"GET", "/v1/runs", list_runs, ACCESS_READ},
    {"POST", "/v1/runs", start_run, ACCESS_WRITE},
    {"GET", "/v1/runs/{run}", get_run, ACCESS_READ, TAKES_NONE},
    {"POST", "/v1/runs/{run}/results", add_result, ACCESS_WRITE},
    {"POST", "/v1/runs/{run}/finish", finish_run, ACCESS_WRITE},
    {"POST", "/v1/runs/{run}/approve", approve_results, ACCESS_WRITE},
    {"POST", "/v1/runs/{run}/reject", reject_results, ACCESS_WRITE},
    {"POST", "/v1/runs/{run}/undo", undo_reviews, ACCESS_WRITE},
    {"POST", "/v1/prune", prune_runs, ACCESS_WRITE},
    {"POST", "/v1/promote", promote_branch, ACCESS_WRITE},
    {"GET", "/v1/projects", list_projects, ACCESS_READ, TAKES_NONE},
    {"GET", "/v1/references", list_references, ACCESS_READ},
    {"PATCH", "/v1/references", set_reference_rules, ACCESS_WRITE},
    {"GET", "/v1/history", get_history, ACCESS_READ},
    {"GET", "/v1/grid", get_grid, ACCESS_READ},
    {"GET", "/v1/images/{hash}", get_image, ACCESS_READ, TAKES_NONE},
    {"GET", "/v1/buffers/{hash}", get_buffers, ACCESS_READ},
    {"GET", "/v1/info", get_info, ACCESS_READ, TAKES_NONE},
    {"GET", "/healthz", get_health, ACCESS_NONE, IS_QUICK},
    {"GET", "/readyz", get_readiness, ACCESS_NONE, IS_QUICK},
    {"GET", "/metrics", get_metrics, ACCESS_READ, IS_QUICK},
    {"GET", "/v1/session", get_session, ACCESS_NONE, IS_QUICK},
    {"POST", "/v1/session", start_session, ACCESS_READ, IS_QUICK},
    {"DELETE", "/v1/session", end_session, ACCESS_NONE, IS_QUICK},
    {"GET", "/openapi.json", get_openapi, ACCESS_NONE, IS_QUICK},
    {"GET", "/", get_dashboard, ACCESS_NONE, IS_FILE},
    {"GET", "/web/{file}", get_dashboard_file, ACCESS_NONE, IS_FILE},
};

Api *api_open(const ApiSettings *settings, Error *error) {
    Api *api = calloc(1, sizeof *api);
    if (!api) {
        error_no_memory(error);
        return NULL;
    }
    api->settings = *settings;
    api->store = store_open(settings->data, error);
    if (api->store)
        api->maps = registry_open(api->store, settings->maps, settings->root,
                                  (size_t)settings->map_cache_mib * MIB, error);
    api->canvases = canvas_pool_create(settings);
    api->timeline = timeline_create((size_t)settings->checkpoint_mib * MIB);
    api->replies = reply_cache_create((size_t)settings->shot_cache_mib * MIB);
    api->metrics = metrics_create();
    if (api->maps &&
        ((api->canvases && api->timeline && api->replies && api->metrics) ||
         error_no_memory(error)) &&
        dashboard_unpack(&api->dashboard, error))
        return api;
    api_close(api);
    return NULL;
}

void api_close(Api *api) {
    files_close(&api->dashboard);
    metrics_destroy(api->metrics);
    reply_cache_destroy(api->replies);
    canvas_pool_destroy(api->canvases);
    timeline_destroy(api->timeline);
    registry_close(api->maps);
    store_close(api->store);
    free(api);
}

Load *api_load(Api *api) {
    return &api->load;
}

/* If the path is the route's, gives the part of it that the braces stand for. */
static bool match_path(size_t route, const char *path, Bytes *part) {
    const char *pattern = routes[route].path, *brace = strchr(pattern, '}'),
               *tail = brace ? brace + 1 : "";
    size_t head = strcspn(pattern, "{"), length = strlen(path);
    if (length < head + strlen(tail) || strncmp(path, pattern, head) != 0)
        return false;
    *part = (Bytes){(const uint8_t *)path + head, length - head - strlen(tail)};
    return strcmp(path + length - strlen(tail), tail) == 0 && (brace || part->size == 0);
}

static bool has_path(size_t route, const char *path) {
    return match_path(route, path, &(Bytes){0});
}

/* One past the last if there is none. */
static size_t find_route(const Request *request) {
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    size_t i = 0;
    while (i < COUNT_OF(routes) &&
           !(has_path(i, request->path) && strcmp(method, routes[i].method) == 0))
        i++;
    return i;
}

bool api_is_quick(const Request *request) {
    size_t i = find_route(request);
    return i == COUNT_OF(routes) || routes[i].manner >= IS_QUICK;
}

size_t api_body_limit(const Request *request) {
    enum { FOR_NO_BODY = 1 << 20 };
    size_t i = find_route(request);
    if (i == COUNT_OF(routes) || routes[i].manner >= IS_QUICK)
        return FOR_NO_BODY;
    return routes[i].route == put_map ? LIMIT_FILE_BYTES : LIMIT_JSON_BYTES;
}

void api_note_reply(Api *api, const Request *request, int status, double queue_ms, double ms) {
    size_t i = find_route(request);
    bool is_known = i < COUNT_OF(routes);
    metrics_count_request(api->metrics, is_known ? routes[i].method : "",
                          is_known ? routes[i].path : "", status, ms);
    if (queue_ms >= 0)
        metrics_time_stage(api->metrics, STAGE_QUEUE, queue_ms);
}

static void refuse(const Request *request, Reply *reply) {
    Buffer methods = {0}, detail = {0};
    buffer_printf(&detail, "the routes are:");
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        buffer_printf(&detail, "%s %s %s", i ? "," : "", routes[i].method, routes[i].path);
        if (has_path(i, request->path))
            buffer_printf(&methods, "%s%s", methods.size ? ", " : "", routes[i].method);
    }
    reply_problem(reply, methods.size ? 405 : 404, detail.failed ? "" : (const char *)detail.data);
    if (methods.size)
        reply_header(reply, "Allow", "%s", (const char *)methods.data);
    buffer_free(&methods);
    buffer_free(&detail);
}

bool api_admit(Api *api, const Request *request, Reply *reply) {
    size_t i = find_route(request);
    return access_admit(&api->settings, request,
                        i < COUNT_OF(routes) ? routes[i].needs : ACCESS_NONE, reply);
}

static bool read_name(size_t route, const char *path, Buffer *name, Error *error) {
    Bytes part = {0};
    Buffer encoded = {0};
    match_path(route, path, &part);
    buffer_append(&encoded, part.data, part.size);
    percent_decode(name, encoded.failed ? "" : (const char *)encoded.data);
    bool ok = (!encoded.failed && !name->failed) || error_no_memory(error);
    buffer_free(&encoded);
    return ok && (strlen((const char *)name->data) == name->size ||
                  FAIL(error, ERROR_INVALID, "a name cannot hold %%00"));
}

static bool read_fields(Call *call, Manner manner) {
    const Request *request = call->request;
    if (manner == TAKES_FIELDS)
        return (call->fields.json = request_fields(request, call->error)) != NULL;
    return manner == IS_QUICK || request->query.count == 0 ||
           FAIL(call->error, ERROR_INVALID, "%.100s: unknown field; this route takes none",
                request->query.items[0].key);
}

void api_handle(Api *api, const Request *request, Reply *reply) {
    static const int statuses[] = {
        [ERROR_INVALID] = 400,   [ERROR_NOT_FOUND] = 404,   [ERROR_CONFLICT] = 409,
        [ERROR_TOO_LARGE] = 413, [ERROR_UNAVAILABLE] = 503, [ERROR_STORAGE] = 507,
        [ERROR_INTERNAL] = 500,  [ERROR_BUSY] = 503,
    };
    size_t i = find_route(request);
    if (i == COUNT_OF(routes)) {
        refuse(request, reply);
        return;
    }
    Buffer name = {0};
    Error error;
    bool ok = read_name(i, request->path, &name, &error);
    Call call = {api,   request, (const char *)name.data,
                 reply, &error,  field_root(NULL, &(Reader){&error})};
    reply->status = 200;
    ok = ok && read_fields(&call, routes[i].manner) && routes[i].route(&call);
    json_decref(call.fields.json);
    json_return_allowance();
    if (!ok || ((reply->body.failed || reply->headers.failed) && !error_no_memory(&error)))
        reply_problem(reply, statuses[error.kind], error.text);
    if (!ok && error.kind == ERROR_BUSY)
        reply_header(reply, "Retry-After", "1");
    buffer_free(&name);
}
