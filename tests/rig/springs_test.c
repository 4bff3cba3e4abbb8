/* The sample puppet loses its springs, and gets new ones. */
#include "harness/harness.h"

#include "rig/rig.h"
#include "rig/swinging.h"
#include <marionette/sample.h>
#include <string.h>

static float swing_of(const mari_avatar *avatar, const mari_mesh *mesh, int vertex)
{
    float sum = 0.0f;
    for (int k = vertex * mesh->influence_count; k < (vertex + 1) * mesh->influence_count; k++) {
        for (int c = 0; c < avatar->springs.chain_count; c++) {
            if (mari_skeleton_is_under(avatar->skeleton, avatar->binds[mesh->binds[k]].joint,
                                       avatar->springs.chains[c].bones[0].joint))
                sum += mesh->weights[k];
        }
    }
    return sum;
}

/* The share of the vertices that swing, among those whose material's name starts so. */
static float swinging_share(const mari_avatar *avatar, const char *material)
{
    int count = 0, swinging = 0;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count;
             part++) {
            if (strncmp(avatar->materials[part->material].name, material, strlen(material)) != 0)
                continue;
            for (int v = 0; v < part->vertex_count; v++, count++)
                swinging += swing_of(avatar, mesh, part->first_vertex + v) > 0.5f;
        }
    }
    require(count);
    return (float)swinging / (float)count;
}

static mari_avatar *without_springs(void)
{
    mari_error error;
    mari_avatar *avatar = mari_sample_avatar(&error);
    assert_done(avatar, error);
    avatar->springs = (mari_springs_desc){0};
    return avatar;
}

static mari_avatar *rigged(mari_rig_springs springs, const mari_rig_mark *mark)
{
    mari_error error;
    mari_avatar *avatar = without_springs();
    mari_rig_options options = {.springs = springs, .mark_count = mark != NULL, .marks = mark};
    assert_done(mari_avatar_rig(avatar, &options, &error), error);
    mari_springs *checked = mari_springs_create(&avatar->springs, avatar->skeleton, NULL, &error);
    assert_done(checked, error);
    mari_springs_destroy(checked);
    return avatar;
}

static void hair_and_skirt_swing_and_nothing_else(void **state)
{
    (void)state;
    mari_avatar *made = mari_sample_avatar(NULL);
    require(made);
    for (int only = 0; only < 2; only++) {
        mari_avatar *avatar = rigged(only ? MARI_RIG_SPRINGS_ONLY : MARI_RIG_SPRINGS_ON, NULL);
        assert_true(swinging_share(avatar, MARI_SAMPLE_SKIRT) > 0.5f);
        assert_true(swinging_share(avatar, "Hair") > 0.2f);
        for (int m = 0; m < made->mesh_count; m++) {
            for (int v = 0; v < made->meshes[m].vertex_count; v++) {
                if (swing_of(avatar, &avatar->meshes[m], v) > 0.5f)
                    assert_true(swing_of(made, &made->meshes[m], v) > 0.0f);
            }
        }
        mari_avatar_destroy(avatar);
    }
    mari_avatar_destroy(made);
}

static void springs_alone_move_no_vertex_and_no_bone(void **state)
{
    (void)state;
    mari_avatar *made = without_springs(), *avatar = rigged(MARI_RIG_SPRINGS_ONLY, NULL);
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const mari_vec3 *before = mari_avatar_rest_positions(&arena, made),
                    *after = mari_avatar_rest_positions(&arena, avatar);
    require(before && after);
    for (int v = 0; v < made->vertex_count; v++) assert_vec3_near(before[v], after[v], 1e-5f);
    assert_memory_equal(&made->humanoid, &avatar->humanoid, sizeof made->humanoid);
    assert_int_equal(made->constraint_count, avatar->constraint_count);
    mari_error error;
    assert_false(
        mari_avatar_rig(avatar, &(mari_rig_options){.springs = MARI_RIG_SPRINGS_ONLY}, &error));
    mari_arena_release(&arena);
    mari_avatar_destroy(made);
    mari_avatar_destroy(avatar);
}

static void marks_override_the_shape(void **state)
{
    (void)state;
    mari_avatar *avatar = rigged(MARI_RIG_SPRINGS_ONLY, &(mari_rig_mark){"sk?rt", false});
    assert_near(swinging_share(avatar, MARI_SAMPLE_SKIRT), 0.0f, 0.0f);
    assert_near(swinging_share(avatar, "Brass"), 0.0f, 0.0f);
    mari_avatar_destroy(avatar);
    avatar = rigged(MARI_RIG_SPRINGS_ONLY, &(mari_rig_mark){"Brass", true});
    assert_true(swinging_share(avatar, "Brass") > 0.3f);
    mari_error error;
    mari_rig_options options = {.mark_count = 1, .marks = &(mari_rig_mark){"Cape", true}};
    assert_false(mari_avatar_rig(avatar, &options, &error));
    assert_int_equal(error.code, MARI_ERROR_INVALID);
    mari_avatar_destroy(avatar);
}

/* A belly, and behind it a sheet of that half width, which slopes down from the hips. */
static int parts_behind(float half_width)
{
    const mari_vec3 positions[] = {{-0.1f, 0.8f, 0.1f},         {0.1f, 0.8f, 0.1f},
                                   {0.0f, 1.0f, 0.14f},         {-half_width, 0.95f, -0.17f},
                                   {half_width, 0.95f, -0.17f}, {0.0f, 0.85f, -0.6f}};
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5};
    mari_bone bones[6] = {MARI_BONE_HIPS};
    int8_t marks[6] = {0};
    mari_swinging w = {.at = {[MARI_BONE_CHEST] = {0.0f, 1.2f, 0.0f},
                              [MARI_BONE_LEFT_UPPER_LEG] = {0.08f, 0.9f, 0.0f},
                              [MARI_BONE_RIGHT_UPPER_LEG] = {-0.08f, 0.9f, 0.0f},
                              [MARI_BONE_LEFT_LOWER_LEG] = {0.08f, 0.5f, 0.0f}},
                       .bone_of_point = bones,
                       .marks = marks};
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    require(mari_shells_build(&w.shells, &arena, positions, 6, indices, 6) &&
            mari_swinging_find(&w, &arena));
    mari_arena_release(&arena);
    return w.part_count;
}

static void a_tail_swings_and_a_bag_does_not(void **state)
{
    (void)state;
    assert_int_equal(parts_behind(0.03f), 1);
    assert_int_equal(parts_behind(0.2f), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(hair_and_skirt_swing_and_nothing_else),
                                       cmocka_unit_test(springs_alone_move_no_vertex_and_no_bone),
                                       cmocka_unit_test(marks_override_the_shape),
                                       cmocka_unit_test(a_tail_swings_and_a_bag_does_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
