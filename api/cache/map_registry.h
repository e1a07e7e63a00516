/* Maps by name: the bundled ones, the files under a folder, and uploads. Any thread may call. */
#pragma once

#include "api/store/store.h"
#include "engine/map/map.h"

typedef struct Library Library;

/* The store outlives it, and `folder` and `root` may be NULL: see map_load_file. NULL on failure.
 */
Library *library_open(Store *store, const char *folder, const char *root, size_t cache_budget,
                      Error *error);
void library_close(Library *library);
size_t library_bytes(Library *library);
size_t library_loads(Library *library);

/* "bundled", "folder" or "upload": where a map of that name comes from, if there is one. */
const char *library_source_of(const Library *library, const char *name);

/* Whether a change in the folder could make the name mean another map. */
bool library_may_be_file(const Library *library, const char *name);

/* A reference; NULL on failure. */
Map *library_get(Library *library, const char *name, Error *error);

/* Loads the content, and keeps it only if that works. Returns a reference, or NULL. */
Map *library_put(Library *library, const char *name, Bytes content, bool *is_new, Error *error);
bool library_delete(Library *library, const char *name, Error *error);

/* An array with each map's name and source; NULL on failure. */
json_t *library_list(Library *library, Error *error);
