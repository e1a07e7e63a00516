/* What each route does, with no knowledge of sockets. Any number of threads may call at once. */
#pragma once

#include "engine/version.h"
#include "render/canvas.h"
#include "render/soft/soft.h"

typedef struct {
    const char *data;      /* the store's folder */
    const char *maps;      /* a folder of maps; may be NULL */
    const char *gl_device; /* may be NULL */
    int threads;
    int simd; /* a SimdLevel */
    int map_cache_mib, checkpoint_mib, gl_texture_mib;
    int time_limit; /* in seconds, for drawing */
} ApiSettings;

typedef struct Api Api;

/* The settings' strings outlive it. NULL on failure. */
Api *api_open(const ApiSettings *settings, Error *error);
void api_close(Api *api);

/* As sent: still percent-encoded, except that + has become a space. */
typedef struct {
    const char *key, *value;
} QueryItem;

typedef struct {
    const char *method;
    const char *path; /* still percent-encoded */
    ARRAY(QueryItem) query;
    const char *if_none_match; /* NULL if there is none, or the client wants a fresh drawing */
    Bytes body;
    Deadline deadline;
} Request;

typedef struct {
    int status;
    Buffer headers; /* names and values by turns, each ending in a zero byte */
    Buffer body;
} Reply;

/* Fills a zeroed reply. It may take long unless the route is quick. */
void api_handle(Api *api, const Request *request, Reply *reply);
bool api_is_quick(const Request *request);

/* The most that any request's body may hold. */
size_t api_body_limit(void);

__attribute__((format(printf, 3, 4))) void reply_header(Reply *reply, const char *name,
                                                        const char *format, ...);
/* Replaces what the reply holds with RFC 9457 problem JSON. */
void reply_problem(Reply *reply, int status, const char *detail);
void reply_free(Reply *reply);
