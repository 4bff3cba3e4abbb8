#include "body/deformer.h"
#include "harness/generated_avatar.h"
#include "harness/harness.h"
#include "harness/plain_skin.h"

enum { frame = 3 };

typedef struct fixture {
    mari_avatar *avatar;
    mari_take *take;
} fixture;

static int set_up(void **state)
{
    static fixture f;
    f.avatar = test_generate_avatar((test_tentacles){3, 9, 25, 8, 8});
    f.take = test_generate_take(f.avatar, "wave", 10, 1.0f);
    for (int i = 0; i < f.avatar->morph_count; i++)
        mari_take_morphs(f.take, frame)[i] = 0.4f * (float)i;
    *state = &f;
    return 0;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    mari_take_destroy(f->take);
    mari_avatar_destroy(f->avatar);
    return 0;
}

/* The positions, then the normals, in the take's arena. */
static const mari_vec3 *deform(const fixture *f, bool dual_quaternion)
{
    mari_error error;
    mari_deformer *deformer = mari_deformer_create(f->avatar, dual_quaternion, 2, &error);
    assert_done(deformer, error);
    mari_vec3 *out = MARI_NEW(&f->take->arena, mari_vec3, 2 * f->avatar->vertex_count);
    mari_deformer_run(out, out + f->avatar->vertex_count, deformer, 1, f->take, frame);
    mari_deformer_destroy(deformer);
    return out;
}

static void meshes_are_morphed_and_skinned_in_their_own_order(void **state)
{
    const fixture *f = *state;
    const mari_avatar *avatar = f->avatar;
    mari_vec3 *expected = MARI_NEW(&f->take->arena, mari_vec3, avatar->vertex_count);
    require(expected);
    test_plain_skin(expected, NULL, avatar, mari_take_locals(f->take, frame),
                    mari_take_morphs(f->take, frame));
    const mari_vec3 *out = deform(f, false);
    for (int i = 0; i < avatar->vertex_count; i++) {
        assert_vec3_near(out[i], expected[i], 2e-6);
        assert_near(mari_vec3_length(out[avatar->vertex_count + i]), 1.0, 1e-6);
    }
}

static void the_bits_are_the_same_on_every_instruction_set(void **state)
{
    const fixture *f = *state;
    for (int dual = 0; dual < 2; dual++) {
        test_use_simd(MARI_SIMD_SCALAR);
        const mari_vec3 *scalar = deform(f, dual);
        for (mari_simd simd = MARI_SIMD_4; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
            assert_memory_equal(deform(f, dual), scalar,
                                2 * (size_t)f->avatar->vertex_count * sizeof *scalar);
        }
    }
}

static void cloth_replaces_the_vertices_that_it_moved(void **state)
{
    const fixture *f = *state;
    mari_vec3 positions[2 * (frame + 1)] = {[2 * frame + 1] = {1.0f, 2.0f, 3.0f}};
    mari_vec3 normals[2 * (frame + 1)] = {[2 * frame + 1] = {0.0f, 0.0f, 1.0f}};
    f->take->cloth = (mari_take_cloth){2, (uint32_t[]){5, 300}, positions, normals};
    const mari_vec3 *out = deform(f, false);
    assert_vec3_near(out[300], mari_vec3_make(1.0f, 2.0f, 3.0f), 0.0);
    assert_vec3_near(out[f->avatar->vertex_count + 300], MARI_AXIS_Z, 0.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(meshes_are_morphed_and_skinned_in_their_own_order, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(the_bits_are_the_same_on_every_instruction_set, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(cloth_replaces_the_vertices_that_it_moved, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
