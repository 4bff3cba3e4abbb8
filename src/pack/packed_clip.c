/* From a motion's clip to the bytes of a .mclip. */
#include "pack/clips.h"

#include <assert.h>
#include <marionette/packaging.h>

mari_pack_options mari_pack_defaults(void)
{
    return (mari_pack_options){.compression = mari_clip_defaults()};
}

bool mari_motion_pack(mari_buffer *bytes, const mari_motion *motion, int clip,
                      const mari_pack_options *options, mari_error *error)
{
    assert(clip >= 0 && clip < motion->clip_count);
    mari_pack_options chosen = options ? *options : mari_pack_defaults();
    mari_frames_options sampling = {chosen.frame_rate, chosen.metres_per_unit, chosen.observer};
    mari_motion_frames frames = {0};
    bool sampled = mari_motion_frames_sample(&frames, motion, clip, &sampling, error) &&
                   (!chosen.skeleton ||
                    mari_motion_frames_rebind(&frames, chosen.skeleton, &chosen.observer, error));
    if (chosen.loop != MARI_LOOP_AUTO) frames.desc.loops = chosen.loop == MARI_LOOP_ON;
    mari_clip *packed = sampled ? mari_clip_create(&frames.desc, &chosen.compression, error) : NULL;
    mari_buffer_release(bytes);
    bool done = packed && mari_clip_to_bytes(bytes, packed, true, error);
    mari_clip_destroy(packed);
    mari_motion_frames_release(&frames);
    return done;
}
