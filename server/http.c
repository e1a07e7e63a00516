#include "server/http.h"

#include "engine/clock.h"
#include "server/workers.h"

#include <malloc.h>
#include <microhttpd.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    IDLE_SECONDS = 120,
    GRACE_MS = 5000,
    FAREWELL_MS = 2000,
    LONG_JOB_MS = 250,
    HANG_UP_CHECK_MS = 1000
};

struct Http {
    struct MHD_Daemon *daemon;
    Workers *workers;
    Api *api;
    double time_limit_ms;
    _Atomic double closing_time; /* by clock_ms; drawing stops then. 0 until stopping. */
    atomic_int exchanges;
};

/* One request and its reply. */
typedef struct {
    Job job;
    Http *http;
    struct MHD_Connection *connection;
    Request request;
    Buffer body;
    size_t received;
    int socket;
    _Atomic double due;        /* by clock_ms; 0 once the client has gone */
    _Atomic double next_check; /* of whether it has */
    Reply reply;               /* its status is 0 until there is one */
} Exchange;

static bool has_hung_up(int socket) {
    return poll(&(struct pollfd){socket, POLLRDHUP}, 1, 0) > 0;
}

/* A suspended connection is not watched by the library, so its socket is looked at here. Not
 * at once: a client such as nc closes its own side and still waits for the reply. */
static bool is_due(const void *context) {
    Exchange *exchange = (Exchange *)context;
    double now = clock_ms(), closing = exchange->http->closing_time;
    if (now > exchange->next_check) {
        exchange->next_check = now + HANG_UP_CHECK_MS;
        if (has_hung_up(exchange->socket))
            exchange->due = 0;
    }
    return now > exchange->due || (closing > 0 && now > closing);
}

/* The routes take every deadline for the time limit. */
static void explain_stop(Exchange *exchange) {
    if (exchange->due == 0)
        reply_problem(&exchange->reply, 503,
                      "drawing was stopped: the client closed its side of the connection");
    else if (exchange->http->closing_time > 0)
        reply_problem(&exchange->reply, 503, "the daemon is stopping");
}

static void answer(Exchange *exchange) {
    exchange->due = clock_ms() + exchange->http->time_limit_ms;
    exchange->next_check = clock_ms() + HANG_UP_CHECK_MS;
    exchange->request.deadline = (Deadline){is_due, exchange};
    exchange->request.body = buffer_bytes(&exchange->body);
    api_handle(exchange->http->api, &exchange->request, &exchange->reply);
    if (exchange->reply.status == 503)
        explain_stop(exchange);
    buffer_free(&exchange->body);
}

static void run_job(Job *job) {
    Exchange *exchange = (Exchange *)job;
    double start = clock_ms();
    answer(exchange);
    MHD_resume_connection(exchange->connection);
    /* Each worker's heap would keep the gigabyte that parsing a large map took from it. */
    if (clock_ms() - start > LONG_JOB_MS)
        malloc_trim(0);
}

static enum MHD_Result send_reply(Exchange *exchange) {
    Reply *reply = &exchange->reply;
    struct MHD_Response *response =
        MHD_create_response_from_buffer(reply->body.size, reply->body.data, MHD_RESPMEM_MUST_FREE);
    if (!response)
        return MHD_NO;
    reply->body = (Buffer){0};
    reply_header(reply, "X-Content-Type-Options", "nosniff");
    for (size_t at = 0; !reply->headers.failed && at < reply->headers.size;) {
        const char *name = (const char *)reply->headers.data + at, *value = name + strlen(name) + 1;
        MHD_add_response_header(response, name, value);
        at += strlen(name) + strlen(value) + 2;
    }
    enum MHD_Result result =
        MHD_queue_response(exchange->connection, (unsigned)reply->status, response);
    MHD_destroy_response(response);
    return result;
}

static void refuse_size(Exchange *exchange) {
    char detail[96];
    snprintf(detail, sizeof detail, "the body is over the limit of %zu MiB",
             api_body_limit() >> 20);
    reply_problem(&exchange->reply, 413, detail);
    buffer_free(&exchange->body);
}

static void refuse_for_now(Exchange *exchange, const char *detail) {
    reply_problem(&exchange->reply, 503, detail);
    reply_header(&exchange->reply, "Retry-After", "1");
}

static const char *header(const Exchange *exchange, const char *name) {
    const char *value = MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
    return value ? value : "";
}

