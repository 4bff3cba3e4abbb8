/* The edits of the body. They are posed on top of the finished fit. Only the frames that they
 * change are then fitted again, between neighbours that stay as they are. */
#include "retarget/edit/passes.h"

#include "retarget/edit/contacts.h"
#include "retarget/edit/refit.h"
#include "retarget/edit/trace.h"
#include "retarget/fit/terms.h"

/* Edits are posed in this order, so that each finds in place what it depends on. */
typedef enum edit_stage {
    STAGE_SHAPES,
    STAGE_TRUNK,
    STAGE_HIPS, /* after it, the hands and feet that are on the floor go back to their places */
    STAGE_LIMBS,
    STAGE_ENDS,
    STAGE_LOOKS,
    STAGE_PINS,
    STAGE_PINS_ON_LIMBS,
    STAGE_SWIVELS,
    STAGE_COUNT /* for what is in no stage */
} edit_stage;

typedef struct body_editor {
    mari_pass_state *state;
    mari_performance *performance;
    int period;
    mari_figure_pose *before; /* as fitted, with the contacts corrected */
    mari_goals *goals;
    int *solves;       /* for each frame: those that it needs */
    bool *has_changed; /* for each frame */
    mari_edit *chosen; /* room for the edits of a stage */
} body_editor;

static edit_stage stage_of(const mari_edit *edit)
{
    int limb = mari_limb_of(edit->bone);
    switch (edit->kind) {
    case MARI_EDIT_HAND: return STAGE_SHAPES;
    case MARI_EDIT_TURN: return limb == MARI_NONE ? STAGE_TRUNK : STAGE_LIMBS;
    case MARI_EDIT_MOVE:
        if (limb == MARI_NONE) return STAGE_HIPS;
        return edit->bone == mari_limb_bones_of((mari_limb)limb).end ? STAGE_ENDS : STAGE_SWIVELS;
    case MARI_EDIT_LOOK: return edit->bone == MARI_BONE_HEAD ? STAGE_LOOKS : STAGE_COUNT;
    case MARI_EDIT_PIN:
        return edit->anchor == MARI_ANCHOR_BONE && mari_limb_of(edit->anchor_bone) != MARI_NONE
                   ? STAGE_PINS_ON_LIMBS
                   : STAGE_PINS;
    default: return STAGE_COUNT;
    }
}

/* The body is left exactly as it is by an edit of an arm, and of a head that is off the floor. */
static int solves_for(const body_editor *e, mari_bone bone, int frame)
{
    if (bone == MARI_BONE_JAW) return 0;
    bool is_aloft =
        (bone == MARI_BONE_HEAD || bone == MARI_BONE_NECK) &&
        e->performance->poses[frame].at[MARI_BONE_HEAD].y > e->state->surface.reach[MARI_BONE_HEAD];
    return is_aloft || mari_limb_is_arm(mari_limb_of(bone)) ? MARI_SOLVE_ARMS
                                                            : MARI_SOLVE_BODY | MARI_SOLVE_ARMS;
}

/* A goal's place is filled in last, when the pose is complete. */
static void note_goal(body_editor *e, int frame, const mari_edit_value *value)
{
    const mari_edit *edit = value->edit;
    int limb = mari_limb_of(edit->bone);
    if (limb == MARI_NONE || mari_bone_region_of(edit->bone) == MARI_REGION_FINGERS ||
        edit->kind == MARI_EDIT_HAND)
        return;
    mari_goal *goal = &e->goals[frame].of[limb];
    goal->weight = mari_max(goal->weight, value->weight);
    if (edit->kind != MARI_EDIT_PIN) return;
    if (edit->has_turn) goal->turn_weight = mari_max(goal->turn_weight, value->weight);
    if (edit->anchor == MARI_ANCHOR_BONE) goal->carrier = (int)edit->anchor_bone;
}

static void apply_track(body_editor *e, const mari_edit_tracks *tracks,
                        const mari_edit_track *track)
{
    for (int frame = track->first_frame; frame < track->end_frame; frame++) {
        mari_edit_value value = mari_edit_track_sample(tracks, track, frame);
        if (value.weight == 0.0f) continue;
        mari_pose_edit(&e->performance->poses[frame], &e->performance->figure, &value);
        note_goal(e, frame, &value);
        e->has_changed[frame] = true;
        e->solves[frame] |= solves_for(e, track->span.bone, frame);
    }
}

/* The last frame of a loop repeats the first. */
static void close_seam(const body_editor *e)
{
    if (e->performance->loops && e->has_changed[0]) mari_performance_repeat_first(e->performance);
}

