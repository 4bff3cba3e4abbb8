#include "job/clip_job.h"

#include "base/buffer.h"
#include "base/number.h"
#include "support/file.h"

#define FIELD(name) offsetof(mari_pack_settings, name)

static const mari_option rows[] = {
    {"output", MARI_OPTION_PATH, FIELD(output), "PATH", .help = "where to write; also -o"},
    {"tolerance", MARI_OPTION_FLOAT, FIELD(compression.tolerance), "MM",
     "the most that a point near a joint may move [0.1]", .low = 0.001f, .high = 1000,
     .unit = 1e-3f},
    {"shell", MARI_OPTION_FLOAT, FIELD(compression.shell), "MM",
     "how far from each joint that point lies [30]", .low = 1, .high = 1e5f, .unit = 1e-3f},
    {"clip", MARI_OPTION_TEXT, FIELD(clip), "NAME", .help = "which clip [the first that moves]"},
    {"skeleton", MARI_OPTION_PATH, FIELD(skeleton_path), "FILE.mclip",
     .help = "share this clip's skeleton, so that the two can blend"},
    {"fps", MARI_OPTION_FLOAT, FIELD(frames.frame_rate), "N", "frames a second [the file's, or 30]",
     .low = 1, .high = 1000},
    {"loop", MARI_OPTION_CHOICE, FIELD(loop), "auto|on|off",
     .help = "whether times wrap round [auto: if it ends as it starts]"},
    {"units", MARI_OPTION_FLOAT, FIELD(frames.metres_per_unit), "METRES",
     "length of the file's unit [as stated, or guessed]", .low = 1e-6f, .high = 1e3f},
};

const mari_option_table mari_pack_table = MARI_OPTION_TABLE("Packing", rows, mari_pack_settings);

mari_pack_settings mari_pack_settings_defaults(void)
{
    return (mari_pack_settings){.compression = mari_clip_defaults()};
}

/* What a packed clip borrows from. */
typedef struct sources {
    mari_motion_frames frames;
    mari_clip *skeleton_owner;
} sources;

static mari_clip *load_clip(const char *path, const mari_load_options *load, mari_error *error)
{
    mari_buffer bytes = {0};
    if (!mari_file_read(&bytes, path, load->limits.file_bytes, error)) return NULL;
    mari_clip *clip = mari_clip_from_bytes(mari_buffer_bytes(&bytes), NULL, NULL, error);
    mari_buffer_release(&bytes);
    if (!clip) mari_error_prefix(error, "%s", path);
    return clip;
}

static mari_clip *compress_file(sources *from, const char *path, const mari_pack_settings *settings,
                                const mari_load_options *load, mari_error *error)
{
    if (settings->skeleton_path) {
        from->skeleton_owner = load_clip(settings->skeleton_path, load, error);
        if (!from->skeleton_owner) return NULL;
    }
    mari_motion *motion = mari_motion_load(path, load, error);
    if (!motion) return NULL;
    mari_motion_frames *frames = &from->frames;
    const mari_observer *observer = &settings->frames.observer;
    int index = 0;
    bool sampled = mari_motion_pick_clip(&index, motion, settings->clip, observer, error) &&
                   mari_motion_frames_sample(frames, motion, index, &settings->frames, error) &&
                   (!from->skeleton_owner ||
                    mari_motion_frames_rebind(frames, mari_clip_skeleton(from->skeleton_owner),
                                              observer, error));
    mari_motion_destroy(motion);
    if (settings->loop != MARI_PACK_LOOP_AUTO) {
        frames->desc.loops = settings->loop == MARI_PACK_LOOP_ON;
    }
    mari_clip *clip =
        sampled ? mari_clip_create(&frames->desc, &settings->compression, error) : NULL;
    if (!clip) mari_error_prefix(error, "%s", path);
    return clip;
}

static void describe(mari_buffer *report, const mari_clip *clip, size_t file_bytes,
                     size_t bare_bytes, const mari_pack_settings *settings)
{
    const mari_clip_info *info = mari_clip_describe(clip);
    int joints = mari_clip_skeleton(clip)->joint_count;
    size_t frame_bytes =
        (size_t)joints * sizeof(mari_transform) + (size_t)info->scalar_count * sizeof(float);
    mari_buffer_format(report, "Wrote %s: %d joints, %d frames at %s a second%s\n",
                       settings->output, joints, info->frame_count,
                       mari_number_shortest(info->frame_rate).text, info->loops ? ", a loop" : "");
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
    if (mari_path_same(path, settings->output) ||
        (other && mari_path_same(other, settings->output))) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "%s: writing there would replace an input; choose another place",
                         settings->output);
    }
    sources from = {0};
    mari_buffer bytes = {0}, bare = {0};
    mari_clip *clip = compress_file(&from, path, settings, load, error);
    bool done = clip && mari_clip_to_bytes(&bytes, clip, true, error) &&
                mari_clip_to_bytes(&bare, clip, false, error) &&
                mari_file_write(settings->output, mari_buffer_bytes(&bytes), error);
    if (done) describe(report, clip, bytes.size, bare.size, settings);
    mari_buffer_release(&bare);
    mari_buffer_release(&bytes);
    mari_clip_destroy(clip);
    mari_clip_destroy(from.skeleton_owner);
    mari_motion_frames_release(&from.frames);
    return done;
}
