/* libcurl's functions, which are there once it is loaded. */
#pragma once

#include "render/support/error.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

/* clang-format off */
#define CURL_FUNCTIONS(X)                                                                          \
    X(global_init) X(easy_init) X(easy_setopt) X(easy_perform) X(easy_getinfo) X(easy_strerror)    \
    X(easy_reset) X(easy_cleanup) X(slist_append) X(slist_free_all)
/* clang-format on */

typedef struct {
#define DECLARE(name) __typeof__(curl_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    CURL_FUNCTIONS(DECLARE)
#undef DECLARE
} Curl;

extern Curl curl;

/* Before any thread uses it. */
bool curl_load(Error *error);
