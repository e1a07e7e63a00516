#include "engine/importer/importer.h"

#include <assimp/material.h>
#include <stdlib.h>

/* Fetches the material files here, where a missing one can be named, and gives Assimp them as one.
 */
static void add_library(Buffer *libraries, Bytes name) {
    char *path = strndup((const char *)name.data, name.size);
    Buffer content = {0};
    need_memory(path != NULL);
    if (request_file(path, &content)) {
        Bytes text = without_bom(buffer_bytes(&content));
        buffer_append(libraries, text.data, text.size);
        buffer_append(libraries, "\n", 1);
    } else {
        warn("material file %s", (const char *)content.data);
    }
    buffer_free(&content);
    free(path);
}

static Bytes trimmed(const uint8_t *start, const uint8_t *end) {
    while (start < end && *start <= ' ')
        start++;
    while (start < end && end[-1] <= ' ')
        end--;
    return (Bytes){start, (size_t)(end - start)};
}

static void offer_obj(Bytes content) {
    Buffer text = {0}, libraries = {0};
    buffer_printf(&text, "mtllib model.mtl\n");
    buffer_printf(&libraries, "# all of the model's materials\n");
    const uint8_t *end = content.data + content.size;
    for (const uint8_t *start = content.data, *stop; start < end; start = stop + 1) {
        for (stop = start; stop < end && *stop != '\n' && *stop != '\r'; stop++) {
        }
        Bytes line = trimmed(start, stop);
        if (bytes_start_with(line, "mtllib")) {
            add_library(&libraries, trimmed(line.data + strlen("mtllib"), stop));
        } else if (line.size) {
            buffer_append(&text, line.data, line.size);
            buffer_append(&text, "\n", 1);
        }
    }
    need_memory(!text.failed && !libraries.failed);
    offer_file("model.obj", buffer_bytes(&text));
    offer_file("model.mtl", buffer_bytes(&libraries));
}

static Look look_of(Model *model, const struct aiMaterial *material) {
    Look look = default_look();
    struct aiString path;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    struct aiColor4D color;
    /* Exporters leave Kd at any value under a texture, and viewers show the texture as it is. */
    if (aiGetMaterialTexture(material, aiTextureType_DIFFUSE, 0, &path, NULL, NULL, NULL, NULL,
                             modes, NULL) == aiReturn_SUCCESS)
        look.material.picture = add_picture(model, path.data, (Bytes){0});
    else if (aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color) == aiReturn_SUCCESS)
        memcpy(look.color, (float[]){color.r, color.g, color.b}, 3 * sizeof(float));
    for (int i = 0; i < 2; i++)
        look.material.wrap[i] = modes[i] == aiTextureMapMode_Clamp ? WRAP_CLAMP : WRAP_REPEAT;
    aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &look.color[3], NULL);
    if (look.color[3] < 1)
        look.material.alpha_mode = ALPHA_BLEND;
    else if (aiGetMaterialTextureCount(material, aiTextureType_OPACITY))
        look.material.alpha_mode = ALPHA_MASK;
    return look;
}

void import_obj(Model *model, Bytes content) {
    offer_obj(without_bom(content));
    const struct aiScene *scene = assimp_import("model.obj");
    Look *looks = allocate(scene->mNumMaterials, sizeof *looks);
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        looks[i] = look_of(model, scene->mMaterials[i]);
    add_geometry(model, scene, looks);
    free(looks);
}
