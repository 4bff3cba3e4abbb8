/* Keeping what hands mean. The source has no skin, so an ordinary person's is assumed for it. */
#include "retarget/fit/fit.h"

#include "math/elementary.h"

/* In lengths of the hand from wrist to knuckles: where the middle of the palm is, and how near two
 * palms are when they begin to aim for each other, and when they have met. */
static const float palm_along = 0.65f, palm_below = 0.15f, aiming = 3.0f, met = 1.2f;
static const float layer_thickness = 0.3f, flesh = 0.06f; /* by which palms press together */

/* The share by which facing palms that half miss each other are brought square. */
static const float squaring = 0.4f;

/* Metres on a person of ordinary size. */
static const float meeting_tolerance = 0.003f, resting_tolerance = 0.01f, longest_pull = 0.12f;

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
    float length = mari_figure_has(figure, knuckle)
                       ? mari_vec3_distance(figure->t_at[wrist], figure->t_at[knuckle])
                       : 0.38f * mari_vec3_distance(figure->t_at[wrist], figure->t_at[wrist - 1]);
    length = mari_max(length, 1e-3f * figure->leg_length);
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
                if (at.y > below || mari_hypotf(at.x - found.palm.t_at.x,
                                                at.z - found.palm.t_at.z) > 0.4f * found.length)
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
    return mari_vec3_scale(way,
                           mari_smoothstep(-0.1f, -0.6f, mari_vec3_dot(left_back, right_back)));
}

/* How thick the source's hands were is not known, and a frame seldom catches the very moment of a
 * clap. So the nearest that facing palms come, within a beat, is taken as touching. */
static float gap_at_touch(const mari_performance *source, const touch *frames, int frame)
{
    static const float beat_seconds = 0.17f, thickest = 0.6f;
    int reach = (int)(beat_seconds * source->frame_rate), last = source->frame_count - 1;
    float nearest = INFINITY;
    for (int at = frame - reach; at <= frame + reach; at++) {
        nearest = mari_min(
            nearest, frames[source->loops ? (at % last + last) % last : mari_clamp_int(at, 0, last)]
                         .source_gap);
    }
    return mari_clamp(nearest, 0.0f, thickest) *
           mari_smoothstep(1.5f * thickest, thickest, nearest);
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
        bool face_to_face = mari_vec3_length(way) > 0.99f && mari_vec3_length(apart) < met;
        frames[frame].source_gap = face_to_face ? mari_vec3_dot(apart, way) : INFINITY;
    }
    for (int frame = 0; frame < source->frame_count; frame++) {
        touch *now = &frames[frame];
        mari_vec3 way = facing(&source->poses[frame]),
                  normal = mari_vec3_normalize(way, MARI_AXIS_X);
        float near = mari_smoothstep(2.0f * met, met, mari_vec3_length(now->apart)),
              touching = gap_at_touch(source, frames, frame);
        float overlap = near * mari_max(touching - mari_vec3_dot(now->apart, normal), 0.0f);
        mari_vec3 apart = mari_vec3_add_scaled(now->apart, way, overlap - touching - flesh);
        apart = mari_vec3_add_scaled(apart, mari_vec3_reject(apart, normal),
                                     -squaring * near * mari_vec3_length(way));
        float on_floor = mari_max(fit->contacts->of[MARI_SUPPORT_HAND][frame].near,
                                  fit->contacts->of[MARI_SUPPORT_HAND + 1][frame].near);
        now->meeting = mari_smoothstep(aiming, met, mari_vec3_length(apart)) * (1.0f - on_floor);
        now->apart = mari_vec3_scale(apart, fit->touches->hands[MARI_LEFT].length);
    }
}

/* An ordinary person's belly, chest and head as ellipsoids, in leg lengths from a bone. */
typedef struct mannequin_part {
    mari_bone bone;
    mari_vec3 centre, radii;
} mannequin_part;

static mari_vec3 in_part(const mari_performance *source, const mannequin_part *part, int frame,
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
                            const mannequin_part *part, int frame)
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
    mari_bone wrist = of->palm.bones[0];
    const mari_figure_pose *pose = &source->poses[frame];
    float bend = mari_vec3_angle(mari_pose_segment(pose, wrist - 2, wrist - 1),
                                 mari_pose_segment(pose, wrist - 1, wrist));
    return mari_smoothstep(0.07f, 0.035f, gap) * mari_smoothstep(0.35f, 0.15f, speed) *
           mari_smoothstep(40.0f, 60.0f, bend / MARI_RADIANS_PER_DEGREE);
}

