/* Loads avatars and motions. The format of a file is detected from its content, not its name. */
#ifndef MARIONETTE_LOAD_H
#define MARIONETTE_LOAD_H

#include <marionette/humanoid.h>
#include <marionette/skeleton.h>
#include <marionette/storage.h>

MARI_BEGIN_C

/* A VRM or any other model. Threads may share it, except during mari_avatar_rig and
 * mari_avatar_attach, which change it. */
typedef struct mari_avatar mari_avatar;

/* A source skeleton and its clips. It is constant, so threads may share it. */
typedef struct mari_motion mari_motion;

/* A file that exceeds a limit is refused with MARI_ERROR_LIMIT, before the memory is allocated. */
typedef struct mari_limits {
    size_t file_bytes;
    size_t memory_bytes; /* the memory for one loaded asset, including decompressed data */
    int joints;
    int vertices;
    int depth;      /* the depth of nesting in a file's syntax or hierarchy */
    int image_side; /* the width or height of an image, in pixels */
    int frames;     /* the frames in one clip */
} mari_limits;

typedef struct mari_load_options {
    mari_limits limits;
    mari_allocator allocator;
    mari_observer observer;
    /* Lets a model refer to files outside its own folder. The network is never used. */
    bool allow_outside_files;
    /* Reads a file that a model refers to, given its decoded relative path. If this is NULL, the
     * functions that take a path read such files themselves. Those that take bytes then skip
     * external textures, and fail if they need any other external file. */
    bool (*read_resource)(mari_buffer *bytes, void *context, const char *path, mari_error *error);
    void *resource_context;
    /* The encoding of the text in a file, such as "shift_jis", "cp949" or "windows-1252". NULL uses
     * the encoding that the file declares, or else UTF-8. */
    const char *encoding;
    const mari_storage *storage; /* where files are read; NULL is the file system */
} mari_load_options;

MARI_API mari_load_options mari_load_defaults(void);

/* These load an avatar. It keeps no pointer to `bytes` or `options`, and `options` may be NULL. */
MARI_API mari_avatar *mari_avatar_load(const char *path, const mari_load_options *options,
                                       mari_error *error);
MARI_API mari_avatar *mari_avatar_from_bytes(mari_bytes bytes, const mari_load_options *options,
                                             mari_error *error);
MARI_API void mari_avatar_destroy(mari_avatar *avatar);

/* The avatar owns what these return. avatar.h reads its other parts. */
MARI_API const mari_skeleton *mari_avatar_skeleton(const mari_avatar *avatar);
MARI_API const mari_humanoid *mari_avatar_humanoid(const mari_avatar *avatar);

/* A bind is a joint with one inverse bind matrix. mari_avatar_palette reads one `model` matrix per
 * joint, and writes one skinning matrix per bind. */
MARI_API int mari_avatar_bind_count(const mari_avatar *avatar);
MARI_API void mari_avatar_palette(mari_mat34 *palette, const mari_avatar *avatar,
                                  const mari_mat34 *model);

/* These load a motion from FBX, glTF, VRMA, BVH, COLLADA, USD, VMD or VPD. `options` may be NULL.
 * If a file has one clip with no useful name, such as "mixamo.com", the clip is named after the
 * file. A clip that is loaded from bytes may have an empty name. */
MARI_API mari_motion *mari_motion_load(const char *path, const mari_load_options *options,
                                       mari_error *error);
MARI_API mari_motion *mari_motion_from_bytes(mari_bytes bytes, const mari_load_options *options,
                                             mari_error *error);
MARI_API void mari_motion_destroy(mari_motion *motion);

/* The motion owns what these return. A duration is in seconds. */
MARI_API const mari_skeleton *mari_motion_skeleton(const mari_motion *motion);
MARI_API const mari_humanoid *mari_motion_humanoid(const mari_motion *motion);
MARI_API int mari_motion_clip_count(const mari_motion *motion);
MARI_API const char *mari_motion_clip_name(const mari_motion *motion, int clip);
MARI_API float mari_motion_clip_duration(const mari_motion *motion, int clip);

/* Returns the time in the file at which the clip begins. The retargeting options `start`, `end` and
 * `rest_time` are also times in the file. */
MARI_API float mari_motion_clip_start(const mari_motion *motion, int clip);

/* Samples a clip at `time`, which runs from 0 to its duration. `local` receives one transform per
 * joint of the motion's own skeleton. */
MARI_API void mari_motion_sample(mari_transform *local, const mari_motion *motion, int clip,
                                 float time);

MARI_END_C

#endif
