#include "studio/preview.h"

#include "body/t_pose.h"
#include "job/bake_job.h"
#include "job/own_take.h"
#include "retarget/compose/passes.h"
#include "retarget/passes/secondary.h"

mari_preview *mari_preview_create(mari_preview_files *files, mari_preview_kind kind,
                                  mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_preview *preview = MARI_NEW(&arena, mari_preview, 1);
    if (!preview) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *preview = (mari_preview){.arena = arena,
                              .holders = 1,
                              .files = mari_preview_files_hold(files),
                              .kind = kind,
                              .clip = MARI_NONE};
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
    if (preview->raw != preview->take) mari_take_destroy(preview->raw);
    mari_take_destroy(preview->take);
    mari_preview_files_release(preview->files);
    mari_arena_release(&preview->arena);
}

size_t mari_preview_bytes(const mari_preview *preview)
{
    return preview->arena.spent + (preview->bake ? preview->bake->arena.spent : 0) +
           (preview->take ? preview->take->arena.spent : 0) +
           (preview->raw ? preview->raw->arena.spent : 0);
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

/* The contacts as the edits have left them, in each cycle of the take. */
static void keep_edited_contacts(mari_preview *preview)
{
    const mari_performance *edited = &preview->trace.edited;
    for (int frame = 0; preview->trace.frames && frame < preview->take->frame_count; frame++) {
        int own = edited->loops ? frame % mari_performance_period(edited) : frame;
        if (own < edited->frame_count && (own == frame || preview->take->loops))
            preview->planted[frame] = preview->trace.frames[own].planted;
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
    mari_reel reel;
    mari_source_clip whole = {clip->motion, clip->index, options};
    bool composed = mari_is_composed(options);
    bool done =
        mari_arena_check(&preview->arena, error) &&
        (composed ? mari_compose(&reel, &source, preview->files->avatar, whole, &arena, error)
                  : mari_source_read(&source, clip->motion, clip->index, options, &arena, error));
    if (done && composed) {
        keep_source(preview, &reel.performance, &reel.contacts);
    } else if (done) {
        mari_performance *performance = &source.performance;
        float legs = mari_avatar_figure(preview->files->avatar).leg_length;
        mari_performance_scale(performance, legs / performance->figure.leg_length);
        if (preview->report.after[MARI_FAULT_SEAM].worst_frame != MARI_NONE)
            mari_performance_close_loop(performance, performance->frame_count < frame_count);
        mari_contacts contacts;
        done = mari_contacts_find(&contacts, performance, source.rest_stands, &arena) ||
               mari_arena_fail(&arena, error);
        if (done) keep_source(preview, performance, &contacts);
        if (done) keep_edited_contacts(preview);
    }
    mari_arena_release(&arena);
    return done;
}

/* ---- Making one ---- */

static bool bake_cloth(mari_preview *preview, const mari_observer *observer, mari_error *error)
{
    mari_bake_options options = mari_preview_bake_options(preview->files, observer);
    options.mode = MARI_BAKE_VAT;
    options.observer.warn = NULL;
    const mari_take *takes[] = {preview->take, preview->raw};
    preview->bake = mari_bake_create(preview->files->avatar, takes, 2, &options, error);
    return preview->bake != NULL;
}

static bool retarget(mari_preview *preview, const mari_preview_clip *clip,
                     const mari_retarget_options *options, mari_error *error)
{
    const mari_avatar *avatar = preview->files->avatar;
    mari_retarget_options plain = *options;
    plain.raw = true;
    plain.edit_count = 0;
    plain.fit = mari_retarget_defaults().fit;
    plain.observer.warn = NULL; /* the fit gives them */
    bool is_draft = preview->kind == MARI_PREVIEW_DRAFT;
    if (is_draft) {
        plain.hair.enabled = false;
        plain.cloth = mari_cloth_defaults();
        plain.ragdoll = mari_ragdoll_defaults();
    }
    mari_edit_trace *trace = preview->kind == MARI_PREVIEW_CLIP ? &preview->trace : NULL;
    preview->take =
        mari_retarget_traced(&preview->report, trace, &preview->arena, avatar, clip->motion,
                             clip->index, is_draft ? &plain : options, error);
    if (!preview->take || preview->kind == MARI_PREVIEW_TAKE) return preview->take != NULL;

    preview->raw = is_draft ? preview->take
                            : mari_retarget(NULL, avatar, clip->motion, clip->index, &plain, error);
    return preview->raw && read_source(preview, clip, &plain, error) &&
           (is_draft ||
            mari_hair_describe(&preview->hair, &preview->arena, avatar, &options->hair, error)) &&
           (!preview->take->cloth.vertex_count || bake_cloth(preview, &options->observer, error));
}

static bool make_takes(mari_preview *preview, const mari_recipe *recipe, mari_output output,
                       const mari_observer *observer, mari_error *error)
{
    const mari_preview_clip *clip = &preview->files->clips[preview->clip];
    mari_job job;
    mari_clip_setup setup = {0};
    const mari_retarget_options *options = &setup.settings.options;
    bool done = mari_job_begin(&job, recipe, output, observer, error);
    job.inputs = &preview->files->inputs;
    done = done && mari_clip_setup_begin(&setup, &job, clip->motion, clip->index, error);
    if (done && preview->files->own_clips) {
        mari_own_take_warn(recipe, observer);
        preview->take =
            mari_own_take(preview->files->avatar, clip->motion, clip->index, options, error);
        done = preview->take != NULL;
    } else {
        done = done && retarget(preview, clip, options, error);
    }
    mari_input_motion input = {clip->path, (mari_motion *)clip->motion};
    if (!done) mari_job_name_clip_in(error, input, clip->index);
    mari_clip_setup_release(&setup);
    mari_job_release(&job);
    return done;
}

static mari_preview *make(mari_preview_kind kind, mari_preview_files *files,
                          const mari_recipe *recipe, int clip, mari_output output,
                          const mari_observer *observer, mari_error *error)
{
    mari_preview *preview = mari_preview_create(files, kind, error);
    if (!preview) return NULL;
    preview->clip = clip;
    preview->hair = files->avatar->springs;
    if (clip == MARI_NONE)
        preview->take = mari_take_from_own_clip(files->avatar, NULL, MARI_NONE, 30.0f, error);
    bool made = clip == MARI_NONE ? preview->take != NULL
                                  : make_takes(preview, recipe, output, observer, error);
    if (made && (kind == MARI_PREVIEW_TAKE || mari_preview_measure(preview, error))) return preview;
    mari_preview_release(preview);
    return NULL;
}

mari_preview *mari_preview_of_clip(mari_preview_files *files, const mari_recipe *recipe, int clip,
                                   const mari_observer *observer, mari_error *error)
{
    mari_preview_kind kind = clip == MARI_NONE ? MARI_PREVIEW_REST : MARI_PREVIEW_CLIP;
    return make(kind, files, recipe, clip, MARI_OUTPUT_FILE, observer, error);
}

mari_preview *mari_preview_of_draft(mari_preview_files *files, const mari_recipe *recipe, int clip,
                                    mari_error *error)
{
    return make(MARI_PREVIEW_DRAFT, files, recipe, clip, MARI_OUTPUT_FILE, NULL, error);
}

mari_preview *mari_preview_of_take(mari_preview_files *files, const mari_recipe *recipe, int clip,
                                   mari_output output, const mari_observer *observer,
                                   mari_error *error)
{
    return make(MARI_PREVIEW_TAKE, files, recipe, clip, output, observer, error);
}

static const mari_take *find_take(mari_retarget_report *report, void *context,
                                  const mari_motion *motion, int index)
{
    const mari_fitted *fitted = context;
    for (int i = 0; fitted && i < fitted->count; i++) {
        const mari_preview *preview = fitted->previews[i];
        const mari_preview_clip *clip = &preview->files->clips[preview->clip];
        if (clip->motion != motion || clip->index != index) continue;
        *report = preview->report;
        return preview->take;
    }
    return NULL;
}

void mari_preview_lend(mari_job *job, const mari_preview_files *files, const mari_fitted *fitted)
{
    job->inputs = &files->inputs;
    job->find_take = find_take;
    job->finder = (void *)fitted;
}

mari_preview *mari_preview_of_crowd(mari_preview_files *files, const mari_recipe *recipe,
                                    const mari_fitted *fitted, const mari_observer *observer,
                                    mari_error *error)
{
    mari_preview *preview = mari_preview_create(files, MARI_PREVIEW_CROWD, error);
    if (!preview) return NULL;
    mari_job job;
    if (mari_job_begin(&job, recipe, MARI_OUTPUT_BAKE, observer, error)) {
        mari_preview_lend(&job, files, fitted);
        preview->bake = mari_job_make_bake(&job, error);
    }
    mari_job_release(&job);
    if (preview->bake) return preview;
    mari_preview_release(preview);
    return NULL;
}
