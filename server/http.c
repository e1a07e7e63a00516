#include "server/http.h"

#include "engine/input/limits.h"
#include "render/support/clock.h"
#include "server/log.h"
#include "server/workers.h"

#include <malloc.h>
#include <microhttpd.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_CONNECTIONS = 16384,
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
    Load *load;
    const Settings *settings;
    int socket;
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
    Spool *upload; /* in its place; may be NULL */
    size_t received, body_limit;
    size_t held;                    /* of the bytes in flight */
    double began, queued, queue_ms; /* by clock_ms */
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
        reply_problem(&exchange->reply, ERROR_CANCELLED,
                      "drawing was stopped: the client closed its side of the connection");
    else if (exchange->http->closing_time > 0)
        reply_problem(&exchange->reply, ERROR_STOPPING, "the daemon is stopping");
}

static void hold(Exchange *exchange, size_t bytes) {
    exchange->http->load->bytes += bytes - exchange->held;
    exchange->held = bytes;
}

/* One exchange on its own may be as large as the other limits allow. */
static bool is_crowded(const Exchange *exchange) {
    enum { SMALL = 1 << 16 };
    const size_t all = exchange->http->load->bytes,
                 budget = (size_t)exchange->http->settings->api.in_flight_mib * MIB;
    return all - exchange->held > budget ||
           (all > budget && exchange->held > SMALL && all - exchange->held > budget / 4);
}

static void drop_body(Exchange *exchange) {
    buffer_free(&exchange->body);
    if (exchange->upload)
        spool_free(exchange->upload);
}

static void answer(Exchange *exchange) {
    exchange->due = clock_ms() + 1000.0 * exchange->http->settings->api.time_limit;
    exchange->next_check = clock_ms() + HANG_UP_CHECK_MS;
    exchange->request.deadline = (Deadline){is_due, exchange};
    api_handle(exchange->http->api, &exchange->request, &exchange->reply);
    if (exchange->reply.code == ERROR_TIME_LIMIT)
        explain_stop(exchange);
    drop_body(exchange);
    hold(exchange, exchange->reply.body.size);
}

static void run_job(Job *job) {
    Exchange *exchange = (Exchange *)job;
    double start = clock_ms();
    Load *load = exchange->http->load;
    load->running++;
    load->waiting--;
    exchange->queue_ms = start - exchange->queued;
    answer(exchange);
    load->running--;
    MHD_resume_connection(exchange->connection);
    /* The heap would keep all that parsing a large map took from it. */
    if (clock_ms() - start > LONG_JOB_MS)
        malloc_trim(0);
}

static void note_reply(const Exchange *exchange, size_t size) {
    const Http *http = exchange->http;
    const int status = exchange->reply.status;
    const LogFacts facts = {
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr,
        exchange->received, size, clock_ms() - exchange->began};
    api_note_reply(http->api, &exchange->request, status, exchange->queue_ms, facts.ms);
    if (http->settings->log == LOG_ALL || (http->settings->log == LOG_ERRORS && status >= 400))
        http->load->dropped_lines += !log_request(&exchange->request, &exchange->reply, &facts);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the library's type */
static ssize_t read_nothing(void *context, uint64_t offset, char *out, size_t size) {
    (void)context, (void)offset, (void)out, (void)size;
    return MHD_CONTENT_READER_END_OF_STREAM;
}

/* A 304 must not state a length of 0, so its length is left unknown. libmicrohttpd 0.9 would then
 * send a last chunk, which a 304 must not have either; without chunks it closes the connection. */
static struct MHD_Response *response_without_length(void) {
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 1, read_nothing, NULL, NULL);
    if (response)
        MHD_set_response_options(response, MHD_RF_HTTP_VERSION_1_0_ONLY, MHD_RO_END);
    return response;
}

/* Takes the reply's body. */
static struct MHD_Response *response_of(Reply *reply) {
    const Bytes body = reply_content(reply);
    if (reply->status == 304)
        return response_without_length();
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        body.size, (void *)body.data, reply->shared ? shared_body_release : free,
        reply->shared ? (void *)reply->shared : reply->body.data);
    if (response) {
        reply->body = (Buffer){0};
        reply->shared = NULL;
    }
    return response;
}

static enum MHD_Result send_reply(Exchange *exchange) {
    Reply *reply = &exchange->reply;
    note_reply(exchange, reply_content(reply).size);
    struct MHD_Response *response = response_of(reply);
    if (!response)
        return MHD_NO;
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
             exchange->body_limit / MIB);
    reply_problem(&exchange->reply, ERROR_TOO_LARGE, detail);
}

static void refuse_crowd(Exchange *exchange) {
    reply_problem(&exchange->reply, ERROR_BUSY,
                  "too many bytes are being received and sent at once");
}

