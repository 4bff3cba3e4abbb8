/* The options of loading and retargeting, by name. */
#ifndef MARI_JOB_OPTION_TABLES_H
#define MARI_JOB_OPTION_TABLES_H

#include "job/option.h"
#include <marionette/retarget.h>

/* Fills a mari_load_options. */
extern const mari_option_table mari_load_table;

/* For an option that repeats: adds NAME=WEIGHT to the mari_face_options at `field`. */
bool mari_parse_expression(void *field, const char *text, mari_arena *arena, mari_error *error);

/* What may differ from clip to clip. The paths stand in for what `options` holds in memory. */
typedef struct mari_clip_settings {
    mari_retarget_options options;
    const char *name;                       /* for the take, in place of the clip's */
    const char *source;                     /* the motion's clip, for a clip that the recipe adds */
    const char **part_clips, **layer_clips; /* the name of each part's and layer's clip */
    const char *bone_map_path, *rest_path, *face_track_path, *speech_path;
    float limits[MARI_ALL_FAULT_COUNT]; /* on the worst of each fault */
} mari_clip_settings;

/* A file keeps its travel, and the other outputs play in place. */
mari_clip_settings mari_clip_settings_defaults(mari_output output);

/* All of these fill a mari_clip_settings. */
extern const mari_option_table mari_timing_table, mari_source_table, mari_fit_table,
    mari_edit_table, mari_compose_table, mari_face_table, mari_hair_table, mari_cloth_table,
    mari_ragdoll_table, mari_placement_table, mari_quality_table;

#define MARI_CLIP_TABLES                                                                           \
    &mari_timing_table, &mari_source_table, &mari_fit_table, &mari_edit_table,                     \
        &mari_compose_table, &mari_face_table, &mari_hair_table, &mari_cloth_table,                \
        &mari_ragdoll_table, &mari_placement_table, &mari_quality_table

/* The same as a list, which ends with NULL. */
extern const mari_option_table *const mari_clip_tables[];

/* The one of those that has the option, which may then be given for one clip; or NULL. */
const mari_option_table *mari_clip_table_with(const char *name);

typedef struct mari_job_settings {
    const char *output, *report_path;
    int clip_count; /* 0 takes every clip that moves */
    const char **clips;
} mari_job_settings;

extern const mari_option_table mari_job_table;

/* The option "prop", which mari_recipe_attach_props reads. */
extern const mari_option_table mari_prop_table;

/* The options "joint" and "stroke", which mari_recipe_rig reads. */
extern const mari_option_table mari_rigging_table;

/* For the list of any command that runs a job. */
#define MARI_JOB_TABLES                                                                            \
    &mari_job_table, MARI_CLIP_TABLES, &mari_prop_table, &mari_rigging_table, &mari_load_table

#endif
