#include "studio/model.h"

#include "anim/humanoid.h"
#include "base/buffer.h"
#include "job/rigging.h"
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

/* The one that is drawn, or NULL where the tools have no use. */
static const mari_avatar *shown_avatar(const mari_studio *studio)
{
    const mari_preview *preview = studio->preview;
    bool is_usable = preview && preview->take && mari_studio_mode(studio) == MARI_MODE_RESULT &&
                     strcmp(preview->files->inputs.avatar_path, studio->recipe.inputs[0]) == 0;
    return is_usable ? preview->files->avatar : NULL;
}

void mari_rigger_follow_preview(mari_studio *studio)
{
    const mari_rigger *rigger = &studio->rigger;
    const mari_avatar *avatar = shown_avatar(studio);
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

typedef struct sight {
    mari_arena arena;
    const mari_avatar *avatar;
    mari_preview_pose pose;
    mari_editor_camera camera; /* in the world */
} sight;

/* Release its arena whatever happens. */
static bool look(sight *s, const mari_studio *studio)
{
    *s = (sight){mari_arena_begin(NULL, SIZE_MAX), .avatar = shown_avatar(studio)};
    if (!s->avatar || !mari_preview_pose_begin(&s->pose, s->avatar, &s->arena, NULL)) return false;
    const mari_viewing *viewing = &studio->viewing;
    mari_preview_pose_set(&s->pose, studio->preview->take, viewing->time, MARI_VEC3_ZERO);
    if (mari_viewing_is_bound(viewing, studio->preview))
        mari_preview_pose_bind(&s->pose, s->avatar);
    mari_view view = mari_viewing_camera(viewing, studio->preview, studio->editor.aspect);
    s->camera =
        (mari_editor_camera){mari_transform_from_mat34(mari_mat34_inverse(view.view_from_world)),
                             0.5f * view.clip_from_view[1][1], studio->editor.aspect};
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
    studio->last_subject[0] = '\0';
    bool done =
        mari_recipe_set(mari_studio_begin_edit(studio), option_of(tool), NULL, NULL, &error);
    mari_studio_end_edit(studio, "the rig", done ? NULL : &error);
}

static void write_place(mari_buffer *text, mari_vec3 place)
{
    mari_buffer_format(text, "[%s, %s, %s]", mari_number_shortest(place.x).text,
                       mari_number_shortest(place.y).text, mari_number_shortest(place.z).text);
}

/* Releases the text. */
static bool add_entry(mari_recipe *recipe, mari_rig_tool tool, mari_buffer *text, mari_error *error)
{
    bool done = mari_buffer_check(text, error) &&
                mari_recipe_add(recipe, option_of(tool), (const char *)text->data, NULL, error);
    mari_buffer_release(text);
    return done;
}

/* ---- Joints ---- */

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
static void place_joints(mari_vec3 *places, const mari_studio *studio, sight *s)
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
        places[twin] = mari_vec3_add(places[twin], (mari_vec3){-shift.x, shift.y, shift.z});
    }
    places[rigger->dragged] = mari_vec3_add(places[rigger->dragged], shift);
}

static bool look_at_joints(sight *s, mari_vec3 *places, const mari_studio *studio)
{
    if (!look(s, studio) || !mari_viewing_is_bound(&studio->viewing, studio->preview)) return false;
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
    sight s;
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
    int kept = 0;
    for (int i = 0; i < recipe->entry_count; i++) {
        mari_rig_joint earlier;
        if (!read_joint(&earlier, &recipe->entries[i], arena) || earlier.bone != bone)
            recipe->entries[kept++] = recipe->entries[i];
    }
    recipe->entry_count = kept;
    mari_buffer text = {0};
    mari_buffer_format(&text, "{\"bone\": \"%s\", \"at\": ", mari_bone_name(bone));
    write_place(&text, place);
    mari_buffer_text(&text, "}");
    return add_entry(recipe, MARI_TOOL_JOINTS, &text, error);
}

