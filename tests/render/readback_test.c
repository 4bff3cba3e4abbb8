/* Vertices read back from the GPU, on OpenGL and on OpenGL ES, against the CPU's. */
#include "asset/bake_decode.h"
#include "base/number.h"
#include "body/deformer.h"
#include "capture.h"
#include "math/statistics.h"
#include "stage.h"
#include <marionette/retarget.h>
#include <stdlib.h>

static const mari_gl_api apis[] = {MARI_GL_DESKTOP, MARI_GL_ES};
static const float rounding = 1e-5f; /* metres, between two orders of the same arithmetic */

static const int normal_stride = 13; /* every position is compared, but not every normal */

typedef struct vertices {
    mari_vec3 *positions, *normals; /* in the bake's order */
} vertices;

typedef struct errors {
    float position, mean_normal, high_normal; /* the last is the 95th percentile */
} errors;

static vertices new_vertices(mari_arena *arena, int count)
{
    vertices made = {MARI_NEW(arena, mari_vec3, count), MARI_NEW(arena, mari_vec3, count)};
    require(made.positions && made.normals);
    return made;
}

static vertices skin_on_cpu(mari_arena *arena, const mari_bake *bake, const mari_take *take,
                            int frame)
{
    mari_error error;
    vertices skinned = new_vertices(arena, take->avatar->vertex_count);
    vertices ordered = new_vertices(arena, bake->mesh.vertex_count);
    mari_deformer *deformer = mari_deformer_create(take->avatar, bake->dual_quaternion, 1, &error);
    assert_done(deformer, error);
    mari_deformer_run(skinned.positions, skinned.normals, deformer, 0, take, frame);
    mari_deformer_destroy(deformer);
    mari_transform root = mari_take_root(take, frame);
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        uint32_t source = bake->vertex_sources[i];
        ordered.positions[i] = mari_transform_point(root, skinned.positions[source]);
        ordered.normals[i] = mari_quat_rotate(root.rotation, skinned.normals[source]);
    }
    return ordered;
}

static errors compare(test_stage *stage, mari_render_model *model, float time, vertices expected)
{
    int count;
    test_corner *corners = test_capture(&count, stage, model, time);
    int angle_count = (count + normal_stride - 1) / normal_stride;
    float *angles = calloc((size_t)angle_count, sizeof *angles);
    require(angles);
    errors found = {0};
    for (int i = 0; i < count; i++) {
        uint32_t vertex = mari_bake_index(&model->bake->mesh, i);
        float away = mari_vec3_distance(corners[i].position, expected.positions[vertex]);
        require(isfinite(away));
        found.position = mari_max(found.position, away);
        if (i % normal_stride != 0) continue;
        angles[i / normal_stride] = mari_vec3_angle(corners[i].normal, expected.normals[vertex]);
        found.mean_normal += angles[i / normal_stride] / (float)angle_count;
    }
    found.high_normal = mari_percentile(angles, angle_count, 0.95f);
    free(angles);
    free(corners);
    return found;
}

/* The frames are a span's start, its middle and the one before its end. */
static errors check_frames(const mari_bake *bake, const mari_take *take, mari_gl_api api)
{
    const int frames[] = {0, 2, take->frame_count - 2};
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    test_stage stage = test_stage_open(api);
    mari_instance instance = mari_instance_defaults();
    mari_render_model *model = test_model(bake, &instance, 1);
    errors worst = {0};
    for (int i = 0; i < MARI_COUNT_OF(frames); i++) {
        errors found = compare(&stage, model, (float)frames[i] / take->frame_rate,
                               skin_on_cpu(&arena, bake, take, frames[i]));
        worst = (errors){mari_max(worst.position, found.position),
                         mari_max(worst.mean_normal, found.mean_normal),
                         mari_max(worst.high_normal, found.high_normal)};
    }
    print_message(
        "%-8s %-7s on %s: %s mm (stated: %s); normals %s deg, 95%% within %s\n",
        mari_bake_mode_names[bake->mode], api == MARI_GL_ES ? "GLES" : "OpenGL",
        mari_headless_device(stage.headless), mari_number_fixed(worst.position * 1e3, 4).text,
        bake->position_error < 0 ? "none" : mari_number_fixed(bake->position_error * 1e3, 4).text,
        mari_number_fixed(worst.mean_normal / MARI_RADIANS_PER_DEGREE, 2).text,
        mari_number_fixed(worst.high_normal / MARI_RADIANS_PER_DEGREE, 2).text);
    mari_render_model_destroy(model);
    test_stage_close(&stage);
    mari_arena_release(&arena);
    return worst;
}

static void check_bake(mari_bake *bake, const mari_take *take)
{
    float limit = bake->position_error < 0 ? 0.0005f : bake->position_error;
    assert_at_most(limit, 0.0005f);
    for (int i = 0; i < MARI_COUNT_OF(apis); i++) {
        errors worst = check_frames(bake, take, apis[i]);
        assert_at_most(worst.position, limit);
        assert_at_most(worst.mean_normal, 2 * MARI_RADIANS_PER_DEGREE);
        assert_at_most(worst.high_normal, 5 * MARI_RADIANS_PER_DEGREE);
    }
    mari_bake_destroy(bake);
}

