/* The promises of asset/avatar.h and asset/mesh.h, as checks. */
#include "gltf/made_file.h"
#include <stdlib.h>

static bool is_below(int index, int count)
{
    return index >= 0 && index < count;
}

static void check_parts(const mari_avatar *avatar, const mari_mesh *mesh)
{
    int vertices = 0, indices = 0, used_count = 0;
    bool *used = calloc((size_t)mesh->vertex_count, sizeof *used);
    require(used);
    for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        require(is_below(part->material, avatar->material_count) && part->index_count % 3 == 0);
        require(part->first_vertex == vertices && part->first_index == indices);
        for (int i = 0; i < part->index_count; i++) {
            int vertex = (int)mesh->indices[indices++];
            require(is_below(vertex - vertices, part->vertex_count));
            used_count += !used[vertex];
            used[vertex] = true;
        }
        vertices += part->vertex_count;
    }
    free(used);
    require(vertices == mesh->vertex_count && used_count == vertices &&
            indices == mesh->index_count);
}

static void check_vertex(const mari_avatar *avatar, const mari_mesh *mesh, int vertex)
{
    require(mari_vec3_is_finite(mesh->positions[vertex]));
    assert_near(mari_vec3_length(mesh->normals[vertex]), 1.0, 1e-5);
    const uint16_t *binds = mesh->binds + vertex * mesh->influence_count;
    const float *weights = mesh->weights + vertex * mesh->influence_count;
    float sum = 0.0f;
    for (int i = 0; i < mesh->influence_count; i++) {
        require(binds[i] < avatar->bind_count && weights[i] >= 0.0f);
        for (int k = 0; k < i; k++)
            require(weights[k] >= weights[i] && (weights[i] == 0.0f || binds[k] != binds[i]));
        sum += weights[i];
    }
    assert_near(sum, 1.0, 1e-6);
}

static void check_morph(const mari_mesh *mesh, const mari_morph_target *morph)
{
    require(morph->name[0]);
    for (int i = 0; i < morph->delta_count; i++) {
        require(is_below((int)morph->vertices[i], mesh->vertex_count) &&
                mari_vec3_is_finite(morph->position_deltas[i]));
        require(i == 0 || morph->vertices[i - 1] < morph->vertices[i]);
    }
}

static void check_springs(const mari_avatar *avatar)
{
    const mari_springs_desc *springs = &avatar->springs;
    for (int i = 0; i < springs->chain_count; i++) {
        const mari_spring_chain *chain = &springs->chains[i];
        require(chain->bone_count > 0);
        for (int k = 0; k < chain->collider_count; k++)
            require(is_below(chain->colliders[k], springs->collider_count));
        for (int k = 1; k < chain->bone_count; k++)
            require(mari_skeleton_is_under(avatar->skeleton, chain->bones[k].joint,
                                           chain->bones[k - 1].joint));
        for (int k = 0; k < i; k++)
            require(!mari_skeleton_is_under(avatar->skeleton, springs->chains[k].bones[0].joint,
                                            chain->bones[0].joint));
    }
}

void assert_avatar_sound(const mari_avatar *avatar)
{
    for (int i = 0; i < avatar->bind_count; i++)
        require(is_below(avatar->binds[i].joint, avatar->skeleton->joint_count));
    for (int i = 0; i < avatar->mesh_count; i++) {
        const mari_mesh *mesh = &avatar->meshes[i];
        check_parts(avatar, mesh);
        for (int k = 0; k < mesh->vertex_count; k++) check_vertex(avatar, mesh, k);
        for (int k = 0; k < mesh->morph_count; k++) check_morph(mesh, &mesh->morphs[k]);
    }
    for (int i = 0; i < avatar->texture_count; i++)
        require(is_below(avatar->textures[i].image, avatar->image_count));
    for (int i = 0; i < avatar->material_count * MARI_SLOT_COUNT; i++)
        require(avatar->materials[i / MARI_SLOT_COUNT].slots[i % MARI_SLOT_COUNT].texture <
                avatar->texture_count);
    for (int i = 0; i < avatar->expression_count; i++) {
        const mari_expression *expression = &avatar->expressions[i];
        for (int k = 0; k < expression->morph_bind_count; k++)
            require(is_below(expression->morph_binds[k].morph, avatar->morph_count));
        for (int k = 0; k < expression->material_bind_count; k++)
            require(is_below(expression->material_binds[k].material, avatar->material_count));
    }
    check_springs(avatar);
}
