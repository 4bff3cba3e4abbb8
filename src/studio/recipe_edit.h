/* The edits that an interactive program makes to its recipe, whose tables are mari_recipe_tables.
 * `scratch` is that program's own temporary folder, which holds the sample and edited bone maps. */
#ifndef MARI_STUDIO_RECIPE_EDIT_H
#define MARI_STUDIO_RECIPE_EDIT_H

#include "studio/preview.h"

/* A studio's own folders. The last two are only a browser's, and otherwise NULL. */
typedef struct mari_places {
    const char *scratch;
    const char *inbox;  /* see given.h */
    const char *outbox; /* whose files become downloads */
} mari_places;

/* Whether they have the same inputs and entries, in the same order. */
bool mari_recipe_same(const mari_recipe *a, const mari_recipe *b);

/* Appends a text that no other entry gives. */
void mari_recipe_describe_entry(mari_buffer *text, const mari_recipe_entry *entry);

/* The later entries keep their order. */
void mari_recipe_remove_entry(mari_recipe *recipe, int index);

/* Writes the built-in sample's files, and makes them the inputs. */
bool mari_recipe_open_sample(mari_recipe *recipe, const char *scratch, mari_error *error);

typedef enum mari_file_role {
    MARI_ROLE_ANY, /* told from each file: an avatar, a motion, a folder of them or a recipe */
    MARI_ROLE_AVATAR,
    MARI_ROLE_MOTION,
    MARI_ROLE_MOVE_SET /* for a task: the sample's, which it first writes */
} mari_file_role;

/* An avatar replaces the avatar; one that is no humanoid, and cannot be rigged, also drops the
 * motions. Motions are added, and replace the sample's. A recipe file replaces every setting, and
 * the inputs if it names any. `recipe_among_paths` receives the place of the last such file, or
 * MARI_NONE. A failure may leave the recipe half changed, so work on a copy. */
bool mari_recipe_open(int *recipe_among_paths, mari_recipe *recipe, const char *const *paths,
                      int count, mari_file_role role, const char *scratch,
                      const mari_observer *observer, mari_error *error);

/* Whether a file, read as the recipe would read it, has a clip that moves, or is a pose with no
 * mesh in a format that usually holds motions. */
bool mari_recipe_finds_motion(mari_recipe *recipe, const char *path);

/* Takes out the motion that has this clip. */
bool mari_recipe_remove_motion(mari_recipe *recipe, const mari_preview_files *files, int clip,
                               mari_error *error);

/* Drops settings for clips and expressions that the files lack, and warns of each. */
void mari_recipe_prune(mari_recipe *recipe, const mari_preview_files *files,
                       const mari_observer *observer);

/* `chosen` has a flag for each of the files' clips: whether a job takes it. One must be set. */
void mari_recipe_get_chosen(bool *chosen, const mari_recipe *recipe,
                            const mari_preview_files *files);
bool mari_recipe_set_chosen(mari_recipe *recipe, const mari_preview_files *files,
                            const bool *chosen, mari_error *error);

/* A held expression, as a number in text. NULL stands for none. */
const char *mari_recipe_get_expression(const mari_recipe *recipe, const char *name,
                                       const char *clip);
bool mari_recipe_set_expression(mari_recipe *recipe, const char *name, const char *weight,
                                const char *clip, mari_error *error);

/* The map that a clip is retargeted with; the motion's own when the recipe's cannot be read. */
mari_humanoid mari_recipe_get_bone_map(const mari_recipe *recipe, const mari_preview_clip *clip);

/* Gives a bone a joint, or MARI_NONE, in that motion's clips of the same skeleton. A bone that had
 * the joint gets this bone's old one. No file of the user's is changed. */
bool mari_recipe_map_bone(mari_recipe *recipe, const mari_preview_clip *clip, mari_bone bone,
                          int joint, const char *scratch, mari_error *error);

/* Back to the map that every clip of that motion would have without its own. */
void mari_recipe_reset_bone_map(mari_recipe *recipe, const mari_preview_clip *clip);

/* Saves the recipe, with copies of the files that it uses from `scratch` in <name>-files/. */
bool mari_recipe_save_whole(const char *path, const mari_recipe *recipe, const char *scratch,
                            mari_error *error);

/* Does what that output's command does with the recipe. Missed quality limits become warnings.
 * `files` and `fitted` are as for mari_preview_lend; with no files, the inputs are read. */
bool mari_recipe_export(const char *path, mari_output output, const mari_recipe *recipe,
                        const mari_preview_files *files, const mari_fitted *fitted,
                        const mari_observer *observer, mari_error *error);

#endif
