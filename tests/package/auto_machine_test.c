/* The automatic machine, made from clips whose velocities are known, must move as it is told. */
#include "base/buffer.h"
#include "harness/checked.h"
#include "harness/harness.h"
#include "pack/auto_machine.h"

static const struct {
    const char *name;
    bool loops;
    mari_vec3 velocity;
} motions[] = {
    {"dance", true, {0, 0, 0}},    {"fast", true, {0, 0, 4}},   {"Idle", true, {0, 0, 0}},
    {"slow", true, {0, 0, 1}},     {"speed", false, {0, 0, 0}}, {"Big Jump", false, {0, 0, 2}},
    {"slow too", true, {0, 0, 1}}, {"left", true, {1, 0, 0}},   {"back", true, {0, 0, -0.8f}}};
enum { clip_count = sizeof motions / sizeof *motions, without_strafes = 7 };

typedef struct game {
    mari_skeleton *skeleton;
    mari_clip *clips[clip_count];
    mari_machine *machine;
    mari_crowd *crowd;
    mari_character *hero;
} game;

static game begin(int count)
{
    const int parent = MARI_NONE;
    const mari_transform rest[] = {mari_transform_identity(), mari_transform_identity()};
    game g = {.skeleton = mari_skeleton_create(&(mari_skeleton_desc){1, &parent, .rest = rest},
                                               NULL, NULL)};
    for (int i = 0; i < count; i++) {
        mari_transform travel[] = {rest[0], rest[0]};
        travel[1].translation = motions[i].velocity;
        mari_clip_desc desc = {g.skeleton, motions[i].name, 2, 1.0f, motions[i].loops,
                               rest,       .travel = travel};
        g.clips[i] = mari_clip_create(&desc, NULL, NULL);
    }
    mari_package_info info = {.character.skeleton = g.skeleton,
                              .clip_count = count,
                              .clips = (const mari_clip *const *)g.clips};
    mari_error error;
    mari_buffer text = {0};
    assert_done(mari_auto_machine_json(&text, &info, NULL, &error), error);
    info.character.machine = g.machine =
        mari_machine_from_json(mari_buffer_bytes(&text), &info, NULL, &error);
    assert_done(g.machine, error);
    mari_buffer_release(&text);
    g.crowd = mari_crowd_create(&info.character, 1, NULL, NULL);
    require(g.crowd);
    g.hero = mari_crowd_characters(g.crowd);
    return g;
}

static void end(game *g)
{
    mari_crowd_destroy(g->crowd);
    mari_machine_destroy(g->machine);
    for (int i = 0; i < clip_count; i++) mari_clip_destroy(g->clips[i]);
    mari_skeleton_destroy(g->skeleton);
}

static void set(const game *g, const char *name, float value)
{
    int parameter = mari_machine_find_parameter(g->machine, name);
    require(parameter != MARI_NONE);
    mari_machine_set(g->hero->machine, g->machine, parameter, value);
}

static void expect_velocity(const game *g, float x, float z)
{
    mari_crowd_update(g->crowd, 3.0f);
    mari_crowd_update(g->crowd, 1.0f);
    assert_vec3_near(g->hero->travel.translation, ((mari_vec3){x, 0.0f, z}), 0.01);
}

static void it_walks_at_the_speed_asked_and_acts_once(void **state)
{
    (void)state;
    static const char *const actions[] = {"jump", "dance", "speed_", "slow_too"};
    game g = begin(without_strafes);
    assert_int_equal(mari_machine_find_parameter(g.machine, "sideways"), MARI_NONE);
    expect_velocity(&g, 0.0f, 0.0f);
    set(&g, "speed", 2.5f);
    expect_velocity(&g, 0.0f, 2.5f);
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++) {
        set(&g, actions[i], 1.0f);
        mari_crowd_update(g.crowd, 0.5f);
        assert_string_equal(mari_machine_describe(g.hero->machine, g.machine, 0).name, actions[i]);
        expect_velocity(&g, 0.0f, 2.5f);
    }
    end(&g);
}

static void it_strafes(void **state)
{
    (void)state;
    game g = begin(clip_count);
    set(&g, "sideways", 1.0f);
    expect_velocity(&g, 1.0f, 0.0f);
    set(&g, "sideways", 0.0f);
    set(&g, "speed", -0.8f);
    expect_velocity(&g, 0.0f, -0.8f);
    end(&g);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_walks_at_the_speed_asked_and_acts_once),
                                       cmocka_unit_test(it_strafes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
