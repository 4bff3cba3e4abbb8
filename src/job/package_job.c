#include "job/package_job.h"

#include "asset/names.h"
#include "base/buffer.h"
#include "base/text.h"
#include "io/stored_files.h"
#include "job/inspect.h"
#include "job/shrink_options.h"
#include "pack/package_from_takes.h"
#include <string.h>

typedef struct package_settings {
    mari_package_options options;
    const char *machine_path;
    bool auto_machine;
} package_settings;

static void defaults(void *target, mari_output output)
{
    (void)output;
    *(package_settings *)target = (package_settings){.options = mari_package_defaults()};
}

/* clang-format off */
#define AT(field) offsetof(package_settings, field)
static const mari_option rows[] = {
    {"machine", "State machine", MARI_OPTION_PATH, AT(machine_path),
     "A file with a state machine that plays the clips. It is stored in the package.", .value = "FILE.json"},
    {"auto-machine", "Automatic state machine", MARI_OPTION_FLAG, AT(auto_machine),
     .help = "Make a state machine from the clips. It is also written beside the package, as a JSON file that "
             "you can edit."},
    {"tolerance", "Tolerance", MARI_OPTION_FLOAT, AT(options.compression.tolerance),
     "The largest error that compression may add, measured 3 cm from each joint.", .unit = MARI_UNIT_MILLIMETRES,
     .low = 0.001f, .high = 1000},
    {"images", "Images", MARI_OPTION_SWITCH, AT(options.images),
     .help = "Include the texture images in the package."},
    MARI_SHRINK_ROWS(AT(options.shrink)),
};
/* clang-format on */

const mari_option_table mari_package_table =
    MARI_OPTION_TABLE("Package", rows, package_settings, defaults);

/* What the options say of baked hair, falls and cloth holds for the live ones too. */
static bool fill_settings(package_settings *settings, mari_job *job, mari_error *error)
{
    mari_clip_settings clip;
    if (!mari_job_read_table(settings, job, &mari_package_table, error) ||
        !mari_job_clip_settings(&clip, job, NULL, error))
        return false;
    settings->options.hair = clip.options.hair;
    settings->options.ragdoll = clip.options.ragdoll;
    settings->options.cloth = clip.options.cloth;
    settings->options.strict_tolerance = mari_recipe_get(job->recipe, "tolerance", NULL) != NULL;
    settings->options.observer = job->observer;
    settings->options.shrink.threads = job->threads;
    return true;
}

/* The package is loaded as a game would load it before it is saved. */
static bool save(mari_job *job, mari_bytes bytes, mari_error *error)
{
    const char *path = job->settings.output;
    json_t *description = mari_inspect_package(bytes, error);
    bool saved = description && mari_storage_write(job->load.storage, path, bytes, error);
    if (saved) {
        mari_buffer_format(&job->written, "%s:\n", path);
        mari_inspect_text(&job->written, description);
    }
    json_decref(description);
    return saved;
}

/* Its name says that it is made anew each time, so that nobody keeps their edits in it. */
static bool save_machine(mari_job *job, mari_bytes text, mari_error *error)
{
    static const char extension[] = ".mpack";
    const char *output = job->settings.output;
    size_t stem = strlen(output) - (mari_text_ends_with(output, extension) ? strlen(extension) : 0);
    const char *path = mari_arena_format(&job->arena, "%.*s.auto-machine.json", (int)stem, output);
    if (!path) return mari_arena_fail(&job->arena, error);
    mari_buffer_format(&job->written,
                       "%s: the state machine. To change it, edit a copy and make the package "
                       "again with that copy.\n",
                       path);
    return mari_storage_write(job->load.storage, path, text, error);
}

/* A slip in the machine is refused before the clips are fitted, which may take minutes. */
static bool read_machine(mari_buffer *text, package_settings *settings, mari_job *job,
                         mari_error *error)
{
    const char *path = settings->machine_path;
    if (!mari_stored_file_read(text, path, "machine", &job->load, error) ||
        !mari_job_load(job, error))
        return false;
    settings->options.machine = mari_buffer_bytes(text);
    const char **names =
        mari_unique_names(&job->arena, job->planned_names, job->planned_count, "clip");
    if (!names) return mari_arena_fail(&job->arena, error);
    if (mari_package_check_machine(job->inputs->avatar, names, job->planned_count,
                                   &settings->options, error))
        return true;
    mari_error_prefix(error, "%s", path);
    return false;
}

bool mari_job_package(mari_job *job, mari_error *error)
{
    package_settings settings;
    mari_buffer machine = {0}, generated = {0}, bytes = {0};
    bool done = fill_settings(&settings, job, error);
    settings.options.auto_machine = settings.auto_machine ? &generated : NULL;
    settings.options.shrink.report = &job->compression;
    done = done && (!settings.machine_path || read_machine(&machine, &settings, job, error)) &&
           mari_job_make_takes(job, error) &&
           mari_package_to_bytes(&bytes, job->inputs->avatar, job->takes, job->take_count,
                                 &settings.options, error) &&
           save(job, mari_buffer_bytes(&bytes), error) &&
           (!settings.auto_machine || save_machine(job, mari_buffer_bytes(&generated), error));
    if (done && settings.options.shrink.compress)
        mari_shrink_summary(&job->written, &job->compression, "each clip's error");
    mari_buffer_release(&generated);
    mari_buffer_release(&machine);
    mari_buffer_release(&bytes);
    return done;
}
