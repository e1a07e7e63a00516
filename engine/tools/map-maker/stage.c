#include "engine/tools/map-maker/stage.h"

#include "engine/input/archive.h"
#include "render/image/codecs/png.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((format(printf, 1, 0))) static json_t *parse(const char *format, va_list arguments) {
    char text[4096] = "{";
    int length = vsnprintf(text + 1, sizeof text - 2, format, arguments);
    require(length >= 0 && (size_t)length < sizeof text - 2, format);
    text[length + 1] = '}';
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    json_t *object = json_loads(text, 0, NULL);
    require(object, text);
    return object;
}

/* Declares `object`, made from the calling function's format and arguments. */
#define PARSE_ARGUMENTS(object)                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    json_t *(object) = parse(format, arguments);                                                   \
    va_end(arguments)

json_t *json(const char *format, ...) {
    PARSE_ARGUMENTS(object);
    return object;
}

Stage stage_create(void) {
    return (Stage){json("'kind':'scene','cameras':{},'textures':{},'objects':[],'meshes':{}"),
                   json_object()};
}

void stage_set(Stage *stage, const char *format, ...) {
    PARSE_ARGUMENTS(members);
    json_object_update_new(stage->scene, members);
}

static json_t *append(Stage *stage, const char *list, json_t *object) {
    if (!json_object_get(stage->scene, list))
        json_object_set_new(stage->scene, list, json_array());
    json_array_append_new(json_object_get(stage->scene, list), object);
    return object;
}

json_t *stage_add(Stage *stage, const char *list, const char *format, ...) {
    PARSE_ARGUMENTS(object);
    return append(stage, list, object);
}

json_t *stage_camera(Stage *stage, const char *name, const char *format, ...) {
    PARSE_ARGUMENTS(camera);
    json_object_set_new(json_object_get(stage->scene, "cameras"), name, camera);
    return camera;
}

const char *stage_texture(Stage *stage, const Paint *paint) {
    json_t *textures = json_object_get(stage->scene, "textures");
    if (!json_object_get(textures, paint->name)) {
        json_object_set_new(textures, paint->name,
                            json("'file':'%s.png','mipmaps':true", paint->name));
        require(ARRAY_PUSH(stage->paints, paint), "out of memory");
    }
    return paint->name;
}

/* Each is rounded to a multiple of 1 / `steps`. Whole numbers are the quickest to load. */
static json_t *numbers(Vec values, int count, int steps) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        double value = round((double)values[i] * steps) / steps;
        json_array_append_new(list, value == floor(value) ? json_integer((json_int_t)value)
                                                          : json_real(value));
    }
    return list;
}

static void append_to(json_t *mesh, const char *key, json_t *item) {
    if (!json_object_get(mesh, key))
        json_object_set_new(mesh, key, json_array());
    json_array_append_new(json_object_get(mesh, key), item);
}

static json_t *mesh_json(Stage *stage, const PropMesh *mesh, bool is_lit) {
    const Paint *paint = mesh->paint;
    json_t *out = json("%s", paint->options);
    if (paint->texel)
        json_object_set_new(out, "texture", json_string(stage_texture(stage, paint)));
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        const PropVertex *vertex = &mesh->vertices.items[i];
        Vec color = vec_clamp(vertex->tint * (paint->texel ? 128.0F : 255.0F), 0, 255);
        color[3] = 128 * (1 - vertex->tint[3]);
        append_to(out, "positions", numbers(vertex->position, 3, is_lit ? 10 : 1));
        append_to(out, "colors", numbers(color, color[3] < 128 ? 4 : 3, 1));
        if (paint->texel)
            append_to(out, "uvs", numbers((Vec){vertex->u, vertex->v}, 2, 1000));
        if (is_lit)
            append_to(out, "normals", numbers(vertex->normal * 64, 3, 1));
    }
    for (size_t i = 0; i < mesh->indices.count; i += 3) {
        const int *corners = &mesh->indices.items[i];
        append_to(out, "triangles", json_pack("[iii]", corners[0], corners[1], corners[2]));
    }
    return out;
}

