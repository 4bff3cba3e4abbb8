/* A dance, solved on a model at each of its frames, as an ordinary clip. */
#include "anim/humanoid.h"
#include "asset/gaze_angles.h"
#include "asset/names.h"
#include "formats/mmd/keys.h"
#include "formats/mmd/read.h"
#include "formats/mmd/rig.h"
#include "formats/mmd/solve.h"
#include "math/elementary.h"
#include <string.h>

/* A joint that stays this near to its rest, in metres or a quaternion's parts, gets no track. */
static const float still = 1e-5f;

typedef struct dance {
    mari_motion *motion;
    mari_arena *scratch;
    const mari_load_options *options;
    mari_error *error;

    mmd_model model;
    mmd_rig rig;
    mmd_solver solver;
    mmd_keys keys;
    int *subjects; /* each track's bone or morph in the model, or MARI_NONE */
    int arm_twists[2], eyes[2], both_eyes;

    int frame_count;
    float *times;
    mari_transform *placed; /* each joint in model space, at one frame */
    float **moves, **turns,
        *gaze; /* a value a frame, or NULL while at rest; the first two a joint */
} dance;

static int find_subject(const mmd_model *model, const mmd_track *track)
{
    bool is_morph = track->kind == MMD_TRACK_MORPH;
    int found = MARI_NONE;
    for (int i = 0; i < (is_morph ? model->morph_count : model->bone_count); i++) {
        const char *key = is_morph ? model->morphs[i].key : model->bones[i].key;
        const char *name = is_morph ? model->morphs[i].name : model->bones[i].name;
        if (strcmp(name, track->name) == 0) return i;
        if (found == MARI_NONE && mari_mmd_track_is_for(track, key)) found = i;
    }
    return found;
}

static void bind_tracks(dance *d)
{
    enum { most_named = 6 };
    const char *names = "";
    int strays = 0;
    for (int i = 0; i < d->keys.track_count; i++) {
        const mmd_track *track = &d->keys.tracks[i];
        d->subjects[i] = find_subject(&d->model, track);
        if (d->subjects[i] == MARI_NONE && track->kind == MMD_TRACK_BONE &&
            !mari_mmd_track_rests(track) && strays++ < most_named)
            names = mari_names_append(d->scratch, names, strays - 1, track->name);
    }
    if (!strays || !names) return;
    d->motion->mmd_strays =
        strays > most_named
            ? mari_arena_format(&d->motion->arena, "%s and %d more", names, strays - most_named)
            : mari_arena_string(&d->motion->arena, names);
}

static void pose_bones(dance *d, int frame)
{
    mari_mmd_solver_reset(&d->solver);
    /* Morphs are listed after bones in a VMD, but need not be in a VPD. */
    for (mmd_track_kind kind = MMD_TRACK_BONE; kind <= MMD_TRACK_IK; kind++) {
        for (int i = 0; i < d->keys.track_count; i++) {
            int subject = d->subjects[i];
            if (subject == MARI_NONE || d->keys.tracks[i].kind != kind) continue;
            mmd_key key = mari_mmd_sample(&d->keys.tracks[i], frame);
            if (kind == MMD_TRACK_BONE) {
                d->solver.bones[subject] = (mmd_posed_bone){key.move, key.turn, false};
            } else if (kind == MMD_TRACK_IK) {
                d->solver.bones[subject].ik_off = key.weight == 0.0f;
            } else if (key.weight != 0.0f) {
                mari_mmd_solver_add_morph(&d->solver, &d->model.morphs[subject], key.weight);
            }
        }
    }
}

/* The turn of both eyes and the mean of each one's own, before the model takes its share. */
static mari_quat find_gaze(const dance *d)
{
    mari_vec3 turn = MARI_VEC3_ZERO;
    int bones[] = {d->both_eyes, d->eyes[MARI_LEFT], d->eyes[MARI_RIGHT]};
    for (int i = 0; i < MARI_COUNT_OF(bones); i++) {
        if (bones[i] == MARI_NONE) continue;
        turn = mari_vec3_add_scaled(
            turn, mari_quat_to_rotation_vector(d->solver.bones[bones[i]].turn), i ? 0.5f : 1.0f);
    }
    static const float widest = 0.49f * MARI_PI;
    mari_vec3 look = mari_quat_rotate(mari_quat_from_rotation_vector(turn), MARI_AXIS_Z);
    mari_gaze_angles gaze = mari_gaze_towards(look);
    gaze.yaw = mari_clamp(MMD_GAZE_PER_EYE_TURN * gaze.yaw, -widest, widest);
    gaze.pitch = mari_clamp(MMD_GAZE_PER_EYE_TURN * gaze.pitch, -widest, widest);
    return mari_gaze_rotation(gaze);
}

