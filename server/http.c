#include "server/http.h"

#include "engine/input/limits.h"
#include "render/support/budget.h"
#include "render/support/clock.h"
#include "render/support/integer.h"
#include "server/allocator.h"
#include "server/links.h"
#include "server/log.h"
#include "server/scheduler.h"

#include <microhttpd.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <xxhash.h>

enum { IDLE_SECONDS = 120, GRACE_MS = 5000, FAREWELL_MS = 2000 };
/* These get through however many bytes are in flight. */
enum { SMALL_BODY = 128 << 10, SMALL_REPLY = 2 << 20 };

struct Http {
    struct MHD_Daemon *daemon;
    Scheduler *scheduler;
    Links links;
    pthread_t watch;
    Api *api;
    Load *load;
    const Settings *settings;
    int socket, most_connections;
    size_t most_in_flight;
    _Atomic double crowded;  /* by clock_ms: when a body or a reply was last refused for that */
    _Atomic double answered; /* likewise, when a worker last ended */
    atomic_int exchanges;
};

/* One request and its reply. */
typedef struct {
    Errand errand;
    Http *http;
    struct MHD_Connection *connection;
    Link *link;
    Request request;
    Buffer body;
    Spool *upload; /* in its place; may be NULL */
    size_t received, body_limit;
    size_t held;  /* of the bytes in flight */
    double began; /* by clock_ms */
    Reply reply;  /* its status is 0 until there is one */
} Exchange;

static void hold(Exchange *exchange, size_t bytes) {
    exchange->http->load->bytes += bytes - exchange->held;
    exchange->held = bytes;
}

/* One exchange on its own may be as large as the budget allows. */
static void refuse_if_crowded(Exchange *exchange, size_t bytes) {
    Http *http = exchange->http;
    const size_t others = http->load->bytes - exchange->held;
    if (others + bytes <= http->most_in_flight || others <= http->most_in_flight / 4)
        return;
    http->crowded = clock_ms();
    http->load->refusals[REFUSAL_IN_FLIGHT]++;
    reply_problem(&exchange->reply, ERROR_BUSY,
                  "too many bytes are being received and sent at once");
}

static void refuse_for(Exchange *exchange, const Job *job) {
    Error error;
    job_explain(job, &error);
    reply_problem(&exchange->reply, error.code, error.text);
}

static void drop_body(Exchange *exchange) {
    buffer_free(&exchange->body);
    if (exchange->upload)
        spool_free(exchange->upload);
}

/* A reply that tells of a change to the store is never refused. */
static void run_errand(Errand *errand) {
    Exchange *exchange = (Exchange *)errand;
    errand->job.brought = exchange->held;
    api_handle(exchange->http->api, &exchange->request, &exchange->reply);
    if (job_is_stopped())
        reply_free(&exchange->reply);
    else if (job_state() == JOB_RUNNING && exchange->reply.body.size > SMALL_REPLY)
        refuse_if_crowded(exchange, exchange->reply.body.size);
}

static void finish_errand(Errand *errand) {
    Exchange *exchange = (Exchange *)errand;
    if (errand->job.state != JOB_SETTLED)
        refuse_for(exchange, &errand->job);
    drop_body(exchange);
    hold(exchange, exchange->reply.body.size);
    exchange->http->answered = clock_ms();
    MHD_resume_connection(exchange->connection);
}

static const struct sockaddr *address_of(const Exchange *exchange) {
    return MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
        ->client_addr;
}

static void note_reply(const Exchange *exchange, size_t size) {
    const Http *http = exchange->http;
    const int status = exchange->reply.status;
    const Errand *errand = &exchange->errand;
    const LogFacts facts = {address_of(exchange), exchange->received, size,
                            clock_ms() - exchange->began};
    api_note_reply(http->api, &exchange->request, status,
                   errand->started ? errand->started - errand->arrived : -1, facts.ms);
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
    link_enter(exchange->link, LINK_MOVING);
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
    request->idempotency_key = header(exchange, "Idempotency-Key");
    request->if_match = header(exchange, "If-Match");
    request->if_none_match = header(exchange, "If-None-Match");
}

