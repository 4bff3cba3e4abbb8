/* Turning a drag into a key. */
#include "studio/drag.h"

/* The key of a kind that holds at the frame: the selected one, or else one that has a time. */
static int holding_key(const mari_studio *studio, const mari_edit *keys, int count,
                       mari_edit_kind kind)
{
    const mari_editor *editor = &studio->editor;
    int found = MARI_NONE;
    for (int i = 0; i < count; i++) {
        const mari_edit *key = &keys[i];
        if (key->muted || key->kind != kind || (int)key->bone != editor->drag.pick.handle ||
            !mari_editor_holds(key, mari_drag_edited(studio), editor->start.frame))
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
    mari_edit_tracks tracks = {.performance = mari_drag_edited(studio)};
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
    const mari_performance *edited = mari_drag_edited(studio);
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
    const mari_performance *edited = mari_drag_edited(studio);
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

bool mari_drag_make_key(mari_studio *studio, bool goes_on)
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
        mari_edit_set_point(&keys[index], &editor->posed.pose, &mari_drag_edited(studio)->figure,
                            editor->posed.point);
    }
    editor->drag.pick.handle = MARI_NONE; /* so that the next preview takes the pose's place */
    bool done =
        index != MARI_NONE && !arena.failure &&
        mari_editor_put_key(studio, index < count ? index : MARI_NONE, &keys[index], goes_on);
    mari_arena_release(&arena);
    return done;
}

void mari_drag_select(mari_studio *studio)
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
