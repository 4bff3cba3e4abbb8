/* Lengths here are in leg lengths, and times in the source's own seconds, unless they say
 * otherwise.
 */
#include "retarget/source/floor.h"

#include "base/number.h"
#include "math/elementary.h"
#include "math/statistics.h"

#define DEGREES MARI_RADIANS_PER_DEGREE

/* Hips are fixed if their height varies by less than the first while the body's lowest point varies
 * by more than the second. A body that never comes within the third of a known floor is flying. */
static const float max_fixed_range = 0.002f, min_dangle = 0.03f, max_standing_gap = 0.12f;

/* Such a body is on its feet if, in this share of the frames, its trunk is within the first angle
 * of upright and a sole within the second of level. */
static const float min_standing_share = 0.33f, max_lean = 60.0f * DEGREES,
                   max_sole_tilt = 25.0f * DEGREES;

/* It stands on the spot if its ankles are within this height of each other in this share of the
 * frames, and keep this well to their distance apart. */
static const float max_ankle_difference = 0.05f, min_two_footed_share = 0.9f,
                   max_stance_change = 0.15f;

/* A foot bears the body if it rises more slowly than this, the pelvis is this far above it, and it
 * is within this height of the body's lowest in the seconds around. */
static const float max_bearing_rise = 0.25f, min_pelvis_height = 0.3f, bearing_band = 0.05f,
                   bearing_seconds = 0.15f;

/* A foothold this far above those of the second before it and the second after it is the top of a
 * slow jump, or a foot on a prop. */
static const float max_bump = 0.08f, bump_seconds = 1.0f;

/* From one foothold to the next, a floor changes by no more than this height, plus this slope and
 * this drift a second. A greater change is a step. */
static const float max_floor_noise = 0.06f, max_slope = 0.18f, max_drift = 0.15f;

/* The floor's height is averaged over these seconds each way. If it varies by less than this, it is
 * level, as far as capture can tell. */
static const float smoothing_seconds = 0.4f, max_level_range = 0.07f;

/* A plane is the floor if it leaves less than this share of the footholds' variance. This squared
 * length is added to their spread, so that a straight walk gives no slope across its path. */
static const float max_unexplained = 0.2f, spread_damping = 0.01f;

/* Footholds whose variance across the floor is less are one stance, which shows no slope. */
static const float min_slope_spread = 0.2f;

/* A body that ends within this share of its range of where it began is bobbing, as in water, unless
 * that range is more than this. */
static const float max_bob_net_share = 0.5f, max_bob = 0.15f;

typedef struct foothold {
    int frame;
    mari_vec3 at; /* under the foot, at the height of its sole */
} foothold;

typedef struct floor_finder {
    mari_source *source;
    mari_figure_pose *poses;
    int frame_count;
    float leg;       /* metres */
    float *lowest;   /* of the body, in each frame */
    foothold *holds; /* in order of time */
    int hold_count;
    float *scratch; /* one a frame */
} floor_finder;

/* At least 1, and no more than the clip has. */
static int frames_in(const floor_finder *f, float seconds)
{
    return (int)mari_clamp(seconds / f->source->seconds_per_frame + 0.5f, 1.0f,
                           (float)f->frame_count);
}

static float range_of(const float *values, int count, float *least)
{
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < count; i++) {
        low = mari_min(low, values[i]);
        high = mari_max(high, values[i]);
    }
    if (least) *least = low;
    return high - low;
}

static void shift_frame(floor_finder *f, int frame, mari_vec3 way)
{
    mari_transform shift = mari_transform_identity();
    shift.translation = mari_vec3_scale(way, f->leg);
    mari_figure_move(&f->poses[frame], &f->source->performance.figure, shift);
}

static mari_vec3 lowest_point(const floor_finder *f, int frame, mari_support *support)
{
    return mari_vec3_scale(mari_source_lowest_point(support, f->source, &f->poses[frame]),
                           1.0f / f->leg);
}

static void find_lowest(floor_finder *f)
{
    mari_support support;
    for (int frame = 0; frame < f->frame_count; frame++)
        f->lowest[frame] = lowest_point(f, frame, &support).y;
}

