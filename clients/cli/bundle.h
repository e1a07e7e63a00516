/* Sending a map that is a local file. */
#pragma once

#include "clients/cli/server.h"

/* Uploads the file, with those that it names, unless the daemon has them. Gives the daemon's
 * description of it, whose `hash` names it, and prints its warnings. NULL on failure. */
json_t *bundle_send(Server *server, const char *path, Error *error);

/* The same for a local file, or else for a name that the daemon knows. */
json_t *describe_map(Server *server, const char *file_or_name, Error *error);
/* Likewise, but it prints nothing. */
json_t *describe_map_quietly(Server *server, const char *file_or_name, Error *error);

bool is_file(const char *path);

/* On standard error. The array may be NULL. */
void print_warnings(const char *path, const json_t *warnings);

/* What the daemon warns of at that step with no animation chosen, beyond the warnings in the map's
 * description. May be NULL. */
json_t *warnings_of_step(Server *server, const json_t *map, const char *step);

/* What bundle_send does, without the warnings. Behind a proxy it goes to the daemon that has the
 * map `beside`, unless that is NULL. Any thread may call it. */
json_t *bundle_upload(Server *server, const char *path, const char *beside, Error *error);
