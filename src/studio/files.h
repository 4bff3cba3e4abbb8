/* A recipe's avatar and motions, kept loaded while its settings change. */
#ifndef MARI_STUDIO_FILES_H
#define MARI_STUDIO_FILES_H

#include "asset/motion.h"
#include "job/job.h"
#include <marionette/bake.h>
#include <stdatomic.h>

typedef struct mari_preview_clip {
    const char *name, *path;
    const mari_motion *motion;
    int index; /* in the motion */
} mari_preview_clip;

/* Constant once loaded, so any number of threads may share it. */
typedef struct mari_preview_files {
    mari_arena arena;
    atomic_int holders;
    mari_inputs inputs;
    const mari_avatar *avatar; /* that of the inputs */
    mari_bake *bake;           /* with no clips, to draw the avatar live */
    bool dual_quaternion;
    bool own_clips; /* the clips are the model's own, and are not retargeted */
    int clip_count;
    mari_preview_clip *clips; /* all of every motion, chosen or not */
} mari_preview_files;

/* The recipe's tables are mari_recipe_tables. The caller is the first holder. */
mari_preview_files *mari_preview_files_load(const mari_recipe *recipe,
                                            const mari_observer *observer, mari_error *error);

/* The last holder to let go frees it. Both accept NULL. */
mari_preview_files *mari_preview_files_hold(mari_preview_files *files);
void mari_preview_files_release(mari_preview_files *files);

/* False when a setting has changed on which the loading depends. */
bool mari_preview_files_suit(const mari_preview_files *files, const mari_recipe *recipe);

/* The first clip with that name and, unless it is NULL, that path; or MARI_NONE. */
int mari_preview_find_clip(const mari_preview_files *files, const char *name, const char *path);

#endif
