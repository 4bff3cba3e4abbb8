/* Keeping the contacts of the hands with each other and with the body. The source has no skin, so
 * an ordinary person's is assumed for it. */
#include "retarget/fit/terms.h"

#include "math/elementary.h"

/* A hand length is from the wrist to the knuckles. A hand with no fingers is this share of the
 * forearm, and no hand is less than this share of the leg, so that it can be divided by. */
static const float hand_over_forearm = 0.38f, min_hand_over_leg = 1e-3f;

/* Hand lengths from the wrist to the middle of the palm: along the hand, and below its bone. */
static const float palm_along = 0.65f, palm_below = 0.15f;

/* Hand lengths. The avatar's palm is sought within this radius of that middle, and skin within this
 * depth of the first that is found belongs to the same layer, such as a glove. */
static const float palm_radius = 0.4f, layer_thickness = 0.3f;

/* Hand lengths between two palms when their term begins to fade in, and when they have met. */
static const float approach_distance = 3.0f, meeting_distance = 1.2f;

/* Hand lengths by which meeting palms overlap, as flesh is soft. */
static const float palm_overlap = 0.06f;

/* Facing palms that meet off centre lose this share of their sideways offset. */
static const float centring_share = 0.4f;

/* Cosines between the backs of the hands, at which the palms begin to face each other and fully do.
 * Past the last weight, the gap between them can be measured. */
static const float facing_start_cosine = -0.1f, facing_full_cosine = -0.6f,
                   face_to_face_weight = 0.99f;

/* Palms are taken to touch where they are nearest within this many seconds, about one fast clap,
 * unless that gap is more hand lengths than any palms are thick. Past it, the touch fades out by
 * this multiple of the gap. */
static const float clap_seconds = 0.17f, max_touch_gap = 0.6f, touch_fade_factor = 1.5f;

/* A hand rests on a part within the first of each pair, and not at all past the second: leg lengths
 * from its surface, leg lengths a second over it, and degrees of bend at the elbow. */
static const float resting_gap = 0.035f, free_gap = 0.07f;
static const float resting_speed = 0.15f, free_speed = 0.35f;
static const float resting_bend_degrees = 60.0f, hanging_bend_degrees = 40.0f;

/* Metres on a person of ordinary size. A hand further from the skin than the last is not drawn to
 * it. */
static const float meeting_tolerance = 0.003f, resting_tolerance = 0.01f, longest_pull = 0.12f;

/* The tolerance of a meeting grows by this share of the miss, as some arms are too short for it. */
static const float meeting_miss_share = 0.1f;

/* Degrees by which a hand's orientation may change when it is free, and when it meets the other. */
static const float free_turn_degrees = 9.0f, meeting_turn_degrees = 3.0f;

typedef struct hand {
    mari_skin_point palm;
    float length;
} hand;

typedef struct touch {
    float meeting;    /* the weight of `apart` */
    mari_vec3 apart;  /* from the right palm to the left */
    float source_gap; /* between its palms, in hand lengths, where they are face to face */
    float resting[2][MARI_VOLUME_HEAD + 1];
} touch;

struct mari_touches {
    hand hands[2];
    touch *frames;
};

static hand hand_from_joints(const mari_figure *figure, int side)
{
    mari_bone wrist = mari_bone_on_side(MARI_BONE_LEFT_HAND, side),
              knuckle = mari_bone_on_side(MARI_BONE_LEFT_MIDDLE_PROXIMAL, side);
    if (!mari_figure_has(figure, knuckle))
        knuckle = mari_bone_on_side(MARI_BONE_LEFT_INDEX_PROXIMAL, side);
    float length =
        mari_figure_has(figure, knuckle)
            ? mari_vec3_distance(figure->t_at[wrist], figure->t_at[knuckle])
            : hand_over_forearm *
                  mari_vec3_distance(figure->t_at[wrist], figure->t_at[mari_bone_before(wrist)]);
    length = mari_max(length, min_hand_over_leg * figure->leg_length);
    mari_vec3 way = {side == MARI_LEFT ? palm_along : -palm_along, -palm_below, 0.0f};
    return (hand){mari_rigid_point(wrist, mari_vec3_add_scaled(figure->t_at[wrist], way, length)),
                  length};
}

