/* A drag poses the moment shown at once, without the fit. Letting go makes a key of it. */
#include "studio/model.h"

#include <stdlib.h>

/* A press that moves less than this share of the picture's height is a click. */
static const float least_drag = 0.004f;

/* For a drag across a whole picture's height, of a bone that turns. */
static const float radians_a_height = 6.0f;

static const float nudge_legs = 0.01f, nudge_radians = 3.0f * MARI_RADIANS_PER_DEGREE;

static const mari_performance *edited_of(const mari_studio *studio)
{
    return &studio->preview->trace.edited;
}

/* ---- Posing ---- */

/* An ankle goes no lower than it stands, unless it is lower already. */
static void move_handle(mari_figure_pose *pose, const mari_studio *studio, mari_bone bone)
{
    const mari_figure *figure = &edited_of(studio)->figure;
    mari_edit move = mari_edit_defaults(MARI_EDIT_MOVE, bone);
    mari_vec3 shift = studio->editor.drag.shift;
    if (mari_bone_on_left(bone) == MARI_BONE_LEFT_FOOT)
        shift.y = mari_max(shift.y, mari_min(figure->t_at[bone].y - pose->at[bone].y, 0.0f));
    mari_pose_edit(pose, figure,
                   &(mari_edit_value){&move, 1.0f,
                                      mari_vec3_scale(shift, 1.0f / mari_edit_unit(&move, figure)),
                                      mari_quat_identity()});
}

static void move_point(mari_stance *posed, const mari_studio *studio)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_edit look;
    posed->point = mari_vec3_add(posed->point, studio->editor.drag.shift);
    if (mari_studio_read_key(&look, studio, studio->editor.key, &arena)) {
        const mari_figure *figure = &edited_of(studio)->figure;
        mari_edit_set_point(&look, &posed->pose, figure, posed->point);
        mari_pose_edit(&posed->pose, figure,
                       &(mari_edit_value){&look, 1.0f, look.vector, mari_quat_identity()});
    }
    mari_arena_release(&arena);
}

/* What the drag carried along has moved before its own moves, too. */
static void carry_unmoved(mari_stance *posed, const mari_stance *start, int moved)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int mover = mari_mover_of(bone);
        if (mover == MARI_NONE || (int)bone == moved) continue;
        posed->traced.unmoved[mover] =
            mari_vec3_add(start->traced.unmoved[mover],
                          mari_vec3_sub(posed->pose.at[bone], start->pose.at[bone]));
    }
}

/* Hair and the other joints that are no bones stay as the take has them. */
static void show_posed(mari_studio *studio)
{
    mari_editor *editor = &studio->editor;
    const mari_take *take = studio->preview->take;
    const mari_avatar *avatar = take->avatar;
    const mari_figure *figure = &edited_of(studio)->figure;
    size_t count = (size_t)avatar->skeleton->joint_count;
    free(editor->locals);
    editor->locals = malloc(count * sizeof *editor->locals);
    mari_mat34 *model = malloc(count * sizeof *model);
    studio->viewing.posed = model ? editor->locals : NULL;
    studio->viewing.posed_time = studio->viewing.time;
    if (studio->viewing.posed) {
        mari_figure_pose pose = editor->posed.pose;
        mari_figure_move(&pose, figure, editor->posed.in_take);
        mari_take_sample(editor->locals, take, studio->viewing.time);
        mari_figure_to_local(editor->locals, model, figure, avatar->skeleton, &pose);
        mari_constraints_apply(editor->locals, avatar->skeleton, avatar->constraints,
                               avatar->constraint_count, 1);
    }
    free(model);
    mari_studio_notify(studio, MARI_CHANGED_VIEW);
}

