#include "clients/cli/server.h"

#include "clients/cli/private_daemon.h"
#include "engine/input/encoding.h"
#include "render/support/curl.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

enum { CONNECT_SECONDS = 20, MOST_TRIES = 30, MOST_BLIND_TRIES = 7 };

struct Server {
    pthread_mutex_t lock;
    ARRAY(CURL *) idle; /* each keeps its connection */
    bool is_private, keeps;
    const char *token, *root;
    unsigned long long id; /* by which a daemon gives each client its turns */
    atomic_ullong requests;
    atomic_bool has_answered;
    json_t *sources;
    char url[1024], address[1024];
};

Server *server_open(const Invocation *call, bool keeps) {
    const char *url = flag(call, "data") ? flag(call, "server")
                                         : flag_or_variable(call, "server", "REFSHOT_SERVER");
    if (keeps && !url && !flag(call, "data")) {
        error_set(call->error, ERROR_INVALID,
                  "this needs a store that lasts: give --server URL, or --data DIR");
        return NULL;
    }
    Server *server = calloc(1, sizeof *server);
    if (!server) {
        error_no_memory(call->error);
        return NULL;
    }
    *server = (Server){PTHREAD_MUTEX_INITIALIZER,
                       .is_private = !url,
                       .keeps = keeps,
                       .token = url ? flag_or_variable(call, "token", "REFSHOT_TOKEN") : NULL,
                       .root = flag_or_variable(call, "root", "REFSHOT_ROOT"),
                       .sources = json_object()};
    (void)!getrandom(&server->id, sizeof server->id, GRND_NONBLOCK);
    snprintf(server->url, sizeof server->url, "%s", url ? url : "");
    for (size_t length = strlen(server->url); length > 0 && server->url[length - 1] == '/';)
        server->url[--length] = 0;
    const char *slashes = strstr(server->url, "://"), *host = slashes ? slashes + 3 : server->url,
               *at = memrchr(host, '@', strcspn(host, "/"));
    snprintf(server->address, sizeof server->address, "%.*s%.990s",
             slashes ? (int)(host - server->url) : 7, slashes ? server->url : "http://",
             at ? at + 1 : host);
    /* The daemon starts while libcurl loads. */
    if ((url || private_daemon_start(flag(call, "data"), call->error)) && curl_load(call->error) &&
        (url || private_daemon_await(server->url, sizeof server->url, call->error)))
        return server;
    server_close(server);
    return NULL;
}

const char *server_address(const Server *server) {
    return server->is_private ? NULL : server->address;
}

const char *server_root(const Server *server) {
    return server->root;
}

void server_set_root(Server *server, const char *root) {
    server->root = root;
}

void server_close(Server *server) {
    if (!server)
        return;
    for (size_t i = 0; i < server->idle.count; i++)
        curl.easy_cleanup(server->idle.items[i]);
    private_daemon_stop();
    json_decref(server->sources);
    free(server->idle.items);
    free(server);
}

json_t *server_sources(Server *server) {
    return server->sources;
}

static size_t take_bytes(const char *data, size_t size, size_t count, void *reply) {
    buffer_append(reply, data, size * count);
    return ((Buffer *)reply)->failed ? 0 : size * count;
}

typedef struct {
    SpoolReader reader;
    size_t at;
} Body;

static size_t give_bytes(char *out, size_t size, size_t count, void *context) {
    Body *body = context;
    const Bytes part = spool_read(&body->reader, body->at, size * count);
    memcpy(out, part.data, part.size);
    body->at += part.size;
    return body->reader.copy.failed ? CURL_READFUNC_ABORT : part.size;
}

static int seek_in(void *body, curl_off_t offset, int origin) {
    (void)origin; /* libcurl only seeks from the start */
    ((Body *)body)->at = (size_t)offset;
    return CURL_SEEKFUNC_OK;
}

