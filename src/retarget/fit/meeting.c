/* Keeping the hands together where they meet in the source, as in a clap or on one grip. A hand
 * length is from the wrist to the knuckles. */
#include "retarget/fit/terms.h"

/* Hand lengths between two palms when their term begins to fade in, and when they have met. */
static const float approach_distance = 3.0f, meeting_distance = 1.2f;

/* Hand lengths by which the palms have passed each other. In crossed arms the hands are near, but
 * each belongs with the other arm. */
static const float uncrossed = 0.7f, fully_crossed = 1.4f;

/* Hand lengths by which meeting palms overlap, as flesh is soft. */
static const float palm_overlap = 0.06f;

/* Facing palms that meet off centre lose this share of their sideways offset. */
static const float centring_share = 0.4f;

/* Palms that face each other more fully than this have a gap that can be measured. */
static const float face_to_face_weight = 0.99f;

/* Palms are taken to touch where they are nearest within this many seconds, about one fast clap,
 * unless that gap is more hand lengths than any palms are thick. Past it, the touch fades out by
 * this multiple of the gap. */
static const float clap_seconds = 0.17f, max_touch_gap = 0.6f, touch_fade_factor = 1.5f;

/* Hands keep their gap when an ordinary person's would be within the first of these leg lengths,
 * and not at all past the second. */
static const float touching_gap = 0.015f, parted_gap = 0.05f;

/* Metres on a person of ordinary size, for the offset of the palms and for the gap between the
 * hands. */
static const float meeting_tolerance = 0.003f, gap_tolerance = 0.0015f;

/* The tolerance of a meeting grows by this share of the miss, as some arms are too short for it. */
static const float meeting_miss_share = 0.1f;

/* Degrees by which a hand's orientation may change when it is free, and when it meets the other. */
static const float free_turn_degrees = 9.0f, meeting_turn_degrees = 3.0f;

typedef struct touch {
    float meeting;    /* the weight of `apart` */
    mari_vec3 apart;  /* from the right palm to the left */
    float source_gap; /* between its palms, in hand lengths, where they are face to face */
    float touching;   /* how surely the hands touch, or nearly, anywhere */
    float gap;        /* metres between them then */
} touch;

/* How thick the source's hands were is not known, and a frame seldom catches the very moment of a
 * clap. So the nearest that facing palms come around this frame is taken as touching. */
static float gap_at_touch(const mari_performance *source, const touch *frames, int frame)
{
    int reach = (int)(clap_seconds * source->frame_rate), last = source->frame_count - 1;
    float nearest = INFINITY;
    for (int at = frame - reach; at <= frame + reach; at++) {
        nearest = mari_min(nearest, frames[source->loops && last > 0 ? mari_wrap_int(at, last)
                                                                     : mari_clamp_int(at, 0, last)]
                                        .source_gap);
    }
    return mari_clamp(nearest, 0.0f, max_touch_gap) *
           mari_smoothstep(touch_fade_factor * max_touch_gap, max_touch_gap, nearest);
}

/* The palms keep the source's offset, in lengths of their own hand. Palms that pass through each
 * other in the source stop where they meet. */
static void find_meetings(touch *frames, const mari_fit *fit)
{
    const mari_performance *source = fit->source;
    const mari_hand *source_hands = fit->source_hands;
    for (int frame = 0; frame < source->frame_count; frame++) {
        mari_vec3 apart = mari_vec3_sub(mari_palm_at(source, &source_hands[MARI_LEFT], frame),
                                        mari_palm_at(source, &source_hands[MARI_RIGHT], frame));
        mari_vec3 way = mari_palms_facing(&source->poses[frame]);
        frames[frame].apart = apart = mari_vec3_scale(apart, 1.0f / source_hands[MARI_LEFT].length);
        bool face_to_face = mari_vec3_length(way) > face_to_face_weight &&
                            mari_vec3_length(apart) < meeting_distance;
        frames[frame].source_gap = face_to_face ? mari_vec3_dot(apart, way) : INFINITY;
    }
    for (int frame = 0; frame < source->frame_count; frame++) {
        touch *now = &frames[frame];
        mari_vec3 way = mari_palms_facing(&source->poses[frame]),
                  normal = mari_vec3_normalize(way, MARI_AXIS_X);
        float closeness = mari_smoothstep(2.0f * meeting_distance, meeting_distance,
                                          mari_vec3_length(now->apart)),
              touching = gap_at_touch(source, frames, frame);
        float overlap = closeness * mari_max(touching - mari_vec3_dot(now->apart, normal), 0.0f);
        mari_vec3 apart = mari_vec3_add_scaled(now->apart, way, overlap - touching - palm_overlap);
        apart = mari_vec3_add_scaled(apart, mari_vec3_reject(apart, normal),
                                     -centring_share * closeness * mari_vec3_length(way));
        mari_vec3 elbows =
            mari_vec3_normalize(mari_pose_segment(&source->poses[frame], MARI_BONE_RIGHT_LOWER_ARM,
                                                  MARI_BONE_LEFT_LOWER_ARM),
                                MARI_AXIS_X);
        float on_floor =
            mari_max(fit->contacts->of[MARI_SUPPORT_HAND + MARI_LEFT][frame].height_weight,
                     fit->contacts->of[MARI_SUPPORT_HAND + MARI_RIGHT][frame].height_weight);
        now->meeting =
            mari_smoothstep(approach_distance, meeting_distance, mari_vec3_length(apart)) *
            (1.0f - on_floor) *
            mari_smoothstep(fully_crossed, uncrossed, -mari_vec3_dot(apart, elbows));
        now->apart = mari_vec3_scale(apart, fit->hands[MARI_LEFT].length);
    }
}

