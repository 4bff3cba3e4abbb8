/* One mesh for each node of the scene that shows one, with its vertex attributes. */
#include "formats/gltf/read_mesh.h"

static bool allocate_mesh(mari_mesh *mesh, mari_gltf_reader *reader, const mari_gltf_shape *shape)
{
    mari_arena *arena = reader->arena;
    int count = mesh->vertex_count = shape->vertex_count;
    mesh->positions = MARI_NEW(arena, mari_vec3, count);
    mesh->normals = MARI_NEW(arena, mari_vec3, count);
    if (mari_gltf_count_with(shape, "TANGENT") == shape->primitive_count)
        mesh->tangents = MARI_NEW(arena, mari_vec4, count);
    if (mari_gltf_count_with(shape, "TEXCOORD_0")) mesh->uvs[0] = MARI_NEW(arena, mari_vec2, count);
    if (mari_gltf_count_with(shape, "TEXCOORD_1")) mesh->uvs[1] = MARI_NEW(arena, mari_vec2, count);
    if (mari_gltf_count_with(shape, "COLOR_0")) mesh->colors = MARI_NEW(arena, mari_vec4, count);
    mesh->index_count = shape->index_count;
    mesh->indices = MARI_NEW(arena, uint32_t, shape->index_count);
    mesh->part_count = shape->primitive_count;
    mesh->parts = MARI_NEW(arena, mari_mesh_part, shape->primitive_count);
    return mari_gltf_has_memory(reader);
}

/* A part's vertices, and where they come from. */
typedef struct part_reader {
    mari_gltf_file *file;
    const mari_gltf_primitive *primitive;
    mari_mesh *mesh;
    int first;
} part_reader;

static bool read_vectors(mari_vec3 *vectors, const part_reader *part, const char *name)
{
    mari_gltf_floats from;
    if (!mari_gltf_read_attribute(&from, part->file, part->primitive, name, 3)) return false;
    for (int i = 0; from.values && i < part->primitive->vertex_count; i++)
        vectors[part->first + i] =
            mari_gltf_vector_at(part->file, &from, part->primitive->sources[i]);
    return true;
}

static const float *element_of(const mari_gltf_floats *from, const part_reader *part, int vertex)
{
    return from->values + (size_t)part->primitive->sources[vertex] * (size_t)from->width;
}

static bool read_uvs(mari_vec2 *uvs, const part_reader *part, const char *name)
{
    mari_gltf_floats from;
    if (!mari_gltf_read_attribute(&from, part->file, part->primitive, name, 2)) return false;
    for (int i = 0; from.values && i < part->primitive->vertex_count; i++) {
        const float *uv = element_of(&from, part, i);
        uvs[part->first + i] = (mari_vec2){uv[0], uv[1]};
    }
    return true;
}

static bool read_colors(const part_reader *part)
{
    mari_gltf_floats from;
    if (!mari_gltf_read_attribute(&from, part->file, part->primitive, "COLOR_0", 3)) return false;
    for (int i = 0; i < part->primitive->vertex_count; i++) {
        float c[4] = {1.0f, 1.0f, 1.0f, 1.0f};
        for (int k = 0; from.values && k < mari_min_int(from.width, 4); k++)
            c[k] = mari_clamp(element_of(&from, part, i)[k], 0.0f, 1.0f);
        part->mesh->colors[part->first + i] = (mari_vec4){c[0], c[1], c[2], c[3]};
    }
    return true;
}

static bool read_tangents(const part_reader *part)
{
    mari_gltf_floats from;
    if (!mari_gltf_read_attribute(&from, part->file, part->primitive, "TANGENT", 3)) return false;
    for (int i = 0; from.values && i < part->primitive->vertex_count; i++) {
        mari_vec3 t = mari_vec3_normalize(
            mari_gltf_vector_at(part->file, &from, part->primitive->sources[i]), MARI_AXIS_X);
        bool mirrored = from.width > 3 && element_of(&from, part, i)[3] < 0.0f;
        part->mesh->tangents[part->first + i] = (mari_vec4){t.x, t.y, t.z, mirrored ? -1.0f : 1.0f};
    }
    return true;
}

