#include "server/log.h"

#include "engine/input/json.h"

#include <limits.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* So that a line is within PIPE_BUF even if all is escaped, and so is written whole. */
enum { LONGEST_TEXT = 256 };

static json_t *clipped(const char *text) {
    char start[LONGEST_TEXT];
    snprintf(start, sizeof start, "%s", text);
    return json_lossy_string(start);
}

static json_t *target_json(const Request *request) {
    Buffer text = {0};
    buffer_printf(&text, "%s", request->path);
    for (size_t i = 0; i < request->query.count && text.size < LONGEST_TEXT; i++) {
        const QueryItem *item = &request->query.items[i];
        buffer_printf(&text, "%c%s=%s", i ? '&' : '?', item->key, item->value ? item->value : "");
    }
    json_t *json = clipped(text.failed ? "" : (const char *)text.data);
    buffer_free(&text);
    return json;
}

static json_t *time_json(void) {
    struct timespec now;
    char seconds[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &(struct tm){0}));
    return json_sprintf("%s.%03ldZ", seconds, now.tv_nsec / 1000000);
}

bool log_request(const Request *request, const Reply *reply, const LogFacts *facts) {
    char client[INET6_ADDRSTRLEN] = "", method[16];
    snprintf(method, sizeof method, "%s", request->method);
    getnameinfo(facts->client, sizeof(struct sockaddr_in6), client, sizeof client, NULL, 0,
                NI_NUMERICHOST);
    json_t *problem =
        reply->status >= 400 ? json_parse(buffer_bytes(&reply->body), &(Error){0}) : NULL;
    Buffer line = {0};
    json_append_new(
        &line,
        json_pack("{so ss soso si sf sIsI so*}", "time", time_json(), "client", client, "method",
                  json_lossy_string(method), "target", target_json(request), "status",
                  reply->status, "ms", facts->ms, "received", (json_int_t)facts->received, "sent",
                  (json_int_t)facts->sent, "error",
                  json_text(problem, "detail") ? clipped(json_text(problem, "detail")) : NULL),
        JSON_REAL_PRECISION(4) | JSON_ENSURE_ASCII);
    buffer_append(&line, "\n", 1);
    bool ok = !line.failed && poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, 0) > 0 &&
              write(STDERR_FILENO, line.data, line.size) > 0;
    json_decref(problem);
    buffer_free(&line);
    return ok;
}
