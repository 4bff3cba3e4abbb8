#include "retarget/passes/carry_over.h"

#include "asset/edit.h"
#include "asset/gaze_angles.h"
#include "asset/names.h"
#include "formats/mmd/read.h"
#include "math/elementary.h"
#include <string.h>

int mari_source_frame(const mari_source *source, int frame)
{
    int last = source->performance.frame_count - 1;
    return source->performance.loops && last > 0 ? frame % last : mari_min_int(frame, last);
}

float mari_source_time(const mari_source *source, int frame)
{
    return source->start + (float)mari_source_frame(source, frame) * source->seconds_per_frame;
}

static int find_expression(const mari_take *take, const char *name, bool mirror)
{
    return mari_avatar_find_expression(take->avatar, mirror ? mari_expression_mirror(name) : name);
}

/* An MMD morph that the avatar lacks adds to the nearest preset. False when it has neither. */
static bool carry_expression(mari_take *take, const mari_track *track, const mari_source *source,
                             bool mirror)
{
    float share = 1.0f, preset_share;
    const char *preset = mari_mmd_nearest_preset(&preset_share, track->name);
    int expression = find_expression(take, track->name, mirror);
    bool changes_sides = preset && mirror && strcmp(mari_expression_mirror(preset), preset) != 0;
    if (preset && (expression == MARI_NONE || changes_sides)) {
        expression = find_expression(take, preset, mirror);
        share = preset_share;
    }
    for (int frame = 0; expression != MARI_NONE && frame < take->frame_count; frame++) {
        float weight, *sum = &mari_take_expressions(take, frame)[expression];
        mari_curve_sample(&weight, &track->curve, mari_source_time(source, frame));
        *sum = mari_clamp(*sum + share * weight, 0.0f, 1.0f);
    }
    return expression != MARI_NONE;
}

static void carry_expressions(mari_take *take, const mari_motion_clip *clip,
                              const mari_source *source, const mari_retarget_options *options)
{
    const char *missing = "";
    int count = 0;
    for (int i = 0; i < clip->track_count; i++) {
        const mari_track *track = &clip->tracks[i];
        if (track->kind == MARI_TRACK_EXPRESSION &&
            !carry_expression(take, track, source, options->mirror))
            missing = mari_names_append(&take->arena, missing, count++, track->name);
    }
    if (!count || !missing) return;
    mari_warn(&options->observer,
              count == 1 ? "%s: the avatar has no expression '%s', so its track is left out"
                         : "%s: tracks are left out for expressions that the avatar lacks: %s",
              take->name, missing);
}

bool mari_carry_face(mari_take *take, const mari_motion_clip *clip, const mari_source *source,
                     const mari_retarget_options *options, mari_error *error)
{
    carry_expressions(take, clip, source, options);
    for (const mari_track *track = clip->tracks; track < clip->tracks + clip->track_count;
         track++) {
        if (track->kind != MARI_TRACK_GAZE) continue;
        take->gaze = MARI_NEW(&take->arena, mari_gaze_angles, take->frame_count);
        if (!take->gaze) return mari_arena_fail(&take->arena, error);
        for (int frame = 0; frame < take->frame_count; frame++) {
            mari_vec3 look = mari_quat_rotate(
                mari_curve_sample_rotation(&track->curve, mari_source_time(source, frame)),
                MARI_AXIS_Z);
            take->gaze[frame] = mari_gaze_towards(options->mirror ? mari_vec3_mirror(look) : look);
        }
    }
    return mari_arena_check(&take->arena, error);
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
            int step = take->loops ? mari_wrap_int(at - 1, last) + 1 : at;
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
