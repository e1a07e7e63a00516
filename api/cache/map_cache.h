/* Loaded maps, within a budget; the least recently used go first. Any thread may call. */
#pragma once

#include "engine/map/map.h"

typedef struct MapCache MapCache;

MapCache *map_cache_create(size_t budget);
void map_cache_destroy(MapCache *cache);
/* Leaves out the few maps that are kept although each is larger than the whole cache. */
size_t map_cache_bytes(MapCache *cache);
/* How often it has had to load a map. */
size_t map_cache_loads(MapCache *cache);

typedef Map *MapLoader(const char *key, void *context, Error *error);

/* A reference to the key's map, loaded if it is not held or its files have changed; NULL on
 * failure. Threads that want the same key wait for one load. */
Map *map_cache_get(MapCache *cache, const char *key, MapLoader *load, void *context, Error *error);