static void find_rests(const mari_fit *fit, const hand *source_hands)
{
    const mari_performance *source = fit->source;
    const mari_figure *figure = &source->figure;
    mari_bone chest = (mari_bone)mari_humanoid_parent(&figure->map, MARI_BONE_NECK);
    float legs = figure->leg_length, shoulders = figure->t_at[MARI_BONE_LEFT_UPPER_ARM].y;
    const mannequin_part parts[MARI_VOLUME_HEAD + 1] = {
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
        for (int i = 0; i < 2 * MARI_COUNT_OF(parts); i++) {
            fit->touches->frames[frame].resting[i % 2][i / 2] =
                resting_weight(source, &source_hands[i % 2], &parts[i / 2], frame);
        }
    }
}

bool mari_fit_find_touches(mari_fit *fit, mari_arena *arena)
{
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

/* Arms too short to bring the hands together round the body are not forced to. */
static void add_meeting(const mari_fit *fit, mari_solver *solver, int frame)
{
    const touch *now = &fit->touches->frames[frame];
    const hand *hands = fit->touches->hands;
    mari_vec3 apart = mari_vec3_sub(palm_at(solver->performance, &hands[MARI_LEFT], frame),
                                    palm_at(solver->performance, &hands[MARI_RIGHT], frame));
    mari_vec3 excess = mari_vec3_sub(apart, now->apart);
    float tolerance =
        meeting_tolerance * fit->surface->size + 0.1f * mari_vec3_length(excess) / solver->softness;
    for (int i = 0; i < 3; i++) {
        mari_vec3 along = i == 0 ? MARI_AXIS_X : i == 1 ? MARI_AXIS_Y : MARI_AXIS_Z;
        mari_slopes slopes = {{0.0f}};
        mari_slopes_of_point(&slopes, solver, frame, &hands[MARI_LEFT].palm, along);
        mari_slopes_of_point(&slopes, solver, frame, &hands[MARI_RIGHT].palm,
                             mari_vec3_negate(along));
        mari_solver_add(solver, frame, &slopes, NULL, mari_vec3_dot(excess, along), tolerance,
                        now->meeting);
    }
}

/* Draws the hand onto the nearest skin of the parts that it rests on. */
static void add_resting(mari_fit *fit, mari_solver *solver, int frame, int side)
{
    const float *weights = fit->touches->frames[frame].resting[side];
    mari_approach nearest = {.depth.metres = -longest_pull * fit->surface->size};
    float weight = 0.0f;
    for (mari_volume_kind kind = 0; kind <= MARI_VOLUME_HEAD; kind++) {
        if (weights[kind] == 0.0f) continue;
        mari_approach found = mari_fit_find_approach(fit, frame, side, kind, -nearest.depth.metres);
        if (found.point) nearest = found;
        weight = mari_max(weight, weights[kind]);
    }
    if (!nearest.point || nearest.depth.metres > 0.0f) return;
    mari_slopes slopes = {{0.0f}};
    mari_slopes_of_point(&slopes, solver, frame, &fit->touches->hands[side].palm,
                         nearest.depth.out);
    mari_solver_add(solver, frame, &slopes, NULL, -nearest.depth.metres,
                    resting_tolerance * fit->surface->size, weight);
}

/* Which way a hand faces is part of the gesture, and more so when it meets the other. */
static void keep_bearing(const mari_fit *fit, mari_solver *solver, int frame, int side)
{
    mari_bone wrist = mari_bone_on_side(MARI_BONE_LEFT_HAND, side);
    mari_quat plain = solver->uncorrected[frame].turn[wrist];
    float tolerance =
        mari_lerp(9.0f, 3.0f, fit->touches->frames[frame].meeting) * MARI_RADIANS_PER_DEGREE;
    mari_solver_aim(solver, frame, wrist, MARI_AXIS_X, mari_quat_rotate(plain, MARI_AXIS_X),
                    tolerance, 1.0f);
    mari_solver_aim(solver, frame, wrist, MARI_AXIS_Y, mari_quat_rotate(plain, MARI_AXIS_Y),
                    tolerance, 1.0f);
}

void mari_fit_add_touches(mari_fit *fit, mari_solver *solver, int frame)
{
    if (fit->touches->frames[frame].meeting > 0.0f) add_meeting(fit, solver, frame);
    for (int side = 0; side < 2; side++) {
        add_resting(fit, solver, frame, side);
        keep_bearing(fit, solver, frame, side);
    }
}
