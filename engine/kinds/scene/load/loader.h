/* What the parts of the scene loader share. Failures go to the fields' reader. */
#pragma once

#include "engine/kinds/scene/load.h"
#include "engine/map/texture.h"

/* The `model` that names the map's own file. */
#define OWN_FILE "@self"

typedef struct {
    Scene *scene;
    const Source *source;
    TextureSet textures;
    json_t *layers;  /* each name's number */
    json_t *meshes;  /* each declared mesh's number among the assets */
    json_t *models;  /* likewise, by path */
    json_t *objects; /* by name: the numbers of the objects that have it */
    int last_step;   /* the last at which anything is known to happen */
    size_t triangles, parts;
} Loader;

/* values.c */

typedef enum { TRACK_NUMBER, TRACK_PAIR, TRACK_VECTOR, TRACK_SCALE, TRACK_COLOR } TrackType;

Track read_track(Loader *loader, const Field *parent, const char *key, TrackType type,
                 Vec otherwise);
void read_layers(Loader *loader, const Field *layers);
/* A field that gives a layer's name or a priority. */
uint32_t read_layer(Loader *loader, const Field *parent, const char *key, uint32_t otherwise);
uint32_t layer_named(const Loader *loader, const char *name);
/* False turns the fog off. `required_keys` are "near far", and any that the caller reads. */
FogSetting read_fog(const Field *field, const char *required_keys);

/* assets.c: each gives NULL on failure. */

void read_meshes(Loader *loader, const Field *meshes);
/* A declared mesh's name, or a mesh. */
Asset *read_mesh(Loader *loader, const Field *field);
Asset *read_model(Loader *loader, const Field *field);

/* weld.c */

void weld_asset(Loader *loader, const Field *field, Asset *asset);

/* objects.c, cameras.c and cues.c */

void read_objects(Loader *loader, const Field *objects);
void read_cameras(Loader *loader, const Field *document);
void read_script(Loader *loader, const Field *document);

/* outline.c */

void outline_scene(Scene *scene, json_t *document);
