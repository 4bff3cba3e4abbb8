#include "sample/sample.h"

#include "asset/motion.h"
#include "base/buffer.h"
#include "support/file.h"
#include <assert.h>
#include <marionette/export.h>

const char *mari_sample_motion_file_name(mari_sample_clip clip)
{
    static const char *const names[MARI_SAMPLE_ALL_CLIP_COUNT] = {
        [MARI_SAMPLE_IDLE] = "idle.bvh", [MARI_SAMPLE_WALK] = "walk.bvh",
        [MARI_SAMPLE_RUN] = "run.bvh",   [MARI_SAMPLE_WAVE] = "wave.vrma",
        [MARI_SAMPLE_JUMP] = "jump.bvh", [MARI_SAMPLE_STRIKE] = "strike.bvh"};
    assert((unsigned)clip < MARI_SAMPLE_ALL_CLIP_COUNT);
    return names[clip];
}

bool mari_sample_avatar_to_bytes(mari_buffer *bytes, mari_error *error)
{
    mari_avatar *puppet = mari_puppet_create(error);
    bool done =
        puppet && mari_export_to_bytes(bytes, MARI_EXPORT_VRM, puppet, NULL, 0, NULL, error);
    mari_avatar_destroy(puppet);
    return done;
}

bool mari_sample_prop_to_bytes(mari_buffer *bytes, mari_error *error)
{
    mari_avatar *staff = mari_staff_create(error);
    bool done = staff && mari_export_to_bytes(bytes, MARI_EXPORT_GLB, staff, NULL, 0, NULL, error);
    mari_avatar_destroy(staff);
    return done;
}

bool mari_sample_motion_to_bytes(mari_buffer *bytes, mari_sample_clip clip, mari_error *error)
{
    mari_export_format format;
    if (!mari_export_format_of(&format, mari_sample_motion_file_name(clip), error)) return false;
    mari_avatar *performer = mari_performer_create(error);
    mari_take *take = performer ? mari_performer_take(performer, clip, error) : NULL;
    bool done = take && mari_export_to_bytes(bytes, format, performer, (const mari_take *[]){take},
                                             1, NULL, error);
    mari_take_destroy(take);
    mari_avatar_destroy(performer);
    return done;
}

mari_avatar *mari_sample_avatar(mari_error *error)
{
    mari_buffer file = {0};
    mari_avatar *avatar = mari_sample_avatar_to_bytes(&file, error)
                              ? mari_avatar_from_bytes(mari_buffer_bytes(&file), NULL, error)
                              : NULL;
    mari_buffer_release(&file);
    return avatar;
}

mari_motion *mari_sample_motion(mari_sample_clip clip, mari_error *error)
{
    mari_buffer file = {0};
    mari_motion *motion = mari_sample_motion_to_bytes(&file, clip, error)
                              ? mari_motion_from_bytes(mari_buffer_bytes(&file), NULL, error)
                              : NULL;
    mari_buffer_release(&file);
    if (!motion) return NULL;
    /* BVH has no place for a name. */
    motion->clips[0].name = mari_path_stem(&motion->arena, mari_sample_motion_file_name(clip));
    if (mari_arena_check(&motion->arena, error)) return motion;
    mari_motion_destroy(motion);
    return NULL;
}
