#include "engine/map/texture.h"

#include "engine/input/file_type.h"
#include "engine/input/find.h"
#include "engine/map/picture.h"
#include "render/gs/formats.h"
#include "render/image/codecs/npy.h"

#include <stdlib.h>

typedef enum { RGBA32, RGB24, RGBA16, INDEX8, INDEX4, Z8, Z16, Z24X8, Z32 } TexelFormat;

static const char *const format_names[] = {"rgba32", "rgb24", "rgba16", "index8", "index4",
                                           "z8",     "z16",   "z24x8",  "z32",    NULL};
static const size_t format_bits[] = {32, 24, 16, 8, 4, 8, 16, 32, 32};

typedef struct {
    TexelFormat format;
    AlphaExpansion alpha;
    uint32_t palette[256];
    size_t palette_size;
} Coding;

static void read_coding(Coding *coding, const Field *field) {
    coding->format = get_choice(field, "format", format_names, RGBA32);
    coding->alpha.ta0 = get_int(field, "ta0", 0, 255, 128);
    coding->alpha.ta1 = get_int(field, "ta1", 0, 255, 128);
    coding->alpha.black_is_clear = get_flag(field, "black_is_clear", false);
    Field palette = field_at(field, "palette");
    coding->palette_size = field_length(&palette, 1, COUNT_OF(coding->palette));
    for (size_t i = 0; i < coding->palette_size; i++) {
        Field entry = field_item(&palette, i);
        coding->palette[i] = get_color(&entry, NULL, 0);
    }
    if ((coding->format == INDEX8 || coding->format == INDEX4) != (coding->palette_size > 0))
        field_fail(field, "palette", "index8 and index4 textures need one, and no others take one");
}

/* The nth stored value, little-endian and low nibble first. */
static uint32_t value_at(Bytes data, size_t bits, size_t n) {
    uint32_t value = 0;
    memcpy(&value, data.data + n * bits / 8, (bits + 7) / 8);
    return bits == 4 ? value >> (n % 2 * 4) & 15 : value;
}

static bool expand(const Coding *coding, Bytes data, Image *image, Error *error) {
    for (size_t i = 0; i < (size_t)image->offsets[image->levels]; i++) {
        uint32_t value = value_at(data, format_bits[coding->format], i);
        if (coding->palette_size && value >= coding->palette_size)
            return FAIL(error, ERROR_INVALID, "texel %zu is entry %u of a palette of %zu", i, value,
                        coding->palette_size);
        image->pixels[i] = coding->palette_size      ? coding->palette[value]
                           : coding->format == RGB24 ? texel_from_24(value, coding->alpha)
                           : coding->format == RGBA16
                               ? texel_from_16((uint16_t)value, coding->alpha)
                           : coding->format == Z24X8 ? value & 0xffffff
                                                     : value;
    }
    return true;
}

static Image *unpack(const Field *field, const Coding *coding, Bytes data, Error *error) {
    int width = get_int(field, "width", 1, IMAGE_MAX_SIDE, 0);
    int height = get_int(field, "height", 1, IMAGE_MAX_SIDE, 0);
    int levels = get_int(field, "levels", 1, IMAGE_MAX_LEVELS, 1);
    size_t texels = 0;
    for (int level = 0; level < levels; level++)
        texels += (size_t)image_level_side(width, level) * (size_t)image_level_side(height, level);
    size_t size = (texels * format_bits[coding->format] + 7) / 8;
    Image *image = NULL;
    if (!width || !height)
        error_set(error, ERROR_INVALID,
                  "not a picture or npy file, so it needs a \"width\" and a \"height\"");
    else if (data.size != size)
        error_set(error, ERROR_INVALID, "%d x %d texels of %s take %zu bytes, not %zu", width,
                  height, format_names[coding->format], size, data.size);
    else
        image = image_create_checked(width, height, levels, error);
    if (image && !expand(coding, data, image, error)) {
        image_release(image);
        return NULL;
    }
    return image;
}

static Texture decode(const Source *source, const Field *field, const char *name, Bytes data) {
    Map *map = source->map;
    Coding coding = {0};
    read_coding(&coding, field);
    bool mipmaps = get_flag(field, "mipmaps", false);
    Texture texture = {0};
    Error error;
    if (!field_ok(field))
        return texture;
    const bool is_file = !field_has(field, "width");
    if (is_file && npy_is_file(data)) {
        texture =
            (Texture){picture_keep(map, npy_decode_words(data, &error), false, &error), UINT32_MAX};
    } else if (is_file && file_type_of(data) != FILE_UNKNOWN) {
        texture.image = picture_load(source, name, data, mipmaps, &error);
    } else {
        texture.image = picture_keep(map, unpack(field, &coding, data, &error), mipmaps, &error);
        texture.z_mask = coding.format == Z32 ? UINT32_MAX : coding.format >= Z8 ? 0xffffff : 0;
    }
    if (!texture.image)
        field_fail_with(field, NULL, &error);
    for (int i = 0; texture.image && !texture.has_alpha && i < texture.image->offsets[1]; i++)
        texture.has_alpha = texture.image->pixels[i] >> 31 == 0;
    return texture;
}

