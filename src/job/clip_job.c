#include "job/clip_job.h"

#include "base/buffer.h"
#include "base/number.h"
#include "pack/clips.h"
#include "support/storage.h"

static void defaults(void *target, mari_output output)
{
    (void)output;
    *(mari_pack_settings *)target = mari_pack_settings_defaults();
}

/* clang-format off */
#define AT(field) offsetof(mari_pack_settings, field)
static const mari_option rows[] = {
    {"output", "Output", MARI_OPTION_PATH, AT(output),
     "The .mclip file to write.", "PATH", .path_use = MARI_PATH_WRITES},
    {"tolerance", "Tolerance", MARI_OPTION_FLOAT, AT(options.compression.tolerance),
     "The largest error that compression may add, measured at points around each joint.",
     .unit = MARI_UNIT_MILLIMETRES, .low = 0.001f, .high = 1000},
    {"shell", "Shell", MARI_OPTION_FLOAT, AT(options.compression.shell),
     "The distance from each joint to the points at which the error is measured.",
     .unit = MARI_UNIT_MILLIMETRES, .low = 1, .high = 1e5f},
    {"clip", "Clip", MARI_OPTION_TEXT, AT(clip),
     "The name of the clip to pack. One .mclip file holds one clip.", "NAME", .unset =
     "the first clip that has movement"},
    {"skeleton", "Skeleton", MARI_OPTION_PATH, AT(skeleton_path),
     "Pack onto the skeleton of this packed clip, so that the two clips can blend. Joints are matched by name.",
     .value = "FILE.mclip"},
    {"fps", "Frames a second", MARI_OPTION_FLOAT, AT(options.frame_rate),
     "The frame rate of the result, in frames per second. It is adjusted so that the frames span the clip "
     "exactly.",
     .low = 1, .high = 1000, .unset = "the file's frame rate, or 30"},
    {"loop", "Loop", MARI_OPTION_CHOICE, AT(options.loop),
     "Whether the clip repeats. With auto, it repeats if it ends in the pose in which it starts.",
     .value = "auto|on|off"},
    {"units", "Length of a unit", MARI_OPTION_FLOAT, AT(options.metres_per_unit),
     "The length of one unit of the motion file, in metres. For centimetres, give 0.01.",
     .unit = MARI_UNIT_METRES, .low = 1e-6f, .high = 1e3f, .unset = "what the file states, or a guess"},
};
/* clang-format on */

const mari_option_table mari_pack_table =
    MARI_OPTION_TABLE("Packing", rows, mari_pack_settings, defaults);

mari_pack_settings mari_pack_settings_defaults(void)
{
    return (mari_pack_settings){.options = mari_pack_defaults()};
}

static mari_clip *load_clip(const char *path, const mari_load_options *load, mari_error *error)
{
    mari_buffer bytes = {0};
    if (!mari_storage_read(&bytes, load->storage, path, load->limits.file_bytes, error))
        return NULL;
    mari_clip *clip = mari_clip_from_bytes(mari_buffer_bytes(&bytes), NULL, NULL, error);
    mari_buffer_release(&bytes);
    if (!clip) mari_error_prefix(error, "%s", path);
    return clip;
}

static bool compress_file(mari_buffer *bytes, const char *path, const mari_pack_settings *settings,
                          const mari_load_options *load, mari_error *error)
{
    mari_pack_options options = settings->options;
    mari_clip *other = NULL;
    if (settings->skeleton_path) {
        other = load_clip(settings->skeleton_path, load, error);
        if (!other) return false;
        options.skeleton = mari_clip_skeleton(other);
    }
    mari_motion *motion = mari_motion_load(path, load, error);
    int index = 0;
    bool done = motion &&
                mari_motion_pick_clip(&index, motion, settings->clip, &options.observer, error) &&
                mari_motion_pack(bytes, motion, index, &options, error);
    if (motion && !done) mari_error_prefix(error, "%s", path);
    mari_motion_destroy(motion);
    mari_clip_destroy(other);
    return done;
}

static void describe(mari_buffer *report, const mari_clip *clip, size_t file_bytes,
                     size_t bare_bytes, const mari_pack_settings *settings)
{
    const mari_clip_info *info = mari_clip_describe(clip);
    int joints = mari_clip_skeleton(clip)->joint_count;
    size_t frame_bytes =
        (size_t)joints * sizeof(mari_transform) + (size_t)info->scalar_count * sizeof(float);
    mari_buffer_format(report, "Wrote %s: %d joints, %d frames at %s fps%s\n", settings->output,
                       joints, info->frame_count, mari_number_shortest(info->frame_rate).text,
                       info->loops ? ", a loop" : "");
    mari_buffer_format(report, "  error  %s mm, within a tolerance of %s mm\n",
                       mari_number_fixed(info->error * 1e3, 4).text,
                       mari_number_fixed(info->tolerance * 1e3, 4).text);
    mari_buffer_format(report, "  size   %zu bytes, of which the skeleton takes %zu\n", file_bytes,
                       file_bytes - bare_bytes);
    mari_buffer_format(report, "  memory %zu bytes as played, from %zu raw\n", info->memory_bytes,
                       frame_bytes * (size_t)info->frame_count);
}

bool mari_pack_file(mari_buffer *report, const char *path, const mari_pack_settings *settings,
                    const mari_load_options *load, mari_error *error)
{
    const char *other = settings->skeleton_path;
    if (mari_storage_same(load->storage, path, settings->output) ||
        (other && mari_storage_same(load->storage, other, settings->output))) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "%s: writing there would replace an input; choose another place",
                         settings->output);
    }
    mari_buffer bytes = {0}, bare = {0};
    mari_clip *clip = compress_file(&bytes, path, settings, load, error)
                          ? mari_clip_from_bytes(mari_buffer_bytes(&bytes), NULL, NULL, error)
                          : NULL;
    bool done =
        clip && mari_clip_to_bytes(&bare, clip, false, error) &&
        mari_storage_write(load->storage, settings->output, mari_buffer_bytes(&bytes), error);
    if (done) describe(report, clip, bytes.size, bare.size, settings);
    mari_buffer_release(&bare);
    mari_buffer_release(&bytes);
    mari_clip_destroy(clip);
    return done;
}
