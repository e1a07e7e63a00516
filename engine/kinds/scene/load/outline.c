/* What a scene's author wrote, in brief. A value that is long stands as a fingerprint. */
#include "engine/input/words.h"
#include "engine/kinds/scene/load/loader.h"

#include <xxhash.h>

enum { MOST_OBJECTS = 20000, MOST_VALUES = 48, LONGEST_STRING = 100 };

/* It is the same for 2 and 2.0, and for keys in any order. `values` counts what it holds. */
/* NOLINTNEXTLINE(misc-no-recursion): Jansson bounds the depth */
static uint64_t digest_of(json_t *json, size_t *values) {
    const double number = json_number_value(json) + 0.0;
    uint64_t digest = json_is_string(json)
                          ? XXH3_64bits(json_string_value(json), json_string_length(json))
                      : json_is_number(json) ? XXH3_64bits(&number, sizeof number)
                                             : (uint64_t)json_typeof(json);
    *values += json_string_length(json) > LONGEST_STRING ? MOST_VALUES + 1 : 1;
    for (size_t i = 0; i < json_array_size(json); i++)
        digest = XXH3_64bits(&(uint64_t[]){digest, digest_of(json_array_get(json, i), values)}, 16);
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        digest += XXH3_64bits_withSeed(json_object_iter_key(at), json_object_iter_key_len(at),
                                       digest_of(json_object_iter_value(at), values));
    return digest;
}

/* NOLINTNEXTLINE(misc-no-recursion): `levels` falls */
static json_t *in_brief(json_t *json, int levels) {
    size_t values = 0;
    if (!json_is_object(json) || !levels || json_object_size(json) > MOST_VALUES) {
        const uint64_t digest = digest_of(json, &values);
        return values > MOST_VALUES
                   ? json_pack("[o]", json_sprintf("%016llx", (unsigned long long)digest))
                   : json_deep_copy(json);
    }
    json_t *brief = json_object();
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        if (!json_is_null(json_object_iter_value(at)))
            json_object_set_new(brief, json_object_iter_key(at),
                                in_brief(json_object_iter_value(at), levels - 1));
    return brief;
}

/* Those that are seen under one name are kept together: the first, with the rest among its members.
 */
static void add_object(json_t *objects, const Object *object, json_t *written, json_t *meshes) {
    const char *label = object->label.name ? object->label.name : object->own_name;
    json_t *brief = label ? in_brief(written, 2) : NULL, *first = json_object_get(objects, label);
    json_t *mesh = json_object_get(meshes, json_text(written, "mesh"));
    if (mesh)
        json_object_set(brief, "mesh", mesh);
    json_object_del(brief, "name");
    json_object_del(brief, "parent");
    if (!first) {
        json_object_set_new(objects, label, brief);
        return;
    }
    json_t *key = object->own_name && strcmp(object->own_name, label) != 0
                      ? json_string(object->own_name)
                      : json_sprintf("part %zu", json_object_size(first));
    if (json_object_size(first) < MOST_VALUES)
        json_object_set(first, json_string_value(key), brief);
    json_decref(brief);
    json_decref(key);
}

void outline_scene(Scene *scene, json_t *document) {
    json_t *settings = json_object(), *objects = json_object(), *meshes = json_object(),
           *declared = json_object_get(document, "meshes"),
           *written = json_object_get(document, "objects");
    for (void *at = json_object_iter(document); at; at = json_object_iter_next(document, at))
        if (has_word(
                "background fog ambient zones lights clipping depth_scale layers shades shadows "
                "effects cues notes",
                json_object_iter_key(at)) &&
            !json_is_null(json_object_iter_value(at)))
            json_object_set_new(settings, json_object_iter_key(at),
                                in_brief(json_object_iter_value(at), 2));
    for (void *at = json_object_iter(declared); at; at = json_object_iter_next(declared, at))
        json_object_set_new(meshes, json_object_iter_key(at),
                            in_brief(json_object_iter_value(at), 1));
    for (size_t i = 0; i < scene->objects.count && i < MOST_OBJECTS; i++)
        add_object(objects, &scene->objects.items[i], json_array_get(written, i), meshes);
    json_decref(meshes);
    scene->map.info.outline = json_pack("{soso}", "settings", settings, "objects", objects);
    scene->map.info.bytes += 1024 * json_object_size(objects);
}