void stage_define(Stage *stage, const char *name, Prop *prop) {
    for (size_t i = 0; i < prop->mesh_count; i++) {
        json_t *key = json_sprintf("%s %s", name, prop->meshes[i].paint->name);
        json_object_set_new(json_object_get(stage->scene, "meshes"), json_string_value(key),
                            mesh_json(stage, &prop->meshes[i], prop->is_lit));
        append_to(stage->props, name, key);
    }
    prop_free(prop);
}

/* The object has the first mesh, and a child for each of the others. */
json_t *stage_place(Stage *stage, const char *name, const char *format, ...) {
    PARSE_ARGUMENTS(members);
    json_t *meshes = json_object_get(stage->props, name);
    require(meshes, name);
    json_t *object = json_pack("{sssO}", "name", name, "mesh", json_array_get(meshes, 0));
    json_object_update_new(append(stage, "objects", object), members);
    for (size_t i = 1; i < json_array_size(meshes); i++)
        append(stage, "objects",
               json_pack("{sOsO}", "parent", json_object_get(object, "name"), "mesh",
                         json_array_get(meshes, i)));
    return object;
}

void track_key(json_t *owner, const char *name, const char *ease, int step, Vec value) {
    if (!json_is_object(json_object_get(owner, name)))
        json_object_set_new(owner, name, json("'ease':'%s'", ease));
    json_t *track = json_object_get(owner, name),
           *key = json_pack("[io]", step, numbers(value, 3, 100));
    if (strcmp(ease, json_string_value(json_object_get(track, "ease"))) != 0)
        json_array_append_new(key, json_string(ease));
    append_to(track, "keys", key);
}

void track_loop(json_t *owner, const char *name) {
    json_object_set_new(json_object_get(owner, name), "loop", json_true());
}

/* Each texel is the mean of four samples. */
static void encode_paint(Buffer *png, const Paint *paint) {
    int width = paint->width, height = paint->height;
    uint32_t *words = calloc((size_t)width * (size_t)height, sizeof *words);
    require(words, "out of memory");
    for (int i = 0; i < width * height; i++) {
        Vec sum = {0};
        for (int n = 0; n < 4; n++)
            sum += paint->texel(ratio(i % width * 4 + n % 2 * 2 + 1, width * 4),
                                ratio(i / width * 4 + n / 2 * 2 + 1, height * 4));
        Vec color = vec_clamp(sum / 4, 0, 255);
        words[i] =
            rgba((int)color[0], (int)color[1], (int)color[2], (int)(255.5F - 255 * color[3]));
    }
    png_encode(png, &(PngHeader){PNG_RGBA, width, height}, words);
    free(words);
}

void stage_finish(Stage *stage, Buffer *tar) {
    enum { MOST_FILES = 32 };
    require(stage->paints.count < MOST_FILES, "a map has too many textures");
    char *text = json_dumps(stage->scene, JSON_COMPACT | JSON_REAL_PRECISION(8));
    require(text, "out of memory");
    ArchiveMember members[MOST_FILES] = {{"scene.json", text_bytes(text)}};
    Buffer pngs[MOST_FILES] = {0};
    for (size_t i = 0; i < stage->paints.count; i++) {
        const Paint *paint = stage->paints.items[i];
        json_t *texture = json_object_get(json_object_get(stage->scene, "textures"), paint->name);
        encode_paint(&pngs[i], paint);
        require(!pngs[i].failed, "out of memory");
        members[i + 1] = (ArchiveMember){json_string_value(json_object_get(texture, "file")),
                                         buffer_bytes(&pngs[i])};
    }
    archive_write_tar(tar, members, stage->paints.count + 1);
    for (size_t i = 0; i < stage->paints.count; i++)
        buffer_free(&pngs[i]);
    free(text);
    free(stage->paints.items);
    json_decref(stage->props);
    json_decref(stage->scene);
}
