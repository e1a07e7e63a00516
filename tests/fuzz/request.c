/* Requests to the API, with a store in the folder that FUZZ_DATA names. Each line is a method, a
 * path with its query, and a body, parted by spaces. */
#include "api/api.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void send_line(Api *api, char *line) {
    Request request = {.method = strsep(&line, " "), .deadline = fuzz_deadline()};
    char *query = strsep(&line, " ");
    request.path = query ? strsep(&query, "?") : "";
    for (char *item; (item = strsep(&query, "&"));) {
        const char *key = strsep(&item, "=");
        if (!ARRAY_PUSH(request.query, (QueryItem){key, item}))
            abort();
    }
    request.body = text_bytes(line ? line : "");
    Spool upload;
    spool_borrow(&upload, request.body);
    request.upload = &upload;
    Reply reply = {0};
    /* This one starts GL, whose driver is not ours to test. */
    if (strcmp(request.path, "/v1/info") != 0)
        api_handle(api, &request, &reply);
    if (reply.status == 500)
        abort();
    reply_free(&reply);
    free(request.query.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Api *api;
    const ApiSettings settings = {getenv("FUZZ_DATA"),  .gl_device = "none",
                                  .threads = 1,         .simd = (int)simd_best(),
                                  .map_cache_mib = 256, .checkpoint_mib = 16};
    if (!api && !(api = api_open(&settings, &(Error){0})))
        abort();
    char *text = strndup((const char *)data, size), *rest = text;
    for (char *line; (line = strsep(&rest, "\n"));)
        send_line(api, line);
    free(text);
    return 0;
}
