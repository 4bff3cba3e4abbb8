#include "base/buffer.h"
#include "gltf/made_file.h"
#include "harness/motion_reader.h"
#include "harness/refusals.h"
#include <glob.h>
#include <stdio.h>

static void every_corpus_file_loads_and_is_sound(void **state)
{
    (void)state;
    glob_t found;
    size_t folder_length = strlen(test_corpus_path("gltf")) - strlen("gltf");
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%.*s*/*.{vrm,vrma,glb,gltf}", (int)folder_length,
             test_corpus_path("gltf"));
    require(glob(pattern, GLOB_BRACE, NULL, &found) == 0 && found.gl_pathc >= 40);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        mari_bytes bytes = test_corpus_bytes(found.gl_pathv[i] + folder_length);
        mari_error error;
        mari_avatar *avatar = mari_avatar_from_gltf(bytes, &made_options, &error);
        assert_done(avatar, error);
        mari_motion *motion = mari_motion_from_gltf(bytes, &made_options, &error);
        assert_done(motion, error);
        require(mari_gltf_recognise(bytes) &&
                avatar->skeleton->joint_count == motion->skeleton->joint_count);
        assert_avatar_sound(avatar);
        mari_avatar_destroy(avatar);
        mari_motion_destroy(motion);
    }
    globfree(&found);
}

static void text_may_have_a_bom_nans_and_shift_jis(void **state)
{
    (void)state;
    /* The second byte of the name's first character is a backslash. */
    static const char *const texts[] = {
        "\xef\xbb\xbf\r\n\t{\"asset\":{},\r\n"
        "\"nodes\":[{\"name\":\"表情の骨\",\"translation\":[1E0,0,0]}]}",
        "{\"asset\":{},\"nodes\":[{\"name\":\"\x95\x5c\x8f\xee\x82\xcc\x8d\x9c\","
        "\"translation\":[1,0,0],\"scale\":[NaN,-Infinity,1]}]}"};
    for (int i = 0; i < 2; i++) {
        mari_error error;
        require(mari_gltf_recognise(test_text(texts[i])));
        mari_avatar *avatar = mari_avatar_from_gltf(test_text(texts[i]), &made_options, &error);
        assert_done(avatar, error);
        assert_string_equal(avatar->skeleton->names[0], "表情の骨");
        assert_vec3_near(mari_mat34_point(avatar->skeleton->rest_model[0], MARI_AXIS_Y),
                         mari_vec3_make(1, 1, 0), 0);
        mari_avatar_destroy(avatar);
    }
    require(!mari_gltf_recognise(test_text("{\"version\":1}")) &&
            !mari_gltf_recognise(test_text("")));
    assert_refused(test_text("{\"asset\":{\"version\":\"1.0\"}}"), MARI_ERROR_UNSUPPORTED,
                   "glTF 1");
    assert_refused(test_text("{\"asset\":\n{]"), MARI_ERROR_CORRUPT, "line 2");
}

/* Notes the path, and gives zeros. */
static bool supply_file(mari_buffer *bytes, void *context, const char *path, mari_error *error)
{
    snprintf(context, 64, "%s", path);
    return mari_buffer_extend(bytes, 256) || mari_buffer_check(bytes, error);
}

