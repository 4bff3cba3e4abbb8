#include "asset/takes.h"
#include "shrink/stages.h"

bool mari_shrink(mari_shrunk *shrunk, const mari_avatar *avatar, const mari_take *const *takes,
                 int take_count, const mari_shrink_plan *plan, mari_error *error)
{
    const mari_shrink_options *options = &plan->options;
    *shrunk =
        (mari_shrunk){mari_arena_begin(&avatar->arena.allocator, SIZE_MAX), avatar, .takes = takes};
    if (options->texture_size < 0)
        return mari_fail(error, MARI_ERROR_INVALID, "the texture size must not be negative");
    if (options->texture_size == 0 && !options->compress) return true;

    mari_arena *arena = &shrunk->arena;
    mari_avatar *copy = MARI_COPY(arena, mari_avatar, avatar, 1);
    mari_mesh *meshes = MARI_COPY(arena, mari_mesh, avatar->meshes, avatar->mesh_count);
    mari_take *copies = MARI_NEW(arena, mari_take, take_count);
    const mari_take **list = MARI_NEW(arena, const mari_take *, take_count);
    if (!copy || !meshes || !copies || !list) return mari_arena_fail(arena, error);
    copy->meshes = meshes;
    for (int i = 0; i < take_count; i++) {
        if (!mari_take_check_avatar(takes[i], avatar, error)) return false;
        copies[i] = *takes[i];
        copies[i].avatar = copy;
        list[i] = &copies[i];
    }
    shrunk->avatar = copy;
    shrunk->takes = list;
    mari_shrinker shrinker = {arena, plan,   avatar,          takes, take_count,
                              copy,  copies, &shrunk->report, error};
    if (plan->has_images && !mari_shrink_images(&shrinker)) return false;
    return !options->compress || ((options->all_morphs || mari_shrink_drop_morphs(&shrinker)) &&
                                  mari_shrink_round_meshes(&shrinker) &&
                                  (!options->report || mari_shrink_measure(&shrinker)));
}

void mari_shrunk_report(const mari_shrunk *shrunk, const mari_shrink_options *options,
                        size_t file_bytes)
{
    if (!options->compress || !options->report) return;
    *options->report = shrunk->report;
    options->report->file_bytes = file_bytes;
}

void mari_shrunk_release(mari_shrunk *shrunk)
{
    mari_arena_release(&shrunk->arena);
}
