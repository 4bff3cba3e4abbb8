/* The page's commands. A request is a JSON array of a command's name and its values. */
#include "engine.h"
#include "host.h"

#include "base/buffer.h"
#include "base/text.h"
#include "job/output.h"
#include "retarget/faults.h"
#include "studio/composing.h"
#include "studio/given.h"
#include "support/clock.h"
#include "support/names.h"
#include <string.h>

mari_studio engine_studio;
static mari_studio *const studio = &engine_studio;

typedef struct call {
    const json_t *values; /* the first is the command's name */
    mari_arena arena;
} call;

static const json_t *value_at(const call *c, size_t place)
{
    return json_array_get(c->values, place);
}

/* NULL for a value that is no text. */
static const char *text_at(const call *c, size_t place)
{
    return json_string_value(value_at(c, place));
}

/* Anything but a number gives one that no index is. */
static int integer_at(const call *c, size_t place)
{
    const json_t *value = value_at(c, place);
    return json_is_integer(value) ? (int)json_integer_value(value) : INT32_MIN;
}

static float number_at(const call *c, size_t place)
{
    return (float)json_number_value(value_at(c, place));
}

static bool flag_at(const call *c, size_t place)
{
    return json_is_true(value_at(c, place));
}

/* A list of texts, with NULL after them. */
static const char **texts_at(call *c, size_t place)
{
    return engine_texts(&c->arena, value_at(c, place));
}

static mari_task *task_at(const call *c, size_t place)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): JavaScript holds a task by its address */
    return (mari_task *)(uintptr_t)json_integer_value(value_at(c, place));
}

/* ---- Beginning ---- */

/* The opening that brings back kept work, and the clip that was selected in it. */
static int restoring_ticket, restored_clip;

static void pass_on_changes(void *unused, mari_studio_change changes)
{
    (void)unused;
    host_changed((int)changes);
}

/* The message that has just been told is the error's, without the studio's own folders. */
static void pass_on_ending(void *unused, int ticket, const mari_error *error)
{
    (void)unused;
    if (ticket == restoring_ticket && !error) mari_studio_select_clip(studio, restored_clip);
    const char *told = studio->message.text.size ? (const char *)studio->message.text.data : "";
    host_ended(ticket, engine_error_codes[error ? error->code : MARI_OK], told);
}

/* The places stay for good, in an array that is never released. */
static json_t *begin(call *c)
{
    json_incref((json_t *)c->values);
    mari_studio_begin(studio, &(mari_studio_host){&host_storage,
                                                  {text_at(c, 1), text_at(c, 2), text_at(c, 3)},
                                                  mari_clock_seconds,
                                                  .changed = pass_on_changes,
                                                  .ended = pass_on_ending});
    return engine_tables();
}

static json_t *state(call *c)
{
    return engine_state(text_at(c, 1));
}

static json_t *figures(call *c)
{
    (void)c;
    return engine_figures();
}

static json_t *tell(call *c)
{
    int topic = mari_names_find(engine_topics, text_at(c, 1));
    int code = mari_names_find(engine_error_codes, text_at(c, 2));
    mari_studio_tell(studio, (mari_topic)topic, (mari_error_code)code, text_at(c, 3));
    return json_null();
}

/* ---- Files ---- */

static json_t *open_files(call *c)
{
    static const char *const roles[] = {"any", "avatar", "motion", NULL};
    int role = mari_names_find(roles, text_at(c, 2));
    const char **paths = texts_at(c, 1);
    if (!paths || role == MARI_NONE) return NULL;
    int count = (int)json_array_size(value_at(c, 1));
    return json_integer(mari_studio_open(studio, paths, count, (mari_file_role)role));
}

static json_t *open_move_set(call *c)
{
    (void)c;
    return json_integer(mari_studio_open_move_set(studio));
}

static json_t *restore(call *c)
{
    const char *path = text_at(c, 1);
    restored_clip = integer_at(c, 2);
    restoring_ticket = mari_studio_open(studio, &path, path != NULL, MARI_ROLE_ANY);
    return json_integer(restoring_ticket);
}

static json_t *start_afresh(call *c)
{
    (void)c;
    return json_integer(mari_studio_start_afresh(studio));
}

/* Saves the recipe as it is, and lists the files that it needs. It is null while the files are not
 * yet the recipe's. */
static json_t *save_session(call *c)
{
    const mari_preview_files *files = studio->files;
    const mari_recipe *recipe = &studio->recipe;
    if (!files || !mari_preview_files_suit(files, recipe)) return json_null();
    if (!mari_recipe_save(text_at(c, 1), recipe, NULL)) return NULL;
    json_t *paths = json_array();
    for (int i = 0; i < files->source_count; i++)
        json_array_append_new(paths, json_string(files->sources[i]));
    for (int i = 0; i < recipe->entry_count; i++) {
        const char *input = recipe->entries[i].input;
        if (input) json_array_append_new(paths, json_string(input));
    }
    return paths;
}

