/* What a scene's author wrote, in brief. A value that is long stands as a fingerprint. */
#include "engine/input/json_table.h"
#include "engine/input/words.h"
#include "engine/kinds/scene/load/loader.h"

#include <xxhash.h>

enum { MOST_OBJECTS = 20000, MOST_VALUES = 48, LONGEST_STRING = 100 };

static uint64_t bits_of(double number) {
    uint64_t bits;
    memcpy(&bits, &(double){number + 0.0}, sizeof bits);
    return bits;
}

/* A table has too many numbers to call a library for each. */
static uint64_t mixed(uint64_t digest, uint64_t item) {
    digest = (digest ^ item ^ item >> 32) * 0x9e3779b97f4a7c15;
    return digest ^ digest >> 29;
}

/* It is the same for 2 and 2.0, and for keys in any order. `values` counts what it holds. */
/* NOLINTNEXTLINE(misc-no-recursion): Jansson bounds the depth */
static uint64_t digest_of(json_t *json, size_t *values) {
    const JsonTable table = json_table(json);
    uint64_t digest = table.rows ? JSON_ARRAY
                      : json_is_string(json)
                          ? XXH3_64bits(json_string_value(json), json_string_length(json))
                      : json_is_number(json) ? mixed(JSON_REAL, bits_of(json_number_value(json)))
                                             : (uint64_t)json_typeof(json);
    *values += json_string_length(json) > LONGEST_STRING ? MOST_VALUES + 1 : 1;
    for (size_t i = 0; i < json_array_size(json); i++)
        digest = mixed(digest, digest_of(json_array_get(json, i), values));
    for (size_t i = 0; i < table.rows; i++) {
        uint64_t row = JSON_ARRAY;
        for (size_t k = 0; k < table.width; k++)
            row = mixed(row, mixed(JSON_REAL, bits_of(table_number(&table, i, k))));
        digest = mixed(digest, row);
    }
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
