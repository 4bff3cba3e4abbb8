#include "body/deformer.h"
#include "body/avatar_skin.h"
#include <assert.h>

typedef struct workspace {
    mari_mat34 *model;
    mari_mat34 *palette;
    void *scratch;
} workspace;

struct mari_deformer {
    mari_arena arena;
    const mari_avatar *avatar;
    mari_skin *skin;
    mari_skin_options options;
    int worker_count;
    workspace *workspaces;
};

static mari_skin *create_skin(const mari_avatar *avatar, mari_error *error)
{
    mari_arena temporary = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX);
    mari_skin_desc desc;
    mari_skin *skin = NULL;
    if (mari_avatar_describe_skin(&desc, &temporary, avatar, error)) {
        desc.tangents = NULL;
        desc.keep_order = true;
        skin = mari_skin_create(&desc, &avatar->arena.allocator, error);
    }
    mari_arena_release(&temporary);
    return skin;
}

static bool create_workspaces(mari_deformer *deformer, mari_error *error)
{
    mari_arena *arena = &deformer->arena;
    deformer->workspaces = MARI_NEW(arena, workspace, deformer->worker_count);
    for (int i = 0; deformer->workspaces && i < deformer->worker_count; i++) {
        workspace *space = &deformer->workspaces[i];
        space->model = MARI_NEW(arena, mari_mat34, deformer->avatar->skeleton->joint_count);
        space->palette = MARI_NEW(arena, mari_mat34, deformer->avatar->bind_count);
        space->scratch = mari_arena_alloc(arena, mari_skin_scratch_size(deformer->skin), 1);
    }
    return mari_arena_check(arena, error);
}

mari_deformer *mari_deformer_create(const mari_avatar *avatar, bool dual_quaternion,
                                    int worker_count, mari_error *error)
{
    assert(worker_count > 0);
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX);
    mari_deformer *deformer = MARI_NEW(&arena, mari_deformer, 1);
    if (!deformer) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *deformer = (mari_deformer){
        .arena = arena,
        .avatar = avatar,
        .skin = create_skin(avatar, error),
        .options = {dual_quaternion ? MARI_SKINNING_DUAL_QUATERNION : MARI_SKINNING_LINEAR,
                    .unit_directions = true, .uneven_scale = true, .reproducible = true},
        .worker_count = worker_count};
    if (deformer->skin && create_workspaces(deformer, error)) return deformer;
    mari_deformer_destroy(deformer);
    return NULL;
}

void mari_deformer_destroy(mari_deformer *deformer)
{
    if (!deformer) return;
    mari_skin_destroy(deformer->skin);
    mari_arena_release(&deformer->arena);
}

static void put_cloth(mari_vec3 *positions, mari_vec3 *normals, const mari_take_cloth *cloth,
                      int frame)
{
    size_t at = (size_t)frame * (size_t)cloth->vertex_count;
    for (int i = 0; i < cloth->vertex_count; i++, at++) {
        positions[cloth->vertices[i]] = cloth->positions[at];
        if (normals) normals[cloth->vertices[i]] = cloth->normals[at];
    }
}

void mari_deformer_run(mari_vec3 *positions, mari_vec3 *normals, mari_deformer *deformer,
                       int worker, const mari_take *take, int frame)
{
    assert(take->avatar == deformer->avatar && frame >= 0 && frame < take->frame_count);
    assert(worker >= 0 && worker < deformer->worker_count);
    const workspace *space = &deformer->workspaces[worker];
    mari_skeleton_to_model(space->model, take->avatar->skeleton, mari_take_locals(take, frame));
    mari_skin_palette(space->palette, deformer->skin, space->model);
    mari_skin_run((mari_vertices){positions, normals, NULL}, deformer->skin, space->palette,
                  mari_take_morphs(take, frame), &deformer->options, space->scratch);
    put_cloth(positions, normals, &take->cloth, frame);
}