static void pose_drag(mari_studio *studio)
{
    mari_editor *editor = &studio->editor;
    const struct mari_drag *drag = &editor->drag;
    const mari_figure *figure = &edited_of(studio)->figure;
    mari_stance *posed = &editor->posed;
    *posed = editor->start;
    if (drag->pick.handle == MARI_HANDLE_POINT) {
        move_point(posed, studio);
    } else {
        mari_bone bone = (mari_bone)drag->pick.handle;
        mari_edit turn = mari_edit_defaults(MARI_EDIT_TURN, bone);
        if (drag->turns) {
            mari_pose_edit(&posed->pose, figure,
                           &(mari_edit_value){&turn, 1.0f, .turn = drag->turn});
        } else {
            move_handle(&posed->pose, studio, bone);
        }
        if (mari_limb_of(bone) == MARI_NONE)
            mari_pose_hold_ends(&posed->pose, figure, &editor->start.pose, posed->traced.holds);
        carry_unmoved(posed, &editor->start, drag->turns ? MARI_NONE : (int)bone);
    }
    show_posed(studio);
}

/* ---- Making a key ---- */

/* The key of a kind that holds at the frame: the selected one, or else one that has a time. */
static int holding_key(const mari_studio *studio, const mari_edit *keys, int count,
                       mari_edit_kind kind)
{
    const mari_editor *editor = &studio->editor;
    int found = MARI_NONE;
    for (int i = 0; i < count; i++) {
        const mari_edit *key = &keys[i];
        if (key->muted || key->kind != kind || (int)key->bone != editor->drag.pick.handle ||
            !mari_editor_holds(key, edited_of(studio), editor->start.frame))
            continue;
        if (i == editor->key) return i;
        if (key->timed || kind == MARI_EDIT_PIN) found = i;
    }
    return found;
}

/* All that the keys of `like`'s channel do together at the frame. */
static mari_edit_value sum_of(const mari_studio *studio, const mari_edit *keys, int count,
                              const mari_edit *like, mari_arena *arena)
{
    mari_edit_tracks tracks = {.performance = edited_of(studio)};
    mari_edit_value sum = {like, 1.0f, MARI_VEC3_ZERO, mari_quat_identity()};
    if (!mari_edit_tracks_build(&tracks, keys, count, arena)) return sum;
    for (const mari_edit_track *track = tracks.of; track < tracks.of + tracks.count; track++) {
        if (!mari_edit_same_channel(&track->span, like)) continue;
        mari_edit_value value = mari_edit_track_sample(&tracks, track, studio->editor.start.frame);
        sum.vector = mari_vec3_add_scaled(sum.vector, value.vector, value.weight);
        sum.turn = mari_quat_mul(sum.turn, mari_eased_turn(value.turn, value.weight));
    }
    return sum;
}

/* The move that gives the drag's result, when the other keys' sum is `others`. An elbow or a knee
 * is sent towards the pointer, and any other bone to where it got. */
static mari_vec3 move_for(const mari_studio *studio, const mari_edit *key, mari_vec3 others)
{
    const mari_editor *editor = &studio->editor;
    const mari_performance *edited = edited_of(studio);
    bool swivels = !mari_edit_suits(MARI_EDIT_PIN, key->bone) && key->bone != MARI_BONE_HIPS;
    mari_vec3 goal = swivels ? mari_vec3_add(editor->start.pose.at[key->bone], editor->drag.shift)
                             : editor->posed.pose.at[key->bone];
    mari_vec3 way = mari_vec3_sub(goal, editor->start.traced.unmoved[mari_mover_of(key->bone)]);
    way = mari_vec3_sub(mari_vec3_scale(way, 1.0f / mari_edit_unit(key, &edited->figure)), others);
    return mari_quat_rotate(
        mari_quat_inverse(mari_edit_axes(edited, key->bone, editor->start.frame)), way);
}