static enum MHD_Result add_query_item(void *context, enum MHD_ValueKind kind, const char *key,
                                      const char *value) {
    (void)kind;
    Exchange *exchange = context;
    exchange->body.failed |= !ARRAY_PUSH(exchange->request.query, (QueryItem){key, value});
    return MHD_YES;
}

/* The headers have come. Replying now would end keep-alive, so only a refusal does. */
static enum MHD_Result begin(Exchange *exchange) {
    exchange->socket =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
            ->connect_fd;
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, add_query_item,
                              exchange);
    if (!strcasestr(header(exchange, "Cache-Control"), "no-cache"))
        exchange->request.if_none_match = header(exchange, "If-None-Match");
    if (strtoull(header(exchange, "Content-Length"), NULL, 10) <= api_body_limit())
        return MHD_YES;
    refuse_size(exchange);
    return send_reply(exchange);
}

/* No reply can be sent in the middle of a body, so one that is too long is read on for a while. */
static enum MHD_Result receive(Exchange *exchange, const char *data, size_t size) {
    exchange->received += size;
    if (exchange->received <= api_body_limit())
        buffer_append(&exchange->body, data, size);
    else if (!exchange->reply.status)
        refuse_size(exchange);
    return exchange->received <= 2 * api_body_limit() ? MHD_YES : MHD_NO;
}

static enum MHD_Result finish(Exchange *exchange) {
    if (exchange->reply.status)
        return send_reply(exchange);
    if (exchange->body.failed) {
        refuse_for_now(exchange, "out of memory");
    } else if (api_is_quick(&exchange->request)) {
        answer(exchange);
    } else if (!workers_reserve(exchange->http->workers)) {
        refuse_for_now(exchange, exchange->http->closing_time > 0 ? "the daemon is stopping"
                                                                  : "the queue is full");
    } else {
        /* In this order: a worker must not resume a connection that is not yet suspended. */
        MHD_suspend_connection(exchange->connection);
        workers_submit(exchange->http->workers, &exchange->job);
        return MHD_YES;
    }
    return send_reply(exchange);
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *data, size_t *size, void **state) {
    (void)version;
    Exchange *exchange = *state;
    if (!exchange) {
        *state = exchange = malloc(sizeof *exchange);
        if (!exchange)
            return MHD_NO;
        *exchange = (Exchange){{.run = run_job}, context, connection, {method, path}};
        exchange->http->exchanges++;
        return begin(exchange);
    }
    size_t received = *size;
    *size = 0;
    return received ? receive(exchange, data, received) : finish(exchange);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode reason) {
    (void)context;
    (void)connection;
    (void)reason;
    Exchange *exchange = *state;
    if (!exchange)
        return;
    exchange->http->exchanges--;
    free(exchange->request.query.items);
    buffer_free(&exchange->body);
    reply_free(&exchange->reply);
    free(exchange);
    *state = NULL;
}

/* The library's own decoding would cut a path at %00, and hide %2F. */
static size_t leave_encoded(void *context, struct MHD_Connection *connection, char *text) {
    (void)context;
    (void)connection;
    return strlen(text);
}

Http *http_start(int socket, Api *api, const Settings *settings, Error *error) {
    Http *http = calloc(1, sizeof *http);
    if (http && (http->workers = workers_start(settings->workers, settings->queue))) {
        http->api = api;
        http->time_limit_ms = 1000.0 * settings->api.time_limit;
        http->daemon = MHD_start_daemon(
            MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request,
            http, MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_CONNECTION_TIMEOUT,
            (unsigned)IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
            MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded, NULL, MHD_OPTION_END);
        if (http->daemon)
            return http;
        workers_drain(http->workers);
        workers_free(http->workers);
    }
    free(http);
    error_set(error, ERROR_UNAVAILABLE, "cannot start the server's threads");
    return NULL;
}

/* Stopping the library aborts if a connection is suspended, and loses replies not yet sent. */
void http_stop(Http *http) {
    http->closing_time = clock_ms() + GRACE_MS;
    MHD_quiesce_daemon(http->daemon);
    workers_drain(http->workers);
    for (double end = clock_ms() + FAREWELL_MS; http->exchanges > 0 && clock_ms() < end;)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    MHD_stop_daemon(http->daemon);
    workers_free(http->workers);
    free(http);
}