static void check_every_mode(mari_avatar *avatar, mari_take *take)
{
    avatar->texture_count = 0; /* decoding them would be most of the test's time */
    for (int i = 0; i < avatar->material_count * MARI_SLOT_COUNT; i++)
        avatar->materials[i / MARI_SLOT_COUNT].slots[i % MARI_SLOT_COUNT].texture = MARI_NONE;
    const mari_take *takes[] = {take};
    for (mari_bake_mode mode = MARI_BAKE_BONES; mode <= MARI_BAKE_GEOMETRY; mode++)
        check_bake(test_quick_bake(avatar, takes, 1, mode), take);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
}

static void check_walking(const char *name, mari_root_motion root_motion)
{
    static const mari_expression_weight blink = {"blink", 0.7f};
    mari_error error;
    mari_avatar *avatar = test_load_avatar(test_corpus_path(name));
    mari_motion *motion = test_load_motion(test_corpus_path("mixamo/walk.fbx"));
    mari_retarget_options options = mari_retarget_defaults();
    options.root_motion = root_motion;
    options.face.expressions = &blink;
    options.face.expression_count = 1;
    mari_take *take = mari_retarget(NULL, avatar, motion, 0, &options, &error);
    assert_done(take, error);
    mari_motion_destroy(motion);
    check_every_mode(avatar, take);
}

static void vroid_walks_on_the_spot_as_on_the_cpu(void **state)
{
    (void)state;
    check_walking("avatars/vroid_mesh.vrm", MARI_ROOT_MOTION_IN_PLACE);
}

static void godette_walks_away_as_on_the_cpu(void **state)
{
    (void)state;
    check_walking("avatars/godette.vrm", MARI_ROOT_MOTION_EXTRACT);
}

static void a_huge_mesh_moves_as_on_the_cpu(void **state)
{
    (void)state;
    mari_avatar *avatar = test_generate_avatar(TEST_HUGE_TENTACLES);
    require(avatar->vertex_count > 100000 && avatar->bind_count > 300);
    check_every_mode(avatar, test_generate_take(avatar, "wave", 43, 1)); /* two pages of `vat` */
}

typedef struct fixture {
    mari_arena arena;
    mari_avatar *avatar;
    mari_take *takes[2];
} fixture;

static int make_fixture(void **state)
{
    static fixture f;
    f = (fixture){mari_arena_begin(NULL, SIZE_MAX),
                  .avatar = test_generate_avatar(TEST_SMALL_TENTACLES)};
    f.takes[0] = test_generate_take(f.avatar, "gentle", 31, 0.5f);
    f.takes[1] = test_generate_take(f.avatar, "wild", 19, 1.5f);
    *state = &f;
    return 0;
}

static int free_fixture(void **state)
{
    fixture *f = *state;
    for (int i = 0; i < 2; i++) mari_take_destroy(f->takes[i]);
    mari_avatar_destroy(f->avatar);
    mari_arena_release(&f->arena);
    return 0;
}

static void dual_quaternions_skin_as_on_the_cpu(void **state)
{
    fixture *f = *state;
    mari_bake_options options = mari_bake_defaults();
    options.dual_quaternion = true;
    check_bake(test_bake(f->takes[0], &options), f->takes[0]);
}

static void check_instance(const mari_bake *bake, const mari_instance *instance, float time,
                           vertices expected)
{
    mari_transform place = {instance->position,
                            instance->rotation,
                            {instance->scale, instance->scale, instance->scale}};
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        expected.positions[i] = mari_transform_point(place, expected.positions[i]);
        expected.normals[i] = mari_quat_rotate(place.rotation, expected.normals[i]);
    }
    for (int i = 0; i < MARI_COUNT_OF(apis); i++) {
        test_stage stage = test_stage_open(apis[i]);
        mari_render_model *model = test_model(bake, instance, 1);
        for (int posed = bake->mode == MARI_BAKE_BONES; posed >= 0; posed--) {
            model->poses.limit = posed;
            errors found = compare(&stage, model, time, expected);
            assert_int_equal(model->poses.count, posed);
            assert_at_most(found.position, rounding);
            assert_at_most(found.mean_normal, MARI_RADIANS_PER_DEGREE);
        }
        mari_render_model_destroy(model);
        test_stage_close(&stage);
    }
}

static mari_instance placed_instance(void)
{
    mari_instance instance = mari_instance_defaults();
    instance.position = (mari_vec3){1, -2, 0.5f};
    instance.rotation = mari_quat_from_rotation_vector((mari_vec3){0.3f, 1.1f, -0.4f});
    instance.scale = 1.3f;
    return instance;
}

