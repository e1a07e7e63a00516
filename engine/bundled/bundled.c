#include "engine/bundled/bundled.h"

#include "render/support/embed.h"

EMBED(field_map, BUILD_FOLDER "/maps/field.tar")
EMBED(town_map, BUILD_FOLDER "/maps/town.tar")
EMBED(dungeon_map, BUILD_FOLDER "/maps/dungeon.tar")
EMBED(cutscene_map, BUILD_FOLDER "/maps/cutscene.tar")
EMBED(rooms_map, BUILD_FOLDER "/maps/rooms.tar")
EMBED(lighthouse_map, BUILD_FOLDER "/maps/lighthouse.gs")

const BundledMap bundled_maps[] = {{"field", field_map},
                                   {"town", town_map},
                                   {"dungeon", dungeon_map},
                                   {"cutscene", cutscene_map},
                                   {"rooms", rooms_map},
                                   {"lighthouse", lighthouse_map},
                                   {0}};

const BundledMap *bundled_find(const char *name) {
    for (const BundledMap *map = bundled_maps; map->name; map++)
        if (strcmp(map->name, name) == 0)
            return map;
    return NULL;
}
