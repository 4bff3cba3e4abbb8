#include "job/package_job.h"

#include "base/buffer.h"
#include "job/inspect.h"
#include "support/file.h"
#include "support/stored.h"
#include <marionette/packaging.h>

typedef struct package_settings {
    mari_package_options options;
    const char *machine_path;
} package_settings;

/* clang-format off */
#define AT(field) offsetof(package_settings, field)
static const mari_option rows[] = {
    {"machine", MARI_OPTION_PATH, AT(machine_path), "FILE.json",
     .help = "a state machine that plays the clips, to store with them"},
    {"tolerance", MARI_OPTION_FLOAT, AT(options.compression.tolerance), "MM",
     "most error of a clip, 3 cm from any joint [0.1]", .low = 0.001f, .high = 1000, .unit = 0.001f},
    {"images", MARI_OPTION_SWITCH, AT(options.images), "on|off",
     .help = "include the images of the base colours [on]"},
};
/* clang-format on */

const mari_option_table mari_package_table = MARI_OPTION_TABLE("Package", rows, package_settings);

/* What the options say of baked hair, falls and cloth holds for the live ones too. */
static bool fill_settings(package_settings *settings, mari_job *job, mari_error *error)
{
    mari_clip_settings clip = mari_clip_settings_defaults();
    *settings = (package_settings){.options = mari_package_defaults()};
    if (!mari_recipe_fill(settings, &mari_package_table, job->recipe, NULL, &job->arena, error) ||
        !mari_recipe_fill(&clip, &mari_secondary_table, job->recipe, NULL, &job->arena, error)) {
        return false;
    }
    settings->options.hair = clip.options.hair;
    settings->options.ragdoll = clip.options.ragdoll;
    settings->options.cloth = clip.options.cloth;
    settings->options.strict_tolerance = mari_recipe_get(job->recipe, "tolerance") != NULL;
    settings->options.observer = job->observer;
    return true;
}

/* The package is loaded as a game would load it before it is saved. */
static bool save(mari_buffer *summary, mari_bytes bytes, const char *path, mari_error *error)
{
    json_t *description = mari_inspect_package(bytes, error);
    bool saved = description && mari_file_write(path, bytes, error);
    if (saved) {
        mari_buffer_format(summary, "%s:\n", path);
        mari_inspect_text(summary, description);
    }
    json_decref(description);
    return saved;
}

bool mari_job_package(mari_buffer *summary, mari_job *job, mari_error *error)
{
    const char *output = job->settings.output;
    package_settings settings;
    mari_buffer machine = {0}, bytes = {0};
    bool done =
        fill_settings(&settings, job, error) &&
        (!settings.machine_path || mari_stored_read(&machine, settings.machine_path, error)) &&
        mari_job_run(job, error);
    settings.options.machine = mari_buffer_bytes(&machine);
    done = done &&
           mari_package_to_bytes(&bytes, job->avatar, job->takes, job->take_count,
                                 &settings.options, error) &&
           save(summary, mari_buffer_bytes(&bytes), output, error);
    mari_buffer_release(&machine);
    mari_buffer_release(&bytes);
    return done;
}