/* The avatar's palm is the first layer of skin under the bone there: a cuff may hang lower. */
static hand hand_from_skin(const mari_figure *figure, const mari_surface *surface, int side)
{
    hand found = hand_from_joints(figure, side);
    mari_bone wrist = mari_bone_on_side(MARI_BONE_LEFT_HAND, side);
    float below = figure->t_at[wrist].y, palm = below;
    for (int pass = 0; pass < 2; pass++) {
        float first = -INFINITY;
        for (int i = surface->first_patch[wrist]; i < surface->first_patch[wrist + 1]; i++) {
            const mari_skin_point *points = surface->points + surface->patches[i].first_point;
            for (int k = 0; k < surface->patches[i].point_count; k++) {
                mari_vec3 at = points[k].t_at;
                if (at.y > below ||
                    mari_hypotf(at.x - found.palm.t_at.x, at.z - found.palm.t_at.z) >
                        palm_radius * found.length)
                    continue;
                first = mari_max(first, at.y);
                if (pass && at.y > found.palm.t_at.y - layer_thickness * found.length)
                    palm = mari_min(palm, at.y);
            }
        }
        if (!isfinite(first)) return found;
        found.palm.t_at.y = pass ? palm : first;
    }
    return found;
}

static mari_vec3 palm_at(const mari_performance *performance, const hand *of, int frame)
{
    const mari_figure_pose *pose = &performance->poses[frame];
    mari_bone wrist = of->palm.bones[0];
    mari_vec3 offset = mari_vec3_sub(of->palm.t_at, performance->figure.t_at[wrist]);
    return mari_vec3_add(pose->at[wrist], mari_quat_rotate(pose->turn[wrist], offset));
}

/* From the right palm towards the left when they face each other, shorter the less they do. */
static mari_vec3 facing(const mari_figure_pose *pose)
{
    mari_vec3 left_back = mari_quat_rotate(pose->turn[MARI_BONE_LEFT_HAND], MARI_AXIS_Y);
    mari_vec3 right_back = mari_quat_rotate(pose->turn[MARI_BONE_RIGHT_HAND], MARI_AXIS_Y);
    mari_vec3 way = mari_vec3_normalize(mari_vec3_sub(left_back, right_back), MARI_AXIS_X);
    return mari_vec3_scale(way, mari_smoothstep(facing_start_cosine, facing_full_cosine,
                                                mari_vec3_dot(left_back, right_back)));
}

/* How thick the source's hands were is not known, and a frame seldom catches the very moment of a
 * clap. So the nearest that facing palms come around this frame is taken as touching. */
static float gap_at_touch(const mari_performance *source, const touch *frames, int frame)
{
    int reach = (int)(clap_seconds * source->frame_rate), last = source->frame_count - 1;
    float nearest = INFINITY;
    for (int at = frame - reach; at <= frame + reach; at++) {
        nearest = mari_min(
            nearest, frames[source->loops ? (at % last + last) % last : mari_clamp_int(at, 0, last)]
                         .source_gap);
    }
    return mari_clamp(nearest, 0.0f, max_touch_gap) *
           mari_smoothstep(touch_fade_factor * max_touch_gap, max_touch_gap, nearest);
}

/* The palms keep the source's offset, in lengths of their own hand. Palms that pass through each
 * other in the source stop where they meet. */
static void find_meetings(const mari_fit *fit, const hand *source_hands)
{
    const mari_performance *source = fit->source;
    touch *frames = fit->touches->frames;
    for (int frame = 0; frame < source->frame_count; frame++) {
        mari_vec3 apart = mari_vec3_sub(palm_at(source, &source_hands[MARI_LEFT], frame),
                                        palm_at(source, &source_hands[MARI_RIGHT], frame));
        mari_vec3 way = facing(&source->poses[frame]);
        frames[frame].apart = apart = mari_vec3_scale(apart, 1.0f / source_hands[MARI_LEFT].length);
        bool face_to_face = mari_vec3_length(way) > face_to_face_weight &&
                            mari_vec3_length(apart) < meeting_distance;
        frames[frame].source_gap = face_to_face ? mari_vec3_dot(apart, way) : INFINITY;
    }
    for (int frame = 0; frame < source->frame_count; frame++) {
        touch *now = &frames[frame];
        mari_vec3 way = facing(&source->poses[frame]),
                  normal = mari_vec3_normalize(way, MARI_AXIS_X);
        float closeness = mari_smoothstep(2.0f * meeting_distance, meeting_distance,
                                          mari_vec3_length(now->apart)),
              touching = gap_at_touch(source, frames, frame);
        float overlap = closeness * mari_max(touching - mari_vec3_dot(now->apart, normal), 0.0f);
        mari_vec3 apart = mari_vec3_add_scaled(now->apart, way, overlap - touching - palm_overlap);
        apart = mari_vec3_add_scaled(apart, mari_vec3_reject(apart, normal),
                                     -centring_share * closeness * mari_vec3_length(way));
        float on_floor =
            mari_max(fit->contacts->of[MARI_SUPPORT_HAND + MARI_LEFT][frame].height_weight,
                     fit->contacts->of[MARI_SUPPORT_HAND + MARI_RIGHT][frame].height_weight);
        now->meeting =
            mari_smoothstep(approach_distance, meeting_distance, mari_vec3_length(apart)) *
            (1.0f - on_floor);
        now->apart = mari_vec3_scale(apart, fit->touches->hands[MARI_LEFT].length);
    }
}