/* `keys` has room for one more. Returns the key that it changed, which is `count` for a new one. */
static int key_bone(const mari_studio *studio, mari_edit *keys, int count, mari_arena *arena)
{
    const mari_editor *editor = &studio->editor;
    const mari_performance *edited = edited_of(studio);
    bool turns = editor->drag.turns;
    int pinned = holding_key(studio, keys, count, MARI_EDIT_PIN);
    if (pinned != MARI_NONE) {
        mari_edit *pin = &keys[pinned];
        bool keeps_turn = turns || pin->has_turn || !pin->has_position;
        pin->has_turn = false;
        mari_edit_pin_here(pin, &editor->posed.pose, &edited->figure);
        pin->has_turn = keeps_turn;
        return pinned;
    }
    mari_edit fresh = mari_edit_defaults(turns ? MARI_EDIT_TURN : MARI_EDIT_MOVE,
                                         (mari_bone)editor->drag.pick.handle);
    fresh.timed = true;
    fresh.start = fresh.end = (float)editor->start.frame / edited->frame_rate;
    fresh.ease_in = fresh.ease_out = mari_editor_usual_ease(edited);
    mari_edit_value before = sum_of(studio, keys, count, &fresh, arena);
    int index = holding_key(studio, keys, count, fresh.kind);
    if (index == MARI_NONE) keys[index = count++] = fresh;
    mari_edit *key = &keys[index];
    key->vector = key->turn = MARI_VEC3_ZERO;
    mari_edit_value others = sum_of(studio, keys, count, &fresh, arena);
    if (turns) {
        key->turn = mari_quat_to_rotation_vector(mari_quat_mul(
            mari_quat_inverse(others.turn), mari_quat_mul(before.turn, editor->drag.turn)));
    } else {
        key->vector = move_for(studio, key, others.vector);
    }
    return index;
}

static bool make_key(mari_studio *studio, bool goes_on)
{
    mari_editor *editor = &studio->editor;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_edit *keys;
    int count = mari_studio_keys(&keys, studio, &arena), index = MARI_NONE;
    if (keys && editor->drag.pick.handle != MARI_HANDLE_POINT) {
        index = key_bone(studio, keys, count, &arena);
    } else if (keys && editor->key >= 0 && editor->key < count &&
               keys[editor->key].kind == MARI_EDIT_LOOK) {
        index = editor->key;
        mari_edit_set_point(&keys[index], &editor->posed.pose, &edited_of(studio)->figure,
                            editor->posed.point);
    }
    editor->drag.pick.handle = MARI_NONE; /* so that the next preview takes the pose's place */
    bool done =
        index != MARI_NONE && !arena.failure &&
        mari_editor_put_key(studio, index < count ? index : MARI_NONE, &keys[index], goes_on);
    mari_arena_release(&arena);
    return done;
}

/* A change that is still being fitted stays in sight. */
static void end_drag(mari_studio *studio, bool keep, bool goes_on)
{
    mari_editor *editor = &studio->editor;
    bool has_moved = editor->drag.has_moved;
    bool is_kept = keep && has_moved && make_key(studio, goes_on);
    editor->drag = (struct mari_drag){.pick = {MARI_NONE, MARI_NONE, 0}};
    if (!mari_studio_is_busy(studio, MARI_TOPIC_PREVIEW)) {
        studio->viewing.posed = NULL;
    } else if (has_moved && !is_kept) {
        editor->posed = editor->start;
        show_posed(studio);
    }
    mari_studio_notify(studio, MARI_CHANGED_VIEW);
}

/* ---- The pointer and the keyboard ---- */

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

/* With the key that a drag would change, if there is one. */
static void select_grabbed(mari_studio *studio)
{
    const struct mari_drag *drag = &studio->editor.drag;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_edit *keys;
    int count = mari_studio_keys(&keys, studio, &arena);
    int key = holding_key(studio, keys, count, MARI_EDIT_PIN);
    if (key == MARI_NONE)
        key = holding_key(studio, keys, count, drag->turns ? MARI_EDIT_TURN : MARI_EDIT_MOVE);
    mari_arena_release(&arena);
    mari_studio_select(studio, drag->pick.handle, key);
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
    if (pick.handle != MARI_HANDLE_POINT) select_grabbed(studio);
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
    pose_drag(studio);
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
            mari_vec3_scale(steps, nudge_legs * edited_of(studio)->figure.leg_length));
    }
    pose_drag(studio);
    end_drag(studio, true, true);
}
