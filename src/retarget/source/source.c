/* From a clip on any rig, in any units, axes and rest pose, to a performance. */
#include "retarget/source/source.h"

#include "asset/take.h"
#include "base/text.h"
#include "body/t_pose.h"
#include "retarget/choices.h"
#include "retarget/map/mapping.h"
#include "retarget/source/contacts.h"
#include "retarget/source/resample.h"
#include "retarget/source/rest_model.h"
#include "retarget/source/units.h"
#include <string.h>

/* Calibration sees the whole clip, so that trimming it does not change the T-pose. */
enum { most_survey_frames = 240 };
static const float survey_frame_rate = 30.0f;

/* A rest pose stands on height 0 if it needs no turn (the `w` of that turn is above this), its
 * ankles are between these heights in leg lengths, and its legs are within this angle of upright.
 */
static const float unturned_w = 0.99f, min_ankle_height = 0.02f, max_ankle_height = 0.3f;
static const float max_standing_splay = 12.0f * MARI_RADIANS_PER_DEGREE;

void mari_source_joints(mari_figure_pose *joints, mari_source_reader *r, float time)
{
    mari_motion_clip_sample(r->local, r->motion->skeleton, r->clip, time);
    mari_skeleton_to_model(r->model, r->motion->skeleton, r->local);
    mari_figure_read_joints(joints, &r->figure, r->model);
}

static bool rest_stands(const mari_source_reader *r)
{
    mari_quat stance;
    const mari_figure *figure = &r->figure;
    if (!r->motion->states_units || !mari_figure_find_stance(&stance, figure) ||
        fabsf(stance.w) < unturned_w)
        return false;
    for (int side = 0; side < 2; side++) {
        mari_limb_bones leg = mari_leg_bones(side);
        float height = figure->rest.at[leg.end].y / figure->leg_length;
        float splay =
            mari_vec3_angle(mari_pose_segment(&figure->rest, leg.end, leg.upper), MARI_AXIS_Y);
        if (height < min_ankle_height || height > max_ankle_height || splay > max_standing_splay)
            return false;
    }
    return true;
}

/* The first bone whose turn is not a number or that lies absurdly far away, or MARI_NONE. */
static int find_lost_bone(const mari_figure_pose *pose, const mari_figure *figure)
{
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        if (!(mari_vec3_length(pose->at[bone]) < 1e6f * figure->leg_length) ||
            !isfinite(mari_quat_dot(pose->turn[bone], pose->turn[bone])))
            return (int)bone;
    }
    return MARI_NONE;
}

static bool check_rest(const mari_figure *figure, mari_error *error)
{
    if (!(figure->leg_length > 1e-6f && figure->leg_length < 1e6f)) {
        return mari_fail(error, MARI_ERROR_NOT_HUMANOID,
                         "the length of the legs is 0 or not a valid number; check the skeleton's "
                         "offsets and its bone map");
    }
    int lost = find_lost_bone(&figure->rest, figure);
    return lost == MARI_NONE || mari_fail(error, MARI_ERROR_CORRUPT,
                                          "the rest position of %s is not a valid number, or is "
                                          "too far away; export the file again",
                                          mari_bone_name((mari_bone)lost));
}

/* A damaged frame may lie outside the part that is kept, so here it is only passed over. */
static void survey_clip(mari_source_reader *r)
{
    for (int i = 0; i < r->survey_count; i++) {
        float t = r->survey_count > 1 ? (float)i / (float)(r->survey_count - 1) : 0.0f;
        mari_source_joints(&r->survey[i], r, mari_lerp(r->first_time, r->last_time, t));
        if (find_lost_bone(&r->survey[i], &r->figure) != MARI_NONE) r->survey[i] = r->figure.rest;
    }
}

/* The direction of the left collarbone in the rig's own T-pose, for the rigs whose build is known;
 * otherwise zero. Other rigs borrow their names, so the axis along the bone must agree too. */
static mari_vec3 known_collar(const mari_source_reader *r)
{
    static const struct {
        const char *names;
        mari_vec3 along, collar;
    } rigs[] = {{"Unreal 4 names", {1, 0, 0}, {0.88f, -0.17f, -0.44f}},
                {"Unreal 5 names", {1, 0, 0}, {0.99f, -0.15f, -0.05f}},
                {"Mixamo names", {0, 1, 0}, {0.98f, -0.05f, -0.2f}},
                {"CMU names", {1, 0, 0}, {0.95f, 0.3f, -0.08f}}};
    static const float max_off_axis = 2.0f * MARI_RADIANS_PER_DEGREE;
    if (!r->motion->mapped_by || !mari_figure_has(&r->figure, MARI_BONE_LEFT_SHOULDER))
        return MARI_VEC3_ZERO;
    const mari_figure_pose *rest = &r->figure.rest;
    mari_vec3 along = mari_quat_rotate(
        mari_quat_inverse(rest->turn[MARI_BONE_LEFT_SHOULDER]),
        mari_pose_segment(rest, MARI_BONE_LEFT_SHOULDER, MARI_BONE_LEFT_UPPER_ARM));
    for (int i = 0; i < MARI_COUNT_OF(rigs); i++) {
        if (mari_text_same(r->motion->mapped_by, rigs[i].names) &&
            mari_vec3_angle(along, rigs[i].along) < max_off_axis)
            return rigs[i].collar;
    }
    return MARI_VEC3_ZERO;
}

