#include "studio/files.h"

#include "base/buffer.h"
#include "base/text.h"
#include "job/composing.h"
#include "studio/recipe_edit.h"
#include "support/storage.h"
#include <string.h>

/* ---- What the files depend on ---- */

static bool wants_dual_quaternion(const mari_recipe *recipe)
{
    const char *skinning = mari_recipe_get(recipe, "skinning", NULL);
    return skinning && mari_text_same(skinning, "dual-quaternion");
}

/* The options "source" and "join" add a clip to a motion as that is loaded. A bare mesh is rigged
 * only when there are motions. */
static void describe(mari_buffer *text, const mari_recipe *recipe, bool with_motions)
{
    mari_buffer_format(text, "%d%d", wants_dual_quaternion(recipe), recipe->input_count > 1);
    for (int i = 0; i < (with_motions ? recipe->input_count : 1); i++)
        mari_buffer_format(text, " %zu:%s", strlen(recipe->inputs[i]), recipe->inputs[i]);
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    for (int i = 0; i < recipe->entry_count; i++) {
        const mari_recipe_entry *entry = &recipe->entries[i];
        const char *origin = with_motions ? mari_recipe_origin(&arena, recipe, i) : NULL;
        if (origin) {
            mari_buffer_format(text, " %zu:%s%zu:%s", strlen(entry->clip), entry->clip,
                               strlen(origin), origin);
        } else if (mari_option_find(&mari_load_table, entry->option->name) ||
                   mari_option_find(&mari_rigging_table, entry->option->name) ||
                   mari_option_find(&mari_prop_table, entry->option->name)) {
            mari_recipe_describe_entry(text, entry);
        }
    }
    text->out_of_memory |= arena.failure != MARI_OK;
    mari_arena_release(&arena);
}

static bool keep_description(const char **kept, mari_arena *arena, const mari_recipe *recipe,
                             bool with_motions, mari_error *error)
{
    mari_buffer text = {0};
    describe(&text, recipe, with_motions);
    bool done = mari_buffer_check(&text, error);
    if (done) *kept = mari_arena_string(arena, (const char *)text.data);
    mari_buffer_release(&text);
    return done && mari_arena_check(arena, error);
}

bool mari_preview_files_suit(const mari_preview_files *files, const mari_recipe *recipe)
{
    mari_buffer text = {0};
    describe(&text, recipe, true);
    bool suits = !text.out_of_memory && strcmp((const char *)text.data, files->key) == 0;
    mari_buffer_release(&text);
    return suits;
}

/* ---- A storage that notes what is read from another ---- */

typedef struct recorder {
    const mari_storage *storage;
    mari_preview_files *files;
    int capacity;
} recorder;

static mari_path_kind find_recorded(void *context, const char *path)
{
    return mari_storage_find(((const recorder *)context)->storage, path);
}

static bool list_recorded(void *context, const char *folder, mari_storage_visit *visit,
                          void *visitor, mari_error *error)
{
    const mari_storage *storage = ((const recorder *)context)->storage;
    return storage->list(storage->context, folder, visit, visitor, error);
}

static bool read_recorded(mari_buffer *bytes, void *context, const char *path, size_t limit,
                          mari_error *error)
{
    recorder *r = context;
    mari_preview_files *files = r->files;
    if (!r->storage->read(bytes, r->storage->context, path, limit, error)) return false;
    const char *copy = mari_arena_string(&files->arena, path);
    const char **sources = mari_arena_grow(&files->arena, (void *)files->sources,
                                           files->source_count, &r->capacity, sizeof *sources);
    if (!copy || !sources) return mari_arena_fail(&files->arena, error);
    files->sources = sources;
    sources[files->source_count++] = copy;
    return true;
}

/* ---- Loading ---- */

mari_preview_files *mari_preview_files_create(mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_preview_files *files = MARI_NEW(&arena, mari_preview_files, 1);
    if (files) *files = (mari_preview_files){.arena = arena, .holders = 1};
    if (!files) mari_arena_explain(&arena, error);
    return files;
}

