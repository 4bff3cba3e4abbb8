/* What the writers promise, on generated avatars. */
#include "asset/names.h"
#include "base/buffer.h"
#include "export/fixture.h"
#include "harness/checked.h"
#include "harness/generated_avatar.h"
#include "harness/harness.h"
#include "harness/json_parts.h"
#include "support/file.h"
#include "support/json.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

typedef struct scene {
    mari_avatar *avatar;
    mari_take *takes[2];
    mari_export_options options;
    test_warnings warnings;
    mari_buffer file;
    mari_error error;
    json_t *json;
} scene;

static int set_up(void **state)
{
    scene *s = *state = calloc(1, sizeof *s);
    require(s);
    s->avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
    s->takes[0] = test_generate_take(s->avatar, "wave", 301, 1.0f);
    s->takes[1] = mari_take_create(s->avatar, "wave", 4, 10.0f, NULL);
    require(s->takes[1]);
    s->options = mari_export_defaults();
    s->options.observer = test_observer(&s->warnings);
    return 0;
}

static int tear_down(void **state)
{
    scene *s = *state;
    json_decref(s->json);
    mari_buffer_release(&s->file);
    mari_take_destroy(s->takes[0]);
    mari_take_destroy(s->takes[1]);
    mari_avatar_destroy(s->avatar);
    free(s);
    return 0;
}

static bool try_export(scene *s, mari_export_format format, int first_take, int take_count)
{
    const mari_take *takes[] = {s->takes[0], s->takes[1]};
    return mari_export_to_bytes(&s->file, format, s->avatar, takes + first_take, take_count,
                                &s->options, &s->error);
}

static uint32_t json_size(const scene *s)
{
    uint32_t size;
    memcpy(&size, s->file.data + 12, sizeof size);
    return size;
}

static void export_glb(scene *s, int first_take, int take_count)
{
    assert_done(try_export(s, MARI_EXPORT_GLB, first_take, take_count), s->error);
    json_decref(s->json);
    s->json = test_glb_json(mari_buffer_bytes(&s->file));
}

static int channel_count(const scene *s, int animation)
{
    return (int)json_array_size(
        json_object_get(test_json_item(s->json, "animations", animation), "channels"));
}

/* Plays the file's first clip through our reader, and compares every vertex of every frame. */
static float worst_error(const scene *s)
{
    mari_error error;
    mari_avatar *avatar = fixture_avatar_from(mari_buffer_bytes(&s->file));
    mari_motion *motion = mari_motion_from_bytes(mari_buffer_bytes(&s->file), NULL, &error);
    assert_done(motion, error);
    mari_take *played = mari_take_from_own_clip(avatar, motion, 0, s->takes[0]->frame_rate, &error);
    assert_done(played, error);
    require(played->frame_count == s->takes[0]->frame_count);
    require(avatar->vertex_count == s->avatar->vertex_count);
    float worst = 0.0f;
    for (int frame = 0; frame < played->frame_count; frame++) {
        mari_vec3 *got = fixture_skin(played, frame), *wanted = fixture_skin(s->takes[0], frame);
        for (int v = 0; v < avatar->vertex_count; v++)
            worst = mari_max(worst, mari_vec3_distance(got[v], wanted[v]));
        free(got);
        free(wanted);
    }
    mari_take_destroy(played);
    mari_motion_destroy(motion);
    mari_avatar_destroy(avatar);
    return worst;
}

static void first_holder_of_a_name_keeps_it(void **state)
{
    (void)state;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const char *given[] = {"a", "a", "", "a_2", NULL, "node", "a"};
    const char *wanted[] = {"a", "a_3", "node_2", "a_2", "node_3", "node", "a_4"};
    const char **names = mari_unique_names(&arena, given, MARI_COUNT_OF(given), "node");
    require(names);
    for (int i = 0; i < MARI_COUNT_OF(given); i++) assert_string_equal(names[i], wanted[i]);
    mari_arena_release(&arena);
}

static void a_channel_is_in_every_clip_or_in_none(void **state)
{
    scene *s = *state;
    export_glb(s, 0, 2);
    int rotations = s->avatar->skeleton->joint_count - 1, one_mesh = 1, one_color = 1;
    assert_int_equal(channel_count(s, 0), rotations + one_mesh + one_color);
    assert_int_equal(channel_count(s, 1), channel_count(s, 0));
    assert_string_equal(mari_json_string(test_json_item(s->json, "animations", 1), "name", ""),
                        "wave_2");
    assert_non_null(strstr(s->warnings.text, "KHR_animation_pointer"));

    export_glb(s, 1, 1);
    assert_int_equal(channel_count(s, 0), 1);
    const json_t *sampler = test_json_item(test_json_item(s->json, "animations", 0), "samplers", 0);
    const json_t *times =
        test_json_item(s->json, "accessors", mari_json_int(sampler, "input", MARI_NONE));
    assert_int_equal(mari_json_int(times, "count", 0), 2);
    assert_near(json_number_value(test_json_item(times, "max", 0)), 0.3, 1e-6);
}

