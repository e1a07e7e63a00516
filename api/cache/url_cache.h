/* Answers a GET that has already been repeated, from its target alone and without a worker.
 *
 * Its whole reply is kept in the cache under the target as it was sent, and the hash of its map. */
#pragma once

#include "api/routes/routes.h"

/* For a reply that was drawn from that map. */
void url_cache_keep(const Call *call, const Map *map);
