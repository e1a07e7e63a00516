/* Uploaded maps, in SQLite. A change is on the disk before its call returns. Any thread may call.
 *
 * Content is kept by its hash, for good; a name points to one hash at a time. */
#pragma once

#include "engine/input/encoding.h"
#include "engine/input/json.h"

typedef struct Store Store;

/* Makes the folder and the database if need be. NULL on failure. */
Store *store_open(const char *folder, Error *error);
void store_close(Store *store);

/* A NULL name keeps the content alone. `is_new` says whether the name, or else the content, was. */
bool store_put(Store *store, const char *name, const Hash *hash, const char *kind, Bytes content,
               bool *is_new, Error *error);

/* Each fails with ERROR_NOT_FOUND if there is no such thing. */
bool store_delete(Store *store, const char *name, Error *error);
bool store_find(Store *store, const char *name, Hash *hash, Error *error);
bool store_read(Store *store, const char *hash, Buffer *content, Error *error);

/* Appends {"name", "source", "kind", "hash"} for each name, in order. */
bool store_list(Store *store, json_t *maps, Error *error);
