/* From a path or bytes, through the right reader, to an avatar or motion with its bones mapped. */
#include "asset/avatar.h"
#include "asset/shape_names.h"
#include "base/buffer.h"
#include "base/text.h"
#include "io/formats.h"
#include "retarget/map/mapping.h"
#include "support/charset.h"
#include "support/file.h"
#include "support/storage.h"
#include "support/stored.h"
#include "support/title.h"
#include "support/unicode.h"

static void explain_unknown(mari_bytes bytes, mari_format_use wanted, mari_error *error)
{
    static const struct {
        const char *start, *advice;
    } lookalikes[] = {
        {"PK\x03\x04", "it is a ZIP archive or a VRoid project; unpack the archive, or export a "
                       "VRM from VRoid Studio"},
        {"version https://git-lfs", "it is a Git LFS pointer; run 'git lfs pull'"},
        {"BLENDER", "it is a Blender project; export glTF or FBX from it"},
        {"<!DOCTYPE html",
         "it is a web page, not the file that the page links to; download the file itself"},
    };
    const char *advice = bytes.size ? "export it in one of those formats" : "it is empty";
    if (mari_charset_is_utf16(bytes)) {
        advice = "it is UTF-16 text; save it as UTF-8";
    } else if (mari_stored_recognise(bytes)) {
        advice = "it is a different kind of JSON file; give a recipe with the option 'recipe', and "
                 "a job file to 'marionette batch'";
    }
    for (int i = 0; i < MARI_COUNT_OF(lookalikes); i++) {
        if (mari_bytes_start_with(bytes, lookalikes[i].start)) {
            advice = lookalikes[i].advice;
        }
    }
    const mari_format *format = mari_format_of_bytes(bytes);
    if (format && format->uses & (MARI_FORMAT_PACKAGE | MARI_FORMAT_PACKED_CLIP)) {
        mari_error_set(error, MARI_ERROR_UNSUPPORTED,
                       "it is a %s, which only the runtime library plays; give the files that it "
                       "was made from",
                       format->name);
    } else if (format && wanted == MARI_FORMAT_AVATAR) {
        mari_error_set(error, MARI_ERROR_UNSUPPORTED,
                       "%s can be read as a motion, but not as an avatar. The avatar (%s) must "
                       "come first. Are the arguments swapped?",
                       format->name, mari_format_names((int)wanted).text);
    } else {
        mari_error_set(error, MARI_ERROR_UNSUPPORTED,
                       "this is not a file of a supported format (%s): %s",
                       mari_format_names((int)wanted).text, advice);
    }
}

/* Works out what a VRM would have stated. */
static bool complete_avatar(mari_avatar *avatar, const mari_load_options *options,
                            mari_error *error)
{
    if (avatar->humanoid.joints[MARI_BONE_HIPS] == MARI_NONE &&
        !mari_map_bones(&avatar->humanoid, NULL, avatar->skeleton, NULL, &options->allocator,
                        error))
        return false;
    if (!mari_avatar_guess_expressions(avatar, error)) return false;
    if (avatar->format == MARI_AVATAR_OTHER) mari_avatar_guess_gaze(avatar);
    return true;
}

mari_avatar *mari_avatar_from_bytes(mari_bytes bytes, const mari_load_options *options,
                                    mari_error *error)
{
    mari_load_options chosen = options ? *options : mari_load_defaults();
    const mari_format *format = mari_format_of_bytes(bytes);
    if (!format || !format->read_avatar) {
        explain_unknown(bytes, MARI_FORMAT_AVATAR, error);
        return NULL;
    }
    mari_avatar *avatar = format->read_avatar(bytes, &chosen, error);
    if (!avatar || complete_avatar(avatar, &chosen, error)) return avatar;
    mari_avatar_destroy(avatar);
    return NULL;
}

/* For a format that holds no clips: the avatar's skeleton, at rest. */
static bool read_still(mari_motion *motion, mari_bytes file, mari_arena *scratch,
                       const mari_load_options *options, mari_error *error)
{
    (void)scratch;
    mari_avatar *avatar = mari_format_of_bytes(file)->read_avatar(file, options, error);
    if (!avatar) return false;
    motion->format = MARI_MOTION_GLTF;
    motion->humanoid = avatar->humanoid;
    motion->skeleton = avatar->skeleton;
    avatar->skeleton = NULL;
    mari_avatar_destroy(avatar);
    return true;
}

mari_motion *mari_motion_from_bytes(mari_bytes bytes, const mari_load_options *options,
                                    mari_error *error)
{
    mari_load_options chosen = options ? *options : mari_load_defaults();
    const mari_format *format = mari_format_of_bytes(bytes);
    if (!format || !(format->read_motion || format->read_avatar)) {
        explain_unknown(bytes, MARI_FORMAT_MOTION, error);
        return NULL;
    }
    mari_motion *motion = format->read_motion
                              ? format->read_motion(bytes, &chosen, error)
                              : mari_motion_read_with(read_still, bytes, &chosen, error);
    if (!motion) return NULL;
    if (motion->humanoid.joints[MARI_BONE_HIPS] != MARI_NONE) {
        if (!motion->mapped_by) motion->mapped_by = "the file's own map";
    } else if (!mari_map_bones(&motion->humanoid, &motion->mapped_by, motion->skeleton, motion,
                               &chosen.allocator, error)) {
        mari_motion_destroy(motion);
        return NULL;
    }
    if (mari_map_clips(motion, &chosen.observer, error)) return motion;
    mari_motion_destroy(motion);
    return NULL;
}

