/* The table of file formats. Loading, exporting, folders of inputs, batches, file choosers and
 * their messages all go by it, so a new format is a folder of src/formats and a row here. */
#ifndef MARI_IO_FORMATS_H
#define MARI_IO_FORMATS_H

#include "asset/motion.h"
#include <marionette/export.h>

/* What a file with this extension is offered as. Its content alone decides how it is read. */
typedef enum mari_format_use {
    MARI_FORMAT_AVATAR = 1 << 0,
    MARI_FORMAT_MOTION = 1 << 1,
    MARI_FORMAT_EXPORT = 1 << 2,
    MARI_FORMAT_PACKAGE = 1 << 3,
    MARI_FORMAT_PACKED_CLIP = 1 << 4
} mari_format_use;

/* What an export can hold. A format with no meshes at all takes the default content too. */
enum {
    MARI_HOLDS_SKIN = 1 << MARI_EXPORT_SKINNED,
    MARI_HOLDS_ANIMATION = 1 << MARI_EXPORT_ANIMATION_ONLY,
    MARI_HOLDS_CACHE = 1 << MARI_EXPORT_VERTEX_CACHE,
    MARI_HOLDS_FACE = 1 << MARI_EXPORT_FACE,
    MARI_HOLDS_SPARSE_KEYS = MARI_HOLDS_FACE << 1,
    MARI_HOLDS_ONLY_T_POSE = MARI_HOLDS_FACE << 2,
    MARI_HOLDS_ONE_CLIP = MARI_HOLDS_FACE << 3,
    MARI_HOLDS_GAME_RIG = MARI_HOLDS_FACE << 4, /* a tree of bones that may be given a root bone */
    MARI_HOLDS_COMPRESSED = MARI_HOLDS_FACE << 5
};

typedef struct mari_format {
    const char *extension; /* with its dot, in lower case */
    const char *name;
    int uses;

    /* Rows may share a reader. The first that recognises a file reads it. */
    bool (*recognise)(mari_bytes bytes);
    mari_avatar *(*read_avatar)(mari_bytes bytes, const mari_load_options *options,
                                mari_error *error);
    mari_motion *(*read_motion)(mari_bytes bytes, const mari_load_options *options,
                                mari_error *error);
    /* Its motions often come with a skin, so a model with a clip is taken for a motion wherever
     * there is doubt. */
    bool usually_motion;

    const char *label; /* in a menu of outputs */
    mari_export_format export_format;
    int holds;
    bool (*write)(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                  int take_count, const mari_export_options *options, mari_error *error);
    /* Stores those bytes with the files that they name. NULL when they name none. */
    bool (*save)(const char *path, mari_bytes bytes, const mari_avatar *avatar,
                 const mari_export_options *options, mari_error *error);
} mari_format;

/* In the order of menus. It ends with a row whose extension is NULL. */
extern const mari_format mari_formats[];

/* By content; NULL when no format recognises it. */
const mari_format *mari_format_of_bytes(mari_bytes bytes);

/* By extension, among the formats with one of these uses; or NULL. */
const mari_format *mari_format_of_path(const char *path, int uses);

/* NULL for a number that is no format. */
const mari_format *mari_format_of_export(mari_export_format wanted);

/* The default content is a vertex cache in a format that holds nothing else. */
mari_export_content mari_format_content(const mari_format *format, mari_export_content asked);

bool mari_bytes_may_hold_avatar(mari_bytes bytes);

typedef struct mari_format_list {
    char text[200];
} mari_format_list;

/* For messages. Both list the formats with one of these uses: ".vrm, .glb or .gltf", and "VRM or
 * glTF". Unless `holds` is 0, the first lists only those that hold one of its contents. */
mari_format_list mari_format_extensions(int uses, int holds);
mari_format_list mari_format_names(int uses);

#endif
