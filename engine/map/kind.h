/* What a kind of map provides, and what it is given. Only the kinds and map.c include this. */
#pragma once

#include "engine/input/field.h"
#include "engine/input/importer.h"
#include "engine/input/json_stream.h"
#include "engine/map/map.h"

/* The map that is being loaded, and where it comes from. */
typedef struct {
    Map *map;
    Files *files;
    const File *file;    /* the map's own */
    const Spool *stream; /* the same, and all that a format that is streamed may use */
    Importer *pictures;  /* for the formats that it decodes */
    const JsonStream
        *frames; /* of JSON: those that the document has been emptied of; may be NULL */
} Source;

/* How a kind draws: with a list of its own making. */
typedef struct {
    /* Runs with floats rounding toward zero. Sets the list's `failed` if memory or the view's time
     * runs out. */
    void (*build)(const Map *map, const View *view, DrawList *list);
    /* NULL if no frame samples the one before. */
    bool (*needs_previous)(const Map *map, const View *view);
} ListBuilder;

/* Or in the GS's local memory. */
typedef struct {
    /* The frame goes on from the memory that the step before `first_step` left. */
    void (*fill_frame)(const Map *map, const View *view, MemoryFrame *frame);
    /* NULL if that is always the view's own. */
    int (*first_step)(const Map *map, const View *view);
} MemoryPlayer;

/* For a kind that has rows of its own among the shot fields. */
typedef struct {
    /* Those of the plain forms are in `values` already; it checks and adds any others. If they pick
     * out a part of the map, with objects and warnings of its own, it returns that (see
     * map_create_part), and otherwise NULL. */
    Map *(*read)(Map *map, const Field *fields, json_t *values);
    /* An object whose members are added to the map's description, or replace its usual ones. May be
     * NULL. */
    json_t *(*describe)(const Map *map);
    /* Likewise, but not repeated with each shot. May be NULL. */
    json_t *(*summarize)(const Map *map);
    /* A string about the view, or NULL. May be NULL. */
    json_t *(*warning)(const Map *map, const View *view);
} OwnFields;

typedef struct {
    const char *name;
    size_t size; /* of the kind's own struct, which starts with a Map and is handed over zeroed */
    /* Frees what loading made, even if it failed. */
    void (*free)(Map *map);
    /* May be NULL. Checks what map.c cannot from the map's info, and fills in any of the size and
     * aspect that depend on more than that. */
    bool (*check_view)(const Map *map, View *view, Error *error);
    const ListBuilder *builder; /* one of these two */
    const MemoryPlayer *player;
    const OwnFields *own_fields; /* may be NULL */
} MapKind;

/* A way of writing a kind down. formats.c lists them. */
typedef struct {
    const MapKind *kind;
    /* Reports failure through the document's reader. The file's content does not outlive the call.
     */
    void (*load)(const Source *source, const Field *document);

    /* JSON names its kind. Any other format has these, and its document is left out. */
    bool (*recognise)(Bytes content); /* a whole file, or its start */
    bool is_guess;                    /* it has no signature, so every format with one goes first */
    const char *endings;              /* parted by spaces; they only help to list a folder */
    const char *member; /* in place of `recognise`: it is an archive that has this file */
    bool is_streamed;   /* it names no other file, and may be larger than memory */
} MapFormat;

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
bool map_check_texture_bytes(size_t bytes, Error *error);

/* Accepts a NULL image. The name is only for reports, so it is no failure if memory runs out. */
void map_name_texture(Map *map, const Image *image, const char *name);

/* Lists an object, and returns the map's copy of its name. */
const char *map_add_object(Map *map, const Field *field, uint32_t id, const char *name);
void map_add_layer(Map *map, const Field *field, const char *name, int priority);

__attribute__((format(printf, 2, 3))) void map_warn(Map *map, const char *format, ...);
