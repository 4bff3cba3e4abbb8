/* A recipe's avatar and motions, loaded. They are constant from then on, so any number of jobs and
 * threads may share them. */
#ifndef MARI_JOB_INPUTS_H
#define MARI_JOB_INPUTS_H

#include "io/formats.h"
#include "job/recipe.h"

typedef struct mari_input_motion {
    const char *path;
    mari_motion *motion;
} mari_input_motion;

typedef struct mari_inputs {
    mari_arena arena;
    const char *avatar_path;
    mari_avatar *avatar;
    bool own_clips; /* no motion was given, so the one motion is the avatar's own file */
    int motion_count, motion_capacity;
    mari_input_motion *motions; /* with the files of each folder in its place */
} mari_inputs;

/* The first clip with that name. */
bool mari_inputs_find_clip(const mari_motion **motion, int *clip, const mari_inputs *inputs,
                           const char *name);

/* Release them whatever happens. */
bool mari_inputs_load(mari_inputs *inputs, const mari_recipe *recipe, const mari_load_options *load,
                      mari_error *error);
void mari_inputs_release(mari_inputs *inputs);

/* Refuses a file with no mesh, and for retargeting one that is no humanoid and cannot be rigged as
 * one. It gets the recipe's strokes and props. */
mari_avatar *mari_inputs_load_avatar(const char *path, bool for_retargeting,
                                     const mari_recipe *recipe, const mari_load_options *load,
                                     mari_error *error);

/* Refuses a file with no clip. A clip that the recipe makes from one of its clips, with the option
 * "source" or as the first of a "join", is added to them. */
mari_motion *mari_inputs_load_motion(const char *path, const mari_recipe *recipe,
                                     const mari_load_options *load, mari_error *error);

/* By the file's content. For one that cannot be read or is unknown, a row that can do nothing. */
const mari_format *mari_inputs_format(const char *path, const mari_load_options *load);

/* What a file holds, for telling avatars from motions. One that cannot be read holds nothing. */
bool mari_inputs_has_mesh(const char *path, const mari_load_options *load);
bool mari_inputs_has_moving_clip(const char *path, const mari_load_options *load);

/* The files in a folder whose extensions have that mari_format_use; at least one. */
bool mari_inputs_list_folder(char ***paths, int *count, mari_arena *arena,
                             const mari_storage *storage, const char *folder, int use,
                             mari_error *error);

#endif
