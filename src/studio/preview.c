#include "studio/preview.h"

#include "body/t_pose.h"
#include "job/bake_job.h"
#include "job/own_take.h"
#include "math/elementary.h"
#include "retarget/passes/secondary.h"

static mari_preview *begin(mari_preview_files *files, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_preview *preview = MARI_NEW(&arena, mari_preview, 1);
    if (!preview) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *preview =
        (mari_preview){.arena = arena, .holders = 1, .files = mari_preview_files_hold(files)};
    return preview;
}

mari_preview *mari_preview_hold(mari_preview *preview)
{
    if (preview) atomic_fetch_add(&preview->holders, 1);
    return preview;
}

void mari_preview_release(mari_preview *preview)
{
    if (!preview || atomic_fetch_sub(&preview->holders, 1) > 1) return;
    mari_bake_destroy(preview->bake);
    mari_take_destroy(preview->take);
    mari_take_destroy(preview->raw);
    mari_preview_files_release(preview->files);
    mari_arena_release(&preview->arena);
}

bool mari_preview_pose_begin(mari_preview_pose *pose, const mari_avatar *avatar, mari_arena *arena,
                             mari_error *error)
{
    int joint_count = avatar->skeleton->joint_count;
    *pose = (mari_preview_pose){.local = MARI_NEW(arena, mari_transform, joint_count),
                                .world = MARI_NEW(arena, mari_mat34, joint_count),
                                .palette = MARI_NEW(arena, mari_mat34, avatar->bind_count),
                                .morphs = MARI_NEW(arena, float, avatar->morph_count),
                                .expressions = MARI_NEW(arena, float, avatar->expression_count)};
    return mari_arena_check(arena, error);
}

static void mix(float *mixed, const float *from, const float *to, int count, float t)
{
    for (int i = 0; i < count; i++) mixed[i] = mari_lerp(from[i], to[i], t);
}

void mari_preview_pose_set(mari_preview_pose *pose, const mari_take *take, float time,
                           mari_vec3 shift)
{
    const mari_avatar *avatar = take->avatar;
    float at = mari_clamp(time * take->frame_rate, 0.0f, (float)(take->frame_count - 1));
    int before = (int)at, after = mari_min_int(before + 1, take->frame_count - 1);
    float t = at - (float)before;
    pose->frame = t < 0.5f ? before : after;
    pose->root = mari_transform_lerp(mari_take_root(take, before), mari_take_root(take, after), t);
    pose->root.translation = mari_vec3_add(pose->root.translation, shift);

    mari_take_sample(pose->local, take, time);
    mari_skeleton_to_model(pose->world, avatar->skeleton, pose->local);
    mari_mat34 world_from_model = mari_mat34_from_transform(pose->root);
    for (int joint = 0; joint < avatar->skeleton->joint_count; joint++)
        pose->world[joint] = mari_mat34_mul(world_from_model, pose->world[joint]);
    mari_avatar_palette(pose->palette, avatar, pose->world);
    mix(pose->morphs, mari_take_morphs(take, before), mari_take_morphs(take, after),
        avatar->morph_count, t);
    mix(pose->expressions, mari_take_expressions(take, before), mari_take_expressions(take, after),
        avatar->expression_count, t);
}

/* ---- The source, beside the take ---- */

/* Undoes in a source's frame the travel that was taken out of the same frame of its copy. */
static mari_transform without_travel(const mari_take *raw, int frame)
{
    if (raw->root_motion == MARI_ROOT_MOTION_KEEP) return mari_transform_identity();
    mari_transform travel = raw->travel[frame];
    travel.translation = mari_vec3_add_scaled(travel.translation, raw->floor_velocity,
                                              (float)frame / raw->frame_rate);
    return mari_transform_inverse(travel);
}

/* A take that ends in a fall outlasts its source, which then holds still. */
static void keep_source(mari_preview *preview, const mari_performance *source,
                        const mari_contacts *contacts)
{
    preview->source = source->figure;
    int shared = mari_min_int(source->frame_count, preview->raw->frame_count);
    for (int frame = 0; frame < preview->take->frame_count; frame++) {
        int shown = mari_min_int(frame, shared - 1);
        preview->source_poses[frame] = source->poses[shown];
        mari_figure_move(&preview->source_poses[frame], &source->figure,
                         without_travel(preview->raw, shown));
        for (int support = 0; frame == shown && support < MARI_SUPPORT_COUNT; support++)
            preview->planted[frame] |= (unsigned)contacts->of[support][frame].planted << support;
    }
}