static bool apply_stage(body_editor *e, edit_stage stage)
{
    const mari_retarget_options *options = e->state->options;
    const mari_performance *performance = e->performance;
    int count = 0;
    for (int number = 0; number < options->edit_count; number++) {
        const mari_edit *edit = &options->edits[number];
        if (edit->muted || stage_of(edit) != stage) continue;
        mari_edit *copy = &e->chosen[count++];
        *copy = *edit;
        if (edit->kind != MARI_EDIT_PIN) continue;
        if (!edit->has_position) {
            int frame = edit->timed ? mari_edit_frame(performance, edit->start) : 0;
            mari_edit_pin_here(copy, &performance->poses[frame], &performance->figure);
        } else if (edit->anchor != MARI_ANCHOR_BONE) { /* the take is lifted later */
            copy->vector.y -=
                options->fit.floor_offset / mari_edit_unit(edit, &performance->figure);
        }
    }
    mari_edit_tracks tracks = {performance, e->state->contacts.floor_velocity, 0, NULL};
    if (!mari_edit_tracks_build(&tracks, e->chosen, count, &e->state->arena)) return false;
    for (int i = 0; i < tracks.count; i++) apply_track(e, &tracks, &tracks.of[i]);
    close_seam(e);
    return true;
}

static void correct_contacts(body_editor *e)
{
    mari_pass_state *state = e->state;
    const mari_retarget_options *options = state->options;
    for (int number = 0; number < options->edit_count; number++) {
        const mari_edit *edit = &options->edits[number];
        if (edit->muted || edit->kind != MARI_EDIT_CONTACT) continue;
        mari_contacts_correct(&state->contacts, e->performance, state->fit.solver.uncorrected, edit,
                              e->has_changed);
        close_seam(e);
    }
    for (int frame = 0; frame < e->period; frame++) {
        if (e->has_changed[frame]) e->solves[frame] = MARI_SOLVE_BODY | MARI_SOLVE_ARMS;
    }
}

static void hold_ends(body_editor *e)
{
    const mari_figure *figure = &e->performance->figure;
    for (int frame = 0; frame < e->period; frame++) {
        if (!(e->solves[frame] & MARI_SOLVE_BODY)) continue;
        float holds[MARI_LIMB_COUNT];
        mari_limb_holds(holds, &e->state->contacts, frame, figure->leg_length);
        mari_pose_hold_ends(&e->performance->poses[frame], figure, &e->before[frame], holds);
    }
    close_seam(e);
}

/* Of the skin of a hand or a foot. */
static float lowest_skin(const mari_surface *surface, const mari_skin_pose *skin, mari_limb limb)
{
    float lowest = INFINITY;
    for (const mari_patch *patch = surface->patches;
         patch < surface->patches + surface->patch_count; patch++) {
        if (mari_limb_of(patch->bone) != (int)limb || patch->bone < mari_limb_bones_of(limb).end)
            continue;
        for (int i = 0; i < patch->point_count; i++)
            lowest = mari_min(mari_skin_point_at(&surface->points[patch->first_point + i], skin).y,
                              lowest);
    }
    return lowest;
}

/* A goal under the floor is brought up to it, so that it does not pull on the rest of the body. */
static void lift_onto_floor(body_editor *e)
{
    const mari_figure *figure = &e->performance->figure;
    for (int frame = 0; frame < e->period; frame++) {
        mari_figure_pose *pose = &e->performance->poses[frame];
        for (mari_limb limb = 0; limb < MARI_LIMB_COUNT; limb++) {
            if (e->goals[frame].of[limb].weight == 0.0f) continue;
            mari_skin_pose skin;
            mari_skin_pose_make(&skin, figure, pose);
            float depth = -lowest_skin(&e->state->surface, &skin, limb);
            if (depth <= 0.0f) continue;
            mari_vec3 end = pose->at[mari_limb_bones_of(limb).end];
            mari_pose_reach(pose, figure, limb, mari_vec3_add_scaled(end, MARI_AXIS_Y, depth));
        }
    }
    close_seam(e);
}

/* Where the body is fitted again, what is planted is held too; but the floor's own terms decide in
 * the frames whose contacts were `corrected`. */
static void place_goals(body_editor *e, const bool *corrected)
{
    const mari_figure *figure = &e->performance->figure;
    for (int frame = 0; frame < e->period; frame++) {
        const mari_figure_pose *pose = &e->performance->poses[frame];
        for (mari_limb limb = 0; limb < MARI_LIMB_COUNT; limb++) {
            mari_goal *goal = &e->goals[frame].of[limb];
            if ((e->solves[frame] & MARI_SOLVE_BODY) && !corrected[frame]) {
                float planted = mari_limb_contacts(&e->state->contacts, limb)[frame].pin_weight;
                goal->weight = mari_max(goal->weight, planted);
                goal->turn_weight = mari_max(goal->turn_weight, planted);
            }
            goal->at = pose->at[mari_limb_bones_of(limb).end];
            if (goal->carrier == MARI_NONE) continue;
            mari_vec3 way = mari_vec3_sub(goal->at, pose->at[goal->carrier]);
            goal->at =
                mari_vec3_add(figure->t_at[goal->carrier],
                              mari_quat_rotate(mari_quat_inverse(pose->turn[goal->carrier]), way));
        }
    }
}

