/* Morph targets, kept as lists of the vertices that move. */
#include "formats/gltf/read_mesh.h"

/* The first place, from `start` on, where a rising list holds at least `value`. Its steps double,
 * so walking a short list against a long one costs little more than the short one. */
static int seek(const uint32_t *list, int count, int start, uint32_t value)
{
    int low = start, high = start;
    for (int64_t step = 1; high < count && list[high] < value; step *= 2) {
        low = high + 1;
        high = step < count - high ? high + (int)step : count;
    }
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (list[middle] < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A place in a list of deltas. */
typedef struct delta_walk {
    mari_gltf_deltas deltas;
    int at;
} delta_walk;

/* Moves to the first delta at or after `element`, and gives its element. */
static uint32_t advance(delta_walk *walk, uint32_t element)
{
    walk->at = seek(walk->deltas.elements, walk->deltas.count, walk->at, element);
    return walk->at < walk->deltas.count ? walk->deltas.elements[walk->at] : UINT32_MAX;
}

static bool begin_walk(delta_walk *walk, mari_gltf_file *file, const json_t *target,
                       const char *name)
{
    static const uint32_t no_elements[1];
    static const mari_vec3 no_values[1];
    *walk = (delta_walk){{0, no_elements, no_values}, 0};
    int accessor = mari_json_int(target, name, MARI_NONE);
    return accessor == MARI_NONE || mari_gltf_read_deltas(&walk->deltas, file, accessor);
}

static mari_vec3 delta_of(const mari_gltf_file *file, const delta_walk *walk, bool present)
{
    return present ? mari_gltf_turn(file, walk->deltas.values[walk->at]) : MARI_VEC3_ZERO;
}

/* Adds one primitive's moving vertices to `morph`, or only counts them while it has no arrays. */
static bool gather_part(mari_morph_target *morph, bool *turns_normals, mari_gltf_file *file,
                        const mari_gltf_primitive *primitive, const json_t *target,
                        int first_vertex)
{
    delta_walk positions, normals;
    if (!begin_walk(&positions, file, target, "POSITION") ||
        !begin_walk(&normals, file, target, "NORMAL"))
        return false;
    for (int vertex = 0; vertex < primitive->vertex_count;) {
        uint32_t source = primitive->sources[vertex];
        uint32_t moved = advance(&positions, source), turned = advance(&normals, source);
        if (moved != source && turned != source) {
            if (!mari_gltf_count_scan(file, sizeof source)) return false;
            vertex = seek(primitive->sources, primitive->vertex_count, vertex,
                          moved < turned ? moved : turned);
            continue;
        }
        int slot = morph->delta_count++;
        *turns_normals |= turned == source;
        if (morph->vertices) {
            morph->vertices[slot] = (uint32_t)(first_vertex + vertex);
            morph->position_deltas[slot] = delta_of(file, &positions, moved == source);
            if (morph->normal_deltas)
                morph->normal_deltas[slot] = delta_of(file, &normals, turned == source);
        }
        vertex++;
    }
    return true;
}

/* Goes primitive by primitive, so that the work follows the targets that the file lists. */
static bool gather(mari_mesh *mesh, bool *turns_normals, mari_gltf_file *file,
                   const mari_gltf_shape *shape)
{
    for (int part = 0; part < shape->primitive_count; part++) {
        const mari_gltf_primitive *primitive = &shape->primitives[part];
        for (int i = 0; i < mari_gltf_count(primitive->object, "targets"); i++) {
            if (!gather_part(&mesh->morphs[i], &turns_normals[i], file, primitive,
                             mari_gltf_item(primitive->object, "targets", i),
                             mesh->parts[part].first_vertex))
                return false;
        }
    }
    return true;
}

/* VRM 0.x names the targets on the primitives, and everything else on the mesh. */
static const char *read_name(mari_arena *arena, const mari_gltf_shape *shape, int morph)
{
    const json_t *owners[] = {shape->object, shape->primitives[0].object};
    for (int i = 0; i < MARI_COUNT_OF(owners); i++) {
        const char *name = json_string_value(
            mari_gltf_item(json_object_get(owners[i], "extras"), "targetNames", morph));
        if (name && name[0]) return mari_arena_string(arena, name);
    }
    return mari_arena_format(arena, "morph%d", morph);
}

static float read_default_weight(const json_t *node, const json_t *mesh, int morph)
{
    const json_t *weight = mari_gltf_item(node, "weights", morph);
    double value = json_number_value(weight ? weight : mari_gltf_item(mesh, "weights", morph));
    return fabs(value) <= MARI_GLTF_LARGEST ? (float)value : 0.0f;
}

bool mari_gltf_read_morphs(mari_mesh *mesh, mari_gltf_reader *reader, const mari_gltf_shape *shape)
{
    mari_gltf_file *file = reader->file;
    mesh->morph_count = mari_gltf_morph_count(shape->object);
    mesh->morphs = MARI_NEW(reader->arena, mari_morph_target, mesh->morph_count);
    bool *turns_normals = MARI_NEW(&file->scratch, bool, mesh->morph_count);
    if (!mari_gltf_has_memory(reader) || !gather(mesh, turns_normals, file, shape)) return false;
    for (int i = 0; i < mesh->morph_count; i++) {
        int count = mesh->morphs[i].delta_count;
        mesh->morphs[i] = (mari_morph_target){
            .name = read_name(reader->arena, shape, i),
            .default_weight =
                read_default_weight(mari_gltf_node(file, mesh->joint), shape->object, i),
            .vertices = MARI_NEW(reader->arena, uint32_t, count),
            .position_deltas = MARI_NEW(reader->arena, mari_vec3, count),
            .normal_deltas = turns_normals[i] ? MARI_NEW(reader->arena, mari_vec3, count) : NULL};
    }
    return mari_gltf_has_memory(reader) && gather(mesh, turns_normals, file, shape);
}
