/* The sample's motions, measured on what a reader makes of their files. */
#include "anim/humanoid.h"
#include "asset/motion.h"
#include "harness/harness.h"
#include <marionette/retarget.h>
#include <marionette/sample.h>

enum { most_joints = 96, most_frames = 128 };

/* Every frame in model space, in metres. */
typedef struct played {
    mari_motion *motion;
    int last_frame;
    mari_mat34 model[most_frames][most_joints];
} played;

static const played *play(mari_sample_clip clip)
{
    static played p;
    mari_error error;
    mari_motion_destroy(p.motion);
    assert_done(p.motion = mari_sample_motion(clip, &error), error);
    p.last_frame = (int)lrintf(30.0f * mari_motion_clip_duration(p.motion, 0));
    require(p.last_frame < most_frames && p.motion->skeleton->joint_count <= most_joints);
    float metres = p.motion->states_units ? 1.0f : 0.01f;
    for (int frame = 0; frame <= p.last_frame; frame++) {
        mari_transform local[most_joints];
        mari_motion_sample(local, p.motion, 0, (float)frame / 30.0f);
        for (int j = 0; j < p.motion->skeleton->joint_count; j++)
            local[j].translation = mari_vec3_scale(local[j].translation, metres);
        mari_skeleton_to_model(p.model[frame], p.motion->skeleton, local);
    }
    return &p;
}

static mari_mat34 bone_at(const played *p, int frame, mari_bone bone)
{
    require(p->motion->humanoid.joints[bone] != MARI_NONE);
    return p->model[frame][p->motion->humanoid.joints[bone]];
}

static mari_vec3 place_at(const played *p, int frame, mari_bone bone)
{
    return mari_mat34_translation(bone_at(p, frame, bone));
}

/* The heel, and the sole under the toe joint. */
static mari_vec3 sole_point(const played *p, int frame, int side, int which)
{
    static const mari_vec3 offsets[] = {{0.0f, -0.08f, -0.055f}, {0.0f, -0.02f, 0.0f}};
    mari_bone bone = mari_bone_on_side(which ? MARI_BONE_LEFT_TOES : MARI_BONE_LEFT_FOOT, side);
    return mari_mat34_point(bone_at(p, frame, bone), offsets[which]);
}

/* Checks that no sole sinks or slides, and counts the frames with 0, 1 and 2 feet down. */
static void check_feet(int supports[3], const played *p)
{
    const float touch = 0.0002f;
    for (int frame = 0; frame < p->last_frame; frame++) {
        bool down[2] = {false, false};
        for (int i = 0; i < 4; i++) {
            mari_vec3 now = sole_point(p, frame, i / 2, i % 2);
            mari_vec3 next = sole_point(p, frame + 1, i / 2, i % 2);
            assert_at_most(-now.y, touch);
            if (now.y < touch && next.y < touch) assert_vec3_near(now, next, touch);
            down[i / 2] |= now.y < touch;
        }
        supports[down[0] + down[1]]++;
    }
}

static void planted_feet_stay_put(void **state)
{
    (void)state;
    int supports[MARI_SAMPLE_CLIP_COUNT][3] = {{0}};
    for (mari_sample_clip clip = 0; clip < MARI_SAMPLE_CLIP_COUNT; clip++)
        check_feet(supports[clip], play(clip));
    assert_int_equal(supports[MARI_SAMPLE_IDLE][0] + supports[MARI_SAMPLE_IDLE][1], 0);
    assert_int_equal(supports[MARI_SAMPLE_WAVE][0] + supports[MARI_SAMPLE_WAVE][1], 0);
    assert_true(supports[MARI_SAMPLE_WALK][0] == 0 && supports[MARI_SAMPLE_WALK][2] > 0);
    assert_true(supports[MARI_SAMPLE_RUN][0] > 0 && supports[MARI_SAMPLE_RUN][2] == 0);
}

static void each_ends_where_it_began_but_for_travel(void **state)
{
    (void)state;
    static const float speeds[MARI_SAMPLE_CLIP_COUNT] = {
        [MARI_SAMPLE_WALK] = 1.18f, [MARI_SAMPLE_RUN] = 2.86f};
    for (mari_sample_clip clip = 0; clip < MARI_SAMPLE_CLIP_COUNT; clip++) {
        const played *p = play(clip);
        mari_vec3 travel = mari_vec3_sub(place_at(p, p->last_frame, MARI_BONE_HIPS),
                                         place_at(p, 0, MARI_BONE_HIPS));
        assert_near(travel.z * 30.0f / (float)p->last_frame, speeds[clip], 0.01);
        for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
            if (p->motion->humanoid.joints[bone] == MARI_NONE) continue;
            assert_vec3_near(mari_vec3_add_scaled(place_at(p, 0, bone), MARI_AXIS_Z, travel.z),
                             place_at(p, p->last_frame, bone), 0.0001);
        }
    }
}

