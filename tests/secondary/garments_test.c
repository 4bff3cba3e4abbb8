/* Hair and skirts against the body. Every answer here comes from rays cast at the skinned
 * triangles, and none from the probes and hulls that the solver uses. */
#include "puppet.h"

#include "anim/humanoid.h"
#include "body/parts.h"
#include "sim/spring.h"
#include <marionette/export.h>
#include <string.h>

enum { SKIRT = MARI_PART_LOOSE + 1 };

/* For each vertex of the puppet: its part, or SKIRT. */
static uint8_t kinds[1 << 16];

static int set_up(void **state)
{
    if (test_load_puppet(state) != 0) return -1;
    const mari_avatar *avatar = *state;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const uint8_t *parts = mari_avatar_vertex_parts(&arena, avatar);
    require(parts && avatar->vertex_count <= MARI_COUNT_OF(kinds));
    memcpy(kinds, parts, (size_t)avatar->vertex_count);
    mari_arena_release(&arena);
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count;
             part++) {
            if (strcmp(avatar->materials[part->material].name, MARI_SAMPLE_SKIRT) != 0) continue;
            memset(kinds + mesh->first_vertex + part->first_vertex, SKIRT,
                   (size_t)part->vertex_count);
        }
    }
    return 0;
}

/* How far along a ray its last triangle of one kind is, or 0 if it meets none. */
static float last_hit(const mari_avatar *avatar, const mari_vec3 *vertices, int kind,
                      mari_vec3 from, mari_vec3 way)
{
    float last = 0.0f;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        const mari_vec3 *at = vertices + mesh->first_vertex;
        for (const uint32_t *i = mesh->indices; i < mesh->indices + mesh->index_count; i += 3) {
            if (kinds[mesh->first_vertex + (int)i[0]] != kind) continue;
            mari_vec3 ab = mari_vec3_sub(at[i[1]], at[i[0]]),
                      ac = mari_vec3_sub(at[i[2]], at[i[0]]);
            mari_vec3 offset = mari_vec3_sub(from, at[i[0]]);
            mari_vec3 p = mari_vec3_cross(way, ac), q = mari_vec3_cross(offset, ab);
            float scale = 1.0f / mari_vec3_dot(ab, p);
            float u = mari_vec3_dot(offset, p) * scale, v = mari_vec3_dot(way, q) * scale;
            if (u >= 0.0f && v >= 0.0f && u + v <= 1.0f)
                last = mari_max(mari_vec3_dot(ac, q) * scale, last);
        }
    }
    return last;
}

static int joint_of(const mari_take *take, mari_bone bone)
{
    return take->avatar->humanoid.joints[bone];
}

static void turn(mari_take *take, int frame, mari_bone bone, mari_vec3 axis, float degrees)
{
    mari_quat *rotation = &mari_take_locals(take, frame)[joint_of(take, bone)].rotation;
    *rotation = mari_quat_mul(mari_quat_from_axis_angle(axis, degrees * MARI_RADIANS_PER_DEGREE),
                              *rotation);
}

static void simulate(mari_take *take, mari_hair_colliders colliders, float gravity)
{
    const mari_avatar *avatar = take->avatar;
    mari_constraints_apply(take->locals, avatar->skeleton, avatar->constraints,
                           avatar->constraint_count, take->frame_count);
    mari_hair_options options = mari_hair_defaults();
    options.colliders = colliders;
    options.gravity = gravity;
    mari_error error;
    assert_done(test_try_hair(take, &options, &error), error);
}

/* A puppet whose springs have no colliders, and whose skirt hangs from the hips alone. */
static mari_avatar *careless_puppet(void)
{
    mari_avatar *avatar = mari_sample_avatar(NULL);
    require(avatar);
    for (int c = 0; c < avatar->springs.chain_count; c++)
        ((mari_spring_chain *)avatar->springs.chains)[c].collider_count = 0;
    avatar->constraint_count = 0;
    return avatar;
}

