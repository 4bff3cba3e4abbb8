#include "anim/humanoid.h"
#include "anim/skeleton.h"
#include "harness/harness.h"
#include <marionette/character.h>
#include <string.h>

enum { HIPS, THIGH, SHIN, FOOT, TOES, joint_count = 9, vertex_count = 6 };

/* The left shoe is a wedge from Z = -0.1 to 0.25, with its bottom at Y = -0.01. The joints alone
 * suggest a sole from -0.045 to 0.145. Its heel follows the shin. The right foot has no skin. */
static const mari_vec3 positions[vertex_count] = {
    {0.1f, -0.01f, -0.1f}, {0.1f, 0.1f, -0.05f}, {0.1f, 0.0f, 0.1f},
    {0.1f, 0.02f, 0.25f},  {0.1f, 0.2f, -0.4f}, /* a trouser leg that the foot barely moves */
    {0.0f, 0.5f, 0.6f}};

typedef struct figure {
    mari_skeleton *skeleton;
    mari_humanoid humanoid;
    mari_skin *skin;
} figure;

static figure make_figure(uint16_t tip_joint)
{
    static const int parents[joint_count] = {MARI_NONE, 0, 1, 2, 3, 0, 5, 6, 7};
    static const mari_vec3 offsets[] = {
        {0, 0.9f, 0}, {0.1f, 0, 0}, {0, -0.41f, 0}, {0, -0.41f, 0}, {0, -0.06f, 0.1f}};
    figure f = {.humanoid = mari_humanoid_empty()};
    mari_transform rest[joint_count];
    for (int i = 0; i < joint_count; i++) {
        int side = i > TOES, part = i - side * TOES;
        rest[i] = mari_transform_identity();
        rest[i].translation = offsets[part];
        if (side) rest[i].translation.x *= -1.0f;
        mari_bone bone = (mari_bone)(MARI_BONE_LEFT_UPPER_LEG + part - THIGH);
        f.humanoid.joints[i ? mari_bone_on_side(bone, side) : MARI_BONE_HIPS] = i;
    }
    f.skeleton =
        mari_skeleton_create(&(mari_skeleton_desc){joint_count, parents, rest, NULL}, NULL, NULL);
    require(f.skeleton);

    const int joints[] = {HIPS, THIGH, SHIN, FOOT, TOES};
    mari_mat34 joint_from_mesh[MARI_COUNT_OF(joints)];
    for (int i = 0; i < MARI_COUNT_OF(joints); i++)
        joint_from_mesh[i] = mari_mat34_inverse(f.skeleton->rest_model[i]);
    const uint16_t binds[vertex_count][2] = {{SHIN},      {FOOT, SHIN}, {FOOT, TOES},
                                             {tip_joint}, {FOOT, SHIN}, {HIPS}};
    const float weights[vertex_count][2] = {{1}, {0.6f, 0.4f}, {0.5f, 0.5f},
                                            {1}, {0.2f, 0.8f}, {1}};
    mari_skin_desc desc = {vertex_count,
                           positions,
                           .influence_count = 2,
                           .binds = binds[0],
                           .weights = weights[0],
                           .bind_count = MARI_COUNT_OF(joints),
                           .bind_joints = joints,
                           .joint_from_mesh = joint_from_mesh,
                           .joint_count = joint_count};
    f.skin = mari_skin_create(&desc, NULL, NULL);
    require(f.skin);
    return f;
}

static void release(figure *f)
{
    mari_skin_destroy(f->skin);
    mari_skeleton_destroy(f->skeleton);
}