static void rotations_never_flip_sign(void **state)
{
    scene *s = *state;
    mari_take *take = s->takes[1];
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_take_locals(take, frame)[1].rotation = mari_quat_nearest(
            mari_quat_from_axis_angle(MARI_AXIS_Y, 2.5f * (float)frame), mari_quat_identity());
    }
    export_glb(s, 1, 1);
    const json_t *sampler = test_json_item(test_json_item(s->json, "animations", 0), "samplers", 0);
    const json_t *values =
        test_json_item(s->json, "accessors", mari_json_int(sampler, "output", MARI_NONE));
    const json_t *view =
        test_json_item(s->json, "bufferViews", mari_json_int(values, "bufferView", MARI_NONE));
    mari_quat keys[4];
    memcpy(keys,
           s->file.data + 28 + json_size(s) + mari_json_int(view, "byteOffset", 0) +
               mari_json_int(values, "byteOffset", 0),
           sizeof keys);
    for (int i = 0; i < 4; i++) assert_near(keys[i].w, cosf(1.25f * (float)i), 1e-5);
}

static void a_steady_expression_becomes_the_materials_own_colour(void **state)
{
    scene *s = *state;
    for (int frame = 0; frame < s->takes[1]->frame_count; frame++)
        mari_take_expressions(s->takes[1], frame)[0] = 0.5f;
    export_glb(s, 1, 1);
    const json_t *surface =
        json_object_get(test_json_item(s->json, "materials", 0), "pbrMetallicRoughness");
    assert_near(json_number_value(test_json_item(surface, "baseColorFactor", 1)), 0.6, 1e-6);
    assert_int_equal(s->warnings.count, 0);
}

static void reduced_keys_keep_every_vertex_within_the_tolerance(void **state)
{
    scene *s = *state;
    fixture_place(s->takes[0]);
    export_glb(s, 0, 0);
    size_t still = s->file.size;
    export_glb(s, 0, 1);
    assert_at_most(worst_error(s), 1e-5);
    size_t before = s->file.size - still;
    const float tolerances[] = {0.001f, 0.01f, 0.05f};
    for (int i = 0; i < MARI_COUNT_OF(tolerances); i++) {
        s->options.key_tolerance = tolerances[i];
        export_glb(s, 0, 1);
        assert_at_most(worst_error(s), tolerances[i]);
        assert_true(s->file.size - still < before);
        before = s->file.size - still;
    }
}

static void cloth_needs_a_vertex_cache(void **state)
{
    scene *s = *state;
    mari_take_destroy(s->takes[0]);
    s->takes[0] = test_generate_take(s->avatar, "cape", 3, 1.0f);
    mari_vec3 places[] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    mari_vec3 normals[] = {MARI_AXIS_Y, MARI_AXIS_Y, MARI_AXIS_Y};
    s->takes[0]->cloth = (mari_take_cloth){1, (uint32_t[]){5}, places, normals};

    const char *path = test_scratch_path("kept.glb");
    assert_done(mari_file_write(path, (mari_bytes){(const uint8_t *)"old", 3}, &s->error),
                s->error);
    assert_false(
        mari_export(path, s->avatar, (const mari_take *[]){s->takes[0]}, 1, NULL, &s->error));
    assert_int_equal(s->error.code, MARI_ERROR_UNSUPPORTED);
    assert_done(mari_file_read(&s->file, path, 100, &s->error), s->error);
    assert_int_equal(s->file.size, 3);

    s->options.content = MARI_EXPORT_VERTEX_CACHE;
    export_glb(s, 0, 2);
    assert_null(json_object_get(s->json, "skins"));
    assert_at_most(worst_error(s), 1e-5);
}

static void assert_refused(scene *s, mari_export_format format, int take_count,
                           mari_error_code code)
{
    assert_false(try_export(s, format, 0, take_count));
    assert_int_equal(s->error.code, code);
    assert_int_equal(s->file.size, 0);
}

static void what_cannot_be_written_is_refused(void **state)
{
    scene *s = *state;
    assert_refused(s, MARI_EXPORT_VRM, 1, MARI_ERROR_NOT_HUMANOID);
    assert_refused(s, MARI_EXPORT_VRMA, 1, MARI_ERROR_NOT_HUMANOID);
    s->options.content = MARI_EXPORT_VERTEX_CACHE;
    assert_refused(s, MARI_EXPORT_VRM, 1, MARI_ERROR_UNSUPPORTED);
    assert_refused(s, MARI_EXPORT_GLB, 0, MARI_ERROR_INVALID);
    s->options = mari_export_defaults();
    s->options.key_tolerance = NAN;
    assert_refused(s, MARI_EXPORT_GLB, 1, MARI_ERROR_INVALID);
    s->options = mari_export_defaults();
    mari_take_locals(s->takes[0], 7)[3].translation.y = INFINITY;
    assert_refused(s, MARI_EXPORT_GLB, 1, MARI_ERROR_INVALID);
}

