/* A glTF 2 document that is being read. */
#pragma once

#include "engine/input/field.h"
#include "engine/tools/importer/mesh.h"

typedef enum {
    GLTF_ACCESSORS,
    GLTF_ANIMATIONS,
    GLTF_BUFFERS,
    GLTF_VIEWS,
    GLTF_CAMERAS,
    GLTF_IMAGES,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_LISTS
} GltfList;

/* What has been made of one item of a list. Each is read when it is first used, and only then. */
typedef struct {
    bool is_made;
    union {
        Bytes bytes;      /* of a buffer or a view */
        Slice rows;       /* an accessor's `numbers`, or a skin's `bones` */
        int32_t row;      /* of a node, or of an image's picture */
        const Look *look; /* of a material */
    };
} Made;

typedef struct {
    Builder *b;
    Field root, lists[GLTF_LISTS];
    Made *made[GLTF_LISTS];
    json_t *mesh_lists; /* by mesh and skin */
    Bytes binary;       /* a GLB's own buffer */
} Gltf;

/* fields.c: what the model's structure rests on fails if it is wrong, naming its place. */

/* Fails if a getter of field.h has. */
void gltf_check(const Field *any);
#define gltf_fail(parent, key, ...) (field_fail(parent, key, __VA_ARGS__), gltf_stop(parent))
_Noreturn void gltf_stop(const Field *any);
#define gltf_warn(parent, key, ...) (field_fail(parent, key, __VA_ARGS__), gltf_go_on(parent))
void gltf_go_on(const Field *any);

size_t gltf_length(const Field *parent, const char *key);
size_t gltf_size(const Field *parent, const char *key, size_t otherwise);
/* The item whose number the field has; left out if that is. */
Field gltf_item(const Gltf *g, GltfList list, const Field *parent, const char *key);
/* The same where it may not be left out. */
Field gltf_needed_item(const Gltf *g, GltfList list, const Field *parent, const char *key);

/* An item that is left out has a place too, before the first. */
static inline Made *gltf_made(const Gltf *g, GltfList list, const Field *item) {
    return &g->made[list][item->json ? item->index + 1 : 0];
}

/* Any other value that is wrong is a warning, and counts as left out. */

float gltf_number(const Field *parent, const char *key, float otherwise);
bool gltf_floats(const Field *parent, const char *key, size_t count, float *out);
Vec gltf_vector(const Field *parent, const char *key, size_t count, Vec otherwise);
bool gltf_flag(const Field *parent, const char *key);
const char *gltf_text(const Field *parent, const char *key);
int gltf_choice(const Field *parent, const char *key, const char *const *names, int otherwise);

/* An object's `extensions`. Any that is not drawn is named. */
Field gltf_extensions(const Field *object);
void gltf_check_extensions(const Gltf *g);

/* data.c */

/* The content of a data: URI; or else nothing, and the name of a file. */
Bytes gltf_uri(const Field *object, const char **name);
Bytes gltf_buffer(const Gltf *g, const Field *buffer);
Bytes gltf_view(const Gltf *g, const Field *view);
/* The part that an object's byteOffset and that size mark out. */
Bytes gltf_part(const Field *object, Bytes whole, uint64_t size);
/* An accessor's count, width and type, without its data. */
Column gltf_form(const Field *accessor);
/* The accessor may be left out. */
Column gltf_column(const Gltf *g, const Field *accessor);

/* meshopt.c: the content of a view that has this extension. */
Bytes gltf_unpack_meshopt(const Gltf *g, const Field *extension);

/* draco.c */

typedef struct DracoMesh DracoMesh;

DracoMesh *gltf_unpack_draco(const Gltf *g, const Field *extension, Corners *corners);
/* The attribute whose id the field has, as floats that the caller frees. */
Column gltf_draco_column(const DracoMesh *mesh, const Field *id, const Field *accessor);

/* materials.c, meshes.c, nodes.c and animations.c */

/* The material may be left out. */
const Look *gltf_look(const Gltf *g, const Field *material);
/* A list for the `meshes` of a node, once every joint has its row. */
Slice gltf_mesh_list(const Gltf *g, const Field *node);
void gltf_add_nodes(const Gltf *g);
void gltf_add_animations(const Gltf *g);