/* The least by which the skirt is outside the front of the left thigh; below 0 where skin shows. */
static float cover_of_thigh(const mari_take *take, int frame)
{
    const mari_vec3 *vertices = test_vertices_at(take, frame);
    const mari_mat34 *model = test_model_at(take, frame);
    mari_mat34 thigh = model[joint_of(take, MARI_BONE_LEFT_UPPER_LEG)];
    mari_vec3 knee = mari_mat34_translation(model[joint_of(take, MARI_BONE_LEFT_LOWER_LEG)]);
    float least = INFINITY;
    for (int i = 0; i < 9; i++) {
        int along = i / 3, round = i % 3 - 1;
        mari_vec3 from =
            mari_vec3_lerp(mari_mat34_translation(thigh), knee, 0.35f + 0.075f * (float)along);
        mari_vec3 way = mari_mat34_vector(
            thigh, mari_vec3_normalize((mari_vec3){0.5f * (float)round, 0.0f, 1.0f}, MARI_AXIS_Z));
        float skin = last_hit(take->avatar, vertices, MARI_BONE_LEFT_UPPER_LEG, from, way);
        least = mari_min(last_hit(take->avatar, vertices, SKIRT, from, way) - skin, least);
    }
    return least;
}

/* She sits down, leaning forward, in `frames` frames, and stays so for ten more. */
static mari_take *sit_down(const mari_avatar *avatar, int frames)
{
    mari_take *take = test_stand_still(avatar, frames + 10);
    for (int frame = 0; frame < take->frame_count; frame++) {
        float share = mari_smoothstep(0.0f, (float)frames, (float)frame);
        turn(take, frame, MARI_BONE_HIPS, MARI_AXIS_X, 15.0f * share);
        for (int side = 0; side < 2; side++) {
            turn(take, frame, mari_leg_bones(side).upper, MARI_AXIS_X, -100.0f * share);
            turn(take, frame, mari_leg_bones(side).lower, MARI_AXIS_X, 85.0f * share);
        }
    }
    return take;
}

static void a_skirt_lies_on_the_thighs_however_fast_she_sits(void **state)
{
    (void)state;
    mari_avatar *avatar = careless_puppet();
    mari_take *bare = sit_down(avatar, 15);
    simulate(bare, MARI_HAIR_COLLIDERS_OWN, 0.0f);
    require(cover_of_thigh(bare, bare->frame_count - 1) < -0.01f);
    mari_take_destroy(bare);
    for (int frames = 3; frames <= 15; frames += 12) {
        mari_take *take = sit_down(avatar, frames);
        simulate(take, MARI_HAIR_COLLIDERS_AUTO, 0.0f);
        for (int frame = 0; frame < take->frame_count; frame++)
            assert_at_most(-cover_of_thigh(take, frame), 0.0);
        assert_at_most(cover_of_thigh(take, take->frame_count - 1), 0.035);
        mari_take_destroy(take);
    }
    mari_avatar_destroy(avatar);
}

/* The hem's height behind the hips, less theirs. */
static float back_hem(const mari_take *take)
{
    const mari_vec3 *vertices = test_vertices_at(take, 0);
    mari_vec3 hips = mari_mat34_translation(test_model_at(take, 0)[joint_of(take, MARI_BONE_HIPS)]);
    float lowest = INFINITY;
    for (int v = 0; v < take->avatar->vertex_count; v++) {
        if (kinds[v] == SKIRT && vertices[v].z < hips.z - 0.1f &&
            fabsf(vertices[v].x - hips.x) < 0.03f) {
            lowest = mari_min(vertices[v].y - hips.y, lowest);
        }
    }
    return lowest;
}

static void a_skirt_stays_down_behind_a_bow(void **state)
{
    float hems[2];
    for (int fitted = 0; fitted < 2; fitted++) {
        mari_take *take = test_stand_still(*state, 1);
        turn(take, 0, MARI_BONE_HIPS, MARI_AXIS_X, 50.0f);
        for (int side = 0; side < 2; side++)
            turn(take, 0, mari_leg_bones(side).upper, MARI_AXIS_X, -50.0f);
        simulate(take, fitted ? MARI_HAIR_COLLIDERS_AUTO : MARI_HAIR_COLLIDERS_OWN, 0.0f);
        hems[fitted] = back_hem(take);
        mari_take_destroy(take);
    }
    assert_at_most(hems[1], hems[0] - 0.05f);
}