static bool read_source(mari_preview *preview, const mari_preview_clip *clip,
                        const mari_retarget_options *options, mari_error *error)
{
    int frame_count = preview->take->frame_count;
    preview->source_poses = MARI_NEW(&preview->arena, mari_figure_pose, frame_count);
    preview->planted = MARI_NEW(&preview->arena, unsigned, frame_count);
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_source source;
    bool done = mari_arena_check(&preview->arena, error) &&
                mari_source_read(&source, clip->motion, clip->index, options, &arena, error);
    if (done) {
        mari_performance *performance = &source.performance;
        float legs = mari_avatar_figure(preview->files->avatar).leg_length;
        mari_performance_scale(performance, legs / performance->figure.leg_length);
        if (preview->take->loops)
            mari_performance_close_loop(performance, performance->frame_count < frame_count);
        mari_contacts contacts;
        done = mari_contacts_find(&contacts, performance, source.rest_stands, &arena) ||
               mari_arena_fail(&arena, error);
        if (done) keep_source(preview, performance, &contacts);
    }
    mari_arena_release(&arena);
    return done;
}

/* ---- What the camera follows ---- */

/* The line from first to last, and the mean by which the hips stray from it: over all of a loop,
 * and otherwise over a moment, so that a dancer who roams stays in view. */
static void steady_track(mari_vec3 *track, const mari_vec3 *hips, const mari_take *take)
{
    static const float steady_seconds = 0.6f;
    int last = take->frame_count - 1;
    float width = steady_seconds * take->frame_rate;
    bool whole = take->loops && mari_take_duration(take) < 5.0f * steady_seconds;
    int reach = whole ? last : (int)(3.0f * width);
    mari_vec3 step =
        mari_vec3_scale(mari_vec3_sub(hips[last], hips[0]), 1.0f / (float)mari_max_int(last, 1));
    for (int frame = 0; frame <= last; frame++) {
        mari_vec3 sum = MARI_VEC3_ZERO;
        float total = 0.0f;
        for (int k = mari_max_int(frame - reach, 0); k <= mari_min_int(frame + reach, last); k++) {
            float apart = (float)(frame - k);
            float weight = whole ? 1.0f : mari_expf(-0.5f * apart * apart / (width * width));
            sum = mari_vec3_add_scaled(sum, mari_vec3_add_scaled(hips[k], step, apart), weight);
            total += weight;
        }
        track[frame] = mari_vec3_scale(sum, 1.0f / total);
        track[frame].y = take->placement.translation.y;
    }
    track[last + 1] = track[last]; /* a single pose still needs two */
}

static void add_points(mari_subject *subject, const mari_avatar *avatar,
                       const mari_preview_pose *pose, int stride)
{
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int vertex = 0; vertex < mesh->vertex_count; vertex += stride) {
            mari_vec3 point = mari_mat34_point(mari_mesh_skin_matrix(mesh, vertex, pose->palette),
                                               mesh->positions[vertex]);
            point = mari_vec3_sub(point, subject->track[pose->frame]);
            subject->points[subject->point_count++] = point;
            subject->height = mari_max(subject->height, point.y);
        }
    }
}

static void add_source_points(mari_preview *preview, int frame)
{
    mari_subject *subject = &preview->subject;
    mari_transform root =
        mari_take_root(preview->raw, mari_min_int(frame, preview->raw->frame_count - 1));
    for (int i = 0; i < preview->source.bone_count; i++) {
        mari_vec3 at =
            mari_transform_point(root, preview->source_poses[frame].at[preview->source.bones[i]]);
        subject->points[subject->point_count + preview->source_point_count++] =
            mari_vec3_sub(at, subject->track[frame]);
    }
}

static bool measure_subject(mari_preview *preview, mari_error *error)
{
    enum { most_samples = 24, points_a_sample = 400 };
    const mari_take *take = preview->take;
    const mari_avatar *avatar = take->avatar;
    mari_arena *arena = &preview->arena;
    int samples = mari_min_int(take->frame_count, most_samples);
    int most_points = samples * (points_a_sample + avatar->mesh_count + MARI_BONE_COUNT) + 1;
    mari_subject *subject = &preview->subject;
    *subject = (mari_subject){.duration = mari_take_duration(take),
                              .height = 1e-3f,
                              .track_count = mari_max_int(take->frame_count, 2),
                              .track = MARI_NEW(arena, mari_vec3, take->frame_count + 1),
                              .point_count = 1, /* the floor */
                              .points = MARI_NEW(arena, mari_vec3, most_points)};
    mari_vec3 *hips = MARI_NEW(arena, mari_vec3, take->frame_count);
    mari_preview_pose pose;
    if (!mari_preview_pose_begin(&pose, avatar, arena, error)) return false;

    int followed = avatar->humanoid.joints[MARI_BONE_HIPS];
    for (int frame = 0; followed != MARI_NONE && frame < take->frame_count; frame++) {
        mari_preview_pose_set(&pose, take, (float)frame / take->frame_rate, MARI_VEC3_ZERO);
        hips[frame] = mari_mat34_translation(pose.world[followed]);
    }
    steady_track(subject->track, hips, take);
    for (int i = 0; i < samples; i++) {
        float time = subject->duration * (float)i / (float)mari_max_int(samples - 1, 1);
        mari_preview_pose_set(&pose, take, time, MARI_VEC3_ZERO);
        add_points(subject, avatar, &pose, avatar->vertex_count / points_a_sample + 1);
    }
    for (int i = 0; preview->raw && i < samples; i++)
        add_source_points(preview, (int)((int64_t)i * take->frame_count / samples));
    return true;
}

