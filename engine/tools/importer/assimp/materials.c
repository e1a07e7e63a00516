#include "engine/tools/importer/assimp/assimp.h"

#include <assimp/material.h>
#include <stdlib.h>

static const char *last_part(const char *path) {
    for (const char *slash; (slash = strpbrk(path, "/\\"));)
        path = slash + 1;
    return path;
}

/* A name is "*N" for the nth embedded texture, or else may be the file name that one had. */
static int32_t picture_named(const Assimp *a, const char *name) {
    const unsigned long number = name[0] == '*' ? strtoul(name + 1, NULL, 10) : ULONG_MAX;
    for (unsigned i = 0; i < a->scene->mNumTextures; i++) {
        const struct aiTexture *texture = a->scene->mTextures[i];
        if (texture->mHeight ||
            (i != number && strcmp(last_part(texture->mFilename.data), last_part(name)) != 0))
            continue;
        if (!a->embedded[i])
            a->embedded[i] =
                1 + add_embedded_picture(a->b, name,
                                         (Bytes){(uint8_t *)texture->pcData, texture->mWidth});
        return a->embedded[i] - 1;
    }
    return add_picture_file(a->b, "", name);
}

static WrapMode wrap_of(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Wrap     ? WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                             : WRAP_CLAMP;
}

/* False if the material has none of that type. */
static bool read_texture(const Assimp *a, const struct aiMaterial *material,
                         enum aiTextureType type, Coat *coat) {
    struct aiString name;
    enum aiTextureMapMode modes[3] = {0};
    if (aiGetMaterialTexture(material, type, 0, &name, NULL, &coat->uv_set, NULL, NULL, modes,
                             NULL) != aiReturn_SUCCESS ||
        !name.length)
        return false;
    float transform[5] = {0, 0, 1, 1, 0}; /* an offset, a scale and a rotation */
    aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(type, 0), transform, &(unsigned){5});
    coat_set_upward_uvs(coat, transform + 2, transform);
    coat->material.picture = picture_named(a, name.data);
    for (int i = 0; i < 2; i++)
        coat->material.wrap[i] = wrap_of(modes[i]);
    if (transform[4] != 0)
        leave_out("textures' rotation");
    if (aiGetMaterialTextureCount(material, type) > 1)
        leave_out("further layers of texture");
    return true;
}

static Vec color_of(const struct aiMaterial *material, const char *key, unsigned type,
                    unsigned index, Vec otherwise) {
    struct aiColor4D color;
    return aiGetMaterialColor(material, key, type, index, &color) == aiReturn_SUCCESS
               ? (Vec){color.r, color.g, color.b, 1}
               : otherwise;
}

/* Exporters disagree on whether 0 is clear or opaque, and nobody exports what is not to be seen. */
static void read_opacity(const Assimp *a, const struct aiMaterial *material, Coat *base) {
    float opacity = 1;
    aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &opacity, NULL);
    Coat map = *base;
    const bool has_map = read_texture(a, material, aiTextureType_OPACITY, &map);
    if (opacity <= 0 && !has_map)
        warn("a material with an opacity of 0 is drawn opaque");
    base->color[3] = opacity > 0 ? opacity : 1;
    if (base->material.picture == NO_ROW) {
        *base = (Coat){map.material, .color = base->color, .uv_set = map.uv_set};
        memcpy(base->uv_matrix, map.uv_matrix, sizeof map.uv_matrix);
        base->material.picture = NO_ROW;
    }
    base->material.alpha_mode = base->color[3] < 1 ? ALPHA_BLEND : ALPHA_BY_TEXTURE;
    if (map.material.picture != base->material.picture) {
        base->material.opacity_picture = map.material.picture;
        base->material.opacity_may_be_grey = true;
    }
}

static void name_undrawn_maps(const struct aiMaterial *material) {
    static const struct {
        enum aiTextureType type;
        const char *name;
    } maps[] = {{aiTextureType_NORMALS, "normal maps"},
                {aiTextureType_HEIGHT, "bump maps"},
                {aiTextureType_SPECULAR, "specular maps"},
                {aiTextureType_LIGHTMAP, "light maps"},
                {aiTextureType_REFLECTION, "reflection maps"}};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        if (aiGetMaterialTextureCount(material, maps[i].type))
            leave_out("%s", maps[i].name);
}

/* As in an OBJ, a texture takes the place of its colour. */
static Look look_of(const Assimp *a, const struct aiMaterial *material) {
    Look look = default_look();
    if (!read_texture(a, material, aiTextureType_DIFFUSE, &look.base) &&
        !read_texture(a, material, aiTextureType_BASE_COLOR, &look.base))
        look.base.color = color_of(material, AI_MATKEY_COLOR_DIFFUSE, look.base.color);
    if (!read_texture(a, material, aiTextureType_EMISSIVE, &look.glow))
        look.glow.color = color_of(material, AI_MATKEY_COLOR_EMISSIVE, (Vec){0});
    else if (look.glow.material.picture != NO_ROW)
        look.glow.color = (Vec){1, 1, 1, 1};
    int shading = 0;
    aiGetMaterialIntegerArray(material, AI_MATKEY_SHADING_MODEL, &shading, NULL);
    /* An unlit COLLADA material has its colour as emission. */
    if (shading == aiShadingMode_NoShading && look_glows(&look)) {
        look.base = look.glow;
        look.glow.color = (Vec){0};
    }
    look.base.material.lit = shading != aiShadingMode_NoShading;
    read_opacity(a, material, &look.base);
    name_undrawn_maps(material);
    return look;
}

const Look *assimp_look(const Assimp *a, unsigned material) {
    if (material >= a->scene->mNumMaterials)
        fail("a mesh names material %u, and there are only %u", material, a->scene->mNumMaterials);
    Look *look = &a->looks[material];
    if (look->base.color[3] == 0) {
        *look = look_of(a, a->scene->mMaterials[material]);
        add_look(a->b, look);
    }
    return look;
}
