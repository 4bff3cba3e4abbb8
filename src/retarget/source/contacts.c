/* Lengths here are in leg lengths and speeds in leg lengths a second, unless they say otherwise. */
#include "retarget/source/contacts.h"

#include "math/elementary.h"
#include "math/statistics.h"
#include <string.h>

/* `thickness` is how high the joint is when that part of an ordinary person lies on the floor;
 * within `slack` of that, the part is taken to touch. */
static const struct {
    mari_bone bone;
    float thickness, slack;
} shapes[MARI_SUPPORT_COUNT] = {
    {MARI_BONE_LEFT_FOOT, 0.0f, 0.025f},      {MARI_BONE_RIGHT_FOOT, 0.0f, 0.025f},
    {MARI_BONE_LEFT_HAND, 0.04f, 0.045f},     {MARI_BONE_RIGHT_HAND, 0.04f, 0.045f},
    {MARI_BONE_LEFT_LOWER_LEG, 0.06f, 0.04f}, {MARI_BONE_RIGHT_LOWER_LEG, 0.06f, 0.04f},
    {MARI_BONE_LEFT_LOWER_ARM, 0.05f, 0.03f}, {MARI_BONE_RIGHT_LOWER_ARM, 0.05f, 0.03f},
    {MARI_BONE_HIPS, 0.12f, 0.06f},           {MARI_BONE_SPINE, 0.12f, 0.05f},
};

/* A slower slide than the first is an error in the source. A faster one than the second is
 * deliberate, as in a dance. A part is planted until its slide is this surely deliberate. */
static const float accidental_slide = 0.15f, deliberate_slide = 0.6f, max_planted_intent = 0.9f;

/* A joint that rises or sinks more slowly than this is staying down. */
static const float still_rise_speed = 0.25f;

/* A contact fades out by these multiples of the part's slack: its pin, and then its height. A
 * foot's height is followed further, which shapes its landing. */
static const float pin_fade = 1.6f, height_fade = 2.0f, foot_height_fade = 3.0f;

/* The back touches at this share of the way from the spine to the shoulders: the shoulder blades.
 */
static const float back_share = 0.7f;

/* The height of a knuckle when the hand lies on the floor. */
static const float knuckle_height = 0.01f;

/* The floor is where the body, or one joint of a foot, is below for these shares of the time. They
 * pass over glitches, but are less than a run's stance. A joint within the band of that is down. */
static const float floor_percentile = 0.1f, joint_percentile = 0.12f, down_band = 0.015f;

/* A floor that the rest pose gives is kept unless the clip floats by between the first two, or
 * sinks by more than the last. A clip that is higher still is swimming or hanging. */
static const float min_float = 0.02f, max_float = 0.12f, max_sink = 0.12f;

/* A foot whose lowest place is this much above the other's never comes down. */
static const float max_standing_difference = 0.04f;

/* Joints within this height of standing show the floor's velocity. They share one velocity if their
 * median distance from it is under this share of its speed. */
static const float floor_sample_height = 0.02f, max_velocity_spread = 0.35f;

/* Failing that, they sweep one way if their mean speed is above this, and their mean velocity is
 * this share of it. */
static const float min_sweep_speed = 1.0f, min_sweep_agreement = 0.9f;

/* These keep the weights of the ankle and the toes as pivots above 0, and finite. */
static const float min_pivot_weight = 1e-6f, min_pivot_speed_sq = 1e-3f;

/* Hover is averaged over this many seconds each way, about half a step. This weight of no hover is
 * added, so that the mean fades to 0 away from a stance. */
static const float hover_seconds = 0.25f, no_hover_weight = 0.05f;

/* A sole or palm is not flat past these degrees of tilt, and is fully flat within this share of
 * them. */
static const float sole_tilt_degrees = 8.0f, palm_tilt_degrees = 30.0f, flat_share = 0.4f;

/* A body glides when its travel differs from the floor's by less than this share of the floor's. */
static const float glide_share = 0.25f;

enum { ANKLE, TOE };

typedef struct finder {
    mari_performance *source;
    mari_contacts *contacts;
    float leg;            /* metres */
    float standing[2][2]; /* metres: the height of each side's ankle and toe joint on the floor */
    float *values;        /* scratch: four a frame */
} finder;

mari_bone mari_support_bone(mari_support support)
{
    return shapes[support].bone;
}

