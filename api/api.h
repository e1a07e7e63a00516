/* What each route does, with no knowledge of sockets. Any number of threads may call at once. */
#pragma once

#include "api/store/store.h"
#include "engine/input/spool.h"
#include "engine/input/version.h"
#include "render/list/canvas.h"
#include "render/soft/soft.h"

typedef struct {
    /* The store's folder, or with a database only that of scratch files. Each may be NULL. */
    const char *data, *database, *blobs;
    int connections;
    const char *maps;      /* a folder of maps; may be NULL */
    const char *root;      /* where those may find their files; may be NULL */
    const char *gl_device; /* may be NULL */
    /* Lists parted by commas; each may be NULL. */
    const char *read_tokens, *write_tokens, *allowed_hosts;
    const char *webhook, *webhook_secret; /* each may be NULL */
    int no_auth, throwaway;
    int cores, workers, queue, memory_mib, in_flight_mib; /* for the server to keep to */
    int time_limit, stall_limit;                          /* likewise, in seconds */
    int threads;
    int map_cache_mib, checkpoint_mib, shot_cache_mib, gl_texture_mib;
    int upload_quota_mib; /* 0 if there is none */
} ApiSettings;

typedef enum { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE } Access;

typedef enum { WAIT_IN_QUEUE, WAIT_FOR_MEMORY, WAIT_FOR_PLACE, WAIT_FOR_CORE, WAIT_COUNT } Wait;
/* These follow the states in which a job can end. */
enum { REFUSAL_IN_FLIGHT = JOB_STATE_COUNT, REFUSAL_TOO_SLOW, REFUSAL_COUNT };

/* What the server has in hand, which it keeps up to date. */
typedef struct {
    atomic_int waiting, running;
    atomic_size_t bytes, dropped_lines;
    atomic_size_t waits[WAIT_COUNT], refusals[REFUSAL_COUNT];
    atomic_bool is_stopping;
} Load;

typedef struct Api Api;

StoreSettings api_store_settings(const ApiSettings *settings);

/* The settings' strings outlive it. NULL on failure. */
Api *api_open(const ApiSettings *settings, Error *error);
void api_close(Api *api);
Load *api_load(Api *api);

/* As sent: still percent-encoded, except that + has become a space. */
typedef struct {
    const char *key, *value;
} QueryItem;

typedef struct {
    const char *method;
    const char *path; /* still percent-encoded */
    ARRAY(QueryItem) query;
    /* Headers; NULL where there is none. */
    const char *host, *origin, *fetch_site, *fetch_dest, *authorization, *cookie;
    const char *if_match, *if_none_match, *idempotency_key;
    bool wants_fresh; /* no cache may answer */
    Bytes body;
    const Spool *upload; /* in its place, if the request `api_is_upload` */
} Request;

/* A body that a cache holds too. Releasing accepts NULL. */
typedef struct SharedBody SharedBody;
void shared_body_release(void *shared);

typedef struct {
    int status;
    ErrorCode code; /* if it is a problem */
    Buffer headers; /* names and values by turns, each ending in a zero byte */
    Buffer body;
    SharedBody *shared; /* in place of `body`; may be NULL */
} Reply;

/* Whichever of the two it has. */
Bytes reply_content(const Reply *reply);

/* Judges a request by its headers alone. False, with the zeroed reply filled, if it is refused. */
bool api_admit(Api *api, const Request *request, Reply *reply);

/* For a request that was admitted. Fills a zeroed reply, and may take long unless the route is
 * quick. If the thread's job is stopped meanwhile, the reply means nothing. */
void api_handle(Api *api, const Request *request, Reply *reply);
bool api_is_quick(const Request *request);
/* Likewise, if a reply to the very same request is at hand. It never takes long. */
bool api_answer_at_once(Api *api, const Request *request, Reply *reply);

/* For the metrics. `queue_ms` is negative if it never waited for a worker. */
void api_note_reply(Api *api, const Request *request, int status, double queue_ms, double ms);

/* The most that the request's body may hold. */
size_t api_body_limit(const Request *request);
/* Whether that body is a file, which may be too large for memory. */
bool api_is_upload(const Request *request);

__attribute__((format(printf, 3, 4))) void reply_header(Reply *reply, const char *name,
                                                        const char *format, ...);
/* Replaces what the reply holds with RFC 9457 problem JSON. */
void reply_problem(Reply *reply, ErrorCode code, const char *detail);
void reply_free(Reply *reply);