/* Turns are shared between those who differ in their address or in any of these. */
static uint64_t client_key(const Exchange *exchange) {
    static const char *const names[] = {"Authorization", "X-Forwarded-For", "User-Agent",
                                        "Refshot-Client"};
    const struct sockaddr *address = address_of(exchange);
    uint64_t key = address->sa_family == AF_INET6
                       ? XXH3_64bits(&((const struct sockaddr_in6 *)address)->sin6_addr, 16)
                       : ((const struct sockaddr_in *)address)->sin_addr.s_addr;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *text = header(exchange, names[i]);
        key = text ? XXH3_64bits_withSeed(text, strlen(text), key) : key;
    }
    return key;
}

static void judge_length(Exchange *exchange, size_t length) {
    if (length > exchange->body_limit) {
        refuse_size(exchange);
    } else if (!exchange->upload && length > budget_most()) {
        exchange->http->load->refusals[JOB_TOO_LARGE]++;
        refuse_for(exchange, &(Job){JOB_TOO_LARGE, .needs = length});
    }
}

/* The headers have come. Replying now ends the connection, and a client that is still sending may
 * miss the reply. So a refusal waits for a short body, unless the client has asked first. */
static enum MHD_Result begin(Exchange *exchange) {
    enum { SHORT_BODY = 4 << 20 };
    link_enter(exchange->link, LINK_MOVING);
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
    if (api_admit(exchange->http->api, &exchange->request, &exchange->reply))
        judge_length(exchange, length);
    return exchange->reply.status && (length > SHORT_BODY || header(exchange, "Expect"))
               ? send_reply(exchange)
               : MHD_YES;
}

/* It has a job of its own for that long, so that the caches give way and the budget may refuse. */
static void keep(Exchange *exchange, Bytes part) {
    Error error;
    Job job = {.held = (ptrdiff_t)exchange->held};
    job_bind((JobBinding){&job, JOB_HELPER});
    if (!exchange->upload)
        buffer_append(&exchange->body, part.data, part.size);
    const bool is_kept = !exchange->upload || spool_append(exchange->upload, part, &error);
    job_bind((JobBinding){0});
    if (job.state != JOB_RUNNING) {
        exchange->http->load
            ->refusals[job.state == JOB_TOO_LARGE ? JOB_TOO_LARGE : JOB_NO_MEMORY]++;
        refuse_for(exchange, &job);
    } else if (!is_kept) {
        reply_problem(&exchange->reply, error.code, error.text);
    }
}

static size_t memory_of_body(const Exchange *exchange) {
    return exchange->upload ? spool_memory(exchange->upload) : exchange->body.capacity;
}

/* No reply can be sent in the middle of a body, so one that is refused is read on for a while. A
 * quick route needs no token, and nothing that is sent to it is kept. */
static enum MHD_Result receive(Exchange *exchange, const char *data, size_t size) {
    exchange->received += size;
    if (!exchange->reply.status)
        judge_length(exchange, exchange->received);
    if (!exchange->reply.status && !api_is_quick(&exchange->request))
        keep(exchange, (Bytes){(const uint8_t *)data, size});
    if (!exchange->reply.status && exchange->received > SMALL_BODY &&
        memory_of_body(exchange) > exchange->held)
        refuse_if_crowded(exchange, memory_of_body(exchange));
    if (exchange->reply.status)
        drop_body(exchange);
    hold(exchange, memory_of_body(exchange));
    return exchange->received <= exchange->body_limit + 2 * LIMIT_FILE_BYTES ? MHD_YES : MHD_NO;
}

