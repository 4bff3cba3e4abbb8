/* Lengths here are in leg lengths and speeds in leg lengths a second, unless they say otherwise. */
#include "retarget/source/contacts.h"

#include "math/elementary.h"
#include "math/statistics.h"

/* `girth` is how high the joint is when that part of an ordinary person lies on the floor; within
 * `slack` of that, the part is taken to touch. */
static const struct {
    mari_bone bone;
    float girth, slack;
} shapes[MARI_SUPPORT_COUNT] = {
    {MARI_BONE_LEFT_FOOT, 0.0f, 0.025f},      {MARI_BONE_RIGHT_FOOT, 0.0f, 0.025f},
    {MARI_BONE_LEFT_HAND, 0.04f, 0.045f},     {MARI_BONE_RIGHT_HAND, 0.04f, 0.045f},
    {MARI_BONE_LEFT_LOWER_LEG, 0.06f, 0.04f}, {MARI_BONE_RIGHT_LOWER_LEG, 0.06f, 0.04f},
    {MARI_BONE_LEFT_LOWER_ARM, 0.05f, 0.03f}, {MARI_BONE_RIGHT_LOWER_ARM, 0.05f, 0.03f},
    {MARI_BONE_HIPS, 0.12f, 0.06f},           {MARI_BONE_SPINE, 0.12f, 0.05f},
};

/* Slower sliding than the first is a flaw of the source; faster than the second, a step of its
 * dance. */
static const float flawed_slide = 0.15f, meant_slide = 0.6f;
static const float calm_rise = 0.25f;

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
    return which == TOE && mari_figure_has(&f->source->figure, foot + 1) ? foot + 1 : foot;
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
    return mari_vec3_lerp(pose->at[MARI_BONE_SPINE], shoulders, 0.7f);
}

static float clearance_of(const finder *f, const mari_figure_pose *pose, mari_support support)
{
    if (support < MARI_SUPPORT_HAND) {
        return mari_min(foot_joint_clearance(f, pose, (int)support, ANKLE),
                        foot_joint_clearance(f, pose, (int)support, TOE));
    }
    float clearance = joint_of(pose, support).y - shapes[support].girth * f->leg;
    mari_bone knuckle =
        shapes[support].bone + (MARI_BONE_LEFT_MIDDLE_PROXIMAL - MARI_BONE_LEFT_HAND);
    if (support < MARI_SUPPORT_KNEE && mari_figure_has(&f->source->figure, knuckle)) {
        clearance = mari_min(clearance, pose->at[knuckle].y - 0.01f * f->leg);
    }
    return clearance;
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

/* The middle height of a joint over the frames in which it stays down. */
static float usual_low(const finder *f, mari_bone bone)
{
    const mari_figure_pose *poses = f->source->poses;
    int count = f->source->frame_count, calm = 0;
    for (int frame = 0; frame < count; frame++) f->values[frame] = poses[frame].at[bone].y;
    float low = mari_percentile(f->values, count, 0.12f);
    for (int frame = 1; frame < count; frame++) {
        float y = poses[frame].at[bone].y,
              rise = fabsf(y - poses[frame - 1].at[bone].y) * f->source->frame_rate;
        if (rise < calm_rise * f->leg && y < low + 0.015f * f->leg) f->values[calm++] = y;
    }
    return calm ? mari_max(low, mari_percentile(f->values, calm, 0.5f)) : low;
}

/* With a rest pose that stands on it, the floor is at 0, unless the whole clip floats a little or
 * sinks a lot. One that stays high, swimming or hanging, is left there. */
static float floor_from_rest(finder *f)
{
    for (int i = 0; i < 4; i++)
        f->standing[i / 2][i % 2] = f->source->figure.rest.at[foot_joint(f, i / 2, i % 2)].y;
    float low = usual_clearance(f, MARI_SUPPORT_FOOT, 0.1f);
    bool sinks = low < -0.12f * f->leg;
    return sinks || (low > 0.02f * f->leg && low < 0.12f * f->leg) ? low : 0.0f;
}

static float floor_from_motion(finder *f)
{
    /* The least and most that an ankle and a toe joint stand above a floor, in any rig and shoe. */
    static const float least[2] = {0.06f, 0.0f}, most[2] = {0.2f, 0.09f};
    float floor = usual_clearance(f, MARI_SUPPORT_HAND, 0.1f);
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
        if (f->standing[i / 2][i % 2] > twin + 0.04f * f->leg) f->standing[i / 2][i % 2] = twin;
    }
    return floor;
}

