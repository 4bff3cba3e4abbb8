#include "fixture.h"

#include "retarget/mapping.h"
#include "retarget/surface.h"
#include <stdio.h>
#include <string.h>

/* Joints in order down each chain. In the sided ones "%" stands for the side and "#" for a finger's
 * joint number. A joint that plays no bone is in brackets. */
typedef struct named_rig {
    const char *prefix, *sides[2];
    const char *trunk, *arm, *leg, *fingers;
} named_rig;

/* clang-format off */
static const named_rig rigs[] = {
    {"mixamorig7:", {"Left", "Right"}, "Hips Spine Spine1 Spine2 Neck Head [HeadTop_End]",
     "%Shoulder %Arm %ForeArm %Hand", "%UpLeg %Leg %Foot %ToeBase",
     "%HandThumb# %HandIndex# %HandMiddle# %HandRing# %HandPinky#"},
    {"mixamorig_", {"Left", "Right"}, "Hips Spine Spine1 Spine2 Neck Head",
     "%Shoulder %Arm %ForeArm %Hand", "%UpLeg %Leg %Foot %ToeBase", ""},
    {"mixamorig", {"Left", "Right"}, "Hips Spine Spine1 Spine2 Neck Head",
     "%Shoulder %Arm %ForeArm %Hand", "%UpLeg %Leg %Foot %Toe", ""},
    {"", {"l", "r"}, "[root] pelvis spine_01 spine_02 spine_03 neck_01 head",
     "clavicle_% upperarm_% lowerarm_% hand_%", "thigh_% calf_% foot_% ball_%",
     "thumb_0#_% index_0#_% middle_0#_% ring_0#_% pinky_0#_%"},
    {"", {"l", "r"}, "[root] pelvis [spine_01] spine_02 [spine_03] spine_04 spine_05 neck_01 [neck_02] head",
     "clavicle_% upperarm_% lowerarm_% hand_%", "thigh_% calf_% foot_% ball_%", ""},
    {"", {"Left", "Right"}, "Hips LowerBack Spine Spine1 Neck [Neck1] Head",
     "%Shoulder %Arm %ForeArm %Hand [%FingerBase] [%HandIndex1]", "[%HipJoint] %UpLeg %Leg %Foot %ToeBase", ""},
    {"", {"l", "r"}, "hip abdomen chest - neck head", "%Collar %Shldr %ForeArm %Hand",
     "[%Buttock] %Thigh %Shin %Foot", "%Thumb# %Index# %Mid# %Ring# %Pinky#"},
    {"", {"L", "R"}, "[joint_Root] Hips Spine Chest - Neck Head", "Shoulder_% UpperArm_% LowerArm_% Hand_%",
     "UpperLeg_% LowerLeg_% Foot_% Toes_%", ""},
    {"", {"l", "r"}, "root [torso_1] [torso_2] torso_3 [torso_4] torso_5 [torso_6] torso_7 neck_1 [neck_2] head",
     "%_shoulder %_up_arm %_low_arm %_hand", "%_up_leg %_low_leg %_foot %_toes", ""},
    {"DEF-", {"L", "R"}, "spine spine.001 spine.002 spine.003 spine.004 [spine.005] spine.006",
     "shoulder.% upper_arm.% [upper_arm.%.001] forearm.% hand.%", "thigh.% shin.% foot.% toe.%",
     "thumb.0#.% f_index.0#.% f_middle.0#.% f_ring.0#.% f_pinky.0#.%"},
    {"Bip001_", {"L", "R"}, "Pelvis Spine Spine1 Spine2 Neck Head", "%_Clavicle %_UpperArm %_Forearm %_Hand",
     "%_Thigh %_Calf %_Foot %_Toe0", "%_Finger0@ %_Finger1@ %_Finger2@ %_Finger3@ %_Finger4@"},
    {"CC_Base_", {"L", "R"}, "Hip Waist Spine01 Spine02 NeckTwist01 [NeckTwist02] Head",
     "%_Clavicle %_Upperarm %_Forearm %_Hand", "%_Thigh %_Calf %_Foot %_ToeBase",
     "%_Thumb# %_Index# %_Mid# %_Ring# %_Pinky#"},
    {"", {"left", "right"}, "pelvis spine1 spine2 spine3 neck head", "%_collar %_shoulder %_elbow %_wrist [%_hand]",
     "%_hip %_knee %_ankle %_foot", ""},
    {"J_Bip_", {"L", "R"}, "C_Hips C_Spine C_Chest C_UpperChest C_Neck C_Head",
     "%_Shoulder %_UpperArm %_LowerArm %_Hand", "%_UpperLeg %_LowerLeg %_Foot %_ToeBase",
     "%_Thumb# %_Index# %_Middle# %_Ring# %_Little#"},
};
/* clang-format on */

