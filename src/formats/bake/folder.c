#include "formats/bake/folder.h"

#include "base/buffer.h"
#include "formats/bake/manifest.h"
#include "support/file.h"
#include "support/storage.h"
#include <string.h>

typedef struct folder_access {
    mari_arena arena;
    const char *path;
    const mari_storage *storage;
} folder_access;

static bool get_file(mari_buffer *bytes, void *context, const char *name, size_t limit,
                     mari_error *error)
{
    folder_access *folder = context;
    const char *path = mari_path_join(&folder->arena, folder->path, name);
    if (!path) return mari_arena_fail(&folder->arena, error);
    if (!mari_storage_has(folder->storage, path)) {
        return mari_fail(error, MARI_ERROR_IO,
                         "%s is missing; give a complete folder that 'marionette bake' wrote",
                         name);
    }
    if (!mari_storage_is_inside(folder->storage, path, folder->path)) {
        return mari_fail(error, MARI_ERROR_IO,
                         "%s is a link that leads out of the folder; put the file itself there",
                         name);
    }
    return mari_storage_read(bytes, folder->storage, path, limit, error);
}

static bool put_file(void *context, const char *name, mari_bytes bytes, mari_error *error)
{
    folder_access *folder = context;
    const char *path = mari_path_join(&folder->arena, folder->path, name);
    return mari_arena_check(&folder->arena, error) &&
           mari_storage_write(folder->storage, path, bytes, error);
}

mari_bake *mari_bake_load(const char *folder, const mari_load_options *options, mari_error *error)
{
    mari_load_options chosen = options ? *options : mari_load_defaults();
    folder_access access = {mari_arena_begin(NULL, SIZE_MAX), folder, chosen.storage};
    mari_bake *bake = mari_bake_read((mari_bake_source){get_file, &access}, &chosen, error);
    mari_arena_release(&access.arena);
    if (!bake) mari_error_prefix(error, "%s", folder);
    return bake;
}

/* NULL when the folder has none of ours. */
static json_t *earlier_manifest(folder_access *folder)
{
    mari_buffer text = {0};
    size_t limit = mari_load_defaults().limits.file_bytes;
    bool found = get_file(&text, folder, MARI_MANIFEST_NAME, limit, NULL);
    json_t *manifest = found ? mari_json_parse(mari_buffer_bytes(&text), NULL) : NULL;
    mari_buffer_release(&text);
    if (mari_manifest_is_ours(manifest)) return manifest;
    json_decref(manifest);
    return NULL;
}

/* Whether the manifest lists `name`: as a file, or as a folder with files of the bake in it. */
static bool is_listed(const json_t *manifest, const char *name, bool as_folder)
{
    const json_t *files = json_object_get(manifest, "files");
    size_t length = strlen(name);
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *listed = json_string_value(json_array_get(files, i));
        if (!listed || strncmp(listed, name, length) != 0) continue;
        if (listed[length] == (as_folder ? '/' : '\0')) return true;
    }
    return manifest && !as_folder && strcmp(name, MARI_MANIFEST_NAME) == 0;
}

/* `below` is empty for the folder itself, or else a subfolder's name and a slash. */
static bool holds_only_bake(folder_access *folder, const json_t *manifest, const char *below,
                            mari_error *error)
{
    const char *path = mari_path_join(&folder->arena, folder->path, below);
    char **paths;
    int count;
    if (!path) return mari_arena_fail(&folder->arena, error);
    if (!mari_folder_list_all(&paths, &count, &folder->arena, path, error)) return false;
    for (int i = 0; i < count; i++) {
        const char *own = mari_path_name(paths[i]);
        if (strcmp(own, ".DS_Store") == 0 || strcmp(own, "Thumbs.db") == 0) continue;
        const char *name = mari_arena_format(&folder->arena, "%s%s", below, own);
        const char *deeper = mari_arena_format(&folder->arena, "%s%s/", below, own);
        if (!name || !deeper) return mari_arena_fail(&folder->arena, error);
        bool is_folder = mari_path_is_folder(paths[i]);
        if (!is_listed(manifest, name, is_folder) || (is_folder && below[0])) {
            return mari_fail(error, MARI_ERROR_IO,
                             "%s: this folder holds '%s', which is not part of a bake and would be "
                             "lost; move it, or choose another folder",
                             folder->path, name);
        }
        if (is_folder && !holds_only_bake(folder, manifest, deeper, error)) return false;
    }
    return true;
}

bool mari_bake_may_replace(const mari_storage *storage, const char *folder, mari_error *error)
{
    mari_path_kind kind = mari_storage_find(storage, folder);
    if (kind == MARI_PATH_FILE) {
        return mari_fail(error, MARI_ERROR_IO,
                         "%s: this is a file, but a bake is a folder; choose another name", folder);
    }
    /* Only on the file system is the whole folder swapped out. */
    if (kind == MARI_PATH_MISSING || !mari_storage_is_files(storage)) return true;
    folder_access access = {mari_arena_begin(NULL, SIZE_MAX), folder, NULL};
    json_t *manifest = earlier_manifest(&access);
    bool free_to_go = holds_only_bake(&access, manifest, "", error);
    json_decref(manifest);
    mari_arena_release(&access.arena);
    return free_to_go;
}

bool mari_bake_write_folder(size_t *byte_count, const mari_storage *storage, const char *folder,
                            const mari_bake *bake,
                            bool (*fill)(mari_bake_writer *writer, void *context), void *context,
                            mari_error *error)
{
    if (!mari_bake_may_replace(storage, folder, error)) return false;
    bool swaps = mari_storage_is_files(storage);
    folder_access target = {mari_arena_begin(NULL, SIZE_MAX), folder, storage};
    if (swaps) target.path = mari_folder_stage(&target.arena, folder, error);
    mari_bake_writer writer = {.put = put_file, .context = &target, .error = error};
    bool done = target.path && mari_bake_finish(&writer, bake, fill(&writer, context));
    *byte_count = writer.byte_count;
    if (swaps && target.path) {
        /* Writing takes a while, in which someone may have put a file there: look again. */
        done = done && mari_bake_may_replace(storage, folder, error) &&
               mari_folder_commit(target.path, folder, error);
        if (!done) mari_folder_remove(target.path);
    }
    mari_arena_release(&target.arena);
    return done;
}
