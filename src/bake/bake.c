/* An avatar and its takes to a bake, stage by stage. */
#include "bake/baker.h"

#include "anim/events.h"
#include "base/number.h"
#include "math/geometry.h"
#include <assert.h>

/* More would not fit one vertex buffer on common GPUs. */
static const double most_span_bytes = 1e9;

mari_bake_options mari_bake_defaults(void)
{
    return (mari_bake_options){.mode = MARI_BAKE_BONES,
                               .texture_size = MARI_BAKE_PAGE_SIDE,
                               .texture_budget = 64000000,
                               .level_count = MARI_BAKE_MAX_LEVELS,
                               .measure = true};
}

static bool check_request(const mari_bake_options *options, const mari_take *const *takes,
                          int take_count, mari_error *error)
{
    if (options->texture_size < 1) {
        return mari_fail(error, MARI_ERROR_INVALID, "the texture size must be at least 1");
    }
    if (options->level_count < 1 || options->level_count > MARI_BAKE_MAX_LEVELS) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "a bake must have 1 to %d levels of detail, not %d", MARI_BAKE_MAX_LEVELS,
                         options->level_count);
    }
    if (take_count == 0 && options->mode != MARI_BAKE_BONES) {
        return mari_fail(error, MARI_ERROR_INVALID, "the %s mode needs at least one clip",
                         mari_bake_mode_names[options->mode]);
    }
    if (options->block_textures && !mari_block_image_check(error)) return false;
    int64_t frames = 0;
    for (int i = 0; i < take_count; i++) {
        frames += takes[i]->frame_count;
        if (takes[i]->cloth.vertex_count == 0 || options->mode != MARI_BAKE_BONES) continue;
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "clip '%s' has simulated cloth, which the bones mode cannot store; use "
                         "the vat mode, or turn cloth off",
                         takes[i]->name);
    }
    if (frames <= MARI_BAKE_MAX_FRAMES) return true;
    return mari_fail(error, MARI_ERROR_LIMIT, "a bake holds at most %d frames; bake fewer clips",
                     MARI_BAKE_MAX_FRAMES);
}

static void add_clip(mari_bake *bake, mari_bake_clip *clip, const mari_take *take, const char *name)
{
    *clip = (mari_bake_clip){
        .name = mari_arena_string(&bake->arena, name),
        .first_frame = bake->frame_count,
        .frame_count = take->frame_count,
        .frame_rate = take->frame_rate,
        .loops = take->loops,
        .first_span = bake->span_count,
        .event_count = take->event_count,
        .events = mari_events_sorted_copy(&bake->arena, take->events, take->event_count, INFINITY)};
    bake->frame_count += clip->frame_count;
    if (bake->mode == MARI_BAKE_GEOMETRY) bake->span_count += mari_bake_clip_span_count(clip);
}

static bool add_labels(mari_baker *baker)
{
    mari_bake *bake = baker->bake;
    const mari_licence *licence = &baker->avatar->licence;
    bake->name = mari_arena_string(&bake->arena, licence->name ? licence->name : "");
    const char *credit = mari_licence_credit(&baker->scratch, licence);
    bake->clips = MARI_NEW(&bake->arena, mari_bake_clip, bake->clip_count);
    const char **names = mari_take_unique_names(&baker->scratch, baker->takes, bake->clip_count);
    if (!mari_baker_check(baker)) return false;
    bake->credit = mari_arena_string(&bake->arena, credit);
    for (int i = 0; i < bake->clip_count; i++) {
        add_clip(bake, &bake->clips[i], baker->takes[i], names[i]);
    }
    return mari_baker_check(baker);
}

/* Before any long work, so that a refusal comes at once. */
static bool check_size(mari_baker *baker)
{
    const mari_bake *bake = baker->bake;
    int vertices = 0;
    for (int i = 0; i < baker->avatar->mesh_count; i++) {
        const mari_mesh *mesh = &baker->avatar->meshes[i];
        if (mari_baker_shows(mesh)) vertices += mesh->vertex_count;
    }
    if (vertices == 0) {
        return mari_fail(baker->error, MARI_ERROR_INVALID,
                         "the model has no visible triangles to bake; give one with a mesh");
    }
    double pages = (double)vertices * bake->frame_count / MARI_BAKE_PAGE_SIDE / MARI_BAKE_PAGE_SIDE;
    if (bake->mode == MARI_BAKE_VAT && pages > MARI_BAKE_MAX_PAGES) {
        return mari_fail(baker->error, MARI_ERROR_LIMIT,
                         "%d frames of %d vertices need %s texture pages, but GPUs guarantee only "
                         "%d; use the bones mode, or fewer frames",
                         bake->frame_count, vertices, mari_number_fixed(ceil(pages), 0).text,
                         MARI_BAKE_MAX_PAGES);
    }
    double span_bytes = (double)vertices * bake->span_count * sizeof(mari_bake_span_vertex);
    if (span_bytes > most_span_bytes) {
        return mari_fail(baker->error, MARI_ERROR_LIMIT,
                         "%d frames of %d vertices need %s GB of vertex buffer, but the geometry "
                         "mode holds at most 1 GB; use the bones mode, or fewer frames",
                         bake->frame_count, vertices, mari_number_fixed(span_bytes / 1e9, 1).text);
    }
    double used =
        bake->mode == MARI_BAKE_VAT ? pages / MARI_BAKE_MAX_PAGES : span_bytes / most_span_bytes;
    baker->spare_vertices =
        used > 0.0 ? (int)fmin(vertices / used - vertices, INT32_MAX) : INT32_MAX;
    return true;
}

static bool run_stages(mari_baker *baker)
{
    if (!add_labels(baker) || !check_size(baker)) return false;
    baker->deformer = mari_deformer_create(baker->avatar, baker->options.dual_quaternion,
                                           baker->workers->count, baker->error);
    return baker->deformer && mari_baker_add_materials(baker) && mari_baker_add_pictures(baker) &&
           mari_baker_add_triangles(baker) && mari_baker_add_vertices(baker) &&
           (baker->bake->mode != MARI_BAKE_BONES || mari_baker_add_rig(baker)) &&
           mari_baker_add_frames(baker);
}

mari_bake *mari_bake_create(const mari_avatar *avatar, const mari_take *const *takes,
                            int take_count, const mari_bake_options *options, mari_error *error)
{
    const mari_allocator *allocator = &avatar->arena.allocator;
    mari_baker baker = {.avatar = avatar,
                        .takes = takes,
                        .options = options ? *options : mari_bake_defaults(),
                        .scratch = mari_arena_begin(allocator, SIZE_MAX),
                        .error = error};
    assert(take_count >= 0 && baker.options.mode <= MARI_BAKE_GEOMETRY);
    for (int i = 0; i < take_count; i++) assert(takes[i]->avatar == avatar);
    if (!check_request(&baker.options, takes, take_count, error)) return NULL;

    baker.bake = mari_bake_begin(allocator, SIZE_MAX, error);
    if (!baker.bake) return NULL;
    baker.bake->mode = baker.options.mode;
    baker.bake->clip_count = take_count;
    mari_threads threads = baker.options.threads;
    if (threads.count < 1) threads.count = baker.options.thread_count;
    mari_workers workers = mari_workers_begin(threads);
    baker.workers = &workers;
    bool done = run_stages(&baker);
    mari_workers_end(&workers);
    mari_deformer_destroy(baker.deformer);
    mari_arena_release(&baker.scratch);
    if (done) return baker.bake;
    mari_bake_destroy(baker.bake);
    return NULL;
}
