#include "retarget/check.h"

#include "asset/motion.h"
#include "base/number.h"
#include "body/figure.h"
#include "retarget/compose/passes.h"
#include "retarget/map/mapping.h"
#include "retarget/passes/face.h"
#include "retarget/passes/secondary.h"
#include "retarget/source/performance.h"

static bool check_options(const mari_retarget_options *options, const mari_motion *motion,
                          mari_error *error)
{
    const mari_fit_options *fit = &options->fit;
    float sum = options->start + options->end + options->speed + options->scale + options->height +
                options->heading + options->source.metres_per_unit + options->source.rest_time +
                fit->arm_spread + fit->floor_offset;
    for (int limb = 0; limb < MARI_LIMB_COUNT; limb++) sum += fit->limb_scale[limb];
    if (!isfinite(sum) || !mari_vec3_is_finite(options->offset)) {
        return mari_fail(error, MARI_ERROR_INVALID, "a retarget option is not a finite number");
    }
    if (options->speed <= 0.0f || options->scale <= 0.0f || options->height < 0.0f ||
        options->start < 0.0f || options->source.metres_per_unit < 0.0f) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the speed and the scale must be above 0, and the start, the height and "
                         "the units must not be negative");
    }
    if (options->cycles < 0 || (options->cycles > 1 && options->loop == MARI_LOOP_OFF)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the option 'cycles' must not be negative, and it needs a loop; leave the "
                         "option 'loop' at auto");
    }
    for (int bone = 0; options->source.bone_map && bone < MARI_BONE_COUNT; bone++) {
        int joint = options->source.bone_map->joints[bone];
        if (joint >= MARI_NONE && joint < motion->skeleton->joint_count) continue;
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the bone map assigns %s to a joint that the motion does not have",
                         mari_bone_name((mari_bone)bone));
    }
    return true;
}

static bool find_seconds(float *seconds, const mari_avatar *avatar, mari_source_clip clip,
                         mari_error *error)
{
    if (mari_is_composed(clip.options)) return mari_composed_seconds(seconds, avatar, clip, error);
    float start, end;
    if (!mari_source_trim(&start, &end, &clip.motion->clips[clip.clip], clip.options, error))
        return false;
    *seconds = (end - start) / clip.options->speed;
    return true;
}

/* Counts only what is certain to be allocated, so it refuses nothing that would fit. The take has
 * one arena, and the poses of the source and the avatar share another. */
static bool check_length(const mari_avatar *avatar, mari_source_clip clip, mari_error *error)
{
    const mari_retarget_options *options = clip.options;
    int frames;
    float once;
    if (!find_seconds(&once, avatar, clip, error)) return false;
    float seconds = once * (float)(options->layer_count ? 1 : mari_max_int(options->cycles, 1));
    if (!mari_take_count_frames(&frames, seconds, options->frame_rate, error) ||
        !mari_marks_check(avatar, options, once, error))
        return false;
    double take = (double)(avatar->skeleton->joint_count + 1) * sizeof(mari_transform) +
                  (double)(avatar->morph_count + avatar->expression_count) * sizeof(float);
    double poses = 2.0 * sizeof(mari_figure_pose), needed = frames * (take > poses ? take : poses);
    if (needed <= (double)avatar->arena.budget) return true;
    return mari_fail(
        error, MARI_ERROR_LIMIT,
        "a clip of %s s has %d frames, which need more than the memory limit of %zu MB; trim the "
        "clip with the option 'end', lower the option 'fps', or raise the option 'limit-memory'",
        mari_number_fixed(seconds, 0).text, frames, avatar->arena.budget >> 20);
}

static bool check_names(const mari_avatar *avatar, const mari_retarget_options *options,
                        mari_error *error)
{
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    const char *cloth = options->cloth.materials;
    bool known =
        mari_face_check(avatar, &options->face, &arena, error) &&
        (!cloth || !*cloth || mari_cloth_choose_materials(&arena, avatar, &options->cloth, error));
    mari_arena_release(&arena);
    return known;
}

bool mari_retarget_check(const mari_avatar *avatar, const mari_motion *motion, int clip,
                         const mari_retarget_options *options, mari_error *error)
{
    if (!check_options(options, motion, error)) return false;
    if (!mari_humanoid_check(&avatar->humanoid, error)) {
        mari_error_prefix(error, "the avatar");
        return false;
    }
    return check_length(avatar, (mari_source_clip){motion, clip, options}, error) &&
           check_names(avatar, options, error);
}
