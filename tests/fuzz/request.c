/* Requests to the API. Each line is a method, a path with its query, and a body, parted by spaces.
 */
#include "tests/fuzz/requests.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size), *rest = text;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *method = strsep(&line, " ");
        char *route = strsep(&line, " ");
        fuzz_request(method, route, text_bytes(line ? line : ""));
    }
    free(text);
    return 0;
}
