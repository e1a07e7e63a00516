/* Uploads on their way between the store and the cache. Each gives a reference, or NULL. */
#pragma once

#include "api/cache/map_cache.h"
#include "api/store/uploads.h"

Map *uploaded_map_get(Store *store, MapCache *cache, const char *hash, Error *error);

/* Only content that loads is kept. The upload's kind is filled in. */
Map *uploaded_map_add(Store *store, MapCache *cache, Upload upload, const Spool *content,
                      UploadGuard guard, bool *is_new, Error *error);