/* How far a hand is inside the skirt, straight out from between the hips. */
static float hand_in_skirt(const mari_take *take)
{
    float deepest = 0.0f;
    for (int frame = 0; frame < take->frame_count; frame += 3) {
        const mari_vec3 *vertices = test_vertices_at(take, frame);
        mari_vec3 hips =
            mari_mat34_translation(test_model_at(take, frame)[joint_of(take, MARI_BONE_HIPS)]);
        for (int v = 0; v < take->avatar->vertex_count; v += 7) {
            if (kinds[v] >= MARI_PART_LOOSE || mari_bone_region_of(kinds[v]) != MARI_REGION_FINGERS)
                continue;
            mari_vec3 way = mari_vec3_normalize(
                mari_vec3_reject(mari_vec3_sub(vertices[v], hips), MARI_AXIS_Y), MARI_AXIS_X);
            deepest = mari_max(last_hit(take->avatar, vertices, SKIRT, vertices[v], way), deepest);
        }
    }
    return deepest;
}

static void hands_stay_outside_the_skirt_and_the_report_says_so(void **state)
{
    mari_motion *walk = mari_sample_motion(MARI_SAMPLE_WALK, NULL);
    require(walk);
    for (int raw = 0; raw < 2; raw++) {
        mari_retarget_options options = mari_retarget_defaults();
        options.fit.arm_spread = -20.0f * MARI_RADIANS_PER_DEGREE;
        options.raw = raw;
        mari_retarget_report report;
        mari_error error;
        mari_take *take = mari_retarget(&report, *state, walk, 0, &options, &error);
        assert_done(take, error);
        float seen = hand_in_skirt(take);
        float told = mari_retarget_fault(&report, MARI_FAULT_HAND_IN_CLOTH).after.worst;
        if (raw) {
            assert_at_most(0.03, seen);
            assert_at_most(0.5f * seen, told);
        } else {
            assert_at_most(seen, 0.012); /* the depth of a pleat */
            assert_at_most(told, 0.005);
        }
        mari_take_destroy(take);
    }
    mari_motion_destroy(walk);
}

/* How much deeper in the head any hair is than at rest. Its upper half is left out, where the bows
 * stand over the hair. */
static float hair_in_head(const mari_take *take)
{
    static float rest_depths[1 << 16];
    static bool is_free[1 << 16];
    const mari_avatar *avatar = take->avatar;
    mari_take *rest = test_stand_still(avatar, 1);
    float deepest = 0.0f;
    for (int posed = 0; posed < 2; posed++) {
        const mari_vec3 *vertices = test_vertices_at(posed ? take : rest, 0);
        mari_vec3 middle =
            mari_mat34_point(test_model_at(posed ? take : rest, 0)[joint_of(take, MARI_BONE_HEAD)],
                             (mari_vec3){0.0f, 0.12f, 0.0f});
        for (int v = 0; v < avatar->vertex_count; v += 5) {
            if (!posed) is_free[v] = kinds[v] == MARI_PART_LOOSE && vertices[v].y < middle.y;
            if (!is_free[v]) continue;
            mari_vec3 way = mari_vec3_normalize(mari_vec3_sub(vertices[v], middle), MARI_AXIS_Y);
            float depth = last_hit(avatar, vertices, MARI_BONE_HEAD, vertices[v], way);
            if (posed) deepest = mari_max(depth - rest_depths[v], deepest);
            rest_depths[v] = depth;
        }
    }
    mari_take_destroy(rest);
    return deepest;
}