static mari_bone foot_joint(const finder *f, int side, int which)
{
    mari_bone foot = mari_bone_on_side(MARI_BONE_LEFT_FOOT, side);
    mari_bone toes = mari_bone_on_side(MARI_BONE_LEFT_TOES, side);
    return which == TOE && mari_figure_has(&f->source->figure, toes) ? toes : foot;
}

/* In metres. */
static float foot_joint_clearance(const finder *f, const mari_figure_pose *pose, int side,
                                  int which)
{
    return pose->at[foot_joint(f, side, which)].y - f->standing[side][which];
}

static mari_vec3 joint_of(const mari_figure_pose *pose, mari_support support)
{
    if (support == MARI_SUPPORT_SEAT) return mari_pelvis(pose->at);
    if (support != MARI_SUPPORT_BACK) return pose->at[shapes[support].bone];
    mari_vec3 shoulders = mari_vec3_lerp(pose->at[MARI_BONE_LEFT_UPPER_ARM],
                                         pose->at[MARI_BONE_RIGHT_UPPER_ARM], 0.5f);
    return mari_vec3_lerp(pose->at[MARI_BONE_SPINE], shoulders, back_share);
}

static float clearance_of(const finder *f, const mari_figure_pose *pose, mari_support support)
{
    if (mari_support_is_foot((int)support)) {
        return mari_min(foot_joint_clearance(f, pose, (int)support, ANKLE),
                        foot_joint_clearance(f, pose, (int)support, TOE));
    }
    float clearance = joint_of(pose, support).y - shapes[support].thickness * f->leg;
    if (!mari_support_is_hand((int)support)) return clearance;
    mari_bone knuckle =
        mari_finger_bone(mari_bone_side(shapes[support].bone), MARI_MIDDLE_FINGER, 0);
    if (mari_figure_has(&f->source->figure, knuckle)) {
        clearance = mari_min(clearance, pose->at[knuckle].y - knuckle_height * f->leg);
    }
    return clearance;
}

mari_vec3 mari_source_lowest_point(mari_support *support, mari_source *source,
                                   const mari_figure_pose *pose)
{
    static const float usual_height[2] = {0.1f, 0.02f}; /* of the ankle and the toe joint */
    const mari_figure *figure = &source->performance.figure;
    finder f = {.source = &source->performance, .leg = figure->leg_length};
    for (int i = 0; i < 4; i++) {
        mari_bone joint = foot_joint(&f, i / 2, i % 2), toe = foot_joint(&f, i / 2, TOE);
        float under_toe = usual_height[toe != foot_joint(&f, i / 2, ANKLE)] * f.leg;
        f.standing[i / 2][i % 2] = source->rest_stands
                                       ? figure->rest.at[joint].y
                                       : figure->t_at[joint].y - figure->t_at[toe].y + under_toe;
    }
    mari_vec3 lowest = {0.0f, INFINITY, 0.0f};
    *support = MARI_SUPPORT_FOOT;
    for (mari_support part = 0; part < MARI_SUPPORT_COUNT; part++) {
        float clearance = clearance_of(&f, pose, part);
        if (clearance >= lowest.y) continue;
        lowest = joint_of(pose, part);
        lowest.y = clearance;
        *support = part;
    }
    return lowest;
}

/* The height that the lowest of the supports from `first` on is below for `share` of the time. */
static float usual_clearance(const finder *f, mari_support first, float share)
{
    for (int frame = 0; frame < f->source->frame_count; frame++) {
        f->values[frame] = INFINITY;
        for (mari_support support = first; support < MARI_SUPPORT_COUNT; support++) {
            f->values[frame] =
                mari_min(f->values[frame], clearance_of(f, &f->source->poses[frame], support));
        }
    }
    return mari_percentile(f->values, f->source->frame_count, share);
}

/* The median height of a joint over the frames in which it stays down. */
static float usual_low(const finder *f, mari_bone bone)
{
    const mari_figure_pose *poses = f->source->poses;
    int count = f->source->frame_count, down_count = 0;
    for (int frame = 0; frame < count; frame++) f->values[frame] = poses[frame].at[bone].y;
    float low = mari_percentile(f->values, count, joint_percentile);
    for (int frame = 1; frame < count; frame++) {
        float y = poses[frame].at[bone].y,
              rise = fabsf(y - poses[frame - 1].at[bone].y) * f->source->frame_rate;
        if (rise < still_rise_speed * f->leg && y < low + down_band * f->leg)
            f->values[down_count++] = y;
    }
    return down_count ? mari_max(low, mari_percentile(f->values, down_count, 0.5f)) : low;
}