bool mari_preview_files_index(mari_preview_files *files, mari_error *error)
{
    const mari_inputs *inputs = &files->inputs;
    files->avatar = inputs->avatar;
    files->own_clips = inputs->own_clips;
    int count = 0;
    for (int i = 0; i < inputs->motion_count; i++) count += inputs->motions[i].motion->clip_count;
    files->clips = MARI_NEW(&files->arena, mari_preview_clip, count);
    for (int i = 0; files->clips && i < inputs->motion_count; i++) {
        mari_input_motion input = inputs->motions[i];
        for (int clip = 0; clip < input.motion->clip_count; clip++) {
            files->clips[files->clip_count++] =
                (mari_preview_clip){input.motion->clips[clip].name, input.path, input.motion, clip};
        }
    }
    return mari_arena_check(&files->arena, error);
}

/* No job's checks are made: options for clips that have gone must not stop the loading. */
static bool load_inputs(mari_preview_files *files, const mari_recipe *recipe,
                        const mari_observer *observer, mari_error *error)
{
    mari_load_options load;
    if (!mari_recipe_load_options(&load, recipe, observer, &files->arena, error)) return false;
    recorder r = {recipe->storage, .files = files};
    mari_storage recorded = {find_recorded, read_recorded, .list = list_recorded, .context = &r};
    if (!mari_storage_is_files(recipe->storage)) load.storage = &recorded;
    return mari_inputs_load(&files->inputs, recipe, &load, error) &&
           mari_preview_files_index(files, error);
}

mari_bake_options mari_preview_bake_options(const mari_preview_files *files,
                                            const mari_observer *observer)
{
    mari_bake_options options = mari_bake_defaults();
    options.dual_quaternion = files->dual_quaternion;
    options.measure = false;
    options.level_count = 1;
    if (observer) options.observer = *observer;
    return options;
}

static bool bake_avatar(mari_preview_files *files, const mari_observer *observer, mari_error *error)
{
    mari_bake_options options = mari_preview_bake_options(files, observer);
    options.all_morphs = true;
    files->bake = mari_bake_create(files->avatar, NULL, 0, &options, error);
    if (!files->bake) mari_error_prefix(error, "%s", files->inputs.avatar_path);
    return files->bake != NULL;
}

mari_preview_files *mari_preview_files_load(mari_recipe *recipe, const char *known_look,
                                            const mari_observer *observer, mari_error *error)
{
    mari_preview_files *files = mari_preview_files_create(error);
    if (!files) return NULL;
    files->dual_quaternion = wants_dual_quaternion(recipe);
    if (load_inputs(files, recipe, observer, error)) {
        mari_recipe_prune(recipe, files, observer);
        if (keep_description(&files->key, &files->arena, recipe, true, error) &&
            keep_description(&files->look, &files->arena, recipe, false, error) &&
            ((known_look && strcmp(known_look, files->look) == 0) ||
             bake_avatar(files, observer, error)))
            return files;
    }
    mari_preview_files_release(files);
    return NULL;
}

void mari_preview_files_share_bake(mari_preview_files *files, mari_preview_files *earlier)
{
    files->bake_owner =
        mari_preview_files_hold(earlier->bake_owner ? earlier->bake_owner : earlier);
    files->bake = earlier->bake;
}

mari_preview_files *mari_preview_files_hold(mari_preview_files *files)
{
    if (files) atomic_fetch_add(&files->holders, 1);
    return files;
}

void mari_preview_files_release(mari_preview_files *files)
{
    while (files && atomic_fetch_sub(&files->holders, 1) == 1) {
        mari_preview_files *owner = files->bake_owner;
        if (!owner) mari_bake_destroy(files->bake);
        mari_inputs_release(&files->inputs);
        mari_arena_release(&files->arena);
        files = owner;
    }
}

int mari_preview_find_clip(const mari_preview_files *files, const char *name, const char *path)
{
    for (int i = 0; i < files->clip_count; i++) {
        const mari_preview_clip *clip = &files->clips[i];
        if (strcmp(clip->name, name) == 0 && (!path || strcmp(clip->path, path) == 0)) return i;
    }
    return MARI_NONE;
}
