#include "retarget/choices.h"

#include "base/number.h"
#include "math/geometry.h"

mari_loop mari_chosen_loop(const mari_retarget_options *options)
{
    bool repeats = options->repeat == MARI_LOOP_ON || options->cycles > 1;
    return repeats && options->loop == MARI_LOOP_AUTO ? MARI_LOOP_ON : options->loop;
}

const mari_humanoid *mari_chosen_map(const mari_retarget_options *options,
                                     const mari_motion *motion, const mari_motion_clip *clip)
{
    return options->source.bone_map ? options->source.bone_map
                                    : mari_motion_clip_humanoid(motion, clip);
}

mari_transform mari_chosen_placement(const mari_retarget_options *options, float height)
{
    float scale =
        options->height > 0.0f && height > 0.0f ? options->height / height : options->scale;
    return (mari_transform){options->offset,
                            mari_quat_from_axis_angle(MARI_AXIS_Y, options->heading),
                            {scale, scale, scale}};
}

float mari_latest_mark(float clip_seconds, float frame_rate)
{
    const float spare_frames = 1.6f;
    return clip_seconds + spare_frames / frame_rate;
}

bool mari_refuse_start(const mari_retarget_options *options, float end, mari_error *error)
{
    return mari_fail(error, MARI_ERROR_INVALID,
                     "the option 'start' is %s, but the clip ends at %s s, so nothing would be "
                     "left; give an earlier start",
                     mari_number_shortest(options->start).text, mari_number_fixed(end, 2).text);
}
