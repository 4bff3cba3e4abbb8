#include "motion_in.h"

#include <math.h>

mari_retarget_options options_warning(test_warnings *warnings)
{
    mari_retarget_options options = mari_retarget_defaults();
    options.loop = MARI_LOOP_OFF;
    options.hair.enabled = options.fit.clearance = options.fit.touch = false;
    if (warnings) options.observer = test_observer(warnings);
    return options;
}

void person_reach(person *who, int frame, int side, float ahead, float below)
{
    static const char *const names[2][3] = {{"LeftUpLeg", "LeftLeg", "LeftFoot"},
                                            {"RightUpLeg", "RightLeg", "RightFoot"}};
    float bend = acosf(fminf(hypotf(ahead, below) / PERSON_LEG, 1.0f)) / DEGREES;
    float thigh = -atan2f(ahead, below) / DEGREES - bend;
    person_turn(who, frame, names[side][0], MARI_AXIS_X, thigh);
    person_turn(who, frame, names[side][1], MARI_AXIS_X, 2.0f * bend);
    person_turn(who, frame, names[side][2], MARI_AXIS_X, -thigh - 2.0f * bend);
}

person *person_walking(int steps, float rise)
{
    enum { step_frames = 15 };
    static const float stride = 40.0f, crouch = 8.0f, swing_lift = 10.0f;
    person *who = person_make(steps * step_frames + 1, false);
    for (int frame = 0; frame < who->frame_count; frame++) {
        int step = frame / step_frames;
        float t = (float)(frame % step_frames) / step_frames, eased = t * t * (3.0f - 2.0f * t);
        mari_vec3 hips = {0.0f, ((float)step + t - 1.0f) * rise - crouch,
                          ((float)step + t - 0.5f) * stride};
        person_shift(who, frame, "Hips", hips);
        for (int side = 0; side < 2; side++) {
            bool swings = side != step % 2;
            float place = (float)step + (swings ? 2.0f * eased - 1.0f : 0.0f);
            float height = place * rise + (swings ? swing_lift * sinf(MARI_PI * t) : 0.0f);
            person_reach(who, frame, side, place * stride - hips.z, PERSON_LEG + hips.y - height);
        }
    }
    return who;
}

void person_crouch(person *who, int frame, float degrees, bool hips_follow)
{
    float below = PERSON_LEG * cosf(degrees * DEGREES), ahead = 0.3f * degrees;
    for (int side = 0; side < 2; side++) person_reach(who, frame, side, ahead, below);
    if (hips_follow) person_shift(who, frame, "Hips", (mari_vec3){0, below - PERSON_LEG, -ahead});
}

void person_tip(person *who, mari_vec3 axis, float degrees)
{
    person_joint *hips = who->joints;
    mari_quat turn = mari_quat_from_axis_angle(axis, degrees * DEGREES);
    person_turn(who, PERSON_EVERY_FRAME, hips->name, axis, degrees);
    for (int frame = 0; frame < who->frame_count; frame++) {
        mari_vec3 at = mari_vec3_add(hips->offset, hips->shifts[frame]);
        hips->shifts[frame] = mari_vec3_sub(mari_quat_rotate(turn, at), hips->offset);
    }
}

float lift_of(const mari_take *take, int frame)
{
    const mari_avatar *avatar = take->avatar;
    mari_mat34 rest = avatar->skeleton->rest_model[avatar->humanoid.joints[MARI_BONE_LEFT_FOOT]];
    return fminf(bone_at(take, frame, MARI_BONE_LEFT_FOOT).y,
                 bone_at(take, frame, MARI_BONE_RIGHT_FOOT).y) -
           mari_mat34_translation(rest).y;
}

float lean_of(const mari_take *take, int frame)
{
    mari_vec3 trunk =
        mari_vec3_sub(bone_at(take, frame, MARI_BONE_HEAD), bone_at(take, frame, MARI_BONE_HIPS));
    return mari_vec3_angle(trunk, MARI_AXIS_Y) / DEGREES;
}

mari_motion *resting_in_first_frame(const mari_motion *motion)
{
    mari_transform *rest = scratch((size_t)motion->skeleton->joint_count, sizeof *rest);
    mari_motion_sample(rest, motion, 0, 0.0f);
    return rebuilt(motion, (rig_change){.rest = rest});
}
