/* Exporting through the table of formats, with the checks that they all share. */
#include "io/export.h"

#include "anim/humanoid.h"
#include "asset/names.h"
#include "asset/take.h"
#include "asset/takes.h"
#include "base/buffer.h"
#include "base/text.h"
#include "body/t_pose.h"
#include "formats/gltf/write.h"
#include "io/losses.h"
#include "io/targets.h"
#include "math/geometry.h"
#include "retarget/passes/secondary.h"
#include "shrink/shrink.h"
#include "support/file.h"
#include "support/image.h"
#include <assert.h>
#include <string.h>

mari_export_options mari_export_defaults(void)
{
    return (mari_export_options){.content = MARI_EXPORT_SKINNED};
}

bool mari_export_format_of(mari_export_format *format, const char *path, mari_error *error)
{
    const mari_format *row = mari_format_of_path(path, MARI_FORMAT_EXPORT);
    if (row) *format = row->export_format;
    return row || mari_fail(error, MARI_ERROR_INVALID,
                            "%s: the file name does not say which format to write; end it with %s",
                            path, mari_format_extensions(MARI_FORMAT_EXPORT, 0).text);
}

static bool check_compression(const mari_format *row, const mari_export_options *options,
                              mari_error *error)
{
    const mari_target *target = &mari_targets[options->target];
    if (!options->shrink.compress) return true;
    if (!target->reads_compressed) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "%s cannot import compressed files by default; leave out the option "
                         "'compress', and make the file smaller with the option 'texture-size'",
                         target->label);
    }
    if (!(row->holds & MARI_HOLDS_COMPRESSED)) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "a %s file cannot be compressed; write %s, or leave out the option "
                         "'compress'",
                         row->extension,
                         mari_format_extensions(MARI_FORMAT_EXPORT, MARI_HOLDS_COMPRESSED).text);
    }
    return options->content != MARI_EXPORT_VERTEX_CACHE ||
           mari_fail(error, MARI_ERROR_UNSUPPORTED,
                     "a vertex cache cannot be compressed; bake with the option 'mode' set to "
                     "vat, or leave out the option 'compress'");
}

bool mari_export_check(const mari_format *row, const mari_export_options *options, int take_count,
                       bool has_cloth, mari_error *error)
{
    static const char *const contents[] = {"a skinned mesh", "animation without a mesh",
                                           "a vertex cache", "face animation alone"};
    assert(options->content <= MARI_EXPORT_FACE);
    if (!mari_target_check(options->target, row, error) || !check_compression(row, options, error))
        return false;
    if (!(options->key_tolerance >= 0.0f) || !isfinite(options->key_tolerance))
        return mari_fail(error, MARI_ERROR_INVALID, "the key tolerance must be 0 or more");
    if (options->content != MARI_EXPORT_SKINNED && take_count == 0) {
        return mari_fail(error, MARI_ERROR_INVALID, "%s needs at least one clip",
                         contents[options->content]);
    }
    if (take_count > 1 && row->holds & MARI_HOLDS_ONE_CLIP) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "a %s file holds only one clip, but there are %d; choose one with the "
                         "option 'clip', or write a .glb or an .fbx",
                         row->name, take_count);
    }
    if (has_cloth && options->content != MARI_EXPORT_VERTEX_CACHE) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "a clip has simulated cloth, which cannot be stored as bone animation; "
                         "write a vertex cache (an .abc file, or with the option 'content'), bake "
                         "with the option 'mode' set to vat, or turn cloth off");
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

static bool check_take(const mari_take *take, const mari_avatar *avatar, mari_error *error)
{
    if (!mari_take_check_avatar(take, avatar, error)) return false;
    for (int frame = 0; frame < take->frame_count; frame++) {
        if (is_finite_frame(take, frame)) continue;
        return mari_fail(error, MARI_ERROR_INVALID,
                         "frame %d of clip \"%s\" holds numbers too large to write; check the "
                         "scale of the motion and of the avatar",
                         frame, take->name);
    }
    return true;
}

