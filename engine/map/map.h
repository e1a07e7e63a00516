/* A map turns a view into a draw list.
 *
 * Once loaded it never changes, so any number of threads may use it at once. */
#pragma once

#include "engine/gs/memory/frame.h"
#include "engine/input/importer.h"
#include "engine/input/spool.h"
#include "engine/map/view.h"
#include "render/list/drawlist.h"

/* The version of the JSON map formats. A map may state it; one that states a later one is refused.
 */
enum { MAP_FORMAT_VERSION = 1 };

typedef struct {
    uint32_t id;
    const char *name;
} MapObject;

typedef struct {
    const Image *image;
    const char *name;
} MapTexture;

typedef struct Map Map;

/* The JSON values are the map's own, for reading only. */
typedef struct {
    const char *kind;
    Hash hash;
    int width, height;
    double aspect; /* 0 if the map does not say */
    int steps, rate;
    json_t *cameras, *animations, *layers; /* objects, whose keys are the names in order */
    json_t *hideable;                      /* likewise: every object and layer */
    bool is_still;    /* its steps differ only if a view chooses an animation */
    json_t *warnings; /* an array of strings */
    ARRAY(MapObject) objects;
    ARRAY(MapTexture) textures; /* those that have names */
    /* What its author wrote, in brief, so that an edit can be named: {"settings", "objects"}, each
     * an object. May be NULL. */
    json_t *outline;
    char importer[IMPORTER_NAME_SIZE]; /* a library whose version the map depends on, or empty */
    size_t bytes;                      /* roughly, of the memory it holds */
    /* NULL if it has no cameras. Spells out the one that a checked view uses, to within rounding,
     * with the target at the point of interest. False if memory ran out. */
    bool (*find_camera)(const Map *map, const View *view, Camera *camera);
} MapInfo;

static inline const char *map_importer(const MapInfo *info) {
    return info->importer[0] ? info->importer : NULL;
}

/* Each gives a map with one reference, or NULL. Content decides the kind. */
Map *map_load_bytes(Bytes content, Error *error);
/* Likewise, for content whose hash is known. */
Map *map_load_spool(const Spool *content, const Hash *hash, Error *error);
/* `root` may be NULL: see files_enter. */
Map *map_load_file(const char *path, const char *root, Error *error);
Map *map_load_json(json_t *document, Error *error);

/* Whether a file that starts with these bytes may be a map. */
bool map_is_likely(const char *name, Bytes start);

Map *map_retain(Map *map);
/* Whether there is more than one reference to it. */
bool map_is_shared(const Map *map);
/* Accepts NULL. */
void map_release(Map *map);

const MapInfo *map_info(const Map *map);
/* False once a file that the map was loaded from has changed. */
bool map_is_fresh(const Map *map);

/* Checks the view against the map, and fills in its size and aspect. The rest need this done. */
bool map_check_view(const Map *map, View *view, Error *error);

/* The map's own warnings, and any about the view, in a new array. */
json_t *map_warnings(const Map *map, const View *view);

/* Those of its warnings that are of a texture or a material file that could not be used, likewise.
 */
json_t *map_missing_files(const Map *map);

/* Whether the view's frame samples the one before it, or goes on from its local memory. */
bool map_needs_previous(const Map *map, const View *view);

/* Whether it draws in the GS's local memory. */
bool map_has_memory(const Map *map);

/* The earliest step that the view's list has the draws of. */
int map_first_step(const Map *map, const View *view);

/* For a map that has memory: fills an empty frame with what its list is planned from. */
void map_fill_frame(const Map *map, const View *view, MemoryFrame *frame);

/* Fills a zeroed or used list, which borrows from the map. */
bool map_build(const Map *map, const View *view, DrawList *list, Error *error);
