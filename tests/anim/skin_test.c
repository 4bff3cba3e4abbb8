#include "base/arena.h"
#include "harness/harness.h"
#include "harness/random_maths.h"
#include "harness/refusals.h"
#include <marionette/skin.h>
#include <stdlib.h>
#include <string.h>

enum { most_vertices = 2100, most_binds = 12, stride = MARI_SKIN_MAX_INFLUENCES, deltas = 150 };

typedef struct arrays {
    mari_vec3 positions[most_vertices], normals[most_vertices];
    mari_vec4 tangents[most_vertices];
} arrays;

typedef struct fixture {
    mari_skin_desc desc;
    arrays rest, out, other;
    uint16_t binds[most_vertices][stride];
    float weights[most_vertices][stride];
    int joints[most_binds];
    mari_mat34 inverse_binds[most_binds], palette[most_binds];
    mari_transform pose[most_binds];
    mari_morph morphs[2];
    uint32_t morph_vertices[2][deltas];
    mari_vec3 morph_deltas[4][deltas];
} fixture;

static const mari_skinning methods[] = {MARI_SKINNING_LINEAR, MARI_SKINNING_DUAL_QUATERNION};

static mari_vertices view(arrays *a)
{
    return (mari_vertices){a->positions, a->normals, a->tangents};
}

static void pose_randomly(fixture *f, float angle, float unevenness)
{
    mari_random random = {7};
    for (int i = 0; i < most_binds; i++) {
        f->pose[i] = test_random_transform(&random, angle, unevenness);
        f->palette[i] = mari_mat34_from_transform(f->pose[i]);
    }
}

/* Vertices have 1 to 8 influences, unsorted, sometimes repeated and not summing to 1. */
static void make_vertex(fixture *f, int vertex, mari_random *random)
{
    f->rest.positions[vertex] = test_random_vec3(random, 1.0f);
    f->rest.normals[vertex] = test_random_axis(random);
    mari_vec3 t = mari_vec3_perpendicular(f->rest.normals[vertex]);
    f->rest.tangents[vertex] = (mari_vec4){t.x, t.y, t.z, vertex % 3 ? 1.0f : -1.0f};
    int count = vertex % 2 ? 1 : 1 + vertex / 2 % stride;
    for (int i = 0; i < stride; i++) {
        f->binds[vertex][i] = i < count ? (uint16_t)(mari_random_bits(random) % most_binds) : 999;
        f->weights[vertex][i] = i < count ? mari_random_between(random, 0.1f, 1.0f) : 0.0f;
    }
}

static int set_up(void **state)
{
    fixture *f = *state = calloc(1, sizeof *f);
    require(f);
    mari_random random = {1};
    for (int i = 0; i < most_vertices; i++) make_vertex(f, i, &random);
    for (int i = 0; i < most_binds; i++) f->inverse_binds[i] = mari_mat34_identity();
    for (int i = 0; i < deltas; i++) {
        for (int k = 0; k < 2; k++) f->morph_vertices[k][i] = (uint32_t)(i * (2 + k));
        for (int k = 0; k < 4; k++) f->morph_deltas[k][i] = test_random_vec3(&random, 0.2f);
    }
    f->morphs[0] = (mari_morph){deltas, f->morph_vertices[0], f->morph_deltas[0], NULL, NULL};
    f->morphs[1] = (mari_morph){deltas, f->morph_vertices[1], f->morph_deltas[1],
                                f->morph_deltas[2], f->morph_deltas[3]};
    f->desc = (mari_skin_desc){.vertex_count = most_vertices,
                               .positions = f->rest.positions,
                               .normals = f->rest.normals,
                               .tangents = f->rest.tangents,
                               .influence_count = stride,
                               .binds = f->binds[0],
                               .weights = f->weights[0],
                               .bind_count = most_binds,
                               .bind_joints = f->joints,
                               .joint_from_mesh = f->inverse_binds,
                               .joint_count = most_binds,
                               .morph_count = 2,
                               .morphs = f->morphs};
    pose_randomly(f, 1.4f, 0.0f);
    return 0;
}