static void names_stay_text_in_usd(void **state)
{
    scene *s = *state;
    s->avatar->materials[0].name = "9 x\"\n) def \\";
    assert_done(try_export(s, MARI_EXPORT_USDA, 0, 0), s->error);
    assert_non_null(strstr((const char *)s->file.data, "def Material \"_9_x_def_\" (\n"));
    assert_non_null(
        strstr((const char *)s->file.data, "displayName = \"9 x\\\"\\012) def \\\\\"\n"));
}

static int json_grants_left;

static void *scarce_malloc(size_t size)
{
    return json_grants_left-- > 0 ? malloc(size) : NULL;
}

/* Until it succeeds, and then with the bytes that it gives when memory is plenty. */
static void starve(scene *s, mari_export_format format, bool json)
{
    assert_done(try_export(s, format, 0, 2), s->error);
    mari_buffer wanted = s->file;
    s->file = (mari_buffer){0};
    mari_allocator own = s->avatar->arena.allocator;
    bool done = false;
    for (int grants = 0; !done; grants += 1 + grants / 16) {
        test_memory memory = {json ? INT32_MAX : grants, 0};
        json_grants_left = json ? grants : INT32_MAX;
        s->avatar->arena.allocator = test_allocator(&memory);
        json_set_alloc_funcs(scarce_malloc, free);
        done = try_export(s, format, 0, 2);
        json_set_alloc_funcs(malloc, free);
        s->avatar->arena.allocator = own;
        assert_int_equal(memory.live, 0);
        if (!done) assert_int_equal(s->error.code, MARI_ERROR_MEMORY);
    }
    require(s->file.size == wanted.size);
    assert_memory_equal(s->file.data, wanted.data, wanted.size);
    mari_buffer_release(&wanted);
}

static void running_out_of_memory_is_an_error(void **state)
{
    scene *s = *state;
    mari_take_destroy(s->takes[0]);
    s->takes[0] = test_generate_take(s->avatar, "short", 20, 1.0f);
    s->options.key_tolerance = 0.01f;
    s->avatar->format = MARI_AVATAR_VRM1;
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) /* any joints will do */
        s->avatar->humanoid.joints[bone] = bone % s->avatar->skeleton->joint_count;
    for (int json = 0; json < 2; json++) {
        s->options.content = MARI_EXPORT_SKINNED;
        starve(s, MARI_EXPORT_VRM, json);
        starve(s, MARI_EXPORT_VRMA, json);
        for (; s->options.content <= MARI_EXPORT_VERTEX_CACHE; s->options.content++) {
            starve(s, MARI_EXPORT_GLB, json);
            if (!json) starve(s, MARI_EXPORT_USDZ, false);
        }
    }
    s->options.content = MARI_EXPORT_SKINNED;
    s->avatar->format = MARI_AVATAR_OTHER; /* which is first put in a T-pose */
    starve(s, MARI_EXPORT_VRMA, false);
}

static int entries_of(const char *folder)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    char **paths;
    int count = 0;
    require(mari_folder_list_all(&paths, &count, &arena, test_scratch_path(folder), NULL));
    mari_arena_release(&arena);
    return count;
}

static void a_usda_comes_with_all_its_textures_or_leaves_nothing(void **state)
{
    scene *s = *state;
    const char *path = test_scratch_path("usd/stage.usda");
    s->avatar->images[0].name = "../../name.png";
    require(mari_folder_create(path, NULL));
    assert_false(mari_export(path, s->avatar, NULL, 0, NULL, &s->error));
    mari_folder_remove(path);
    assert_int_equal(entries_of("usd"), 0);

    struct rlimit before; /* room for each texture, but not for the layer */
    require(getrlimit(RLIMIT_FSIZE, &before) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, before.rlim_max}) == 0);
    bool done = mari_export(path, s->avatar, NULL, 0, NULL, &s->error);
    require(setrlimit(RLIMIT_FSIZE, &before) == 0 && !done);
    assert_int_equal(entries_of("usd"), 0);

    assert_done(mari_export(path, s->avatar, NULL, 0, NULL, &s->error), s->error);
    assert_int_equal(entries_of("usd"), 2);
    assert_int_equal(entries_of("usd/textures"), 4);
}

#define SCENE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_holder_of_a_name_keeps_it),
        SCENE_TEST(a_channel_is_in_every_clip_or_in_none),
        SCENE_TEST(rotations_never_flip_sign),
        SCENE_TEST(a_steady_expression_becomes_the_materials_own_colour),
        SCENE_TEST(reduced_keys_keep_every_vertex_within_the_tolerance),
        SCENE_TEST(cloth_needs_a_vertex_cache),
        SCENE_TEST(what_cannot_be_written_is_refused),
        SCENE_TEST(names_stay_text_in_usd),
        SCENE_TEST(running_out_of_memory_is_an_error),
        SCENE_TEST(a_usda_comes_with_all_its_textures_or_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