/* The upper arm takes the turn of its twist bone, so that the elbow stays a hinge. */
static void fold_arm_twist(dance *d, int side)
{
    mari_limb_bones arm = mari_arm_bones(side);
    int upper = d->rig.humanoid.joints[arm.upper], lower = d->rig.humanoid.joints[arm.lower];
    if (d->arm_twists[side] == MARI_NONE) return;
    mari_quat twisted = d->solver.placed[d->arm_twists[side]].rotation;
    mari_vec3 rest = mari_vec3_sub(d->rig.rest[lower].translation, d->rig.rest[upper].translation);
    mari_vec3 from = mari_quat_rotate(twisted, mari_vec3_normalize(rest, MARI_AXIS_X));
    mari_vec3 to = mari_vec3_sub(d->placed[lower].translation, d->placed[upper].translation);
    d->placed[upper].rotation =
        mari_quat_mul(mari_quat_between(from, mari_vec3_normalize(to, from)), twisted);
}

static void place_joints(dance *d)
{
    d->placed[0] = mari_transform_identity();
    for (int joint = 1; joint < d->motion->skeleton->joint_count; joint++) {
        int bone = d->rig.bone_of_joint[joint];
        mari_transform in_bone = d->rig.rest[joint];
        in_bone.translation = mari_vec3_sub(in_bone.translation, d->model.bones[bone].position);
        d->placed[joint] = mari_transform_mul(d->solver.placed[bone], in_bone);
    }
    for (int side = 0; side < 2; side++) fold_arm_twist(d, side);
}

/* Stores a frame's value. The array is made, and filled with `rest`, at the first that differs. */
static void record(dance *d, float **values, int frame, const float *value, const float *rest,
                   size_t width)
{
    bool differs = false;
    for (size_t i = 0; i < width; i++) differs |= fabsf(value[i] - rest[i]) > still;
    if (!*values && differs) {
        *values = mari_arena_alloc(&d->motion->arena, (size_t)d->frame_count, width * sizeof *rest);
        for (int i = 0; *values && i < frame; i++)
            memcpy(*values + (size_t)i * width, rest, width * sizeof *rest);
    }
    if (*values) memcpy(*values + (size_t)frame * width, value, width * sizeof *value);
}

static void record_turn(dance *d, float **values, int frame, mari_quat turn, mari_quat rest)
{
    turn = mari_quat_nearest(mari_quat_normalize(turn), rest);
    record(d, values, frame, (const float[]){turn.x, turn.y, turn.z, turn.w},
           (const float[]){rest.x, rest.y, rest.z, rest.w}, 4);
}

static void solve_frame(dance *d, int frame)
{
    const mari_skeleton *skeleton = d->motion->skeleton;
    d->times[frame] = (float)frame / MMD_FRAME_RATE;
    pose_bones(d, frame);
    record_turn(d, &d->gaze, frame, find_gaze(d), mari_quat_identity());
    mari_mmd_solve(&d->solver);
    place_joints(d);
    for (int joint = 1; joint < skeleton->joint_count; joint++) {
        mari_transform local = mari_transform_mul(
            mari_transform_inverse(d->placed[skeleton->parents[joint]]), d->placed[joint]);
        mari_vec3 at = local.translation, rest = skeleton->rest[joint].translation;
        record(d, &d->moves[joint], frame, (const float[]){at.x, at.y, at.z},
               (const float[]){rest.x, rest.y, rest.z}, 3);
        record_turn(d, &d->turns[joint], frame, local.rotation, skeleton->rest[joint].rotation);
    }
}

