#include "retarget/passes/carry_over.h"

#include "asset/edit.h"
#include "math/elementary.h"

float mari_source_time(const mari_source *source, int frame)
{
    int last = source->performance.frame_count - 1;
    frame = source->performance.loops && last > 0 ? frame % last : mari_min_int(frame, last);
    return source->start + (float)frame * source->seconds_per_frame;
}

static void carry_expression(mari_take *take, const mari_track *track, const mari_source *source,
                             const mari_retarget_options *options)
{
    int expression = mari_avatar_find_expression(
        take->avatar, options->mirror ? mari_expression_mirror(track->name) : track->name);
    if (expression == MARI_NONE) {
        mari_warn(&options->observer,
                  "%s: the avatar has no expression '%s', so its track is left out", take->name,
                  track->name);
        return;
    }
    for (int frame = 0; frame < take->frame_count; frame++) {
        float weight;
        mari_curve_sample(&weight, &track->curve, mari_source_time(source, frame));
        mari_take_expressions(take, frame)[expression] = mari_clamp(weight, 0.0f, 1.0f);
    }
}

bool mari_carry_face(mari_take *take, const mari_motion_clip *clip, const mari_source *source,
                     const mari_retarget_options *options, mari_error *error)
{
    for (const mari_track *track = clip->tracks; track < clip->tracks + clip->track_count;
         track++) {
        if (track->kind == MARI_TRACK_EXPRESSION) carry_expression(take, track, source, options);
        if (track->kind != MARI_TRACK_GAZE) continue;
        take->gaze = MARI_NEW(&take->arena, mari_gaze_angles, take->frame_count);
        if (!take->gaze) return mari_arena_fail(&take->arena, error);
        for (int frame = 0; frame < take->frame_count; frame++) {
            mari_vec3 look = mari_quat_rotate(
                mari_curve_sample_rotation(&track->curve, mari_source_time(source, frame)),
                MARI_AXIS_Z);
            take->gaze[frame] =
                (mari_gaze_angles){mari_atan2f(options->mirror ? -look.x : look.x, look.z),
                                   mari_atan2f(-look.y, mari_hypotf(look.x, look.z))};
        }
    }
    return true;
}

/* Whether a foot is down in the step that ends at `frame`. A lift shorter than this is a stumble
 * of the detection, and no new step. */
static bool is_down(const mari_take *take, const mari_contact *contacts, int frame)
{
    static const float shortest_lift_seconds = 0.12f;
    int last = take->frame_count - 1, reach = (int)(shortest_lift_seconds * take->frame_rate),
        gap = -1;
    for (int way = -1; way <= 1; way += 2) {
        for (int at = frame; gap <= reach; at += way, gap++) {
            int step = take->loops ? ((at - 1) % last + last) % last + 1 : at;
            if (step < 0 || step > last) return false;
            if (contacts[step].planted) break;
        }
    }
    return gap <= reach;
}

bool mari_carry_footsteps(mari_take *take, const mari_contacts *contacts, mari_error *error)
{
    static const char *const names[2][2] = {{"leftFootUp", "leftFootDown"},
                                            {"rightFootUp", "rightFootDown"}};
    int capacity = 0;
    for (int frame = 0; frame + 1 < take->frame_count; frame++) {
        for (int side = 0; side < 2; side++) {
            const mari_contact *foot = contacts->of[MARI_SUPPORT_FOOT + side];
            bool down = is_down(take, foot, frame + 1);
            if (down == is_down(take, foot, frame)) continue;
            mari_event *events = mari_arena_grow(&take->arena, take->events, take->event_count,
                                                 &capacity, sizeof *events);
            if (!events) return mari_arena_fail(&take->arena, error);
            take->events = events;
            events[take->event_count++] =
                (mari_event){names[side][down], (float)frame / take->frame_rate};
        }
    }
    return true;
}
