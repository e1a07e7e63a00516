#include "engine/bundled/bundled.h"

const BundledMap bundled_maps[] = {{0}};

const BundledMap *bundled_find(const char *name) {
    for (const BundledMap *map = bundled_maps; map->name; map++)
        if (strcmp(map->name, name) == 0)
            return map;
    return NULL;
}
