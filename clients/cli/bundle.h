/* Sending a map that is a local file. */
#pragma once

#include "clients/cli/server.h"

/* Appends the file; or if it names others, a tar of them all. Equal files give equal bytes. */
bool bundle_pack(const char *path, Buffer *out, Error *error);

/* Uploads the bundle unless the daemon has it. Gives the daemon's description of it, whose `hash`
 * names it, and prints its warnings. NULL on failure. */
json_t *bundle_send(Server *server, const char *path, Error *error);

/* The same for a local file, or else for a name that the daemon knows. */
json_t *describe_map(Server *server, const char *file_or_name, Error *error);

bool is_file(const char *path);

/* Those of a map's description, which may be NULL, on standard error. */
void print_warnings(const char *path, const json_t *map);

/* What bundle_send does, without the warnings. Any thread may call it. */
json_t *bundle_upload(Server *server, const char *path, Error *error);
