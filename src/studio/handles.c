/* Where the editor's handles are in the picture. */
#include "studio/model.h"

#include "math/elementary.h"
#include <stdlib.h>

/* A hand or a foot is picked as if it were this much nearer than any other bone, and a ring as if
 * it were this much further. They are shares of the pointer's reach. */
static const float mover_lead = 0.25f, ring_lag = 0.4f;

/* ---- The editor's life ---- */

void mari_editor_begin(mari_editor *editor)
{
    *editor = (mari_editor){.bone = MARI_NONE,
                            .key = MARI_NONE,
                            .aspect = 1.0f,
                            .drag.pick = {MARI_NONE, MARI_NONE, 0}};
}

static void set_framed(mari_studio *studio, mari_preview *preview)
{
    mari_preview_hold(preview);
    mari_preview_release(studio->viewing.framed);
    studio->viewing.framed = preview;
}

void mari_editor_release(mari_studio *studio)
{
    set_framed(studio, NULL);
    free(studio->editor.locals);
}

/* Whether the same camera suits both. */
static bool are_alike(const mari_preview *a, const mari_preview *b)
{
    if (!a || a->files != b->files || a->clip != b->clip || !a->trace.frames || !b->trace.frames ||
        a->take->frame_count != b->take->frame_count || a->take->frame_rate != b->take->frame_rate)
        return false;
    int last = a->take->frame_count - 1;
    mari_mat34 place_a = mari_mat34_from_transform(a->take->placement),
               place_b = mari_mat34_from_transform(b->take->placement);
    mari_vec3 probe = {1.0f, 1.0f, 1.0f};
    return a->take->root_motion == b->take->root_motion &&
           mari_vec3_distance(mari_mat34_point(place_a, probe), mari_mat34_point(place_b, probe)) ==
               0.0f &&
           mari_vec3_distance(a->subject.track[last], b->subject.track[last]) <
               0.25f * a->subject.height;
}

void mari_editor_follow_preview(mari_studio *studio)
{
    mari_editor *editor = &studio->editor;
    mari_preview *preview = studio->preview;
    if (!editor->is_on || !preview || !are_alike(studio->viewing.framed, preview)) {
        set_framed(studio, editor->is_on && preview && preview->take ? preview : NULL);
        editor->drag.pick.handle = MARI_NONE;
    }
    if (editor->drag.pick.handle == MARI_NONE) studio->viewing.posed = NULL;
}

void mari_studio_set_editing(mari_studio *studio, bool is_on)
{
    if (studio->editor.is_on == is_on) return;
    mari_studio_let_go(studio, false);
    studio->editor.is_on = is_on;
    mari_editor_follow_preview(studio);
    if (is_on) {
        mari_studio_show(studio, MARI_MODE_RESULT);
        mari_studio_play(studio, false);
    }
    mari_studio_notify(studio, MARI_CHANGED_EDITOR | MARI_CHANGED_VIEW);
}

/* ---- The moment shown ---- */

static mari_transform hips_of(const mari_figure_pose *pose)
{
    return (mari_transform){
        pose->at[MARI_BONE_HIPS], pose->turn[MARI_BONE_HIPS], {1.0f, 1.0f, 1.0f}};
}

/* Later passes repeat the clip and take its travel out, so the hips tell where a frame has gone. */
static bool read_stance(mari_stance *stance, const mari_preview *preview, int shown_frame,
                        mari_arena *arena)
{
    const mari_performance *edited = &preview->trace.edited;
    const mari_skeleton *skeleton = preview->take->avatar->skeleton;
    mari_mat34 *model = MARI_NEW(arena, mari_mat34, skeleton->joint_count);
    int frame = edited->loops ? shown_frame % mari_performance_period(edited) : shown_frame;
    if (!model || frame >= edited->frame_count) return false;
    *stance = (mari_stance){frame, edited->poses[frame], .traced = preview->trace.frames[frame]};
    mari_figure_pose in_take;
    mari_figure_from_local(&in_take, model, &edited->figure, skeleton,
                           mari_take_pose(preview->take, shown_frame));
    stance->in_take =
        mari_transform_mul(hips_of(&in_take), mari_transform_inverse(hips_of(&stance->pose)));
    return true;
}