/* ---- Edits ---- */

static json_t *set(call *c)
{
    return text_at(c, 1) ? json_boolean(mari_studio_set(studio, text_at(c, 1), text_at(c, 2)))
                         : NULL;
}

static json_t *set_expression(call *c)
{
    const char *name = text_at(c, 1);
    float weight = json_is_number(value_at(c, 2)) ? number_at(c, 2) : NAN;
    return name ? json_boolean(mari_studio_set_expression(studio, name, weight)) : NULL;
}

static json_t *set_scope(call *c)
{
    mari_studio_set_scope(studio, flag_at(c, 1));
    return json_null();
}

static json_t *choose_clip(call *c)
{
    return json_boolean(mari_studio_choose_clip(studio, integer_at(c, 1), flag_at(c, 2)));
}

static json_t *choose_all(call *c)
{
    return json_boolean(mari_studio_choose_all(studio, flag_at(c, 1)));
}

static json_t *remove_clip(call *c)
{
    return json_boolean(mari_studio_remove_clip(studio, integer_at(c, 1)));
}

static json_t *map_bone(call *c)
{
    mari_bone bone = (mari_bone)integer_at(c, 1);
    return json_boolean(mari_studio_map_bone(studio, bone, integer_at(c, 2)));
}

static json_t *reset_bone_map(call *c)
{
    (void)c;
    mari_studio_reset_bone_map(studio);
    return json_null();
}

static json_t *rig(call *c)
{
    return engine_rig(text_at(c, 1), value_at(c, 2));
}

static json_t *edit(call *c)
{
    return engine_edit(text_at(c, 1), value_at(c, 2));
}

static json_t *compose(call *c)
{
    return engine_compose(value_at(c, 1), &c->arena);
}

static json_t *undo(call *c)
{
    mari_studio_undo(studio, flag_at(c, 1));
    return json_null();
}

/* ---- The view ---- */

static json_t *view_changed(void)
{
    mari_studio_notify(studio, MARI_CHANGED_VIEW);
    return json_null();
}

static json_t *set_view(call *c)
{
    enum { least_crowd = 2, largest_crowd = 10000 };
    static const float fastest = 100.0f;
    const json_t *given = value_at(c, 1);
    mari_viewing *v = &studio->viewing;
    v->bones = mari_json_bool(given, "bones", v->bones);
    v->colliders = mari_json_bool(given, "colliders", v->colliders);
    v->contacts = mari_json_bool(given, "contacts", v->contacts);
    v->weights = mari_json_bool(given, "weights", v->weights);
    v->weight_joint = mari_json_int(given, "weightJoint", v->weight_joint);
    v->crowd_count = mari_clamp_int(mari_json_int(given, "crowdCount", v->crowd_count), least_crowd,
                                    largest_crowd);
    studio->repeats = mari_json_bool(given, "repeats", studio->repeats);
    studio->speed = mari_clamp(mari_json_float(given, "speed", studio->speed), 0.0f, fastest);
    if (json_object_get(given, "playing"))
        mari_studio_play(studio, mari_json_bool(given, "playing", studio->playing));
    int mode = mari_names_find(engine_modes, mari_json_string(given, "mode", NULL));
    if (mode != MARI_NONE) mari_studio_show(studio, (mari_view_mode)mode);
    return view_changed();
}

static json_t *select_clip(call *c)
{
    mari_studio_select_clip(studio, integer_at(c, 1));
    return json_null();
}

static json_t *seek(call *c)
{
    mari_studio_seek(studio, number_at(c, 1));
    return json_null();
}

static json_t *step(call *c)
{
    mari_studio_step(studio, (int)json_integer_value(value_at(c, 1)));
    return json_null();
}

static json_t *go_to_worst(call *c)
{
    for (mari_fault fault = 0; text_at(c, 1) && fault < MARI_ALL_FAULT_COUNT; fault++) {
        if (strcmp(mari_fault_names[fault].key, text_at(c, 1)) == 0)
            mari_studio_go_to_worst(studio, fault);
    }
    return json_null();
}

static json_t *turn(call *c)
{
    mari_orbit_turn(&studio->viewing.orbit, number_at(c, 1), number_at(c, 2));
    return view_changed();
}

static json_t *pan(call *c)
{
    mari_orbit_pan(&studio->viewing.orbit, number_at(c, 1), number_at(c, 2));
    return view_changed();
}

static json_t *zoom(call *c)
{
    mari_orbit_zoom(&studio->viewing.orbit, number_at(c, 1));
    return view_changed();
}

static json_t *reset_camera(call *c)
{
    (void)c;
    studio->viewing.orbit = (mari_orbit){0};
    return view_changed();
}

