/* The triangles of a glTF mesh. VRM 0.x gives every primitive the whole mesh's vertex buffer, so
 * each is cut down to the vertices that it uses. */
#include "asset/load_faults.h"
#include "base/sort.h"
#include "formats/gltf/read_mesh.h"
#include <limits.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

static bool add_to_tally(mari_gltf_shape_tally *tally, mari_gltf_file *file, int64_t vertices,
                         int64_t indices)
{
    int limit = file->options->limits.vertices;
    tally->vertex_count += vertices;
    tally->index_count += indices;
    if (tally->vertex_count <= limit && tally->index_count <= INT_MAX &&
        tally->index_count <= (int64_t)limit * MARI_MOST_CORNERS_A_VERTEX)
        return true;
    return mari_refuse_vertices(&file->options->limits, file->error);
}

int mari_gltf_count_with(const mari_gltf_shape *shape, const char *attribute)
{
    int count = 0;
    for (int i = 0; i < shape->primitive_count; i++)
        count += mari_json_int(shape->primitives[i].attributes, attribute, MARI_NONE) != MARI_NONE;
    return count;
}

bool mari_gltf_read_attribute(mari_gltf_floats *floats, mari_gltf_file *file,
                              const mari_gltf_primitive *primitive, const char *name, int width)
{
    *floats = (mari_gltf_floats){0};
    int accessor = mari_json_int(primitive->attributes, name, MARI_NONE);
    if (accessor == MARI_NONE) return true;
    if (!mari_gltf_read_floats(floats, file, accessor)) return false;
    return (floats->width >= width && floats->count >= primitive->source_count) ||
           mari_gltf_corrupt(file, "accessor %d is too small to be a mesh's %s", accessor, name);
}

/* Where corner 0, 1 or 2 of a triangle is in the primitive's own list. */
static int corner_place(int mode, int triangle, int corner)
{
    if (mode == MODE_TRIANGLES) return 3 * triangle + corner;
    if (mode == MODE_FAN) return corner == 2 ? 0 : triangle + 1 + corner;
    return triangle + (triangle % 2 && corner ? 3 - corner : corner);
}

static bool list_triangles(mari_gltf_primitive *primitive, mari_gltf_shape_tally *tally,
                           mari_gltf_file *file, int mode)
{
    mari_gltf_indices list = {primitive->source_count, NULL};
    int accessor = mari_json_int(primitive->object, "indices", MARI_NONE);
    if (primitive->decoded.values) {
        list = primitive->decoded;
    } else if (accessor != MARI_NONE && !mari_gltf_read_indices(&list, file, accessor)) {
        return false;
    }
    int count = mode == MODE_TRIANGLES ? list.count / 3 : mari_max_int(list.count - 2, 0);
    if (!add_to_tally(tally, file, 0, 3 * (int64_t)count)) return false;
    primitive->indices = MARI_NEW(&file->scratch, uint32_t, 3 * count);
    if (!primitive->indices) return mari_arena_fail(&file->scratch, file->error);

    int stray_count = 0;
    for (int triangle = 0; triangle < count; triangle++) {
        uint32_t *out = primitive->indices + primitive->index_count;
        bool stray = false;
        for (int corner = 0; corner < 3; corner++) {
            int place = corner_place(mode, triangle, corner);
            out[corner] = list.values ? list.values[place] : (uint32_t)place;
            stray |= out[corner] >= (uint32_t)primitive->source_count;
        }
        bool only_joins =
            mode != MODE_TRIANGLES && (out[0] == out[1] || out[1] == out[2] || out[0] == out[2]);
        stray_count += stray;
        if (!stray && !only_joins) primitive->index_count += 3;
    }
    if (stray_count)
        mari_gltf_warn(
            file,
            "%d triangles of accessor %d use vertices that do not exist, so they were dropped",
            stray_count, accessor);
    return true;
}