static mari_vec3 level_velocity(const finder *f, mari_vec3 from, mari_vec3 to)
{
    return (mari_vec3){(to.x - from.x) * f->source->frame_rate, 0.0f,
                       (to.z - from.z) * f->source->frame_rate};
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
            if (height > 0.02f * f->leg || rise > 2.0f * calm_rise * f->leg) continue;
            mari_vec3 velocity = level_velocity(f, before->at[bone], now->at[bone]);
            x[count] = velocity.x;
            z[count++] = velocity.z;
            break;
        }
    }
    if (!count) return MARI_VEC3_ZERO;
    mari_vec3 usual = {mari_percentile(x, count, 0.5f), 0.0f, mari_percentile(z, count, 0.5f)};
    for (int i = 0; i < count; i++) x[i] = mari_hypotf(x[i] - usual.x, z[i] - usual.z);
    float speed = mari_vec3_length(usual);
    return speed > flawed_slide * f->leg && mari_percentile(x, count, 0.5f) < 0.35f * speed
               ? usual
               : MARI_VEC3_ZERO;
}

/* Over the floor, of a joint or of the point on the floor that it rolls over,
 * whichever is slower. */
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
    return mari_smoothstep(1.6f * shapes[support].slack, shapes[support].slack, clearance / f->leg);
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
        weights[which] = (down[which] + 1e-6f) / (speed * speed + 1e-3f);
    }
    contact->held = mari_max(down[ANKLE], down[TOE]);
    contact->toe_share = weights[TOE] / (weights[ANKLE] + weights[TOE]);
    return mari_vec3_lerp(slides[ANKLE], slides[TOE], contact->toe_share);
}

static void find_step(mari_contact *contact, const finder *f, const mari_figure_pose *before,
                      const mari_figure_pose *now, mari_support support)
{
    mari_vec3 slide;
    if (support < MARI_SUPPORT_HAND) {
        slide = foot_slide(contact, f, before, now, (int)support);
    } else {
        slide = slide_of(f, before, now, shapes[support].bone, shapes[support].girth * f->leg);
        contact->held =
            touching(f, support, mari_max(clearance_of(f, before, support), contact->clearance));
    }
    contact->slide = mari_vec3_length(slide);
    float meant = mari_smoothstep(flawed_slide, meant_slide, contact->slide / f->leg);
    contact->velocity = mari_vec3_add_scaled(f->contacts->floor_velocity, slide, meant);
    contact->planted = contact->held > 0.5f && meant < 0.9f;
}

static float stillness(const finder *f, const mari_contact *step)
{
    return step->held * mari_smoothstep(meant_slide, flawed_slide, step->slide / f->leg);
}

/* By how much the source's foot hovers while it stands, around this frame. Taking that off the
 * frames near a stance too keeps the shape of the landing and of the lift. */
static float hover_around(const finder *f, const mari_contact *contacts, int frame)
{
    int last = f->source->frame_count - 1, reach = (int)(0.25f * f->source->frame_rate) + 1;
    float sum = 0.0f, total = 0.05f;
    for (int step = 1 - reach; step < reach; step++) {
        int at = f->source->loops ? ((frame + step) % last + last) % last : frame + step;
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
    bool is_foot = support < MARI_SUPPORT_HAND;
    contact->near = mari_smoothstep((is_foot ? 3.0f : 2.0f) * slack, slack, clearance);
    float touching_at = is_foot ? hover_around(f, f->contacts->of[support], frame) : slack * f->leg;
    contact->height = mari_max(contact->clearance - touching_at, 0.0f) * (1.0f - still);
    if (support >= MARI_SUPPORT_KNEE) return;
    float tilt = mari_vec3_angle(mari_quat_rotate(pose->turn[shapes[support].bone], MARI_AXIS_Y),
                                 MARI_AXIS_Y);
    float most = (is_foot ? 8.0f : 30.0f) * MARI_RADIANS_PER_DEGREE;
    contact->flat = (is_foot ? still : 1.0f) * mari_smoothstep(most, 0.4f * most, tilt);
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

    mari_transform onto_floor = mari_transform_identity();
    onto_floor.translation.y = -(rest_stands ? floor_from_rest(&f) : floor_from_motion(&f));
    for (int frame = 0; frame < count; frame++)
        mari_figure_move(&source->poses[frame], &source->figure, onto_floor);
    contacts->ankle_height = 0.5f * (f.standing[MARI_LEFT][ANKLE] + f.standing[MARI_RIGHT][ANKLE]);
    contacts->floor_velocity = find_floor_velocity(&f);
    for (mari_support support = 0; support < MARI_SUPPORT_COUNT; support++)
        find_support(&f, support);
    return true;
}
