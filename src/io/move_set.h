/* The sample as a folder of files, with a recipe that composes a move set from them. */
#ifndef MARI_IO_MOVE_SET_H
#define MARI_IO_MOVE_SET_H

#include <marionette/sample.h>
#include <marionette/storage.h>

/* The files are the avatar, every motion in the order of mari_sample_clip, the prop and the recipe.
 */
enum {
    MARI_MOVE_SET_AVATAR,
    MARI_MOVE_SET_FIRST_MOTION,
    MARI_MOVE_SET_PROP = MARI_MOVE_SET_FIRST_MOTION + MARI_SAMPLE_ALL_CLIP_COUNT,
    MARI_MOVE_SET_RECIPE,
    MARI_MOVE_SET_FILE_COUNT
};

const char *mari_move_set_file_name(int file);

bool mari_move_set_write(const mari_storage *storage, const char *folder, mari_error *error);

#endif