/* The floor's height, for a source whose rest pose stands on height 0. */
static float floor_from_rest(finder *f)
{
    for (int i = 0; i < 4; i++)
        f->standing[i / 2][i % 2] = f->source->figure.rest.at[foot_joint(f, i / 2, i % 2)].y;
    float low = usual_clearance(f, MARI_SUPPORT_FOOT, floor_percentile);
    bool sinks = low < -max_sink * f->leg;
    return sinks || (low > min_float * f->leg && low < max_float * f->leg) ? low : 0.0f;
}

static float floor_from_motion(finder *f)
{
    /* The least and most that an ankle and a toe joint stand above a floor, in any rig and shoe. */
    static const float least[2] = {0.06f, 0.0f}, most[2] = {0.2f, 0.09f};
    float floor = usual_clearance(f, MARI_SUPPORT_HAND, floor_percentile);
    for (int i = 0; i < 4; i++) {
        mari_bone bone = foot_joint(f, i / 2, i % 2);
        f->standing[i / 2][i % 2] = usual_low(f, bone);
        floor = mari_min(floor, f->standing[i / 2][i % 2] -
                                    least[bone != foot_joint(f, i / 2, ANKLE)] * f->leg);
    }
    for (int i = 0; i < 4; i++) {
        bool is_toe = foot_joint(f, i / 2, i % 2) != foot_joint(f, i / 2, ANKLE);
        f->standing[i / 2][i % 2] =
            mari_min(f->standing[i / 2][i % 2] - floor, most[is_toe] * f->leg);
    }
    for (int i = 0; i < 4; i++) { /* a foot that never comes down has its twin's height */
        float twin = f->standing[1 - i / 2][i % 2];
        if (f->standing[i / 2][i % 2] > twin + max_standing_difference * f->leg)
            f->standing[i / 2][i % 2] = twin;
    }
    return floor;
}

static mari_vec3 level_velocity(const finder *f, mari_vec3 from, mari_vec3 to)
{
    return (mari_vec3){(to.x - from.x) * f->source->frame_rate, 0.0f,
                       (to.z - from.z) * f->source->frame_rate};
}

/* The feet of a hand-keyed sprint ease in and out, and share only a direction. Each of their speeds
 * then counts by the distance that it covers. Zero unless the body runs on the spot. */
static mari_vec3 find_sweep(const finder *f, const float *x, const float *z, int count)
{
    mari_vec3 sum = MARI_VEC3_ZERO, weighted = sum;
    float total = 0.0f;
    for (int i = 0; i < count; i++) {
        mari_vec3 velocity = {x[i], 0.0f, z[i]};
        sum = mari_vec3_add(sum, velocity);
        weighted = mari_vec3_add_scaled(weighted, velocity, mari_vec3_length(velocity));
        total += mari_vec3_length(velocity);
    }
    int last = f->source->frame_count - 1;
    float speed = total / (float)count;
    mari_vec3 way = level_velocity(f, mari_pelvis(f->source->poses[0].at),
                                   mari_pelvis(f->source->poses[last].at));
    bool sweeps = count > 1 && speed > min_sweep_speed * f->leg &&
                  mari_vec3_length(sum) > min_sweep_agreement * total &&
                  mari_vec3_length(way) / (float)last < accidental_slide * f->leg;
    return sweeps ? mari_vec3_scale(weighted, 1.0f / total) : MARI_VEC3_ZERO;
}

/* The velocity that planted feet share, if they do share one. */
static mari_vec3 find_floor_velocity(const finder *f)
{
    const mari_figure_pose *poses = f->source->poses;
    float *x = f->values, *z = f->values + 2 * (size_t)f->source->frame_count;
    int count = 0;
    for (int i = 2; i < 2 * f->source->frame_count; i++) {
        const mari_figure_pose *now = &poses[i / 2], *before = now - 1;
        for (int side = i % 2, which = TOE; which >= ANKLE; which--) {
            mari_bone bone = foot_joint(f, side, which);
            float height = mari_max(now->at[bone].y, before->at[bone].y) - f->standing[side][which];
            float rise = fabsf(now->at[bone].y - before->at[bone].y) * f->source->frame_rate;
            if (height > floor_sample_height * f->leg || rise > 2.0f * still_rise_speed * f->leg)
                continue;
            mari_vec3 velocity = level_velocity(f, before->at[bone], now->at[bone]);
            x[count] = velocity.x;
            z[count++] = velocity.z;
            break;
        }
    }
    if (!count) return MARI_VEC3_ZERO;
    mari_vec3 sweep = find_sweep(f, x, z, count); /* before the percentiles sort them */
    mari_vec3 usual = {mari_percentile(x, count, 0.5f), 0.0f, mari_percentile(z, count, 0.5f)};
    for (int i = 0; i < count; i++) x[i] = mari_hypotf(x[i] - usual.x, z[i] - usual.z);
    float speed = mari_vec3_length(usual);
    return speed > accidental_slide * f->leg &&
                   mari_percentile(x, count, 0.5f) < max_velocity_spread * speed
               ? usual
               : sweep;
}