static bool has_images(const mari_format *row, const mari_export_options *options)
{
    return options->content != MARI_EXPORT_ANIMATION_ONLY &&
           row->export_format != MARI_EXPORT_ALEMBIC && row->export_format != MARI_EXPORT_BVH &&
           row->export_format != MARI_EXPORT_VRMA;
}

static void warn_of_unused_options(const mari_format *row, const mari_export_options *options)
{
    if (options->shrink.texture_size > 0 && !has_images(row, options))
        mari_warn(&options->observer,
                  "the texture size is not used, because the file has no textures");
    if (options->shrink.compress && row->export_format == MARI_EXPORT_VRM &&
        options->target == MARI_TARGET_NONE) {
        mari_warn(&options->observer, "a compressed .vrm opens in three-vrm, but not in UniVRM or "
                                      "in apps that are made with UniVRM");
    }
    bool cache = options->content == MARI_EXPORT_VERTEX_CACHE;
    if (options->key_tolerance > 0.0f && (cache || !(row->holds & MARI_HOLDS_SPARSE_KEYS))) {
        mari_warn(&options->observer,
                  "the key tolerance is not used, because a %s stores every frame",
                  cache ? "vertex cache" : row->extension);
    }
    if (options->fitted_colliders && row->export_format != MARI_EXPORT_VRM) {
        mari_warn(&options->observer, "the option 'fitted-colliders' is not used, because only a "
                                      ".vrm has spring bones that the player simulates");
    }
    if (options->dual_quaternion && !cache) {
        mari_warn(&options->observer,
                  "dual quaternion skinning is not used, because only a vertex cache stores "
                  "skinned vertices; for other content, the player does the skinning");
    }
    if (options->root_bone == MARI_EXPORT_ON && (cache || !(row->holds & MARI_HOLDS_GAME_RIG)) &&
        row->export_format != MARI_EXPORT_VRM) {
        mari_warn(&options->observer,
                  "the option 'root-bone' is not used, because a %s has no such bone",
                  cache ? "vertex cache" : row->extension);
    }
}

/* Godot repeats a clip whose name starts or ends with one of these words, whatever digits follow.
 */
static const char *loop_name(mari_arena *arena, const char *name, bool loops)
{
    static const char *const words[] = {"loop", "cycle", "loop_mode"};
    if (loops)
        return mari_text_ends_with(name, "-loop") ? name
                                                  : mari_arena_format(arena, "%s-loop", name);
    size_t length = strlen(name);
    while (length && strchr("0123456789_ .", name[length - 1])) length--;
    const char *bare = mari_arena_text(arena, name, length);
    bool starts = false, ends = false;
    for (int i = 0; bare && i < MARI_COUNT_OF(words); i++) {
        starts |= mari_text_starts_with(bare, words[i]);
        ends |= mari_text_ends_with(bare, words[i]);
    }
    return mari_arena_format(arena, "%s%s%s", starts ? "once-" : "", name, ends ? "-once" : "");
}

/* A model that is no VRM may rest in any pose. The copy rests in a T-pose; its skins need no
 * change, as they keep their own bind matrices. */
static const mari_avatar *in_t_pose(mari_arena *arena, const mari_avatar *avatar)
{
    mari_avatar *posed = MARI_COPY(arena, mari_avatar, avatar, 1);
    mari_skeleton *skeleton = MARI_COPY(arena, mari_skeleton, avatar->skeleton, 1);
    if (!posed || !skeleton) return NULL;
    posed->skeleton = skeleton;
    skeleton->rest = MARI_NEW(arena, mari_transform, skeleton->joint_count);
    skeleton->rest_model = MARI_NEW(arena, mari_mat34, skeleton->joint_count);
    if (!skeleton->rest || !skeleton->rest_model) return NULL;
    mari_avatar_t_pose(skeleton->rest, skeleton->rest_model, avatar);
    mari_skeleton_to_model(skeleton->rest_model, skeleton, skeleton->rest);
    return posed;
}