static Texture read_texture(const TextureSet *set, const Source *source, const Field *field) {
    bool is_path = json_is_string(field->json);
    if (!is_path && !field_is_object(field, "",
                                     "file data width height format levels mipmaps palette ta0 ta1 "
                                     "black_is_clear"))
        return (Texture){0};
    const char *path = get_string(field, is_path ? NULL : "file", NULL);
    const char *base64 = get_string(field, "data", NULL);
    Texture texture = {0};
    Error error;
    if (!path == !base64) {
        field_fail(field, NULL, "a texture has either a \"file\" or base64 \"data\"");
    } else if (path) {
        const File *file = find_file(source->files, source->file->path, path, &error);
        if (file)
            texture = decode(source, field, file->path, buffer_bytes(&file->content));
        else if (set->may_be_missing && error.code == ERROR_INVALID && !is_data_uri(path))
            map_warn(source->map, "texture %s", error.text);
        else
            field_fail_with(field, NULL, &error);
    } else {
        Buffer data = {0};
        if (base64_decode(&data, base64, &error))
            texture = decode(source, field, "data", buffer_bytes(&data));
        else
            field_fail_with(field, "data", &error);
        buffer_free(&data);
    }
    const bool is_declared = field->key && field->parent && field->parent->key &&
                             strcmp(field->parent->key, "textures") == 0;
    if ((path && !is_data_uri(path)) || is_declared)
        map_name_texture(source->map, texture.image,
                         path && !is_data_uri(path) ? path : field->key);
    return texture;
}

static void add(TextureSet *set, json_t *names, const Field *field, const char *name,
                Texture texture) {
    field_allocated(
        field, ARRAY_PUSH(set->textures, texture) &&
                   json_object_set_new(names, name,
                                       json_integer((json_int_t)set->textures.count - 1)) == 0);
}

static void expect(const Source *source, const Field *field, size_t *total) {
    const char *path = json_is_string(field->json) ? json_string_value(field->json)
                                                   : json_text(field->json, "file"),
               *base64 = path && is_data_uri(path) ? strchr(path, ',') : NULL;
    Error error;
    const File *file = path && !is_data_uri(path)
                           ? find_file(source->files, source->file->path, path, &error)
                           : NULL;
    base64 = base64 ? base64 + 1 : json_text(field->json, "data");
    char head[33];
    snprintf(head, sizeof head, "%.32s", base64 ? base64 : "");
    Buffer start = {0};
    base64_decode(&start, head, &error);
    if (!picture_expect(total, buffer_bytes(file ? &file->content : &start), &error))
        field_fail_with(field, NULL, &error);
    buffer_free(&start);
}

void texture_set_read(TextureSet *set, const Source *source, const Field *textures) {
    set->numbers = json_object();
    set->written = json_object();
    size_t total = 0;
    for (Field member = {0}; field_next_member(textures, &member);)
        expect(source, &member, &total);
    for (Field member = {0}; field_next_member(textures, &member);)
        add(set, set->numbers, &member, member.key, read_texture(set, source, &member));
}

void texture_set_free(TextureSet *set) {
    json_decref(set->numbers);
    json_decref(set->written);
    free(set->textures.items);
}

static Texture check_sort(Texture texture, const Field *field, bool is_z) {
    if (!texture.image || is_z == (texture.z_mask != 0))
        return texture;
    field_fail(field, NULL, "%s",
               is_z ? "expected a Z texture: format z8, z16, z24x8 or z32, or a depth buffer as npy"
                    : "expected a colour texture, not a Z texture");
    return (Texture){0};
}

Texture texture_set_find(const TextureSet *set, const Field *name, bool is_z) {
    const char *text = get_string(name, NULL, "");
    json_t *number = json_object_get(set->numbers, text);
    if (number)
        return check_sort(set->textures.items[json_integer_value(number)], name, is_z);
    field_fail_unknown(name, NULL, "texture", text, set->numbers);
    return (Texture){0};
}

/* A generated scene may write the same texture out in each of thousands of meshes. */
static Texture read_once(TextureSet *set, const Source *source, const Field *field) {
    Buffer text = {0};
    json_append_new(&text, json_incref(field->json), JSON_SORT_KEYS);
    json_t *number = text.failed ? NULL : json_object_get(set->written, (const char *)text.data);
    Texture texture =
        number ? set->textures.items[json_integer_value(number)] : read_texture(set, source, field);
    if (!number && field_allocated(field, !text.failed))
        add(set, set->written, field, (const char *)text.data, texture);
    buffer_free(&text);
    return texture;
}

Texture texture_set_get(TextureSet *set, const Source *source, const Field *field, bool is_z) {
    const char *name = json_string_value(field->json);
    if (!name)
        return check_sort(read_once(set, source, field), field, is_z);
    if (!json_object_get(set->numbers, name) && strpbrk(name, ".:"))
        add(set, set->numbers, field, name, read_texture(set, source, field));
    return texture_set_find(set, field, is_z);
}
