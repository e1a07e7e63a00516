#include "engine/model/pictures.h"

#include "engine/map/picture.h"
#include "render/support/integer.h"

#include <stdlib.h>

enum { OPAQUE = 128 };

/* Its data is NULL on failure. */
static Bytes content_of(const Model *model, size_t i, const Source *source, Error *error) {
    const Picture *picture = &model->pictures.items[i];
    if (picture->content.count)
        return (Bytes){(const uint8_t *)model_text(model, picture->content.first),
                       picture->content.count};
    const File *file = files_get(source->files, model_text(model, picture->name), error);
    return file ? buffer_bytes(&file->content) : (Bytes){0};
}

static bool load_picture(Model *model, size_t i, bool mipmaps, const Source *source, Error *error) {
    const char *name = model_text(model, model->pictures.items[i].name);
    const Bytes content = content_of(model, i, source, error);
    const Image *image = content.data ? picture_load(source, name, content, mipmaps, error) : NULL;
    if (!image)
        error_prefix(error, "%.300s", name);
    if (!image && error->code != ERROR_INVALID)
        return false;
    if (!image)
        map_warn(source->map, "texture %s", error->text);
    map_name_texture(source->map, image, name);
    return ARRAY_PUSH(model->images, image) || error_no_memory(error);
}

static bool load_all(Model *model, const Source *source, Error *error) {
    bool *mipmaps = calloc(model->pictures.count + 1, sizeof *mipmaps);
    if (!mipmaps)
        return error_no_memory(error);
    for (size_t i = 0; i < model->materials.count; i++) {
        const Material *material = &model->materials.items[i];
        if (material->picture != NO_ROW)
            mipmaps[material->picture] |= material->mip != MIP_NONE;
    }
    bool ok = true;
    for (size_t i = 0, total = source->map->texture_bytes; ok && i < model->pictures.count; i++)
        ok = picture_expect(&total, content_of(model, i, source, error), error);
    for (size_t i = 0; ok && i < model->pictures.count; i++)
        ok = load_picture(model, i, mipmaps[i], source, error);
    free(mipmaps);
    return ok;
}

/* Games use alpha for other things too, and a texture ripped from a PS2 has 128 of 255 as opaque.
 */
typedef enum { USE_NONE, USE_CUTOUT, USE_CUTOUT_OF_HALF, USE_BLENDING } AlphaUse;

static AlphaUse alpha_use_of(const Image *image) {
    enum { NEARLY = 8 };
    size_t counts[OPAQUE + 1] = {0}, between = 0, solid = 0;
    for (int i = 0; i < image->offsets[1]; i++)
        counts[image->pixels[i] >> 24]++;
    int peak = OPAQUE;
    while (!counts[peak])
        peak--;
    for (int alpha = NEARLY; alpha <= OPAQUE; alpha++)
        *(alpha > OPAQUE - NEARLY ? &solid : &between) += counts[alpha];
    if (counts[peak] == (size_t)image->offsets[1] && peak % (OPAQUE / 2) == 0)
        return USE_NONE;
    return peak == OPAQUE / 2     ? USE_CUTOUT_OF_HALF
           : 4 * between <= solid ? USE_CUTOUT
                                  : USE_BLENDING;
}

static uint32_t stretched_texel(const Image *image, const Image *over, int x, int y) {
    if (!image)
        return rgba(255, 255, 255, OPAQUE);
    return image_at(image, (2 * x + 1) * image->width / (2 * over->width),
                    (2 * y + 1) * image->height / (2 * over->height));
}

/* One's colours with the other's alpha, at the larger size. Either may be NULL. */
static Image *combined(const Image *color, const Image *opacity, bool is_grey, Error *error) {
    const Image *a = color ? color : opacity, *b = opacity ? opacity : color;
    Image *image =
        image_create_checked(max_int(a->width, b->width), max_int(a->height, b->height), 1, error);
    for (int i = 0; image && i < image->offsets[1]; i++) {
        const int x = i % image->width, y = i / image->width;
        const uint32_t texel = stretched_texel(opacity, image, x, y);
        const uint32_t alpha = is_grey ? ((texel >> 8 & 255) + 1) / 2 : texel >> 24;
        image->pixels[i] = (stretched_texel(color, image, x, y) & 0xffffff) | alpha << 24;
    }
    return image;
}

