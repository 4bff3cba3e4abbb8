/* Binary files that releases wrote still open, whole. Nothing may make those files again; what they
 * must hold was worked out by three.js, from the BVH and the GLB of the same clips. */
#include "asset/bake_decode.h"
#include "base/buffer.h"
#include "harness/checked.h"
#include "harness/distances.h"
#include "harness/harness.h"
#include <marionette/package.h>
#include <stdlib.h>

#define KEPT(name) TEST_SOURCE "/tests/kept/" name

enum { most_points = 512 };

/* The file has a point a line, in any order. */
static void expect_points(const mari_vec3 *points, int count, const char *path, float metres)
{
    mari_buffer text = test_read_file(path);
    mari_buffer_append(&text, "", 1);
    mari_vec3 expected[most_points];
    int expected_count = 0;
    for (char *at = (char *)text.data; at[0] && at[1]; expected_count++) {
        require(expected_count < most_points);
        expected[expected_count].x = strtof(at, &at);
        expected[expected_count].y = strtof(at, &at);
        expected[expected_count].z = strtof(at, &at);
    }
    mari_buffer_release(&text);
    assert_at_most(test_farthest(points, count, expected, expected_count), metres);
    assert_at_most(test_farthest(expected, expected_count, points, count), metres);
}

static void a_clip_of_version_1_plays(void **state)
{
    (void)state;
    mari_error error;
    mari_buffer bytes = test_read_file(KEPT("v1/walk.mclip"));
    mari_clip *clip = mari_clip_from_bytes(mari_buffer_bytes(&bytes), NULL, NULL, &error);
    assert_done(clip, error);
    assert_string_equal(mari_clip_describe(clip)->name, "walk");
    int count = mari_skeleton_joint_count(mari_clip_skeleton(clip));
    require(count <= most_points);
    mari_transform local[most_points];
    mari_mat34 model[most_points];
    mari_vec3 joints[most_points];
    mari_clip_sample(local, NULL, clip, 0.5f);
    mari_skeleton_to_model(model, mari_clip_skeleton(clip), local);
    for (int i = 0; i < count; i++) joints[i] = mari_mat34_translation(model[i]);
    expect_points(joints, count, KEPT("v1/walk-joints.txt"), 1.2e-4f);
    mari_clip_destroy(clip);

    bytes.data[6] = UINT8_MAX;
    assert_null(mari_clip_from_bytes(mari_buffer_bytes(&bytes), NULL, NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_VERSION);
    mari_buffer_release(&bytes);
}

static void expect_the_wave(const mari_package *package)
{
    mari_character_desc desc = mari_package_describe(package)->character;
    desc.machine = NULL;
    desc.springs = NULL; /* the clip has the hair baked */
    desc.cloth = NULL;
    mari_error error;
    mari_crowd *crowd = mari_crowd_create(&desc, 1, NULL, &error);
    assert_done(crowd, error);
    mari_layer layer = {mari_package_find_clip(package, "wave"), 0.3f, .weight = 1.0f};
    mari_crowd_characters(crowd)->layers = &layer;
    mari_crowd_characters(crowd)->layer_count = 1;
    mari_crowd_update(crowd, 0.0f);
    mari_vec3 positions[most_points];
    int count = mari_skin_vertex_count(desc.skin);
    require(count <= most_points);
    mari_crowd_skin((mari_vertices){.positions = positions}, crowd, 0, 0);
    expect_points(positions, count, KEPT("v1/wave-vertices.txt"), 5e-4f);
    mari_crowd_destroy(crowd);
}

static void expect_the_machine_to_walk(const mari_character_desc *desc)
{
    static const float walk_speed = 0.709f;
    mari_error error;
    mari_crowd *crowd = mari_crowd_create(desc, 1, NULL, &error);
    assert_done(crowd, error);
    mari_character *puppet = mari_crowd_characters(crowd);
    const mari_machine *machine = desc->machine;
    mari_machine_set(puppet->machine, machine, mari_machine_find_parameter(machine, "speed"), 1.0f);
    mari_crowd_update(crowd, 11.0f);
    assert_near(puppet->surroundings.world_from_model.translation.z, 11.0f * walk_speed, 0.02f);
    assert_true(puppet->event_count > 0);
    mari_machine_set(puppet->machine, machine, mari_machine_find_parameter(machine, "wave"), 1.0f);
    mari_crowd_update(crowd, 0.1f);
    assert_string_equal(mari_machine_describe(puppet->machine, machine, 1).name, "wave");
    mari_crowd_destroy(crowd);
}

static void expect_the_puppet(const char *path)
{
    mari_error error;
    mari_buffer bytes = test_read_file(path);
    mari_package *package = mari_package_from_bytes(mari_buffer_bytes(&bytes), NULL, &error);
    assert_done(package, error);
    const mari_package_info *info = mari_package_describe(package);
    const mari_character_desc *desc = &info->character;
    require(desc->humanoid && desc->gaze && desc->ragdoll && desc->cloth && desc->machine);
    assert_int_equal(mari_springs_bone_count(desc->springs), 36);
    assert_int_equal(desc->constraint_count, 10);
    assert_int_equal(desc->expression_count, 13);
    assert_int_equal(desc->morph_count, 12);
    assert_int_equal(info->mesh.index_count, 327);
    assert_int_equal(info->mesh.material_count, 17);
    assert_int_equal(info->mesh.image_count, 6);
    expect_the_wave(package);
    expect_the_machine_to_walk(desc);
    mari_package_destroy(package);

    bytes.data[8] = UINT8_MAX;
    assert_null(mari_package_from_bytes(mari_buffer_bytes(&bytes), NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_VERSION);
    mari_buffer_release(&bytes);
}

static void a_package_of_version_1_plays(void **state)
{
    (void)state;
    expect_the_puppet(KEPT("v1/puppet.mpack"));
}

static void expect_the_bake(const char *folder, mari_bake_mode mode, float metres)
{
    mari_error error;
    mari_bake *bake = mari_bake_load(folder, NULL, &error);
    assert_done(bake, error);
    mari_bake_info info = mari_bake_describe(bake);
    assert_int_equal(info.mode, mode);
    assert_int_equal(info.triangle_count, 109);
    assert_int_equal(info.material_count, 17);
    assert_int_equal(info.expression_count, mode == MARI_BAKE_BONES ? 13 : 0);
    assert_int_equal(mari_bake_find_clip(bake, "wave"), 0);
    require(info.vertex_count <= most_points);
    mari_vec3 positions[most_points], normals[most_points];
    mari_bake_playback playback = {.now = mari_bake_seek(&bake->clips[0], 0.3f)};
    mari_bake_decode(positions, normals, bake, &playback);
    expect_points(positions, info.vertex_count, KEPT("v1/wave-vertices.txt"), metres);
    mari_bake_destroy(bake);
}

static void bakes_of_version_1_play(void **state)
{
    (void)state;
    expect_the_bake(KEPT("v1/bones"), MARI_BAKE_BONES, 1e-4f);
    expect_the_bake(KEPT("v1/vat"), MARI_BAKE_VAT, 1e-4f);
    expect_the_bake(KEPT("v1/geometry"), MARI_BAKE_GEOMETRY, 1e-4f);
}

/* They are those of version 1, compressed. */
static void compressed_files_of_version_2_play(void **state)
{
    (void)state;
    expect_the_puppet(KEPT("v2/packed.mpack"));
    expect_the_bake(KEPT("v2/bones"), MARI_BAKE_BONES, 2e-4f);
}

/* Four pictures of checks, whose first block is an opaque orange: 240, 140, 40. */
static void block_textures_of_version_2_open(void **state)
{
    (void)state;
    mari_error error;
    mari_bake *bake = mari_bake_load(KEPT("v2/blocks"), NULL, &error);
    assert_done(bake, error);
    assert_int_equal(mari_bake_describe(bake).texture_bytes, 4 * (5456 + 2 * 16));
    const uint8_t *bc3 = bake->blocks[MARI_BLOCKS_BC3], *etc2 = bake->blocks[MARI_BLOCKS_ETC2];
    assert_int_equal(bc3[0], 255);
    assert_near(bc3[9] >> 3, 240 / 8.0, 2); /* five bits of red */
    for (int i = 0; i < 3; i++) assert_near(etc2[i] >> 3, (240 - 100 * i) / 8.0, 1);
    assert_int_equal(etc2[64 * 64 / 2] >> 3, 31); /* in the layer of its alpha */
    mari_bake_destroy(bake);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_clip_of_version_1_plays),
                                       cmocka_unit_test(a_package_of_version_1_plays),
                                       cmocka_unit_test(bakes_of_version_1_play),
                                       cmocka_unit_test(compressed_files_of_version_2_play),
                                       cmocka_unit_test(block_textures_of_version_2_open)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