static void heavy_hair_lies_on_a_tilted_head_and_not_in_it(void **state)
{
    (void)state;
    mari_avatar *avatar = careless_puppet();
    for (int fitted = 0; fitted < 2; fitted++) {
        mari_take *take = test_stand_still(avatar, 1);
        turn(take, 0, MARI_BONE_SPINE, MARI_AXIS_Z, 70.0f);
        simulate(take, fitted ? MARI_HAIR_COLLIDERS_AUTO : MARI_HAIR_COLLIDERS_OWN, 3.0f);
        if (fitted) assert_at_most(hair_in_head(take), 0.015);
        if (!fitted) assert_at_most(0.04, hair_in_head(take));
        mari_take_destroy(take);
    }
    mari_avatar_destroy(avatar);
}

/* The root mean square of a chain's tip about its mean place, as the head sees it. */
static float swing_of(const mari_take *take, const mari_spring_chain *chain)
{
    const mari_spring_bone *last = &chain->bones[chain->bone_count - 1];
    mari_vec3 mean = MARI_VEC3_ZERO;
    float mean_sq = 0.0f, share = 1.0f / (float)take->frame_count;
    for (int frame = 0; frame < take->frame_count; frame++) {
        const mari_mat34 *model = test_model_at(take, frame);
        mari_vec3 tip = mari_mat34_point(model[last->joint],
                                         mari_spring_bone_tail(last, take->avatar->skeleton));
        tip = mari_mat34_point(mari_mat34_inverse(model[joint_of(take, MARI_BONE_HEAD)]), tip);
        mean = mari_vec3_add_scaled(mean, tip, share);
        mean_sq += share * mari_vec3_dot(tip, tip);
    }
    return sqrtf(mean_sq - mari_vec3_dot(mean, mean));
}

/* With its own colliders alone, hair takes VRM's step, which tests/sim/three_vrm_test.mjs checks.
 */
static void hair_that_meets_nothing_swings_as_far_as_in_a_vrm_player(void **state)
{
    const mari_avatar *avatar = *state;
    for (mari_sample_clip clip = MARI_SAMPLE_WALK; clip <= MARI_SAMPLE_RUN; clip++) {
        mari_retarget_options options = mari_retarget_defaults();
        mari_take *fitted = test_play_clip(avatar, clip, &options);
        options.hair.colliders = MARI_HAIR_COLLIDERS_OWN;
        mari_take *plain = test_play_clip(avatar, clip, &options);
        int count = 0;
        for (const mari_spring_chain *chain = avatar->springs.chains;
             chain < avatar->springs.chains + avatar->springs.chain_count; chain++) {
            if (strcmp(chain->name, "tail") != 0 && strcmp(chain->name, "cowlick") != 0) continue;
            float expected = swing_of(plain, chain);
            assert_at_most(0.002, expected);
            assert_near(swing_of(fitted, chain), expected, 0.1f * expected);
            count++;
        }
        assert_int_equal(count, 3);
        mari_take_destroy(fitted);
        mari_take_destroy(plain);
    }
}

static void cloth_that_rests_on_a_thigh_does_not_shiver(void **state)
{
    mari_take *take = sit_down(*state, 1);
    for (int frame = 0; frame < 2; frame++) {
        memcpy(mari_take_locals(take, frame), mari_take_locals(take, 2),
               (size_t)take->avatar->skeleton->joint_count * sizeof(mari_transform));
    }
    simulate(take, MARI_HAIR_COLLIDERS_AUTO, 0.0f);
    for (int frame = 1; frame < take->frame_count; frame++) {
        for (int joint = 0; joint < take->avatar->skeleton->joint_count; joint++) {
            assert_quat_near(mari_take_locals(take, frame)[joint].rotation,
                             mari_take_locals(take, frame - 1)[joint].rotation, 0.005);
        }
    }
    mari_take_destroy(take);
}

/* Unity's mapping gives the eyes to locks of hair in some files. */
static void a_lock_that_is_mapped_as_an_eye_still_swings(void **state)
{
    (void)state;
    mari_avatar *avatar = careless_puppet();
    int lock = avatar->springs.chains[0].bones[0].joint;
    avatar->humanoid.joints[MARI_BONE_LEFT_EYE] = lock;
    mari_take *take = test_stand_still(avatar, 1);
    simulate(take, MARI_HAIR_COLLIDERS_AUTO, 3.0f);
    assert_at_most(0.2, mari_quat_angle_between(take->locals[lock].rotation,
                                                avatar->skeleton->rest[lock].rotation));
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
}