/* A file being loaded: its bytes, and options that know where it lies. */
typedef struct open_file {
    const char *path;
    mari_buffer bytes;
    mari_load_options options;
    mari_relay relay;
} open_file;

static bool read_from_folder(mari_buffer *bytes, mari_arena *arena, const open_file *file,
                             const char *name, mari_error *error)
{
    const char *folder = mari_path_folder(arena, file->path);
    const char *path = folder ? mari_path_resolve(arena, folder, name) : NULL;
    if (path) path = mari_storage_spelling(arena, file->options.storage, path);
    if (path) path = mari_storage_any_case(arena, file->options.storage, path);
    if (!mari_arena_check(arena, error)) return false;
    const mari_storage *storage = file->options.storage;
    if (!file->options.allow_outside_files && mari_storage_has(storage, path) &&
        !mari_storage_is_inside(storage, path, folder)) {
        return mari_fail(error, MARI_ERROR_LIMIT,
                         "'%s' is outside the file's folder; move it into that folder, or allow it "
                         "with the option 'allow-outside-files'",
                         name);
    }
    return mari_storage_read(bytes, storage, path, file->options.limits.file_bytes, error);
}

static bool read_beside(mari_buffer *bytes, void *context, const char *name, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bool done = read_from_folder(bytes, &arena, context, name, error);
    mari_arena_release(&arena);
    return done;
}

static bool open_path(open_file *file, const char *path, const mari_load_options *options,
                      mari_error *error)
{
    *file = (open_file){.path = path, .options = options ? *options : mari_load_defaults()};
    file->relay = (mari_relay){options ? &options->observer : NULL, path};
    file->options.observer = mari_relay_observer(&file->relay);
    if (!file->options.read_resource) {
        file->options.read_resource = read_beside;
        file->options.resource_context = file;
    }
    return mari_storage_read(&file->bytes, file->options.storage, path,
                             file->options.limits.file_bytes, error);
}

static void close_path(open_file *file, bool loaded, mari_error *error)
{
    if (!loaded) mari_error_prefix(error, "%s", file->path);
    mari_buffer_release(&file->bytes);
}

mari_avatar *mari_avatar_load(const char *path, const mari_load_options *options, mari_error *error)
{
    open_file file;
    if (!open_path(&file, path, options, error)) return NULL;
    mari_avatar *avatar =
        mari_avatar_from_bytes(mari_buffer_bytes(&file.bytes), &file.options, error);
    close_path(&file, avatar, error);
    return avatar;
}

/* What exporters call a clip when nobody has named it. */
static bool says_nothing(const char *name)
{
    static const char *const defaults[] = {
        "",      "take 001", "take001", "animation", "unreal take",
        "scene", "action",   "clip",    "animstack", "default"};
    for (int i = 0; i < MARI_COUNT_OF(defaults); i++) {
        if (mari_text_same(name, defaults[i])) return true;
    }
    return mari_text_contains(name, "mixamo.com");
}

static bool name_clips(mari_motion *motion, const open_file *file, mari_error *error)
{
    const char *title = NULL;
    int moving = 0;
    for (int i = 0; i < motion->clip_count; i++)
        moving += mari_motion_clip_moves(&motion->clips[i]);
    for (int i = 0; i < motion->clip_count; i++) {
        mari_motion_clip *clip = &motion->clips[i];
        bool alone = motion->clip_count == 1 || (moving == 1 && mari_motion_clip_moves(clip));
        clip->name = mari_text_composed(&motion->arena, clip->name);
        if (!clip->name) break;
        if (*clip->name && !(alone && says_nothing(clip->name))) continue;
        if (!title)
            title = mari_title_of_path(&motion->arena, file->path, file->options.encoding,
                                       &file->options.observer, error);
        if (!title) return false;
        clip->name = alone ? title : mari_arena_format(&motion->arena, "%s_%d", title, i + 1);
    }
    return mari_arena_check(&motion->arena, error);
}

mari_motion *mari_motion_load(const char *path, const mari_load_options *options, mari_error *error)
{
    open_file file;
    if (!open_path(&file, path, options, error)) return NULL;
    mari_motion *motion =
        mari_motion_from_bytes(mari_buffer_bytes(&file.bytes), &file.options, error);
    if (motion && !name_clips(motion, &file, error)) {
        mari_motion_destroy(motion);
        motion = NULL;
    }
    close_path(&file, motion, error);
    return motion;
}