typedef struct {
    Model *model;
    Map *map;
    json_t *known; /* by what they were worked out from: rows of images, and uses of alpha */
} Settling;

static int64_t recall(const Settling *s, const int32_t key[4]) {
    const json_t *value = json_object_getn(s->known, (const char *)key, 4 * sizeof *key);
    return value ? json_integer_value(value) : -1;
}

static int64_t note(Settling *s, const int32_t key[4], int64_t value) {
    json_object_setn_new_nocheck(s->known, (const char *)key, 4 * sizeof *key, json_integer(value));
    return value;
}

static AlphaUse alpha_use_at(Settling *s, int32_t row) {
    const int32_t key[4] = {row, 0, 0, -1};
    const Image *image = row == NO_ROW ? NULL : s->model->images.items[row];
    const int64_t known = image ? recall(s, key) : USE_NONE;
    return (AlphaUse)(known >= 0 ? known : note(s, key, alpha_use_of(image)));
}

/* The GS takes colour and alpha from one texture. A glow never has its own picture's alpha. */
static bool merge_opacity(Settling *s, Material *m, Error *error) {
    Model *model = s->model;
    const Image *color = model_image(model, m);
    const Image *opacity =
        m->opacity_picture == NO_ROW ? NULL : model->images.items[m->opacity_picture];
    if (!opacity && !(color && m->is_glow && m->alpha_mode != ALPHA_OPAQUE))
        return true;
    const bool is_grey = m->opacity_may_be_grey && alpha_use_at(s, m->opacity_picture) == USE_NONE;
    const int32_t key[4] = {m->picture, m->opacity_picture, is_grey, m->mip != MIP_NONE};
    if ((m->picture = (int32_t)recall(s, key)) >= 0)
        return true;
    const Picture *named = &model->pictures.items[color ? key[0] : key[1]];
    m->picture = (int32_t)note(s, key, (int64_t)model->images.count);
    const Image *image =
        picture_keep(s->map, combined(color, opacity, is_grey, error), m->mip != MIP_NONE, error);
    map_name_texture(s->map, image, model_text(model, named->name));
    return image && (ARRAY_PUSH(model->images, image) || error_no_memory(error));
}

static void choose_alpha_mode(Settling *s, Material *m) {
    if (m->alpha_mode != ALPHA_BY_TEXTURE)
        return;
    const AlphaUse use = alpha_use_at(s, m->picture);
    m->alpha_mode = use == USE_NONE ? ALPHA_OPAQUE : use == USE_BLENDING ? ALPHA_BLEND : ALPHA_MASK;
    m->cutoff = use == USE_CUTOUT_OF_HALF ? OPAQUE / 4 : OPAQUE / 2;
}

/* The importer's colours run to 255; under a texture, 128 is full strength. */
static void scale_textured_colors(Model *model) {
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ModelMesh *mesh = &model->meshes.items[i];
        if (!model_image(model, &model->materials.items[mesh->material]))
            continue;
        for (uint32_t v = 0; v < mesh->vertices.count; v++) {
            uint32_t *color = &model->vertices.items[mesh->vertices.first + v].color;
            *color = rgba((channel_of(*color, 0) + 1) / 2, (channel_of(*color, 1) + 1) / 2,
                          (channel_of(*color, 2) + 1) / 2, channel_of(*color, 3));
        }
    }
}

bool model_load_pictures(Model *model, const Source *source, Error *error) {
    Settling s = {model, source->map, json_object()};
    bool ok = load_all(model, source, error);
    for (size_t i = 0; ok && i < model->materials.count; i++)
        if ((ok = merge_opacity(&s, &model->materials.items[i], error)))
            choose_alpha_mode(&s, &model->materials.items[i]);
    json_decref(s.known);
    if (ok)
        scale_textured_colors(model);
    return ok;
}
