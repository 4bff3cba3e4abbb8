/* Saving a recipe, and what it makes. */
#include "studio/recipe_edit.h"

#include "base/buffer.h"
#include "job/output.h"
#include "job/recipe_file.h"
#include "job/shrink_options.h"
#include "support/file.h"
#include "support/storage.h"
#include <string.h>

/* Points `*path` at a copy in `folder`, if it lies in `scratch`. A different file of that name,
 * which another recipe may use, is left alone. */
static bool gather(const char **path, mari_recipe *recipe, const char *folder, const char *scratch,
                   mari_error *error)
{
    mari_arena *arena = &recipe->arena;
    const mari_storage *storage = recipe->storage;
    if (!mari_storage_is_inside(storage, *path, scratch)) return true;
    mari_buffer bytes = {0}, there = {0};
    const char *name = mari_path_name(*path), *copy = mari_path_join(arena, folder, name);
    bool done = mari_storage_read(&bytes, storage, *path, SIZE_MAX, error);
    for (int number = 2; done && copy && mari_storage_has(storage, copy); number++) {
        if (mari_storage_read(&there, storage, copy, bytes.size, NULL) &&
            there.size == bytes.size && memcmp(there.data, bytes.data, bytes.size) == 0)
            break;
        copy = mari_arena_format(arena, "%s/%d/%s", folder, number, name);
    }
    done = done && mari_arena_check(arena, error) &&
           mari_storage_write(storage, copy, mari_buffer_bytes(&bytes), error);
    mari_buffer_release(&bytes);
    mari_buffer_release(&there);
    *path = copy;
    return done;
}

bool mari_recipe_save_whole(const char *path, const mari_recipe *recipe, const char *scratch,
                            mari_error *error)
{
    mari_recipe copy;
    bool done = mari_recipe_copy(&copy, recipe, error);
    mari_arena *arena = &copy.arena;
    int stem_length = (int)(strlen(path) - strlen(mari_path_extension(path)));
    const char *folder = mari_arena_format(arena, "%.*s-files", stem_length, path);
    done = done && mari_arena_check(arena, error);
    for (int i = 0; done && i < copy.input_count; i++) {
        if (mari_storage_same(copy.storage, path, copy.inputs[i]))
            done = mari_fail(error, MARI_ERROR_IO, "%s: the recipe would replace this input", path);
        done = done && gather(&copy.inputs[i], &copy, folder, scratch, error);
    }
    for (int i = 0; done && i < copy.entry_count; i++) {
        const char *input = copy.entries[i].input;
        done = !input || (gather(&input, &copy, folder, scratch, error) &&
                          mari_recipe_set_input(&copy, &copy.entries[i], input, error));
    }
    done = done && mari_recipe_save(path, &copy, error);
    mari_recipe_release(&copy);
    return done;
}

static bool write_output(mari_job *job, mari_error *error)
{
    bool done = mari_job_write(job, error);
    mari_buffer text = {0};
    if (done) mari_job_missed_limits(&text, job);
    if (done && job->compression.file_bytes) mari_shrink_summary(&text, &job->compression, NULL);
    mari_warn_of_lines(&job->observer, &text);
    return done;
}

bool mari_recipe_export(const char *path, mari_output output, const mari_recipe *recipe,
                        const mari_preview_files *files, const mari_fitted *fitted,
                        const mari_observer *observer, mari_error *error)
{
    mari_recipe copy;
    mari_job job = {0};
    bool done = mari_recipe_copy(&copy, recipe, error) &&
                mari_recipe_set(&copy, "output", path, NULL, error) &&
                mari_job_begin(&job, &copy, output, observer, error);
    if (files) mari_preview_lend(&job, files, fitted);
    done = done && write_output(&job, error);
    mari_job_release(&job);
    mari_recipe_release(&copy);
    return done;
}
