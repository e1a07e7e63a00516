/* Buffers, their views, and accessors. */
#include "engine/input/limits.h"
#include "engine/tools/importer/gltf/gltf.h"

Bytes gltf_uri(const Field *object, const char **name) {
    const char *uri = get_string(object, "uri", "");
    Buffer out = {0};
    Error error;
    if (!is_data_uri(uri))
        percent_decode(&out, uri);
    else if (!data_uri_decode(&out, uri, &error))
        field_fail_with(object, "uri", &error);
    gltf_check(object);
    need_memory(buffer_extend(&out, 0));
    *name = is_data_uri(uri) ? NULL : (const char *)out.data;
    return *name ? (Bytes){0} : buffer_bytes(&out);
}

Bytes gltf_part(const Field *object, Bytes whole, uint64_t size) {
    const size_t offset = gltf_size(object, "byteOffset", 0);
    if (offset > whole.size || size > whole.size - offset)
        gltf_fail(object, NULL,
                  "it runs to byte %llu, past the end of its data at %zu; is the file cut short?",
                  (unsigned long long)(offset + size), whole.size);
    return size ? (Bytes){whole.data + offset, size} : (Bytes){0};
}

Bytes gltf_buffer(const Gltf *g, const Field *buffer) {
    Made *made = gltf_made(g, GLTF_BUFFERS, buffer);
    if (made->is_made)
        return made->bytes;
    const char *name = NULL;
    Bytes content = field_has(buffer, "uri") ? gltf_uri(buffer, &name) : g->binary;
    if (name) {
        const Found found = ask_for(SOUGHT_BUFFER, "", name);
        if (!found.path)
            fail("%s", found.reason);
        content = found.content;
    }
    *made = (Made){true, .bytes = gltf_part(buffer, content, gltf_size(buffer, "byteLength", 0))};
    return made->bytes;
}

Bytes gltf_view(const Gltf *g, const Field *view) {
    Made *made = gltf_made(g, GLTF_VIEWS, view);
    if (made->is_made)
        return made->bytes;
    const Field extensions = gltf_extensions(view);
    const Field meshopt = field_at(&extensions, field_has(&extensions, "KHR_meshopt_compression")
                                                    ? "KHR_meshopt_compression"
                                                    : "EXT_meshopt_compression");
    const Field buffer = gltf_needed_item(g, GLTF_BUFFERS, view, "buffer");
    *made = (Made){true, .bytes = meshopt.json ? gltf_unpack_meshopt(g, &meshopt)
                                               : gltf_part(view, gltf_buffer(g, &buffer),
                                                           gltf_size(view, "byteLength", 0))};
    return made->bytes;
}

static NumberType number_type_of(const Field *object) {
    const int type = get_int(object, "componentType", INT8, FLOAT32, 0);
    if (!type)
        gltf_fail(object, "componentType", "it is missing");
    return (NumberType)type;
}

Column gltf_form(const Field *accessor) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const unsigned widths[] = {1, 2, 3, 4, 16};
    Column column = {.width = widths[get_choice(accessor, "type", types, 0)]};
    column.count = gltf_size(accessor, "count", 0);
    column.type = number_type_of(accessor);
    column.normalized = gltf_flag(accessor, "normalized");
    /* With no view, nothing in the file bounds the count. */
    if (column.count * column.width > LIMIT_FILE_BYTES / sizeof(float))
        gltf_fail(accessor, NULL, "its count of %zu is over the limit of %zu MiB of numbers",
                  column.count, LIMIT_FILE_BYTES / MIB);
    return column;
}

static size_t row_size(const Column *column) {
    return column->width * number_size(column->type);
}

/* Points a column at the data of an accessor, or of a part of a sparse one. */
static Column located(const Gltf *g, const Field *place, Column column) {
    const Field view = gltf_needed_item(g, GLTF_VIEWS, place, "bufferView");
    column.stride = gltf_size(&view, "byteStride", 0);
    column.stride = column.stride ? column.stride : row_size(&column);
    const uint64_t size = column.count ? (column.count - 1) * column.stride + row_size(&column) : 0;
    column.first = gltf_part(place, gltf_view(g, &view), size).data;
    return column;
}

static Column with_sparse_rows(const Gltf *g, const Field *sparse, Column column) {
    const Field places = field_at(sparse, "indices"), news = field_at(sparse, "values");
    const size_t size = row_size(&column), count = gltf_size(sparse, "count", 0);
    if (count == 0)
        return column;
    const Column indices =
        located(g, &places, (Column){.count = count, .width = 1, .type = number_type_of(&places)});
    const Column values =
        located(g, &news, (Column){.count = count, .width = column.width, .type = column.type});
    uint8_t *rows = allocate(column.count, size);
    for (size_t i = 0; column.stride && i < column.count; i++)
        memcpy(rows + i * size, column.first + i * column.stride, size);
    for (size_t i = 0; i < count; i++) {
        const double index = column_number(&indices, i, 0);
        if (!(index >= 0 && index < (double)column.count))
            gltf_fail(&places, NULL, "%g is not one of the accessor's %zu rows", index,
                      column.count);
        memcpy(rows + (size_t)index * size, values.first + i * values.stride, size);
    }
    column.first = rows;
    column.stride = size;
    return column;
}

Column gltf_column(const Gltf *g, const Field *accessor) {
    static const uint8_t zeros[16 * sizeof(float)];
    if (!accessor->json)
        return (Column){0};
    Column column = gltf_form(accessor);
    column.first = zeros;
    const Field sparse = field_at(accessor, "sparse");
    return with_sparse_rows(
        g, &sparse, field_has(accessor, "bufferView") ? located(g, accessor, column) : column);
}
