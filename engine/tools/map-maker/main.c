/* map-maker NAME FILE: writes a bundled map as a tar of its document and its pictures, or as a
 * dump.
 *
 * The bytes of a scene and the texels of its textures are the same with every compiler and CPU:
 * noise comes from integer hashes, and arithmetic only from operations that IEEE 754 fixes. */
#include "engine/tools/map-maker/maps.h"

#include <stdio.h>

static const struct {
    const char *name;
    void (*make)(Stage *stage);
} maps[] = {{"field", make_field},
            {"town", make_town},
            {"dungeon", make_dungeon},
            {"cutscene", make_cutscene}};

static void make_scene(const char *name, Buffer *tar) {
    size_t i = 0;
    while (i < COUNT_OF(maps) && strcmp(maps[i].name, name) != 0)
        i++;
    require(i < COUNT_OF(maps), "there is no map of that name");
    Stage stage = stage_create();
    maps[i].make(&stage);
    stage_finish(&stage, tar);
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: map-maker NAME FILE");
    Buffer map = {0};
    if (strcmp(argv[1], "rooms") == 0)
        make_tile_rooms(&map);
    else if (strcmp(argv[1], "lighthouse") == 0)
        make_game(&map);
    else
        make_scene(argv[1], &map);
    require(!map.failed, "out of memory");
    FILE *file = fopen(argv[2], "wb");
    require(file, "cannot create the file");
    bool is_written = fwrite(map.data, 1, map.size, file) == map.size;
    require(fclose(file) == 0 && is_written, "cannot write the file");
    buffer_free(&map);
    return 0;
}
