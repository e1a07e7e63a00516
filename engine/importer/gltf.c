/* Assimp is given a copy of the document with the geometry alone. There, nodes and materials are
 * named "#N" after their places, by which they are found again. */
#include "engine/importer/gltf.h"

#include <assimp/material.h>
#include <stdio.h>
#include <stdlib.h>

static void check_extensions(const json_t *document) {
    static const char *const known[] = {"KHR_materials_",        "KHR_texture_", "KHR_lights_",
                                        "KHR_mesh_quantization", "KHR_draco_",   "EXT_texture_"};
    json_t *required = json_object_get(document, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        bool is_known = !name;
        for (size_t k = 0; name && k < COUNT_OF(known); k++)
            is_known |= bytes_start_with(text_bytes(name), known[k]);
        if (!is_known)
            fail("the model requires the glTF extension %s, which is not supported", name);
    }
}

static void rename_all(json_t *array, bool keep_fields) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *item = json_array_get(array, i);
        if (!keep_fields)
            json_object_clear(item);
        json_object_del(item, "camera");
        json_object_del(item, "extensions");
        json_object_del(item, "extras");
        json_object_set_new(item, "name", json_sprintf("#%zu", i));
    }
}

static void add_buffer(json_t *buffers, Bytes content) {
    char name[48];
    snprintf(name, sizeof name, "buffer%zu", json_array_size(buffers));
    offer_file(name, content);
    json_array_append_new(buffers,
                          json_pack("{sssI}", "uri", name, "byteLength", (json_int_t)content.size));
}

enum { FLOAT = 5126 };

/* Points the copy's accessor at floats of `store`, which becomes the last buffer. */
static void point_at(const Gltf *gltf, json_t *copy, json_t *accessor, Slice floats) {
    json_t *views = json_object_get(copy, "bufferViews");
    json_object_del(accessor, "sparse");
    json_object_update_new(accessor, json_pack("{sisisbsI}", "componentType", FLOAT, "byteOffset",
                                               0, "normalized", false, "bufferView",
                                               (json_int_t)json_array_size(views)));
    json_array_append_new(
        views,
        json_pack("{sIsIsI}", "buffer",
                  (json_int_t)json_array_size(json_object_get(gltf->json, "buffers")), "byteOffset",
                  4 * (json_int_t)floats.first, "byteLength", 4 * (json_int_t)floats.count));
}

/* Assimp reads most attributes as floats whatever they are, and refuses an accessor with no view,
 * which stands for zeros; so those are written out first. Under Draco, no view means compressed. */
static void widen_attributes(const Gltf *gltf, json_t *copy, const json_t *attributes,
                             bool is_compressed, Model *store) {
    json_t *index;
    const char *name;
    json_object_foreach((json_t *)attributes, name, index) {
        json_t *accessor = gltf_item(&(Gltf){copy}, "accessors", index);
        bool is_readable = json_object_get(accessor, "bufferView")
                               ? gltf_size(accessor, "componentType") == FLOAT
                               : is_compressed;
        if (!is_readable && strncmp(name, "JOINTS", 6) != 0)
            point_at(gltf, copy, accessor, gltf_add_numbers(gltf, index, store));
    }
}

static void widen_primitive(const Gltf *gltf, json_t *copy, const json_t *primitive, Model *store) {
    json_t *targets = json_object_get(primitive, "targets");
    widen_attributes(gltf, copy, json_object_get(primitive, "attributes"),
                     gltf_extension(primitive, "KHR_draco_mesh_compression"), store);
    for (size_t t = 0; t < json_array_size(targets); t++)
        widen_attributes(gltf, copy, json_array_get(targets, t), false, store);
}

/* A skin without inverse bind matrices has identities, but Assimp crashes on it. */
static void add_bind_matrices(const Gltf *gltf, json_t *copy, json_t *skin, Model *store) {
    if (json_object_get(skin, "inverseBindMatrices"))
        return;
    size_t count = json_array_size(json_object_get(skin, "joints"));
    Slice floats = {(uint32_t)store->numbers.count, (uint32_t)(16 * count)};
    for (uint32_t i = 0; i < floats.count; i++)
        need_memory(ARRAY_PUSH(store->numbers, i % 16 % 5 == 0));
    json_t *accessors = json_object_get(copy, "accessors"),
           *accessor = json_pack("{sssI}", "type", "MAT4", "count", (json_int_t)count);
    point_at(gltf, copy, accessor, floats);
    json_object_set_new(skin, "inverseBindMatrices",
                        json_integer((json_int_t)json_array_size(accessors)));
    json_array_append_new(accessors, accessor);
}

static void offer_buffers(const Gltf *gltf, json_t *copy) {
    Model store = {0};
    json_t *meshes = json_object_get(copy, "meshes"), *skins = json_object_get(copy, "skins"),
           *buffers = json_array();
    for (size_t m = 0; m < json_array_size(meshes); m++) {
        json_t *primitives = json_object_get(json_array_get(meshes, m), "primitives");
        for (size_t p = 0; p < json_array_size(primitives); p++)
            widen_primitive(gltf, copy, json_array_get(primitives, p), &store);
    }
    for (size_t i = 0; i < json_array_size(skins); i++)
        add_bind_matrices(gltf, copy, json_array_get(skins, i), &store);
    for (size_t i = 0; i < json_array_size(json_object_get(gltf->json, "buffers")); i++)
        add_buffer(buffers, gltf->buffers[i]);
    add_buffer(buffers, (Bytes){(const uint8_t *)store.numbers.items, 4 * store.numbers.count});
    json_object_set_new(copy, "buffers", buffers);
}

static void offer_geometry(const Gltf *gltf) {
    static const char *const left_out[] = {"images",  "textures",   "samplers",
                                           "cameras", "animations", "extensions"};
    json_t *copy = json_deep_copy(gltf->json);
    need_memory(copy != NULL);
    for (size_t i = 0; i < COUNT_OF(left_out); i++)
        json_object_del(copy, left_out[i]);
    rename_all(json_object_get(copy, "nodes"), true);
    rename_all(json_object_get(copy, "materials"), false);
    offer_buffers(gltf, copy);
    Buffer text = {0};
    json_append_new(&text, copy, 0);
    need_memory(!text.failed);
    offer_file("model.gltf", buffer_bytes(&text));
}

void import_gltf(Model *model, Bytes content) {
    Gltf gltf;
    gltf_open(&gltf, content);
    check_extensions(gltf.json);
    offer_geometry(&gltf);
    const struct aiScene *scene = assimp_import("model.gltf");
    Look *looks = allocate(scene->mNumMaterials, sizeof *looks);
    for (unsigned i = 0; i < scene->mNumMaterials; i++) {
        struct aiString name = {0};
        aiGetMaterialString(scene->mMaterials[i], AI_MATKEY_NAME, &name);
        size_t number = name.data[0] == '#' ? strtoul(name.data + 1, NULL, 10) : SIZE_MAX;
        looks[i] = gltf_look(&gltf, model,
                             json_array_get(json_object_get(gltf.json, "materials"), number));
    }
    add_geometry(model, scene, looks);
    gltf_add_motion(&gltf, model);
    free(looks);
}