static void warn_of_missing_fingers(const mari_pass_state *state)
{
    const mari_retarget_options *options = state->options;
    for (int number = 0; number < options->edit_count; number++) {
        const mari_edit *edit = &options->edits[number];
        if (edit->muted || edit->kind != MARI_EDIT_HAND) continue;
        bool has_finger = false;
        for (int finger = 0; finger < MARI_FINGER_COUNT; finger++) {
            has_finger |= mari_figure_has(&state->target.figure,
                                          mari_finger_bone(mari_bone_side(edit->bone), finger, 0));
        }
        if (has_finger) continue;
        mari_warn(&options->observer,
                  "the avatar's %s has no fingers, so its hand shapes are left out",
                  mari_bone_name(edit->bone));
        return;
    }
}

/* ---- The trace ---- */

/* Notes where the bones are that a stage is about to move. */
static void trace_stage(const body_editor *e, edit_stage stage)
{
    const mari_pass_state *state = e->state;
    for (mari_bone bone = 0; state->trace && bone < MARI_BONE_COUNT; bone++) {
        mari_edit move = mari_edit_defaults(MARI_EDIT_MOVE, bone);
        int mover = mari_mover_of(bone);
        if (mover == MARI_NONE || stage_of(&move) != stage) continue;
        for (int frame = 0; frame < e->performance->frame_count; frame++) {
            state->trace->frames[frame].unmoved[mover] =
                mari_vec3_add_scaled(e->performance->poses[frame].at[bone], MARI_AXIS_Y,
                                     state->options->fit.floor_offset);
        }
    }
}

static bool finish_trace(const mari_pass_state *state, mari_error *error)
{
    mari_edit_trace *trace = state->trace;
    mari_performance *edited = &trace->edited;
    *edited = state->target;
    edited->poses =
        MARI_COPY(state->trace_arena, mari_figure_pose, edited->poses, edited->frame_count);
    if (!edited->poses) return mari_arena_fail(state->trace_arena, error);
    for (int frame = 0; frame < edited->frame_count; frame++) {
        edited->poses[frame].at[MARI_BONE_HIPS].y += state->options->fit.floor_offset;
        mari_figure_place(&edited->poses[frame], &edited->figure);
        mari_trace_frame *noted = &trace->frames[frame];
        mari_limb_holds(noted->holds, &state->contacts, frame, edited->figure.leg_length);
        for (int support = 0; support < MARI_SUPPORT_COUNT; support++)
            noted->planted |= (unsigned)state->contacts.of[support][frame].planted << support;
    }
    return true;
}

static bool changes_any_frame(const body_editor *e)
{
    for (int frame = 0; frame < e->period; frame++) {
        if (e->has_changed[frame]) return true;
    }
    return false;
}

bool mari_pass_edit_body(mari_pass_state *state, mari_error *error)
{
    mari_arena *arena = &state->arena;
    mari_performance *performance = &state->target;
    int count = performance->frame_count;
    body_editor e = {.state = state,
                     .performance = performance,
                     .period = mari_performance_period(performance),
                     .goals = MARI_NEW(arena, mari_goals, count),
                     .solves = MARI_NEW(arena, int, count),
                     .has_changed = MARI_NEW(arena, bool, count),
                     .chosen = MARI_NEW(arena, mari_edit, state->options->edit_count)};
    if (!mari_arena_check(arena, error)) return false;
    if (state->trace) {
        state->trace->frames = MARI_NEW(state->trace_arena, mari_trace_frame, count);
        if (!mari_arena_check(state->trace_arena, error)) return false;
    }
    warn_of_missing_fingers(state);
    for (int i = 0; i < count * MARI_LIMB_COUNT; i++)
        e.goals[i / MARI_LIMB_COUNT].of[i % MARI_LIMB_COUNT].carrier = MARI_NONE;
    correct_contacts(&e);
    const bool *corrected = MARI_COPY(arena, bool, e.has_changed, count);
    e.before = MARI_COPY(arena, mari_figure_pose, performance->poses, count);
    if (!mari_arena_check(arena, error)) return false;
    for (edit_stage stage = 0; stage < STAGE_COUNT; stage++) {
        trace_stage(&e, stage);
        if (!apply_stage(&e, stage)) return mari_arena_fail(arena, error);
        if (stage == STAGE_HIPS) hold_ends(&e);
    }
    if (changes_any_frame(&e)) {
        if (state->options->fit.ground && !state->options->raw) lift_onto_floor(&e);
        mari_contacts_follow(&state->contacts, performance, e.before);
        place_goals(&e, corrected);
        mari_refit refit = {e.before, e.goals, e.solves, e.has_changed};
        if (!mari_fit_edited_frames(state, &refit, error)) return false;
    }
    return !state->trace || finish_trace(state, error);
}
