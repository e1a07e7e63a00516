/* What a kind of map provides, and what it is given. Only the kinds and map.c include this. */
#pragma once

#include "engine/input/field.h"
#include "engine/input/importer.h"
#include "engine/map/map.h"

/* The map that is being loaded, and where it comes from. */
typedef struct {
    Map *map;
    Files *files;
    const File *file;   /* the map's own */
    Importer *pictures; /* for the formats that it decodes */
} Source;

typedef struct {
    const char *name;
    size_t size; /* of the kind's own struct, which starts with a Map and is handed over zeroed */
    /* Reports failure through the document's reader. NULL if the kind is never JSON. */
    void (*load)(const Source *source, const Field *document);
    /* Frees what `load` made, even if it failed. */
    void (*free)(Map *map);
    /* May be NULL. What map.c can check from the map's info, it has. */
    bool (*check_view)(const Map *map, const View *view, Error *error);
    bool (*needs_previous)(const Map *map, const View *view);
    /* Runs with floats rounding toward zero. Sets the list's `failed` if memory or the view's time
     * runs out. */
    void (*build)(const Map *map, const View *view, DrawList *list);

    /* The rest may be NULL. These three are for a kind whose files are not JSON. */
    const char *endings; /* parted by spaces; they only help to list a folder */
    /* Given a whole file, or its first 64 KiB. It is asked before any other format is tried, so
     * that a compressed file need not be taken for an archive. */
    bool (*claims)(Bytes content);
    /* As `load`, with a document that is left out. The file's content does not outlive the call. */
    void (*load_file)(const Source *source, const Field *document);

    /* Shot fields of the kind's own, parted by spaces. */
    const char *own_fields;
    /* Checks those among a shot's fields, and sets them in `own`, spelt in one way. A query's value
     * is a string, unless it is plain decimal digits. If the fields pick out a part of the map,
     * with objects and warnings of its own, returns that (see map_create_part); otherwise NULL. */
    Map *(*read_own_fields)(Map *map, const Field *fields, json_t *own);
    /* An object whose members are added to the map's description, or replace its usual ones. */
    json_t *(*describe)(const Map *map);

    /* Fills in any of the view's size and aspect that depend on more than the map's info. */
    void (*default_view)(const Map *map, View *view);

    /* For a kind that draws in the GS's local memory, in place of `build` and `needs_previous`. The
     * frame goes on from the memory that the step before `first_step` left. */
    void (*fill_frame)(const Map *map, const View *view, MemoryFrame *frame);
    int (*first_step)(const Map *map, const View *view);
} MapKind;

struct Map {
    const MapKind *kind;
    atomic_int references;
    MapInfo info;
    Arena arena;
    ARRAY(Image *) images;
    size_t texture_bytes;
    Stamps stamps;
    Map *whole; /* a reference, if this is a part of it */
};

extern const MapKind draw_kind, dump_kind, room_kind, scene_kind;
/* Ends with NULL. */
extern const MapKind *const map_kinds[];

/* An empty map of one step and no size. Failure is reported at the field, and may give NULL. */
Map *map_create(const MapKind *kind, const Field *field);
/* Likewise, with the kind, hash, size and steps of the whole, which it keeps alive. */
Map *map_create_part(Map *whole, const Field *field);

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
