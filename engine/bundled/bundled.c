#include "engine/bundled/bundled.h"

#include "render/support/embed.h"

EMBED(field_map, BUILD_FOLDER "/maps/field.tar")

const BundledMap bundled_maps[] = {{"field", field_map}, {0}};

const BundledMap *bundled_find(const char *name) {
    for (const BundledMap *map = bundled_maps; map->name; map++)
        if (strcmp(map->name, name) == 0)
            return map;
    return NULL;
}
