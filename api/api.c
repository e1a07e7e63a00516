#include "api/routes.h"
#include "engine/limits.h"

#include <stdlib.h>

/* A path that ends in a slash takes a name after it. GET routes also answer HEAD. */
static const struct {
    const char *method, *path;
    Route *route;
    bool is_quick;
} routes[] = {
    {"GET", "/v1/shot", get_shot},
    {"POST", "/v1/shot", get_shot},
    {"GET", "/v1/drawlist", get_drawlist},
    {"POST", "/v1/drawlist", get_drawlist},
    {"GET", "/v1/pixel", get_pixel},
    {"POST", "/v1/pixel", get_pixel},
    {"GET", "/v1/clip", get_clip},
    {"POST", "/v1/clip", get_clip},
    {"GET", "/v1/maps", list_maps},
    {"GET", "/v1/maps/", get_map},
    {"PUT", "/v1/maps/", put_map},
    {"DELETE", "/v1/maps/", delete_map},
    {"GET", "/v1/info", get_info},
    {"GET", "/healthz", get_health, true},
    {"GET", "/openapi.json", get_openapi, true},
};

Api *api_open(const ApiSettings *settings, Error *error) {
    Api *api = calloc(1, sizeof *api);
    if (!api) {
        error_no_memory(error);
        return NULL;
    }
    api->settings = *settings;
    api->library =
        library_open(settings->data, settings->maps, (size_t)settings->map_cache_mib * MIB, error);
    api->studios = studios_create(settings);
    api->timeline = timeline_create((size_t)settings->checkpoint_mib * MIB);
    if (api->library && ((api->studios && api->timeline) || error_no_memory(error)))
        return api;
    api_close(api);
    return NULL;
}

void api_close(Api *api) {
    studios_destroy(api->studios);
    timeline_destroy(api->timeline);
    library_close(api->library);
    free(api);
}

size_t api_body_limit(void) {
    return LIMIT_FILE_BYTES;
}

static bool has_path(size_t route, const char *path) {
    size_t length = strlen(routes[route].path);
    return strncmp(path, routes[route].path, length) == 0 &&
           (path[length] == 0 || routes[route].path[length - 1] == '/');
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
    return i == COUNT_OF(routes) || routes[i].is_quick;
}

static void refuse(const Request *request, Reply *reply) {
    Buffer methods = {0}, detail = {0};
    buffer_printf(&detail, "the routes are:");
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        const char *path = routes[i].path;
        buffer_printf(&detail, "%s %s %s%s", i ? "," : "", routes[i].method, path,
                      path[strlen(path) - 1] == '/' ? "{name}" : "");
        if (has_path(i, request->path))
            buffer_printf(&methods, "%s%s", methods.size ? ", " : "", routes[i].method);
    }
    reply_problem(reply, methods.size ? 405 : 404, detail.failed ? "" : (const char *)detail.data);
    if (methods.size)
        reply_header(reply, "Allow", "%s", (const char *)methods.data);
    buffer_free(&methods);
    buffer_free(&detail);
}

void api_handle(Api *api, const Request *request, Reply *reply) {
    static const int statuses[] = {
        [ERROR_INVALID] = 400,   [ERROR_NOT_FOUND] = 404,   [ERROR_CONFLICT] = 409,
        [ERROR_TOO_LARGE] = 413, [ERROR_UNAVAILABLE] = 503, [ERROR_STORAGE] = 507,
        [ERROR_INTERNAL] = 500,
    };
    size_t i = find_route(request);
    if (i == COUNT_OF(routes)) {
        refuse(request, reply);
        return;
    }
    Buffer name = {0};
    Error error;
    percent_decode(&name, request->path + strlen(routes[i].path));
    Call call = {api, request, (const char *)name.data, reply, &error};
    reply->status = 200;
    bool ok = !name.failed || error_no_memory(&error);
    ok = ok &&
         (strlen(call.name) == name.size || FAIL(&error, ERROR_INVALID, "a name cannot hold %%00"));
    ok = ok && routes[i].route(&call);
    if (!ok || ((reply->body.failed || reply->headers.failed) && !error_no_memory(&error)))
        reply_problem(reply, statuses[error.kind], error.text);
    buffer_free(&name);
}
