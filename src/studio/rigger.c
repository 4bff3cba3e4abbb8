/* Which rigging tool is in hand, and which one a gesture goes to. */
#include "studio/tools.h"

#include "math/elementary.h"
#include <string.h>

/* ---- The tools' life ---- */

void mari_rigger_begin(mari_rigger *rigger)
{
    *rigger = (mari_rigger){.brush = mari_brush_defaults(), .dragged = MARI_NONE};
    rigger->brush.mirror = true;
}

void mari_rigger_drop(mari_studio *studio)
{
    mari_rigger *rigger = &studio->rigger;
    if (rigger->files) mari_arena_release(&rigger->painted.arena);
    mari_preview_files_release(rigger->files);
    mari_buffer_release(&rigger->dabs);
    rigger->files = NULL;
    rigger->is_painting = false;
    rigger->dragged = MARI_NONE;
    studio->viewing.painted = NULL;
}

const mari_avatar *mari_rigger_avatar(const mari_studio *studio)
{
    const mari_preview *preview = studio->preview;
    bool is_usable = preview && preview->take && mari_studio_mode(studio) == MARI_MODE_RESULT &&
                     strcmp(preview->files->inputs.avatar_path, studio->recipe.inputs[0]) == 0;
    return is_usable ? preview->files->avatar : NULL;
}

void mari_rigger_follow_preview(mari_studio *studio)
{
    const mari_rigger *rigger = &studio->rigger;
    const mari_avatar *avatar = mari_rigger_avatar(studio);
    if (!rigger->files) return;
    bool is_alike = avatar && avatar->vertex_count == rigger->painted.vertex_count &&
                    avatar->mesh_count == rigger->painted.mesh_count &&
                    avatar->skeleton->joint_count == rigger->painted.skeleton->joint_count;
    if (!is_alike ||
        (!rigger->is_painting && mari_preview_files_suit(studio->preview->files, &studio->recipe)))
        mari_rigger_drop(studio);
}

void mari_studio_take_tool(mari_studio *studio, mari_rig_tool tool)
{
    mari_rigger *rigger = &studio->rigger;
    if (tool == rigger->tool) return;
    mari_studio_lift_tool(studio, false);
    if (rigger->tool == MARI_TOOL_NONE) rigger->showed_weights = studio->viewing.weights;
    bool resumes = rigger->tool == MARI_TOOL_JOINTS && tool == MARI_TOOL_BRUSH;
    rigger->tool = tool;
    studio->viewing.weights = tool != MARI_TOOL_NONE || rigger->showed_weights;
    if (tool != MARI_TOOL_NONE) mari_studio_show(studio, MARI_MODE_RESULT);
    mari_studio_play(studio, tool != MARI_TOOL_JOINTS && (resumes || studio->playing));
    mari_studio_notify(studio, MARI_CHANGED_EDITOR | MARI_CHANGED_VIEW);
}

/* ---- What is seen ---- */

bool mari_rigger_look(mari_sight *s, const mari_studio *studio)
{
    *s = (mari_sight){mari_arena_begin(NULL, SIZE_MAX), .avatar = mari_rigger_avatar(studio)};
    if (!s->avatar || !mari_preview_pose_begin(&s->pose, s->avatar, &s->arena, NULL)) return false;
    const mari_viewing *viewing = &studio->viewing;
    mari_preview_pose_set(&s->pose, studio->preview->take, viewing->time, MARI_VEC3_ZERO);
    if (mari_viewing_is_bound(viewing, studio->preview))
        mari_preview_pose_bind(&s->pose, s->avatar);
    s->camera = mari_editor_world_camera(studio);
    return true;
}

/* ---- Entries of the recipe ---- */

static const char *option_of(mari_rig_tool tool)
{
    return tool == MARI_TOOL_JOINTS ? "joint" : "stroke";
}

int mari_studio_tool_count(const mari_studio *studio, mari_rig_tool tool)
{
    int count = 0;
    for (int i = 0; i < studio->recipe.entry_count; i++)
        count += mari_recipe_entry_is(&studio->recipe.entries[i], option_of(tool), NULL);
    return count;
}

void mari_studio_clear_tool(mari_studio *studio, mari_rig_tool tool)
{
    mari_error error;
    mari_rigger_drop(studio);
    mari_studio_end_step(studio);
    bool done =
        mari_recipe_set(mari_studio_begin_edit(studio), option_of(tool), NULL, NULL, &error);
    mari_studio_end_edit(studio, "the rig", done ? NULL : &error);
}

bool mari_rigger_add_entry(mari_recipe *recipe, mari_rig_tool tool, json_t *object,
                           mari_error *error)
{
    const char *text = mari_option_object_text(&recipe->arena, object);
    json_decref(object);
    return text ? mari_recipe_add(recipe, option_of(tool), text, NULL, error)
                : mari_fail(error, MARI_ERROR_MEMORY, "out of memory");
}

/* ---- Gestures ---- */

bool mari_studio_press_tool(mari_studio *studio, mari_vec2 at, float reach)
{
    mari_rigger *rigger = &studio->rigger;
    mari_studio_lift_tool(studio, false);
    mari_handles handles;
    if (mari_studio_joints(&handles, studio)) {
        rigger->dragged = mari_handles_pick(&handles, at, reach).handle;
        rigger->from = at;
        rigger->shift = MARI_VEC3_ZERO;
        if (rigger->dragged == MARI_NONE) return false;
        studio->viewing.weight_joint = mari_rigger_avatar(studio)->humanoid.joints[rigger->dragged];
    } else if (rigger->tool != MARI_TOOL_BRUSH || !mari_stroke_start(studio, at)) {
        return false;
    }
    mari_studio_notify(studio, MARI_CHANGED_EDITOR | MARI_CHANGED_VIEW);
    return true;
}

void mari_studio_move_tool(mari_studio *studio, mari_vec2 at)
{
    static const float least_drag = 0.003f; /* of the picture's height, so that a click selects */
    const mari_rigger *rigger = &studio->rigger;
    if (rigger->is_painting) {
        mari_stroke_continue(studio, at);
    } else if (rigger->dragged != MARI_NONE) {
        bool is_far = mari_hypotf(at.x - rigger->from.x, at.y - rigger->from.y) > least_drag;
        mari_joint_drag_to(studio, is_far ? at : rigger->from);
    }
    mari_studio_notify(studio, MARI_CHANGED_VIEW);
}

void mari_studio_lift_tool(mari_studio *studio, bool keep)
{
    mari_rigger *rigger = &studio->rigger;
    if (!rigger->is_painting && rigger->dragged == MARI_NONE) return;
    mari_studio_end_step(studio);
    if (rigger->is_painting) {
        if (!keep || studio->viewing.weight_joint == MARI_NONE || !mari_stroke_keep(studio))
            mari_rigger_drop(studio);
    } else if (keep && mari_vec3_length(rigger->shift) > 0.0f) {
        mari_joint_drag_keep(studio);
    }
    mari_buffer_release(&rigger->dabs);
    rigger->is_painting = false;
    rigger->dragged = MARI_NONE;
    mari_studio_notify(studio, MARI_CHANGED_EDITOR | MARI_CHANGED_VIEW);
}