/* ---- Outputs: each takes the ending of a name ---- */

static const char *output_path(call *c)
{
    const char *name =
        text_at(c, 1) ? mari_studio_proposed_name(&c->arena, studio, text_at(c, 1)) : NULL;
    return name ? mari_arena_format(&c->arena, "%s/%s", studio->host.places.outbox, name) : NULL;
}

static json_t *export_takes(call *c)
{
    const char *path = output_path(c), **options = texts_at(c, 2);
    if (!path || !options) return NULL;
    mari_output output = flag_at(c, 3) ? MARI_OUTPUT_BAKE : mari_studio_output_of(path);
    return json_integer(mari_studio_export(studio, path, output, options));
}

static json_t *save_picture(call *c)
{
    const char *path = output_path(c), **options = texts_at(c, 2);
    return path && options ? json_integer(mari_studio_save_picture(studio, path, options)) : NULL;
}

static json_t *save_recipe(call *c)
{
    const char *path = output_path(c);
    return path ? json_integer(mari_studio_save_recipe(studio, path, flag_at(c, 2))) : NULL;
}

/* ---- Work ---- */

static json_t *retry(call *c)
{
    (void)c;
    mari_studio_update_preview(studio);
    if (!studio->files && !mari_studio_is_busy(studio, MARI_TOPIC_OPEN))
        mari_studio_open(studio, NULL, 0, MARI_ROLE_ANY);
    return json_null();
}

static json_t *cancel(call *c)
{
    int work = mari_names_find(engine_topics, text_at(c, 1));
    if (work == MARI_NONE) work = (int)mari_studio_foremost_work(studio);
    if (work < MARI_WORK_COUNT) mari_studio_cancel(studio, (mari_topic)work);
    return json_null();
}

/* The folder of the lot that a task opens, or null. */
static json_t *given_folder(call *c)
{
    const mari_task *task = task_at(c, 1);
    const char *name =
        task->path_count ? mari_given_name(task->paths[0], task->places.inbox) : NULL;
    return name ? json_stringn(task->paths[0], (size_t)(name - task->paths[0]) - 1) : json_null();
}

static json_t *report_progress(call *c)
{
    mari_studio_report_task(task_at(c, 1), text_at(c, 2), number_at(c, 3));
    mari_studio_notify(studio, MARI_CHANGED_WORK);
    return json_null();
}

static json_t *fail_task(call *c)
{
    mari_task *task = task_at(c, 1);
    int code = mari_names_find(engine_error_codes, text_at(c, 2));
    mari_error_set(&task->error, (mari_error_code)code, "%s", text_at(c, 3));
    mari_studio_finish_task(studio, task);
    return json_null();
}

static const struct {
    const char *name;
    json_t *(*run)(call *c);
} commands[] = {
    {"begin", begin},
    {"state", state},
    {"figures", figures},
    {"tell", tell},
    {"open", open_files},
    {"openMoveSet", open_move_set},
    {"restore", restore},
    {"startAfresh", start_afresh},
    {"saveSession", save_session},
    {"set", set},
    {"setExpression", set_expression},
    {"setScope", set_scope},
    {"chooseClip", choose_clip},
    {"chooseAll", choose_all},
    {"removeClip", remove_clip},
    {"mapBone", map_bone},
    {"resetBoneMap", reset_bone_map},
    {"edit", edit},
    {"rig", rig},
    {"compose", compose},
    {"undo", undo},
    {"setView", set_view},
    {"selectClip", select_clip},
    {"seek", seek},
    {"step", step},
    {"goToWorst", go_to_worst},
    {"turn", turn},
    {"pan", pan},
    {"zoom", zoom},
    {"resetCamera", reset_camera},
    {"export", export_takes},
    {"picture", save_picture},
    {"saveRecipe", save_recipe},
    {"retry", retry},
    {"cancel", cancel},
    {"givenFolder", given_folder},
    {"progress", report_progress},
    {"fail", fail_task},
};

/* The answer lasts until the next request. It is NULL for a request that makes no sense. */
ENGINE_EXPORT const char *engine_ask(const char *request)
{
    static mari_buffer text;
    json_t *values = mari_json_parse(mari_bytes_of_text(request), NULL);
    call c = {values, mari_arena_begin(NULL, SIZE_MAX)};
    json_t *answer = NULL;
    for (int i = 0; text_at(&c, 0) && i < MARI_COUNT_OF(commands); i++) {
        if (strcmp(commands[i].name, text_at(&c, 0)) == 0) answer = commands[i].run(&c);
    }
    mari_buffer_release(&text);
    bool done = answer && mari_json_write(&text, answer, false, NULL);
    json_decref(answer);
    json_decref(values);
    mari_arena_release(&c.arena);
    return done ? (const char *)text.data : NULL;
}
