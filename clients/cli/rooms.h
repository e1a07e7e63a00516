/* What the client says about a map of tile rooms. */
#pragma once

#include "clients/cli/server.h"

/* Whether any flag chooses a room, or a state of the game. */
bool room_is_chosen(const Invocation *call);

/* Takes a map's description, and returns it with the chosen room's objects and warnings in place of
 * its own. NULL on failure. */
json_t *room_describe(Server *server, const Invocation *call, json_t *map);

void room_print(const json_t *map);