/* The curl command reads these variables, and its library does not. */
static void trust_as_curl_does(CURL *handle) {
    const char *bundle = getenv("CURL_CA_BUNDLE"),
               *file = bundle && *bundle ? bundle : getenv("SSL_CERT_FILE"),
               *folder = file == bundle && bundle ? NULL : getenv("SSL_CERT_DIR");
    if (file && *file)
        curl.easy_setopt(handle, CURLOPT_CAINFO, file);
    if (folder && *folder)
        curl.easy_setopt(handle, CURLOPT_CAPATH, folder);
}

static void set_up(const Server *server, CURL *handle, const char *method, const char *url,
                   Body *body) {
    curl.easy_reset(handle);
    curl.easy_setopt(handle, CURLOPT_URL, url);
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    curl.easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
#else
    curl.easy_setopt(handle, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
    curl.easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);
    curl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl.easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
    curl.easy_setopt(handle, CURLOPT_CUSTOMREQUEST, method);
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_bytes);
    trust_as_curl_does(handle);
    if (server->is_private)
        curl.easy_setopt(handle, CURLOPT_PROXY, "");
    if (strcmp(method, "GET") == 0)
        return;
    curl.easy_setopt(handle, CURLOPT_POST, 1L);
    curl.easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body->reader.spool->size);
    curl.easy_setopt(handle, CURLOPT_READFUNCTION, give_bytes);
    curl.easy_setopt(handle, CURLOPT_READDATA, body);
    curl.easy_setopt(handle, CURLOPT_SEEKFUNCTION, seek_in);
    curl.easy_setopt(handle, CURLOPT_SEEKDATA, body);
}

/* The first release sent no code, and a later one may send one that is new. */
static ErrorCode code_of(const json_t *problem, long status) {
    const char *name = json_text(problem, "code");
    for (ErrorCode code = 0; name && code < ERROR_CODE_COUNT; code++)
        if (strcmp(name, error_code_names[code]) == 0)
            return code;
    return name                             ? ERROR_INVALID
           : status == 404                  ? ERROR_NO_MAP
           : status == 401 || status == 403 ? ERROR_NO_TOKEN
                                            : ERROR_INVALID;
}

static bool refusal(long status, Bytes body, Error *error) {
    json_t *problem = json_parse(body, error);
    const char *detail = json_text(problem, "detail");
    if (detail)
        error_set(error, code_of(problem, status), "%s", detail);
    else
        error_set(error, ERROR_UNAVAILABLE, "the server answered %ld, and not as refshotd does",
                  status);
    json_decref(problem);
    return false;
}

static bool broke_off(CURLcode code, long status) {
    return code == CURLE_PARTIAL_FILE || code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR ||
           code == CURLE_GOT_NOTHING || (code == CURLE_OK && (status == 502 || status == 504));
}

/* A proxy that turns a request away has not passed it on. */
static bool is_turned_away(CURL *handle, long status) {
    const char *type = NULL;
    curl.easy_getinfo(handle, CURLINFO_CONTENT_TYPE, &type);
    return status == 429 || (status == 503 && !(type && strstr(type, "application/problem+json")));
}

/* As long as it was told to, or else twice as long each time; and up to half as long again, so that
 * jobs which were refused together do not come back together. */
static void pause_before(int tries, curl_off_t seconds) {
    const double ms = seconds > 0 ? 1000.0 * (double)(seconds < 60 ? seconds : 60)
                                  : 125 << (tries < 6 ? tries : 6);
    uint8_t chance = 0;
    (void)!getrandom(&chance, 1, GRND_NONBLOCK);
    poll(NULL, 0, (int)(ms * (1 + chance / 512.0)));
}

/* A daemon that is busy says when to come back. A request is also repeated if it breaks off, as a
 * proxy will by then have turned to another daemon, or if one that has answered is gone, as it may
 * be restarting. Its key sees that no write is done twice. */