static void add_solved(dance *d, mari_track_kind kind, int joint, const float *values)
{
    mari_motion_clip *clip = d->motion->clips;
    if (!values) return;
    mari_curve curve = {MARI_INTERPOLATION_LINEAR, kind == MARI_TRACK_TRANSLATION ? 3 : 4,
                        d->frame_count, d->times, .values = values};
    clip->tracks[clip->track_count++] = (mari_track){kind, joint, NULL, curve};
}

/* A morph that means just what a preset does takes its name. Others keep their own, folded. */
static void add_expression(dance *d, const mmd_track *track, int subject)
{
    mari_arena *arena = &d->motion->arena;
    const char *key = subject == MARI_NONE ? track->key : d->model.morphs[subject].key;
    const char *preset = mari_mmd_same_preset(key);
    const char *name = mari_arena_string(arena, preset ? preset : key);
    float *times = MARI_NEW(arena, float, track->key_count);
    float *weights = MARI_NEW(arena, float, track->key_count);
    if (!name || !times || !weights) return;
    for (int i = 0; i < track->key_count; i++) {
        times[i] = d->times[track->keys[i].frame];
        weights[i] = mari_clamp(track->keys[i].weight, 0.0f, 1.0f);
    }
    mari_motion_clip *clip = d->motion->clips;
    clip->tracks[clip->track_count++] =
        (mari_track){MARI_TRACK_EXPRESSION,
                     MARI_NONE,
                     name,
                     {MARI_INTERPOLATION_LINEAR, 1, track->key_count, times, .values = weights}};
}

static bool make_clip(dance *d)
{
    mari_motion *motion = d->motion;
    int joint_count = motion->skeleton->joint_count;
    motion->clips = MARI_NEW(&motion->arena, mari_motion_clip, 1);
    mari_track *tracks =
        MARI_NEW(&motion->arena, mari_track, 2 * joint_count + 1 + d->keys.track_count);
    if (!mari_arena_check(&motion->arena, d->error)) return false;
    motion->clips[motion->clip_count++] = (mari_motion_clip){
        "", .duration = d->times[d->frame_count - 1], MMD_FRAME_RATE, .tracks = tracks};
    for (int joint = 0; joint < joint_count; joint++) {
        add_solved(d, MARI_TRACK_TRANSLATION, joint, d->moves[joint]);
        add_solved(d, MARI_TRACK_ROTATION, joint, d->turns[joint]);
    }
    add_solved(d, MARI_TRACK_GAZE, MARI_NONE, d->gaze);
    for (int i = 0; i < d->keys.track_count; i++) {
        const mmd_track *track = &d->keys.tracks[i];
        if (track->kind == MMD_TRACK_MORPH && track->key[0] && !mari_mmd_track_rests(track))
            add_expression(d, track, d->subjects[i]);
    }
    return mari_arena_check(&motion->arena, d->error);
}

static bool solve_dance(dance *d, mari_bytes file)
{
    enum { frames_a_report = 256 };
    if (!(mari_vpd_recognise(file) ? mari_mmd_parse_vpd : mari_mmd_parse_vmd)(
            &d->keys, d->scratch, file, d->options, d->error))
        return false;
    int joint_count = d->motion->skeleton->joint_count;
    d->frame_count = d->keys.last_frame + 1;
    d->times = MARI_NEW(&d->motion->arena, float, d->frame_count);
    d->subjects = MARI_NEW(d->scratch, int, d->keys.track_count);
    d->placed = MARI_NEW(d->scratch, mari_transform, joint_count);
    d->moves = MARI_NEW(d->scratch, float *, joint_count);
    d->turns = MARI_NEW(d->scratch, float *, joint_count);
    if (!mari_mmd_solver_begin(&d->solver, d->scratch, &d->model, d->error)) return false;
    bind_tracks(d);
    d->both_eyes = mari_mmd_find_bone(&d->model, "両目");
    for (int side = 0; side < 2; side++) {
        d->arm_twists[side] = mari_mmd_find_on_side(&d->model, side, "腕捩");
        d->eyes[side] = mari_mmd_find_on_side(&d->model, side, "目");
    }
    for (int frame = 0; frame < d->frame_count; frame++) {
        if (!mari_arena_check(&d->motion->arena, d->error)) return false;
        if (frame % frames_a_report == frames_a_report - 1 &&
            !mari_progress(&d->options->observer, "solving the dance",
                           (float)frame / (float)d->frame_count, d->error))
            return false;
        solve_frame(d, frame);
    }
    return mari_arena_check(d->scratch, d->error) && make_clip(d);
}