/* An ordinary person's belly, chest and head as ellipsoids, in leg lengths from a bone. */
typedef struct body_ellipsoid {
    mari_bone bone;
    mari_vec3 centre, radii;
} body_ellipsoid;

static mari_vec3 in_part(const mari_performance *source, const body_ellipsoid *part, int frame,
                         mari_vec3 point)
{
    const mari_figure_pose *pose = &source->poses[frame];
    mari_vec3 way = mari_quat_rotate(mari_quat_inverse(pose->turn[part->bone]),
                                     mari_vec3_sub(point, pose->at[part->bone]));
    return mari_vec3_sub(mari_vec3_scale(way, 1.0f / source->figure.leg_length), part->centre);
}

/* A hand rests on a part when it is on its surface, moves with it, and was brought there by a bent
 * arm: one that only hangs beside the hip is left alone. */
static float resting_weight(const mari_performance *source, const hand *of,
                            const body_ellipsoid *part, int frame)
{
    int before = mari_max_int(frame - 1, 0),
        after = mari_min_int(frame + 1, source->frame_count - 1);
    mari_vec3 at = in_part(source, part, frame, palm_at(source, of, frame));
    mari_vec3 step = mari_vec3_sub(in_part(source, part, after, palm_at(source, of, after)),
                                   in_part(source, part, before, palm_at(source, of, before)));
    float speed =
        mari_vec3_length(step) * source->frame_rate / (float)mari_max_int(after - before, 1);
    float ratio = mari_vec3_length(
        (mari_vec3){at.x / part->radii.x, at.y / part->radii.y, at.z / part->radii.z});
    float gap = mari_vec3_length(at) * (1.0f - 1.0f / mari_max(ratio, 1.0f));
    mari_limb_bones arm = mari_arm_bones(mari_bone_side(of->palm.bones[0]));
    const mari_figure_pose *pose = &source->poses[frame];
    float bend = mari_vec3_angle(mari_pose_segment(pose, arm.upper, arm.lower),
                                 mari_pose_segment(pose, arm.lower, arm.end));
    return mari_smoothstep(free_gap, resting_gap, gap) *
           mari_smoothstep(free_speed, resting_speed, speed) *
           mari_smoothstep(hanging_bend_degrees, resting_bend_degrees,
                           bend / MARI_RADIANS_PER_DEGREE);
}

static void find_rests(const mari_fit *fit, const hand *source_hands)
{
    const mari_performance *source = fit->source;
    const mari_figure *figure = &source->figure;
    mari_bone chest = (mari_bone)mari_humanoid_parent(&figure->map, MARI_BONE_NECK);
    float legs = figure->leg_length, shoulders = figure->t_at[MARI_BONE_LEFT_UPPER_ARM].y;
    const body_ellipsoid parts[MARI_VOLUME_HEAD + 1] = {
        {MARI_BONE_HIPS,
         {0.0f, (mari_pelvis(figure->t_at).y - figure->t_at[MARI_BONE_HIPS].y) / legs + 0.1f,
          0.01f},
         {0.19f, 0.28f, 0.135f}},
        {chest,
         {0.0f, (shoulders - figure->t_at[chest].y) / legs - 0.12f, 0.03f},
         {0.19f, 0.22f, 0.14f}},
        {MARI_BONE_HEAD, {0.0f, 0.07f, 0.04f}, {0.1f, 0.15f, 0.13f}},
    };
    for (int frame = 0; frame < source->frame_count; frame++) {
        for (int part = 0; part < MARI_COUNT_OF(parts); part++) {
            for (int side = 0; side < 2; side++) {
                fit->touches->frames[frame].resting[side][part] =
                    resting_weight(source, &source_hands[side], &parts[part], frame);
            }
        }
    }
}