static enum MHD_Result finish(Exchange *exchange) {
    Http *http = exchange->http;
    Reply *reply = &exchange->reply;
    if (!reply->status && exchange->body.failed)
        reply_problem(reply, ERROR_BUSY, "out of memory");
    if (reply->status)
        return send_reply(exchange);
    exchange->request.body = buffer_bytes(&exchange->body);
    if (exchange->upload)
        spool_end(exchange->upload);
    if (api_is_quick(&exchange->request))
        api_handle(http->api, &exchange->request, reply);
    if (reply->status ||
        (!http->load->is_stopping && api_answer_at_once(http->api, &exchange->request, reply)))
        return send_reply(exchange);
    exchange->errand =
        (Errand){.run = run_errand,
                 finish_errand,
                 client_key(exchange),
                 MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                     ->connect_fd};
    link_enter(exchange->link, LINK_SERVED);
    /* In this order: a connection must not be resumed before it is suspended. */
    MHD_suspend_connection(exchange->connection);
    scheduler_submit(http->scheduler, &exchange->errand);
    return MHD_YES;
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
        *exchange = (Exchange){
            .http = context,
            connection,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context,
            {method, path},
            .began = clock_ms()};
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
    link_enter(exchange->link, LINK_RESTING);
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

static void on_connection(void *context, struct MHD_Connection *connection, void **link,
                          enum MHD_ConnectionNotificationCode code) {
    Http *http = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED)
        *link = links_add(
            &http->links,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    else
        links_remove(&http->links, *link);
}

/* It ends once the daemon is stopping and has nothing in hand. */
static void *watch(void *context) {
    enum { STILL_CROWDED_MS = 3000, IDLE_AFTER_MS = 200 };
    Http *http = context;
    for (bool is_busy = true, is_stopping = false; is_busy || !is_stopping;) {
        is_stopping = http->load->is_stopping;
        is_busy = scheduler_tick(http->scheduler);
        allocator_trim(!is_busy && clock_ms() > http->answered + IDLE_AFTER_MS);
        http->load->refusals[REFUSAL_TOO_SLOW] +=
            (size_t)links_sweep(&http->links,
                                http->load->bytes > 2 * http->most_in_flight ||
                                    clock_ms() < http->crowded + STILL_CROWDED_MS,
                                http->links.count > http->most_connections / 8 * 7);
    }
    return NULL;
}

/* Each takes a buffer of the library's, and a descriptor. */
static int most_connections(const ApiSettings *settings) {
    enum { MOST = 16384, BYTES_OF_EACH = 32 << 10, SPARE = 256 };
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    const size_t afforded = budget_limit() / 16 / BYTES_OF_EACH;
    const int wanted = max_int(afforded < MOST ? (int)afforded : MOST,
                               min_int(MOST, settings->workers + settings->queue + SPARE));
    return files.rlim_cur / 4 * 3 < (rlim_t)wanted ? (int)files.rlim_cur / 4 * 3 : wanted;
}

static void stop_watch(Http *http) {
    scheduler_close(http->scheduler, GRACE_MS);
    http->load->is_stopping = true;
    pthread_join(http->watch, NULL);
}

Http *http_start(int socket, Api *api, const Settings *settings, Error *error) {
    Http *http = malloc(sizeof *http);
    const size_t in_flight = (size_t)settings->api.in_flight_mib * MIB;
    if (http)
        *http = (Http){.scheduler = scheduler_create(&settings->api, api_load(api)),
                       {PTHREAD_MUTEX_INITIALIZER, 1000.0 * settings->api.stall_limit},
                       .api = api,
                       api_load(api),
                       settings,
                       socket,
                       most_connections(&settings->api),
                       in_flight < budget_limit() / 4 ? in_flight : budget_limit() / 4};
    if (http && http->scheduler && pthread_create(&http->watch, NULL, watch, http) == 0) {
        http->daemon = MHD_start_daemon(
            MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request,
            http, MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_CONNECTION_TIMEOUT,
            (unsigned)max_int(IDLE_SECONDS, settings->api.stall_limit), MHD_OPTION_CONNECTION_LIMIT,
            (unsigned)http->most_connections, MHD_OPTION_NOTIFY_CONNECTION, on_connection, http,
            MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL, MHD_OPTION_UNESCAPE_CALLBACK,
            leave_encoded, NULL, MHD_OPTION_END);
        if (http->daemon)
            return http;
        stop_watch(http);
    }
    if (http && http->scheduler)
        scheduler_destroy(http->scheduler);
    free(http);
    error_set(error, ERROR_UNAVAILABLE, "cannot start the server's threads");
    return NULL;
}

/* Stopping the library aborts if a connection is suspended, and loses replies not yet sent. */
void http_stop(Http *http) {
    MHD_quiesce_daemon(http->daemon);
    shutdown(http->socket, SHUT_RDWR); /* so that a proxy turns to another daemon at once */
    stop_watch(http);
    for (double end = clock_ms() + FAREWELL_MS; http->exchanges > 0 && clock_ms() < end;)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    MHD_stop_daemon(http->daemon);
    scheduler_destroy(http->scheduler);
    free(http);
}
