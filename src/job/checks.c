#include "job/checks.h"

#include "asset/motion.h"
#include "asset/names.h"
#include "job/composing.h"
#include "retarget/check.h"
#include "support/storage.h"
#include <string.h>

/* ---- Places ---- */

bool mari_job_check_places(mari_job *job, mari_error *error)
{
    const mari_storage *storage = job->load.storage;
    const char *report = job->settings.report_path, *output = job->settings.output;
    if (report && output && mari_storage_same_place(storage, report, output)) {
        return mari_fail(error, MARI_ERROR_IO,
                         "%s: the report would replace the output; give it another name", report);
    }
    return (!output ||
            mari_storage_check_writable(storage, output, job->output == MARI_OUTPUT_BAKE, error)) &&
           (!report || mari_storage_check_writable(storage, report, false, error));
}

/* ---- Inputs ---- */

static bool check_not_output(const mari_job *job, const char *input, mari_error *error)
{
    const char *outputs[] = {job->settings.output, job->settings.report_path};
    for (int i = 0; i < MARI_COUNT_OF(outputs); i++) {
        if (outputs[i] && mari_storage_is_inside(job->load.storage, input, outputs[i])) {
            return mari_fail(error, MARI_ERROR_IO,
                             "%s: writing there would replace the input %s; choose another place",
                             outputs[i], input);
        }
    }
    return true;
}

static bool check_inputs_survive(const mari_job *job, const mari_inputs *inputs, mari_error *error)
{
    bool safe = check_not_output(job, inputs->avatar_path, error);
    for (int i = 0; safe && i < inputs->motion_count; i++)
        safe = check_not_output(job, inputs->motions[i].path, error);
    for (int i = 0; safe && i < job->recipe->entry_count; i++) {
        const mari_recipe_entry *entry = &job->recipe->entries[i];
        if (entry->input) safe = check_not_output(job, entry->input, error);
    }
    return safe;
}

bool mari_job_refuse_clip(mari_job *job, const mari_inputs *inputs, const char *name,
                          mari_error *error)
{
    const char *known = "none";
    for (int i = 0, count = 0; i < inputs->motion_count; i++) {
        const mari_motion *motion = inputs->motions[i].motion;
        for (int clip = 0; clip < motion->clip_count; clip++) {
            const char *quoted = mari_arena_format(&job->arena, "'%s'", motion->clips[clip].name);
            known = quoted ? mari_names_append(&job->arena, known, count++, quoted) : NULL;
        }
    }
    if (!known) return mari_arena_fail(&job->arena, error);
    return mari_fail(error, MARI_ERROR_INVALID, "%s: no clip is called '%s'; the clips are %s",
                     job->recipe->inputs[job->recipe->input_count - 1], name, known);
}

/* A misspelt clip name must not pass in silence, whether it chooses a clip or holds its options. */
static bool check_clip_name(mari_job *job, const mari_inputs *inputs, const char *name,
                            mari_error *error)
{
    const mari_motion *motion;
    int clip;
    return !name || mari_inputs_find_clip(&motion, &clip, inputs, name) ||
           mari_job_refuse_clip(job, inputs, name, error);
}

/* A clip that is made from a misspelt one is missing too, so the name that nothing defines is the
 * one to give. If every name is defined, they go round in a circle. */
static bool check_source_clips(mari_job *job, const mari_inputs *inputs, mari_error *error)
{
    const mari_recipe *recipe = job->recipe;
    const char *circular = NULL;
    for (const mari_recipe_entry *entry = recipe->entries;
         entry < recipe->entries + recipe->entry_count; entry++) {
        const char *name = mari_recipe_entry_uses(&job->arena, entry);
        if (check_clip_name(job, inputs, name, error)) continue;
        if (!mari_recipe_get(recipe, "source", name) && !mari_recipe_get(recipe, "join", name))
            return false;
        circular = name;
    }
    return circular
               ? mari_fail(error, MARI_ERROR_INVALID,
                           "the clip '%s' is made from itself; check its source, parts and layers",
                           circular)
               : mari_arena_check(&job->arena, error);
}

static bool has_clip(const mari_motion *motion, const char *name)
{
    return mari_motion_find_clip(motion, name) != MARI_NONE;
}