static int compare_sources(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* Sweeping the marks is the faster way, unless the primitive uses few of a great many. */
static void sort_sources(mari_gltf_primitive *primitive, const uint32_t *marks)
{
    if (primitive->source_count / 64 > primitive->vertex_count) {
        mari_sort(primitive->sources, (size_t)primitive->vertex_count, sizeof(uint32_t),
                  compare_sources);
        return;
    }
    for (int source = 0, count = 0; source < primitive->source_count; source++) {
        if (marks[source]) primitive->sources[count++] = (uint32_t)source;
    }
}

static bool keep_used_vertices(mari_gltf_primitive *primitive, mari_gltf_shape_tally *tally,
                               mari_gltf_file *file)
{
    if (tally->mark_count < primitive->source_count) {
        tally->mark_count = primitive->source_count;
        tally->marks = MARI_NEW(&file->scratch, uint32_t, tally->mark_count);
    }
    uint32_t *marks = tally->marks, *indices = primitive->indices;
    uint32_t *sources = MARI_NEW(&file->scratch, uint32_t,
                                 mari_min_int(primitive->source_count, primitive->index_count));
    if (!marks || !sources) return mari_arena_fail(&file->scratch, file->error);
    primitive->sources = sources;
    for (int i = 0; i < primitive->index_count; i++) {
        if (!marks[indices[i]]) sources[primitive->vertex_count++] = indices[i];
        marks[indices[i]] = 1;
    }
    sort_sources(primitive, marks);
    for (int i = 0; i < primitive->vertex_count; i++) marks[sources[i]] = (uint32_t)i;
    for (int i = 0; i < primitive->index_count; i++) indices[i] = marks[indices[i]];
    for (int i = 0; i < primitive->vertex_count; i++) marks[sources[i]] = 0;
    return add_to_tally(tally, file, primitive->vertex_count, 0);
}

/* Leaves `index_count` at 0 for a primitive with nothing to draw. */
static bool read_primitive(mari_gltf_primitive *primitive, mari_gltf_shape_tally *tally,
                           mari_gltf_file *file, const json_t *object)
{
    *primitive = (mari_gltf_primitive){.object = object,
                                       .attributes = json_object_get(object, "attributes")};
    int accessor = mari_json_int(primitive->attributes, "POSITION", MARI_NONE);
    const json_t *stored = mari_gltf_item(file->root, "accessors", accessor);
    const json_t *draco = mari_gltf_extension(object, "KHR_draco_mesh_compression");
    if (json_object_get(stored, "bufferView")) draco = NULL; /* it has an uncompressed copy */
    if (draco && !mari_gltf_read_draco(primitive, file, draco)) return false;
    int mode = draco ? MODE_TRIANGLES : mari_json_int(object, "mode", MODE_TRIANGLES);
    if (mode < MODE_TRIANGLES || mode > MODE_FAN) return true;

    mari_gltf_floats positions;
    if (!mari_gltf_read_attribute(&positions, file, primitive, "POSITION", 3)) return false;
    if (positions.damaged)
        return mari_gltf_corrupt(file, "the positions in accessor %d are NaN or huge", accessor);
    primitive->source_count = positions.count;
    if (positions.count == 0) return true;
    return list_triangles(primitive, tally, file, mode) &&
           keep_used_vertices(primitive, tally, file);
}

bool mari_gltf_use_shape(mari_gltf_shape *shape, mari_gltf_shape_tally *tally, mari_gltf_file *file,
                         int mesh)
{
    if (shape->object) return add_to_tally(tally, file, shape->vertex_count, shape->index_count);
    shape->object = mari_gltf_item(file->root, "meshes", mesh);
    int count = mari_gltf_count(shape->object, "primitives");
    shape->primitives = MARI_NEW(&file->scratch, mari_gltf_primitive, count);
    if (!shape->primitives) return mari_arena_fail(&file->scratch, file->error);
    for (int i = 0; i < count; i++) {
        mari_gltf_primitive *primitive = &shape->primitives[shape->primitive_count];
        if (!read_primitive(primitive, tally, file, mari_gltf_item(shape->object, "primitives", i)))
            return false;
        if (primitive->index_count == 0) {
            mari_gltf_warn(file, "primitive %d of mesh %d has no triangles, and was left out", i,
                           mesh);
            continue;
        }
        shape->primitive_count++;
        shape->vertex_count += primitive->vertex_count;
        shape->index_count += primitive->index_count;
    }
    return true;
}
