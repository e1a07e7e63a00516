/* Maps by name: the bundled ones, the files under a folder, and uploads. Any thread may call. */
#pragma once

#include "api/store/uploads.h"
#include "engine/map/map.h"

typedef struct MapRegistry MapRegistry;

/* The store outlives it, and `folder` and `root` may be NULL: see map_load_file. NULL on failure.
 */
MapRegistry *registry_open(Store *store, const char *folder, const char *root, size_t cache_budget,
                           Error *error);
void registry_close(MapRegistry *registry);
size_t registry_bytes(MapRegistry *registry);
size_t registry_loads(MapRegistry *registry);

/* "bundled", "folder" or "upload": where a map of that name comes from, if there is one. */
const char *registry_source_of(const MapRegistry *registry, const char *name);

bool registry_is_upload(const MapRegistry *registry, const char *name);

/* The hash of the map that has the name, or "" if the name can never mean another. It is `map`'s,
 * unless that is NULL. False if finding out could take time. */
bool registry_glance(MapRegistry *registry, const char *name, const Map *map, Hash *hash);

/* A reference; NULL on failure. */
Map *registry_get(MapRegistry *registry, const char *name, Error *error);

/* Loads the content, and keeps it only if that works. Returns a reference, or NULL. */
Map *registry_put(MapRegistry *registry, const char *name, const Spool *content, UploadGuard guard,
                  bool *is_new, Error *error);
bool registry_delete(MapRegistry *registry, const char *name, UploadGuard guard, Error *error);

/* An array with each map's name and source; NULL on failure. */
json_t *registry_list(MapRegistry *registry, Error *error);