static int tear_down(void **state)
{
    free(*state);
    return 0;
}

/* Skins into arrays of the exact size, and gives the result in the description's order. */
static void run(arrays *out, const fixture *f, mari_skin_options options, const float *morphs)
{
    mari_error error;
    mari_skin *skin = mari_skin_create(&f->desc, NULL, &error);
    assert_done(skin, error);
    size_t count = (size_t)mari_skin_vertex_count(skin);
    mari_vertices sorted = {calloc(count, sizeof(mari_vec3)), calloc(count, sizeof(mari_vec3)),
                            calloc(count, sizeof(mari_vec4))};
    void *scratch = malloc(mari_skin_scratch_size(skin));
    mari_skin_run(sorted, skin, f->palette, morphs, &options, scratch);
    for (size_t i = 0; i < count; i++) {
        uint32_t place = mari_skin_places(skin)[i];
        assert_true(!f->desc.keep_order || place == i);
        out->positions[i] = sorted.positions[place];
        out->normals[i] = sorted.normals[place];
        out->tangents[i] = sorted.tangents[place];
    }
    free(scratch);
    free(sorted.positions);
    free(sorted.normals);
    free(sorted.tangents);
    mari_skin_destroy(skin);
}

static void assert_alike(const arrays *a, const arrays *b, int count, double tolerance)
{
    for (int i = 0; i < count; i++) {
        assert_vec3_near(a->positions[i], b->positions[i], tolerance);
        assert_vec3_near(a->normals[i], b->normals[i], tolerance);
        assert_vec3_near(mari_vec4_xyz(a->tangents[i]), mari_vec4_xyz(b->tangents[i]), tolerance);
        assert_near(a->tangents[i].w, b->tangents[i].w, 0.0);
    }
}

static void set_vertex(arrays *out, int vertex, mari_vec3 position, mari_vec3 normal,
                       mari_vec3 tangent)
{
    out->positions[vertex] = position;
    out->normals[vertex] = mari_vec3_normalize(normal, MARI_AXIS_Y);
    tangent = mari_vec3_normalize(tangent, MARI_AXIS_Y);
    out->tangents[vertex] = (mari_vec4){tangent.x, tangent.y, tangent.z, out->tangents[vertex].w};
}

static void weigh_transformed_copies(arrays *a, const fixture *f, int vertex)
{
    mari_vec3 p = {0}, n = {0}, t = {0};
    float sum = 0.0f;
    for (int i = 0; i < stride && f->weights[vertex][i] > 0.0f; i++) {
        mari_mat34 m = f->palette[f->binds[vertex][i]];
        float weight = f->weights[vertex][i];
        p = mari_vec3_add_scaled(p, mari_mat34_point(m, a->positions[vertex]), weight);
        n = mari_vec3_add_scaled(n, mari_mat34_vector(m, a->normals[vertex]), weight);
        t = mari_vec3_add_scaled(t, mari_mat34_vector(m, mari_vec4_xyz(a->tangents[vertex])),
                                 weight);
        sum += weight;
    }
    set_vertex(a, vertex, mari_vec3_scale(p, 1.0f / sum), n, t);
}

static mari_quat add_scaled(mari_quat a, mari_quat b, float t)
{
    return (mari_quat){a.x + b.x * t, a.y + b.y * t, a.z + b.z * t, a.w + b.w * t};
}

