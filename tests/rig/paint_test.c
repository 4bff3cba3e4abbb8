#include "harness/harness.h"
#include "math/geometry.h"
#include "rig/paint.h"
#include <marionette/sample.h>

typedef struct easel {
    mari_arena arena;
    mari_avatar *avatar;
    mari_painter painter;
} easel;

static void begin(easel *e)
{
    mari_buffer file = {0};
    assert_true(mari_sample_avatar_to_bytes(&file, NULL));
    e->arena = mari_arena_begin(NULL, SIZE_MAX);
    e->avatar = mari_avatar_from_bytes((mari_bytes){file.data, file.size}, NULL, NULL);
    mari_buffer_release(&file);
    assert_non_null(e->avatar);
    assert_true(mari_painter_begin(&e->painter, e->avatar, &e->arena, NULL));
}

static void end(easel *e)
{
    mari_avatar_destroy(e->avatar);
    mari_arena_release(&e->arena);
}

/* One joint's weight at each vertex. Checks all that a mesh promises of its weights. */
static float *shares_of(easel *e, const char *bone)
{
    const mari_avatar *avatar = e->avatar;
    int joint = mari_paint_find_joint(avatar, bone);
    float *shares = MARI_NEW(&e->arena, float, avatar->vertex_count);
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int v = 0; v < mesh->vertex_count; v++) {
            const float *weights = mesh->weights + (size_t)v * (size_t)mesh->influence_count;
            const uint16_t *binds = mesh->binds + (size_t)v * (size_t)mesh->influence_count;
            float sum = 0.0f;
            for (int k = 0; k < mesh->influence_count; k++) {
                assert_true(binds[k] < avatar->bind_count && weights[k] >= 0.0f);
                assert_true(k == 0 || weights[k] <= weights[k - 1]);
                for (int i = 0; weights[k] > 0.0f && i < k; i++) assert_true(binds[i] != binds[k]);
                sum += weights[k];
                if (avatar->binds[binds[k]].joint == joint)
                    shares[mesh->first_vertex + v] += weights[k];
            }
            assert_at_most(fabsf(sum - 1.0f), 1e-5);
        }
    }
    return shares;
}

static int vertex_near(const easel *e, mari_vec3 place)
{
    int nearest = 0;
    for (int v = 0; v < e->avatar->vertex_count; v++) {
        if (mari_vec3_distance(e->painter.places[v], place) <
            mari_vec3_distance(e->painter.places[nearest], place))
            nearest = v;
    }
    return nearest;
}

static int vertex_at(const easel *e, const char *bone)
{
    int joint = mari_paint_find_joint(e->avatar, bone);
    return vertex_near(e, mari_mat34_translation(e->avatar->skeleton->rest_model[joint]));
}

static void dab(easel *e, mari_brush brush, const char *bone, int vertex)
{
    assert_true(mari_painter_dab(&e->painter, &brush, mari_paint_find_joint(e->avatar, bone),
                                 e->painter.places[vertex], NULL));
}

static void a_dab_goes_its_share_of_the_way_on_both_sides(void **state)
{
    (void)state;
    easel e;
    begin(&e);
    int knee = vertex_at(&e, "leftLowerLeg");
    mari_vec3 at = e.painter.places[knee];
    const float *before = shares_of(&e, "leftHand");
    mari_brush brush = {MARI_BRUSH_ADD, 0.03f, 0.5f, true};
    dab(&e, brush, "leftHand", knee);
    dab(&e, brush, "leftHand", knee);
    const float *after = shares_of(&e, "leftHand");
    assert_at_most(fabsf(after[knee] - 0.75f), 1e-6);
    int other_knee = vertex_near(&e, (mari_vec3){-at.x, at.y, at.z});
    assert_at_most(fabsf(shares_of(&e, "rightHand")[other_knee] - 0.75f), 1e-3);
    for (int v = 0; v < e.avatar->vertex_count; v++)
        assert_true(mari_vec3_distance(e.painter.places[v], at) < brush.radius ||
                    after[v] == before[v]);

    dab(&e, (mari_brush){MARI_BRUSH_SMOOTH, 0.2f, 1.0f, false}, "leftHand", knee);
    float smoothed = shares_of(&e, "leftHand")[knee];
    assert_true(smoothed > 0.0f && smoothed < 0.5f);
    end(&e);
}

static void a_vertex_that_loses_its_only_bone_gets_another(void **state)
{
    (void)state;
    easel e;
    begin(&e);
    int knee = vertex_at(&e, "leftLowerLeg");
    dab(&e, (mari_brush){MARI_BRUSH_ADD, 0.001f, 1.0f, false}, "leftFoot", knee);
    assert_true(shares_of(&e, "leftFoot")[knee] == 1.0f);
    dab(&e, (mari_brush){MARI_BRUSH_REMOVE, 0.001f, 1.0f, false}, "leftFoot", knee);
    assert_true(shares_of(&e, "leftLowerLeg")[knee] == 1.0f);
    end(&e);
}

/* There are more of them than a vertex holds, and some that the skin may not list. */
static void painting_every_joint_leaves_the_rest_pose_alone(void **state)
{
    (void)state;
    easel e;
    begin(&e);
    const mari_vec3 *before = mari_avatar_rest_positions(&e.arena, e.avatar);
    mari_vec3 at = e.painter.places[vertex_at(&e, "spine")];
    mari_brush brush = {MARI_BRUSH_ADD, 0.3f, 0.4f, true};
    for (int joint = 0; joint < e.avatar->skeleton->joint_count; joint++) {
        brush.mode = (mari_brush_mode)(joint % 4 % MARI_BRUSH_MODE_COUNT);
        assert_true(mari_painter_dab(&e.painter, &brush, joint, at, NULL));
    }
    shares_of(&e, "hips");
    const mari_vec3 *after = mari_avatar_rest_positions(&e.arena, e.avatar);
    for (int v = 0; v < e.avatar->vertex_count; v++)
        assert_at_most(mari_vec3_distance(before[v], after[v]), 1e-5);
    end(&e);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dab_goes_its_share_of_the_way_on_both_sides),
        cmocka_unit_test(a_vertex_that_loses_its_only_bone_gets_another),
        cmocka_unit_test(painting_every_joint_leaves_the_rest_pose_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