static void an_instance_has_its_own_place_clip_clock_fade_and_face(void **state)
{
    fixture *f = *state;
    const float time = 2.25f, happy = 0.6f;
    mari_instance instance = placed_instance();
    instance.clip = (mari_instance_clip){.index = 1, .phase = 0.11f, .speed = 0.7f};
    instance.previous = (mari_instance_clip){.index = 0, .phase = 0.4f, .speed = -1.2f};
    instance.fade_start = 2;
    instance.fade_seconds = 1;
    instance.expressions = &happy;
    for (mari_bake_mode mode = MARI_BAKE_BONES; mode <= MARI_BAKE_GEOMETRY; mode++) {
        mari_bake *bake = test_quick_bake(f->avatar, (const mari_take *const *)f->takes, 2, mode);
        mari_vec4 face[8] = {[MARI_RECORD_FIRST_MORPH] = {.x = happy}};
        mari_bake_playback playback = {mari_bake_seek(&bake->clips[1], 0.11f + 0.7f * time),
                                       mari_bake_seek(&bake->clips[0], 0.4f - 1.2f * time), 0.75f,
                                       mode == MARI_BAKE_BONES ? face : NULL};
        vertices expected = new_vertices(&f->arena, bake->mesh.vertex_count);
        mari_bake_decode(expected.positions, expected.normals, bake, &playback);
        check_instance(bake, &instance, time, expected);
        mari_bake_destroy(bake);
    }
}

/* It walks in a curve, and with `stretch` above 1 its bones need matrices. */
static mari_take *wander(const mari_avatar *avatar, const char *name, float turn, float stretch)
{
    mari_take *take = test_generate_take(avatar, name, 13, turn);
    take->loops = false;
    take->root_motion = MARI_ROOT_MOTION_EXTRACT;
    for (int frame = 0; frame < take->frame_count; frame++) {
        float along = 0.1f * (float)frame;
        take->travel[frame].translation = (mari_vec3){along, 0, turn * along};
        take->travel[frame].rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, turn * along);
        mari_take_locals(take, frame)[1].scale.x = stretch;
    }
    return take;
}

static void a_moving_root_cross_fades_with_each_kind_of_bone(void **state)
{
    fixture *f = *state;
    const float time = 0.21f;
    mari_instance instance = placed_instance();
    instance.previous = (mari_instance_clip){.index = 1, .phase = 0.1f, .speed = 1};
    instance.fade_seconds = 2 * time;
    for (int kind = 0; kind < 3; kind++) {
        mari_error error;
        float stretch = kind == 2 ? 1.4f : 1;
        mari_take *takes[] = {wander(f->avatar, "left", 1.5f, stretch),
                              wander(f->avatar, "right", -0.7f, stretch)};
        mari_bake_options options = mari_bake_defaults();
        options.dual_quaternion = kind == 1;
        options.measure = false;
        mari_bake *bake =
            mari_bake_create(f->avatar, (const mari_take *const *)takes, 2, &options, &error);
        assert_done(bake, error);
        require(bake->clips[0].moves_root);
        assert_int_equal(bake->bone_encoding, kind == 2 ? MARI_BONES_MATRIX : MARI_BONES_RIGID);
        mari_bake_playback playback = {mari_bake_seek(&bake->clips[0], time),
                                       mari_bake_seek(&bake->clips[1], 0.1f + time), 0.5f, NULL};
        vertices expected = new_vertices(&f->arena, bake->mesh.vertex_count);
        mari_bake_decode(expected.positions, expected.normals, bake, &playback);
        check_instance(bake, &instance, time, expected);
        mari_bake_destroy(bake);
        for (int i = 0; i < 2; i++) mari_take_destroy(takes[i]);
    }
}

static void a_live_character_is_skinned_as_on_the_cpu(void **state)
{
    fixture *f = *state;
    const int frame = 7;
    mari_mat34 *model = MARI_NEW(&f->arena, mari_mat34, f->avatar->skeleton->joint_count);
    mari_mat34 *palette = MARI_NEW(&f->arena, mari_mat34, mari_avatar_bind_count(f->avatar));
    require(model && palette);
    mari_skeleton_to_model(model, f->avatar->skeleton, mari_take_locals(f->takes[1], frame));
    mari_avatar_palette(palette, f->avatar, model);
    mari_instance instance = placed_instance();
    instance.palette = palette;
    instance.morphs = mari_take_morphs(f->takes[1], frame);
    mari_bake *bake = test_quick_bake(f->avatar, NULL, 0, MARI_BAKE_BONES);
    check_instance(bake, &instance, 3, skin_on_cpu(&f->arena, bake, f->takes[1], frame));
    mari_bake_destroy(bake);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vroid_walks_on_the_spot_as_on_the_cpu),
        cmocka_unit_test(godette_walks_away_as_on_the_cpu),
        cmocka_unit_test(a_huge_mesh_moves_as_on_the_cpu),
        cmocka_unit_test(dual_quaternions_skin_as_on_the_cpu),
        cmocka_unit_test(an_instance_has_its_own_place_clip_clock_fade_and_face),
        cmocka_unit_test(a_moving_root_cross_fades_with_each_kind_of_bone),
        cmocka_unit_test(a_live_character_is_skinned_as_on_the_cpu),
    };
    return cmocka_run_group_tests(tests, make_fixture, free_fixture);
}