typedef struct builder {
    const named_rig *rig;
    int count, parents[128];
    const char *names[128];
    mari_transform rest[128];
    mari_humanoid expected;
} builder;

/* "@" is Biped's joint number, which the first joint goes without. */
static int add_joint(builder *b, const char *word, size_t length, int side, int number, int parent)
{
    char *name = scratch(64, 1), *next = name + sprintf(name, "%s", b->rig->prefix);
    for (size_t i = 0; i < length; i++) {
        if (word[i] == '%') next += sprintf(next, "%s", b->rig->sides[side]);
        if (word[i] == '#' || (word[i] == '@' && number))
            next += sprintf(next, "%d", number + (word[i] == '#'));
        if (!strchr("%#@[]", word[i])) *next++ = word[i];
    }
    b->names[b->count] = name;
    b->parents[b->count] = parent;
    b->rest[b->count] = mari_transform_identity();
    b->rest[b->count].translation.y = 0.1f;
    return b->count++;
}

static void add_chain(builder *b, const char *words, int side, mari_bone bone, int parent)
{
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] != 0)) {
        if (*words != '-') parent = add_joint(b, words, length, side, 0, parent);
        if (*words != '[') b->expected.joints[bone++] = *words == '-' ? MARI_NONE : parent;
    }
}

static void add_fingers(builder *b, int side)
{
    mari_bone hand = mari_bone_on_side(MARI_BONE_LEFT_HAND, side), bone = hand + 1;
    const char *words = b->rig->fingers;
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] != 0)) {
        for (int number = 0, parent = b->expected.joints[hand]; number < 3; number++) {
            b->expected.joints[bone++] = parent = add_joint(b, words, length, side, number, parent);
        }
    }
}

static void every_naming_scheme_maps_every_bone(void **state)
{
    (void)state;
    for (int i = 0; i < MARI_COUNT_OF(rigs); i++) {
        builder b = {.rig = &rigs[i], .expected = mari_humanoid_empty()};
        add_chain(&b, rigs[i].trunk, 0, MARI_BONE_HIPS, MARI_NONE);
        for (int side = 0; side < 2; side++) {
            add_chain(&b, rigs[i].arm, side, mari_bone_on_side(MARI_BONE_LEFT_SHOULDER, side),
                      b.parents[b.expected.joints[MARI_BONE_NECK]]);
            add_chain(&b, rigs[i].leg, side, mari_bone_on_side(MARI_BONE_LEFT_UPPER_LEG, side),
                      b.expected.joints[MARI_BONE_HIPS]);
            add_fingers(&b, side);
        }
        mari_error error;
        mari_humanoid found;
        mari_skeleton *skeleton = mari_skeleton_create(
            &(mari_skeleton_desc){b.count, b.parents, b.rest, b.names}, NULL, &error);
        assert_done(skeleton && mari_map_bones(&found, NULL, skeleton, NULL, NULL, &error), error);
        mari_skeleton_destroy(skeleton);
        for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
            if (found.joints[bone] != b.expected.joints[bone])
                fail_msg("%s: %s", rigs[i].trunk, mari_bone_name(bone));
        }
    }
}

