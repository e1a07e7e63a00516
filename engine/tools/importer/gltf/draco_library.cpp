#include "engine/tools/importer/gltf/draco_library.h"

#include <cstdio>
#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>

struct DracoMesh {
    std::unique_ptr<draco::Mesh> mesh;
};

DracoMesh *draco_decode(const uint8_t *data, size_t size, char *reason, size_t reason_size) try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(data), size);
    draco::Decoder decoder;
    for (int type = 0; type < draco::GeometryAttribute::NAMED_ATTRIBUTES_COUNT; type++)
        decoder.SetSkipAttributeTransform(static_cast<draco::GeometryAttribute::Type>(type));
    auto result = decoder.DecodeMeshFromBuffer(&buffer);
    if (result.ok())
        return new DracoMesh{std::move(result).value()};
    std::snprintf(reason, reason_size, "%s", result.status().error_msg());
    return nullptr;
} catch (const std::exception &problem) {
    std::snprintf(reason, reason_size, "%s", problem.what());
    return nullptr;
}

void draco_free(DracoMesh *mesh) {
    delete mesh;
}

size_t draco_points(const DracoMesh *mesh) {
    return mesh->mesh->num_points();
}

size_t draco_triangles(const DracoMesh *mesh) {
    return mesh->mesh->num_faces();
}

void draco_copy_corners(const DracoMesh *mesh, uint32_t *out) {
    for (draco::FaceIndex face(0); face < mesh->mesh->num_faces(); ++face)
        for (const draco::PointIndex &point : mesh->mesh->face(face))
            *out++ = point.value();
}

bool draco_values(const DracoMesh *mesh, uint32_t id, DracoValues *out) {
    const draco::PointAttribute *attribute = mesh->mesh->GetAttributeByUniqueId(id);
    if (!attribute || attribute->size() == 0 || attribute->num_components() > 4)
        return false;
    const draco::DataType type = attribute->data_type();
    enum { GL_BYTE = 5120, GL_FLOAT = 5126 };
    *out = {attribute,
            attribute->GetAddress(draco::AttributeValueIndex(0)),
            attribute->size(),
            static_cast<size_t>(attribute->byte_stride()),
            static_cast<unsigned>(attribute->num_components()),
            type == draco::DT_FLOAT32 ? GL_FLOAT : GL_BYTE + (type - draco::DT_INT8)};
    draco::AttributeQuantizationTransform quantised;
    draco::AttributeOctahedronTransform octahedral;
    if (quantised.InitFromAttribute(*attribute)) {
        out->coding = DRACO_QUANTISED;
        out->bits = quantised.quantization_bits();
        out->range = quantised.range();
        std::copy_n(quantised.min_values().begin(), out->width, out->low);
    } else if (octahedral.InitFromAttribute(*attribute)) {
        out->coding = DRACO_OCTAHEDRAL;
        out->bits = octahedral.quantization_bits();
    }
    return type == draco::DT_FLOAT32 || (type >= draco::DT_INT8 && type <= draco::DT_UINT32);
}

uint32_t draco_row_of(const DracoValues *values, uint32_t point) {
    return static_cast<const draco::PointAttribute *>(values->attribute)
        ->mapped_index(draco::PointIndex(point))
        .value();
}
