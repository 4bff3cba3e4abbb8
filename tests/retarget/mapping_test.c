#include "fixture.h"

#include "body/surface.h"
#include "retarget/map/mapping.h"
#include <stdio.h>
#include <string.h>

/* Joints in order down each chain. In the sided ones "%" stands for the side, "#" for a finger's
 * joint number and "~" for a space. A joint that plays no bone is in brackets, and one that is no
 * parent either is in braces. */
typedef struct named_rig {
    const char *prefix, *sides[2];
    const char *trunk, *arm, *leg, *fingers;
    const char *eye;
    const char *metacarpal;       /* added to a finger's name, for a joint before its first */
    mari_bone legs_from;          /* the hips, unless given */
    bool two_joints, from_zero;   /* of each finger; from zero, there is one before the first */
    bool arms_from_neck, no_tree; /* in the latter, limbs hang from nothing */
} named_rig;

/* clang-format off */
static const named_rig rigs[] = {
    {.prefix = "mixamorig7:", {"Left", "Right"}, "Hips Spine Spine1 Spine2 Neck Head [HeadTop_End]",
     "%Shoulder %Arm %ForeArm %Hand", "%UpLeg %Leg %Foot %ToeBase",
     "%HandThumb# %HandIndex# %HandMiddle# %HandRing# %HandPinky#"},
    {.prefix = "mixamorig_", {"Left", "Right"}, "Hips Spine Spine1 Spine2 Neck Head",
     "%Shoulder %Arm %ForeArm %Hand", "%UpLeg %Leg %Foot %ToeBase", ""},
    {.prefix = "mixamorig", {"Left", "Right"}, "Hips Spine Spine1 Spine2 Neck Head",
     "%Shoulder %Arm %ForeArm %Hand", "%UpLeg %Leg %Foot %Toe", ""},
    {.prefix = "", {"l", "r"}, "[root] pelvis spine_01 spine_02 spine_03 neck_01 head",
     "{ik_hand_%} clavicle_% upperarm_% {upperarm_twist_01_%} lowerarm_% {lowerarm_twist_01_%} hand_%",
     "{ik_foot_%} thigh_% {thigh_twist_01_%} calf_% {calf_twist_01_%} foot_% ball_%",
     "thumb_0#_% index_0#_% middle_0#_% ring_0#_% pinky_0#_%"},
    {.prefix = "", {"l", "r"}, "[root] pelvis [spine_01] spine_02 [spine_03] spine_04 spine_05 neck_01 [neck_02] head",
     "clavicle_% upperarm_% lowerarm_% hand_%", "thigh_% calf_% foot_% ball_%",
     "thumb_0#_% index_0#_% middle_0#_% ring_0#_% pinky_0#_%", .metacarpal = "_metacarpal_%"},
    {.prefix = "", {"Left", "Right"}, "Hips LowerBack Spine Spine1 Neck [Neck1] Head",
     "%Shoulder %Arm %ForeArm %Hand [%FingerBase] {%Thumb} [%HandIndex1]", "[%HipJoint] %UpLeg %Leg %Foot %ToeBase", ""},
    {.prefix = "", {"l", "r"}, "hip abdomen chest - neck head", "%Collar %Shldr %ForeArm %Hand",
     "[%Buttock] %Thigh %Shin %Foot", "%Thumb# %Index# %Mid# %Ring# %Pinky#", .two_joints = true},
    {.prefix = "", {"L", "R"}, "[joint_Root] Hips Spine Chest - Neck Head", "Shoulder_% UpperArm_% LowerArm_% Hand_%",
     "UpperLeg_% LowerLeg_% Foot_% Toes_%", ""},
    {.prefix = "", {"l", "r"}, "root [torso_1] [torso_2] torso_3 [torso_4] torso_5 [torso_6] torso_7 neck_1 [neck_2] head",
     "%_shoulder %_up_arm %_low_arm %_hand", "%_up_leg %_low_leg %_foot %_toes", ""},
    {.prefix = "DEF-", {"L", "R"}, "spine spine.001 spine.002 spine.003 spine.004 [spine.005] spine.006",
     "shoulder.% upper_arm.% [upper_arm.%.001] forearm.% hand.%", "thigh.% shin.% foot.% toe.%",
     "thumb.0#.% f_index.0#.% f_middle.0#.% f_ring.0#.% f_pinky.0#.%", .no_tree = true},
    {.prefix = "Bip001 ", {"L", "R"}, "Pelvis Spine Spine1 Spine2 Neck Head", "%~Clavicle %~UpperArm %~Forearm %~Hand",
     "%~Thigh %~Calf %~Foot %~Toe0", "%~Finger0@ %~Finger1@ %~Finger2@ %~Finger3@ %~Finger4@",
     .legs_from = MARI_BONE_SPINE, .arms_from_neck = true},
    {.prefix = "CC_Base_", {"L", "R"}, "Hip Waist Spine01 Spine02 NeckTwist01 [NeckTwist02] Head",
     "%_Clavicle %_Upperarm %_Forearm %_Hand", "[Pelvis] %_Thigh %_Calf %_Foot %_ToeBase",
     "%_Thumb# %_Index# %_Mid# %_Ring# %_Pinky#"},
    {.prefix = "", {"left", "right"}, "pelvis spine1 spine2 spine3 neck head", "%_collar %_shoulder %_elbow %_wrist [%_hand]",
     "%_hip %_knee %_ankle %_foot", ""},
    {.prefix = "", {"left", "right"}, "pelvis spine1 spine2 spine3 neck head", "%_collar %_shoulder %_elbow %_wrist",
     "%_hip %_knee %_ankle %_foot", "%_thumb# %_index# %_middle# %_ring# %_pinky#"},
    {.prefix = "J_Bip_", {"L", "R"}, "C_Hips C_Spine C_Chest C_UpperChest C_Neck C_Head",
     "%_Shoulder %_UpperArm %_LowerArm %_Hand", "%_UpperLeg %_LowerLeg %_Foot %_ToeBase",
     "%_Thumb# %_Index# %_Middle# %_Ring# %_Little#"},
    {.prefix = "", {"LEFT", "RIGHT"}, "HIPS SPINE SPINE1 SPINE2 NECK HEAD", "%SHOULDER %ARM %FOREARM %HAND",
     "%UPLEG %LEG %FOOT %TOEBASE", "%HANDTHUMB# %HANDINDEX# %HANDMIDDLE# %HANDRING# %HANDPINKY#"},
    {.prefix = "", {"Left", "Right"}, "Hips Spine Spine1 Spine2 Neck Head", "%Shoulder %Arm %ForeArm %Hand",
     "%UpLeg %Leg %Foot %ToeBase", "%HandThumb# %HandIndex# %HandMiddle# %HandRing# %HandPinky#",
     .eye = "%Eye", .from_zero = true},
    {.prefix = "", {"L", "R"}, "spine spine.001 spine.002 spine.003 spine.004 [spine.005] spine.006",
     "shoulder.% upper_arm.% forearm.% hand.%", "{pelvis.%} thigh.% shin.% foot.% toe.%", ""},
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
        if (!strchr("%#@[]{}", word[i])) *next++ = (char)(word[i] == '~' ? ' ' : word[i]);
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
        if (*words == '{') {
            add_joint(b, words, length, side, 0, parent);
            continue;
        }
        if (*words != '-') parent = add_joint(b, words, length, side, 0, parent);
        if (*words != '[') b->expected.joints[bone++] = *words == '-' ? MARI_NONE : parent;
    }
}

