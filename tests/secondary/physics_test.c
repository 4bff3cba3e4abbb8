/* Falls and cloth, as the command bakes them. */
#include "body/parts.h"
#include "harness/checked.h"
#include "puppet.h"
#include <string.h>

static mari_vec3 hips_at(const mari_take *take, int frame)
{
    return mari_mat34_translation(
        test_model_at(take, frame)[take->avatar->humanoid.joints[MARI_BONE_HIPS]]);
}

static void a_loop_walks_on_until_the_fall_which_keeps_its_speed_and_ends_at_rest(void **state)
{
    mari_retarget_options options = mari_retarget_defaults();
    mari_take *walk = test_play_clip(*state, MARI_SAMPLE_WALK, &options);
    int period = walk->frame_count - 1, start = 2 * period + 5;
    options.ragdoll.start = (float)start / options.frame_rate;
    mari_take *fall = test_play_clip(*state, MARI_SAMPLE_WALK, &options);
    require(walk->loops && !fall->loops && fall->frame_count > start + 30);
    require(mari_take_duration(fall) < options.ragdoll.start + options.ragdoll.most_seconds - 0.5f);

    mari_vec3 stride = mari_vec3_sub(hips_at(walk, period), hips_at(walk, 0));
    assert_vec3_near(hips_at(fall, start), mari_vec3_add_scaled(hips_at(walk, 5), stride, 2.0f),
                     1e-4);
    assert_vec3_near(hips_at(fall, start + 1), mari_vec3_add_scaled(hips_at(walk, 6), stride, 2.0f),
                     0.01);
    int last = fall->frame_count - 1;
    assert_vec3_near(hips_at(fall, last), hips_at(fall, last - 5), 1e-6);
    assert_at_most(hips_at(fall, last).y, 0.5f * hips_at(fall, 0).y);
    require(fall->event_count >= 2 * walk->event_count && walk->event_count > 0);
    assert_at_most(fall->events[fall->event_count - 1].time, options.ragdoll.start);
    mari_take_destroy(walk);
    mari_take_destroy(fall);
}

/* After a push from the front, and after one from behind. */
static void check_rest_on_skin(const mari_avatar *avatar)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const uint8_t *parts = mari_avatar_vertex_parts(&arena, avatar);
    require(parts);
    for (int way = -1; way <= 1; way += 2) {
        mari_take *take = test_stand_still(avatar, 1);
        mari_ragdoll_options options = mari_ragdoll_defaults();
        options.start = 0.0f;
        options.push.z = 3.0f * (float)way;
        mari_error error;
        assert_done(mari_take_simulate_ragdoll(take, &options, &(mari_cloth_options){0}, &error),
                    error);
        require(mari_take_duration(take) < options.most_seconds - 0.5f);
        require(hips_at(take, 15).z * (float)way > hips_at(take, 0).z * (float)way);
        const mari_vec3 *vertices = test_vertices_at(take, take->frame_count - 1);
        float lowest = INFINITY;
        for (int v = 0; v < avatar->vertex_count; v++) {
            if (parts[v] != MARI_PART_LOOSE) lowest = mari_min(vertices[v].y, lowest);
        }
        assert_near(lowest, 0.0f, 0.04);
        mari_take_destroy(take);
    }
    mari_arena_release(&arena);
}

static void the_puppet_comes_to_rest_on_its_skin(void **state)
{
    check_rest_on_skin(*state);
}

static void bodies_of_other_shapes_come_to_rest_on_their_skin(void **state)
{
    (void)state;
    static const char *const names[] = {"avatars/vroid_mesh.vrm", "avatars/godette.vrm",
                                        "avatars/tubby_kun.vrm", "avatars/pm_chill_penguin.vrm"};
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        mari_avatar *avatar = test_load_avatar(test_corpus_path(names[i]));
        check_rest_on_skin(avatar);
        mari_avatar_destroy(avatar);
    }
}

static void a_cloth_skirt_loops_and_stays_with_a_runner_in_place(void **state)
{
    mari_retarget_options options = mari_retarget_defaults();
    options.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    options.hair.enabled = false;
    options.cloth.materials = "skir";
    mari_take *take = test_play_clip(*state, MARI_SAMPLE_RUN, &options);
    const mari_take_cloth *cloth = &take->cloth;
    require(take->loops && cloth->vertex_count > 100);
    size_t last = (size_t)(take->frame_count - 1) * (size_t)cloth->vertex_count;
    for (int i = 0; i < cloth->vertex_count; i++) {
        assert_vec3_near(cloth->positions[last + (size_t)i], cloth->positions[i], 1e-4);
        assert_vec3_near(cloth->positions[i], hips_at(take, 0), 0.5);
        assert_near(mari_vec3_length(cloth->normals[i]), 1.0f, 1e-5);
    }
    mari_take_destroy(take);
}

static void a_raised_thigh_lifts_a_cloth_skirt(void **state)
{
    mari_take *take = test_raise_thigh(*state);
    require(test_skirt_to_thighs(take) < 0.01f);
    mari_cloth_options options = mari_cloth_defaults();
    options.materials = MARI_SAMPLE_SKIRT;
    mari_hair_options hair = mari_hair_defaults();
    mari_error error;
    assert_done(mari_take_simulate_cloth(take, &options, &hair, NULL, &error), error);
    require(test_skirt_to_thighs(take) > 0.03f);
    mari_take_destroy(take);
}

static void settings_that_cannot_be_met_are_refused(void **state)
{
    for (int fault = 0; fault < 3; fault++) {
        mari_retarget_options options = mari_retarget_defaults();
        options.raw = true;
        options.loop = MARI_LOOP_OFF;
        if (fault == 0) options.cloth.materials = MARI_SAMPLE_SKIRT ", kilt";
        if (fault == 1)
            options.cloth = (mari_cloth_options){MARI_SAMPLE_SKIRT, {.pinned_share = 1.0f}};
        if (fault == 2) options.ragdoll.start = 100.0f;
        mari_error error = {0};
        assert_null(test_try_clip(*state, MARI_SAMPLE_RUN, &options, &error));
        assert_int_equal(error.code, MARI_ERROR_INVALID);
        if (fault == 0)
            require(strstr(error.message, "\"kilt\"") && strstr(error.message, MARI_SAMPLE_SKIRT));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_walks_on_until_the_fall_which_keeps_its_speed_and_ends_at_rest),
        cmocka_unit_test(the_puppet_comes_to_rest_on_its_skin),
        cmocka_unit_test(bodies_of_other_shapes_come_to_rest_on_their_skin),
        cmocka_unit_test(a_cloth_skirt_loops_and_stays_with_a_runner_in_place),
        cmocka_unit_test(a_raised_thigh_lifts_a_cloth_skirt),
        cmocka_unit_test(settings_that_cannot_be_met_are_refused),
    };
    return cmocka_run_group_tests(tests, test_load_puppet, test_free_puppet);
}
