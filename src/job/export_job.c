#include "job/export_job.h"

#include "base/buffer.h"
#include "io/export.h"
#include "io/targets.h"
#include "job/shrink_options.h"
#include "retarget/passes/root_motion.h"
#include "support/file.h"
#include "support/storage.h"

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
    {"target", "Engine", MARI_OPTION_CHOICE, AT(options.target),
     "The engine that will import the file. This sets the format, loop names, root bone and materials that it "
     "needs.", .value = MARI_TARGET_NAMES},
    {"content", "Content", MARI_OPTION_CHOICE, AT(options.content),
     "Write the avatar with its clips (skinned), the clips only (animation), every frame's vertices "
     "(vertex-cache), or the face only (face).",
     .value = "skinned|animation|vertex-cache|face"},
    {"key-tolerance", "Key tolerance", MARI_OPTION_FLOAT, AT(options.key_tolerance),
     "In a GLB, VRM or VRMA, remove keys as long as the skin moves by less than this distance. 0 keeps every "
     "key.", .unit = MARI_UNIT_MILLIMETRES, .high = 100},
    {"skinning", "Skinning", MARI_OPTION_CHOICE, AT(skinning),
     "The skinning method for a vertex cache. Dual quaternions keep the volume of twisted limbs.",
     .value = "linear|dual-quaternion"},
    {"root-bone", "Root bone", MARI_OPTION_CHOICE, AT(options.root_bone),
     "Add the bone RootMotion on the floor, and move each clip's travel to it. With auto, the target engine "
     "decides.", .value = "auto|on|off"},
    {"loop-names", "Loop names", MARI_OPTION_CHOICE, AT(options.loop_names),
     "Add -loop to the name of each clip that repeats, as Godot expects. With auto, the target engine decides.",
     .value = "auto|on|off"},
    {"lit-materials", "Lit materials", MARI_OPTION_CHOICE, AT(options.lit_materials),
     "In a GLB, make toon materials react to light in programs that lack MToon. With auto, the target engine "
     "decides.", .value = "auto|on|off"},
    {"dense-morphs", "Dense morph targets", MARI_OPTION_CHOICE, AT(options.dense_morphs),
     "In a GLB or VRM, store every vertex of each morph target, which some importers need. With auto, the "
     "target engine decides.", .value = "auto|on|off"},
    {"fitted-colliders", "Fitted colliders", MARI_OPTION_SWITCH, AT(options.fitted_colliders),
     .help = "In a VRM, add colliders that fit the body, so that hair and skirts go through it less in other "
             "programs."},
    MARI_SHRINK_ROWS(AT(options.shrink)),
};
/* clang-format on */

const mari_option_table mari_export_table =
    MARI_OPTION_TABLE("Export", rows, export_settings, defaults);

const mari_format *mari_recipe_target_format(const mari_recipe *recipe)
{
    export_settings settings;
    defaults(&settings, MARI_OUTPUT_FILE);
    /* The recipe has checked its values, and none of these allocates. */
    mari_recipe_fill(&settings, &mari_export_table, recipe, NULL, NULL, NULL);
    return mari_target_usual_format(settings.options.target, settings.options.content);
}

bool mari_job_complete_output(mari_job *job, mari_error *error)
{
    const char *path = job->settings.output;
    if (job->output != MARI_OUTPUT_FILE || !path || *mari_path_extension(path)) return true;
    const mari_format *format = mari_recipe_target_format(job->recipe);
    if (!format || !*mari_path_name(path) || *mari_path_name(path) == '.') return true;
    job->settings.output = mari_arena_format(&job->arena, "%s%s", path, format->extension);
    return mari_arena_check(&job->arena, error);
}

