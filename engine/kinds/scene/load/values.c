/* Values that several parts of a scene take: tracks, layers and fogs. */
#include "engine/input/limits.h"
#include "engine/kinds/scene/load/loader.h"
#include "render/support/integer.h"

#include <stdio.h>

static const char *const ease_names[] = {"linear", "smooth", "spline", "step", NULL};

static Vec read_value(const Field *field, TrackType type) {
    float v[3] = {0};
    if (type == TRACK_COLOR) {
        uint32_t color = get_color(field, NULL, 0);
        return (Vec){(float)channel_of(color, 0), (float)channel_of(color, 1),
                     (float)channel_of(color, 2), (float)channel_of(color, 3)};
    }
    if (type == TRACK_NUMBER || (type != TRACK_VECTOR && json_is_number(field->json)))
        return (Vec){1, 1, 1} * get_float(field, NULL, 0);
    get_floats(field, NULL, type == TRACK_PAIR ? 2 : 3, v);
    return vec_of(v);
}

Track read_track(Loader *loader, const Field *parent, const char *key, TrackType type,
                 Vec otherwise) {
    Field field = field_at(parent, key), list = field_at(&field, "keys");
    if (!json_is_object(field.json))
        return track_constant(field.json ? read_value(&field, type) : otherwise);
    field_is_object(&field, "keys", "ease loop");
    Ease ease = get_choice(&field, "ease", ease_names, EASE_LINEAR);
    size_t count = field_length(&list, 1, SIZE_MAX);
    Key *keys = map_alloc(&loader->scene->map, &list, count, sizeof *keys);
    for (size_t i = 0; i < count && field_ok(&list); i++) {
        Field item = field_item(&list, i), step = field_item(&item, 0),
              value = field_item(&item, 1), own_ease = field_item(&item, 2);
        if (json_array_size(item.json) < 2 || json_array_size(item.json) > 3)
            field_fail(&item, NULL, "expected a key: [step, value], or [step, value, ease]");
        keys[i].step = (float)get_int(&step, NULL, -LIMIT_STEPS, LIMIT_STEPS - 1, 0);
        keys[i].value = read_value(&value, type);
        keys[i].ease = get_choice(&own_ease, NULL, ease_names, (int)ease);
        if (i > 0 && keys[i].step <= keys[i - 1].step)
            field_fail(&step, NULL, "each key's step must be later than the one before");
        loader->last_step = max_int(loader->last_step, (int)keys[i].step);
    }
    bool loop = get_flag(&field, "loop", false);
    return field_ok(&field) ? (Track){otherwise, keys, count, loop} : track_constant(otherwise);
}

static uint32_t add_layer(Loader *loader, const Field *field, const char *name, int priority) {
    Scene *scene = loader->scene;
    uint32_t number = (uint32_t)scene->layers.count;
    map_add_layer(&scene->map, field, name, priority);
    bool added =
        ARRAY_PUSH(scene->layers, (Layer){map_string(&scene->map, field, name), priority}) &&
        json_object_set_new(loader->layers, name, json_integer(number)) == 0;
    return field_allocated(field, added) ? number : 0;
}

enum { MOST_PRIORITY = 1000000, MOST_LAYERS = 4096 };

void read_layers(Loader *loader, const Field *layers) {
    /* The system layer is the oldest, so it draws after the objects' layer of the same priority. */
    static const Layer given[] = {{"system", 0},   {"background", -100}, {"floor", -20},
                                  {"objects", 0},  {"shadows", 2},       {"characters", 10},
                                  {"effects", 20}, {"screen", 100},      {"font", 240}};
    for (size_t i = 0; i < COUNT_OF(given); i++)
        add_layer(loader, layers, given[i].name, given[i].priority);
    if (json_object_size(layers->json) > MOST_LAYERS)
        field_fail(layers, NULL, "a scene declares at most %d layers", MOST_LAYERS);
    for (Field layer = {0}; field_next_member(layers, &layer);)
        add_layer(loader, &layer, layer.key,
                  get_int(&layer, NULL, -MOST_PRIORITY, MOST_PRIORITY, 0));
}

uint32_t layer_named(const Loader *loader, const char *name) {
    return (uint32_t)json_integer_value(json_object_get(loader->layers, name));
}

/* The oldest with that priority, but for the system layer; or else a new one, named by number. */
static uint32_t layer_of_priority(Loader *loader, const Field *field, int priority) {
    const Scene *scene = loader->scene;
    char name[16];
    snprintf(name, sizeof name, "%d", priority);
    for (uint32_t i = 1; i < scene->layers.count && i < 2 * MOST_LAYERS; i++)
        if (scene->layers.items[i].priority == priority)
            return i;
    return json_object_get(loader->layers, name) ? layer_named(loader, name)
                                                 : add_layer(loader, field, name, priority);
}

uint32_t read_layer(Loader *loader, const Field *parent, const char *key, uint32_t otherwise) {
    Field field = field_at(parent, key);
    const char *name = json_string_value(field.json);
    if (!field.json)
        return otherwise;
    if (!name)
        return layer_of_priority(loader, &field,
                                 get_int(&field, NULL, -MOST_PRIORITY, MOST_PRIORITY, 0));
    if (!json_object_get(loader->layers, name))
        field_fail_unknown(&field, NULL, "layer", name, loader->layers);
    return layer_named(loader, name);
}

FogSetting read_fog(const Field *field, const char *required_keys) {
    if (json_is_false(field->json) ||
        !field_is_object(field, required_keys, "near_rate far_rate color"))
        return (FogSetting){0};
    FogSetting fog = {true, field_has(field, "near_rate") || field_has(field, "far_rate")};
    fog.near = get_float(field, "near", 0);
    fog.far = get_float(field, "far", 1);
    fog.near_rate = (float)get_number(field, "near_rate", 0, 100, 0);
    fog.far_rate = (float)get_number(field, "far_rate", 0, 100, 100);
    fog.color = get_color(field, "color", 0) & 0xffffff;
    if (fog.far <= fog.near)
        field_fail(field, "far", "expected a depth beyond near, which is %g", fog.near);
    return fog;
}