/* Settles units and axes, and the T-pose in them. Returns what takes the clip's space to ours. */
static mari_transform calibrate(mari_source *source, mari_source_reader *r,
                                const mari_observer *observer)
{
    const mari_motion *motion = r->motion;
    survey_clip(r);
    source->metres_per_unit = r->options->metres_per_unit;
    if (source->metres_per_unit == 0.0f)
        source->metres_per_unit = mari_motion_unit(motion, r->figure.leg_length).metres;
    float scale = source->metres_per_unit / motion->metres_per_unit;
    mari_transform stage = {.rotation = mari_source_choose_axes(r, observer),
                            .scale = {scale, scale, scale}};
    mari_quat file_from_ours =
        mari_quat_inverse(mari_quat_mul(stage.rotation, motion->model_from_file));
    source->up = mari_up_axis_nearest(mari_quat_rotate(file_from_ours, MARI_AXIS_Y));

    for (int joint = 0; joint < motion->skeleton->joint_count; joint++) {
        r->rest_model[joint] =
            mari_mat34_mul(mari_mat34_from_transform(stage), r->rest_model[joint]);
    }
    r->figure = mari_figure_make(motion->skeleton, r->map, r->rest_model);
    for (int i = 0; i < r->survey_count; i++) mari_figure_move(&r->survey[i], &r->figure, stage);
    source->rest_stands = !r->rests_unturned && rest_stands(r);
    mari_calibrate_source(&r->figure, motion->skeleton, r->rest_model, r->survey, r->survey_count,
                          known_collar(r));
    return stage;
}

bool mari_source_trim(float *start, float *end, const mari_motion_clip *clip,
                      const mari_retarget_options *options, mari_error *error)
{
    bool has_start = options->start > 0.0f || options->source.from_time_zero;
    float own_end = clip->start + clip->duration, last_key = own_end + clip->keyed_after;
    *start = has_start ? options->start : clip->start;
    *end = options->end > 0.0f ? mari_min(options->end, last_key) : own_end;
    /* One bound that lies beyond the clip's own range asks for the keys on that side. */
    if (!has_start && *end < *start) *start = mari_min(clip->start - clip->keyed_before, 0.0f);
    if (!(options->end > 0.0f) && *start >= *end) *end = mari_max(last_key, *end);
    if (options->start > 0.0f && *start >= *end) return mari_refuse_start(options, *end, error);
    *end = mari_max(*end, *start);
    return true;
}

/* The frames span the trimmed clip exactly, so its speed is off by at most half a frame in all. */
static bool choose_frames(mari_source *source, const mari_source_reader *r,
                          const mari_retarget_options *options, mari_error *error)
{
    float end;
    int *count = &source->performance.frame_count;
    if (!mari_source_trim(&source->start, &end, r->clip, options, error) ||
        !mari_take_count_frames(count, (end - source->start) / options->speed, options->frame_rate,
                                error))
        return false;
    source->seconds_per_frame = *count > 1 ? (end - source->start) / (float)(*count - 1) : 0.0f;
    return true;
}

static bool read_frames(mari_source *source, mari_source_reader *r, mari_transform stage,
                        mari_error *error)
{
    mari_performance *performance = &source->performance;
    const mari_figure *figure = &r->figure;
    for (int frame = 0; frame < performance->frame_count; frame++) {
        mari_figure_pose *pose = &performance->poses[frame];
        mari_source_joints(
            pose, r,
            mari_max(source->start + (float)frame * source->seconds_per_frame, r->first_time));
        mari_figure_move(pose, figure, stage);
        int lost = find_lost_bone(pose, figure);
        if (lost != MARI_NONE) {
            return mari_fail(error, MARI_ERROR_CORRUPT,
                             "the position of %s at frame %d is not a valid number, or is too far "
                             "away; export the clip again",
                             mari_bone_name((mari_bone)lost), frame);
        }
        for (int i = 0; i < figure->bone_count; i++) {
            mari_bone bone = figure->bones[i];
            mari_quat in_t_pose = mari_quat_mul(figure->t_from_rest[bone], figure->rest.turn[bone]);
            pose->turn[bone] =
                mari_quat_normalize(mari_quat_mul(pose->turn[bone], mari_quat_inverse(in_t_pose)));
        }
        for (int side = 0; side < 2; side++) {
            mari_limb_bones arm = mari_arm_bones(side);
            if (mari_figure_lacks_wrist(figure, r->motion->skeleton, side))
                pose->turn[arm.end] = pose->turn[arm.lower];
        }
    }
    return true;
}

