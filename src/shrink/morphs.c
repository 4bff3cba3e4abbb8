/* Dropping the morph targets that nothing uses. */
#include "asset/take_morphs.h"
#include "shrink/stages.h"

static void find_used(bool *used, const mari_shrinker *shrinker)
{
    const mari_avatar *avatar = shrinker->original;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int i = 0; i < mesh->morph_count; i++) {
            used[mesh->first_morph + i] =
                mesh->morphs[i].default_weight != 0.0f ||
                mari_takes_move_morph(shrinker->original_takes, shrinker->take_count, mesh, i);
        }
    }
    for (int i = 0; i < avatar->expression_count; i++) {
        const mari_expression *expression = &avatar->expressions[i];
        for (int bind = 0; bind < expression->morph_bind_count; bind++)
            used[expression->morph_binds[bind].morph] = true;
    }
    for (int i = 0; i < shrinker->plan->corrective_count; i++) {
        int morph = shrinker->plan->correctives[i].morph;
        if (morph >= 0 && morph < avatar->morph_count) used[morph] = true;
    }
}

static void drop_from_mesh(mari_mesh *mesh, mari_shrinker *shrinker, const bool *used)
{
    mari_morph_target *kept = MARI_NEW(shrinker->arena, mari_morph_target, mesh->morph_count);
    if (!kept) return;
    int count = 0;
    for (int i = 0; i < mesh->morph_count; i++) {
        bool is_used = used[mesh->first_morph + i];
        kept[count] = mesh->morphs[i];
        if (!is_used) kept[count].delta_count = 0;
        shrinker->report->dropped_morph_count += !is_used;
        count += is_used || shrinker->plan->keeps_morph_numbers;
    }
    mesh->morphs = kept;
    mesh->morph_count = count;
}

static void renumber_expressions(mari_avatar *avatar, mari_arena *arena, const int *places)
{
    avatar->expressions =
        MARI_COPY(arena, mari_expression, avatar->expressions, avatar->expression_count);
    for (int i = 0; avatar->expressions && i < avatar->expression_count; i++) {
        mari_expression *expression = &avatar->expressions[i];
        mari_morph_bind *binds = MARI_COPY(arena, mari_morph_bind, expression->morph_binds,
                                           expression->morph_bind_count);
        for (int bind = 0; binds && bind < expression->morph_bind_count; bind++)
            binds[bind].morph = places[binds[bind].morph];
        expression->morph_binds = binds;
    }
}

static void drop_from_take(mari_take *take, mari_arena *arena, const mari_take *original,
                           const bool *used)
{
    float *next = take->morphs =
        MARI_NEW(arena, float, (size_t)take->frame_count *(size_t)take->avatar->morph_count);
    for (int frame = 0; next && frame < take->frame_count; frame++) {
        for (int morph = 0; morph < original->avatar->morph_count; morph++)
            if (used[morph]) *next++ = mari_take_morphs(original, frame)[morph];
    }
}

bool mari_shrink_drop_morphs(mari_shrinker *shrinker)
{
    mari_avatar *avatar = shrinker->avatar;
    mari_arena *arena = shrinker->arena;
    bool *used = MARI_NEW(arena, bool, avatar->morph_count);
    int *places = MARI_NEW(arena, int, avatar->morph_count);
    if (!used || !places) return mari_arena_fail(arena, shrinker->error);
    find_used(used, shrinker);
    for (int morph = 0, count = 0; morph < avatar->morph_count; count += used[morph++])
        places[morph] = count;
    for (int i = 0; i < avatar->mesh_count; i++) drop_from_mesh(&avatar->meshes[i], shrinker, used);
    if (!shrinker->plan->keeps_morph_numbers && arena->failure == MARI_OK) {
        mari_avatar_count_meshes(avatar);
        renumber_expressions(avatar, arena, places);
        for (int i = 0; i < shrinker->take_count; i++)
            drop_from_take(&shrinker->takes[i], arena, shrinker->original_takes[i], used);
    }
    return mari_arena_check(arena, shrinker->error);
}