static float knee_degrees(const played *p, int frame)
{
    mari_vec3 knee = place_at(p, frame, MARI_BONE_LEFT_LOWER_LEG);
    return mari_vec3_angle(mari_vec3_sub(knee, place_at(p, frame, MARI_BONE_LEFT_UPPER_LEG)),
                           mari_vec3_sub(place_at(p, frame, MARI_BONE_LEFT_FOOT), knee)) /
           MARI_RADIANS_PER_DEGREE;
}

/* A straight knee would mean that the leg fell short of its path, and snapped. */
static void knees_bend_as_peoples_do_and_never_lock(void **state)
{
    (void)state;
    static const float deepest[] = {[MARI_SAMPLE_WALK] = 60.0f, [MARI_SAMPLE_RUN] = 100.0f};
    for (mari_sample_clip clip = MARI_SAMPLE_WALK; clip <= MARI_SAMPLE_RUN; clip++) {
        const played *p = play(clip);
        float most = 0.0f;
        for (int frame = 0; frame < p->last_frame; frame++) {
            assert_at_most(4.0f, knee_degrees(p, frame));
            most = mari_max(most, knee_degrees(p, frame));
        }
        assert_near(most, deepest[clip], 10.0);
        /* As the left foot lands, the right hand is ahead. */
        assert_at_most(place_at(p, 0, MARI_BONE_LEFT_HAND).z + 0.2f,
                       place_at(p, 0, MARI_BONE_RIGHT_HAND).z);
    }
}

static void the_wave_raises_an_open_hand(void **state)
{
    (void)state;
    const played *p = play(MARI_SAMPLE_WAVE);
    int middle = p->last_frame / 2;
    assert_at_most(place_at(p, middle, MARI_BONE_NECK).y,
                   place_at(p, middle, MARI_BONE_RIGHT_HAND).y);
    mari_vec3 palm =
        mari_mat34_vector(bone_at(p, middle, MARI_BONE_RIGHT_HAND), mari_vec3_negate(MARI_AXIS_Y));
    assert_at_most(0.8f, palm.z);
    float spans[2];
    for (int i = 0; i < 2; i++) {
        spans[i] = mari_vec3_distance(place_at(p, i * middle, MARI_BONE_RIGHT_INDEX_DISTAL),
                                      place_at(p, i * middle, MARI_BONE_RIGHT_LITTLE_DISTAL));
    }
    assert_at_most(spans[0] + 0.01f, spans[1]);
}

static void all_close_on_the_puppet_with_her_feet_on_the_floor(void **state)
{
    (void)state;
    static const char *const names[MARI_SAMPLE_CLIP_COUNT] = {"idle", "walk", "run", "wave"};
    mari_error error;
    mari_avatar *avatar = mari_sample_avatar(&error);
    assert_done(avatar, error);
    for (mari_sample_clip clip = 0; clip < MARI_SAMPLE_CLIP_COUNT; clip++) {
        mari_retarget_report report;
        mari_take *take = mari_retarget(&report, avatar, play(clip)->motion, 0, NULL, &error);
        assert_done(take, error);
        assert_string_equal(mari_take_name(take), names[clip]);
        assert_int_not_equal(report.after[MARI_FAULT_SEAM].worst_frame, MARI_NONE);
        assert_int_equal(mari_take_loops(take), clip != MARI_SAMPLE_WAVE);
        assert_at_most(report.after[MARI_FAULT_SOLE_DEPTH].worst, 0.001);
        assert_at_most(report.after[MARI_FAULT_SKATE].worst, 0.01);
        mari_take_destroy(take);
    }
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_feet_stay_put),
        cmocka_unit_test(each_ends_where_it_began_but_for_travel),
        cmocka_unit_test(knees_bend_as_peoples_do_and_never_lock),
        cmocka_unit_test(the_wave_raises_an_open_hand),
        cmocka_unit_test(all_close_on_the_puppet_with_her_feet_on_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