static const char *header(const Exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result add_query_item(void *context, enum MHD_ValueKind kind, const char *key,
                                      const char *value) {
    (void)kind;
    Exchange *exchange = context;
    exchange->body.failed |= !ARRAY_PUSH(exchange->request.query, (QueryItem){key, value});
    return MHD_YES;
}

static void read_headers(Exchange *exchange) {
    Request *request = &exchange->request;
    const char *caching = header(exchange, "Cache-Control");
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, add_query_item,
                              exchange);
    request->host = header(exchange, "Host");
    request->origin = header(exchange, "Origin");
    request->fetch_site = header(exchange, "Sec-Fetch-Site");
    request->fetch_dest = header(exchange, "Sec-Fetch-Dest");
    request->authorization = header(exchange, "Authorization");
    request->cookie = header(exchange, "Cookie");
    request->wants_fresh = caching && strcasestr(caching, "no-cache");
    request->if_match = header(exchange, "If-Match");
    request->if_none_match = header(exchange, "If-None-Match");
}

/* The headers have come. Replying now ends the connection, and a client that is still sending may
 * miss the reply. So a refusal waits for a small body, unless the client has asked first. */
static enum MHD_Result begin(Exchange *exchange) {
    enum { SMALL_BODY = 4 << 20 };
    exchange->socket =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
            ->connect_fd;
    read_headers(exchange);
    const size_t length = header(exchange, "Content-Length")
                              ? strtoull(header(exchange, "Content-Length"), NULL, 10)
                              : 0;
    if (api_is_upload(&exchange->request)) {
        if (!(exchange->request.upload = exchange->upload = malloc(sizeof(Spool))))
            return MHD_NO;
        spool_begin(exchange->upload, SPOOL_FEW_BLOCKS);
    }
    exchange->body_limit = api_body_limit(&exchange->request);
    if (api_admit(exchange->http->api, &exchange->request, &exchange->reply) &&
        length > exchange->body_limit)
        refuse_size(exchange);
    return exchange->reply.status && (length > SMALL_BODY || header(exchange, "Expect"))
               ? send_reply(exchange)
               : MHD_YES;
}

static void keep(Exchange *exchange, Bytes part) {
    Error error;
    if (!exchange->upload)
        buffer_append(&exchange->body, part.data, part.size);
    else if (!spool_append(exchange->upload, part, &error))
        reply_problem(&exchange->reply, error.code, error.text);
}

/* No reply can be sent in the middle of a body, so one that is refused is read on for a while. */
static enum MHD_Result receive(Exchange *exchange, const char *data, size_t size) {
    exchange->received += size;
    if (!exchange->reply.status && exchange->received > exchange->body_limit)
        refuse_size(exchange);
    if (!exchange->reply.status && is_crowded(exchange))
        refuse_crowd(exchange);
    if (!exchange->reply.status)
        keep(exchange, (Bytes){(const uint8_t *)data, size});
    if (exchange->reply.status)
        drop_body(exchange);
    hold(exchange, exchange->upload ? spool_memory(exchange->upload) : exchange->body.size);
    return exchange->received <= exchange->body_limit + 2 * LIMIT_FILE_BYTES ? MHD_YES : MHD_NO;
}

static enum MHD_Result finish(Exchange *exchange) {
    exchange->request.body = buffer_bytes(&exchange->body);
    if (exchange->upload)
        spool_end(exchange->upload);
    if (exchange->reply.status ||
        (!exchange->body.failed && !exchange->http->load->is_stopping &&
         api_answer_at_once(exchange->http->api, &exchange->request, &exchange->reply)))
        return send_reply(exchange);
    if (exchange->body.failed) {
        reply_problem(&exchange->reply, ERROR_BUSY, "out of memory");
    } else if (api_is_quick(&exchange->request)) {
        answer(exchange);
    } else if (is_crowded(exchange)) {
        refuse_crowd(exchange);
    } else if (!workers_reserve(exchange->http->workers)) {
        const bool is_stopping = exchange->http->closing_time > 0;
        reply_problem(&exchange->reply, is_stopping ? ERROR_STOPPING : ERROR_BUSY,
                      is_stopping ? "the daemon is stopping" : "the queue is full");
    } else {
        /* In this order: a worker must not resume a connection that is not yet suspended. */
        exchange->queued = clock_ms();
        exchange->http->load->waiting++;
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
        *exchange = (Exchange){{.run = run_job},    context,       connection, {method, path},
                               .began = clock_ms(), .queue_ms = -1};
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
    hold(exchange, 0);
    exchange->http->exchanges--;
    free(exchange->request.query.items);
    drop_body(exchange);
    free(exchange->upload);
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
    if (http && (http->workers = workers_start(settings->api.workers, settings->api.queue))) {
        http->api = api;
        http->load = api_load(api);
        http->settings = settings;
        http->socket = socket;
        http->daemon = MHD_start_daemon(
            MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request,
            http, MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_CONNECTION_TIMEOUT,
            (unsigned)IDLE_SECONDS, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
            MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL, MHD_OPTION_UNESCAPE_CALLBACK,
            leave_encoded, NULL, MHD_OPTION_END);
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
    http->load->is_stopping = true;
    MHD_quiesce_daemon(http->daemon);
    shutdown(http->socket, SHUT_RDWR); /* so that a proxy turns to another daemon at once */
    workers_drain(http->workers);
    for (double end = clock_ms() + FAREWELL_MS; http->exchanges > 0 && clock_ms() < end;)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    MHD_stop_daemon(http->daemon);
    workers_free(http->workers);
    free(http);
}
