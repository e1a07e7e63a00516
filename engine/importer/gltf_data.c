/* The container, buffers and accessors. */
#include "engine/importer/gltf.h"
#include "engine/input/encoding.h"
#include "engine/limits.h"

double gltf_number(const json_t *object, const char *key, double otherwise) {
    json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : otherwise;
}

size_t gltf_size(const json_t *object, const char *key) {
    double value = gltf_number(object, key, 0);
    if (value < 0 || value > UINT32_MAX)
        fail("glTF: a %s is out of range", key);
    return (size_t)value;
}

bool gltf_floats(const json_t *object, const char *key, size_t count, float *out) {
    json_t *array = json_object_get(object, key);
    for (size_t i = 0; json_array_size(array) == count && i < count; i++)
        out[i] = (float)json_number_value(json_array_get(array, i));
    return json_array_size(array) == count;
}

json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

json_t *gltf_item(const Gltf *gltf, const char *array, const json_t *index) {
    if (!index)
        return NULL;
    json_t *item =
        json_array_get(json_object_get(gltf->json, array), (size_t)json_integer_value(index));
    if (!json_is_integer(index) || !json_is_object(item))
        fail("glTF: there is no %s[%g]", array, json_number_value(index));
    return item;
}

Bytes gltf_uri(const char *uri, const char **path) {
    Buffer out = {0};
    Error error;
    if (!is_data_uri(uri))
        percent_decode(&out, uri);
    else if (!data_uri_decode(&out, uri, &error))
        fail("glTF: %s", error.text);
    need_memory(!out.failed);
    *path = is_data_uri(uri) ? NULL : (const char *)out.data;
    return *path ? (Bytes){0} : buffer_bytes(&out);
}

static Bytes part_of(Bytes whole, size_t offset, size_t size, const char *what) {
    if (offset > whole.size || size > whole.size - offset)
        fail("glTF: %s runs past the end of its data; is the file cut short?", what);
    return (Bytes){whole.data + offset, size};
}

static Bytes glb_chunk(Bytes file, size_t offset) {
    uint32_t size;
    memcpy(&size, part_of(file, offset, 8, "a chunk").data, sizeof size);
    return part_of(file, offset + 8, size, "a chunk");
}

static Bytes load_buffer(const json_t *buffer, Bytes in_glb) {
    const char *uri = json_string_value(json_object_get(buffer, "uri")), *path = NULL;
    Bytes bytes = uri ? gltf_uri(uri, &path) : in_glb;
    Buffer content = {0};
    if (path && !request_file(path, &content))
        fail("%s", (const char *)content.data);
    return part_of(path ? buffer_bytes(&content) : bytes, 0, gltf_size(buffer, "byteLength"),
                   "a buffer");
}

/* Assimp takes an index written as 2.0 for a missing one. */
static void make_whole(json_t *json) { /* NOLINT(misc-no-recursion): Jansson bounds the depth */
    for (size_t i = 0; i < json_array_size(json); i++) {
        json_t *item = json_array_get(json, i);
        make_whole(item);
        if (json_is_real(item))
            json_array_set_new(json, i, json_plain_number(json_real_value(item)));
    }
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        json_t *member = json_object_iter_value(at);
        make_whole(member);
        if (json_is_real(member))
            json_object_iter_set_new(json, at, json_plain_number(json_real_value(member)));
    }
}

void gltf_open(Gltf *gltf, Bytes content) {
    enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };
    Bytes text = content, binary = {0};
    if (bytes_start_with(content, "glTF")) {
        if (part_of(content, 0, GLB_HEADER, "the header").data[4] != 2)
            fail("this is GLB version %d; only version 2 is read", content.data[4]);
        text = glb_chunk(content, GLB_HEADER);
        size_t next = (GLB_HEADER + CHUNK_HEADER + text.size + 3) / 4 * 4;
        binary = next < content.size ? glb_chunk(content, next) : binary;
        text.size = strnlen((const char *)text.data, text.size);
    }
    Error error;
    *gltf = (Gltf){.json = json_parse(text, &error)};
    if (!gltf->json)
        fail("%s", error.text);
    const char *version =
        json_string_value(json_object_get(json_object_get(gltf->json, "asset"), "version"));
    if (!version || version[0] != '2')
        fail("only glTF 2 is read, and this file's asset.version is %s",
             version ? version : "missing");
    make_whole(gltf->json);
    json_t *buffers = json_object_get(gltf->json, "buffers");
    gltf->buffers = allocate(json_array_size(buffers), sizeof(Bytes));
    for (size_t i = 0; i < json_array_size(buffers); i++)
        gltf->buffers[i] = load_buffer(json_array_get(buffers, i), binary);
}