static bool begin(void **data, mari_fit *fit, mari_arena *arena)
{
    (void)data;
    fit->touches = MARI_NEW(arena, struct mari_touches, 1);
    touch *frames = MARI_NEW(arena, touch, fit->source->frame_count);
    if (arena->failure) return false;
    hand source_hands[2];
    fit->touches->frames = frames;
    for (int side = 0; side < 2; side++) {
        source_hands[side] = hand_from_joints(&fit->source->figure, side);
        fit->touches->hands[side] =
            hand_from_skin(&fit->solver.performance->figure, fit->surface, side);
    }
    find_meetings(fit, source_hands);
    find_rests(fit, source_hands);
    return true;
}

/* Brings the palms to the offset that they have in the source. */
static void add_meeting(const mari_fit *fit, mari_solver *solver, int frame)
{
    const touch *now = &fit->touches->frames[frame];
    const hand *hands = fit->touches->hands;
    mari_vec3 apart = mari_vec3_sub(palm_at(solver->performance, &hands[MARI_LEFT], frame),
                                    palm_at(solver->performance, &hands[MARI_RIGHT], frame));
    mari_vec3 residual = mari_vec3_sub(apart, now->apart);
    float tolerance = meeting_tolerance * fit->surface->size +
                      meeting_miss_share * mari_vec3_length(residual) / solver->tolerance_scale;
    for (int i = 0; i < 3; i++) {
        mari_vec3 along = i == 0 ? MARI_AXIS_X : i == 1 ? MARI_AXIS_Y : MARI_AXIS_Z;
        mari_gradient gradient = {{0.0f}};
        mari_gradient_add_point(&gradient, solver, frame, &hands[MARI_LEFT].palm, along);
        mari_gradient_add_point(&gradient, solver, frame, &hands[MARI_RIGHT].palm,
                                mari_vec3_negate(along));
        mari_solver_add(solver, frame, &gradient, NULL, mari_vec3_dot(residual, along), tolerance,
                        now->meeting);
    }
}

/* Draws the hand onto the nearest skin of the parts that it rests on. */
static void add_resting(mari_fit *fit, mari_solver *solver, int frame, int side)
{
    const float *weights = fit->touches->frames[frame].resting[side];
    mari_proximity nearest = {.depth.metres = -longest_pull * fit->surface->size};
    float weight = 0.0f;
    for (mari_volume_kind kind = 0; kind <= MARI_VOLUME_HEAD; kind++) {
        if (weights[kind] == 0.0f) continue;
        mari_proximity found =
            mari_fit_find_proximity(fit, frame, side, kind, -nearest.depth.metres);
        if (found.point) nearest = found;
        weight = mari_max(weight, weights[kind]);
    }
    if (!nearest.point || nearest.depth.metres > 0.0f) return;
    mari_gradient gradient = {{0.0f}};
    mari_gradient_add_point(&gradient, solver, frame, &fit->touches->hands[side].palm,
                            nearest.depth.out);
    mari_solver_add(solver, frame, &gradient, NULL, -nearest.depth.metres,
                    resting_tolerance * fit->surface->size, weight);
}

/* Which way a hand faces is part of the gesture, and more so when it meets the other. */
static void keep_orientation(const mari_fit *fit, mari_solver *solver, int frame, int side)
{
    mari_bone wrist = mari_bone_on_side(MARI_BONE_LEFT_HAND, side);
    mari_quat uncorrected = solver->uncorrected[frame].turn[wrist];
    float tolerance =
        mari_lerp(free_turn_degrees, meeting_turn_degrees, fit->touches->frames[frame].meeting) *
        MARI_RADIANS_PER_DEGREE;
    mari_solver_aim(solver, frame, wrist, MARI_AXIS_X, mari_quat_rotate(uncorrected, MARI_AXIS_X),
                    tolerance, 1.0f);
    mari_solver_aim(solver, frame, wrist, MARI_AXIS_Y, mari_quat_rotate(uncorrected, MARI_AXIS_Y),
                    tolerance, 1.0f);
}

static void add(void *data, mari_fit *fit, int slot, int frame)
{
    (void)data, (void)slot;
    mari_solver *solver = &fit->solver;
    if (fit->touches->frames[frame].meeting > 0.0f) add_meeting(fit, solver, frame);
    for (int side = 0; side < 2; side++) {
        add_resting(fit, solver, frame, side);
        keep_orientation(fit, solver, frame, side);
    }
}

static bool is_wanted(const mari_fit *fit)
{
    return fit->options->touch;
}

const mari_fit_term mari_touch_term = {
    .solves = MARI_SOLVE_ARMS, .is_wanted = is_wanted, .begin = begin, .add = add};
