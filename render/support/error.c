#include "render/support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *const error_code_names[] = {
    [ERROR_INVALID] = "invalid",
    [ERROR_BAD_MAP] = "bad_map",
    [ERROR_TOO_LARGE] = "too_large",
    [ERROR_NO_TOKEN] = "no_token",
    [ERROR_READ_ONLY_TOKEN] = "read_only_token",
    [ERROR_FOREIGN_REQUEST] = "foreign_request",
    [ERROR_NO_ROUTE] = "no_route",
    [ERROR_WRONG_METHOD] = "wrong_method",
    [ERROR_NO_MAP] = "no_map",
    [ERROR_NO_RUN] = "no_run",
    [ERROR_NOT_FOUND] = "not_found",
    [ERROR_READ_ONLY_MAP] = "read_only_map",
    [ERROR_WRONG_HASH] = "wrong_hash",
    [ERROR_PRECONDITION_FAILED] = "precondition_failed",
    [ERROR_RUN_FINISHED] = "run_finished",
    [ERROR_DUPLICATE_RESULT] = "duplicate_result",
    [ERROR_NOTHING_TO_REVIEW] = "nothing_to_review",
    [ERROR_REFERENCE_CHANGED] = "reference_changed",
    [ERROR_PROMOTION_CONFLICT] = "promotion_conflict",
    [ERROR_STALE_DECISION] = "stale_decision",
    [ERROR_NEEDS_HISTORY] = "needs_history",
    [ERROR_BUSY] = "busy",
    [ERROR_STOPPING] = "stopping",
    [ERROR_TIME_LIMIT] = "time_limit",
    [ERROR_CANCELLED] = "cancelled",
    [ERROR_NO_MEMORY] = "no_memory",
    [ERROR_NO_GL] = "no_gl",
    [ERROR_GL_CONTEXT_LOST] = "gl_context_lost",
    [ERROR_NO_STORE] = "no_store",
    [ERROR_COLLIDED] = "collided",
    [ERROR_UNAVAILABLE] = "unavailable",
    [ERROR_DISK_FULL] = "disk_full",
    [ERROR_INTERNAL] = "internal",
};

void error_set(Error *error, ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
}

void error_prefix(Error *error, const char *format, ...) {
    char context[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    Error cause = *error;
    error_set(error, cause.code, "%s: %s", context, cause.text);
}
