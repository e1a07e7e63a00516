/* Adding rows to a model's tables. */
#include "engine/input/limits.h"
#include "engine/tools/importer/importer.h"

#include <stdlib.h>

void *allocate(size_t count, size_t item_size) {
    void *memory = calloc(count ? count : 1, item_size);
    need_memory(memory != NULL);
    return memory;
}

char *copy_text(Bytes text) {
    char *copy = allocate(text.size + 1, 1);
    return text.size ? memcpy(copy, text.data, text.size) : copy;
}

Builder builder_begin(void) {
    Builder b = {.pictures = json_object(), .animations = json_object()};
    add_text(&b, "");
    return b;
}

static Slice add_bytes(Model *model, Bytes bytes) {
    need_memory(model->text.count + bytes.size < UINT32_MAX &&
                ARRAY_RESERVE(model->text, bytes.size + 1));
    Slice slice = {(uint32_t)model->text.count, (uint32_t)bytes.size};
    if (bytes.size)
        memcpy(model->text.items + slice.first, bytes.data, bytes.size);
    model->text.count += bytes.size + 1;
    model->text.items[model->text.count - 1] = 0;
    return slice;
}

uint32_t add_text(Builder *b, const char *text) {
    return add_bytes(&b->model, text_bytes(text)).first;
}

static int32_t add_picture(Builder *b, const char *name, Bytes content) {
    Picture picture = {add_text(b, name)};
    picture.content = add_bytes(&b->model, content);
    need_memory(ARRAY_PUSH(b->model.pictures, picture));
    return (int32_t)b->model.pictures.count - 1;
}

static int32_t remember(Builder *b, Bytes key, int32_t row) {
    need_memory(json_object_setn_new_nocheck(b->pictures, (const char *)key.data, key.size,
                                             json_integer(row)) == 0);
    return row;
}

static int32_t row_of_path(Builder *b, const char *path) {
    const json_t *known = json_object_get(b->pictures, path);
    return known ? (int32_t)json_integer_value(known)
                 : remember(b, text_bytes(path), add_picture(b, path, (Bytes){0}));
}

int32_t add_picture_file(Builder *b, const char *from, const char *name) {
    Buffer key = {0};
    buffer_printf(&key, "%s%c%s", from, 0, name);
    need_memory(!key.failed);
    const json_t *known = json_object_getn(b->pictures, (const char *)key.data, key.size);
    int32_t row = (int32_t)json_integer_value(known);
    if (!known) {
        const Found found = ask_for(SOUGHT_PICTURE, from, name);
        if (!found.path)
            warn("texture %s", found.reason);
        row = remember(b, buffer_bytes(&key), found.path ? row_of_path(b, found.path) : NO_ROW);
    }
    buffer_free(&key);
    return row;
}

int32_t add_embedded_picture(Builder *b, const char *label, Bytes content) {
    if (content.size)
        return add_picture(b, label, content);
    warn("texture %s: it is empty", label);
    return NO_ROW;
}

uint32_t add_node(Builder *b, const char *name, int32_t parent) {
    if (b->model.nodes.count == LIMIT_OBJECTS)
        fail_as(ERROR_TOO_LARGE, "the model has over the limit of %d nodes", LIMIT_OBJECTS);
    const ModelNode node = {.rest = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}},
                            .parent = parent,
                            .name = add_text(b, name)};
    need_memory(ARRAY_PUSH(b->model.nodes, node));
    return (uint32_t)b->model.nodes.count - 1;
}

Slice add_mesh_list(Builder *b, MeshRows *rows) {
    const Slice list = {(uint32_t)b->model.indices.count, (uint32_t)rows->count};
    for (size_t i = 0; i < rows->count; i++)
        need_memory(ARRAY_PUSH(b->model.indices, rows->items[i]));
    free(rows->items);
    *rows = (MeshRows){0};
    return list;
}

void add_animation(Builder *b, const char *name, size_t first_channel) {
    Model *model = &b->model;
    json_t *unique = *name ? json_lossy_string(name) : json_string("animation");
    for (bool needs_number = !*name;
         unique && (needs_number || json_object_get(b->animations, json_string_value(unique)));
         needs_number = false)
        unique = json_sprintf("%s %zu", json_string_value(unique), model->animations.count);
    need_memory(json_object_set(b->animations, json_string_value(unique), json_true()) == 0);
    Animation animation = {
        add_text(b, json_string_value(unique)),
        .channels = {(uint32_t)first_channel, (uint32_t)(model->channels.count - first_channel)}};
    for (size_t i = first_channel; i < model->channels.count; i++) {
        const Slice times = model->channels.items[i].times;
        animation.seconds =
            fmaxf(animation.seconds, model->numbers.items[times.first + times.count - 1]);
    }
    need_memory(ARRAY_PUSH(model->animations, animation));
}