/* The eyes are left out of the map, since they become the gaze. */
static bool take_rig(dance *d, mari_motion_format format)
{
    mari_motion *motion = d->motion;
    if (!mari_mmd_build_rig(&d->rig, d->scratch, &d->model, d->options, d->error)) return false;
    motion->format = format;
    motion->metres_per_unit = MMD_METRES_PER_UNIT;
    motion->skeleton = d->rig.skeleton;
    motion->humanoid = d->rig.humanoid;
    if (mari_humanoid_is_complete(&motion->humanoid)) motion->mapped_by = "MMD names";
    for (int side = 0; format == MARI_MOTION_MMD && side < 2; side++)
        motion->humanoid.joints[mari_bone_on_side(MARI_BONE_LEFT_EYE, side)] = MARI_NONE;
    return true;
}

static bool keep_file(dance *d, mari_bytes file)
{
    mari_arena *arena = &d->motion->arena;
    d->motion->mmd_file = (mari_bytes){MARI_COPY(arena, uint8_t, file.data, file.size), file.size};
    return mari_arena_check(arena, d->error);
}

static bool fill_from_model(mari_motion *motion, mari_bytes file, mari_arena *scratch,
                            const mari_load_options *options, mari_error *error)
{
    dance d = {motion, scratch, options, .error = error};
    return mari_mmd_parse_pmx(&d.model, scratch, file, options, error) &&
           take_rig(&d, MARI_MOTION_PMX) && keep_file(&d, file);
}

static bool fill_from_keys(mari_motion *motion, mari_bytes file, mari_arena *scratch,
                           const mari_load_options *options, mari_error *error)
{
    dance d = {motion, scratch, options, .error = error};
    return mari_mmd_standard_model(&d.model, scratch, error) && take_rig(&d, MARI_MOTION_MMD) &&
           solve_dance(&d, file) && keep_file(&d, file);
}

mari_motion *mari_motion_from_pmx(mari_bytes file, const mari_load_options *options,
                                  mari_error *error)
{
    return mari_motion_read_with(fill_from_model, file, options, error);
}

mari_motion *mari_motion_from_mmd(mari_bytes file, const mari_load_options *options,
                                  mari_error *error)
{
    return mari_motion_read_with(fill_from_keys, file, options, error);
}

static bool solve_again(dance *d, const mari_motion *keyed, const mari_motion *model)
{
    mari_load_options quiet = *d->options;
    quiet.observer.warn = NULL;
    if (!mari_mmd_parse_pmx(&d->model, d->scratch, model->mmd_file, &quiet, d->error) ||
        !take_rig(d, MARI_MOTION_MMD))
        return false;
    if (!d->motion->mapped_by) {
        return mari_fail(d->error, MARI_ERROR_NOT_HUMANOID,
                         "the rest file lacks MMD's standard bones; give the model that the motion "
                         "was made for, or none");
    }
    if (!solve_dance(d, keyed->mmd_file)) return false;
    d->motion->clips->name = mari_arena_string(&d->motion->arena, keyed->clips->name);
    return mari_arena_check(&d->motion->arena, d->error);
}

mari_motion *mari_mmd_solve_on(const mari_motion *keyed, const mari_motion *model,
                               const mari_observer *observer, mari_error *error)
{
    /* Both files have passed the caller's limits on counts. */
    mari_load_options options = {.limits = {.memory_bytes = keyed->arena.budget,
                                            .joints = INT32_MAX,
                                            .vertices = INT32_MAX,
                                            .depth = INT32_MAX,
                                            .frames = INT32_MAX},
                                 .allocator = keyed->arena.allocator};
    if (observer) options.observer = *observer;
    mari_arena scratch = mari_arena_begin(&options.allocator, options.limits.memory_bytes);
    dance d = {mari_motion_create(&options, error), &scratch, &options, .error = error};
    bool done = d.motion && solve_again(&d, keyed, model);
    mari_arena_release(&scratch);
    if (done) return d.motion;
    mari_motion_destroy(d.motion);
    return NULL;
}
