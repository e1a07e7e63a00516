/* Base colour and emission, their textures and samplers, the alpha mode and sidedness. */
#include "engine/tools/importer/gltf/gltf.h"

#include <stdio.h>

enum {
    NEAREST = 9728,
    NEAREST_MIPMAP_NEAREST = 9984,
    NEAREST_MIPMAP_LINEAR = 9986,
    LINEAR_MIPMAP_LINEAR,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648,
};

static int32_t picture_of(const Gltf *g, const Field *image) {
    Made *made = gltf_made(g, GLTF_IMAGES, image);
    if (made->is_made)
        return made->row;
    const Field view = gltf_item(g, GLTF_VIEWS, image, "bufferView");
    const char *name = NULL;
    const Bytes content = field_has(image, "uri") ? gltf_uri(image, &name)
                          : view.json             ? gltf_view(g, &view)
                                                  : (Bytes){0};
    char label[48];
    snprintf(label, sizeof label, "images[%zu]", image->index);
    *made = (Made){true, .row = name ? add_picture_file(g->b, "", name)
                                     : add_embedded_picture(g->b, label, content)};
    return made->row;
}

/* Its own, or else one that an extension gives in another format. */
static Field image_of(const Gltf *g, const Field *texture) {
    const Field extensions = gltf_extensions(texture);
    Field image = gltf_item(g, GLTF_IMAGES, texture, "source");
    for (Field other = {0}; !image.json && field_next_member(&extensions, &other);)
        image = gltf_item(g, GLTF_IMAGES, &other, "source");
    gltf_check(texture);
    return image;
}

static void read_sampler(Material *material, const Field *sampler) {
    for (int i = 0; i < 2; i++) {
        const float mode = gltf_number(sampler, i ? "wrapT" : "wrapS", 0);
        material->wrap[i] = mode == CLAMP_TO_EDGE     ? WRAP_CLAMP
                            : mode == MIRRORED_REPEAT ? WRAP_MIRROR
                                                      : WRAP_REPEAT;
    }
    const int64_t min = (int64_t)gltf_number(sampler, "minFilter", LINEAR_MIPMAP_LINEAR);
    material->filter =
        gltf_number(sampler, "magFilter", 0) == NEAREST ? FILTER_NEAREST : FILTER_LINEAR;
    /* The NEAREST codes are even. */
    material->min_filter = min % 2 ? FILTER_LINEAR : FILTER_NEAREST;
    material->mip = min >= NEAREST_MIPMAP_LINEAR    ? MIP_LINEAR
                    : min >= NEAREST_MIPMAP_NEAREST ? MIP_NEAREST
                                                    : MIP_NONE;
}

static void read_uvs(Coat *coat, const Field *use) {
    const Field extensions = gltf_extensions(use);
    const Field transform = field_at(&extensions, "KHR_texture_transform");
    coat->uv_set = (unsigned)gltf_size(&transform, "texCoord", gltf_size(use, "texCoord", 0));
    const Vec offset = gltf_vector(&transform, "offset", 2, (Vec){0});
    const Vec scale = gltf_vector(&transform, "scale", 2, (Vec){1, 1});
    const float degrees = gltf_number(&transform, "rotation", 0) * 180 / PI_FLOAT;
    const Matrix m = placement(offset, (Vec){0, 0, -degrees}, scale);
    for (int i = 0; i < 2; i++)
        memcpy(coat->uv_matrix[i], (float[]){m.columns[0][i], m.columns[1][i], m.columns[3][i]},
               sizeof coat->uv_matrix[i]);
}

static void read_texture(const Gltf *g, Coat *coat, const Field *parent, const char *key) {
    const Field use = field_at(parent, key), texture = gltf_item(g, GLTF_TEXTURES, &use, "index");
    if (!texture.json)
        return;
    const Field image = image_of(g, &texture);
    const Field sampler = gltf_item(g, GLTF_SAMPLERS, &texture, "sampler");
    if (image.json)
        coat->material.picture = picture_of(g, &image);
    else
        warn("texture textures[%zu]: it has no source", texture.index);
    read_sampler(&coat->material, &sampler);
    read_uvs(coat, &use);
}

static void read_base(const Gltf *g, Coat *base, const Field *material, const Field *extensions) {
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    const Field older = field_at(extensions, "KHR_materials_pbrSpecularGlossiness");
    const Field pbr = older.json ? older : field_at(material, "pbrMetallicRoughness");
    base->is_linear = true;
    base->color =
        gltf_vector(&pbr, older.json ? "diffuseFactor" : "baseColorFactor", 4, base->color);
    read_texture(g, base, &pbr, older.json ? "diffuseTexture" : "baseColorTexture");
    base->material.alpha_mode = gltf_choice(material, "alphaMode", modes, ALPHA_OPAQUE);
    if (base->material.alpha_mode == ALPHA_MASK)
        base->material.cutoff =
            (int32_t)ceilf(clamp_float(128 * gltf_number(material, "alphaCutoff", 0.5F), 0, 255));
    base->material.sides = gltf_flag(material, "doubleSided") ? SIDES_EACH : SIDES_FRONT;
    base->material.lit = !field_has(extensions, "KHR_materials_unlit");
    if (base->material.lit && field_has(&pbr, "metallicRoughnessTexture"))
        leave_out("metalness and roughness maps");
    if (base->material.lit && field_has(&pbr, "specularGlossinessTexture"))
        leave_out("specular maps");
}

/* What only a lit material has. */
static void read_lit_parts(const Gltf *g, Look *look, const Field *material,
                           const Field *extensions) {
    const Field strength = field_at(extensions, "KHR_materials_emissive_strength");
    look->glow.color = gltf_vector(material, "emissiveFactor", 3, (Vec){0});
    look->glow.color *= gltf_number(&strength, "emissiveStrength", 1);
    if (look_glows(look))
        read_texture(g, &look->glow, material, "emissiveTexture");
    /* Without its picture, the whole mesh would shine. */
    if (field_has(material, "emissiveTexture") && look->glow.material.picture == NO_ROW)
        look->glow.color = (Vec){0};
    if (field_has(material, "normalTexture"))
        leave_out("normal maps");
    if (field_has(material, "occlusionTexture"))
        leave_out("occlusion maps");
}

const Look *gltf_look(const Gltf *g, const Field *material) {
    Made *made = gltf_made(g, GLTF_MATERIALS, material);
    if (made->is_made)
        return made->look;
    Look *look = allocate(1, sizeof *look);
    *look = default_look();
    const Field extensions = gltf_extensions(material);
    read_base(g, &look->base, material, &extensions);
    if (look->base.material.lit)
        read_lit_parts(g, look, material, &extensions);
    add_look(g->b, look);
    *made = (Made){true, .look = look};
    return look;
}
