/* The edits of the face. They add to what the motion has, before the pass "face" resolves it. */
#include "retarget/edit/passes.h"

#include "retarget/edit/tracks.h"

/* Eyes turn no further than this from the head's direction. Past it they give up. */
static const float most_gaze = 90.0f * MARI_RADIANS_PER_DEGREE;

static void apply(mari_take *take, const mari_performance *performance, int frame,
                  const mari_edit_value *value)
{
    if (value->edit->kind == MARI_EDIT_EXPRESSION) {
        int index = mari_avatar_find_expression(take->avatar, value->edit->name);
        float *sum = &mari_take_expressions(take, frame)[index];
        *sum = mari_clamp(*sum + value->weight * value->vector.x, 0.0f, 1.0f);
        return;
    }
    mari_gaze_angles *gaze = &take->gaze[frame];
    if (value->edit->kind == MARI_EDIT_GAZE) {
        gaze->yaw += value->weight * value->vector.x;
        gaze->pitch += value->weight * value->vector.y;
        return;
    }
    const mari_figure_pose *pose = &performance->poses[frame];
    mari_gaze_angles seen = mari_pose_sees(pose, &performance->figure,
                                           mari_edit_point(value, pose, &performance->figure));
    float weight = value->weight * mari_smoothstep(MARI_PI, most_gaze, fabsf(seen.yaw));
    gaze->yaw = mari_lerp(gaze->yaw, mari_clamp(seen.yaw, -most_gaze, most_gaze), weight);
    gaze->pitch = mari_lerp(gaze->pitch, seen.pitch, weight);
}

static bool apply_kind(mari_take *take, const mari_edit_tracks *tracks, mari_edit_kind kind)
{
    for (const mari_edit_track *track = tracks->of; track < tracks->of + tracks->count; track++) {
        if (track->span.kind != kind) continue;
        if (kind != MARI_EDIT_EXPRESSION && !take->gaze) {
            take->gaze = MARI_NEW(&take->arena, mari_gaze_angles, take->frame_count);
            if (!take->gaze) return false;
        }
        /* A loop's last frame takes the values of its first. */
        for (int frame = 0; frame < take->frame_count; frame++) {
            int own = frame % mari_performance_period(tracks->performance);
            if (own < track->first_frame || own >= track->end_frame) continue;
            mari_edit_value value = mari_edit_track_sample(tracks, track, own);
            if (frame == own || kind != MARI_EDIT_LOOK) {
                apply(take, tracks->performance, frame, &value);
            } else {
                take->gaze[frame] = take->gaze[own];
            }
        }
    }
    return true;
}

bool mari_pass_edit_face(mari_pass_state *state, mari_error *error)
{
    mari_take *take = state->take;
    mari_arena arena = mari_arena_begin(&take->arena.allocator, take->arena.budget);
    mari_performance performance;
    mari_edit_tracks tracks = {.performance = &performance};
    bool done = (mari_performance_from_take(&performance, take, &arena) &&
                 mari_edit_tracks_build(&tracks, state->options->edits, state->options->edit_count,
                                        &arena)) ||
                mari_arena_fail(&arena, error);
    done = done && ((apply_kind(take, &tracks, MARI_EDIT_LOOK) &&
                     apply_kind(take, &tracks, MARI_EDIT_GAZE) &&
                     apply_kind(take, &tracks, MARI_EDIT_EXPRESSION)) ||
                    mari_arena_fail(&take->arena, error));
    mari_arena_release(&arena);
    return done;
}
