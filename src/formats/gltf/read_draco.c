/* KHR_draco_mesh_compression: one stream holds a primitive's triangles and attributes, and stands
 * in for the data of their accessors. */
#include "formats/gltf/draco.h"
#include "formats/gltf/read_mesh.h"
#include <limits.h>

/* About what the decoder takes for each point and each triangle. */
enum { decoding_bytes = 128 };

static bool check_size(mari_gltf_file *file, mari_draco_size size)
{
    int limit = file->options->limits.vertices;
    if (size.points > (uint32_t)limit || size.triangles > INT_MAX / 3) {
        return mari_fail(file->error, MARI_ERROR_LIMIT,
                         "a Draco mesh exceeds the limit of %d vertices; simplify it, or raise the "
                         "option 'limit-vertices'",
                         limit);
    }
    return mari_gltf_count_scan(file, ((uint64_t)size.points + size.triangles) * decoding_bytes);
}

static bool read_attribute(mari_gltf_file *file, mari_draco_mesh *mesh, int count, int id,
                           int accessor)
{
    const json_t *object = mari_gltf_item(file->root, "accessors", accessor);
    if (!object) return true;
    int width = mari_draco_width(mesh, id);
    float *values = mari_arena_alloc(&file->scratch, (size_t)count, 4 * sizeof *values);
    if (!values) return mari_arena_fail(&file->scratch, file->error);
    bool sound = width > 0 &&
                 mari_draco_values(values, mesh, id, mari_json_bool(object, "normalized", false));
    for (size_t i = 0; sound && i < (size_t)count * (size_t)width; i++)
        sound = fabsf(values[i]) <= MARI_GLTF_LARGEST;
    if (!sound)
        return mari_gltf_corrupt(file, "the Draco data of accessor %d is damaged", accessor);
    file->accessors[accessor].floats = (mari_gltf_floats){count, width, .values = values};
    return true;
}

static bool read_decoded(mari_gltf_primitive *primitive, mari_gltf_file *file, const json_t *draco,
                         mari_draco_mesh *mesh, mari_draco_size size)
{
    const char *name;
    json_t *id;
    json_object_foreach (json_object_get(draco, "attributes"), name, id) {
        if (!read_attribute(file, mesh, (int)size.points, mari_gltf_index(id),
                            mari_json_int(primitive->attributes, name, MARI_NONE)))
            return false;
    }
    uint32_t *indices = MARI_NEW(&file->scratch, uint32_t, 3 * size.triangles);
    if (!indices) return mari_arena_fail(&file->scratch, file->error);
    mari_draco_indices(indices, mesh);
    primitive->decoded = (mari_gltf_indices){3 * (int)size.triangles, indices};
    return true;
}

bool mari_gltf_read_draco(mari_gltf_primitive *primitive, mari_gltf_file *file, const json_t *draco)
{
    int view = mari_json_int(draco, "bufferView", MARI_NONE);
    mari_bytes stream;
    mari_draco_size size;
    if (!mari_gltf_view(&stream, file, view)) return false;
    bool measured = mari_draco_measure(&size, stream);
    if (measured && !check_size(file, size)) return false;
    mari_draco_mesh *mesh = measured ? mari_draco_decode(&size, stream) : NULL;
    if (!mesh) return mari_gltf_corrupt(file, "the Draco data of buffer view %d is damaged", view);
    bool done = check_size(file, size) && read_decoded(primitive, file, draco, mesh, size);
    mari_draco_destroy(mesh);
    return done;
}