static void add_fingers(builder *b, int side)
{
    mari_bone hand = mari_bone_on_side(MARI_BONE_LEFT_HAND, side), bone = hand + 1;
    const char *words = b->rig->fingers;
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] != 0)) {
        int parent = b->expected.joints[hand];
        if (b->rig->from_zero) parent = add_joint(b, words, length, side, -1, parent);
        if (b->rig->metacarpal && bone > hand + 1) {
            char name[64];
            int size = sprintf(name, "%.*s%s", (int)strcspn(words, "_"), words, b->rig->metacarpal);
            parent = add_joint(b, name, (size_t)size, side, 0, parent);
        }
        for (int number = 0; number < 3 - b->rig->two_joints; number++) {
            b->expected.joints[(int)bone + number] = parent =
                add_joint(b, words, length, side, number, parent);
        }
        bone += 3;
    }
}

static void add_limbs(builder *b, int side)
{
    const named_rig *rig = b->rig;
    const int *joints = b->expected.joints;
    int neck = joints[MARI_BONE_NECK];
    add_chain(b, rig->arm, side, mari_bone_on_side(MARI_BONE_LEFT_SHOULDER, side),
              rig->no_tree          ? MARI_NONE
              : rig->arms_from_neck ? neck
                                    : b->parents[neck]);
    add_chain(b, rig->leg, side, mari_bone_on_side(MARI_BONE_LEFT_UPPER_LEG, side),
              rig->no_tree ? MARI_NONE : joints[rig->legs_from]);
    if (rig->eye)
        add_chain(b, rig->eye, side, mari_bone_on_side(MARI_BONE_LEFT_EYE, side),
                  joints[MARI_BONE_HEAD]);
    add_fingers(b, side);
}

static void every_naming_scheme_maps_every_bone(void **state)
{
    (void)state;
    for (int i = 0; i < MARI_COUNT_OF(rigs); i++) {
        builder b = {.rig = &rigs[i], .expected = mari_humanoid_empty()};
        add_chain(&b, rigs[i].trunk, 0, MARI_BONE_HIPS, MARI_NONE);
        for (int side = 0; side < 2; side++) add_limbs(&b, side);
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
