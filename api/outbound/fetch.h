/* Requests that the daemon makes itself. */
#pragma once

#include "render/support/error.h"
#include "render/support/memory.h"

#include <stdatomic.h>

typedef struct {
    const char *method, *url;
    const char *const *headers; /* whole lines, up to a NULL */
    Bytes body;
    int seconds;             /* for all of it */
    size_t most;             /* of the reply's body; any more is an error */
    const atomic_bool *stop; /* gives up once this is set, or the job is stopped; may be NULL */
    /* To sign it as AWS asks: "aws:amz:REGION:SERVICE", and a key. Each may be NULL. */
    const char *signing, *key_id, *secret;
    const char *authorities; /* a file of CAs; may be NULL */
} Fetch;

/* Before any thread fetches. */
bool fetch_prepare(Error *error);

/* After that. Appends the reply's body, and returns its status; 0, with an error, if there was
 * none. */
int fetch(const Fetch *request, Buffer *reply, Error *error);