/* The textbook form: sum the dual quaternions, normalise, and read off the rigid motion. */
static void blend_dual_quaternions(arrays *a, const fixture *f, int vertex)
{
    mari_quat real = {0}, dual = {0};
    for (int i = 0; i < stride && f->weights[vertex][i] > 0.0f; i++) {
        mari_transform t = f->pose[f->binds[vertex][i]];
        mari_quat q = mari_quat_nearest(t.rotation, f->pose[f->binds[vertex][0]].rotation);
        mari_quat shift = {t.translation.x, t.translation.y, t.translation.z, 0.0f};
        real = add_scaled(real, q, f->weights[vertex][i]);
        dual = add_scaled(dual, mari_quat_mul(shift, q), 0.5f * f->weights[vertex][i]);
    }
    mari_vec3 shift = mari_quat_vector(mari_quat_mul(dual, mari_quat_inverse(real)));
    mari_quat q = mari_quat_normalize(real);
    mari_vec3 p = mari_vec3_add_scaled(mari_quat_rotate(q, a->positions[vertex]), shift,
                                       2.0f / mari_quat_dot(real, real));
    set_vertex(a, vertex, p, mari_quat_rotate(q, a->normals[vertex]),
               mari_quat_rotate(q, mari_vec4_xyz(a->tangents[vertex])));
}

static void both_methods_match_their_definitions_after_morphs(void **state)
{
    fixture *f = *state;
    const float weights[] = {0.7f, -0.4f};
    /* Half turns, about which a matrix's quaternion changes sign from one joint to the next. */
    for (int i = 0; i < most_binds; i++) {
        f->pose[i].rotation =
            mari_quat_mul((mari_quat){0.7071068f, -0.7071068f, 0.0f, 0.0f}, f->pose[i].rotation);
        f->palette[i] = mari_mat34_from_transform(f->pose[i]);
    }
    for (int i = 0; i < 4; i++) {
        mari_skin_options options = mari_skin_defaults();
        options.method = methods[i % 2];
        f->desc.keep_order = i / 2;
        f->other = f->rest;
        mari_morphs_add(view(&f->other), f->morphs, weights, 2);
        for (int vertex = 0; vertex < most_vertices; vertex++) {
            (i % 2 ? blend_dual_quaternions : weigh_transformed_copies)(&f->other, f, vertex);
        }
        run(&f->out, f, options, weights);
        assert_alike(&f->out, &f->other, most_vertices, 5e-6);
    }
}

static void every_instruction_set_matches_the_scalar_code(void **state)
{
    fixture *f = *state;
    const float weights[] = {0.0f, 1.0f};
    pose_randomly(f, 1.4f, 0.4f);
    f->desc.vertex_count = 517;
    for (int bits = 0; bits < 16; bits++) {
        mari_skin_options options = {methods[bits & 1], bits & 2, bits & 4, bits & 8};
        test_use_simd(MARI_SIMD_SCALAR);
        run(&f->other, f, options, weights);
        for (mari_simd simd = MARI_SIMD_4; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
            run(&f->out, f, options, weights);
            assert_alike(&f->out, &f->other, f->desc.vertex_count, 3e-6);
            if (options.reproducible) assert_memory_equal(&f->out, &f->other, sizeof f->out);
        }
    }
}

static void any_vertex_count_is_written_whole(void **state)
{
    fixture *f = *state;
    run(&f->other, f, mari_skin_defaults(), NULL);
    f->desc.morph_count = 0;
    for (f->desc.vertex_count = 1; f->desc.vertex_count < 35; f->desc.vertex_count++) {
        run(&f->out, f, mari_skin_defaults(), NULL);
        assert_alike(&f->out, &f->other, f->desc.vertex_count, 1e-6);
    }
}

static void absent_directions_are_left_alone(void **state)
{
    fixture *f = *state;
    run(&f->other, f, mari_skin_defaults(), (float[]){1.0f, 1.0f});
    memset(f->other.normals, 0, sizeof f->other.normals);
    memset(f->other.tangents, 0, sizeof f->other.tangents);
    f->desc.normals = NULL;
    f->desc.tangents = NULL;
    run(&f->out, f, mari_skin_defaults(), (float[]){1.0f, 1.0f});
    assert_alike(&f->out, &f->other, most_vertices, 0.0);
}