static void find_point(mari_stance *stance, const mari_studio *studio, mari_arena *arena)
{
    mari_edit look;
    stance->has_point = mari_studio_read_key(&look, studio, studio->editor.key, arena) &&
                        look.kind == MARI_EDIT_LOOK &&
                        (look.anchor != MARI_ANCHOR_BONE ||
                         mari_figure_has(&studio->preview->trace.edited.figure, look.anchor_bone));
    if (!stance->has_point) return;
    mari_edit_value value = {&look, 1.0f, look.vector, mari_quat_identity()};
    stance->point = mari_edit_point(&value, &stance->pose, &studio->preview->trace.edited.figure);
}

bool mari_editor_stance(mari_stance *stance, const mari_studio *studio)
{
    const mari_preview *preview = studio->preview;
    if (!preview || !preview->trace.frames || preview->files != studio->files ||
        preview->clip != studio->clip)
        return false;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bool is_posed = mari_viewing_is_posed(&studio->viewing);
    if (is_posed) *stance = studio->editor.posed;
    int frame = mari_viewing_frame(&studio->viewing, preview->take);
    bool done = is_posed || read_stance(stance, preview, frame, &arena);
    bool drags_point = is_posed && studio->editor.drag.pick.handle == MARI_HANDLE_POINT;
    if (done && !drags_point) find_point(stance, studio, &arena);
    mari_arena_release(&arena);
    return done;
}

mari_editor_camera mari_editor_world_camera(const mari_studio *studio)
{
    mari_view view = mari_viewing_camera(&studio->viewing, studio->preview, studio->editor.aspect);
    return (mari_editor_camera){mari_transform_from_mat34(mari_mat34_inverse(view.view_from_world)),
                                0.5f * view.clip_from_view[1][1], studio->editor.aspect};
}

mari_editor_camera mari_editor_camera_of(const mari_studio *studio, const mari_stance *stance)
{
    const mari_take *take = studio->preview->take;
    mari_transform shown = mari_transform_mul(
        mari_take_root(take, mari_viewing_frame(&studio->viewing, take)), stance->in_take);
    mari_editor_camera camera = mari_editor_world_camera(studio);
    camera.eye = mari_transform_mul(mari_transform_inverse(shown), camera.eye);
    camera.eye.scale = (mari_vec3){1.0f, 1.0f, 1.0f};
    return camera;
}

mari_vec3 mari_editor_project(const mari_editor_camera *camera, mari_vec3 point)
{
    mari_vec3 seen = mari_transform_point(mari_transform_inverse(camera->eye), point);
    float scale = camera->focal_length / -seen.z;
    return (mari_vec3){0.5f * camera->aspect + scale * seen.x, 0.5f - scale * seen.y, -seen.z};
}

/* ---- Handles ---- */

/* Fingers and the jaw would hide the hand and the head, so they show only when selected. */
static bool has_handle(const mari_figure *figure, mari_bone bone, int selected)
{
    mari_bone_region region = mari_bone_region_of(bone);
    return mari_figure_has(figure, bone) &&
           ((int)bone == selected || (region != MARI_REGION_FINGERS && region != MARI_REGION_FACE));
}

static void show_handle(struct mari_handle *handle, const mari_editor_camera *camera,
                        mari_vec3 point, float nearest)
{
    mari_vec3 seen = mari_editor_project(camera, point);
    handle->is_shown = seen.z > nearest;
    if (handle->is_shown) handle->at = (mari_vec2){seen.x, seen.y};
}

