#include "api/outbound/fetch.h"

#include "render/support/curl.h"
#include "render/support/job.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_key_t handles; /* each thread's keeps its connections */

bool fetch_prepare(Error *error) {
    static bool is_prepared;
    return is_prepared || (is_prepared = curl_load(error) &&
                                         (pthread_key_create(&handles, curl.easy_cleanup) == 0 ||
                                          error_no_memory(error)));
}

typedef struct {
    Buffer *out;
    size_t room;
} Sink;

static size_t take_bytes(const char *data, size_t size, size_t count, void *context) {
    Sink *sink = context;
    if (size * count > sink->room)
        return 0;
    sink->room -= size * count;
    buffer_append(sink->out, data, size * count);
    return sink->out->failed ? 0 : size * count;
}

static int is_stopped(void *stop, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d) {
    (void)a, (void)b, (void)c, (void)d;
    return job_is_stopped() || (stop && *(const atomic_bool *)stop);
}

static void set_up(CURL *handle, const Fetch *request) {
    enum { CONNECT_SECONDS = 10 };
    curl.easy_reset(handle);
    curl.easy_setopt(handle, CURLOPT_URL, request->url);
    curl.easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
    curl.easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);
    curl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl.easy_setopt(handle, CURLOPT_TIMEOUT, (long)request->seconds);
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_bytes);
    curl.easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    curl.easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, is_stopped);
    curl.easy_setopt(handle, CURLOPT_XFERINFODATA, request->stop);
    const char *authorities = request->authorities ? request->authorities : getenv("SSL_CERT_FILE");
    if (authorities)
        curl.easy_setopt(handle, CURLOPT_CAINFO, authorities);
    curl.easy_setopt(handle, CURLOPT_AWS_SIGV4, request->signing);
    curl.easy_setopt(handle, CURLOPT_USERNAME, request->key_id);
    curl.easy_setopt(handle, CURLOPT_PASSWORD, request->secret);
    if (request->body.data) {
        curl.easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.size);
        curl.easy_setopt(handle, CURLOPT_POSTFIELDS, request->body.data);
    }
}

int fetch(const Fetch *request, Buffer *reply, Error *error) {
    CURL *handle = pthread_getspecific(handles);
    if (!handle && (!(handle = curl.easy_init()) || pthread_setspecific(handles, handle) != 0))
        return error_no_memory(error);
    set_up(handle, request);
    struct curl_slist *headers = NULL;
    for (const char *const *line = request->headers; *line; line++)
        headers = curl.slist_append(headers, *line);
    curl.easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
    Sink sink = {reply, request->most};
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, &sink);
    job_begin_waiting();
    const CURLcode code = curl.easy_perform(handle);
    job_end_waiting();
    long status = 0;
    curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    curl.slist_free_all(headers);
    return code == CURLE_OK ? (int)status
                            : FAIL(error, ERROR_UNAVAILABLE, "%s", curl.easy_strerror(code));
}
