#include "asset/avatar.h"

#include "base/text.h"
#include "math/geometry.h"
#include "support/image.h"
#include <string.h>

mari_avatar *mari_avatar_create(const mari_load_options *options, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&options->allocator, options->limits.memory_bytes);
    mari_avatar *avatar = MARI_NEW(&arena, mari_avatar, 1);
    mari_mesh *no_meshes = MARI_NEW(&arena, mari_mesh, 0); /* C cannot add even 0 to NULL */
    if (!avatar || !no_meshes) {
        mari_arena_explain(&arena, error);
        mari_arena_release(&arena);
        return NULL;
    }
    *avatar = (mari_avatar){.arena = arena,
                            .meshes = no_meshes,
                            .humanoid = mari_humanoid_empty(),
                            .thumbnail_image = MARI_NONE};
    return avatar;
}

mari_avatar *mari_avatar_read_with(mari_avatar_filler *fill, mari_bytes file,
                                   const mari_load_options *options, mari_error *error)
{
    mari_avatar *avatar = mari_avatar_create(options, error);
    mari_arena scratch = mari_arena_begin(&options->allocator, options->limits.memory_bytes);
    bool done = avatar && fill(avatar, file, &scratch, options, error);
    mari_arena_release(&scratch);
    if (done) return avatar;
    mari_avatar_destroy(avatar);
    return NULL;
}

void mari_avatar_destroy(mari_avatar *avatar)
{
    if (!avatar) return;
    mari_skeleton_destroy(avatar->skeleton);
    mari_arena_release(&avatar->arena);
}

const mari_skeleton *mari_avatar_skeleton(const mari_avatar *avatar)
{
    return avatar->skeleton;
}

const mari_humanoid *mari_avatar_humanoid(const mari_avatar *avatar)
{
    return &avatar->humanoid;
}

void mari_avatar_count_meshes(mari_avatar *avatar)
{
    avatar->vertex_count = avatar->morph_count = 0;
    for (int i = 0; i < avatar->mesh_count; i++) {
        mari_mesh *mesh = &avatar->meshes[i];
        mesh->first_vertex = avatar->vertex_count;
        mesh->first_morph = avatar->morph_count;
        avatar->vertex_count += mesh->vertex_count;
        avatar->morph_count += mesh->morph_count;
    }
}

int mari_avatar_find_expression(const mari_avatar *avatar, const char *name)
{
    int alike = MARI_NONE;
    for (int i = 0; i < avatar->expression_count; i++) {
        if (strcmp(avatar->expressions[i].name, name) == 0) return i;
        if (alike == MARI_NONE && mari_text_same(avatar->expressions[i].name, name)) alike = i;
    }
    return alike;
}

int mari_avatar_bind_count(const mari_avatar *avatar)
{
    return avatar->bind_count;
}

bool mari_avatar_add_bind(mari_avatar *avatar, int *capacity, mari_bind bind, mari_error *error)
{
    enum { most_binds = UINT16_MAX + 1 };
    if (avatar->bind_count == most_binds) {
        return mari_fail(
            error, MARI_ERROR_LIMIT,
            "the skins list more than %d joints in all; join the meshes so that they share a skin",
            most_binds);
    }
    mari_bind *binds =
        mari_arena_grow(&avatar->arena, avatar->binds, avatar->bind_count, capacity, sizeof bind);
    if (!binds) return mari_arena_fail(&avatar->arena, error);
    avatar->binds = binds;
    binds[avatar->bind_count++] = bind;
    return true;
}

void mari_avatar_bind_at_rest(mari_avatar *avatar, const char *skin_name, int joint_count)
{
    mari_bind_range skin = {mari_arena_string(&avatar->arena, skin_name), 0, joint_count};
    avatar->binds = MARI_NEW(&avatar->arena, mari_bind, joint_count);
    avatar->skins = MARI_COPY(&avatar->arena, mari_bind_range, &skin, 1);
    if (!avatar->binds || !avatar->skins) return;
    for (int joint = 0; joint < joint_count; joint++)
        avatar->binds[joint] =
            (mari_bind){joint, mari_mat34_inverse(avatar->skeleton->rest_model[joint])};
    avatar->bind_count = joint_count;
    avatar->skin_count = 1;
}

