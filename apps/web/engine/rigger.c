/* The rigging tools' commands and state, in the shapes of rigger.d.ts. */
#include "engine.h"

#include "support/names.h"

static mari_studio *const studio = &engine_studio;
static const char *const tools[] = {"none", "joints", "brush", NULL};

/* ---- State ---- */

/* Those that move some skin, or could be given some. */
static json_t *bones_json(const mari_avatar *avatar)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bool *is_bound = MARI_NEW(&arena, bool, avatar->skeleton->joint_count);
    json_t *bones = json_array();
    for (const mari_bind_range *skin = avatar->skins;
         is_bound && avatar->skin_count && skin < avatar->skins + avatar->skin_count; skin++) {
        for (int i = 0; i < skin->bind_count; i++)
            is_bound[avatar->binds[skin->first_bind + i].joint] = true;
    }
    for (mari_bone bone = 0; is_bound && bone < MARI_BONE_COUNT; bone++) {
        int joint = avatar->humanoid.joints[bone];
        if (joint == MARI_NONE) continue;
        is_bound[joint] = false;
        json_array_append_new(bones, json_pack("{si, ss, sb}", "joint", joint, "name",
                                               mari_bone_name(bone), "isHumanoid", true));
    }
    for (int joint = 0; is_bound && joint < avatar->skeleton->joint_count; joint++) {
        if (!is_bound[joint]) continue;
        json_array_append_new(bones, json_pack("{si, so, sb}", "joint", joint, "name",
                                               engine_text(avatar->skeleton->names[joint]),
                                               "isHumanoid", false));
    }
    mari_arena_release(&arena);
    return bones;
}

json_t *engine_rigger_state(void)
{
    if (!studio->files) return json_null();
    const mari_rigger *rigger = &studio->rigger;
    const mari_avatar *avatar = studio->files->avatar;
    return json_pack("{ss, ss, sf, sf, sb, sb, sb, sb, si, si, so}", "tool", tools[rigger->tool],
                     "mode", mari_brush_verbs[rigger->brush.mode], "radius",
                     (double)rigger->brush.radius, "strength", (double)rigger->brush.strength,
                     "mirror", rigger->brush.mirror, "fingers", rigger->shows_fingers, "wasBare",
                     avatar->was_bare, "hasSkin", avatar->skin_count > 0, "jointCount",
                     mari_studio_tool_count(studio, MARI_TOOL_JOINTS), "strokeCount",
                     mari_studio_tool_count(studio, MARI_TOOL_BRUSH), "bones", bones_json(avatar));
}

json_t *engine_joints_state(void)
{
    mari_handles handles;
    return mari_studio_joints(&handles, studio) ? engine_handles_json(&handles) : json_null();
}

/* ---- Commands: each takes one object ---- */

static int tool_in(const json_t *given)
{
    return mari_names_find(tools, mari_json_string(given, "tool", ""));
}

static json_t *set(const json_t *given)
{
    mari_rigger *rigger = &studio->rigger;
    mari_brush *brush = &rigger->brush;
    int mode = mari_names_find(mari_brush_verbs, mari_json_string(given, "mode", ""));
    mari_studio_lift_tool(studio, true);
    if (mode != MARI_NONE) brush->mode = (mari_brush_mode)mode;
    brush->radius = mari_clamp(mari_json_float(given, "radius", brush->radius), 0.001f, 10.0f);
    brush->strength = mari_clamp(mari_json_float(given, "strength", brush->strength), 0.0f, 1.0f);
    brush->mirror = mari_json_bool(given, "mirror", brush->mirror);
    rigger->shows_fingers = mari_json_bool(given, "fingers", rigger->shows_fingers);
    if (tool_in(given) != MARI_NONE) mari_studio_take_tool(studio, (mari_rig_tool)tool_in(given));
    mari_studio_notify(studio, MARI_CHANGED_EDITOR);
    return json_false();
}

static json_t *pick(const json_t *given)
{
    mari_handles handles;
    mari_studio_joints(&handles, studio);
    int bone = mari_handles_pick(&handles, engine_place(given), engine_reach(given)).handle;
    return bone == MARI_NONE ? json_null() : json_string(mari_bone_name((mari_bone)bone));
}

static json_t *brush_size(const json_t *given)
{
    return json_real((double)mari_studio_brush_size(studio, engine_place(given)));
}

static json_t *pick_bone(const json_t *given)
{
    return json_boolean(mari_studio_pick_bone(studio, engine_place(given)));
}

static json_t *press(const json_t *given)
{
    return json_boolean(mari_studio_press_tool(studio, engine_place(given), engine_reach(given)));
}

static json_t *move(const json_t *given)
{
    mari_studio_move_tool(studio, engine_place(given));
    return json_true();
}

static json_t *lift(const json_t *given)
{
    bool keep = mari_json_bool(given, "keep", false);
    mari_studio_lift_tool(studio, keep);
    return json_boolean(keep);
}

static json_t *nudge(const json_t *given)
{
    mari_studio_nudge_joint(studio, engine_steps(given));
    return json_true();
}

static json_t *clear(const json_t *given)
{
    if (tool_in(given) > MARI_TOOL_NONE)
        mari_studio_clear_tool(studio, (mari_rig_tool)tool_in(given));
    return json_true();
}

json_t *engine_rig(const char *command, const json_t *given)
{
    static const engine_command commands[] = {{"set", set},
                                              {"pick", pick},
                                              {"brushSize", brush_size},
                                              {"pickBone", pick_bone},
                                              {"press", press},
                                              {"move", move},
                                              {"lift", lift},
                                              {"nudge", nudge},
                                              {"clear", clear}};
    return engine_run(commands, MARI_COUNT_OF(commands), command, given);
}