static void keep_drag(mari_studio *studio)
{
    sight s;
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
static mari_vec3 bound_from_seen(const sight *s, mari_vec3 shift)
{
    return mari_mat34_vector(mari_mat34_inverse(s->pose.palette[0]),
                             mari_quat_rotate(s->camera.eye.rotation, shift));
}

static void drag_joint(mari_studio *studio, mari_vec2 at)
{
    mari_rigger *rigger = &studio->rigger;
    sight s;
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
    sight s;
    if (look(&s, studio) && rigger->dragged == MARI_NONE) {
        rigger->dragged = selected_bone(studio, s.avatar);
        rigger->shift = bound_from_seen(&s, mari_vec3_scale(steps, step));
        if (rigger->dragged != MARI_NONE) keep_drag(studio);
        rigger->dragged = MARI_NONE;
    }
    mari_arena_release(&s.arena);
}

/* ---- The brush ---- */

typedef struct touch {
    const mari_mesh *mesh; /* NULL where there is no skin */
    const uint32_t *corners;
    float shares[3];
    float depth, scale; /* before the camera; and of the picture, to a metre of the avatar */
} touch;

/* `seen` has the mesh's vertices as mari_editor_project gives them. */
static void touch_triangle(touch *nearest, const mari_mesh *mesh, const uint32_t *corners,
                           const mari_vec3 *seen, mari_vec2 at)
{
    touch found = {mesh, .corners = corners};
    float area = 0.0f, sum = 0.0f;
    for (int k = 0; k < 3; k++) {
        mari_vec3 a = seen[corners[(k + 1) % 3]], b = seen[corners[(k + 2) % 3]];
        if (!(seen[corners[k]].z > 0.0f)) return;
        found.shares[k] = (a.x - at.x) * (b.y - at.y) - (a.y - at.y) * (b.x - at.x);
        area += found.shares[k];
    }
    for (int k = 0; k < 3; k++) {
        if (area == 0.0f || found.shares[k] / area < 0.0f) return;
        sum += found.shares[k] /= area * seen[corners[k]].z;
    }
    found.depth = 1.0f / sum;
    for (int k = 0; k < 3; k++) found.shares[k] /= sum;
    if (!nearest->mesh || found.depth < nearest->depth) *nearest = found;
}

static touch touch_skin(const mari_studio *studio, mari_vec2 at)
{
    sight s;
    touch nearest = {0};
    mari_vec3 *seen =
        look(&s, studio) ? MARI_NEW(&s.arena, mari_vec3, s.avatar->vertex_count) : NULL;
    for (int i = 0; seen && i < s.avatar->mesh_count; i++) {
        const mari_mesh *mesh = &s.avatar->meshes[i];
        if (mesh->skin == MARI_NONE || mesh->view == MARI_VIEW_FIRST_PERSON) continue;
        for (int v = 0; v < mesh->vertex_count; v++) {
            mari_mat34 skin = mari_mesh_skin_matrix(mesh, v, s.pose.palette);
            seen[v] = mari_editor_project(&s.camera, mari_mat34_point(skin, mesh->positions[v]));
        }
        for (int k = 0; k < mesh->index_count; k += 3)
            touch_triangle(&nearest, mesh, mesh->indices + k, seen, at);
    }
    if (nearest.mesh) nearest.scale = s.camera.focal_length * s.pose.root.scale.y / nearest.depth;
    mari_arena_release(&s.arena);
    return nearest;
}

float mari_studio_brush_size(const mari_studio *studio, mari_vec2 at)
{
    return studio->rigger.brush.radius * touch_skin(studio, at).scale;
}

bool mari_studio_pick_bone(mari_studio *studio, mari_vec2 at)
{
    touch found = touch_skin(studio, at);
    if (!found.mesh) return false;
    int corner = found.shares[1] > found.shares[0];
    if (found.shares[2] > found.shares[corner]) corner = 2;
    int bind =
        found.mesh->binds[(size_t)found.corners[corner] * (size_t)found.mesh->influence_count];
    studio->viewing.weight_joint = shown_avatar(studio)->binds[bind].joint;
    mari_studio_notify(studio, MARI_CHANGED_EDITOR | MARI_CHANGED_VIEW);
    return true;
}

/* The loaded avatar is constant, so the brush works on a copy of its weights. */
static bool copy_weights(mari_studio *studio, mari_error *error)
{
    mari_rigger *rigger = &studio->rigger;
    mari_avatar *copy = &rigger->painted;
    if (rigger->files) return true;
    rigger->files = mari_preview_files_hold(studio->preview->files);
    *copy = *rigger->files->avatar;
    copy->arena = mari_arena_begin(NULL, SIZE_MAX);
    copy->skins = MARI_COPY(&copy->arena, mari_bind_range, copy->skins, copy->skin_count);
    copy->meshes = MARI_COPY(&copy->arena, mari_mesh, copy->meshes, copy->mesh_count);
    for (int i = 0; copy->meshes && i < copy->mesh_count; i++) {
        mari_mesh *mesh = &copy->meshes[i];
        size_t count = (size_t)mesh->vertex_count * (size_t)mesh->influence_count;
        mesh->binds = MARI_COPY(&copy->arena, uint16_t, mesh->binds, count);
        mesh->weights = MARI_COPY(&copy->arena, float, mesh->weights, count);
    }
    studio->viewing.painted = copy;
    return mari_arena_check(&copy->arena, error) &&
           mari_painter_begin(&rigger->painter, copy, &copy->arena, error);
}

static bool add_dab(mari_studio *studio, mari_vec3 place, mari_error *error)
{
    static const float steps_a_metre = 1e4f; /* which keeps the recipe short */
    mari_rigger *rigger = &studio->rigger;
    place = (mari_vec3){roundf(place.x * steps_a_metre) / steps_a_metre,
                        roundf(place.y * steps_a_metre) / steps_a_metre,
                        roundf(place.z * steps_a_metre) / steps_a_metre};
    mari_buffer_append(&rigger->dabs, &place, sizeof place);
    return mari_buffer_check(&rigger->dabs, error) &&
           mari_painter_dab(&rigger->painter, &rigger->brush, studio->viewing.weight_joint, place,
                            error);
}

/* Dabs are evenly spaced, however fast the pointer moves. A leap is to another part of the body, so
 * it is not filled in. */
static void paint(mari_studio *studio, touch found)
{
    static const float spacing = 0.35f, leap = 4.0f; /* in radii */
    mari_rigger *rigger = &studio->rigger;
    mari_error error;
    bool done = copy_weights(studio, &error);
    mari_vec3 place = MARI_VEC3_ZERO, last = place;
    for (int k = 0; done && k < 3; k++) {
        int vertex = found.mesh->first_vertex + (int)found.corners[k];
        place = mari_vec3_add_scaled(place, rigger->painter.places[vertex], found.shares[k]);
    }
    if (rigger->dabs.size)
        memcpy(&last, rigger->dabs.data + rigger->dabs.size - sizeof last, sizeof last);
    float radii = mari_vec3_distance(last, place) / rigger->brush.radius;
    if (!rigger->dabs.size || radii > leap) {
        done = done && add_dab(studio, place, &error);
    } else {
        for (int i = 1; done && (float)i * spacing <= radii; i++)
            done = add_dab(studio, mari_vec3_lerp(last, place, (float)i * spacing / radii), &error);
    }
    if (done) return;
    mari_rigger_drop(studio);
    mari_studio_tell(studio, MARI_TOPIC_EDIT, error.code, error.message);
}

static bool keep_stroke(mari_studio *studio)
{
    const mari_rigger *rigger = &studio->rigger;
    const mari_brush *brush = &rigger->brush;
    json_t *name =
        json_string(mari_paint_joint_name(&rigger->painted, studio->viewing.weight_joint));
    json_t *head = json_pack("{so}", mari_brush_verbs[brush->mode], name);
    mari_recipe *recipe = mari_studio_begin_edit(studio);
    const char *opening = head ? mari_option_object_text(&recipe->arena, head) : NULL;
    json_decref(head);
    mari_buffer text = {.out_of_memory = !opening};
    if (opening) mari_buffer_append(&text, opening, (size_t)(strrchr(opening, '}') - opening));
    mari_buffer_format(&text, ", \"radius\": %s, \"strength\": %s, \"mirror\": %s, \"at\": [",
                       mari_number_shortest(brush->radius).text,
                       mari_number_shortest(brush->strength).text,
                       brush->mirror ? "true" : "false");
    for (size_t at = 0; at < rigger->dabs.size; at += sizeof(mari_vec3)) {
        mari_vec3 place;
        memcpy(&place, rigger->dabs.data + at, sizeof place);
        if (at) mari_buffer_text(&text, ", ");
        write_place(&text, place);
    }
    mari_buffer_text(&text, "]}");
    mari_error error;
    bool done = add_entry(recipe, MARI_TOOL_BRUSH, &text, &error);
    return mari_studio_end_edit(studio, "the weights", done ? NULL : &error);
}

/* With no bone chosen, a stroke is for the bone where it starts. */
static bool start_stroke(mari_studio *studio, mari_vec2 at)
{
    touch found = touch_skin(studio, at);
    if (!found.mesh) return false;
    const mari_avatar *avatar = shown_avatar(studio);
    const int *joint = &studio->viewing.weight_joint;
    if (*joint < 0 || *joint >= avatar->skeleton->joint_count) mari_studio_pick_bone(studio, at);
    if (mari_paint_find_joint(avatar, mari_paint_joint_name(avatar, *joint)) != *joint) {
        mari_studio_tell(studio, MARI_TOPIC_EDIT, MARI_ERROR_INVALID,
                         "This bone cannot be painted, because another bone has the same name. "
                         "Rename one of them in the model.");
        return false;
    }
    studio->rigger.is_painting = true;
    paint(studio, found);
    return studio->rigger.is_painting;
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
        studio->viewing.weight_joint = shown_avatar(studio)->humanoid.joints[rigger->dragged];
    } else if (rigger->tool != MARI_TOOL_BRUSH || !start_stroke(studio, at)) {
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
        touch found = touch_skin(studio, at);
        if (found.mesh && studio->viewing.weight_joint != MARI_NONE) paint(studio, found);
    } else if (rigger->dragged != MARI_NONE) {
        bool is_far = mari_hypotf(at.x - rigger->from.x, at.y - rigger->from.y) > least_drag;
        drag_joint(studio, is_far ? at : rigger->from);
    }
    mari_studio_notify(studio, MARI_CHANGED_VIEW);
}

void mari_studio_lift_tool(mari_studio *studio, bool keep)
{
    mari_rigger *rigger = &studio->rigger;
    if (!rigger->is_painting && rigger->dragged == MARI_NONE) return;
    studio->last_subject[0] = '\0';
    if (rigger->is_painting) {
        if (!keep || studio->viewing.weight_joint == MARI_NONE || !keep_stroke(studio))
            mari_rigger_drop(studio);
    } else if (keep && mari_vec3_length(rigger->shift) > 0.0f) {
        keep_drag(studio);
    }
    mari_buffer_release(&rigger->dabs);
    rigger->is_painting = false;
    rigger->dragged = MARI_NONE;
    mari_studio_notify(studio, MARI_CHANGED_EDITOR | MARI_CHANGED_VIEW);
}
