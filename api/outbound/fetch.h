/* Requests that the daemon makes itself.
 *
 * libcurl and all that it needs take longer to load than the rest of the daemon, which mostly has
 * no use for them. So it is loaded when it is first wanted. */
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
    const atomic_bool *stop; /* gives up once this is set; may be NULL */
} Fetch;

bool fetch_prepare(Error *error);

/* After that. Appends the reply's body, and returns its status; 0, with an error, if there was
 * none. */
int fetch(const Fetch *request, Buffer *reply, Error *error);