static int material_of(mari_gltf_reader *reader, const json_t *primitive)
{
    int count = mari_gltf_count(reader->file->root, "materials");
    int material = mari_json_int(primitive, "material", MARI_NONE);
    if (material >= 0 && material < count) return material;
    if (material != MARI_NONE)
        mari_gltf_warn(reader->file, "a mesh names material %d, which does not exist", material);
    reader->avatar->material_count = count + 1;
    return count;
}

static bool read_parts(mari_mesh *mesh, mari_gltf_reader *reader, const mari_gltf_shape *shape)
{
    int first_vertex = 0, first_index = 0;
    for (int i = 0; i < shape->primitive_count; i++) {
        const mari_gltf_primitive *primitive = &shape->primitives[i];
        mesh->parts[i] =
            (mari_mesh_part){material_of(reader, primitive->object), first_vertex,
                             primitive->vertex_count, first_index, primitive->index_count};
        for (int k = 0; k < primitive->index_count; k++)
            mesh->indices[first_index + k] = (uint32_t)first_vertex + primitive->indices[k];
        part_reader part = {reader->file, primitive, mesh, first_vertex};
        bool done = read_vectors(mesh->positions, &part, "POSITION") &&
                    read_vectors(mesh->normals, &part, "NORMAL") &&
                    (!mesh->uvs[0] || read_uvs(mesh->uvs[0], &part, "TEXCOORD_0")) &&
                    (!mesh->uvs[1] || read_uvs(mesh->uvs[1], &part, "TEXCOORD_1")) &&
                    (!mesh->colors || read_colors(&part)) &&
                    (!mesh->tangents || read_tangents(&part));
        if (!done) return false;
        first_vertex += primitive->vertex_count;
        first_index += primitive->index_count;
    }
    return true;
}

/* A normal that is missing or zero becomes the mean of its triangles', weighted by their angles. */
static bool finish_normals(mari_mesh *mesh, int *missing_total, mari_gltf_reader *reader)
{
    int missing = 0;
    for (int i = 0; i < mesh->vertex_count; i++) {
        mesh->normals[i] = mari_vec3_normalize(mesh->normals[i], MARI_VEC3_ZERO);
        missing += mari_vec3_dot(mesh->normals[i], mesh->normals[i]) == 0.0f;
    }
    if (missing == 0) return true;
    *missing_total += missing;
    mari_vec3 *sums = MARI_NEW(&reader->file->scratch, mari_vec3, mesh->vertex_count);
    if (!mari_gltf_has_memory(reader)) return false;
    for (int i = 0; i < mesh->index_count; i++) {
        const uint32_t *triangle = mesh->indices + (i - i % 3);
        mari_vec3 corner = mesh->positions[mesh->indices[i]];
        mari_vec3 u = mari_vec3_normalize(
            mari_vec3_sub(mesh->positions[triangle[(i + 1) % 3]], corner), MARI_VEC3_ZERO);
        mari_vec3 v = mari_vec3_normalize(
            mari_vec3_sub(mesh->positions[triangle[(i + 2) % 3]], corner), MARI_VEC3_ZERO);
        mari_vec3 face = mari_vec3_normalize(mari_vec3_cross(u, v), MARI_VEC3_ZERO);
        sums[mesh->indices[i]] =
            mari_vec3_add_scaled(sums[mesh->indices[i]], face, mari_vec3_angle(u, v));
    }
    for (int i = 0; i < mesh->vertex_count; i++) {
        if (mari_vec3_dot(mesh->normals[i], mesh->normals[i]) == 0.0f)
            mesh->normals[i] = mari_vec3_normalize(sums[i], MARI_AXIS_Y);
    }
    return true;
}

