/* The frames that are timed. */
#pragma once

#include "engine/map/map.h"
#include "tests/bench/bench.h"

typedef struct {
    char name[64];
    DrawList list;
    Image *texture; /* a synthetic scene's */
    Map *map;       /* any other's */
    View view;
} Scene;

/* The models follow these. */
enum { SCENE_96, SCENE_4704, SCENE_38400, SCENE_BLENDED, SCENE_FIELD, SCENE_BUILT_IN_COUNT };

int scene_count(const Settings *settings);
void scene_name(const Settings *settings, int number, char name[64]);

/* `view` is for maps and models. Free the scene even if this fails. */
bool scene_make(Scene *scene, const Settings *settings, int number, View view, Error *error);
/* Builds a map's list again, as a request would. */
bool scene_build(const Scene *scene, Pool *pool, DrawList *out, Error *error);
void scene_free(Scene *scene);

size_t scene_primitive_count(const Scene *scene);