static void a_sole_spans_its_shoe_and_bends_only_if_that_does(void **state)
{
    (void)state;
    for (int tip = FOOT; tip <= TOES; tip++) {
        figure f = make_figure((uint16_t)tip);
        const mari_mat34 *rest = f.skeleton->rest_model;
        mari_ik_feet guessed = mari_ik_feet_defaults(f.skeleton, &f.humanoid), feet = guessed;
        assert_vec3_near(mari_mat34_point(rest[TOES], guessed.legs[0].toe),
                         ((mari_vec3){0.1f, 0.0f, 0.145f}), 1e-5f);
        mari_ik_feet_fit_soles(&feet, f.skeleton, f.skin);
        assert_int_equal(feet.legs[0].toes, tip == TOES ? TOES : 0);
        assert_vec3_near(mari_mat34_point(rest[FOOT], feet.legs[0].heel),
                         ((mari_vec3){0.1f, -0.01f, -0.1f}), 1e-5f);
        assert_vec3_near(mari_mat34_point(rest[tip], feet.legs[0].toe),
                         ((mari_vec3){0.1f, -0.01f, 0.25f}), 1e-5f);
        assert_int_equal(feet.legs[1].toes, guessed.legs[1].toes);
        assert_vec3_near(feet.legs[1].toe, guessed.legs[1].toe, 0.0f);
        release(&f);
    }
}

/* Only the last 2 cm of the left shoe are over it. */
static bool cast_at_step(void *context, mari_vec3 from, float distance, mari_ground_hit *hit)
{
    (void)context, (void)distance;
    *hit = (mari_ground_hit){from.z > 0.23f ? 0.15f : 0.0f, MARI_AXIS_Y};
    return true;
}

/* Stands on the ball of the left foot, with its toes flat. */
static void raise_heel(mari_transform *local, mari_mat34 *model, const figure *f, float angle)
{
    memcpy(local, f->skeleton->rest, joint_count * sizeof *local);
    local[FOOT].rotation = mari_quat_from_axis_angle(MARI_AXIS_X, angle);
    local[TOES].rotation = mari_quat_inverse(local[FOOT].rotation);
    mari_skeleton_to_model(model, f->skeleton, local);
    mari_vec3 back = mari_vec3_sub(mari_mat34_translation(f->skeleton->rest_model[TOES]),
                                   mari_mat34_translation(model[TOES]));
    local[HIPS].translation = mari_vec3_add(local[HIPS].translation, back);
    mari_skeleton_to_model(model, f->skeleton, local);
}

static void bent_toes_stay_on_the_edge_of_a_step(void **state)
{
    (void)state;
    figure f = make_figure(TOES);
    mari_ik_feet feet = mari_ik_feet_defaults(f.skeleton, &f.humanoid);
    mari_ik_feet_fit_soles(&feet, f.skeleton, f.skin);
    for (int degrees = 0; degrees <= 60; degrees += 20) {
        mari_transform local[joint_count];
        mari_mat34 model[joint_count];
        raise_heel(local, model, &f, (float)degrees * MARI_RADIANS_PER_DEGREE);
        mari_ik_place_feet(local, &(mari_ik_feet_state){0}, model, &feet,
                           &(mari_ik_feet_frame){.ground.cast = cast_at_step, .weight = 1.0f});
        mari_skeleton_to_model(model, f.skeleton, local);
        assert_vec3_near(mari_mat34_translation(model[TOES]), ((mari_vec3){0.1f, 0.17f, 0.1f}),
                         1e-4f);
    }
    release(&f);
}

static void a_crowd_takes_its_soles_from_its_skin(void **state)
{
    (void)state;
    figure f = make_figure(TOES);
    mari_crowd_options options = mari_crowd_defaults();
    options.ground.cast = cast_at_step;
    for (int has_skin = 0; has_skin < 2; has_skin++) {
        mari_character_desc desc = {f.skeleton, &f.humanoid, .skin = has_skin ? f.skin : NULL};
        mari_crowd *crowd = mari_crowd_create(&desc, 1, &options, NULL);
        require(crowd);
        mari_crowd_update(crowd, 0.0f);
        assert_near(mari_crowd_characters(crowd)->model[FOOT].m[1][3], has_skin ? 0.23 : 0.08,
                    1e-4);
        mari_crowd_destroy(crowd);
    }
    release(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sole_spans_its_shoe_and_bends_only_if_that_does),
        cmocka_unit_test(bent_toes_stay_on_the_edge_of_a_step),
        cmocka_unit_test(a_crowd_takes_its_soles_from_its_skin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