/* A file without a scene, or with an empty one, shows everything. */
static void find_shown_joints(bool *shown, const mari_gltf_reader *reader)
{
    const mari_gltf_file *file = reader->file;
    const json_t *scene =
        mari_gltf_item(file->root, "scenes", mari_json_int(file->root, "scene", 0));
    int root_count = mari_gltf_count(scene, "nodes");
    for (int i = 0; i < root_count; i++) {
        int joint = mari_gltf_joint(file, mari_gltf_item(scene, "nodes", i));
        if (joint != MARI_NONE) shown[joint] = true;
    }
    for (int joint = 0; joint < file->node_count; joint++) {
        int parent = reader->avatar->skeleton->parents[joint];
        shown[joint] |= root_count == 0 || (parent != MARI_NONE && shown[parent]);
    }
}

/* Finds every mesh and its shape, so that the limits are checked before any vertex is copied. */
static bool list_meshes(const mari_gltf_shape **shapes, mari_gltf_reader *reader)
{
    mari_gltf_file *file = reader->file;
    mari_avatar *avatar = reader->avatar;
    int source_count = mari_gltf_count(file->root, "meshes");
    mari_gltf_shape *sources = MARI_NEW(&file->scratch, mari_gltf_shape, source_count);
    bool *shown = MARI_NEW(&file->scratch, bool, file->node_count);
    reader->first_copy = MARI_NEW(&file->scratch, int, source_count);
    reader->next_copy = MARI_NEW(&file->scratch, int, file->node_count);
    reader->mesh_of_joint = MARI_NEW(&file->scratch, int, file->node_count);
    if (!mari_gltf_has_memory(reader)) return false;
    for (int i = 0; i < source_count; i++) reader->first_copy[i] = MARI_NONE;
    find_shown_joints(shown, reader);

    mari_gltf_shape_tally tally = {0};
    for (int joint = 0; joint < file->node_count; joint++) {
        reader->mesh_of_joint[joint] = MARI_NONE;
        int source = mari_json_int(mari_gltf_node(file, joint), "mesh", MARI_NONE);
        if (source == MARI_NONE) continue;
        if (source < 0 || source >= source_count || !shown[joint]) {
            mari_gltf_warn(file,
                           "the mesh of node %d is missing or not in the scene, and was left out",
                           file->node_of_joint[joint]);
            continue;
        }
        if (!mari_gltf_use_shape(&sources[source], &tally, file, source)) return false;
        if (sources[source].primitive_count == 0) continue;
        int mesh = reader->mesh_of_joint[joint] = avatar->mesh_count++;
        shapes[mesh] = &sources[source];
        reader->next_copy[mesh] = reader->first_copy[source];
        reader->first_copy[source] = mesh;
    }
    return true;
}

bool mari_gltf_read_meshes(mari_gltf_reader *reader)
{
    mari_gltf_file *file = reader->file;
    mari_avatar *avatar = reader->avatar;
    const mari_gltf_shape **shapes =
        MARI_NEW(&file->scratch, const mari_gltf_shape *, file->node_count);
    if (!list_meshes(shapes, reader)) return false;
    avatar->meshes = MARI_NEW(reader->arena, mari_mesh, avatar->mesh_count);
    if (!mari_gltf_has_memory(reader)) return false;
    int missing_normals = 0;
    for (int joint = 0; joint < file->node_count; joint++) {
        int index = reader->mesh_of_joint[joint];
        if (index == MARI_NONE) continue;
        mari_mesh *mesh = &avatar->meshes[index];
        const mari_gltf_shape *shape = shapes[index];
        mesh->joint = joint;
        /* A copy of the node's name, since rigging replaces the skeleton. */
        mesh->name =
            mari_gltf_copy_text(reader->arena, shape->object, "name",
                                mari_arena_string(reader->arena, avatar->skeleton->names[joint]));
        if (!allocate_mesh(mesh, reader, shape) || !read_parts(mesh, reader, shape) ||
            !finish_normals(mesh, &missing_normals, reader) ||
            !mari_gltf_read_morphs(mesh, reader, shape))
            return false;
    }
    if (missing_normals)
        mari_gltf_warn(file, "%d vertices have no normal, so their normals were computed",
                       missing_normals);
    mari_avatar_count_meshes(avatar);
    return mari_gltf_read_skins(reader, shapes);
}
