/* Nodes, cameras and animations. */
#include "engine/importer/gltf.h"

#include <stdio.h>
#include <stdlib.h>

static uint32_t add_name(Model *model, const json_t *object, const char *sort, size_t number) {
    const char *name = json_string_value(json_object_get(object, "name"));
    char label[48];
    snprintf(label, sizeof label, "%s %zu", sort, number);
    return add_text(model, name && *name ? name : label);
}

static Vec vector_of(const json_t *node, const char *key, size_t count, Vec otherwise) {
    float v[4] = {0};
    return gltf_floats(node, key, count, v) ? (Vec){v[0], v[1], v[2], v[3]} : otherwise;
}

static void add_rest_weights(const Gltf *gltf, Model *model, ModelNode *node, const json_t *json) {
    json_t *weights = json_object_get(json, "weights");
    if (!weights)
        weights =
            json_object_get(gltf_item(gltf, "meshes", json_object_get(json, "mesh")), "weights");
    node->weights = (Slice){(uint32_t)model->numbers.count,
                            node->meshes.count ? node_mesh(model, node, 0)->morph_targets : 0};
    for (size_t i = 0; i < node->weights.count; i++)
        need_memory(
            ARRAY_PUSH(model->numbers, (float)json_number_value(json_array_get(weights, i))));
}

static void add_camera(const Gltf *gltf, Model *model, const json_t *node, uint32_t row) {
    json_t *camera = gltf_item(gltf, "cameras", json_object_get(node, "camera"));
    json_t *lens = json_object_get(camera, "perspective");
    if (camera && !lens)
        warn("an orthographic camera is left out");
    if (!lens)
        return;
    ModelCamera ours = {add_name(model, json_object_get(node, "name") ? node : camera, "camera",
                                 model->cameras.count),
                        row, clamp_float((float)gltf_number(lens, "yfov", 0.8), 0.001F, 3.1F),
                        clamp_float((float)gltf_number(lens, "aspectRatio", 0), 0, 4096)};
    need_memory(ARRAY_PUSH(model->cameras, ours));
}

static void complete_node(const Gltf *gltf, Model *model, size_t number) {
    json_t *json = json_array_get(json_object_get(gltf->json, "nodes"), number);
    ModelNode *node = &model->nodes.items[gltf->rows[number]];
    json_t *mesh = gltf_item(gltf, "meshes", json_object_get(json, "mesh"));
    node->name = add_name(model, json_object_get(json, "name") ? json : mesh, "node", number);
    node->rest.position = vector_of(json, "translation", 3, node->rest.position);
    node->rest.rotation =
        quaternion_normalized(vector_of(json, "rotation", 4, node->rest.rotation));
    node->rest.scale = vector_of(json, "scale", 3, node->rest.scale);
    float matrix[16] = {0};
    node->has_matrix = gltf_floats(json, "matrix", 16, matrix);
    memcpy(&node->matrix, matrix, sizeof matrix);
    add_rest_weights(gltf, model, node, json);
    add_camera(gltf, model, json, (uint32_t)gltf->rows[number]);
}

/* Its place in the list, or -1. */
static int choice_of(const json_t *object, const char *key, const char *const *names, int count) {
    const char *text = json_string_value(json_object_get(object, key));
    for (int i = 0; text && i < count; i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    return -1;
}

/* Returns the time of its last key. */
static float add_channel(const Gltf *gltf, Model *model, const json_t *json,
                         const json_t *samplers) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    static const char *const shapes[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    json_t *target = json_object_get(json, "target"), *node = json_object_get(target, "node");
    json_t *sampler = json_array_get(samplers, gltf_size(json, "sampler"));
    int path = choice_of(target, "path", paths, 4),
        shape = choice_of(sampler, "interpolation", shapes, 3);
    if (path < 0 || !gltf_item(gltf, "nodes", node) ||
        gltf->rows[json_integer_value(node)] == NO_ROW)
        return 0;
    Channel channel = {(uint32_t)gltf->rows[json_integer_value(node)], path,
                       shape < 0 ? KEYS_LINEAR : shape};
    channel.times = gltf_add_numbers(gltf, json_object_get(sampler, "input"), model);
    channel.values = gltf_add_numbers(gltf, json_object_get(sampler, "output"), model);
    if (channel.times.count == 0 || channel_width(model, &channel) == 0)
        return 0;
    need_memory(ARRAY_PUSH(model->channels, channel));
    return model->numbers.items[channel.times.first + channel.times.count - 1];
}

static void add_animation(const Gltf *gltf, Model *model, const json_t *json) {
    Animation animation = {.name = add_name(model, json, "animation", model->animations.count),
                           .channels.first = (uint32_t)model->channels.count};
    json_t *channels = json_object_get(json, "channels"),
           *samplers = json_object_get(json, "samplers");
    for (size_t i = 0; i < json_array_size(channels); i++)
        animation.seconds = fmaxf(animation.seconds,
                                  add_channel(gltf, model, json_array_get(channels, i), samplers));
    animation.channels.count = (uint32_t)model->channels.count - animation.channels.first;
    need_memory(ARRAY_PUSH(model->animations, animation));
}

void gltf_add_motion(Gltf *gltf, Model *model) {
    size_t count = json_array_size(json_object_get(gltf->json, "nodes"));
    gltf->rows = allocate(count, sizeof *gltf->rows);
    for (size_t i = 0; i < count; i++)
        gltf->rows[i] = NO_ROW;
    for (size_t row = 0; row < model->nodes.count; row++) {
        const char *name = model_text(model, model->nodes.items[row].name);
        size_t number = name[0] == '#' ? strtoul(name + 1, NULL, 10) : count;
        if (number >= count)
            continue;
        if (gltf->rows[number] != NO_ROW)
            fail("glTF: nodes[%zu] is in the scene twice; a node has one parent at most", number);
        gltf->rows[number] = (int32_t)row;
    }
    for (size_t i = 0; i < count; i++)
        if (gltf->rows[i] != NO_ROW)
            complete_node(gltf, model, i);
    json_t *animations = json_object_get(gltf->json, "animations");
    for (size_t i = 0; i < json_array_size(animations); i++)
        add_animation(gltf, model, json_array_get(animations, i));
}
