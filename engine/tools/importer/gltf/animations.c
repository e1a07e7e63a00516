#include "engine/tools/importer/gltf/gltf.h"

static Slice numbers_of(const Gltf *g, const Field *sampler, const char *key) {
    const Field accessor = gltf_needed_item(g, GLTF_ACCESSORS, sampler, key);
    Made *made = gltf_made(g, GLTF_ACCESSORS, &accessor);
    if (made->is_made)
        return made->rows;
    Model *model = &g->b->model;
    const Column column = gltf_column(g, &accessor);
    const Slice rows = {(uint32_t)model->numbers.count, (uint32_t)(column.count * column.width)};
    need_memory(ARRAY_RESERVE(model->numbers, rows.count));
    for (size_t i = 0; i < rows.count; i++) {
        const float value = (float)column_number(&column, i / column.width, i % column.width);
        if (!is_model_number(value))
            gltf_fail(&accessor, NULL, "it has a number that is " NOT_A_MODEL_NUMBER);
        model->numbers.items[model->numbers.count++] = value;
    }
    *made = (Made){true, .rows = rows};
    return rows;
}

static void add_channel(const Gltf *g, const Field *json, const Field *samplers) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
    static const char *const shapes[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    Model *model = &g->b->model;
    const Field target = field_at(json, "target"), node = gltf_item(g, GLTF_NODES, &target, "node");
    gltf_extensions(&target);
    const Made *made = gltf_made(g, GLTF_NODES, &node);
    const int path = made->is_made ? gltf_choice(&target, "path", paths, -1) : -1;
    if (path < 0)
        return;
    const Field sampler = field_item(samplers, gltf_size(json, "sampler", 0));
    if (!sampler.json)
        gltf_fail(json, "sampler", "there is no such sampler");
    Channel channel = {(uint32_t)made->row, path,
                       gltf_choice(&sampler, "interpolation", shapes, KEYS_LINEAR)};
    channel.times = numbers_of(g, &sampler, "input");
    channel.values = numbers_of(g, &sampler, "output");
    const uint64_t needed = channel_numbers(model, &channel);
    if (needed == 0)
        return;
    if (channel.values.count != needed)
        gltf_fail(&sampler, "output", "it has %u numbers, and %u keys of %s take %llu",
                  channel.values.count, channel.times.count, paths[path],
                  (unsigned long long)needed);
    if (path != MOVES_WEIGHTS && model->nodes.items[channel.node].has_matrix)
        gltf_warn(&node, NULL, "it has a matrix, so its animation does not move it");
    need_memory(ARRAY_PUSH(model->channels, channel));
}

void gltf_add_animations(const Gltf *g) {
    const Field *list = &g->lists[GLTF_ANIMATIONS];
    for (size_t i = 0; i < json_array_size(list->json); i++) {
        const Field animation = field_item(list, i), channels = field_at(&animation, "channels"),
                    samplers = field_at(&animation, "samplers");
        const size_t first = g->b->model.channels.count;
        for (size_t c = 0, count = gltf_length(&channels, NULL); c < count; c++) {
            const Field channel = field_item(&channels, c);
            add_channel(g, &channel, &samplers);
        }
        const char *name = gltf_text(&animation, "name");
        add_animation(g->b, name ? name : "", first);
    }
}
