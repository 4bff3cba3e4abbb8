#include "harness/harness.h"
#include "picture/camera_track.h"

enum { count = 601 }; /* 20 seconds at 30 frames a second */
static mari_vec3 places[count], track[count];

/* Walks along +Z at 1 m/s, and swings from side to side. */
static void follow(float metres, float period, bool follows)
{
    for (int i = 0; i < count; i++) {
        float time = (float)i / 30.0f;
        places[i] = (mari_vec3){metres * sinf(2.0f * MARI_PI * time / period), 0.0f, time};
    }
    mari_character_path path = {count, places, .duration = 20.0f, .height = 1.6f};
    mari_camera_track(track, &path, follows);
}

static void sway_does_not_move_the_camera(void **state)
{
    (void)state;
    follow(0.1f, 4.0f, true);
    for (int i = 0; i < count; i++)
        assert_vec3_near(track[i], ((mari_vec3){0.0f, 0.0f, places[i].z}), 1e-4);
}

/* A Gaussian of deviation s scales a wave of angular frequency w by exp(-(s w)^2 / 2). */
static void roaming_is_followed_smoothly_up_to_both_ends(void **state)
{
    (void)state;
    follow(2.0f, 4.0f, true);
    double gain = exp(-0.5 * pow(0.5 * 2.0 * MARI_PI / 4.0, 2.0));
    for (int i = 0; i < count; i++) assert_near(track[i].x, gain * places[i].x, 1e-3);
}

static void a_fixed_camera_stands_in_the_middle(void **state)
{
    (void)state;
    follow(2.0f, 4.0f, false);
    for (int i = 0; i < count; i++) assert_vec3_near(track[i], track[0], 0.0);
    assert_vec3_near(track[0], ((mari_vec3){0.0f, 0.0f, 10.0f}), 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sway_does_not_move_the_camera),
        cmocka_unit_test(roaming_is_followed_smoothly_up_to_both_ends),
        cmocka_unit_test(a_fixed_camera_stands_in_the_middle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
