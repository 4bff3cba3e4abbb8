/* A preview: what a recipe makes of one clip, or of a crowd, ready to draw at any moment. */
#ifndef MARI_STUDIO_PREVIEW_H
#define MARI_STUDIO_PREVIEW_H

#include "picture/stage.h"
#include "retarget/source/contacts.h"
#include "studio/files.h"

/* The three ways to see a clip, from left to right. */
typedef enum mari_pane {
    MARI_PANE_SOURCE,
    MARI_PANE_RAW,
    MARI_PANE_RESULT,
    MARI_PANE_COUNT
} mari_pane;

/* Constant once made, so any number of threads may share it. */
typedef struct mari_preview {
    mari_arena arena;
    atomic_int holders;
    mari_preview_files *files;

    /* Of a crowd, or of the two takes when they have cloth, which no live character can show. */
    mari_bake *bake;

    /* All that follows is empty in a crowd. */
    mari_take *take;        /* the same as a job's */
    mari_springs_desc hair; /* with the colliders that it met */
    mari_subject subject;   /* for the camera */

    /* These are there only for a retargeted clip. Arrays have an item for each frame of `take`. */
    mari_take *raw;
    mari_retarget_report report;
    mari_figure source;             /* at the avatar's size */
    mari_figure_pose *source_poses; /* in the space of the raw take's poses */
    int source_point_count; /* follow the subject's points, for a camera that sees the source */
    unsigned *planted;      /* a bit for each mari_support */
} mari_preview;

/* `clip` counts the files' clips; MARI_NONE shows the avatar at rest. Both hold `files`, and the
 * caller is the preview's first holder. */
mari_preview *mari_preview_of_clip(mari_preview_files *files, const mari_recipe *recipe, int clip,
                                   const mari_observer *observer, mari_error *error);

/* The bake that `marionette bake` would make. */
mari_preview *mari_preview_of_crowd(mari_preview_files *files, const mari_recipe *recipe,
                                    const mari_observer *observer, mari_error *error);

/* The last holder to let go frees it. Both accept NULL. */
mari_preview *mari_preview_hold(mari_preview *preview);
void mari_preview_release(mari_preview *preview);

/* The avatar at one moment. The arrays are sized as the avatar's. */
typedef struct mari_preview_pose {
    int frame; /* the nearest */
    mari_transform root;
    mari_transform *local;
    mari_mat34 *world, *palette;
    float *morphs, *expressions;
} mari_preview_pose;

bool mari_preview_pose_begin(mari_preview_pose *pose, const mari_avatar *avatar, mari_arena *arena,
                             mari_error *error);

/* Poses a take at `time`, which is clamped, placed as the take says and then moved by `shift`. */
void mari_preview_pose_set(mari_preview_pose *pose, const mari_take *take, float time,
                           mari_vec3 shift);

#endif