static bool find_gap(mari_capsule_gap *gap, const mari_capsules *capsules,
                     const mari_figure_pose *pose, float within)
{
    return mari_sections_nearest(gap, capsules, pose, mari_section_on(MARI_SECTION_HAND, MARI_LEFT),
                                 mari_section_on(MARI_SECTION_HAND, MARI_RIGHT), within);
}

static bool begin(void **data, mari_fit *fit, mari_arena *arena)
{
    const mari_performance *source = fit->source;
    touch *frames = *data = MARI_NEW(arena, touch, source->frame_count);
    if (!frames) return false;
    find_meetings(frames, fit);
    float legs = source->figure.leg_length;
    for (int frame = 0; frame < source->frame_count; frame++) {
        mari_capsule_gap gap;
        if (!find_gap(&gap, fit->source_capsules, &source->poses[frame], parted_gap * legs))
            continue;
        frames[frame].touching = mari_smoothstep(parted_gap, touching_gap, gap.metres / legs);
        frames[frame].gap = mari_max(gap.metres, 0.0f);
    }
    return true;
}

/* Brings the palms to the offset that they have in the source. */
static void add_meeting(const touch *now, const mari_fit *fit, mari_solver *solver, int frame)
{
    const mari_hand *hands = fit->hands;
    mari_vec3 apart = mari_vec3_sub(mari_palm_at(solver->performance, &hands[MARI_LEFT], frame),
                                    mari_palm_at(solver->performance, &hands[MARI_RIGHT], frame));
    mari_vec3 residual = mari_vec3_sub(apart, now->apart);
    float tolerance = meeting_tolerance * fit->surface->size +
                      meeting_miss_share * mari_vec3_length(residual) / solver->tolerance_scale;
    for (int i = 0; i < 3; i++) {
        mari_vec3 along = i == 0 ? MARI_AXIS_X : i == 1 ? MARI_AXIS_Y : MARI_AXIS_Z;
        mari_gradient gradient = {0};
        mari_gradient_add_point(&gradient, solver, frame, &hands[MARI_LEFT].palm, along);
        mari_gradient_add_point(&gradient, solver, frame, &hands[MARI_RIGHT].palm,
                                mari_vec3_negate(along));
        mari_solver_add(solver, frame, &gradient, NULL, mari_vec3_dot(residual, along), tolerance,
                        now->meeting);
    }
}

/* Hands of another shape than the source's may not touch at its offset, so any gap is closed too.
 */
static void close_gap(const touch *now, mari_fit *fit, int frame)
{
    mari_solver *solver = &fit->solver;
    mari_capsule_gap gap;
    if (!find_gap(&gap, fit->capsules, &solver->performance->poses[frame], INFINITY) ||
        gap.metres <= now->gap)
        return;
    gap.metres -= now->gap;
    mari_vec3 out = mari_vec3_normalize(gap.apart, MARI_AXIS_X);
    mari_gradient gradient = {0};
    mari_gradient_add_point(&gradient, solver, frame, &fit->hands[MARI_LEFT].palm, out);
    mari_gradient_add_point(&gradient, solver, frame, &fit->hands[MARI_RIGHT].palm,
                            mari_vec3_negate(out));
    mari_solver_add(solver, frame, &gradient, NULL, gap.metres,
                    mari_solver_huber_tolerance(solver, gap_tolerance * fit->surface->size,
                                                meeting_miss_share * gap.metres),
                    now->touching);
}

/* Which way a hand faces is part of the gesture, and more so when it meets the other. */
static void keep_orientation(const touch *now, mari_solver *solver, int frame, int side)
{
    mari_bone wrist = mari_bone_on_side(MARI_BONE_LEFT_HAND, side);
    mari_quat uncorrected = solver->uncorrected[frame].turn[wrist];
    float tolerance =
        mari_lerp(free_turn_degrees, meeting_turn_degrees, now->meeting) * MARI_RADIANS_PER_DEGREE;
    mari_solver_aim(solver, frame, wrist, MARI_AXIS_X, mari_quat_rotate(uncorrected, MARI_AXIS_X),
                    tolerance, 1.0f);
    mari_solver_aim(solver, frame, wrist, MARI_AXIS_Y, mari_quat_rotate(uncorrected, MARI_AXIS_Y),
                    tolerance, 1.0f);
}

static void add(void *data, mari_fit *fit, int slot, int frame)
{
    (void)slot;
    const touch *now = (const touch *)data + frame;
    if (now->meeting > 0.0f) add_meeting(now, fit, &fit->solver, frame);
    if (now->touching > 0.0f) close_gap(now, fit, frame);
    for (int side = 0; side < 2; side++) keep_orientation(now, &fit->solver, frame, side);
}

static void measure(float *faults, void *data, mari_fit *fit, int slot, int frame)
{
    (void)slot;
    mari_capsule_gap gap;
    const touch *now = (const touch *)data + frame;
    if (now->touching == 1.0f &&
        find_gap(&gap, fit->capsules, &fit->solver.performance->poses[frame], INFINITY))
        faults[MARI_FAULT_LOST_TOUCH] =
            mari_max(faults[MARI_FAULT_LOST_TOUCH], mari_max(gap.metres - now->gap, 0.0f));
}

static bool is_wanted(const mari_fit *fit)
{
    return fit->options->touch;
}

const mari_fit_term mari_meeting_term = {
    .solves = MARI_SOLVE_ARMS,
    .is_wanted = is_wanted,
    .begin = begin,
    .add = add,
    .measure = measure,
    .faults = 1 << MARI_FAULT_LOST_TOUCH,
};
