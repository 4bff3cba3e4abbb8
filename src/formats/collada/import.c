/* Running assimp on bytes in memory. The only file system that it is given holds that one file. */
#include "formats/collada/import.h"

#include "base/cursor.h"
#include "support/library.h"
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <stdlib.h>

static const char only_file[] = "motion.dae";

typedef struct assimp {
    struct aiPropertyStore *(*create_settings)(void);
    void (*set)(struct aiPropertyStore *, const char *, int);
    void (*release_settings)(struct aiPropertyStore *);
    const struct aiScene *(*import)(const char *, unsigned, struct aiFileIO *,
                                    const struct aiPropertyStore *);
    void (*release_scene)(const struct aiScene *);
    const char *(*last_error)(void);
} assimp;

typedef struct open_file {
    struct aiFile calls;
    mari_cursor cursor;
} open_file;

static mari_cursor *cursor_of(struct aiFile *file)
{
    return &((open_file *)file)->cursor;
}

static size_t read_items(struct aiFile *file, char *out, size_t size, size_t count)
{
    size_t left = size ? mari_cursor_left(cursor_of(file)) / size : 0;
    if (count > left) count = left;
    mari_bytes taken = mari_cursor_take(cursor_of(file), count * size);
    if (taken.size) memcpy(out, taken.data, taken.size);
    return count;
}

static size_t tell(struct aiFile *file)
{
    return cursor_of(file)->offset;
}

static size_t measure(struct aiFile *file)
{
    return cursor_of(file)->bytes.size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    offset += origin == aiOrigin_CUR ? tell(file) : origin == aiOrigin_END ? measure(file) : 0;
    if (offset > measure(file)) return aiReturn_FAILURE;
    cursor_of(file)->offset = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_only_file(struct aiFileIO *system, const char *path, const char *mode)
{
    open_file *file = strcmp(path, only_file) == 0 && mode[0] == 'r' ? malloc(sizeof *file) : NULL;
    if (!file) return NULL;
    *file = (open_file){
        {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek},
        mari_cursor_begin(*(const mari_bytes *)system->UserData)};
    return &file->calls;
}

static void close_file(struct aiFileIO *system, struct aiFile *file)
{
    (void)system;
    free(file);
}

static bool enter(assimp *library, mari_error *error)
{
    const mari_library_function functions[] = {
        {"aiCreatePropertyStore", &library->create_settings},
        {"aiSetImportPropertyInteger", &library->set},
        {"aiReleasePropertyStore", &library->release_settings},
        {"aiImportFileExWithProperties", &library->import},
        {"aiReleaseImport", &library->release_scene},
        {"aiGetErrorString", &library->last_error}};
    if (mari_library_enter(MARI_ASSIMP_FILE, functions, MARI_COUNT_OF(functions), error))
        return true;
    mari_error_prefix(error, "reading COLLADA needs assimp; install it (libassimp5), or export the "
                             "motion as FBX, glTF or BVH");
    return false;
}

bool mari_collada_import(mari_motion *motion, mari_bytes file, collada_traits traits,
                         const mari_load_options *options, mari_error *error)
{
    assimp library = {0};
    if (!enter(&library, error)) return false;
    struct aiPropertyStore *settings = library.create_settings();
    library.set(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    library.set(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    struct aiFileIO system = {open_only_file, close_file, (aiUserData)&file};
    const struct aiScene *scene = library.import(only_file, 0, &system, settings);
    library.release_settings(settings);
    if (!scene) {
        mari_error_set(
            error, MARI_ERROR_CORRUPT,
            "the COLLADA file could not be read (%.300s); export it again, or export it as FBX",
            library.last_error());
    }
    mari_library_leave();
    if (!scene) return false;
    bool done = mari_collada_convert(motion, scene, traits, options, error);
    library.release_scene(scene);
    return done;
}
