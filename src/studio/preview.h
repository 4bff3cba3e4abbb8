/* A preview: what a recipe makes of one clip, or of a crowd, ready to draw at any moment. */
#ifndef MARI_STUDIO_PREVIEW_H
#define MARI_STUDIO_PREVIEW_H

#include "picture/stage.h"
#include "retarget/edit/trace.h"
#include "retarget/source/contacts.h"
#include "studio/files.h"

/* The three ways to see a clip, from left to right. */
typedef enum mari_pane {
    MARI_PANE_SOURCE,
    MARI_PANE_RAW,
    MARI_PANE_RESULT,
    MARI_PANE_COUNT
} mari_pane;

typedef enum mari_preview_kind {
    MARI_PREVIEW_REST,  /* the avatar with no clip */
    MARI_PREVIEW_DRAFT, /* a quick raw copy, with no physics, to show while the clip is fitted */
    MARI_PREVIEW_CLIP,
    MARI_PREVIEW_CROWD,
    MARI_PREVIEW_TAKE /* for a job, with only `take` and `report`; it cannot be drawn */
} mari_preview_kind;

/* Constant once made, so any number of threads may share it. */
typedef struct mari_preview {
    mari_arena arena;
    atomic_int holders;
    mari_preview_files *files;
    mari_preview_kind kind;
    int clip; /* among the files', or MARI_NONE */

    /* Of a crowd, or of the two takes when they have cloth, which no live character can show. */
    mari_bake *bake;

    /* All that follows is empty in a crowd. */
    mari_take *take;        /* the same as a job's */
    mari_springs_desc hair; /* with the colliders that it met */
    mari_subject subject;   /* for the camera */

    /* These are there only for a retargeted clip. Arrays have an item for each frame of `take`. */
    mari_take *raw; /* in a draft, `take` itself */
    mari_retarget_report report;
    mari_figure source;             /* at the avatar's size */
    mari_figure_pose *source_poses; /* in the space of the raw take's poses */
    int source_point_count; /* follow the subject's points, for a camera that sees the source */
    unsigned *planted;      /* a bit for each mari_support */
    mari_edit_trace trace;  /* not in a draft */
} mari_preview;

/* Previews of the same files, whose takes a job is to use. */
typedef struct mari_fitted {
    int count;
    mari_preview **previews;
} mari_fitted;

/* Has the job use the files' inputs, and the takes of `fitted`, which may be NULL. They must have
 * been made with the same options. The job borrows both. */
void mari_preview_lend(mari_job *job, const mari_preview_files *files, const mari_fitted *fitted);

/* `clip` counts the files' clips; MARI_NONE gives the avatar at rest. Each of these holds `files`,
 * and the caller is the preview's first holder. */
mari_preview *mari_preview_of_clip(mari_preview_files *files, const mari_recipe *recipe, int clip,
                                   const mari_observer *observer, mari_error *error);
mari_preview *mari_preview_of_draft(mari_preview_files *files, const mari_recipe *recipe, int clip,
                                    mari_error *error);
mari_preview *mari_preview_of_take(mari_preview_files *files, const mari_recipe *recipe, int clip,
                                   mari_output output, const mari_observer *observer,
                                   mari_error *error);

/* The bake that `marionette bake` would make. */
mari_preview *mari_preview_of_crowd(mari_preview_files *files, const mari_recipe *recipe,
                                    const mari_fitted *fitted, const mari_observer *observer,
                                    mari_error *error);

/* An empty one, to be filled in from elsewhere. */
mari_preview *mari_preview_create(mari_preview_files *files, mari_preview_kind kind,
                                  mari_error *error);

/* Sets the subject of one whose takes and source are there. */
bool mari_preview_measure(mari_preview *preview, mari_error *error);

/* Its memory, without that of its files. */
size_t mari_preview_bytes(const mari_preview *preview);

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

/* Gives a pose that is set other local transforms. */
void mari_preview_pose_replace(mari_preview_pose *pose, const mari_avatar *avatar,
                               const mari_transform *local);

/* Stands an avatar that came bare as it was modelled, where the hips of a pose that is set are.
 * The first matrix of the palette then places the mesh. `local` is left as it was. */
void mari_preview_pose_bind(mari_preview_pose *pose, const mari_avatar *avatar);

#endif