void mari_avatar_palette(mari_mat34 *palette, const mari_avatar *avatar, const mari_mat34 *model)
{
    for (int i = 0; i < avatar->bind_count; i++) {
        palette[i] =
            mari_mat34_mul(model[avatar->binds[i].joint], avatar->binds[i].joint_from_mesh);
    }
}

mari_vec3 *mari_avatar_rest_positions(mari_arena *arena, const mari_avatar *avatar)
{
    mari_mat34 *palette = MARI_NEW(arena, mari_mat34, avatar->bind_count);
    mari_vec3 *positions = MARI_NEW(arena, mari_vec3, avatar->vertex_count);
    if (!palette || !positions) return NULL;
    mari_avatar_palette(palette, avatar, avatar->skeleton->rest_model);
    for (int m = 0; m < avatar->mesh_count; m++) {
        const mari_mesh *mesh = &avatar->meshes[m];
        for (int v = 0; v < mesh->vertex_count; v++) {
            positions[mesh->first_vertex + v] =
                mari_mat34_point(mari_mesh_skin_matrix(mesh, v, palette), mesh->positions[v]);
        }
    }
    return positions;
}

mari_mat34 mari_avatar_model_from_mesh(const mari_avatar *avatar, const mari_mesh *mesh)
{
    const mari_bind *bind = &avatar->binds[mesh->binds[0]];
    return mari_mat34_mul(avatar->skeleton->rest_model[bind->joint], bind->joint_from_mesh);
}

bool mari_avatar_mirrors_mesh(const mari_avatar *avatar, const mari_mesh *mesh)
{
    return mari_mat34_determinant(mari_avatar_model_from_mesh(avatar, mesh)) < 0.0f;
}

bool mari_avatar_shows_colors(const mari_avatar *avatar, const mari_mesh *mesh)
{
    bool shown = false;
    for (int i = 0; i < mesh->part_count; i++)
        shown |= mari_avatar_shows_part_colors(avatar, mesh, i);
    return shown;
}

void mari_avatar_warn_of_unseen(const mari_avatar *avatar, const mari_observer *observer)
{
    for (int i = 0; i < avatar->mesh_count; i++) {
        if (avatar->meshes[i].view != MARI_VIEW_FIRST_PERSON) continue;
        mari_warn(observer,
                  "the mesh \"%s\" was left out, because it is visible only in first person",
                  avatar->meshes[i].name);
    }
}

void mari_avatar_default_morphs(float *weights, const mari_avatar *avatar)
{
    for (int i = 0; i < avatar->mesh_count; i++) {
        const mari_mesh *mesh = &avatar->meshes[i];
        for (int morph = 0; morph < mesh->morph_count; morph++) {
            weights[mesh->first_morph + morph] = mesh->morphs[morph].default_weight;
        }
    }
}

bool mari_avatar_swings(const mari_avatar *avatar, int joint)
{
    for (int i = 0; i < avatar->springs.chain_count; i++) {
        const mari_spring_chain *chain = &avatar->springs.chains[i];
        for (int k = 0; k < chain->bone_count; k++) {
            if (chain->bones[k].joint == joint) return true;
        }
    }
    return false;
}

bool mari_avatar_constrains(const mari_avatar *avatar, int joint)
{
    for (int i = 0; i < avatar->constraint_count; i++) {
        if (avatar->constraints[i].joint == joint) return true;
    }
    return false;
}

size_t mari_image_decoded_bytes(const mari_image *image)
{
    int width, height;
    if (!mari_image_measure(&width, &height, image->file, NULL)) return 0;
    uint64_t bytes = (uint64_t)width * (uint64_t)height * 4;
    return bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX;
}

bool mari_avatar_check_decoding(const mari_avatar *avatar, mari_error *error)
{
    for (int i = 0; i < avatar->texture_count; i++) {
        int image = avatar->textures[i].image;
        size_t bytes = mari_image_decoded_bytes(&avatar->images[image]);
        if (bytes <= avatar->arena.budget) continue;
        return mari_fail(error, MARI_ERROR_LIMIT,
                         "image %d needs %zu MB when decoded, which exceeds the memory limit of "
                         "%zu MB; make it smaller, or raise the option 'limit-memory'",
                         image, bytes >> 20, avatar->arena.budget >> 20);
    }
    return true;
}
