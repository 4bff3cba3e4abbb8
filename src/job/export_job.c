#include "job/export_job.h"

#include <marionette/export.h>

typedef struct export_settings {
    mari_export_options options;
    int skinning; /* 1 for dual quaternions */
} export_settings;

static void defaults(void *target, mari_output output)
{
    (void)output;
    mari_export_options options = mari_export_defaults();
    *(export_settings *)target = (export_settings){options, options.dual_quaternion};
}

/* clang-format off */
#define AT(field) offsetof(export_settings, field)
static const mari_option rows[] = {
    {"content", "Content", MARI_OPTION_CHOICE, AT(options.content),
     "Write the whole avatar, the clips alone, or every frame's vertices.",
     .value = "skinned|animation|vertex-cache"},
    {"key-tolerance", "Key tolerance", MARI_OPTION_FLOAT, AT(options.key_tolerance),
     "Drop glTF keys while the skin stays this near; 0 keeps them all.", .unit = MARI_UNIT_MILLIMETRES, .high = 100},
    {"skinning", "Skinning", MARI_OPTION_CHOICE, AT(skinning),
     "In a vertex cache, dual quaternions keep the volume of twisted limbs.", .value = "linear|dual-quaternion"},
};
/* clang-format on */

const mari_option_table mari_export_table =
    MARI_OPTION_TABLE("Export", rows, export_settings, defaults);

bool mari_job_export(mari_job *job, mari_error *error)
{
    export_settings settings;
    if (!mari_job_read_table(&settings, job, &mari_export_table, error)) return false;
    settings.options.dual_quaternion = settings.skinning == 1;
    settings.options.observer = job->observer;
    settings.options.storage = job->load.storage;
    return mari_job_make_takes(job, error) &&
           mari_export(job->settings.output, job->inputs->avatar, job->takes, job->take_count,
                       &settings.options, error);
}
