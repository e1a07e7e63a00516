/* What the commands that look into a map share: a daemon, the map, and routes about it. */
#pragma once

#include "clients/cli/server.h"

typedef struct {
    const Invocation *call;
    Server *server;
    json_t *map; /* its description */
} Session;

/* Sends the command's first word if that is a file, runs `work` and closes. */
Outcome session_run(const Invocation *call, bool (*work)(Session *session));

/* GETs a route, which has a question mark, for the map. It adds the flags of those names that are
 * given, and appends the reply. */
bool session_get(const Session *session, const char *route, const char *flags, Buffer *reply);
/* NULL on failure. */
json_t *session_json(const Session *session, const char *route, const char *flags);

/* Such as "PSMT4 256x128@14000", or without a size "PSMCT32@0". */
typedef struct {
    char text[64];
} Cell;

Cell buffer_cell(const json_t *buffer);
/* "x,y WxH" from [x, y, width, height]; a hyphen for null. */
Cell rect_cell(const json_t *rect);