static void structure_finds_what_names_find(void **state)
{
    (void)state;
    static const char *const files[] = {"mixamo/walk.fbx",
                                        "mixamo/clap_noprefix.fbx",
                                        "mixamo/crawl.fbx",
                                        "motions/pab_walk.fbx",
                                        "motions/bandai_run.bvh",
                                        "motions/cmu_91_48.fbx",
                                        "motions/mocopi_jump.bvh",
                                        "motions/mesh2motion_human_addon.glb",
                                        "motions/mesh2motion_human_base.glb",
                                        "motions/viverse_walk.glb"};
    for (int i = 0; i < MARI_COUNT_OF(files); i++) {
        const mari_motion *named = motion_named(files[i]),
                          *nameless = rebuilt(named, (rig_change){.nameless = true});
        bool is_biped = strstr(files[i], "pab_"); /* whose trunk can be read in more than one way */
        for (mari_bone bone = is_biped ? MARI_BONE_UPPER_CHEST : MARI_BONE_HIPS;
             bone < MARI_BONE_COUNT; bone++) {
            int expected = named->humanoid.joints[bone];
            if (bone == MARI_BONE_LEFT_EYE || bone == MARI_BONE_RIGHT_EYE || expected == MARI_NONE)
                continue;
            bool is_finger =
                mari_bone_lower_arm_side(bone) != MARI_NONE && !mari_bone_is_required(bone);
            if (is_finger && named->humanoid.joints[MARI_BONE_LEFT_INDEX_DISTAL] == MARI_NONE)
                continue; /* stubs */
            if (nameless->humanoid.joints[bone] != expected)
                fail_msg("%s: %s is joint %d, not %d", files[i], mari_bone_name(bone),
                         nameless->humanoid.joints[bone], expected);
        }
    }
}

static void mixamo_has_all_thirty_finger_bones(void **state)
{
    (void)state;
    const mari_motion *motion = motion_named("mixamo/gangnam.fbx");
    for (int i = 0; i < 30; i++) {
        static const char *const fingers[] = {"Thumb", "Index", "Middle", "Ring", "Pinky"};
        char name[64];
        sprintf(name, "mixamorig:%sHand%s%d", i < 15 ? "Left" : "Right", fingers[i % 15 / 3],
                i % 3 + 1);
        int joint =
            motion->humanoid
                .joints[(int)mari_bone_on_side(MARI_BONE_LEFT_THUMB_METACARPAL, i / 15) + i % 15];
        assert_string_equal(mari_skeleton_name(motion->skeleton, joint), name);
    }
}

static void a_fox_is_told_which_bones_it_lacks(void **state)
{
    (void)state;
    mari_error error;
    assert_null(
        mari_retarget(NULL, avatar_named(NULL), motion_named("gltf/fox.glb"), 0, NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_NOT_HUMANOID);
    assert_non_null(strstr(error.message, "leftUpperLeg"));
}

static void a_plain_gltf_humanoid_is_an_avatar(void **state)
{
    (void)state;
    const mari_take *take =
        take_of(avatar_named("gltf/cesium_man.glb"), sample_motion(MARI_SAMPLE_WALK), NULL);
    for (int frame = 0; frame < take->frame_count; frame++) {
        assert_true(bone_at(take, frame, MARI_BONE_LEFT_HAND).x >
                    bone_at(take, frame, MARI_BONE_RIGHT_HAND).x);
        assert_true(bone_at(take, frame, MARI_BONE_HEAD).y >
                    bone_at(take, frame, MARI_BONE_LEFT_HAND).y);
    }
    assert_true(bone_at(take, take->frame_count - 1, MARI_BONE_HIPS).z >
                bone_at(take, 0, MARI_BONE_HIPS).z + 0.3f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_naming_scheme_maps_every_bone),
        cmocka_unit_test(structure_finds_what_names_find),
        cmocka_unit_test(mixamo_has_all_thirty_finger_bones),
        cmocka_unit_test(a_fox_is_told_which_bones_it_lacks),
        cmocka_unit_test(a_plain_gltf_humanoid_is_an_avatar),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
