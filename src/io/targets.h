/* The table of engines that an export can be made for. The command, the C API, the JavaScript
 * package and the studios all go by it, so a new engine is a row here and a section of
 * docs/reference/engines.md. */
#ifndef MARI_IO_TARGETS_H
#define MARI_IO_TARGETS_H

#include "io/formats.h"

/* In the order of mari_export_target. */
#define MARI_TARGET_NAMES "none|unity|unreal|godot|blender|three"

typedef struct mari_target_format {
    const char *extension;
    const char *const *steps; /* how to import it: two or three sentences, then NULL */
} mari_target_format;

typedef struct mari_target {
    const char *name, *label;
    mari_target_format formats[7]; /* the usual one first; a NULL extension ends them */

    /* What MARI_EXPORT_AUTO means, where the format has such a choice. */
    bool root_bone, loop_names, lit_materials, dense_morphs;
    bool reads_compressed; /* both meshopt and WebP, with no plug-in */
} mari_target;

/* By mari_export_target. The first row, for no target, has no formats; the last has no name. */
extern const mari_target mari_targets[];

/* NULL when the target does not import that format. */
const mari_target_format *mari_target_imports(mari_export_target target, const mari_format *format);

/* The first of the target's formats that can hold `content`, or else its usual one. NULL for no
 * target. */
const mari_format *mari_target_usual_format(mari_export_target target, mari_export_content content);

/* Returns two or three sentences on how to import the format into the target, followed by NULL.
 * Returns NULL if there is no target, or if it does not import the format. */
const char *const *mari_export_steps(mari_export_target target, mari_export_format format);

/* Fails with the formats that the target does import. No target imports them all. */
bool mari_target_check(mari_export_target target, const mari_format *format, mari_error *error);

/* Turns each MARI_EXPORT_AUTO into on or off, which is all that a writer looks at. */
void mari_target_settle(mari_export_options *options, const mari_format *format);

#endif