/* The crown of her head is weighted to the hips. */
static void a_stray_piece_on_the_hips_is_no_part_of_their_hull(void **state)
{
    (void)state;
    mari_avatar *avatar = careless_puppet();
    int hips = avatar->humanoid.joints[MARI_BONE_HIPS], moved = 0;
    for (mari_mesh *mesh = avatar->meshes; !moved && mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int v = 0; v < mesh->vertex_count; v++) {
            if (kinds[mesh->first_vertex + v] != MARI_BONE_HEAD || mesh->positions[v].y < 1.15f)
                continue;
            for (int bind = 0; bind < avatar->bind_count; bind++) {
                if (avatar->binds[bind].joint == hips)
                    mesh->binds[v * mesh->influence_count] = (uint16_t)bind;
            }
            moved++;
        }
    }
    require(moved > 0);
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_garments garments;
    mari_error error;
    assert_done(mari_garments_build(&garments, avatar, &arena, &error), error);
    assert_int_equal(garments.hulls.of[0].bone, MARI_BONE_HIPS);
    assert_at_most(garments.hulls.of[0].length + garments.hulls.of[0].reach, 0.3);
    mari_arena_release(&arena);
    mari_avatar_destroy(avatar);
}

static void live_springs_keep_a_raised_thigh_covered(void **state)
{
    (void)state;
    mari_avatar *avatar = careless_puppet();
    mari_take *take = test_raise_thigh(avatar);
    mari_hair_options options = mari_hair_defaults();
    mari_error error;
    assert_done(mari_take_simulate_hair(take, NULL, &options, NULL, &error), error);
    assert_at_most(0.03, test_skirt_to_thighs(take));
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
}

static void an_exported_vrm_keeps_the_fitted_colliders_only_when_asked(void **state)
{
    (void)state;
    mari_avatar *avatar = careless_puppet();
    float gaps[2];
    for (int fitted = 0; fitted < 2; fitted++) {
        mari_export_options options = mari_export_defaults();
        options.fitted_colliders = fitted;
        mari_error error;
        const char *path = test_scratch_path("fitted.vrm");
        assert_done(mari_export(path, avatar, NULL, 0, &options, &error), error);
        mari_avatar *loaded = mari_avatar_load(path, NULL, &error);
        assert_done(loaded, error);
        assert_int_equal(loaded->springs.collider_count > avatar->springs.collider_count, fitted);
        mari_take *take = test_raise_thigh(loaded);
        simulate(take, MARI_HAIR_COLLIDERS_OWN, 0.0f);
        gaps[fitted] = test_skirt_to_thighs(take);
        mari_take_destroy(take);
        mari_avatar_destroy(loaded);
    }
    assert_at_most(gaps[0], 0.01);
    assert_at_most(0.025, gaps[1]);
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skirt_lies_on_the_thighs_however_fast_she_sits),
        cmocka_unit_test(a_skirt_stays_down_behind_a_bow),
        cmocka_unit_test(hands_stay_outside_the_skirt_and_the_report_says_so),
        cmocka_unit_test(heavy_hair_lies_on_a_tilted_head_and_not_in_it),
        cmocka_unit_test(hair_that_meets_nothing_swings_as_far_as_in_a_vrm_player),
        cmocka_unit_test(cloth_that_rests_on_a_thigh_does_not_shiver),
        cmocka_unit_test(a_lock_that_is_mapped_as_an_eye_still_swings),
        cmocka_unit_test(a_stray_piece_on_the_hips_is_no_part_of_their_hull),
        cmocka_unit_test(live_springs_keep_a_raised_thigh_covered),
        cmocka_unit_test(an_exported_vrm_keeps_the_fitted_colliders_only_when_asked),
    };
    return cmocka_run_group_tests(tests, set_up, test_free_puppet);
}
