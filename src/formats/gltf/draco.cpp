#include "formats/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

struct mari_draco_mesh {
    std::unique_ptr<draco::Mesh> mesh;
};

namespace
{

/* Where exceptions exist, running out of memory is a failure like any other. */
template <typename Work> bool succeeds(Work work)
{
#ifdef __cpp_exceptions
    try {
        return work();
    } catch (const std::exception &) {
        return false;
    }
#else
    return work();
#endif
}

bool read_header(mari_draco_size *size, draco::DecoderBuffer *buffer)
{
    draco::DracoHeader header;
    if (!draco::PointCloudDecoder::DecodeHeader(buffer, &header).ok() ||
        header.version_major != 2 || header.version_minor != 2 ||
        header.encoder_type != draco::TRIANGULAR_MESH)
        return false;
    draco::GeometryMetadata metadata;
    if (header.flags & METADATA_FLAG_MASK &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(buffer, &metadata))
        return false;
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return DecodeVarint(&size->triangles, buffer) && DecodeVarint(&size->points, buffer);
    uint8_t traversal;
    return buffer->Decode(&traversal) && DecodeVarint(&size->points, buffer) &&
           DecodeVarint(&size->triangles, buffer);
}

} // namespace

bool mari_draco_measure(mari_draco_size *size, mari_bytes stream)
{
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(stream.data), stream.size);
    return succeeds([&] { return read_header(size, &buffer); });
}

mari_draco_mesh *mari_draco_decode(mari_draco_size *size, mari_bytes stream)
{
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(stream.data), stream.size);
    mari_draco_mesh *made = nullptr;
    succeeds([&] {
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (decoded.ok()) made = new mari_draco_mesh{std::move(decoded).value()};
        return decoded.ok();
    });
    if (made) *size = {made->mesh->num_points(), made->mesh->num_faces()};
    return made;
}

void mari_draco_destroy(mari_draco_mesh *mesh)
{
    delete mesh;
}

void mari_draco_indices(uint32_t *indices, const mari_draco_mesh *mesh)
{
    for (draco::FaceIndex face(0); face < mesh->mesh->num_faces(); ++face) {
        for (draco::PointIndex corner : mesh->mesh->face(face)) *indices++ = corner.value();
    }
}

int mari_draco_width(const mari_draco_mesh *mesh, int id)
{
    const draco::PointAttribute *attribute = mesh->mesh->GetAttributeByUniqueId(uint32_t(id));
    return attribute && attribute->num_components() <= 4 ? attribute->num_components() : 0;
}

bool mari_draco_values(float *values, mari_draco_mesh *mesh, int id, bool normalized)
{
    draco::PointAttribute *attribute =
        mesh->mesh->attribute(mesh->mesh->GetAttributeIdByUniqueId(uint32_t(id)));
    attribute->set_normalized(normalized);
    uint32_t count = mesh->mesh->num_points();
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < count) return false;
    for (draco::PointIndex point(0); point < count; ++point) {
        draco::AttributeValueIndex index = attribute->mapped_index(point);
        if (index.value() >= attribute->size() || !attribute->ConvertValue(index, values))
            return false;
        values += attribute->num_components();
    }
    return true;
}
