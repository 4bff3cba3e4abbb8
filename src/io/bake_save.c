/* What goes into a bake's folder. */
#include "formats/bake/compressed.h"
#include "formats/bake/folder.h"
#include "io/bake_extras.h"
#include "support/file.h"
#include <string.h>

typedef struct saving {
    const mari_bake *bake;
    mari_bake_save_options options;
    mari_shrink_report report;
} saving;

mari_bake_save_options mari_bake_save_defaults(void)
{
    return (mari_bake_save_options){0};
}

static bool put_udim(mari_bake_writer *writer, const mari_bake *bake)
{
    enum { longest_stem = 100 };
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bool usable = bake->name[0] && strlen(bake->name) <= longest_stem;
    const char *stem = mari_path_safe_name(&arena, usable ? bake->name : "avatar");
    bool done = mari_arena_check(&arena, writer->error) && mari_bake_put_udim(writer, bake, stem);
    mari_arena_release(&arena);
    return done;
}

static bool put_data(mari_bake_writer *writer, saving *job)
{
    if (!job->options.compress) return mari_bake_put_data(writer, job->bake);
    return mari_bake_put_packed_arrays(writer, job->bake) &&
           mari_bake_put_packed_pictures(writer, job->bake, &job->report.color_error);
}

static bool put_files(mari_bake_writer *writer, void *context)
{
    saving *job = context;
    writer->threads = job->options.threads;
    return put_data(writer, job) && mari_bake_put_blocks(writer, job->bake) &&
           (job->bake->mode != MARI_BAKE_GEOMETRY || mari_bake_put_glb(writer, job->bake)) &&
           (!job->options.udim || put_udim(writer, job->bake)) &&
           (!job->options.web || mari_bake_put_web(writer, &job->options));
}

bool mari_bake_check_saving(mari_bake_mode mode, const mari_bake_save_options *options,
                            mari_error *error)
{
    if (options->compress && mode == MARI_BAKE_GEOMETRY) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "the geometry mode cannot be compressed; use the bones or the vat mode, "
                         "or leave out the option 'compress'");
    }
    return mari_bake_check_web(mode, options, error);
}

bool mari_bake_save(const mari_bake *bake, const char *folder,
                    const mari_bake_save_options *options, mari_error *error)
{
    saving job = {bake, .options = options ? *options : mari_bake_save_defaults()};
    if (bake->clip_count == 0) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "%s: a bake with no clip cannot be saved; give it at least one clip, "
                         "which can be a single pose",
                         folder);
    }
    if (!mari_bake_check_saving(bake->mode, &job.options, error) ||
        !mari_progress(&job.options.observer, "writing", 0.0f, error))
        return false;
    mari_arena arena = mari_arena_begin(&bake->arena.allocator, SIZE_MAX);
    if (job.options.compress)
        job.bake = mari_bake_round(&job.report, &arena, bake, job.options.threads, error);
    bool done = job.bake && mari_bake_write_folder(&job.report.file_bytes, job.options.storage,
                                                   folder, job.bake, put_files, &job, error);
    if (done && job.options.compress && job.options.report) *job.options.report = job.report;
    mari_arena_release(&arena);
    return done;
}
