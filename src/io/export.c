/* Exporting through the table of formats, with the checks that they all share. */
#include "anim/humanoid.h"
#include "asset/take.h"
#include "base/buffer.h"
#include "body/t_pose.h"
#include "io/formats.h"
#include "math/geometry.h"
#include <assert.h>

mari_export_options mari_export_defaults(void)
{
    return (mari_export_options){.content = MARI_EXPORT_SKINNED};
}

bool mari_export_format_of(mari_export_format *format, const char *path, mari_error *error)
{
    const mari_format *row = mari_format_of_path(path, MARI_FORMAT_EXPORT);
    if (row) *format = row->export_format;
    return row || mari_fail(error, MARI_ERROR_INVALID,
                            "%s: the name does not say which format to write; end it with %s", path,
                            mari_format_extensions(MARI_FORMAT_EXPORT, 0).text);
}

static bool check_options(const mari_format *row, const mari_export_options *options,
                          int take_count, mari_error *error)
{
    static const char *const contents[] = {"a skinned mesh", "animation alone", "a vertex cache"};
    assert(options->content <= MARI_EXPORT_VERTEX_CACHE);
    if (!(options->key_tolerance >= 0.0f) || !isfinite(options->key_tolerance))
        return mari_fail(error, MARI_ERROR_INVALID, "the key tolerance must be 0 or more");
    if (options->content != MARI_EXPORT_SKINNED && take_count == 0) {
        return mari_fail(error, MARI_ERROR_INVALID, "%s needs at least one clip",
                         contents[options->content]);
    }
    if (row->holds & 1 << options->content) return true;
    return mari_fail(error, MARI_ERROR_UNSUPPORTED, "a %s file cannot hold %s; write %s",
                     row->extension, contents[options->content],
                     mari_format_extensions(MARI_FORMAT_EXPORT, 1 << options->content).text);
}

static bool is_finite_frame(const mari_take *take, int frame)
{
    bool finite = mari_transform_is_finite(mari_take_root(take, frame));
    for (int joint = 0; joint < take->avatar->skeleton->joint_count; joint++)
        finite &= mari_transform_is_finite(mari_take_locals(take, frame)[joint]);
    for (int morph = 0; morph < take->avatar->morph_count; morph++)
        finite &= isfinite(mari_take_morphs(take, frame)[morph]) != 0;
    return finite;
}

static bool check_take(const mari_take *take, const mari_avatar *avatar,
                       const mari_export_options *options, mari_error *error)
{
    if (take->avatar != avatar) {
        return mari_fail(error, MARI_ERROR_INVALID, "clip \"%s\" was made for another avatar",
                         take->name);
    }
    if (take->cloth.vertex_count && options->content != MARI_EXPORT_VERTEX_CACHE) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "clip \"%s\" has simulated cloth, which bones cannot hold; write a vertex "
                         "cache (the option 'content'), bake with the option 'mode' set to vat, or "
                         "turn cloth off",
                         take->name);
    }
    for (int frame = 0; frame < take->frame_count; frame++) {
        if (is_finite_frame(take, frame)) continue;
        return mari_fail(error, MARI_ERROR_INVALID,
                         "frame %d of clip \"%s\" holds numbers too large to write; check the "
                         "scale of the motion and of the avatar",
                         frame, take->name);
    }
    return true;
}

static void warn_of_unused_options(const mari_format *row, const mari_export_options *options)
{
    bool cache = options->content == MARI_EXPORT_VERTEX_CACHE;
    if (options->key_tolerance > 0.0f && (cache || !(row->holds & MARI_HOLDS_SPARSE_KEYS))) {
        mari_warn(&options->observer, "the key tolerance is not used: a %s holds every frame",
                  cache ? "vertex cache" : row->extension);
    }
    if (options->dual_quaternion && !cache) {
        mari_warn(&options->observer, "dual quaternion skinning is not used: only a vertex cache "
                                      "holds it, since a player skins the rest in its own way");
    }
}

/* A plain glTF may rest in any pose. The writer gets a copy that rests in a T-pose; its skins need
 * no change, as they keep their own bind matrices. */
static bool write_in_t_pose(mari_buffer *out, const mari_format *row, const mari_avatar *avatar,
                            const mari_take *const *takes, int take_count,
                            const mari_export_options *options, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX);
    mari_avatar posed = *avatar;
    mari_skeleton skeleton = *avatar->skeleton;
    posed.skeleton = &skeleton;
    skeleton.rest = MARI_NEW(&arena, mari_transform, skeleton.joint_count);
    skeleton.rest_model = MARI_NEW(&arena, mari_mat34, skeleton.joint_count);
    mari_take *copies = MARI_NEW(&arena, mari_take, take_count);
    const mari_take **moved = MARI_NEW(&arena, const mari_take *, take_count);
    bool done = mari_arena_check(&arena, error);
    if (done) {
        mari_avatar_t_pose(skeleton.rest, skeleton.rest_model, avatar);
        mari_skeleton_to_model(skeleton.rest_model, &skeleton, skeleton.rest);
        for (int i = 0; i < take_count; i++) {
            copies[i] = *takes[i];
            copies[i].avatar = &posed;
            moved[i] = &copies[i];
        }
        done = row->write(out, &posed, moved, take_count, options, error);
    }
    mari_arena_release(&arena);
    return done;
}

bool mari_export_to_bytes(mari_buffer *bytes, mari_export_format format, const mari_avatar *avatar,
                          const mari_take *const *takes, int take_count,
                          const mari_export_options *options, mari_error *error)
{
    mari_export_options chosen = options ? *options : mari_export_defaults();
    const mari_format *row = mari_format_of_export(format);
    mari_buffer_release(bytes);
    if (!row) return mari_fail(error, MARI_ERROR_INVALID, "there is no format %d", (int)format);
    if (!check_options(row, &chosen, take_count, error)) return false;
    for (int i = 0; i < take_count; i++)
        if (!check_take(takes[i], avatar, &chosen, error)) return false;
    warn_of_unused_options(row, &chosen);
    bool repose = row->holds & MARI_HOLDS_ONLY_T_POSE && avatar->format == MARI_AVATAR_GLTF &&
                  mari_humanoid_is_complete(&avatar->humanoid);
    bool done = repose ? write_in_t_pose(bytes, row, avatar, takes, take_count, &chosen, error)
                       : row->write(bytes, avatar, takes, take_count, &chosen, error);
    if (!done) mari_buffer_release(bytes);
    return done;
}

bool mari_export(const char *path, const mari_avatar *avatar, const mari_take *const *takes,
                 int take_count, const mari_export_options *options, mari_error *error)
{
    mari_export_format format;
    if (!mari_export_format_of(&format, path, error)) return false;
    mari_export_options chosen = options ? *options : mari_export_defaults();
    mari_buffer bytes = {0};
    bool done = mari_export_to_bytes(&bytes, format, avatar, takes, take_count, &chosen, error);
    if (!done) mari_error_prefix(error, "%s", path);
    mari_bytes file = mari_buffer_bytes(&bytes);
    const mari_format *row = mari_format_of_export(format);
    done = done && (row->save ? row->save(path, file, avatar, &chosen, error)
                              : mari_storage_write(chosen.storage, path, file, error));
    mari_buffer_release(&bytes);
    return done;
}