static bool perform(Server *server, CURL *handle, Body *body, Buffer *reply, Error *error) {
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, reply);
    for (int tries = 1, breaks = 0;; tries++) {
        body->at = 0;
        CURLcode code = curl.easy_perform(handle);
        long status = 0;
        curl_off_t wait = 0;
        curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
        curl.easy_getinfo(handle, CURLINFO_RETRY_AFTER, &wait);
        const bool is_broken =
            broke_off(code, status) || (code == CURLE_COULDNT_CONNECT && server->has_answered);
        const bool goes_on = is_broken ? !server->is_private && ++breaks < MOST_BLIND_TRIES
                             : (status == 503 || status == 429) && wait > 0
                                 ? tries < MOST_TRIES
                                 : is_turned_away(handle, status) && tries < MOST_BLIND_TRIES;
        if (code == CURLE_OK)
            server->has_answered = true;
        if (!goes_on && code != CURLE_OK)
            return FAIL(
                error, ERROR_UNAVAILABLE, "%.300s: %s%s", server->url, curl.easy_strerror(code),
                code == CURLE_PEER_FAILED_VERIFICATION ? "; CURL_CA_BUNDLE names a private CA"
                                                       : "");
        if (!goes_on)
            return status / 100 == 2 || refusal(status, buffer_bytes(reply), error);
        buffer_free(reply);
        pause_before(is_broken ? breaks : tries, wait);
    }
}

static struct curl_slist *headers_for(Server *server, const char *map) {
    Buffer line = {0};
    struct curl_slist *headers = NULL;
    if (map && !server->keeps) {
        buffer_printf(&line, "Refshot-Route: ");
        percent_encode(&line, map);
        headers = line.failed ? NULL : curl.slist_append(headers, (const char *)line.data);
    }
    line.size = 0;
    buffer_printf(&line, "Refshot-Client: %016llx", server->id);
    headers = line.failed ? headers : curl.slist_append(headers, (const char *)line.data);
    line.size = 0;
    buffer_printf(&line, "Idempotency-Key: %016llx-%llu", server->id, server->requests++);
    headers = line.failed || server->is_private
                  ? headers
                  : curl.slist_append(headers, (const char *)line.data);
    line.size = 0;
    if (server->token) {
        const char *token = server->token + strspn(server->token, " ");
        buffer_printf(&line, "Authorization: Bearer %.*s", (int)strcspn(token, " \r\n"), token);
        headers = line.failed ? headers : curl.slist_append(headers, (const char *)line.data);
    }
    buffer_free(&line);
    return headers;
}

bool server_send(Server *server, const char *map, const char *method, const char *path,
                 const Spool *content, Buffer *reply, Error *error) {
    Body body = {{content}};
    pthread_mutex_lock(&server->lock);
    CURL *handle = server->idle.count ? server->idle.items[--server->idle.count] : curl.easy_init();
    pthread_mutex_unlock(&server->lock);
    Buffer url = {0};
    buffer_printf(&url, "%s%s", server->url, path ? path : "");
    bool ok = (handle && path && !url.failed) || error_no_memory(error);
    struct curl_slist *headers = headers_for(server, map);
    if (ok) {
        set_up(server, handle, method, (const char *)url.data, &body);
        curl.easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
    }
    ok = ok && perform(server, handle, &body, reply, error);
    ok &= spool_reader_close(&body.reader, error);
    curl.slist_free_all(headers);
    buffer_free(&url);
    pthread_mutex_lock(&server->lock);
    if (handle && !ARRAY_PUSH(server->idle, handle))
        curl.easy_cleanup(handle);
    pthread_mutex_unlock(&server->lock);
    return ok;
}

bool server_request_via(Server *server, const char *map, const char *method, const char *path,
                        Bytes body, Buffer *reply, Error *error) {
    Spool content;
    spool_borrow(&content, body);
    return server_send(server, map, method, path, &content, reply, error);
}

bool server_encode(json_t *body, Buffer *text, Error *error) {
    if (body)
        json_append_new(text, body, 0);
    return !text->failed || FAIL(error, ERROR_INVALID, "a name is not UTF-8");
}

json_t *server_call(Server *server, const char *method, const char *path, json_t *body,
                    Error *error) {
    Buffer text = {0}, reply = {0};
    bool ok = server_encode(body, &text, error) &&
              server_request(server, method, path, buffer_bytes(&text), &reply, error);
    json_t *value = ok ? json_parse(buffer_bytes(&reply), error) : NULL;
    buffer_free(&text);
    buffer_free(&reply);
    return value;
}
