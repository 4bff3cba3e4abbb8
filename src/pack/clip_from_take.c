/* From a take to a runtime clip. */
#include "pack/clips.h"

#include <string.h>

bool mari_take_clip_desc(mari_clip_desc *desc, mari_arena *arena, const mari_take *take)
{
    const mari_avatar *avatar = take->avatar;
    size_t expressions = (size_t)avatar->expression_count, morphs = (size_t)avatar->morph_count;
    float *scalars = MARI_NEW(arena, float, (expressions + morphs) * (size_t)take->frame_count);
    if (!scalars) return false;
    for (int frame = 0; frame < take->frame_count; frame++) {
        float *row = scalars + (size_t)frame * (expressions + morphs);
        memcpy(row, mari_take_expressions(take, frame), expressions * sizeof *row);
        memcpy(row + expressions, mari_take_morphs(take, frame), morphs * sizeof *row);
    }
    *desc =
        (mari_clip_desc){.skeleton = avatar->skeleton,
                         .name = take->name,
                         .frame_count = take->frame_count,
                         .frame_rate = take->frame_rate,
                         .loops = take->loops,
                         .locals = take->locals,
                         .scalar_count = (int)(expressions + morphs),
                         .scalars = scalars,
                         .travel = take->root_motion == MARI_ROOT_MOTION_KEEP ? NULL : take->travel,
                         .event_count = take->event_count,
                         .events = take->events};
    return true;
}

mari_clip *mari_clip_from_take(const mari_take *take, const mari_clip_options *options,
                               mari_error *error)
{
    mari_arena arena = mari_arena_begin(options ? &options->allocator : NULL, SIZE_MAX);
    mari_clip_desc desc;
    mari_clip *clip = NULL;
    if (mari_take_clip_desc(&desc, &arena, take)) {
        clip = mari_clip_create(&desc, options, error);
    } else {
        mari_arena_explain(&arena, error);
    }
    mari_arena_release(&arena);
    return clip;
}
