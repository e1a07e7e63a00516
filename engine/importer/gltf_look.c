/* Materials: the base colour, its texture and sampler, the alpha mode and sidedness. */
#include "engine/importer/gltf.h"

#include <stdio.h>

enum {
    NEAREST = 9728,
    NEAREST_MIPMAP_NEAREST = 9984,
    NEAREST_MIPMAP_LINEAR = 9986,
    LINEAR_MIPMAP_LINEAR,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648,
};

static int32_t picture_of(const Gltf *gltf, Model *model, const json_t *index) {
    json_t *image = gltf_item(gltf, "images", index),
           *known = json_object_get(image, "refshot row");
    if (!image || known)
        return known ? (int32_t)json_integer_value(known) : NO_ROW;
    const char *uri = json_string_value(json_object_get(image, "uri")), *path = NULL;
    Bytes content =
        uri ? gltf_uri(uri, &path) : gltf_view(gltf, json_object_get(image, "bufferView"));
    char label[48];
    snprintf(label, sizeof label, "images[%lld]", (long long)json_integer_value(index));
    int32_t row = add_picture(model, path ? path : label, content);
    json_object_set_new(image, "refshot row", json_integer(row));
    return row;
}

static void read_sampler(Material *material, const json_t *sampler) {
    for (int i = 0; i < 2; i++) {
        size_t mode = gltf_size(sampler, i ? "wrapT" : "wrapS");
        material->wrap[i] = mode == CLAMP_TO_EDGE     ? WRAP_CLAMP
                            : mode == MIRRORED_REPEAT ? WRAP_MIRROR
                                                      : WRAP_REPEAT;
    }
    size_t min = json_object_get(sampler, "minFilter") ? gltf_size(sampler, "minFilter")
                                                       : LINEAR_MIPMAP_LINEAR;
    material->filter = gltf_size(sampler, "magFilter") == NEAREST ? FILTER_NEAREST : FILTER_LINEAR;
    material->min_filter =
        min % 2 ? FILTER_LINEAR : FILTER_NEAREST; /* the NEAREST codes are even */
    material->mip = min >= NEAREST_MIPMAP_LINEAR    ? MIP_LINEAR
                    : min >= NEAREST_MIPMAP_NEAREST ? MIP_NEAREST
                                                    : MIP_NONE;
}

static void read_uv_transform(Look *look, const json_t *use) {
    json_t *transform = gltf_extension(use, "KHR_texture_transform");
    size_t set = gltf_size(json_object_get(transform, "texCoord") ? transform : use, "texCoord");
    look->uv_set = set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? (unsigned)set : 0;
    float offset[2] = {0, 0}, scale[2] = {1, 1};
    gltf_floats(transform, "offset", 2, offset);
    gltf_floats(transform, "scale", 2, scale);
    float degrees = (float)gltf_number(transform, "rotation", 0) * 180 / PI_FLOAT;
    Matrix m =
        placement((Vec){offset[0], offset[1]}, (Vec){0, 0, -degrees}, (Vec){scale[0], scale[1]});
    for (int i = 0; i < 2; i++)
        memcpy(look->uv_matrix[i], (float[]){m.columns[0][i], m.columns[1][i], m.columns[3][i]},
               sizeof look->uv_matrix[i]);
}

Look gltf_look(const Gltf *gltf, Model *model, const json_t *material) {
    Look look = default_look();
    look.is_linear = true;
    json_t *older = gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
    json_t *pbr = older ? older : json_object_get(material, "pbrMetallicRoughness");
    gltf_floats(pbr, older ? "diffuseFactor" : "baseColorFactor", 4, look.color);
    json_t *use = json_object_get(pbr, older ? "diffuseTexture" : "baseColorTexture");
    json_t *texture = gltf_item(gltf, "textures", json_object_get(use, "index"));
    look.material.picture = picture_of(gltf, model, json_object_get(texture, "source"));
    if (texture && look.material.picture == NO_ROW)
        warn("a texture has no PNG or JPEG source, and is left out");
    read_sampler(&look.material, gltf_item(gltf, "samplers", json_object_get(texture, "sampler")));
    read_uv_transform(&look, use);

    const char *mode = json_string_value(json_object_get(material, "alphaMode"));
    if (mode && strcmp(mode, "BLEND") == 0)
        look.material.alpha_mode = ALPHA_BLEND;
    if (mode && strcmp(mode, "MASK") == 0) {
        look.material.alpha_mode = ALPHA_MASK;
        float cutoff = 128 * (float)gltf_number(material, "alphaCutoff", 0.5);
        look.material.cutoff = (int32_t)ceilf(clamp_float(cutoff, 0, 255));
    }
    look.material.sides =
        json_is_true(json_object_get(material, "doubleSided")) ? SIDES_EACH : SIDES_FRONT;
    look.material.lit = !gltf_extension(material, "KHR_materials_unlit");
    return look;
}