static void uris_stay_inside_the_folder(void **state)
{
    (void)state;
    char asked[64] = "";
    made_triangle(0);
    made_set("buffers/0/uri", "'sub/../my%%20data%%E9%%AA%%A8 100%%.bin'");
    assert_refused(made_glb(), MARI_ERROR_INVALID, "by its path");
    made_options.read_resource = supply_file;
    made_options.resource_context = asked;
    made_avatar();
    assert_string_equal(asked, "sub/../my data骨 100%.bin");

    asked[0] = '\0';
    static const char *const outside[] = {"../a", "%2e%2e/a", "./b//../../a",
                                          "/a",   "..\\\\a",  "C:/a"};
    for (int i = 0; i < MARI_COUNT_OF(outside); i++) {
        made_set("buffers/0/uri", "'%s'", outside[i]);
        assert_refused(made_glb(), MARI_ERROR_IO, "outside");
    }
    made_options.allow_outside_files = true;
    static const char *const remote[] = {"https://127.0.0.1:1/a", "//127.0.0.1:1/a",
                                         "\\\\\\\\127.0.0.1:1\\\\a", "%68ttp%3a//127.0.0.1:1/a",
                                         "file:a"};
    for (int i = 0; i < MARI_COUNT_OF(remote); i++) {
        made_set("buffers/0/uri", "'%s'", remote[i]);
        assert_refused(made_glb(), MARI_ERROR_UNSUPPORTED, "URL");
    }
    assert_string_equal(asked, "");
    made_set("buffers/0/uri", "'../a'");
    made_avatar();
    assert_string_equal(asked, "../a");
}

static void cut_off_files_are_refused(void **state)
{
    (void)state;
    made_body(MADE_VRM1);
    made_triangle(NODE_HEAD);
    mari_bytes whole = made_glb();
    for (size_t size = 0; size < whole.size; size++)
        assert_refused((mari_bytes){whole.data, size}, MARI_ERROR_CORRUPT, "again");
}

/* Refuses each request in turn, until there is none left to refuse. */
static void read_with_little_memory(mari_bytes bytes, bool as_avatar)
{
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        made_options.allocator = turn.allocator;
        mari_avatar *avatar =
            as_avatar ? mari_avatar_from_gltf(bytes, &made_options, &turn.error) : NULL;
        mari_motion *motion =
            as_avatar ? NULL : mari_motion_from_gltf(bytes, &made_options, &turn.error);
        turn.done = avatar || motion;
        mari_avatar_destroy(avatar);
        mari_motion_destroy(motion);
    }
}

static void a_failing_allocator_leaks_nothing(void **state)
{
    (void)state;
    made_body(MADE_VRM0);
    made_skin(MADE_VRM0);
    made_texture(0xff0000ff);
    made_set("materials", "[{}]");
    made_set("extensions/VRM/materialProperties/0",
             "{'shader':'VRM/MToon','floatProperties':{'_UvAnimScrollX':1},"
             "'textureProperties':{'_UvAnimMaskTexture':0}}");
    read_with_little_memory(made_glb(), true);
    read_with_little_memory(made_glb(), false);
    read_with_little_memory(test_corpus_bytes("avatars/godette.vrm"), true);
    read_with_little_memory(test_corpus_bytes("avatars/vrm1_spring_plane.vrm"), true);
    read_with_little_memory(test_corpus_bytes("gltf/simple_skin.gltf"), true);
    read_with_little_memory(test_corpus_bytes("gltf/simple_skin.gltf"), false);
    read_with_little_memory(test_corpus_bytes("motions/vrma_test.vrma"), false);
}

static void limits_are_honoured(void **state)
{
    (void)state;
    made_set("nodes", "[{'children':[1]},{'children':[2],'mesh':0},{}]");
    made_triangle(0);
    mari_limits *limits = &made_options.limits;
    *limits = (mari_limits){
        .file_bytes = 100, .memory_bytes = 1 << 20, .joints = 2, .vertices = 5, .depth = 3};
    assert_refused(made_glb(), MARI_ERROR_LIMIT, "100 bytes");
    limits->file_bytes = SIZE_MAX;
    assert_refused(made_glb(), MARI_ERROR_LIMIT, "JSON is nested");
    assert_refused(made_glb(), MARI_ERROR_LIMIT, "'limit-depth'");
    limits->depth = 7;
    limits->memory_bytes = 1000;
    assert_refused(made_glb(), MARI_ERROR_LIMIT, "memory limit");
    assert_refused(made_glb(), MARI_ERROR_LIMIT, "'limit-memory'");
    limits->memory_bytes = 1 << 20;
    assert_refused(made_glb(), MARI_ERROR_LIMIT, "limit of 2;");
    limits->joints = 99;
    assert_refused(made_glb(), MARI_ERROR_LIMIT, "5 vertices");
    limits->vertices = 6;
    made_avatar();
    made_set("accessors/0", "{'type':'VEC3','componentType':5126,'count':2000000000}");
    assert_refused(made_glb(), MARI_ERROR_LIMIT, "accessor 0");
    made_set("nodes/2/children", "[3]");
    for (int node = 3; node < 8; node++) made_set("nodes/+", "{'children':[%d]}", node + 1);
    assert_refused(made_glb(), MARI_ERROR_LIMIT, "nodes are nested");
}

