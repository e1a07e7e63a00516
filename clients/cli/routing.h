/* Requests about one map. Behind a proxy they go to the daemon that the map hashes to, and that one
 * is sent the map again if it lacks it. */
#pragma once

#include "clients/cli/server.h"

/* As server_request and server_call. `map` is the daemon's name for it, or NULL if it is inline. */
bool routed_request(Server *server, const char *map, const char *method, const char *path,
                    Bytes body, Buffer *reply, Error *error);
json_t *routed_call(Server *server, const char *map, const char *method, const char *path,
                    json_t *body, Error *error);
/* For a request about several, which end with NULL. It goes where the first does. */
bool routed_request_for_all(Server *server, const char *const *maps, const char *method,
                            const char *path, Bytes body, Buffer *reply, Error *error);
/* Likewise; the maps are an array. */
json_t *routed_call_for_all(Server *server, const json_t *maps, const char *method,
                            const char *path, json_t *body, Error *error);
