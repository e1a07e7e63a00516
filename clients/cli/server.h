/* The daemon that the client talks to. Any number of threads may make requests at once. */
#pragma once

#include "clients/cli/command.h"

typedef struct Server Server;

/* The one that --server names, or else a private one. With `keeps`, a private daemon must have been
 * given --data, as what it is told has to last. NULL on failure. */
Server *server_open(const Invocation *call, bool keeps);
void server_close(Server *server);

/* Appends the reply's body. A refusal becomes an error with the daemon's own words, and is
 * ERROR_NOT_FOUND for a 404, or ERROR_UNAVAILABLE if the daemon could not be reached. */
bool server_request(Server *server, const char *method, const char *path, Bytes body, Buffer *reply,
                    Error *error);

/* The same in JSON. It takes `body`, which may be NULL. NULL on failure. */
json_t *server_call(Server *server, const char *method, const char *path, json_t *body,
                    Error *error);
