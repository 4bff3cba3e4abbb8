/* Storing a layer and its textures. On the file system all are written to a hidden folder first, so
 * that a full disk leaves nothing behind, and are then renamed into place. */
#include "formats/usd/layer.h"
#include "support/file.h"
#include "support/storage.h"

typedef struct saving {
    mari_arena arena;
    const mari_storage *storage;
    const char *staged, *folder; /* the first is NULL where files go straight to their place */
    mari_error *error;
} saving;

static bool stage(saving *job, const char *name, mari_bytes bytes)
{
    const char *path = mari_path_join(&job->arena, job->staged ? job->staged : job->folder, name);
    return mari_arena_check(&job->arena, job->error) &&
           mari_storage_write(job->storage, path, bytes, job->error);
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
    bool done = true;
    for (int i = 0; done && i < count; i++)
        if (images[i].path && !images[i].repeats)
            done = stage(job, images[i].path, images[i].bytes);
    done = done && stage(job, name, text);
    if (!job->staged) return done;
    for (int i = 0; done && i < count; i++)
        if (images[i].path && !images[i].repeats) done = put_in_place(job, images[i].path);
    return done && put_in_place(job, name);
}

bool mari_usda_save(const char *path, mari_bytes text, const mari_avatar *avatar,
                    const mari_export_options *options, mari_error *error)
{
    if (mari_storage_has_folder(options->storage, path))
        return mari_fail(error, MARI_ERROR_IO, "%s: this is a folder; give the name of a file",
                         path);
    saving job = {.arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX),
                  .storage = options->storage,
                  .error = error};
    const mari_usd_file *images = mari_usd_gather_images(&job.arena, avatar, options, NULL);
    job.folder = mari_path_folder(&job.arena, path);
    bool done = mari_arena_check(&job.arena, error);
    if (done && mari_storage_is_files(job.storage)) {
        job.staged = mari_folder_stage(&job.arena, path, error);
        done = job.staged != NULL;
    }
    done = done && save_all(&job, mari_path_name(path), text, images, avatar->image_count);
    if (job.staged) mari_folder_remove(job.staged);
    mari_arena_release(&job.arena);
    return done;
}
