#include "engine/input/words.h"
#include "engine/tools/importer/gltf/gltf.h"

void gltf_stop(const Field *any) {
    fail_as(any->reader->error->code, "%s", any->reader->error->text);
}

void gltf_check(const Field *any) {
    if (!field_ok(any))
        gltf_stop(any);
}

void gltf_go_on(const Field *any) {
    warn("%s", any->reader->error->text);
    any->reader->failed = false;
}

static bool was_valid(const Field *any) {
    if (field_ok(any))
        return true;
    warn("%s; it is left out", any->reader->error->text);
    any->reader->failed = false;
    return false;
}

size_t gltf_length(const Field *parent, const char *key) {
    const Field array = field_at(parent, key);
    const size_t length = field_length(&array, 0, SIZE_MAX);
    gltf_check(parent);
    return length;
}

size_t gltf_size(const Field *parent, const char *key, size_t otherwise) {
    const int64_t size = get_whole(parent, key, 0, UINT32_MAX, -1);
    gltf_check(parent);
    return size < 0 ? otherwise : (size_t)size;
}

Field gltf_item(const Gltf *g, GltfList list, const Field *parent, const char *key) {
    const size_t number = gltf_size(parent, key, SIZE_MAX);
    const Field item = field_item(&g->lists[list], number);
    if (number != SIZE_MAX && !json_is_object(item.json))
        gltf_fail(parent, key, "there is no %s[%zu]", g->lists[list].key, number);
    return item;
}

Field gltf_needed_item(const Gltf *g, GltfList list, const Field *parent, const char *key) {
    const Field item = gltf_item(g, list, parent, key);
    if (!item.json)
        gltf_fail(parent, key, "it is missing");
    return item;
}

float gltf_number(const Field *parent, const char *key, float otherwise) {
    const double value = get_number(parent, key, -MODEL_MAX_NUMBER, MODEL_MAX_NUMBER, otherwise);
    was_valid(parent);
    return (float)value;
}

bool gltf_floats(const Field *parent, const char *key, size_t count, float *out) {
    const Field array = field_at(parent, key);
    double values[16];
    count = field_length(&array, count, count);
    for (size_t i = 0; i < count; i++) {
        const Field item = field_item(&array, i);
        values[i] = get_number(&item, NULL, -MODEL_MAX_NUMBER, MODEL_MAX_NUMBER, 0);
    }
    count = was_valid(parent) ? count : 0;
    for (size_t i = 0; i < count; i++)
        out[i] = (float)values[i];
    return count > 0;
}

Vec gltf_vector(const Field *parent, const char *key, size_t count, Vec otherwise) {
    float v[4] = {0};
    return gltf_floats(parent, key, count, v) ? (Vec){v[0], v[1], v[2], v[3]} : otherwise;
}

bool gltf_flag(const Field *parent, const char *key) {
    const bool value = get_flag(parent, key, false);
    return was_valid(parent) && value;
}

const char *gltf_text(const Field *parent, const char *key) {
    const char *text = get_string(parent, key, NULL);
    return was_valid(parent) ? text : NULL;
}

int gltf_choice(const Field *parent, const char *key, const char *const *names, int otherwise) {
    const int choice = get_choice(parent, key, names, otherwise);
    return was_valid(parent) ? choice : otherwise;
}

static bool is_followed(const char *extension) {
    return has_word("KHR_materials_unlit KHR_materials_pbrSpecularGlossiness "
                    "KHR_materials_emissive_strength KHR_texture_transform KHR_mesh_quantization "
                    "KHR_draco_mesh_compression EXT_meshopt_compression KHR_meshopt_compression "
                    "EXT_mesh_gpu_instancing EXT_texture_webp MSFT_texture_dds KHR_xmp "
                    "KHR_xmp_json_ld",
                    extension);
}

Field gltf_extensions(const Field *object) {
    const Field all = field_at(object, "extensions");
    for (void *at = json_object_iter(all.json); at; at = json_object_iter_next(all.json, at))
        if (!is_followed(json_object_iter_key(at)))
            leave_out("%.100s", json_object_iter_key(at));
    return all;
}

/* Without such an extension, the shapes are still right. */
static bool is_only_of_looks(const char *extension) {
    const char *starts = "KHR_materials_ KHR_texture_ KHR_lights_ EXT_texture_";
    for (char start[16]; next_word(&starts, start, sizeof start);)
        if (bytes_start_with(text_bytes(extension), start))
            return true;
    return false;
}

void gltf_check_extensions(const Gltf *g) {
    for (int is_required = 0; is_required < 2; is_required++) {
        const json_t *names =
            json_object_get(g->root.json, is_required ? "extensionsRequired" : "extensionsUsed");
        for (size_t i = 0; i < json_array_size(names); i++) {
            const char *name = json_string_value(json_array_get(names, i));
            if (!name || is_followed(name))
                continue;
            if (is_required && !is_only_of_looks(name))
                fail("the model requires the glTF extension %.100s, which is not supported", name);
            leave_out("%.100s", name);
        }
    }
    gltf_extensions(&g->root);
}