Bytes gltf_view(const Gltf *gltf, const json_t *index) {
    json_t *view = gltf_item(gltf, "bufferViews", index), *buffer = json_object_get(view, "buffer");
    if (!gltf_item(gltf, "buffers", buffer))
        fail("glTF: a buffer view is missing, or has no buffer");
    return part_of(gltf->buffers[json_integer_value(buffer)], gltf_size(view, "byteOffset"),
                   gltf_size(view, "byteLength"), "a buffer view");
}

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

/* Values of `width` components each, as an accessor or a part of a sparse one describes them. */
typedef struct {
    Bytes bytes;
    size_t type, size, stride;
    bool normalized;
} Values;

static Values values_at(const Gltf *gltf, const json_t *place, const json_t *form, size_t width,
                        size_t count) {
    json_t *index = json_object_get(place, "bufferView");
    Values v = {.type = gltf_size(form, "componentType"),
                .stride = gltf_size(gltf_item(gltf, "bufferViews", index), "byteStride"),
                .normalized = json_is_true(json_object_get(form, "normalized"))};
    v.size = v.type <= UNSIGNED_BYTE ? 1 : v.type <= UNSIGNED_SHORT ? 2 : 4;
    v.stride = v.stride ? v.stride : width * v.size;
    v.bytes = part_of(gltf_view(gltf, index), gltf_size(place, "byteOffset"),
                      count ? (count - 1) * v.stride + width * v.size : 0, "an accessor");
    return v;
}

static double component(const Values *v, size_t n, size_t i) {
    union {
        uint32_t word;
        float real;
    } raw = {0};
    memcpy(&raw, v->bytes.data + n * v->stride + i * v->size, v->size);
    if (v->type == FLOAT)
        return raw.real;
    double range = (double)((uint64_t)1 << 8 * v->size), value = raw.word;
    bool is_signed = v->type == BYTE || v->type == SHORT;
    value -= is_signed && value >= range / 2 ? range : 0;
    return v->normalized ? fmax(value / ((is_signed ? range / 2 : range) - 1), -1) : value;
}

static void apply_sparse(const Gltf *gltf, const json_t *accessor, size_t width, float *out) {
    json_t *sparse = json_object_get(accessor, "sparse"),
           *place = json_object_get(sparse, "indices");
    size_t count = gltf_size(sparse, "count");
    if (count == 0)
        return;
    Values indices = values_at(gltf, place, place, 1, count);
    Values values = values_at(gltf, json_object_get(sparse, "values"), accessor, width, count);
    for (size_t n = 0; n < count; n++) {
        double index = component(&indices, n, 0);
        if (!(index >= 0 && index < (double)gltf_size(accessor, "count")))
            fail("glTF: a sparse accessor has an index out of range");
        for (size_t i = 0; i < width; i++)
            out[(size_t)index * width + i] = (float)component(&values, n, i);
    }
}

Slice gltf_add_numbers(const Gltf *gltf, const json_t *index, Model *model) {
    json_t *accessor = gltf_item(gltf, "accessors", index);
    const char *type = json_string_value(json_object_get(accessor, "type"));
    bool is_vector = type && strncmp(type, "VEC", 3) == 0 && type[3] >= '2' && type[3] <= '4';
    size_t width = is_vector ? (size_t)(type[3] - '0') : 1, count = gltf_size(accessor, "count");
    /* With no view, nothing in the file bounds the count. */
    if (count * width > LIMIT_FILE_BYTES / sizeof(float))
        fail("glTF: an accessor's count of %zu is over the limit of %zu MiB of numbers", count,
             LIMIT_FILE_BYTES / MIB);
    need_memory(ARRAY_RESERVE(model->numbers, count * width + 1));
    Slice slice = {(uint32_t)model->numbers.count, (uint32_t)(count * width)};
    float *out = memset(model->numbers.items + slice.first, 0, count * width * sizeof *out);
    model->numbers.count += count * width;
    if (json_object_get(accessor, "bufferView")) {
        Values values = values_at(gltf, accessor, accessor, width, count);
        for (size_t i = 0; i < count * width; i++)
            out[i] = (float)component(&values, i / width, i % width);
    }
    apply_sparse(gltf, accessor, width, out);
    return slice;
}
