#include "job/export_job.h"

#include <marionette/export.h>

typedef struct export_settings {
    mari_export_options options;
    enum { linear, dual_quaternion } skinning;
} export_settings;

static const mari_option rows[] = {
    {"content", MARI_OPTION_CHOICE, offsetof(export_settings, options.content),
     "skinned|animation|vertex-cache",
     .help = "the whole avatar, clips alone, or every frame's vertices [skinned]"},
    {"key-tolerance", MARI_OPTION_FLOAT, offsetof(export_settings, options.key_tolerance), "MM",
     "drop glTF keys while the skin stays this near; 0 keeps all [0]", .high = 100.0f,
     .unit = 0.001f},
    {"skinning", MARI_OPTION_CHOICE, offsetof(export_settings, skinning), "linear|dual-quaternion",
     .help = "for a vertex cache; the second keeps the volume of twisted limbs [linear]"},
};

const mari_option_table mari_export_table = MARI_OPTION_TABLE("Export", rows, export_settings);

bool mari_job_export(mari_job *job, mari_error *error)
{
    export_settings settings = {mari_export_defaults(), linear};
    if (!mari_recipe_fill(&settings, &mari_export_table, job->recipe, NULL, &job->arena, error))
        return false;
    settings.options.dual_quaternion = settings.skinning == dual_quaternion;
    settings.options.observer = job->observer;
    return mari_job_run(job, error) && mari_export(job->settings.output, job->avatar, job->takes,
                                                   job->take_count, &settings.options, error);
}