/* ---- Making one ---- */

static bool bake_cloth(mari_preview *preview, const mari_observer *observer, mari_error *error)
{
    mari_bake_options options = mari_bake_defaults();
    options.mode = MARI_BAKE_VAT;
    options.dual_quaternion = preview->files->dual_quaternion;
    options.measure = false;
    options.level_count = 1;
    options.observer.progress = observer->progress;
    options.observer.context = observer->context;
    const mari_take *takes[] = {preview->take, preview->raw};
    preview->bake = mari_bake_create(preview->files->avatar, takes, 2, &options, error);
    return preview->bake != NULL;
}

static bool retarget(mari_preview *preview, const mari_preview_clip *clip,
                     const mari_retarget_options *options, mari_error *error)
{
    const mari_avatar *avatar = preview->files->avatar;
    preview->take =
        mari_retarget(&preview->report, avatar, clip->motion, clip->index, options, error);
    if (!preview->take) return false;

    mari_retarget_options plain = *options;
    plain.raw = true;
    plain.fit = mari_retarget_defaults().fit;
    plain.observer.warn = NULL; /* they have been given */
    preview->raw = mari_retarget(NULL, avatar, clip->motion, clip->index, &plain, error);
    return preview->raw && read_source(preview, clip, &plain, error) &&
           mari_hair_describe(&preview->hair, &preview->arena, avatar, &options->hair, error) &&
           (!preview->take->cloth.vertex_count || bake_cloth(preview, &options->observer, error));
}

static bool make_takes(mari_preview *preview, const mari_recipe *recipe,
                       const mari_preview_clip *clip, const mari_observer *observer,
                       mari_error *error)
{
    mari_job job;
    mari_clip_setup setup = {0};
    const mari_retarget_options *options = &setup.settings.options;
    bool done = mari_job_begin(&job, recipe, MARI_OUTPUT_FILE, observer, error) &&
                mari_clip_setup_begin(&setup, &job, clip->motion, clip->index, error);
    if (done && preview->files->own_clips) {
        mari_own_take_warn(recipe, observer);
        preview->take =
            mari_own_take(preview->files->avatar, clip->motion, clip->index, options, error);
        done = preview->take != NULL;
    } else {
        done = done && retarget(preview, clip, options, error);
    }
    if (!done) mari_error_prefix(error, "%s", clip->path);
    mari_clip_setup_release(&setup);
    mari_job_release(&job);
    return done;
}

mari_preview *mari_preview_of_clip(mari_preview_files *files, const mari_recipe *recipe, int clip,
                                   const mari_observer *observer, mari_error *error)
{
    mari_preview *preview = begin(files, error);
    if (!preview) return NULL;
    preview->hair = files->avatar->springs;
    if (clip == MARI_NONE)
        preview->take = mari_take_from_own_clip(files->avatar, NULL, MARI_NONE, 30.0f, error);
    bool made = clip == MARI_NONE
                    ? preview->take != NULL
                    : make_takes(preview, recipe, &files->clips[clip], observer, error);
    if (made && measure_subject(preview, error)) return preview;
    mari_preview_release(preview);
    return NULL;
}

mari_preview *mari_preview_of_crowd(mari_preview_files *files, const mari_recipe *recipe,
                                    const mari_observer *observer, mari_error *error)
{
    mari_preview *preview = begin(files, error);
    if (!preview) return NULL;
    mari_job job;
    if (mari_job_begin(&job, recipe, MARI_OUTPUT_BAKE, observer, error)) {
        job.inputs = &files->inputs;
        preview->bake = mari_job_make_bake(&job, error);
    }
    mari_job_release(&job);
    if (preview->bake) return preview;
    mari_preview_release(preview);
    return NULL;
}