static bool hangs_from_fixed_hips(floor_finder *f)
{
    int standing = 0;
    for (int frame = 0; frame < f->frame_count; frame++) {
        const mari_figure_pose *pose = &f->poses[frame];
        f->scratch[frame] = pose->at[MARI_BONE_HIPS].y / f->leg;
        mari_vec3 trunk = mari_pose_segment(pose, MARI_BONE_HIPS, MARI_BONE_HEAD);
        standing += mari_vec3_angle(trunk, MARI_AXIS_Y) < max_lean &&
                    mari_min(mari_pose_tilt(pose, MARI_BONE_LEFT_FOOT),
                             mari_pose_tilt(pose, MARI_BONE_RIGHT_FOOT)) < max_sole_tilt;
    }
    float gap;
    return range_of(f->scratch, f->frame_count, NULL) < max_fixed_range &&
           range_of(f->lowest, f->frame_count, &gap) > min_dangle &&
           (!f->source->rest_stands || gap < max_standing_gap) &&
           (float)standing >= min_standing_share * (float)f->frame_count;
}

/* Whether the hips are fixed across the floor too, above two feet that take no step. */
static bool stands_on_the_spot(const floor_finder *f)
{
    int two_footed = 0;
    mari_vec3 first = mari_pose_segment(f->poses, MARI_BONE_LEFT_FOOT, MARI_BONE_RIGHT_FOOT);
    for (const mari_figure_pose *pose = f->poses; pose < f->poses + f->frame_count; pose++) {
        mari_vec3 stance = mari_pose_segment(pose, MARI_BONE_LEFT_FOOT, MARI_BONE_RIGHT_FOOT);
        if (mari_vec3_distance(pose->at[MARI_BONE_HIPS], f->poses->at[MARI_BONE_HIPS]) >
            max_fixed_range * f->leg)
            return false;
        two_footed += fabsf(stance.y) < max_ankle_difference * f->leg &&
                      mari_vec3_distance(stance, first) < max_stance_change * f->leg;
    }
    return (float)two_footed >= min_two_footed_share * (float)f->frame_count;
}

static mari_vec3 between_feet(const floor_finder *f, int frame)
{
    const mari_vec3 *at = f->poses[frame].at;
    return mari_vec3_scale(mari_vec3_add(at[MARI_BONE_LEFT_FOOT], at[MARI_BONE_RIGHT_FOOT]),
                           0.5f / f->leg);
}

static void ground_every_frame(floor_finder *f)
{
    bool holds_feet = stands_on_the_spot(f);
    mari_vec3 first = between_feet(f, 0);
    for (int frame = 0; frame < f->frame_count; frame++) {
        mari_vec3 way = holds_feet ? mari_vec3_sub(first, between_feet(f, frame)) : MARI_VEC3_ZERO;
        way.y = -f->lowest[frame];
        shift_frame(f, frame, way);
    }
}

static bool bears_weight(const floor_finder *f, int frame)
{
    int last = f->frame_count - 1, reach = frames_in(f, bearing_seconds),
        step = frames_in(f, 1.0f / 30.0f);
    int from = mari_max_int(frame - reach, 0), to = mari_min_int(frame + reach, last);
    float height = f->lowest[frame], least, rise = INFINITY;
    range_of(f->lowest + from, to - from + 1, &least);
    if (frame >= step) rise = fabsf(height - f->lowest[frame - step]);
    if (frame + step <= last) rise = mari_min(rise, fabsf(height - f->lowest[frame + step]));
    return height < least + bearing_band &&
           rise < max_bearing_rise * (float)step * f->source->seconds_per_frame &&
           mari_pelvis(f->poses[frame].at).y / f->leg > height + min_pelvis_height;
}

/* The lowest foothold that lies within `reach` frames on one side of another, or that one. */
static float lowest_beside(const floor_finder *f, int hold, int way, int reach)
{
    float least = f->holds[hold].at.y;
    for (int i = hold + way;
         i >= 0 && i < f->hold_count && way * (f->holds[i].frame - f->holds[hold].frame) <= reach;
         i += way)
        least = mari_min(least, f->holds[i].at.y);
    return least;
}

