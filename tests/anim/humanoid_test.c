/* The table of bones, against what VRM 1.0's names say. */
#include "anim/humanoid.h"
#include "harness/harness.h"
#include <string.h>

static void a_chain_can_be_walked_both_ways(void **state)
{
    (void)state;
    int ends = 0;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (mari_bone_child(bone) == MARI_NONE) {
            ends++;
        } else {
            assert_int_equal(mari_bone_before(mari_bone_after(bone)), bone);
        }
    }
    assert_int_equal(ends, 18); /* head and jaw; on each side an eye, a hand, 5 fingers and toes */
}

static void limbs_and_fingers_have_their_names(void **state)
{
    (void)state;
    assert_string_equal(mari_bone_name(mari_arm_bones(MARI_RIGHT).lower), "rightLowerArm");
    assert_string_equal(mari_bone_name(mari_leg_bones(MARI_LEFT).end), "leftFoot");
    assert_string_equal(mari_bone_name(mari_finger_bone(MARI_LEFT, MARI_THUMB, 1)),
                        "leftThumbProximal");
    assert_string_equal(mari_bone_name(mari_finger_bone(MARI_RIGHT, MARI_RING_FINGER, 2)),
                        "rightRingDistal");
}

static void each_bone_is_in_the_region_that_its_name_says(void **state)
{
    (void)state;
    static const struct {
        const char *word;
        mari_bone_region region;
    } words[] = {{"jaw", MARI_REGION_FACE},          {"Eye", MARI_REGION_FACE},
                 {"Shoulder", MARI_REGION_SHOULDER}, {"Arm", MARI_REGION_ARM},
                 {"Hand", MARI_REGION_ARM},          {"Thumb", MARI_REGION_FINGERS},
                 {"Index", MARI_REGION_FINGERS},     {"Middle", MARI_REGION_FINGERS},
                 {"Ring", MARI_REGION_FINGERS},      {"Little", MARI_REGION_FINGERS},
                 {"Leg", MARI_REGION_LEG},           {"Foot", MARI_REGION_LEG},
                 {"Toes", MARI_REGION_LEG}};
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        mari_bone_region expected = MARI_REGION_TRUNK;
        for (size_t i = 0; i < sizeof words / sizeof *words; i++)
            if (strstr(mari_bone_name(bone), words[i].word)) expected = words[i].region;
        assert_int_equal(mari_bone_region_of(bone), expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_can_be_walked_both_ways),
        cmocka_unit_test(limbs_and_fingers_have_their_names),
        cmocka_unit_test(each_bone_is_in_the_region_that_its_name_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