/* A root bone carries the travel, unless the recipe says where that goes. */
static bool extract_travel(mari_job *job, const mari_format *format, mari_export_options options,
                           mari_error *error)
{
    mari_target_settle(&options, format);
    if (options.root_bone != MARI_EXPORT_ON || !(format->holds & MARI_HOLDS_GAME_RIG) ||
        options.content == MARI_EXPORT_VERTEX_CACHE)
        return true;
    for (int i = 0; i < job->take_count; i++) {
        mari_take *take = mari_job_take(job, i);
        if (job->clips[i].retargeted && !job->clips[i].travel_is_chosen &&
            take->root_motion == MARI_ROOT_MOTION_KEEP &&
            !mari_take_set_root_motion(take, MARI_ROOT_MOTION_EXTRACT, error))
            return false;
    }
    return true;
}

static bool is_input(const mari_job *job, const char *path)
{
    bool found = false;
    for (int i = 0; i < job->inputs->motion_count; i++)
        found |= mari_storage_same(job->load.storage, job->inputs->motions[i].path, path);
    for (int i = 0; i < job->recipe->entry_count; i++) {
        const mari_recipe_entry *entry = &job->recipe->entries[i];
        if (entry->input) found |= mari_storage_same(job->load.storage, entry->input, path);
    }
    return found;
}

/* Names the files that go beside the output, and refuses one that would replace an input. */
static bool list_clip_files(mari_buffer *text, mari_job *job, mari_error *error)
{
    const char **paths =
        mari_export_clip_paths(&job->arena, job->settings.output, job->takes, job->take_count);
    if (!paths) return mari_arena_fail(&job->arena, error);
    for (int i = 0; i < job->take_count; i++) {
        if (is_input(job, paths[i])) {
            return mari_fail(error, MARI_ERROR_IO,
                             "%s: writing a clip there would replace an input; give the output "
                             "another name",
                             paths[i]);
        }
        mari_buffer_format(text, ", %s", paths[i]);
    }
    return true;
}

static bool describe_import(mari_job *job, const mari_format *format,
                            const mari_export_options *options, mari_error *error)
{
    const char *const *steps = mari_export_steps(options->target, format->export_format);
    if (!steps) return true;
    mari_buffer *text = &job->written;
    mari_buffer_format(text, "For %s: %s", mari_targets[options->target].label,
                       job->settings.output);
    if (mari_export_splits(format, options) && !list_clip_files(text, job, error)) return false;
    for (int i = 0; steps[i]; i++) mari_buffer_format(text, "\n  %d. %s", i + 1, steps[i]);
    mari_buffer_text(text, "\n");
    return mari_buffer_check(text, error);
}

static void describe_compression(mari_buffer *text, const mari_export_options *options)
{
    mari_shrink_summary(text, options->shrink.report,
                        options->key_tolerance > 0.0f ? "the key tolerance" : NULL);
    mari_buffer_text(text, "  in three.js, call the GLTFLoader's setMeshoptDecoder first\n");
}

bool mari_job_export(mari_job *job, mari_error *error)
{
    export_settings settings;
    if (!mari_job_read_table(&settings, job, &mari_export_table, error)) return false;
    mari_export_options *options = &settings.options;
    options->dual_quaternion = settings.skinning == 1;
    options->observer = job->observer;
    options->storage = job->load.storage;
    options->shrink.threads = job->threads;
    options->shrink.report = &job->compression;
    const char *path = job->settings.output;
    const mari_format *format = mari_format_of_path(path, MARI_FORMAT_EXPORT);
    if (!mari_job_load(job, error)) return false;
    /* A line with no motion has no body to write, where the format can leave that out. */
    if (job->inputs->own_clips && mari_recipe_get(job->recipe, "speech", NULL) &&
        !mari_recipe_get(job->recipe, "content", NULL) && format->holds & MARI_HOLDS_FACE)
        options->content = MARI_EXPORT_FACE;
    options->content = mari_format_content(format, options->content);
    if (!mari_export_check(format, options, job->planned_count, job->plans_cloth, error)) {
        mari_error_prefix(error, "%s", path);
        return false;
    }
    bool done = mari_job_make_takes(job, error) && extract_travel(job, format, *options, error) &&
                describe_import(job, format, options, error) &&
                mari_export(path, job->inputs->avatar, job->takes, job->take_count, options, error);
    if (done && options->shrink.compress) describe_compression(&job->written, options);
    if (!done) mari_buffer_release(&job->written);
    return done;
}
