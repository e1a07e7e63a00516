/* An API for the targets that go through it, with a store in the folder that FUZZ_DATA names. */
#pragma once

#include "api/api.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static inline Api *fuzz_api(void) {
    static Api *api;
    const ApiSettings settings = {getenv("FUZZ_DATA"), .gl_device = "none", .threads = 1,
                                  .map_cache_mib = 256, .checkpoint_mib = 16};
    if (!api && !(api = api_open(&settings, &(Error){0})))
        abort();
    return api;
}

/* `route` is a path with its query, and is cut up; NULL stands for an empty one. */
static inline void fuzz_request(const char *method, char *route, Bytes body) {
    Spool upload;
    Request request = {.method = method, .body = body, .upload = &upload};
    request.path = route ? strsep(&route, "?") : "";
    for (char *item; (item = strsep(&route, "&"));) {
        const char *key = strsep(&item, "=");
        if (!ARRAY_PUSH(request.query, (QueryItem){key, item}))
            abort();
    }
    spool_borrow(&upload, body);
    Reply reply = {0};
    /* This one starts GL, whose driver is not ours to test. */
    Api *api = strcmp(request.path, "/v1/info") != 0 ? fuzz_api() : NULL;
    fuzz_begin_job();
    if (api)
        api_handle(api, &request, &reply);
    if (reply.status == 500 && !job_is_stopped())
        abort();
    fuzz_end_job();
    reply_free(&reply);
    free(request.query.items);
}
