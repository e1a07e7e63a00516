/* HTTP, on libmicrohttpd. One thread moves bytes; anything that may take time goes to a worker,
 * while its connection is suspended. */
#pragma once

#include "server/settings.h"

typedef struct Http Http;

/* NULL on failure. The socket and the settings stay the caller's, and outlive it. */
Http *http_start(int socket, Api *api, const Settings *settings, Error *error);

/* Takes no more requests, gives those in hand a few seconds to finish, and returns when they have
 * been answered. */
void http_stop(Http *http);
