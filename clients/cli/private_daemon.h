/* A refshotd of the client's own, on loopback. It never outlives the client, even on Ctrl-C. */
#pragma once

#include "render/support/error.h"

#include <stddef.h>

/* There is one at most, started before any other thread. Without `data` its store is a folder that
 * is removed afterwards. */
bool private_daemon_start(const char *data, Error *error);
/* Waits until it listens, and gives its URL. */
bool private_daemon_await(char *url, size_t size, Error *error);

/* Does nothing if there is none. */
void private_daemon_stop(void);
