/* A layer and its textures on disk. All are written to a hidden folder first, so that a full disk
 * leaves nothing behind, and are then renamed into place. */
#include "formats/usd/layer.h"
#include "support/file.h"

typedef struct saving {
    mari_arena arena;
    const char *staged, *folder;
    mari_error *error;
} saving;

static bool stage(saving *job, const char *name, mari_bytes bytes)
{
    const char *path = mari_path_join(&job->arena, job->staged, name);
    return mari_arena_check(&job->arena, job->error) && mari_file_write(path, bytes, job->error);
}

static bool put_in_place(saving *job, const char *name)
{
    const char *from = mari_path_join(&job->arena, job->staged, name);
    const char *to = mari_path_join(&job->arena, job->folder, name);
    const char *folder = to ? mari_path_folder(&job->arena, to) : NULL;
    return mari_arena_check(&job->arena, job->error) && mari_folder_create(folder, job->error) &&
           mari_folder_commit(from, to, job->error);
}

/* The textures arrive first, so that the layer is never seen without them. */
static bool save_all(saving *job, const char *name, mari_bytes text, const mari_usd_file *images,
                     int count)
{
    bool done = stage(job, name, text);
    for (int i = 0; done && i < count; i++)
        if (images[i].path && !images[i].repeats)
            done = stage(job, images[i].path, images[i].bytes);
    for (int i = 0; done && i < count; i++)
        if (images[i].path && !images[i].repeats) done = put_in_place(job, images[i].path);
    return done && put_in_place(job, name);
}

bool mari_usda_save(const char *path, mari_bytes text, const mari_avatar *avatar,
                    const mari_export_options *options, mari_error *error)
{
    if (mari_path_is_folder(path))
        return mari_fail(error, MARI_ERROR_IO, "%s: is a folder; give a file's name", path);
    saving job = {.arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX), .error = error};
    const mari_usd_file *images = mari_usd_gather_images(&job.arena, avatar, options, NULL);
    job.folder = mari_path_folder(&job.arena, path);
    if (mari_arena_check(&job.arena, error))
        job.staged = mari_folder_stage(&job.arena, path, error);
    bool done =
        job.staged && save_all(&job, mari_path_name(path), text, images, avatar->image_count);
    if (job.staged) mari_folder_remove(job.staged);
    mari_arena_release(&job.arena);
    return done;
}