/* The velocity over the floor of the slowest point between a joint and the floor under it. A part
 * that rolls has a point there that stands still. */
static mari_vec3 slide_of(const finder *f, const mari_figure_pose *before,
                          const mari_figure_pose *now, mari_bone bone, float height)
{
    mari_vec3 joint = mari_vec3_sub(level_velocity(f, before->at[bone], now->at[bone]),
                                    f->contacts->floor_velocity);
    mari_vec3 spin = mari_quat_to_rotation_vector(
        mari_quat_mul(now->turn[bone], mari_quat_inverse(before->turn[bone])));
    mari_vec3 under = mari_vec3_add_scaled(joint, mari_vec3_cross(spin, MARI_AXIS_Y),
                                           -height * f->source->frame_rate);
    return mari_vec3_lerp(joint, under, mari_segment_nearest(joint, under, MARI_VEC3_ZERO));
}

static float touching(const finder *f, mari_support support, float clearance)
{
    return mari_smoothstep(pin_fade * shapes[support].slack, shapes[support].slack,
                           clearance / f->leg);
}

static mari_vec3 foot_slide(mari_contact *contact, const finder *f, const mari_figure_pose *before,
                            const mari_figure_pose *now, int side)
{
    mari_vec3 slides[2];
    float weights[2], down[2];
    for (int which = ANKLE; which <= TOE; which++) {
        float clearance = mari_max(foot_joint_clearance(f, before, side, which),
                                   foot_joint_clearance(f, now, side, which));
        slides[which] =
            slide_of(f, before, now, foot_joint(f, side, which), f->standing[side][which]);
        float speed = mari_vec3_length(slides[which]) / f->leg;
        down[which] = touching(f, MARI_SUPPORT_FOOT, clearance);
        weights[which] = (down[which] + min_pivot_weight) / (speed * speed + min_pivot_speed_sq);
    }
    contact->pin_weight = mari_max(down[ANKLE], down[TOE]);
    contact->toe_share = weights[TOE] / (weights[ANKLE] + weights[TOE]);
    return mari_vec3_lerp(slides[ANKLE], slides[TOE], contact->toe_share);
}

static void find_step(mari_contact *contact, const finder *f, const mari_figure_pose *before,
                      const mari_figure_pose *now, mari_support support)
{
    mari_vec3 slide;
    if (mari_support_is_foot((int)support)) {
        slide = foot_slide(contact, f, before, now, (int)support);
    } else {
        slide = slide_of(f, before, now, shapes[support].bone, shapes[support].thickness * f->leg);
        contact->pin_weight =
            touching(f, support, mari_max(clearance_of(f, before, support), contact->clearance));
    }
    contact->slide = mari_vec3_length(slide);
    float intent = mari_smoothstep(accidental_slide, deliberate_slide, contact->slide / f->leg);
    contact->velocity = mari_vec3_add_scaled(f->contacts->floor_velocity, slide, intent);
    contact->planted = contact->pin_weight > 0.5f && intent < max_planted_intent;
}

static float stillness(const finder *f, const mari_contact *step)
{
    return step->pin_weight *
           mari_smoothstep(deliberate_slide, accidental_slide, step->slide / f->leg);
}

/* By how much the source's foot hovers while it stands, around this frame. Taking that off the
 * frames near a stance too keeps the shape of the landing and of the lift. */