/* They are drawn without perspective, so they keep their size. */
static void make_rings(mari_handles *handles, const mari_editor_camera *camera, mari_vec2 centre,
                       mari_quat turn)
{
    const mari_vec3 axes[3] = {MARI_AXIS_X, MARI_AXIS_Y, MARI_AXIS_Z};
    mari_quat seen = mari_quat_mul(mari_quat_inverse(camera->eye.rotation), turn);
    handles->has_rings = true;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < MARI_RING_POINTS; i++) {
            mari_quat round =
                mari_quat_from_axis_angle(axes[axis], 2.0f * MARI_PI * (float)i / MARI_RING_POINTS);
            mari_vec3 way = mari_quat_rotate(mari_quat_mul(seen, round), axes[(axis + 1) % 3]);
            handles->rings[axis][i] = (mari_vec3){centre.x + MARI_RING_RADIUS * way.x,
                                                  centre.y - MARI_RING_RADIUS * way.y, way.z};
        }
    }
}

bool mari_studio_handles(mari_handles *handles, const mari_studio *studio)
{
    static const float nearest_legs = 0.1f;
    const mari_editor *editor = &studio->editor;
    mari_stance stance;
    *handles = (mari_handles){.selected = editor->bone};
    if (!editor->is_on || studio->playing || mari_studio_mode(studio) != MARI_MODE_RESULT ||
        !mari_editor_stance(&stance, studio))
        return false;
    const mari_figure *figure = &studio->preview->trace.edited.figure;
    mari_editor_camera camera = mari_editor_camera_of(studio, &stance);
    float nearest = nearest_legs * figure->leg_length;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (!has_handle(figure, bone, editor->bone)) continue;
        struct mari_handle *handle = &handles->of[bone];
        show_handle(handle, &camera, stance.pose.at[bone], nearest);
        int parent = figure->parents[bone];
        handle->parent = parent != MARI_NONE && handles->of[parent].is_shown ? parent : MARI_NONE;
        handle->moves = mari_mover_of(bone) != MARI_NONE;
    }
    struct mari_handle *point = &handles->of[MARI_HANDLE_POINT];
    if (stance.has_point) show_handle(point, &camera, stance.point, nearest);
    point->moves = true;
    point->parent = handles->of[MARI_BONE_HEAD].is_shown ? MARI_BONE_HEAD : MARI_NONE;
    if (editor->bone != MARI_NONE && handles->of[editor->bone].is_shown)
        make_rings(handles, &camera, handles->of[editor->bone].at, stance.pose.turn[editor->bone]);
    return true;
}

mari_pick mari_handles_pick(const mari_handles *handles, mari_vec2 at, float reach)
{
    mari_pick pick = {MARI_NONE, MARI_NONE, 0};
    float least = reach;
    for (int i = 0; i < MARI_HANDLE_COUNT; i++) {
        const struct mari_handle *handle = &handles->of[i];
        float distance = mari_hypotf(handle->at.x - at.x, handle->at.y - at.y) -
                         (handle->moves ? mover_lead * reach : 0.0f);
        if (!handle->is_shown || distance >= least) continue;
        least = distance;
        pick.handle = i;
    }
    mari_vec3 pointer = {at.x, at.y, 0.0f};
    for (int i = 0; handles->has_rings && i < 3 * MARI_RING_POINTS; i++) {
        int axis = i / MARI_RING_POINTS, step = i % MARI_RING_POINTS;
        mari_vec3 from = handles->rings[axis][step],
                  to = handles->rings[axis][(step + 1) % MARI_RING_POINTS];
        if (from.z < MARI_RING_FARTHEST) continue;
        from.z = to.z = 0.0f;
        mari_vec3 nearest = mari_vec3_lerp(from, to, mari_segment_nearest(from, to, pointer));
        float distance = mari_vec3_distance(nearest, pointer) + ring_lag * reach;
        if (distance >= least) continue;
        least = distance;
        pick = (mari_pick){handles->selected, axis, step};
    }
    return pick;
}