static const mari_avatar *with_fitted_colliders(mari_arena *arena, const mari_avatar *avatar,
                                                mari_error *error)
{
    mari_avatar *fitted = MARI_COPY(arena, mari_avatar, avatar, 1);
    return mari_arena_check(arena, error) &&
                   mari_hair_describe_for_vrm(&fitted->springs, arena, avatar, error)
               ? fitted
               : NULL;
}

/* The writer gets shallow copies, with the rest pose and the names that the file is to have. */
static bool run_writer(mari_buffer *out, const mari_format *row, const mari_avatar *avatar,
                       const mari_take *const *takes, int take_count,
                       const mari_export_options *options, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX);
    if (row->holds & MARI_HOLDS_ONLY_T_POSE && avatar->format == MARI_AVATAR_OTHER &&
        mari_humanoid_is_complete(&avatar->humanoid))
        avatar = in_t_pose(&arena, avatar);
    if (!avatar) mari_arena_explain(&arena, error);
    if (avatar && options->fitted_colliders && row->export_format == MARI_EXPORT_VRM)
        avatar = with_fitted_colliders(&arena, avatar, error);
    if (!avatar) {
        mari_arena_release(&arena);
        return false;
    }
    mari_take *copies = MARI_NEW(&arena, mari_take, take_count);
    const mari_take **list = MARI_NEW(&arena, const mari_take *, take_count);
    const char **names = mari_take_unique_names(&arena, takes, take_count);
    for (int i = 0; copies && list && names && i < take_count; i++) {
        copies[i] = *takes[i];
        copies[i].avatar = avatar;
        copies[i].name = options->loop_names == MARI_EXPORT_ON
                             ? loop_name(&arena, names[i], takes[i]->loops)
                             : names[i];
        list[i] = &copies[i];
    }
    bool done = mari_arena_check(&arena, error) &&
                row->write(out, avatar, list, take_count, options, error);
    mari_arena_release(&arena);
    return done;
}

/* WebP becomes PNG, and an FBX has a material's colour multiplied into its picture. */
static bool decodes_images(const mari_format *row, const mari_avatar *avatar,
                           const mari_export_options *options)
{
    bool decodes = row->export_format == MARI_EXPORT_FBX;
    for (int i = 0; i < avatar->image_count; i++)
        decodes |= mari_image_format_of(avatar->images[i].file) == MARI_IMAGE_WEBP;
    return decodes && has_images(row, options);
}

static bool shrink(mari_shrunk *shrunk, const mari_format *row, const mari_avatar *avatar,
                   const mari_take *const *takes, int take_count,
                   const mari_export_options *options, mari_error *error)
{
    mari_shrink_plan plan = {.options = options->shrink,
                             .observer = options->observer,
                             .has_images = has_images(row, options),
                             .has_thumbnail = row->export_format == MARI_EXPORT_VRM,
                             .weight_steps = MARI_GLB_WEIGHT_STEPS,
                             .normal_steps = MARI_GLB_NORMAL_STEPS,
                             .stored_rotation = mari_glb_stored_rotation};
    return mari_shrink(shrunk, avatar, takes, take_count, &plan, error);
}

/* `shrunk` starts as zeros and receives what the file was made from; release it in any case. */
static bool make_file(mari_buffer *bytes, mari_shrunk *shrunk, mari_export_format format,
                      const mari_avatar *avatar, const mari_take *const *takes, int take_count,
                      const mari_export_options *options, mari_error *error)
{
    mari_export_options chosen = options ? *options : mari_export_defaults();
    const mari_format *row = mari_format_of_export(format);
    mari_buffer_release(bytes);
    if (!row) return mari_fail(error, MARI_ERROR_INVALID, "there is no format %d", (int)format);
    chosen.content = mari_format_content(row, chosen.content);
    bool has_cloth = false;
    for (int i = 0; i < take_count; i++) has_cloth |= takes[i]->cloth.vertex_count > 0;
    if (!mari_export_check(row, &chosen, take_count, has_cloth, error)) return false;
    for (int i = 0; i < take_count; i++)
        if (!check_take(takes[i], avatar, error)) return false;
    warn_of_unused_options(row, &chosen);
    mari_target_settle(&chosen, row);
    bool done =
        (!decodes_images(row, avatar, &chosen) || mari_avatar_check_decoding(avatar, error)) &&
        shrink(shrunk, row, avatar, takes, take_count, &chosen, error) &&
        run_writer(bytes, row, shrunk->avatar, shrunk->takes, take_count, &chosen, error) &&
        mari_warn_of_losses(row, avatar, takes, take_count, &chosen, error);
    if (done) mari_shrunk_report(shrunk, &chosen.shrink, bytes->size);
    if (!done) mari_buffer_release(bytes);
    return done;
}

