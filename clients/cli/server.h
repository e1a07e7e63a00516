/* The daemon that the client talks to. Any number of threads may make requests at once. */
#pragma once

#include "clients/cli/command.h"
#include "engine/input/spool.h"

typedef struct Server Server;

/* The one that --server names, or else a private one. With `keeps`, a private daemon must have been
 * given --data, as what it is told has to last. NULL on failure. */
Server *server_open(const Invocation *call, bool keeps);
void server_close(Server *server);

/* Its URL, without any password; NULL if it is private. */
const char *server_address(const Server *server);

/* The files that have been sent, by the daemon's names for them. Only changed by the first thread.
 */
json_t *server_sources(Server *server);

/* Where those may find their files, if not in their own folders: --root, or what is set. */
const char *server_root(const Server *server);
void server_set_root(Server *server, const char *root);

/* Whether no other request would fare better: the daemon cannot be reached, or used, for now. */
static inline bool server_is_unusable(const Error *error) {
    return error_is_passing(error->code) || error->code == ERROR_NO_TOKEN ||
           error->code == ERROR_READ_ONLY_TOKEN || error->code == ERROR_FOREIGN_REQUEST;
}

/* Appends the reply's body. A refusal becomes an error with the daemon's own code and words.
 *
 * With a `map`, the request is safe to repeat, and unless the server `keeps`, a proxy may send it
 * to whichever daemon it has for that map. */
bool server_request_via(Server *server, const char *map, const char *method, const char *path,
                        Bytes body, Buffer *reply, Error *error);
/* The same, for a body of any size. */
bool server_send(Server *server, const char *map, const char *method, const char *path,
                 const Spool *content, Buffer *reply, Error *error);

static inline bool server_request(Server *server, const char *method, const char *path, Bytes body,
                                  Buffer *reply, Error *error) {
    return server_request_via(server, NULL, method, path, body, reply, error);
}

/* Takes `body`, which may be NULL. */
bool server_encode(json_t *body, Buffer *text, Error *error);

/* A request in JSON. It takes `body`, which may be NULL. NULL on failure. */
json_t *server_call(Server *server, const char *method, const char *path, json_t *body,
                    Error *error);
