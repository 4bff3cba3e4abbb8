/* Which way is up in a source. The rest pose says so, unless the motion plainly stands on another
 * floor. Lengths are in leg lengths. */
#include "body/t_pose.h"
#include "retarget/source/source.h"

#define DEGREES MARI_RADIANS_PER_DEGREE

/* A body stands along an axis if its mean cosine with it is above the first. With no rest pose to
 * go by, a file with no axes is Z-up above the second. */
static const float standing_cosine = 0.7f, z_up_cosine = 0.85f;

/* In this share of the frames, a standing body has a sole within this angle of its floor. A swimmer
 * or a sleeper points the toes. */
static const float min_flat_share = 0.25f, max_sole_tilt = 20.0f * DEGREES;

/* The lowest joint of a body on the floor is between these heights, in this share of the frames. */
static const float least_on_floor = -0.1f, most_on_floor = 0.2f, min_resting_share = 0.8f;

/* Feet this near the origin's height are on a floor there. Hips that go this far have travelled. */
static const float max_floor_height = 0.3f, min_travel = 1.0f;

/* A body stands with its pelvis above this height, and must do so in this share of the frames. */
static const float min_standing_height = 0.75f, min_standing_share = 0.1f;

/* A pelvis that lies on a floor is above the first height, which one that is pinned to the origin
 * is not. Limbs hold it above the second. A wrist that bears weight is below the third. */
static const float min_lying_height = 0.08f, min_propped_height = 0.2f, max_wrist_height = 0.12f;

/* A body that swims or flies starts within this angle of straight above the origin. */
static const float max_off_origin = 35.0f * DEGREES;

/* Two poses are one if no joint differs by the first. The arms of a T-pose slope by less than the
 * second. */
static const float same_turn = 1.0f * DEGREES, max_t_pose_slope = 20.0f * DEGREES;

