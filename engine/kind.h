/* What a kind of map provides, and what it is given. Only the kinds and map.c include this. */
#pragma once

#include "engine/input/field.h"
#include "engine/map.h"

/* The map that is being loaded, and where it comes from. */
typedef struct {
    Map *map;
    Files *files;
    const File *file; /* the map's own */
} Source;

typedef struct {
    const char *name;
    size_t size; /* of the kind's own struct, which starts with a Map and is handed over zeroed */
    /* Reports failure through the document's reader. */
    void (*load)(const Source *source, const Field *document);
    /* Frees what `load` made, even if it failed. */
    void (*free)(Map *map);
    /* May be NULL. What map.c can check from the map's info, it has. */
    bool (*check_view)(const Map *map, const View *view, Error *error);
    bool (*needs_previous)(const Map *map, const View *view);
    /* Runs with floats rounding toward zero. Sets the list's `failed` if memory or the view's time
     * runs out. */
    void (*build)(const Map *map, const View *view, DrawList *list);
} MapKind;

struct Map {
    const MapKind *kind;
    atomic_int references;
    MapInfo info;
    Arena arena;
    ARRAY(Image *) images;
    size_t texture_bytes;
    Stamps stamps;
};

extern const MapKind draw_kind, scene_kind;

/* The keys that every JSON map may have, which map.c has read. */
#define MAP_COMMON_KEYS "version width height aspect rate"

/* Zeroed memory that lasts as long as the map. Failure is reported at the field. */
void *map_alloc(Map *map, const Field *field, size_t count, size_t item_size);
/* Never NULL. */
const char *map_string(Map *map, const Field *field, const char *text);

/* Hands the image, which may be NULL after a failure, to the map; NULL on failure. */
const Image *map_keep_image(Map *map, Image *image, Error *error);

/* Lists an object, and returns the map's copy of its name. */
const char *map_add_object(Map *map, const Field *field, uint32_t id, const char *name);
void map_add_layer(Map *map, const Field *field, const char *name, int priority);

__attribute__((format(printf, 2, 3))) void map_warn(Map *map, const char *format, ...);
