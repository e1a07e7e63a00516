/* Answers a GET that has already been repeated, from its target alone and without a worker.
 *
 * Its whole reply is kept in the cache under the target as it was sent, and the number of changes
 * that the names of maps have had. Any upload so leaves all such replies behind. */
#pragma once

#include "api/routes/routes.h"

/* `changes` is the API's `name_changes` from before the map was looked up. */
void url_cache_keep(const Call *call, size_t changes);
