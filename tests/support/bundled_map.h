/* Loading a bundled map by its name. */
#pragma once

#include "engine/bundled/bundled.h"
#include "engine/map/map.h"

static inline Map *bundled_load(const char *name, Error *error) {
    const BundledMap *bundled = bundled_find(name);
    if (bundled)
        return map_load_bytes(bundled->archive(), error);
    error_set(error, ERROR_NOT_FOUND, "no map called %s is bundled", name);
    return NULL;
}
