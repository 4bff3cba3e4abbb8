/* Expressions from the names of blend shapes. */
#include "asset/shape_names.h"
#include "harness/harness.h"
#include <string.h>

/* The expressions of a mesh with these shapes, each as its name and its shapes' numbers. */
static void assert_made(const char *const *names, int count, const char *expected)
{
    mari_load_options options = mari_load_defaults();
    mari_avatar *avatar = mari_avatar_create(&options, NULL);
    mari_morph_target morphs[8] = {0};
    for (int i = 0; i < count; i++) morphs[i].name = names[i];
    require(avatar);
    avatar->meshes = &(mari_mesh){.morph_count = count, .morphs = morphs};
    avatar->mesh_count = 1;
    mari_avatar_count_meshes(avatar);
    require(mari_avatar_guess_expressions(avatar, NULL));
    const char *made = "";
    for (int i = 0; i < avatar->expression_count; i++) {
        const mari_expression *expression = &avatar->expressions[i];
        made = mari_arena_format(&avatar->arena, "%s %s", made, expression->name);
        for (int k = 0; k < expression->morph_bind_count; k++)
            made =
                mari_arena_format(&avatar->arena, "%s%d", made, expression->morph_binds[k].morph);
    }
    assert_string_equal(made, expected);
    mari_avatar_destroy(avatar);
}

#define MADE(expected, ...)                                                                        \
    assert_made((const char *[]){__VA_ARGS__}, MARI_COUNT_OF(((const char *[]){__VA_ARGS__})),     \
                expected)

static void each_family_of_names_is_known(void **state)
{
    (void)state;
    MADE(" happy1 blinkLeft0", "Face.M_F00_000_00_Fcl_EYE_Close_L", "Fcl_ALL_Joy");
    MADE(" aa0 ih1 ee01 blink2", "あ", "い", "まばたき");
    MADE(" blink01 blinkLeft0 blinkRight1", "blendShape1.eyeBlink_L", "EyeBlinkRight");
    MADE(" aa1 oh2", "jawOpen", "viseme_aa", "vrc.v_oh");
    MADE("", "mouthSmileLeft", "Key 1", "hat.L", ".");
}

static void a_prefix_goes_and_a_side_stays(void **state)
{
    (void)state;
    assert_string_equal(mari_shape_bare_name("Face.Blink.L"), "Blink.L");
    assert_string_equal(mari_shape_bare_name("Body.001.Key.002"), "Key.002");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_family_of_names_is_known),
                                       cmocka_unit_test(a_prefix_goes_and_a_side_stays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
