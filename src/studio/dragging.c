/* Dragging with the pointer and the keyboard. A drag poses the moment shown at once, without the
 * fit. Letting go makes a key of it. */
#include "studio/drag.h"

/* A press that moves less than this share of the picture's height is a click. */
static const float least_drag = 0.004f;

/* For a drag across a whole picture's height, of a bone that turns. */
static const float radians_a_height = 6.0f;

static const float nudge_legs = 0.01f, nudge_radians = 3.0f * MARI_RADIANS_PER_DEGREE;

/* A change that is still being fitted stays in sight. */
static void end_drag(mari_studio *studio, bool keep, bool goes_on)
{
    mari_editor *editor = &studio->editor;
    bool has_moved = editor->drag.has_moved;
    bool is_kept = keep && has_moved && mari_drag_make_key(studio, goes_on);
    editor->drag = (struct mari_drag){.pick = {MARI_NONE, MARI_NONE, 0}};
    if (!mari_studio_is_busy(studio, MARI_TOPIC_PREVIEW)) {
        studio->viewing.posed = NULL;
    } else if (has_moved && !is_kept) {
        editor->posed = editor->start;
        mari_drag_show_posed(studio);
    }
    mari_studio_notify(studio, MARI_CHANGED_VIEW);
}

static bool begin_drag(mari_studio *studio, mari_pick pick, bool turns)
{
    mari_editor *editor = &studio->editor;
    if (!mari_editor_stance(&editor->start, studio)) return false;
    bool can_move =
        pick.handle == MARI_HANDLE_POINT || mari_mover_of((mari_bone)pick.handle) != MARI_NONE;
    editor->drag =
        (struct mari_drag){pick, .turns = turns || !can_move, .turn = mari_quat_identity()};
    editor->posed = editor->start;
    return true;
}

bool mari_studio_grab(mari_studio *studio, mari_vec2 at, float reach)
{
    mari_handles handles;
    mari_studio_let_go(studio, false);
    if (!mari_studio_handles(&handles, studio)) return false;
    mari_pick pick = mari_handles_pick(&handles, at, reach);
    if (pick.handle == MARI_NONE || !begin_drag(studio, pick, pick.ring != MARI_NONE)) return false;
    struct mari_drag *drag = &studio->editor.drag;
    drag->from = at;
    if (pick.ring != MARI_NONE) {
        const mari_vec3 *ring = handles.rings[pick.ring];
        mari_vec3 way = mari_vec3_sub(ring[(pick.step + 1) % MARI_RING_POINTS], ring[pick.step]);
        way = mari_vec3_normalize(mari_vec3_reject(way, MARI_AXIS_Z), MARI_AXIS_X);
        drag->along_ring = (mari_vec2){way.x, way.y};
    }
    if (pick.handle != MARI_HANDLE_POINT) mari_drag_select(studio);
    return true;
}

/* The near side of the bone goes with `way`, as a ball rolls under a finger; Z spins it. */
static mari_quat rolled(const mari_editor *editor, const mari_editor_camera *camera, mari_vec3 way)
{
    mari_quat own_from_camera = mari_quat_mul(
        mari_quat_inverse(editor->start.pose.turn[editor->drag.pick.handle]), camera->eye.rotation);
    return mari_quat_from_rotation_vector(
        mari_quat_rotate(own_from_camera, (mari_vec3){-way.y, way.x, -way.z}));
}

void mari_studio_drag(mari_studio *studio, mari_vec2 at)
{
    const mari_vec3 axes[3] = {MARI_AXIS_X, MARI_AXIS_Y, MARI_AXIS_Z};
    mari_editor *editor = &studio->editor;
    struct mari_drag *drag = &editor->drag;
    mari_vec3 way = {at.x - drag->from.x, drag->from.y - at.y, 0.0f};
    if (drag->pick.handle == MARI_NONE || !mari_vec3_is_in_reach(way) ||
        (!drag->has_moved && mari_vec3_length(way) < least_drag))
        return;
    drag->has_moved = true;
    mari_editor_camera camera = mari_editor_camera_of(studio, &editor->start);
    if (drag->pick.ring != MARI_NONE) {
        float along = way.x * drag->along_ring.x - way.y * drag->along_ring.y;
        drag->turn = mari_quat_from_axis_angle(axes[drag->pick.ring], along / MARI_RING_RADIUS);
    } else if (drag->turns) {
        drag->turn = rolled(editor, &camera, mari_vec3_scale(way, radians_a_height));
    } else {
        mari_vec3 handle = drag->pick.handle == MARI_HANDLE_POINT
                               ? editor->start.point
                               : editor->start.pose.at[drag->pick.handle];
        float metres = mari_editor_project(&camera, handle).z / camera.focal_length;
        drag->shift = mari_quat_rotate(camera.eye.rotation, mari_vec3_scale(way, metres));
    }
    mari_drag_pose(studio);
}

void mari_studio_let_go(mari_studio *studio, bool keep)
{
    if (studio->editor.drag.pick.handle != MARI_NONE) end_drag(studio, keep, false);
}

void mari_studio_nudge(mari_studio *studio, mari_vec3 steps, bool turns)
{
    mari_editor *editor = &studio->editor;
    mari_handles handles;
    if (editor->drag.pick.handle != MARI_NONE || !mari_studio_handles(&handles, studio)) return;
    bool is_point = editor->bone == MARI_NONE;
    mari_pick pick = {is_point ? MARI_HANDLE_POINT : editor->bone, MARI_NONE, 0};
    if (!handles.of[pick.handle].is_shown || !begin_drag(studio, pick, turns && !is_point)) return;
    mari_editor_camera camera = mari_editor_camera_of(studio, &editor->start);
    editor->drag.has_moved = true;
    if (editor->drag.turns) {
        editor->drag.turn = rolled(editor, &camera, mari_vec3_scale(steps, nudge_radians));
    } else {
        editor->drag.shift = mari_quat_rotate(
            camera.eye.rotation,
            mari_vec3_scale(steps, nudge_legs * mari_drag_edited(studio)->figure.leg_length));
    }
    mari_drag_pose(studio);
    end_drag(studio, true, true);
}