static void one_view_cannot_be_searched_without_end(void **state)
{
    (void)state;
    static const float zeros[3 * 10000];
    made_triangle(0);
    int view = made_view(zeros, sizeof zeros);
    for (int i = 0; i < 20; i++) {
        made_set("accessors/+",
                 "{'type':'VEC3','componentType':5126,'count':10000,'bufferView':%d}", view);
        made_set("meshes/0/primitives/0/targets/+", "{'POSITION':%d}", 3 + i);
    }
    assert_int_equal(made_avatar()->morph_count, 21);
    made_options.limits.memory_bytes = 1 << 20;
    assert_refused(made_glb(), MARI_ERROR_LIMIT, "morph targets");
}

static void impossible_hierarchies_and_views_are_refused(void **state)
{
    (void)state;
    made_set("nodes", "[{'children':[1]},{'children':[0]}]");
    assert_refused(made_glb(), MARI_ERROR_CORRUPT, "own ancestor");
    made_set("nodes", "[{'children':[1],'scale':[1e8,1,1]},{'scale':[1e8,1,1]}]");
    assert_refused(made_glb(), MARI_ERROR_CORRUPT, "too large");
    made_set("nodes", "[{'skin':0}]");
    made_triangle(0);
    made_set("meshes/0/primitives/0/attributes/WEIGHTS_0", "1");
    made_set("skins/0", "{'joints':[0],'inverseBindMatrices':%d}",
             MADE_FLOATS("MAT4", 1e-32f, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1e8f, 0, 0, 1));
    assert_refused(made_glb(), MARI_ERROR_CORRUPT, "too large");
    made_set("bufferViews/0/extensions/EXT_meshopt_compression",
             "{'buffer':0,'byteLength':36,'mode':'ATTRIBUTES','count':3,'byteStride':12}");
    assert_refused(made_glb(), MARI_ERROR_CORRUPT, "meshopt data");
    made_set("bufferViews/0/extensions/EXT_meshopt_compression/filter", "'COLOR'");
    assert_refused(made_glb(), MARI_ERROR_UNSUPPORTED, "filter \"COLOR\"");
    made_set("bufferViews/0/extensions/EXT_meshopt_compression/filter", "'NONE'");
    made_set("buffers/1", "{'byteLength':3,'uri':'data:application/octet-stream;base64,rwAA'}");
    made_set("bufferViews/0/extensions/EXT_meshopt_compression",
             "{'buffer':1,'byteLength':3,'mode':'ATTRIBUTES','count':3,'byteStride':12}");
    assert_refused(made_glb(), MARI_ERROR_UNSUPPORTED, "version 15 of meshopt");
    made_set("bufferViews/0/extensions/EXT_meshopt_compression/count", "100000000");
    assert_refused(made_glb(), MARI_ERROR_CORRUPT, "meshopt sizes");
    made_set("bufferViews/0", "{'buffer':0,'byteOffset':-4,'byteLength':36}");
    assert_refused(made_glb(), MARI_ERROR_CORRUPT, "past the end");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        made_test(every_corpus_file_loads_and_is_sound),
        made_test(text_may_have_a_bom_nans_and_shift_jis),
        made_test(uris_stay_inside_the_folder),
        made_test(cut_off_files_are_refused),
        made_test(a_failing_allocator_leaks_nothing),
        made_test(limits_are_honoured),
        made_test(one_view_cannot_be_searched_without_end),
        made_test(impossible_hierarchies_and_views_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