static void scaling_the_character_scales_dual_quaternion_skin(void **state)
{
    fixture *f = *state;
    mari_skin_options options = {MARI_SKINNING_DUAL_QUATERNION, .unit_directions = true};
    run(&f->other, f, options, NULL);
    mari_transform root = {{3.0f, 0.0f, -2.0f}, mari_quat_identity(), {2.5f, 2.5f, 2.5f}};
    for (int i = 0; i < most_binds; i++) {
        f->palette[i] = mari_mat34_mul(mari_mat34_from_transform(root), f->palette[i]);
    }
    for (int i = 0; i < most_vertices; i++) {
        f->other.positions[i] = mari_transform_point(root, f->other.positions[i]);
    }
    run(&f->out, f, options, NULL);
    assert_alike(&f->out, &f->other, most_vertices, 1e-5);
}

/* A plane's normal divides by the scale that its points multiply by. */
static void uneven_and_mirroring_scale_keep_normals_on_the_surface(void **state)
{
    fixture *f = *state;
    mari_transform t = f->pose[0];
    t.scale = (mari_vec3){2.0f, -0.5f, 1.25f};
    for (int i = 0; i < most_binds; i++) f->palette[i] = mari_mat34_from_transform(t);
    f->other = f->rest;
    for (int i = 0; i < most_vertices; i++) {
        mari_vec3 normal = mari_vec3_mul(f->rest.normals[i], (mari_vec3){0.5f, -2.0f, 0.8f});
        set_vertex(&f->other, i, mari_transform_point(t, f->rest.positions[i]),
                   mari_quat_rotate(t.rotation, normal),
                   mari_mat34_vector(f->palette[0], mari_vec4_xyz(f->rest.tangents[i])));
    }
    for (int i = 0; i < 2; i++) {
        run(&f->out, f, (mari_skin_options){methods[i], true, true, false}, NULL);
        assert_alike(&f->out, &f->other, most_vertices, 1e-5);
    }
}

static void a_joint_scaled_to_nothing_leaves_unit_normals(void **state)
{
    fixture *f = *state;
    memset(f->palette, 0, sizeof f->palette);
    for (int i = 0; i < 4; i++) {
        run(&f->out, f, (mari_skin_options){methods[i % 2], true, i / 2, false}, NULL);
        for (int vertex = 0; vertex < most_vertices; vertex++) {
            assert_near(mari_vec3_length(f->out.positions[vertex]), 0.0, 0.0);
            assert_near(mari_vec3_length(f->out.normals[vertex]), 1.0, 1e-6);
        }
    }
}

enum { rings = 65, sides = 32 };

/* By the divergence theorem over the wall, plus the cone from the origin to the top cap. */
static double cylinder_volume(const mari_vec3 *p)
{
    double volume = 0.0;
    for (int i = 0; i < rings * sides; i++) {
        int next = i - i % sides + (i + 1) % sides;
        bool top = i / sides == rings - 1;
        mari_vec3 above = top ? MARI_AXIS_Z : p[i + sides];
        volume += mari_vec3_dot(p[i], mari_vec3_cross(p[next], above));
        if (!top) volume += mari_vec3_dot(p[next], mari_vec3_cross(p[next + sides], above));
    }
    return volume / 6.0;
}

static void a_twisted_cylinder_keeps_its_volume_only_with_dual_quaternions(void **state)
{
    fixture *f = *state;
    f->desc.vertex_count = rings * sides;
    memset(f->weights, 0, sizeof f->weights);
    for (int i = 0; i < rings * sides; i++) {
        int ring = i / sides;
        float along = (float)ring / (rings - 1),
              angle = 2.0f * MARI_PI * (float)(i % sides) / sides;
        f->rest.positions[i] = (mari_vec3){0.2f * cosf(angle), 0.2f * sinf(angle), along};
        f->binds[i][0] = 0;
        f->binds[i][1] = 1;
        f->weights[i][0] = 1.0f - along;
        f->weights[i][1] = along;
    }
    f->palette[0] = mari_mat34_identity();
    f->palette[1] = (mari_mat34){{{-1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, 1, 0}}};
    double volume = cylinder_volume(f->rest.positions), kept[2];
    assert_near(volume, MARI_PI * 0.2 * 0.2, 0.001);
    for (int i = 0; i < 2; i++) {
        run(&f->out, f, (mari_skin_options){.method = methods[i]}, NULL);
        kept[i] = cylinder_volume(f->out.positions) / volume;
    }
    print_message("volume kept: linear %.4f, dual quaternions %.4f\n", kept[0], kept[1]);
    assert_near(kept[0], 1.0 / 3.0, 0.01); /* two cones that meet at their tips */
    assert_near(kept[1], 1.0, 0.05);
}