static void find_footholds(floor_finder *f)
{
    find_lowest(f);
    f->hold_count = 0;
    for (int frame = 0; frame < f->frame_count; frame++) {
        mari_support support;
        mari_vec3 at = lowest_point(f, frame, &support);
        if (mari_support_is_foot((int)support) && bears_weight(f, frame))
            f->holds[f->hold_count++] = (foothold){frame, at};
    }
    int reach = frames_in(f, bump_seconds), kept = 0;
    for (int i = 0; i < f->hold_count; i++)
        f->scratch[i] = mari_max(lowest_beside(f, i, -1, reach), lowest_beside(f, i, 1, reach));
    for (int i = 0; i < f->hold_count; i++) {
        if (f->holds[i].at.y < f->scratch[i] + max_bump) f->holds[kept++] = f->holds[i];
    }
    f->hold_count = kept;
}

static bool has_steps(const floor_finder *f)
{
    for (const foothold *hold = f->holds + 1; hold < f->holds + f->hold_count; hold++) {
        mari_vec3 way = mari_vec3_sub(hold->at, hold[-1].at);
        float seconds = (float)(hold->frame - hold[-1].frame) * f->source->seconds_per_frame;
        float allowed = mari_max(max_slope * mari_hypotf(way.x, way.z), max_drift * seconds);
        if (fabsf(way.y) > max_floor_noise + allowed) return true;
    }
    return false;
}

/* Leaves in `lowest` the floor's height in each frame: the footholds', joined and smoothed. */
static void trace_floor(floor_finder *f)
{
    const foothold *hold = f->holds, *last = f->holds + f->hold_count - 1;
    for (int frame = 0; frame < f->frame_count; frame++) {
        while (hold + 1 < last && hold[1].frame <= frame) hold++;
        float share = (float)(frame - hold->frame) / (float)(hold[1].frame - hold->frame);
        f->scratch[frame] = mari_lerp(hold->at.y, hold[1].at.y, mari_clamp(share, 0.0f, 1.0f));
    }
    for (int frame = 0; frame < f->frame_count; frame++) {
        /* A window that stays centred at the ends does not flatten a steady drift there. */
        int reach = mari_min_int(frames_in(f, smoothing_seconds),
                                 mari_min_int(frame, f->frame_count - 1 - frame));
        float sum = 0.0f;
        for (int i = frame - reach; i <= frame + reach; i++) sum += f->scratch[i];
        f->lowest[frame] = sum / (float)(2 * reach + 1);
    }
}

typedef struct slope {
    mari_vec3 centre, normal;
} slope;

/* Fits a plane to the footholds by least squares. False if it fits badly, or if a steady drift in
 * time fits as well. */
static bool find_slope(slope *found, const floor_finder *f)
{
    enum { X, Y, Z, T, PARTS };
    double mean[PARTS] = {0}, c[PARTS][PARTS] = {{0}};
    for (int pass = 0; pass < 2; pass++) {
        for (const foothold *hold = f->holds; hold < f->holds + f->hold_count; hold++) {
            double v[PARTS] = {hold->at.x, hold->at.y, hold->at.z, hold->frame};
            for (int i = 0; i < PARTS; i++) {
                if (pass == 0) mean[i] += v[i] / f->hold_count;
                for (int k = 0; pass == 1 && k < PARTS; k++)
                    c[i][k] += (v[i] - mean[i]) * (v[k] - mean[k]) / f->hold_count;
            }
        }
    }
    double xx = c[X][X] + spread_damping, zz = c[Z][Z] + spread_damping;
    double determinant = xx * zz - c[X][Z] * c[X][Z];
    double x = (c[X][Y] * zz - c[Z][Y] * c[X][Z]) / determinant,
           z = (c[Z][Y] * xx - c[X][Y] * c[X][Z]) / determinant;
    double by_place = c[Y][Y] - 2.0 * (x * c[X][Y] + z * c[Z][Y]) + x * x * c[X][X] +
                      2.0 * x * z * c[X][Z] + z * z * c[Z][Z];
    double by_time = c[Y][Y] - c[T][Y] * c[T][Y] / c[T][T];
    *found = (slope){{(float)mean[X], (float)mean[Y], (float)mean[Z]},
                     mari_vec3_normalize((mari_vec3){(float)-x, 1.0f, (float)-z}, MARI_AXIS_Y)};
    return c[X][X] + c[Z][Z] > min_slope_spread && by_place < max_unexplained * c[Y][Y] &&
           by_place < by_time && mari_hypotf((float)x, (float)z) < 2.0f * max_slope;
}