static const mari_vec3 up_vectors[] = {{0, 1, 0},  {1, 0, 0},  {0, 1, 0}, {0, 0, 1},
                                       {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};

mari_up_axis mari_up_axis_nearest(mari_vec3 direction)
{
    mari_up_axis best = MARI_UP_Y;
    for (mari_up_axis axis = MARI_UP_X; axis <= MARI_UP_MINUS_Z; axis++) {
        if (mari_vec3_dot(direction, up_vectors[axis]) > mari_vec3_dot(direction, up_vectors[best]))
            best = axis;
    }
    return best;
}

/* The mean direction from the feet to the head. */
static mari_vec3 mean_body(const mari_source_reader *r)
{
    mari_vec3 body = MARI_VEC3_ZERO;
    for (int i = 0; i < r->survey_count; i++) {
        const mari_vec3 *at = r->survey[i].at;
        mari_vec3 feet = mari_vec3_lerp(at[MARI_BONE_LEFT_FOOT], at[MARI_BONE_RIGHT_FOOT], 0.5f);
        body = mari_vec3_add(
            body, mari_vec3_normalize(mari_vec3_sub(at[MARI_BONE_HEAD], feet), MARI_AXIS_Y));
    }
    return mari_vec3_scale(body, 1.0f / (float)r->survey_count);
}

static float lowest_joint(const mari_figure_pose *pose, const mari_figure *figure, mari_vec3 up)
{
    float lowest = INFINITY;
    for (int i = 0; i < figure->bone_count; i++)
        lowest = mari_min(lowest, mari_vec3_dot(pose->at[figure->bones[i]], up));
    return lowest / figure->leg_length;
}

static bool rests_on_floor(const mari_source_reader *r, mari_vec3 up)
{
    int resting = 0;
    for (int i = 0; i < r->survey_count; i++) {
        float height = lowest_joint(&r->survey[i], &r->figure, up);
        resting += height > least_on_floor && height < most_on_floor;
    }
    return (float)resting >= min_resting_share * (float)r->survey_count;
}

static bool has_floor_at_origin(const mari_source_reader *r, mari_vec3 up)
{
    float lowest = INFINITY;
    for (int i = 0; i < r->survey_count; i++)
        lowest = mari_min(lowest, lowest_joint(&r->survey[i], &r->figure, up));
    return fabsf(lowest) < max_floor_height;
}

static bool has_flat_sole(const mari_source_reader *r, const mari_figure_pose *pose,
                          mari_vec3 rest_up, mari_vec3 up)
{
    const mari_figure_pose *rest = &r->figure.rest;
    mari_vec3 left = mari_vec3_normalize(
        mari_pose_segment(rest, MARI_BONE_RIGHT_UPPER_LEG, MARI_BONE_LEFT_UPPER_LEG), MARI_AXIS_X);
    for (int side = 0; side < 2; side++) {
        mari_bone foot = mari_leg_bones(side).end;
        mari_quat turn = mari_quat_mul(pose->turn[foot], mari_quat_inverse(rest->turn[foot]));
        /* Legs that rest apart, as in the CMU library, roll their soles: only pitch counts. */
        mari_vec3 level = mari_vec3_reject(up, mari_quat_rotate(turn, left));
        if (mari_vec3_angle(mari_quat_rotate(turn, rest_up), level) < max_sole_tilt) return true;
    }
    return false;
}

static bool has_flat_soles(const mari_source_reader *r, mari_vec3 rest_up, mari_vec3 up)
{
    int flat = 0;
    for (int i = 0; i < r->survey_count; i++) flat += has_flat_sole(r, &r->survey[i], rest_up, up);
    return (float)flat >= min_flat_share * (float)r->survey_count;
}

/* The share of the frames in which the pelvis is high above a flat sole at the origin's height. */
static float standing_share(const mari_source_reader *r, mari_vec3 rest_up, mari_vec3 up)
{
    int standing = 0;
    for (const mari_figure_pose *pose = r->survey; pose < r->survey + r->survey_count; pose++) {
        float lowest = lowest_joint(pose, &r->figure, up);
        float pelvis = mari_vec3_dot(mari_pelvis(pose->at), up) / r->figure.leg_length;
        standing += lowest > least_on_floor && lowest < most_on_floor &&
                    pelvis > min_standing_height && has_flat_sole(r, pose, rest_up, up);
    }
    return (float)standing / (float)r->survey_count;
}

/* For a clip that is upright only now and then, as a flip or a fall is: the axis along which it
 * stands, if it never does along the expected one. */
static mari_vec3 up_from_stances(const mari_source_reader *r, mari_vec3 expected, mari_vec3 rest_up)
{
    if (rests_on_floor(r, expected) || standing_share(r, rest_up, expected) > 0.0f) return expected;
    mari_vec3 best = expected;
    float most = min_standing_share;
    for (mari_up_axis axis = MARI_UP_X; axis <= MARI_UP_MINUS_Z; axis++) {
        float share = standing_share(r, rest_up, up_vectors[axis]);
        if (share <= most || !has_floor_at_origin(r, up_vectors[axis])) continue;
        most = share;
        best = up_vectors[axis];
    }
    return best;
}

/* A body that lies straight in its first frame passes for a designed pose along another axis. */
static bool rests_in_first_frame(const mari_source_reader *r)
{
    const mari_figure_pose *rest = &r->figure.rest;
    for (int i = 0; i < r->figure.bone_count; i++) {
        mari_bone bone = r->figure.bones[i];
        if (mari_quat_angle_between(rest->turn[bone], r->survey->turn[bone]) > same_turn)
            return false;
    }
    return mari_vec3_angle(mari_pose_segment(rest, MARI_BONE_LEFT_UPPER_ARM, MARI_BONE_LEFT_HAND),
                           mari_pose_segment(rest, MARI_BONE_RIGHT_UPPER_ARM,
                                             MARI_BONE_LEFT_UPPER_ARM)) > max_t_pose_slope;
}

static bool travels_across(const mari_source_reader *r, mari_vec3 up)
{
    for (int i = 1; i < r->survey_count; i++) {
        mari_vec3 way = mari_vec3_sub(mari_pelvis(r->survey[i].at), mari_pelvis(r->survey[0].at));
        if (mari_vec3_length(mari_vec3_reject(way, up)) > min_travel * r->figure.leg_length)
            return true;
    }
    return false;
}

/* `expected` is what the rest pose or the format says. `rest_up` is NULL without a designed rest
 * pose, and then the soles are unknown. `doubtful` is set if the answer may well be wrong. */
static mari_vec3 up_from_motion(bool *doubtful, const mari_source_reader *r, mari_vec3 expected,
                                const mari_vec3 *rest_up)
{
    mari_vec3 body = mean_body(r), up = up_vectors[mari_up_axis_nearest(body)];
    float agreement = mari_vec3_dot(up, expected);
    if (agreement > 0.5f || mari_vec3_dot(body, up) < standing_cosine ||
        (rest_up && !has_flat_soles(r, *rest_up, up)))
        return rest_up ? up_from_stances(r, expected, *rest_up) : expected;
    bool floored = has_floor_at_origin(r, up), travels = travels_across(r, up);
    if (rests_on_floor(r, expected)) return floored && travels ? up : expected;
    if (floored || (rest_up && (travels || agreement < -0.5f))) return up;
    if (!rest_up && !r->motion->states_units && body.z > z_up_cosine) return up;
    *doubtful = true;
    return expected;
}

/* Whether the pelvis is held above a floor at the origin by a hand or a flat sole. */
static bool is_propped_up(const mari_source_reader *r, const mari_vec3 *rest_up, mari_vec3 up)
{
    int propped = 0;
    float leg = r->figure.leg_length;
    for (const mari_figure_pose *pose = r->survey; pose < r->survey + r->survey_count; pose++) {
        float wrist = mari_min(mari_vec3_dot(pose->at[MARI_BONE_LEFT_HAND], up),
                               mari_vec3_dot(pose->at[MARI_BONE_RIGHT_HAND], up));
        propped +=
            mari_vec3_dot(mari_pelvis(pose->at), up) > min_propped_height * leg &&
            (wrist < max_wrist_height * leg || (rest_up && has_flat_sole(r, pose, *rest_up, up)));
    }
    return 2 * propped > r->survey_count && rests_on_floor(r, up);
}

/* The share of the frames in which a joint is under a floor at the origin. */
static float sunken_share(const mari_source_reader *r, mari_vec3 up)
{
    int sunken = 0;
    for (int i = 0; i < r->survey_count; i++)
        sunken += lowest_joint(&r->survey[i], &r->figure, up) < least_on_floor;
    return (float)sunken / (float)r->survey_count;
}

/* Whether the body lies on a floor at the origin, or stays in the air above that point. */
static bool lies_or_flies(const mari_source_reader *r, mari_vec3 up)
{
    mari_vec3 start = mari_pelvis(r->survey->at);
    return mari_vec3_dot(start, up) > min_lying_height * r->figure.leg_length &&
           (rests_on_floor(r, up) ||
            (sunken_share(r, up) == 0.0f && mari_vec3_angle(start, up) < max_off_origin));
}

/* For a clip that never stands, as a crawl or a swim. If `up` gives it no floor, the other of Y and
 * Z may. Only a body that bears its weight there is turned. Seen along the wrong axis, a sleeper
 * stands and a crawler may climb a wall, so one that looks upright is only doubted. */
static mari_vec3 up_from_floor(bool *doubtful, const mari_source_reader *r, mari_vec3 up,
                               mari_vec3 expected, const mari_vec3 *rest_up)
{
    if (rest_up && standing_share(r, *rest_up, up) > 0.0f) return up;
    mari_vec3 other = up.z > 0.5f ? MARI_AXIS_Y : MARI_AXIS_Z, body = mean_body(r);
    if (rests_on_floor(r, up)) { /* lying with its feet at the origin, it may be standing there */
        *doubtful |= mari_vec3_dot(body, other) > standing_cosine && rests_on_floor(r, other) &&
                     !is_propped_up(r, rest_up, up);
        return up;
    }
    if (is_propped_up(r, rest_up, other)) {
        *doubtful = mari_vec3_dot(body, expected) > standing_cosine;
        return *doubtful ? up : other;
    }
    *doubtful |= sunken_share(r, up) > 0.5f && lies_or_flies(r, other);
    return up;
}

mari_quat mari_source_choose_axes(const mari_source_reader *r, const mari_observer *observer)
{
    mari_quat stance;
    bool designed = mari_figure_find_stance(&stance, &r->figure);
    mari_vec3 rest_up = mari_quat_rotate(mari_quat_inverse(stance), MARI_AXIS_Y), up = MARI_AXIS_Y;
    if (r->options->up != MARI_UP_AUTO) {
        up = mari_quat_rotate(r->motion->model_from_file, up_vectors[r->options->up]);
    } else {
        mari_vec3 body = mean_body(r);
        if (rest_up.y < 0.5f && rests_in_first_frame(r)) designed = false;
        /* The rest pose alone may lie on its back. */
        if (designed && mari_vec3_dot(body, rest_up) >= body.y) up = rest_up;
        const mari_vec3 expected = up, *known_rest_up = designed ? &rest_up : NULL;
        bool doubtful = false;
        up = up_from_motion(&doubtful, r, expected, known_rest_up);
        up = up_from_floor(&doubtful, r, up, expected, known_rest_up);
        if (doubtful) {
            mari_warn(observer,
                      "%s: the motion does not show clearly which way is up; if the result is "
                      "tipped over, set the option 'up', usually to z",
                      r->clip->name);
        }
    }
    return designed && mari_vec3_dot(up, rest_up) > 0.5f ? stance
                                                         : mari_quat_between(up, MARI_AXIS_Y);
}