static bool choose_curves(mari_motion_clip *copy, mari_source_reader *r, mari_arena *arena,
                          mari_error *error)
{
    static const mari_interpolation curves[] = {[MARI_KEYS_STEP] = MARI_INTERPOLATION_STEP,
                                                [MARI_KEYS_LINEAR] = MARI_INTERPOLATION_LINEAR,
                                                [MARI_KEYS_NLERP] = MARI_INTERPOLATION_NLERP,
                                                [MARI_KEYS_SPLINE] = MARI_INTERPOLATION_SPLINE};
    if (r->options->interpolation == MARI_KEYS_AS_AUTHORED) return true;
    mari_resampling how = {curves[r->options->interpolation], r->options->key_shape,
                           .replace_cubic = r->motion->format == MARI_MOTION_FBX};
    const mari_motion_clip *authored = r->clip;
    r->clip = copy;
    return mari_motion_clip_resample(copy, arena, authored, &how, error);
}

static bool take_whole_floor(mari_performance *cut, const mari_motion *motion, int clip,
                             mari_retarget_options options, const mari_arena *like,
                             mari_error *error)
{
    options.start = options.end = 0.0f;
    options.speed = 1.0f;
    options.source.from_time_zero = options.source.whole_floor = false;
    options.observer.warn = NULL;
    mari_arena arena = mari_arena_begin(&like->allocator, like->budget);
    mari_source whole;
    mari_contacts contacts;
    bool done = mari_source_read(&whole, motion, clip, &options, &arena, error);
    if (done) {
        const mari_vec3 *hips = &whole.performance.poses->at[MARI_BONE_HIPS], before = *hips;
        done = mari_contacts_find(&contacts, &whole.performance, whole.rest_stands, &arena) ||
               mari_arena_fail(&arena, error);
        mari_transform onto_floor = mari_transform_identity();
        onto_floor.translation.y = hips->y - before.y;
        mari_performance_move(cut, onto_floor);
        memcpy(cut->standing, whole.performance.standing, sizeof cut->standing);
        cut->knows_floor = true;
    }
    mari_arena_release(&arena);
    return done;
}

static bool read_on_rest_model(mari_source *source, const mari_motion *motion, int clip,
                               mari_retarget_options options, mari_arena *arena, mari_error *error)
{
    mari_humanoid map;
    mari_motion *solved = mari_solve_on_rest_model(motion, &options, &map, error);
    bool done = solved && mari_source_read(source, solved, clip, &options, arena, error);
    mari_motion_destroy(solved);
    return done;
}

bool mari_source_read(mari_source *source, const mari_motion *motion, int clip,
                      const mari_retarget_options *options, mari_arena *arena, mari_error *error)
{
    if (mari_has_rest_model(motion, options))
        return read_on_rest_model(source, motion, clip, *options, arena, error);
    int joint_count = motion->skeleton->joint_count;
    mari_source_reader r = {.motion = motion,
                            .clip = &motion->clips[clip],
                            .map = mari_chosen_map(options, motion, &motion->clips[clip]),
                            .options = &options->source,
                            .local = MARI_NEW(arena, mari_transform, joint_count),
                            .model = MARI_NEW(arena, mari_mat34, joint_count),
                            .rest_model = MARI_NEW(arena, mari_mat34, joint_count)};
    r.first_time = r.clip->start - r.clip->keyed_before;
    r.last_time = r.clip->start + r.clip->duration + r.clip->keyed_after;
    r.survey_count =
        (int)mari_min(survey_frame_rate * (r.last_time - r.first_time) + 1.5f, most_survey_frames);
    r.survey = MARI_NEW(arena, mari_figure_pose, r.survey_count);
    *source = (mari_source){
        .performance = {.frame_rate = options->frame_rate, .cycle = mari_transform_identity()}};
    if (!mari_humanoid_check(r.map, error) || !choose_frames(source, &r, options, error))
        return false;
    source->performance.poses =
        MARI_NEW(arena, mari_figure_pose, source->performance.frame_count + 1);
    mari_motion_clip resampled;
    if (!mari_arena_check(arena, error) || !choose_curves(&resampled, &r, arena, error) ||
        !mari_source_choose_rest(&source->rest, &r, &options->observer, arena, error))
        return false;
    if (!check_rest(&r.figure, error) ||
        !read_frames(source, &r, calibrate(source, &r, &options->observer), error))
        return false;
    source->performance.figure = r.figure;
    mari_performance_mend(&source->performance);
    if (options->mirror) mari_performance_mirror(&source->performance);
    bool is_cut = options->start > 0.0f || options->end > 0.0f;
    return !options->source.whole_floor || !is_cut ||
           take_whole_floor(&source->performance, motion, clip, *options, arena, error);
}
