/* Reading avatars and motions. A file's format is told by its content, never by its name. */
#ifndef MARIONETTE_LOAD_H
#define MARIONETTE_LOAD_H

#include <marionette/humanoid.h>
#include <marionette/skeleton.h>
#include <marionette/storage.h>

MARI_BEGIN_C

/* A VRM or any other model, in one form. Constant once loaded. */
typedef struct mari_avatar mari_avatar;

/* A source skeleton and its clips. Constant once loaded. */
typedef struct mari_motion mari_motion;

/* A file past any of these is refused with MARI_ERROR_LIMIT before the memory is taken. */
typedef struct mari_limits {
    size_t file_bytes;
    size_t memory_bytes; /* for one loaded asset, inflated data included */
    int joints;
    int vertices;
    int depth;      /* of nesting, in a file's syntax or its hierarchy */
    int image_side; /* pixels */
    int frames;     /* in one clip */
} mari_limits;

typedef struct mari_load_options {
    mari_limits limits;
    mari_allocator allocator;
    mari_observer observer;
    /* Lets a model name files outside its own folder. The network is never reached. */
    bool allow_outside_files;
    /* Supplies a file that a model names, by its decoded relative path. The functions that take a
     * path provide one when this is NULL; those that take bytes then do without its textures, or
     * refuse it. */
    bool (*read_resource)(mari_buffer *bytes, void *context, const char *path, mari_error *error);
    void *resource_context;
    /* The encoding of the text in a file, such as "shift_jis", "cp949" or "windows-1252". With
     * NULL, text is what the file declares, or else UTF-8. */
    const char *encoding;
    /* Where paths lead. NULL is the file system. */
    const mari_storage *storage;
} mari_load_options;

MARI_API mari_load_options mari_load_defaults(void);

/* Nothing keeps a pointer to `bytes` or `options`. `options` may be NULL. */
MARI_API mari_avatar *mari_avatar_load(const char *path, const mari_load_options *options,
                                       mari_error *error);
MARI_API mari_avatar *mari_avatar_from_bytes(mari_bytes bytes, const mari_load_options *options,
                                             mari_error *error);
MARI_API void mari_avatar_destroy(mari_avatar *avatar);

MARI_API const mari_skeleton *mari_avatar_skeleton(const mari_avatar *avatar);
MARI_API const mari_humanoid *mari_avatar_humanoid(const mari_avatar *avatar);

/* `palette` receives one skinning matrix a bind, from one model matrix a joint. */
MARI_API int mari_avatar_bind_count(const mari_avatar *avatar);
MARI_API void mari_avatar_palette(mari_mat34 *palette, const mari_avatar *avatar,
                                  const mari_mat34 *model);

/* Reads FBX, glTF, VRMA, BVH, COLLADA, USD, VMD or VPD. A file's only clip is named after the file
 * when its own name says nothing, as "mixamo.com" does. */
MARI_API mari_motion *mari_motion_load(const char *path, const mari_load_options *options,
                                       mari_error *error);
MARI_API mari_motion *mari_motion_from_bytes(mari_bytes bytes, const mari_load_options *options,
                                             mari_error *error);
MARI_API void mari_motion_destroy(mari_motion *motion);

MARI_API const mari_skeleton *mari_motion_skeleton(const mari_motion *motion);
MARI_API const mari_humanoid *mari_motion_humanoid(const mari_motion *motion);
MARI_API int mari_motion_clip_count(const mari_motion *motion);
MARI_API const char *mari_motion_clip_name(const mari_motion *motion, int clip);
MARI_API float mari_motion_clip_duration(const mari_motion *motion, int clip);

/* The time in the file at which the clip begins. Retargeting's `start`, `end` and `rest_time` are
 * times in the file. */
MARI_API float mari_motion_clip_start(const mari_motion *motion, int clip);

/* `local` receives one transform for each joint of the motion's own skeleton. `time` runs from 0 to
 * the clip's duration. */
MARI_API void mari_motion_sample(mari_transform *local, const mari_motion *motion, int clip,
                                 float time);

MARI_END_C

#endif
