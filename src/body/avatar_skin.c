#include "body/avatar_skin.h"
#include "math/geometry.h"

static bool join_binds(mari_skin_desc *desc, mari_arena *arena, const mari_avatar *avatar)
{
    int *joints = MARI_NEW(arena, int, avatar->bind_count);
    mari_mat34 *matrices = MARI_NEW(arena, mari_mat34, avatar->bind_count);
    if (!joints || !matrices) return false;
    for (int i = 0; i < avatar->bind_count; i++) {
        joints[i] = avatar->binds[i].joint;
        matrices[i] = avatar->binds[i].joint_from_mesh;
    }
    desc->bind_joints = joints;
    desc->joint_from_mesh = matrices;
    return true;
}

static mari_vec4 tangent_of(const mari_mesh *mesh, int vertex)
{
    if (mesh->tangents) return mesh->tangents[vertex];
    mari_vec3 any = mari_vec3_perpendicular(mesh->normals[vertex]);
    return (mari_vec4){any.x, any.y, any.z, 1.0f};
}

static bool join_vertices(mari_skin_desc *desc, mari_arena *arena, const mari_avatar *avatar)
{
    bool has_tangents = false;
    for (int i = 0; i < avatar->mesh_count; i++) has_tangents |= avatar->meshes[i].tangents != NULL;
    mari_vec3 *positions = MARI_NEW(arena, mari_vec3, avatar->vertex_count);
    mari_vec3 *normals = MARI_NEW(arena, mari_vec3, avatar->vertex_count);
    mari_vec4 *tangents = has_tangents ? MARI_NEW(arena, mari_vec4, avatar->vertex_count) : NULL;
    if (arena->failure != MARI_OK) return false;
    for (int i = 0; i < avatar->mesh_count; i++) {
        const mari_mesh *mesh = &avatar->meshes[i];
        for (int vertex = 0; vertex < mesh->vertex_count; vertex++) {
            positions[mesh->first_vertex + vertex] = mesh->positions[vertex];
            normals[mesh->first_vertex + vertex] = mesh->normals[vertex];
            if (tangents) tangents[mesh->first_vertex + vertex] = tangent_of(mesh, vertex);
        }
    }
    desc->positions = positions;
    desc->normals = normals;
    desc->tangents = tangents;
    return true;
}

static bool join_weights(mari_skin_desc *desc, mari_arena *arena, const mari_avatar *avatar)
{
    desc->influence_count = 1;
    for (int i = 0; i < avatar->mesh_count; i++) {
        desc->influence_count =
            mari_max_int(desc->influence_count, avatar->meshes[i].influence_count);
    }
    size_t stride = (size_t)desc->influence_count;
    uint16_t *binds = MARI_NEW(arena, uint16_t, (size_t)avatar->vertex_count * stride);
    float *weights = MARI_NEW(arena, float, (size_t)avatar->vertex_count *stride);
    if (!binds || !weights) return false;
    for (int i = 0; i < avatar->mesh_count; i++) {
        const mari_mesh *mesh = &avatar->meshes[i];
        size_t from = 0;
        for (int vertex = 0; vertex < mesh->vertex_count; vertex++) {
            size_t to = (size_t)(mesh->first_vertex + vertex) * stride;
            for (int k = 0; k < mesh->influence_count; k++, from++, to++) {
                binds[to] = mesh->binds[from];
                weights[to] = mesh->weights[from];
            }
        }
    }
    desc->binds = binds;
    desc->weights = weights;
    return true;
}

static bool join_morphs(mari_skin_desc *desc, mari_arena *arena, const mari_avatar *avatar)
{
    mari_morph *morphs = MARI_NEW(arena, mari_morph, avatar->morph_count);
    if (!morphs) return false;
    for (int i = 0; i < avatar->mesh_count; i++) {
        const mari_mesh *mesh = &avatar->meshes[i];
        for (int k = 0; k < mesh->morph_count; k++) {
            const mari_morph_target *target = &mesh->morphs[k];
            uint32_t *vertices = MARI_NEW(arena, uint32_t, target->delta_count);
            if (!vertices) return false;
            for (int delta = 0; delta < target->delta_count; delta++) {
                vertices[delta] = target->vertices[delta] + (uint32_t)mesh->first_vertex;
            }
            morphs[mesh->first_morph + k] =
                (mari_morph){target->delta_count, vertices, target->position_deltas,
                             target->normal_deltas, NULL};
        }
    }
    desc->morphs = morphs;
    return true;
}

bool mari_avatar_describe_skin(mari_skin_desc *desc, mari_arena *arena, const mari_avatar *avatar,
                               mari_error *error)
{
    *desc = (mari_skin_desc){.vertex_count = avatar->vertex_count,
                             .bind_count = avatar->bind_count,
                             .joint_count = avatar->skeleton->joint_count,
                             .morph_count = avatar->morph_count};
    return (join_binds(desc, arena, avatar) && join_vertices(desc, arena, avatar) &&
            join_weights(desc, arena, avatar) && join_morphs(desc, arena, avatar)) ||
           mari_arena_fail(arena, error);
}