static void the_palette_takes_mesh_space_through_each_joint(void **state)
{
    fixture *f = *state;
    for (int i = 0; i < most_binds; i++) {
        f->joints[i] = i / 2;
        f->inverse_binds[i] = f->palette[most_binds - 1 - i];
    }
    mari_skin *skin = mari_skin_create(&f->desc, NULL, NULL);
    require(skin);
    mari_mat34 palette[most_binds];
    mari_skin_palette(palette, skin, f->palette);
    for (int i = 0; i < mari_skin_bind_count(skin); i++) {
        mari_vec3 p = f->rest.positions[i];
        mari_vec3 in_joint = mari_transform_point(f->pose[most_binds - 1 - i], p);
        assert_vec3_near(mari_mat34_point(palette[i], p),
                         mari_transform_point(f->pose[i / 2], in_joint), 2e-6);
    }
    mari_skin_destroy(skin);
}

static void assert_invalid(const mari_skin_desc *desc)
{
    mari_error error = {0};
    assert_null(mari_skin_create(desc, NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_INVALID);
}

static void bad_descriptions_are_refused(void **state)
{
    fixture *f = *state;
    for (int i = 0; i < 6; i++) {
        mari_skin_desc bad = f->desc;
        if (i == 0) bad.influence_count = 9;
        if (i == 1) bad.bind_count = 3;
        if (i == 2) bad.joint_count = 0;
        if (i == 3) bad.vertex_count = 100; /* the morphs move later ones */
        if (i == 4) bad.weights = NULL;
        if (i == 5) bad.morph_count = -1;
        assert_invalid(&bad);
    }
    const float bad_weights[] = {0.0f, -1.0f, NAN, INFINITY};
    for (int i = 0; i < MARI_COUNT_OF(bad_weights); i++) {
        f->weights[1][0] = bad_weights[i];
        assert_invalid(&f->desc);
    }
}

static void an_empty_mesh_skins_to_nothing(void **state)
{
    (void)state;
    mari_skin *skin = mari_skin_create(&(mari_skin_desc){.influence_count = 4}, NULL, NULL);
    require(skin);
    mari_skin_options options = mari_skin_defaults();
    mari_skin_run((mari_vertices){0}, skin, NULL, NULL, &options, NULL);
    assert_int_equal(mari_skin_scratch_size(skin), 0);
    mari_skin_destroy(skin);
}

static void a_refused_allocation_leaks_nothing(void **state)
{
    const fixture *f = *state;
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        mari_skin *skin = mari_skin_create(&f->desc, &turn.allocator, &turn.error);
        turn.done = skin != NULL;
        mari_skin_destroy(skin);
    }
}

#define skin_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        skin_test(both_methods_match_their_definitions_after_morphs),
        skin_test(every_instruction_set_matches_the_scalar_code),
        skin_test(any_vertex_count_is_written_whole),
        skin_test(absent_directions_are_left_alone),
        skin_test(scaling_the_character_scales_dual_quaternion_skin),
        skin_test(uneven_and_mirroring_scale_keep_normals_on_the_surface),
        skin_test(a_joint_scaled_to_nothing_leaves_unit_normals),
        skin_test(a_twisted_cylinder_keeps_its_volume_only_with_dual_quaternions),
        skin_test(the_palette_takes_mesh_space_through_each_joint),
        skin_test(bad_descriptions_are_refused),
        cmocka_unit_test(an_empty_mesh_skins_to_nothing),
        skin_test(a_refused_allocation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
