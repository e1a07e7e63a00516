/* refshot-import turns one model file into tables, and exits. So it frees nothing, and any failure
 * ends it on the spot.
 *
 * Assimp reads the geometry: meshes, skins and morph targets. For glTF, what Assimp would lose or
 * compute inexactly (node transforms, key shapes, UV transforms, cameras) comes from the JSON. */
#pragma once

#include "engine/input/json.h"
#include "engine/model/model.h"

#include <assimp/scene.h>

/* host.c: the daemon's side of things. */

__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);
__attribute__((format(printf, 1, 2))) void warn(const char *format, ...);

static inline void need_memory(bool allocated) {
    if (!allocated)
        fail("the model needs more memory than the importer may use");
}

void *allocate(size_t count, size_t item_size);

/* If the daemon cannot supply the file, this is false and `content` holds the reason. */
bool request_file(const char *name, Buffer *content);

/* assimp.c */

/* Lets Assimp open `content` by this name. */
void offer_file(const char *name, Bytes content);
const struct aiScene *assimp_import(const char *name);

/* tables.c: filling the model. */

uint32_t add_text(Model *model, const char *text);
/* Returns its number. One with no content is a path, and is listed once. */
int32_t add_picture(Model *model, const char *name, Bytes content);

/* A material, and what is baked into the vertices of its meshes. */
typedef struct {
    Material material;
    float color[4];
    bool is_linear; /* that colour and the vertices' are linear light, not sRGB */
    unsigned uv_set;
    float uv_matrix[2][3];
} Look;

Look default_look(void);

/* Adds every node, a parent before its children, under Assimp's name for it; then every mesh. */
void add_geometry(Model *model, const struct aiScene *scene, const Look *looks);

/* Each fills a zeroed model. */
void import_obj(Model *model, Bytes content);
void import_gltf(Model *model, Bytes content);
