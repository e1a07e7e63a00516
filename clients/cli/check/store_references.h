#pragma once

#include "clients/cli/server.h"

/* A run of the build that --build, or else the CI, names in the project, which may be NULL; 0 on
 * failure. */
json_int_t find_build(const Invocation *call, Server *server, const char *project);
