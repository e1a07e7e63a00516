/* A glTF document and its buffers. */
#pragma once

#include "engine/importer/importer.h"

typedef struct {
    json_t *json;
    Bytes *buffers;
    int32_t *rows; /* by node of the document: its number in the model, or NO_ROW */
} Gltf;

/* Reads a .gltf or .glb file, and fetches its buffers. */
void gltf_open(Gltf *gltf, Bytes content);

/* The member of a top-level array that `index` names; NULL if `index` is. Fails if there is none.
 */
json_t *gltf_item(const Gltf *gltf, const char *array, const json_t *index);

/* A number of an object, or `otherwise`. */
double gltf_number(const json_t *object, const char *key, double otherwise);
/* A whole number that is not negative, or 0. */
size_t gltf_size(const json_t *object, const char *key);
/* Copies an array of numbers, if the object has one of that length. */
bool gltf_floats(const json_t *object, const char *key, size_t count, float *out);
json_t *gltf_extension(const json_t *object, const char *name);

/* A data: URI's content; or else nothing, and in `path` the file that the URI names. */
Bytes gltf_uri(const char *uri, const char **path);
Bytes gltf_view(const Gltf *gltf, const json_t *index);

/* Appends an accessor's components, as floats, and returns where they are. */
Slice gltf_add_numbers(const Gltf *gltf, const json_t *index, Model *model);

Look gltf_look(const Gltf *gltf, Model *model, const json_t *material);

/* Once the model has its nodes: their names and transforms, cameras and animations. */
void gltf_add_motion(Gltf *gltf, Model *model);
