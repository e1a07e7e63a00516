#include "api/access.h"
#include "api/request_fields.h"
#include "api/routes/repeats.h"
#include "api/routes/routes.h"
#include "engine/input/disk.h"
#include "engine/input/limits.h"
#include "render/support/budget.h"

#include <stdio.h>
#include <stdlib.h>

/* The last two are answered without waiting for a worker. A quick route ignores its query; a file
 * takes none. */
typedef enum { TAKES_FIELDS, TAKES_NONE, IS_QUICK, IS_FILE } Manner;

static const struct {
    const char *method, *path;
    Route *route;
    Access needs;
    Manner manner;
} routes[] = {
#define ROUTE(method, path, function, needs, manner) {method, path, function, needs, manner},
#include "api/routes/routes.def"
#undef ROUTE
};

StoreSettings api_store_settings(const ApiSettings *s) {
    return (StoreSettings){s->database ? s->database
                           : s->data   ? s->data
                                       : "refshot-data",
                           s->blobs, s->connections, (size_t)s->upload_quota_mib * MIB,
                           s->throwaway};
}

static bool choose_scratch_folder(const ApiSettings *settings, const StoreSettings *store,
                                  Error *error) {
    const char *folder = settings->database ? settings->data : store->place;
    char file[PATH_MAX];
    if (!folder)
        return true;
    spools_use_folder(folder);
    snprintf(file, sizeof file, "%s/scratch", folder);
    return disk_make_folders_for(file, error);
}

Api *api_open(const ApiSettings *settings, Error *error) {
    Api *api = calloc(1, sizeof *api);
    if (!api) {
        error_no_memory(error);
        return NULL;
    }
    api->settings = *settings;
    const StoreSettings store = api_store_settings(settings);
    if (choose_scratch_folder(settings, &store, error))
        api->store = store_open(&store, error);
    if (api->store)
        api->maps = registry_open(api->store, settings->maps, settings->root,
                                  (size_t)settings->map_cache_mib * MIB, error);
    api->canvases = canvas_pool_create(settings);
    api->timeline = timeline_create((size_t)settings->checkpoint_mib * MIB);
    api->replies = reply_cache_create((size_t)settings->shot_cache_mib * MIB, "shots");
    api->pictures = reply_cache_create(budget_limit() / 8, "pictures");
    api->metrics = metrics_create();
    if (api->maps &&
        ((api->canvases && api->timeline && api->replies && api->pictures && api->metrics) ||
         error_no_memory(error)) &&
        dashboard_unpack(&api->dashboard, error) &&
        (!settings->webhook || (api->webhook = webhook_start(api->store, settings->webhook,
                                                             settings->webhook_secret, error))))
        return api;
    api_close(api);
    return NULL;
}

void api_close(Api *api) {
    webhook_stop(api->webhook);
    files_close(&api->dashboard);
    metrics_destroy(api->metrics);
    reply_cache_destroy(api->pictures);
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
    return routes[i].route == put_map ? LIMIT_DUMP_BYTES : LIMIT_JSON_BYTES;
}

bool api_is_upload(const Request *request) {
    size_t i = find_route(request);
    return i < COUNT_OF(routes) && routes[i].route == put_map;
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
    reply_problem(reply, methods.size ? ERROR_WRONG_METHOD : ERROR_NO_ROUTE,
                  detail.failed ? "" : (const char *)detail.data);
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

/* A write that has been done already fails, one way or another, and is then answered as it was. */
static bool run_route(size_t route, Call *call) {
    enum { MOST_TRIES = 4 };
    for (int tries = 1;; tries++) {
        call->reply->status = 200;
        if (routes[route].route(call) ||
            (routes[route].needs == ACCESS_WRITE && repeat_answer(call)))
            return true;
        if (call->error->code != ERROR_COLLIDED || tries == MOST_TRIES)
            return false;
        reply_free(call->reply);
    }
}

void api_handle(Api *api, const Request *request, Reply *reply) {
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
    ok = ok && read_fields(&call, routes[i].manner) && run_route(i, &call);
    json_decref(call.fields.json);
    if (!ok || ((reply->body.failed || reply->headers.failed) && !error_no_memory(&error)))
        reply_problem(reply, error.code, error.text);
    buffer_free(&name);
}
