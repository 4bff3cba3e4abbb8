/* The rigging tool that drags the joints of a mesh that came bare. */
#include "studio/tools.h"

#include "anim/humanoid.h"
#include "job/rigging.h"

static bool read_joint(mari_rig_joint *joint, const mari_recipe_entry *entry, mari_arena *arena)
{
    mari_rigging one = {0};
    if (!mari_recipe_entry_is(entry, "joint", NULL) ||
        !mari_option_apply(&one, entry->option, entry->text, arena, NULL))
        return false;
    *joint = one.joints[0];
    return true;
}

/* Each bone's joint in the bound mesh, with what the recipe and a drag have moved since. */
static void place_joints(mari_vec3 *places, const mari_studio *studio, mari_sight *s)
{
    const mari_avatar *avatar = s->avatar;
    const mari_rigger *rigger = &studio->rigger;
    mari_mat34 bound_from_world = mari_mat34_inverse(s->pose.palette[0]);
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = mari_max_int(avatar->humanoid.joints[bone], 0);
        places[bone] =
            mari_mat34_point(bound_from_world, mari_mat34_translation(s->pose.world[joint]));
    }
    mari_rig_joint placed;
    for (int i = 0; i < studio->recipe.entry_count; i++) {
        if (read_joint(&placed, &studio->recipe.entries[i], &s->arena))
            places[placed.bone] = mari_transform_point(avatar->bound_from_file, placed.position);
    }
    if (rigger->dragged == MARI_NONE) return;
    mari_vec3 shift = rigger->shift;
    int twin = rigger->brush.mirror ? (int)mari_bone_mirror((mari_bone)rigger->dragged) : MARI_NONE;
    if (twin == rigger->dragged) {
        shift.x = 0.0f;
    } else if (twin != MARI_NONE) {
        places[twin] = mari_vec3_add(places[twin], mari_vec3_mirror(shift));
    }
    places[rigger->dragged] = mari_vec3_add(places[rigger->dragged], shift);
}

static bool look_at_joints(mari_sight *s, mari_vec3 *places, const mari_studio *studio)
{
    if (!mari_rigger_look(s, studio) || !mari_viewing_is_bound(&studio->viewing, studio->preview))
        return false;
    place_joints(places, studio, s);
    return true;
}

static int selected_bone(const mari_studio *studio, const mari_avatar *avatar)
{
    int joint = studio->viewing.weight_joint;
    if (joint < 0 || joint >= avatar->skeleton->joint_count) return MARI_NONE;
    return mari_bone_find(mari_paint_joint_name(avatar, joint));
}

bool mari_studio_joints(mari_handles *handles, const mari_studio *studio)
{
    static const float nearest = 0.01f;
    *handles = (mari_handles){.selected = MARI_NONE};
    if (!studio->viewing.as_bound) return false;
    mari_sight s;
    mari_vec3 places[MARI_BONE_COUNT];
    bool is_shown = look_at_joints(&s, places, studio);
    if (is_shown) handles->selected = selected_bone(studio, s.avatar);
    for (mari_bone bone = 0; is_shown && bone < MARI_BONE_COUNT; bone++) {
        mari_bone_region region = mari_bone_region_of(bone);
        mari_vec3 seen =
            mari_editor_project(&s.camera, mari_mat34_point(s.pose.palette[0], places[bone]));
        if (s.avatar->humanoid.joints[bone] == MARI_NONE || seen.z < nearest ||
            region == MARI_REGION_FACE ||
            (region == MARI_REGION_FINGERS && !studio->rigger.shows_fingers))
            continue;
        int parent = mari_humanoid_parent(&s.avatar->humanoid, bone);
        if (parent != MARI_NONE && !handles->of[parent].is_shown) parent = MARI_NONE;
        handles->of[bone] = (struct mari_handle){true, true, parent, {seen.x, seen.y}};
    }
    mari_arena_release(&s.arena);
    return is_shown;
}

static bool keep_joint(mari_recipe *recipe, mari_bone bone, mari_vec3 place, mari_arena *arena,
                       mari_error *error)
{
    for (int i = recipe->entry_count - 1; i >= 0; i--) {
        mari_rig_joint earlier;
        if (read_joint(&earlier, &recipe->entries[i], arena) && earlier.bone == bone)
            mari_recipe_remove_entry(recipe, i);
    }
    json_t *joint = json_pack("{ss, so}", "bone", mari_bone_name(bone), "at",
                              mari_json_from_floats((float[]){place.x, place.y, place.z}, 3));
    return mari_rigger_add_entry(recipe, MARI_TOOL_JOINTS, joint, error);
}

void mari_joint_drag_keep(mari_studio *studio)
{
    mari_sight s;
    mari_vec3 places[MARI_BONE_COUNT];
    if (look_at_joints(&s, places, studio)) {
        mari_bone bone = (mari_bone)studio->rigger.dragged;
        mari_bone bones[] = {bone, studio->rigger.brush.mirror ? mari_bone_mirror(bone) : bone};
        mari_transform file_from_bound = mari_transform_inverse(s.avatar->bound_from_file);
        mari_recipe *recipe = mari_studio_begin_edit(studio);
        mari_error error;
        bool done = true;
        for (int i = 0; done && i < MARI_COUNT_OF(bones); i++) {
            done = s.avatar->humanoid.joints[bones[i]] == MARI_NONE ||
                   keep_joint(recipe, bones[i],
                              mari_transform_point(file_from_bound, places[bones[i]]), &s.arena,
                              &error);
        }
        studio->rigger.dragged = MARI_NONE;
        mari_studio_end_edit(studio, mari_bone_name(bone), done ? NULL : &error);
    }
    mari_arena_release(&s.arena);
}

/* From the camera's axes to the bound mesh's. */
static mari_vec3 bound_from_seen(const mari_sight *s, mari_vec3 shift)
{
    return mari_mat34_vector(mari_mat34_inverse(s->pose.palette[0]),
                             mari_quat_rotate(s->camera.eye.rotation, shift));
}

void mari_joint_drag_to(mari_studio *studio, mari_vec2 at)
{
    mari_rigger *rigger = &studio->rigger;
    mari_sight s;
    mari_vec3 places[MARI_BONE_COUNT];
    rigger->shift = MARI_VEC3_ZERO;
    if (look_at_joints(&s, places, studio)) {
        mari_vec3 start = mari_mat34_point(s.pose.palette[0], places[rigger->dragged]);
        float scale = mari_editor_project(&s.camera, start).z / s.camera.focal_length;
        rigger->shift = bound_from_seen(&s, (mari_vec3){scale * (at.x - rigger->from.x),
                                                        scale * (rigger->from.y - at.y), 0.0f});
    }
    mari_arena_release(&s.arena);
}

void mari_studio_nudge_joint(mari_studio *studio, mari_vec3 steps)
{
    static const float step = 0.005f;
    mari_rigger *rigger = &studio->rigger;
    mari_sight s;
    if (mari_rigger_look(&s, studio) && rigger->dragged == MARI_NONE) {
        rigger->dragged = selected_bone(studio, s.avatar);
        rigger->shift = bound_from_seen(&s, mari_vec3_scale(steps, step));
        if (rigger->dragged != MARI_NONE) mari_joint_drag_keep(studio);
        rigger->dragged = MARI_NONE;
    }
    mari_arena_release(&s.arena);
}