static void remove_slope(floor_finder *f, slope tilted)
{
    mari_transform turn = mari_transform_identity();
    mari_vec3 centre = mari_vec3_scale(tilted.centre, f->leg);
    turn.rotation = mari_quat_between(tilted.normal, MARI_AXIS_Y);
    turn.translation = mari_vec3_sub(centre, mari_quat_rotate(turn.rotation, centre));
    mari_performance_move(&f->source->performance, turn);
}

static void level_floor(floor_finder *f)
{
    slope tilted;
    if (find_slope(&tilted, f)) {
        remove_slope(f, tilted);
        find_footholds(f);
    }
    if (f->hold_count < 2) return;
    trace_floor(f);
    for (int frame = 0; frame < f->frame_count; frame++)
        shift_frame(f, frame, (mari_vec3){0.0f, -f->lowest[frame], 0.0f});
}

static void name_fault(floor_finder *f, const char *clip_name, const mari_observer *observer)
{
    trace_floor(f);
    float range = range_of(f->lowest, f->frame_count, NULL);
    if (range < max_level_range) return;
    slope tilted;
    mari_number_text centimetres = mari_number_fixed(100.0f * range * f->leg, 0);
    if (find_slope(&tilted, f)) {
        mari_warn(observer,
                  "%s: the floor slopes by %s degrees, or %s cm in total; if the floor should be "
                  "flat, set the option 'level-floor'",
                  clip_name,
                  mari_number_fixed(mari_vec3_angle(tilted.normal, MARI_AXIS_Y) / DEGREES, 1).text,
                  centimetres.text);
    } else if (range > max_bob ||
               fabsf(f->lowest[f->frame_count - 1] - f->lowest[0]) > max_bob_net_share * range) {
        mari_warn(observer,
                  "%s: the floor's height drifts by %s cm; if the floor should be flat, set the "
                  "option 'level-floor'",
                  clip_name, centimetres.text);
    }
}

bool mari_floor_mend(mari_source *source, bool level, const char *clip_name,
                     const mari_observer *observer, mari_arena *arena)
{
    mari_performance *performance = &source->performance;
    int count = performance->frame_count;
    if (count < 2 || !(source->seconds_per_frame > 0.0f)) return true;
    floor_finder f = {.source = source,
                      .poses = performance->poses,
                      .frame_count = count,
                      .leg = performance->figure.leg_length,
                      .lowest = MARI_NEW(arena, float, count),
                      .holds = MARI_NEW(arena, foothold, count),
                      .scratch = MARI_NEW(arena, float, count)};
    if (arena->failure) return false;
    find_lowest(&f);
    if (hangs_from_fixed_hips(&f)) {
        ground_every_frame(&f);
        performance->knows_floor = false;
        mari_warn(observer,
                  "%s: the hips never move up or down, so the body was put on the floor in every "
                  "frame; any jump in this clip stays on the floor",
                  clip_name);
        return true;
    }
    find_footholds(&f);
    if (f.hold_count < 2 || has_steps(&f)) {
        if (level) {
            mari_warn(observer, "%s: the floor was not levelled, since the body %s", clip_name,
                      f.hold_count < 2 ? "never stands on it" : "climbs or descends steps");
        }
    } else if (level) {
        level_floor(&f);
        performance->knows_floor = false;
    } else {
        name_fault(&f, clip_name, observer);
    }
    return true;
}
