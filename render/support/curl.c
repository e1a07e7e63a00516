#include "render/support/curl.h"

#include "render/support/library.h"

Curl curl;

bool curl_load(Error *error) {
#define NAME(name) {"curl_" #name, (void **)&curl.name},
    const Symbol symbols[] = {CURL_FUNCTIONS(NAME){0}};
    return library_load("libcurl.so.4", symbols, error) &&
           (curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ||
            FAIL(error, ERROR_UNAVAILABLE, "libcurl did not start"));
}