/* Options go by name, so those of a clip that the recipe makes would take over another file's. */
static bool check_new_names(mari_job *job, const mari_inputs *inputs, mari_error *error)
{
    for (int i = 0; i < job->recipe->entry_count; i++) {
        const char *origin = mari_recipe_origin(&job->arena, job->recipe, i),
                   *name = job->recipe->entries[i].clip;
        for (int k = 0; origin && k < inputs->motion_count; k++) {
            mari_input_motion input = inputs->motions[k];
            if (!has_clip(input.motion, name) || has_clip(input.motion, origin)) continue;
            return mari_fail(error, MARI_ERROR_INVALID,
                             "%s: this motion already has a clip called '%s'; give another name to "
                             "the clip that is made from '%s'",
                             input.path, name, origin);
        }
    }
    return true;
}

/* Whether the recipe makes another clip of one of the motion's. */
static bool is_source_clip(mari_job *job, const mari_motion *motion)
{
    for (int i = 0; i < job->recipe->entry_count; i++) {
        const char *name = mari_recipe_entry_uses(&job->arena, &job->recipe->entries[i]);
        if (name && has_clip(motion, name)) return true;
    }
    return false;
}

static void warn_if_unused(mari_job *job, mari_input_motion input)
{
    if (is_source_clip(job, input.motion)) return;
    for (int i = 0; i < input.motion->clip_count; i++) {
        if (mari_job_chooses(job, input.motion, i)) return;
    }
    mari_warn(&job->observer,
              "%s: this motion is not used, because the option 'clip' names none of its clips, "
              "such as '%s'",
              input.path, input.motion->clips[0].name);
}

bool mari_job_check_inputs(mari_job *job, const mari_inputs *inputs, mari_error *error)
{
    if (!check_inputs_survive(job, inputs, error)) return false;
    const mari_recipe *recipe = job->recipe;
    if (!check_source_clips(job, inputs, error) || !check_new_names(job, inputs, error))
        return false;
    for (int i = 0; i < recipe->entry_count; i++) {
        const char *name = mari_recipe_entry_names_clip(&recipe->entries[i]);
        if (!check_clip_name(job, inputs, name, error)) return false;
    }
    for (int i = 0; !inputs->own_clips && i < inputs->motion_count; i++)
        warn_if_unused(job, inputs->motions[i]);
    return true;
}

/* ---- Clips ---- */

static bool plan_take(mari_job *job, const char *name, mari_error *error)
{
    const char **names = mari_arena_grow(&job->arena, job->planned_names, job->planned_count,
                                         &job->planned_capacity, sizeof *names);
    if (!names) return mari_arena_fail(&job->arena, error);
    job->planned_names = names;
    names[job->planned_count++] = name;
    return true;
}

/* `sized_twice` is set for a clip that has both a height and a scale. */
static bool check_clip(bool *sized_twice, mari_job *job, mari_input_motion input, int clip,
                       mari_error *error)
{
    mari_clip_setup setup;
    const mari_retarget_options *options = &setup.settings.options;
    bool own = job->inputs->own_clips;
    bool sound =
        mari_clip_setup_begin(&setup, job, input.motion, clip, error) &&
        (own || mari_retarget_check(job->inputs->avatar, input.motion, clip, options, error)) &&
        plan_take(job, mari_clip_setup_name(&setup, input.motion, clip), error);
    if (sound) {
        job->plans_cloth |= !own && options->cloth.materials && *options->cloth.materials;
        *sized_twice |= options->height > 0.0f && options->scale != 1.0f;
    } else {
        mari_job_name_clip_in(error, input, clip);
    }
    mari_clip_setup_release(&setup);
    return sound;
}

bool mari_job_check_clips(mari_job *job, mari_error *error)
{
    /* The files that options name are read again for the work, and give their warnings then. */
    mari_observer observer = job->load.observer;
    job->load.observer.warn = NULL;
    job->planned_count = 0;
    bool sound = true, sized_twice = false;
    for (int i = 0; sound && i < job->inputs->motion_count; i++) {
        mari_input_motion input = job->inputs->motions[i];
        for (int clip = 0; sound && clip < input.motion->clip_count; clip++) {
            if (mari_job_chooses(job, input.motion, clip))
                sound = check_clip(&sized_twice, job, input, clip, error);
        }
    }
    job->load.observer = observer;
    if (sound && sized_twice)
        mari_warn(&job->observer,
                  "the option 'scale' is ignored, since the option 'height' sets the size");
    return sound;
}
