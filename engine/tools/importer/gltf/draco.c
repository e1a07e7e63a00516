/* KHR_draco_mesh_compression. The library gives whole numbers, which become floats here: its own
 * arithmetic is fused on some CPUs. */
#include "engine/tools/importer/gltf/draco_library.h"
#include "engine/tools/importer/gltf/gltf.h"

DracoMesh *gltf_unpack_draco(const Gltf *g, const Field *extension, Corners *corners) {
    const Field view = gltf_needed_item(g, GLTF_VIEWS, extension, "bufferView");
    const Bytes packed = gltf_view(g, &view);
    char reason[256];
    DracoMesh *mesh = draco_decode(packed.data, packed.size, reason, sizeof reason);
    if (!mesh)
        gltf_fail(extension, NULL, "its data is damaged: %s", reason);
    need_room_for_triangles(g->b, draco_triangles(mesh));
    need_memory(ARRAY_RESERVE(*corners, 3 * draco_triangles(mesh)));
    draco_copy_corners(mesh, corners->items);
    corners->count = 3 * draco_triangles(mesh);
    return mesh;
}

static void restore(const DracoValues *values, const Column *form, size_t row, float *out) {
    const Column stored = {values->first, values->count, values->stride, values->width,
                           (NumberType)values->gl_type};
    const double steps = (double)(((uint64_t)1 << (values->bits & 31)) - 1);
    if (values->coding == DRACO_OCTAHEDRAL) {
        double yzx[3];
        unfold_octahedron(2 * column_number(&stored, row, 0) / (steps - 1) - 1,
                          2 * column_number(&stored, row, 1) / (steps - 1) - 1, yzx);
        for (size_t i = 0; i < 3; i++)
            out[(i + 1) % 3] = (float)yzx[i];
        return;
    }
    const bool is_fraction = form->normalized && form->type != FLOAT32 && stored.type != FLOAT32;
    for (size_t i = 0; i < values->width; i++) {
        const double number = column_number(&stored, row, i);
        out[i] = (float)(values->coding == DRACO_QUANTISED
                             ? values->low[i] + number * values->range / steps
                         : is_fraction ? normalized_value(number, form->type)
                                       : number);
    }
}

Column gltf_draco_column(const DracoMesh *mesh, const Field *id, const Field *accessor) {
    DracoValues values;
    if (!draco_values(mesh, (uint32_t)gltf_size(id, NULL, 0), &values) ||
        (values.coding == DRACO_OCTAHEDRAL && values.width != 2))
        gltf_fail(id, NULL, "the compressed mesh has no such attribute");
    const Column form = gltf_form(accessor);
    const unsigned width = values.coding == DRACO_OCTAHEDRAL ? 3 : values.width;
    float *rows = allocate(draco_points(mesh), width * sizeof *rows);
    for (size_t point = 0; point < draco_points(mesh); point++) {
        const uint32_t row = draco_row_of(&values, (uint32_t)point);
        if (row < values.count)
            restore(&values, &form, row, rows + point * width);
    }
    return float_column(rows, draco_points(mesh), width);
}
