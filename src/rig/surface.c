/* A model's meshes as one surface. */
#include "rig/rig.h"

#include "math/geometry.h"

static void add_mesh(mari_rig_surface *surface, int index, const mari_mat34 *palette)
{
    const mari_mesh *mesh = &surface->source->meshes[index];
    if (!mesh->vertex_count) return;
    for (int p = 0; p < mesh->part_count; p++) {
        const mari_mesh_part *part = &mesh->parts[p];
        for (int v = part->first_vertex; v < part->first_vertex + part->vertex_count; v++) {
            mari_vec3 normal =
                mari_mat34_normal(mari_mesh_skin_matrix(mesh, v, palette), mesh->normals[v]);
            surface->normals[mesh->first_vertex + v] =
                mari_vec3_normalize(normal, mesh->normals[v]);
            surface->meshes[mesh->first_vertex + v] = index;
            surface->materials[mesh->first_vertex + v] = part->material;
        }
    }
    bool mirrored = mari_avatar_mirrors_mesh(surface->source, mesh);
    uint32_t *indices = surface->indices + 3 * (size_t)surface->triangle_count;
    for (int i = 0; i < mesh->index_count; i++)
        indices[i] =
            (uint32_t)mesh->first_vertex + mesh->indices[mari_triangle_corner(i, mirrored)];
    surface->triangle_count += mesh->index_count / 3;
}

bool mari_rig_gather(mari_rig_surface *surface, mari_arena *arena, const mari_avatar *avatar)
{
    size_t index_count = 0;
    for (int i = 0; i < avatar->mesh_count; i++)
        index_count += (size_t)avatar->meshes[i].index_count;
    int count = avatar->vertex_count;
    *surface = (mari_rig_surface){.source = avatar,
                                  .vertex_count = count,
                                  .positions = mari_avatar_rest_positions(arena, avatar),
                                  .normals = MARI_NEW(arena, mari_vec3, count),
                                  .meshes = MARI_NEW(arena, int, count),
                                  .materials = MARI_NEW(arena, int, count),
                                  .indices = MARI_NEW(arena, uint32_t, index_count)};
    mari_mat34 *palette = MARI_NEW(arena, mari_mat34, avatar->bind_count);
    if (arena->failure) return false;
    mari_avatar_palette(palette, avatar, avatar->skeleton->rest_model);
    for (int i = 0; i < avatar->mesh_count; i++) add_mesh(surface, i, palette);
    return true;
}

void mari_rig_move_surface(mari_rig_surface *surface, mari_transform move)
{
    mari_mat34 matrix = mari_mat34_from_transform(move);
    surface->height = 0.0f;
    for (int v = 0; v < surface->vertex_count; v++) {
        surface->positions[v] = mari_mat34_point(matrix, surface->positions[v]);
        surface->normals[v] = mari_quat_rotate(move.rotation, surface->normals[v]);
        surface->height = mari_max(surface->height, surface->positions[v].y);
    }
}
