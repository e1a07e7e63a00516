#include "api/routes/routes.h"

#include <stdarg.h>
#include <stdio.h>

void reply_header(Reply *reply, const char *name, const char *format, ...) {
    char value[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    buffer_append(&reply->headers, name, strlen(name) + 1);
    buffer_append(&reply->headers, value, strlen(value) + 1);
}

static void set_json(Reply *reply, const char *type, json_t *value) {
    reply_header(reply, "Content-Type", "%s", type);
    json_append_new(&reply->body, value, JSON_REAL_PRECISION(12));
    buffer_append(&reply->body, "\n", 1);
}

bool reply_json(Reply *reply, json_t *value) {
    set_json(reply, "application/json", value);
    return true;
}

static int status_of(ErrorCode code) {
    switch (code) {
    case ERROR_INVALID:
    case ERROR_BAD_MAP:
        return 400;
    case ERROR_NO_TOKEN:
        return 401;
    case ERROR_READ_ONLY_TOKEN:
    case ERROR_FOREIGN_REQUEST:
        return 403;
    case ERROR_NO_ROUTE:
    case ERROR_NO_MAP:
    case ERROR_NO_RUN:
    case ERROR_NOT_FOUND:
        return 404;
    case ERROR_WRONG_METHOD:
        return 405;
    case ERROR_READ_ONLY_MAP:
    case ERROR_WRONG_HASH:
    case ERROR_RUN_FINISHED:
    case ERROR_DUPLICATE_RESULT:
    case ERROR_NOTHING_TO_REVIEW:
    case ERROR_REFERENCE_CHANGED:
    case ERROR_PROMOTION_CONFLICT:
    case ERROR_STALE_DECISION:
    case ERROR_NEEDS_HISTORY:
        return 409;
    case ERROR_PRECONDITION_FAILED:
        return 412;
    case ERROR_TOO_LARGE:
        return 413;
    case ERROR_BUSY:
    case ERROR_STOPPING:
    case ERROR_TIME_LIMIT:
    case ERROR_CANCELLED:
    case ERROR_NO_MEMORY:
    case ERROR_NO_GL:
    case ERROR_GL_CONTEXT_LOST:
    case ERROR_NO_STORE:
    case ERROR_COLLIDED:
    case ERROR_UNAVAILABLE:
        return 503;
    case ERROR_DISK_FULL:
        return 507;
    case ERROR_INTERNAL:
    case ERROR_CODE_COUNT:
        break;
    }
    return 500;
}

static const char *title_of(int status) {
    static const struct {
        int status;
        const char *title;
    } titles[] = {{400, "Bad Request"},         {401, "Unauthorized"},
                  {403, "Forbidden"},           {404, "Not Found"},
                  {405, "Method Not Allowed"},  {409, "Conflict"},
                  {412, "Precondition Failed"}, {413, "Content Too Large"},
                  {503, "Service Unavailable"}, {507, "Insufficient Storage"}};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (titles[i].status == status)
            return titles[i].title;
    return "Internal Server Error";
}

void reply_problem(Reply *reply, ErrorCode code, const char *detail) {
    reply_free(reply);
    reply->status = status_of(code);
    reply->code = code;
    set_json(reply, "application/problem+json",
             json_pack("{sssssisoss}", "type", "about:blank", "title", title_of(reply->status),
                       "status", reply->status, "detail", json_lossy_string(detail), "code",
                       error_code_names[code]));
    if (code == ERROR_BUSY || code == ERROR_STOPPING || code == ERROR_NO_STORE ||
        code == ERROR_COLLIDED)
        reply_header(reply, "Retry-After", "1");
    if (code == ERROR_NO_TOKEN)
        reply_header(reply, "WWW-Authenticate", "Bearer realm=\"refshot\"");
}

void reply_free(Reply *reply) {
    buffer_free(&reply->headers);
    buffer_free(&reply->body);
    shared_body_release(reply->shared);
    reply->shared = NULL;
}
