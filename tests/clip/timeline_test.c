#include "clip/generated_clip.h"

#include <limits.h>
#include <string.h>

/* The clips last a second, and walk a quarter of a circle of this radius, turning left. */
static const double radius = 2.0;

static mari_transform along_circle(double seconds)
{
    double angle = fmod(seconds, 4.0) * MARI_PI / 2;
    mari_transform place = mari_transform_identity();
    place.translation =
        (mari_vec3){(float)(radius * (1.0 - cos(angle))), 0.0f, (float)(radius * sin(angle))};
    place.rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, (float)angle);
    return place;
}

typedef struct fixture {
    mari_skeleton *skeleton;
    mari_clip *loop, *once, *pose;
} fixture;

static int make_clips(void **state)
{
    static fixture made;
    static const mari_event events[] = {{"c", 0.5f}, {"a", 0.0f}, {"d", 1.0f}, {"b", 0.25f}};
    mari_random random = {1};
    made.skeleton = test_skeleton(&random, 0, 0.0f);
    mari_transform travel[101];
    for (int frame = 0; frame <= 100; frame++) travel[frame] = along_circle(0.7 + frame / 100.0);
    mari_clip_desc desc = {made.skeleton,    .frame_count = 101, .frame_rate = 100.0f,
                           .travel = travel, .event_count = 4,   .events = events};
    made.once = test_compress(&desc, 1e-4f);
    desc.loops = true;
    made.loop = test_compress(&desc, 1e-4f);
    desc.frame_count = desc.event_count = 1;
    desc.events = &events[1];
    made.pose = test_compress(&desc, 1e-4f);
    *state = &made;
    return 0;
}

static int free_clips(void **state)
{
    fixture *made = *state;
    mari_clip_destroy(made->loop);
    mari_clip_destroy(made->once);
    mari_clip_destroy(made->pose);
    mari_skeleton_destroy(made->skeleton);
    return 0;
}

static void expect_travel(mari_transform got, double seconds, double metres)
{
    assert_vec3_near(got.translation, along_circle(seconds).translation, metres);
    assert_quat_near(got.rotation, along_circle(seconds).rotation, metres / radius);
}

static void travel_follows_the_circle_across_loops(void **state)
{
    const fixture *made = *state;
    static const double spans[][2] = {{0.1, 0.6},  {0.9, 1.2},   {0.9, 3.1},      {5.5, 0.2},
                                      {-2.3, 7.0}, {0.37, 0.37}, {1e6, 1e6 + 1.5}};
    for (int span = 0; span < MARI_COUNT_OF(spans); span++) {
        double from = spans[span][0], to = spans[span][1];
        expect_travel(mari_clip_travel(made->loop, from, to), to - from, 3e-4);
    }
    expect_travel(mari_clip_travel(made->loop, 0.0, 1000.5), 1000.5, 1e-2);
    expect_travel(mari_clip_travel(made->once, 0.5, 9.0), 0.5, 1e-4);
    expect_travel(mari_clip_travel(made->pose, 0.0, 9.0), 0.0, 0.0);
    expect_travel(mari_clip_travel(made->loop, 7.5, NAN), 0.0, 0.0);
    expect_travel(mari_clip_travel(made->loop, 7.5, INFINITY), 0.0, 0.0);
}

static void small_steps_add_up_to_a_large_one(void **state)
{
    const fixture *made = *state;
    mari_transform place = mari_transform_identity();
    for (int step = 0; step < 300; step++) {
        place = mari_transform_mul(place,
                                   mari_clip_travel(made->loop, step * 0.017, (step + 1) * 0.017));
    }
    expect_travel(place, 300 * 0.017, 5e-4);
}

static void append_events(char *text, const mari_clip *clip, double from, double to)
{
    const mari_event *events[32];
    int count = mari_clip_events(events, 32, clip, from, to);
    require(count <= 32);
    text += strlen(text);
    for (int at = 0; at < count; at++) text[at] = events[at]->name[0];
}

static void expect_events(const mari_clip *clip, double from, double to, const char *expected)
{
    for (int steps = 1; steps <= 64; steps += 21) {
        char met[64] = {0};
        for (int step = 0; step < steps; step++) {
            double next = step + 1 == steps ? to : from + (to - from) * (step + 1) / steps;
            append_events(met, clip, from + (to - from) * step / steps, next);
        }
        assert_string_equal(met, expected);
    }
}

static void each_event_is_met_once_whatever_the_step(void **state)
{
    const fixture *made = *state;
    expect_events(made->loop, 0.0, 0.5, "ab");
    expect_events(made->loop, 0.0, 2.0, "abcdabcd");
    expect_events(made->loop, 0.4, 3.3, "cdabcdabcdab");
    expect_events(made->loop, -1.6, -0.9, "cda");
    expect_events(made->loop, 1.3, -0.6, "badcbadc");
    expect_events(made->loop, 0.5, 0.5, "");
    expect_events(made->once, 0.0, 4.0, "abcd");
    expect_events(made->once, 0.3, 1.0, "cd");
    expect_events(made->once, 1.0, 2.0, "");
    expect_events(made->once, 1.0, 0.0, "dcba");
    expect_events(made->pose, 0.0, 3.0, "a");
}

static void a_huge_step_counts_events_without_listing_them(void **state)
{
    const fixture *made = *state;
    const mari_event *first = NULL;
    assert_int_equal(mari_clip_events(&first, 1, made->loop, 0.1, 1e6 + 0.1), 4000000);
    assert_string_equal(first->name, "b");
    assert_int_equal(mari_clip_events(NULL, 0, made->loop, 0.0, 1e11), INT_MAX);
    assert_int_equal(mari_clip_events(NULL, 0, made->loop, 0.0, NAN), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(travel_follows_the_circle_across_loops),
        cmocka_unit_test(small_steps_add_up_to_a_large_one),
        cmocka_unit_test(each_event_is_met_once_whatever_the_step),
        cmocka_unit_test(a_huge_step_counts_events_without_listing_them),
    };
    return cmocka_run_group_tests(tests, make_clips, free_clips);
}