static float hover_around(const finder *f, const mari_contact *contacts, int frame)
{
    int last = f->source->frame_count - 1, reach = (int)(hover_seconds * f->source->frame_rate) + 1;
    float sum = 0.0f, total = no_hover_weight;
    for (int step = 1 - reach; step < reach; step++) {
        int at = f->source->loops ? mari_wrap_int(frame + step, last) : frame + step;
        if (at < 0 || at > last) continue;
        float weight =
            stillness(f, &contacts[at]) * mari_smoothstep((float)reach, 0.0f, fabsf((float)step));
        sum += weight * contacts[at].clearance;
        total += weight;
    }
    return mari_max(sum / total, 0.0f);
}

/* A part that stands still just above the floor is brought down onto it. */
static void find_height(const finder *f, mari_support support, int frame, float still)
{
    mari_contact *contact = &f->contacts->of[support][frame];
    const mari_figure_pose *pose = &f->source->poses[frame];
    float slack = shapes[support].slack, clearance = contact->clearance / f->leg;
    bool is_foot = mari_support_is_foot((int)support);
    contact->height_weight =
        mari_smoothstep((is_foot ? foot_height_fade : height_fade) * slack, slack, clearance);
    float touching_at = is_foot ? hover_around(f, f->contacts->of[support], frame) : slack * f->leg;
    contact->height = mari_max(contact->clearance - touching_at, 0.0f) * (1.0f - still);
    if (!mari_support_lies_flat((int)support)) return;
    float tilt = mari_pose_tilt(pose, shapes[support].bone);
    float most = (is_foot ? sole_tilt_degrees : palm_tilt_degrees) * MARI_RADIANS_PER_DEGREE;
    contact->flat_weight =
        (is_foot ? still : 1.0f) * mari_smoothstep(most, flat_share * most, tilt);
}

static void find_support(const finder *f, mari_support support)
{
    const mari_performance *source = f->source;
    mari_contact *contacts = f->contacts->of[support];
    int last = source->frame_count - 1;
    for (int frame = 0; frame <= last; frame++) {
        contacts[frame].clearance = clearance_of(f, &source->poses[frame], support);
        if (frame > 0)
            find_step(&contacts[frame], f, &source->poses[frame - 1], &source->poses[frame],
                      support);
    }
    float first_clearance = contacts[0].clearance;
    if (last == 0) find_step(&contacts[0], f, source->poses, source->poses, support);
    contacts[0] = contacts[source->loops ? last : mari_min_int(1, last)];
    contacts[0].clearance = first_clearance;
    for (int frame = 0; frame <= last; frame++) {
        const mari_contact *next = &contacts[frame < last ? frame + 1 : source->loops ? 1 : last];
        float still = 0.5f * (stillness(f, &contacts[frame]) + stillness(f, next));
        find_height(f, support, frame, still);
    }
}

bool mari_contacts_find(mari_contacts *contacts, mari_performance *source, bool rest_stands,
                        mari_arena *arena)
{
    int count = source->frame_count;
    finder f = {source, contacts, source->figure.leg_length,
                .values = MARI_NEW(arena, float, 4 * (size_t)count)};
    for (int support = 0; support < MARI_SUPPORT_COUNT; support++)
        contacts->of[support] = MARI_NEW(arena, mari_contact, count);
    if (arena->failure) return false;

    if (!source->knows_floor) {
        mari_transform onto_floor = mari_transform_identity();
        onto_floor.translation.y = -(rest_stands ? floor_from_rest(&f) : floor_from_motion(&f));
        mari_performance_move(source, onto_floor);
        memcpy(source->standing, f.standing, sizeof f.standing);
        source->knows_floor = true;
    }
    memcpy(f.standing, source->standing, sizeof f.standing);
    contacts->ankle_height = 0.5f * (f.standing[MARI_LEFT][ANKLE] + f.standing[MARI_RIGHT][ANKLE]);
    contacts->floor_velocity = find_floor_velocity(&f);
    for (mari_support support = 0; support < MARI_SUPPORT_COUNT; support++)
        find_support(&f, support);
    return true;
}

mari_vec3 mari_contacts_ground_velocity(const mari_contacts *contacts,
                                        const mari_performance *source)
{
    int last = source->frame_count - 1;
    mari_vec3 way =
        mari_vec3_sub(mari_pelvis(source->poses[last].at), mari_pelvis(source->poses[0].at));
    way.y = 0.0f;
    mari_vec3 floor = contacts->floor_velocity,
              floor_way = mari_vec3_scale(floor, (float)last / source->frame_rate);
    bool glides = mari_vec3_distance(way, floor_way) < glide_share * mari_vec3_length(floor_way);
    return glides ? MARI_VEC3_ZERO : floor;
}
