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

static const char *title_of(int status) {
    static const struct {
        int status;
        const char *title;
    } titles[] = {
        {400, "Bad Request"},       {401, "Unauthorized"},        {403, "Forbidden"},
        {404, "Not Found"},         {405, "Method Not Allowed"},  {409, "Conflict"},
        {413, "Content Too Large"}, {503, "Service Unavailable"}, {507, "Insufficient Storage"}};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (titles[i].status == status)
            return titles[i].title;
    return "Internal Server Error";
}

void reply_problem(Reply *reply, int status, const char *detail) {
    reply_free(reply);
    reply->status = status;
    set_json(reply, "application/problem+json",
             json_pack("{sssssiso}", "type", "about:blank", "title", title_of(status), "status",
                       status, "detail", json_lossy_string(detail)));
}

void reply_free(Reply *reply) {
    buffer_free(&reply->headers);
    buffer_free(&reply->body);
    shared_body_release(reply->shared);
    reply->shared = NULL;
}