bool mari_export_to_bytes(mari_buffer *bytes, mari_export_format format, const mari_avatar *avatar,
                          const mari_take *const *takes, int take_count,
                          const mari_export_options *options, mari_error *error)
{
    mari_shrunk shrunk = {0};
    bool done = make_file(bytes, &shrunk, format, avatar, takes, take_count, options, error);
    mari_shrunk_release(&shrunk);
    return done;
}

bool mari_export_splits(const mari_format *format, const mari_export_options *options)
{
    return format->export_format == MARI_EXPORT_VRM && options->target != MARI_TARGET_NONE;
}

const char **mari_export_clip_paths(mari_arena *arena, const char *path,
                                    const mari_take *const *takes, int take_count)
{
    const char **names = mari_take_unique_names(arena, takes, take_count);
    for (int i = 0; names && i < take_count; i++) names[i] = mari_path_safe_name(arena, names[i]);
    const char **paths = arena->failure ? NULL : mari_unique_file_names(arena, names, take_count);
    int stem = (int)(mari_path_extension(path) - path);
    for (int i = 0; paths && i < take_count; i++)
        paths[i] = mari_arena_format(arena, "%.*s.%s.vrma", stem, path, paths[i]);
    return arena->failure == MARI_OK ? paths : NULL;
}

/* All are made before any is stored, and the avatar is stored last. */
static bool export_split(const char *path, const mari_avatar *avatar, const mari_take *const *takes,
                         int take_count, const mari_export_options *options, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX);
    const char **paths = mari_export_clip_paths(&arena, path, takes, take_count);
    mari_buffer *files = MARI_NEW(&arena, mari_buffer, take_count + 1);
    bool done =
        mari_arena_check(&arena, error) &&
        mari_export_to_bytes(&files[take_count], MARI_EXPORT_VRM, avatar, NULL, 0, options, error);
    mari_export_options plain = *options; /* a clip is small, and is for any player */
    plain.shrink = (mari_shrink_options){0};
    for (int i = 0; done && i < take_count; i++)
        done =
            mari_export_to_bytes(&files[i], MARI_EXPORT_VRMA, avatar, &takes[i], 1, &plain, error);
    if (!done) mari_error_prefix(error, "%s", path);
    for (int i = 0; files && i <= take_count; i++) {
        done = done && mari_storage_write(options->storage, i < take_count ? paths[i] : path,
                                          mari_buffer_bytes(&files[i]), error);
        mari_buffer_release(&files[i]);
    }
    mari_arena_release(&arena);
    return done;
}

bool mari_export(const char *path, const mari_avatar *avatar, const mari_take *const *takes,
                 int take_count, const mari_export_options *options, mari_error *error)
{
    mari_export_format format;
    if (!mari_export_format_of(&format, path, error)) return false;
    mari_export_options chosen = options ? *options : mari_export_defaults();
    const mari_format *row = mari_format_of_export(format);
    if (take_count && mari_export_splits(row, &chosen))
        return export_split(path, avatar, takes, take_count, &chosen, error);
    mari_buffer bytes = {0};
    mari_shrunk shrunk = {0};
    bool done = make_file(&bytes, &shrunk, format, avatar, takes, take_count, &chosen, error);
    if (!done) mari_error_prefix(error, "%s", path);
    mari_bytes file = mari_buffer_bytes(&bytes);
    done = done && (row->save ? row->save(path, file, shrunk.avatar, &chosen, error)
                              : mari_storage_write(chosen.storage, path, file, error));
    mari_shrunk_release(&shrunk);
    mari_buffer_release(&bytes);
    return done;
}
