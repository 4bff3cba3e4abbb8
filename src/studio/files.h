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

/* The bone map that was found for it. */
static inline const mari_humanoid *mari_preview_clip_map(const mari_preview_clip *clip)
{
    return mari_motion_clip_humanoid(clip->motion, &clip->motion->clips[clip->index]);
}

/* Constant once loaded, so any number of threads may share it. */
typedef struct mari_preview_files {
    mari_arena arena;
    atomic_int holders;
    mari_inputs inputs;
    const mari_avatar *avatar;             /* that of the inputs */
    mari_bake *bake;                       /* with no clips, to draw the avatar live */
    struct mari_preview_files *bake_owner; /* when the bake is that of earlier files */
    bool dual_quaternion;
    bool own_clips; /* the clips are the model's own, and are not retargeted */
    int clip_count;
    mari_preview_clip *clips; /* all of every motion, chosen or not */

    /* Texts that stand for all that the loading depends on, and for all that the bake does. */
    const char *key, *look;
    /* Every file that was read, such as a .gltf's textures. None is listed of the file system. */
    int source_count;
    const char **sources;
} mari_preview_files;

/* Drops from the recipe what the files leave no use for, as mari_recipe_prune does. Its tables are
 * mari_recipe_tables. There is no bake when the look is `known_look`, which may be NULL. The caller
 * is the first holder. */
mari_preview_files *mari_preview_files_load(mari_recipe *recipe, const char *known_look,
                                            const mari_observer *observer, mari_error *error);

/* For files that have no bake, before they are shared. */
void mari_preview_files_share_bake(mari_preview_files *files, mari_preview_files *earlier);

/* For files that come from elsewhere: make empty ones, fill in their inputs, and list the clips. */
mari_preview_files *mari_preview_files_create(mari_error *error);
bool mari_preview_files_index(mari_preview_files *files, mari_error *error);

/* The options of a bake that is only looked at. `observer` may be NULL. */
mari_bake_options mari_preview_bake_options(const mari_preview_files *files,
                                            const mari_observer *observer);

/* The last holder to let go frees it. Both accept NULL. */
mari_preview_files *mari_preview_files_hold(mari_preview_files *files);
void mari_preview_files_release(mari_preview_files *files);

/* False when an input has changed, or a setting on which the loading depends. */
bool mari_preview_files_suit(const mari_preview_files *files, const mari_recipe *recipe);

/* The first clip with that name and, unless it is NULL, that path; or MARI_NONE. */
int mari_preview_find_clip(const mari_preview_files *files, const char *name, const char *path);

#endif
