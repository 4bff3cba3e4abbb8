/* The edits that a studio's controls make: options, clips and bone maps. */
#include "studio/model.h"

#include "job/recipe_file.h"
#include <string.h>

/* ---- Options ---- */

/* A name is never for all clips. */
static const char *scope_of(const mari_studio *studio, const char *name)
{
    const mari_preview_clip *clip = mari_studio_clip(studio);
    if (clip && strcmp(name, "name") == 0) return clip->name;
    return mari_clip_table_with(name) ? mari_studio_scope(studio) : NULL;
}

mari_studio_value mari_studio_get(const mari_studio *studio, const mari_option *option)
{
    const char *name = option->name, *scope = scope_of(studio, name);
    const mari_option_table *table = mari_option_table_with(mari_recipe_tables, name);
    return (mari_studio_value){
        mari_recipe_get(&studio->recipe, name, scope),
        scope ? mari_recipe_get(&studio->recipe, name, NULL) : NULL,
        mari_option_default(table, mari_option_find(table, name), MARI_OUTPUT_FILE)};
}

static bool would_apply(const mari_studio *studio, const mari_option *option, const char *text)
{
    mari_studio_value value = mari_studio_get(studio, option);
    const mari_option_table *table = mari_option_table_with(mari_recipe_tables, option->name);
    bool varies = !value.shared && mari_option_default_varies(table, option);
    return !*text || (!varies && strcmp(text, mari_studio_inherited(&value)) == 0);
}

bool mari_studio_set(mari_studio *studio, const char *name, const char *text)
{
    mari_error error;
    mari_recipe *recipe = mari_studio_begin_edit(studio);
    const mari_option *option = mari_recipe_find(recipe, name, &error);
    if (option && text && would_apply(studio, option, text)) text = NULL;
    const char *scope = scope_of(studio, name), *own = mari_recipe_get(recipe, name, scope);
    bool done = option && ((text && own && strcmp(text, own) == 0) ||
                           mari_recipe_set(recipe, name, text, scope, &error));
    return mari_studio_end_edit(studio, name, done ? NULL : &error);
}

void mari_studio_set_scope(mari_studio *studio, bool for_one_clip)
{
    studio->for_one_clip = for_one_clip;
    mari_studio_end_step(studio);
    mari_studio_notify(studio, MARI_CHANGED_RECIPE);
}

float mari_studio_get_expression(const mari_studio *studio, const char *name)
{
    const char *text = mari_recipe_get_expression(&studio->recipe, name, mari_studio_scope(studio));
    double weight;
    return text && mari_number_from_string(&weight, text) ? (float)weight : NAN;
}

/* A weight of 0 says something only for one clip, where it outweighs that for all. */
bool mari_studio_set_expression(mari_studio *studio, const char *name, float weight)
{
    const char *scope = mari_studio_scope(studio);
    bool outweighs = scope && mari_recipe_get_expression(&studio->recipe, name, NULL);
    bool none = isnan(weight) || (weight == 0.0f && !outweighs);
    if (!none && weight == mari_studio_get_expression(studio, name)) return true;
    mari_number_text number = mari_number_shortest(none ? 0.0f : weight);
    mari_error error;
    bool done = mari_recipe_set_expression(mari_studio_begin_edit(studio), name,
                                           none ? NULL : number.text, scope, &error);
    return mari_studio_end_edit(studio, name, done ? NULL : &error);
}

/* ---- Clips ---- */

/* `others` is what the clips of other names become: true, false, or MARI_NONE to stay. */
static bool choose(mari_studio *studio, int clip, bool is_chosen, int others)
{
    const mari_preview_files *files = studio->files;
    if (!files || clip < 0 || clip >= files->clip_count) return false;
    mari_recipe *recipe = mari_studio_begin_edit(studio);
    bool *chosen = MARI_NEW(&recipe->arena, bool, files->clip_count);
    if (chosen) mari_recipe_get_chosen(chosen, recipe, files);
    for (int i = 0; chosen && i < files->clip_count; i++) {
        if (others != MARI_NONE) chosen[i] = others;
        if (strcmp(files->clips[i].name, files->clips[clip].name) == 0) chosen[i] = is_chosen;
    }
    mari_error error;
    bool failed = chosen && !mari_recipe_set_chosen(recipe, files, chosen, &error);
    return mari_studio_end_edit(studio, "the ticked clips", failed ? &error : NULL);
}

bool mari_studio_choose_clip(mari_studio *studio, int clip, bool chosen)
{
    return choose(studio, clip, chosen, MARI_NONE);
}

bool mari_studio_choose_all(mari_studio *studio, bool all_or_selected)
{
    return choose(studio, studio->clip, true, all_or_selected);
}

bool mari_studio_remove_clip(mari_studio *studio, int clip)
{
    if (!studio->files || clip < 0 || clip >= studio->files->clip_count) return false;
    mari_error error;
    mari_studio_end_step(studio);
    bool done =
        mari_recipe_remove_motion(mari_studio_begin_edit(studio), studio->files, clip, &error);
    return mari_studio_end_edit(studio, "the motions", done ? NULL : &error);
}

/* ---- Bone maps ---- */

const mari_preview_clip *mari_studio_mapped_clip(const mari_studio *studio)
{
    return studio->files && !studio->files->own_clips ? mari_studio_clip(studio) : NULL;
}

bool mari_studio_map_bone(mari_studio *studio, mari_bone bone, int joint)
{
    const mari_preview_clip *clip = mari_studio_mapped_clip(studio);
    if (!clip || (unsigned)bone >= MARI_BONE_COUNT || joint < MARI_NONE ||
        joint >= clip->motion->skeleton->joint_count)
        return false;
    mari_error error;
    bool done = mari_recipe_map_bone(mari_studio_begin_edit(studio), clip, bone, joint,
                                     studio->host.places.scratch, &error);
    return mari_studio_end_edit(studio, mari_bone_name(bone), done ? NULL : &error);
}

void mari_studio_reset_bone_map(mari_studio *studio)
{
    const mari_preview_clip *clip = mari_studio_mapped_clip(studio);
    if (!clip) return;
    mari_recipe_reset_bone_map(mari_studio_begin_edit(studio), clip);
    mari_studio_end_edit(studio, "the bone map", NULL);
}
