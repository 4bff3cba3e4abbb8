#include "harness/distances.h"
#include "harness/refusals.h"
#include "harness/rig.h"
#include <marionette/cloth.h>

enum { columns = 13, rows = 11, vertex_count = columns * rows };
enum { index_count = 6 * (columns - 1) * (rows - 1), hem = (rows - 1) * columns + columns / 2 };

/* A grid skinned wholly to joint 0, with its first row pinned. Joint 1 is a leg. */
typedef struct drape {
    test_rig rig;
    mari_vec3 rest[vertex_count], positions[vertex_count], normals[vertex_count];
    float freedom[vertex_count];
    uint32_t indices[index_count];
    mari_collider leg;
    mari_cloth_desc desc;
    mari_cloth *cloth;
    void *state;
} drape;

static const float length = 0.5f;

/* Both take shares of the width and of the length. */
static mari_vec3 curtain(float u, float v)
{
    return (mari_vec3){0.6f * (u - 0.5f), 1.0f - length * v, 0};
}

static mari_vec3 shelf(float u, float v)
{
    return (mari_vec3){0.6f * (u - 0.5f), 1.0f, length * v};
}

/* Its first and last columns meet at a seam. */
static mari_vec3 skirt(float u, float v)
{
    float radius = 0.15f + 0.2f * v, angle = u < 1.0f ? 2.0f * MARI_PI * u : 0.0f;
    return (mari_vec3){radius * sinf(angle), 1.0f - length * v, radius * cosf(angle)};
}

static void describe(drape *sheet, mari_vec3 (*shape)(float, float))
{
    *sheet = (drape){0};
    test_rig_add(&sheet->rig, test_rig_add(&sheet->rig, MARI_NONE, 0, 0, 0), 0, 0.95f, 0);
    test_rig_finish(&sheet->rig);
    uint32_t *index = sheet->indices;
    for (uint32_t i = 0; i < vertex_count; i++) {
        uint32_t row = i / columns, column = i % columns;
        sheet->rest[i] = shape((float)column / (columns - 1), (float)row / (rows - 1));
        sheet->freedom[i] = row == 0 ? 0.0f : INFINITY;
        if (row == rows - 1 || column == columns - 1) continue;
        const uint32_t quad[] = {i, i + columns, i + 1, i + 1, i + columns, i + columns + 1};
        for (int k = 0; k < 6; k++) *index++ = quad[k];
    }
    sheet->leg = (mari_collider){MARI_COLLIDER_CAPSULE, 1, .tail = {0, -0.8f, 0}, .radius = 0.07f};
    sheet->desc =
        (mari_cloth_desc){vertex_count,   sheet->rest, index_count, sheet->indices,
                          sheet->freedom, 0,           &sheet->leg, mari_fabric_defaults()};
    sheet->desc.fabric.pinned_share = 0.0f;
    sheet->desc.fabric.shape_hertz = 0.0f;
}

static void create(drape *sheet)
{
    mari_error error;
    assert_done(sheet->cloth = mari_cloth_create(&sheet->desc, sheet->rig.skeleton, NULL, &error),
                error);
    sheet->state = test_state(mari_cloth_state_size(sheet->cloth));
}

static void destroy(drape *sheet)
{
    mari_cloth_destroy(sheet->cloth);
    mari_skeleton_destroy(sheet->rig.skeleton);
}

static void run(drape *sheet, int frames, float seconds)
{
    for (int frame = 0; frame < frames; frame++) {
        test_rig_pose(&sheet->rig);
        for (int i = 0; i < vertex_count; i++) {
            sheet->positions[i] = mari_mat34_point(sheet->rig.model[0], sheet->rest[i]);
            sheet->normals[i] = MARI_AXIS_Y; /* right for the shelf */
        }
        mari_cloth_character character = {sheet->state, sheet->rig.model, sheet->positions,
                                          sheet->normals, sheet->rig.around};
        mari_cloth_update(&character, 1, sheet->cloth, seconds);
    }
}

static float most_stretch(const drape *sheet)
{
    float most = 0.0f;
    for (int i = 0; i < index_count; i++) {
        uint32_t a = sheet->indices[i], b = sheet->indices[i / 3 * 3 + (i + 1) % 3];
        most = mari_max(most, mari_vec3_distance(sheet->positions[a], sheet->positions[b]) /
                                  mari_vec3_distance(sheet->rest[a], sheet->rest[b]));
    }
    return most - 1.0f;
}

static void a_limp_shelf_falls_to_hang_from_its_pins_and_stops(void **unused)
{
    (void)unused;
    drape sheet;
    describe(&sheet, shelf);
    sheet.desc.fabric.bend_length = 0.0f;
    create(&sheet);
    run(&sheet, 400, TEST_TICK);
    mari_vec3 end = sheet.positions[hem];
    assert_vec3_near(end, ((mari_vec3){0, 1.0f - length, 0}), 0.02);
    assert_vec3_near(sheet.positions[3], sheet.rest[3], 0.0);
    assert_vec3_near(sheet.normals[hem], MARI_AXIS_Z, 0.05);
    assert_at_most(most_stretch(&sheet), sheet.desc.fabric.stretch);
    run(&sheet, 1, TEST_TICK);
    assert_vec3_near(sheet.positions[hem], end, 2e-5);
    destroy(&sheet);
}

/* A cantilever of length L and bending length c sags by L^4 / (8 c^3) while that is small. */
static void stiff_cloth_sags_as_a_cantilever_does(void **unused)
{
    (void)unused;
    drape sheet;
    describe(&sheet, shelf);
    for (int i = 0; i < 7 * columns; i++) sheet.freedom[i] = 0.0f;
    sheet.desc.fabric.bend_length = 0.2f;
    create(&sheet);
    run(&sheet, 200, TEST_TICK);
    float reach = 0.5f * length; /* four rows, and half a row at the clamp and at the hem */
    float sag = powf(reach, 4.0f) / (8.0f * powf(0.2f, 3.0f));
    assert_near(1.0f - sheet.positions[hem].y, sag, 0.15f * sag);
    destroy(&sheet);
}

static void the_bend_limit_holds_limp_cloth_up(void **unused)
{
    (void)unused;
    drape sheet;
    describe(&sheet, shelf);
    for (int i = 0; i < 9 * columns; i++) sheet.freedom[i] = 0.0f;
    sheet.desc.fabric.bend_length = 0.0f;
    sheet.desc.fabric.bend_limit = 0.4f;
    create(&sheet);
    run(&sheet, 200, TEST_TICK);
    mari_vec3 first =
        mari_vec3_sub(sheet.positions[hem - columns], sheet.positions[hem - 2 * columns]);
    assert_near(mari_vec3_angle(first, MARI_AXIS_Z), 0.4f, 0.2);
    destroy(&sheet);
}

static mari_vec3 hem_in_air(float rate, float wind, float speed)
{
    drape sheet;
    describe(&sheet, curtain);
    create(&sheet);
    sheet.rig.around.wind.z = wind;
    for (int frame = 0; frame < (int)(4 * rate); frame++) {
        sheet.rig.around.world_from_model.translation.z = speed * (float)frame / rate;
        run(&sheet, 1, 1.0f / rate);
    }
    destroy(&sheet);
    return sheet.positions[hem];
}

/* A flat sheet hangs where the drag across it balances its weight: tan(angle) = drag v / g. */
static void wind_and_travel_lift_a_curtain_alike_at_any_frame_rate(void **unused)
{
    (void)unused;
    mari_vec3 blown = hem_in_air(60, 2, 0);
    assert_near(blown.z / (1.0f - blown.y), 3.0f * 2.0f / 9.81f, 0.05);
    assert_vec3_near(hem_in_air(60, 0, -2), blown, 0.005);
    assert_vec3_near(hem_in_air(30, 0, -2), blown, 0.005);
    assert_vec3_near(hem_in_air(144, 0, -2), blown, 0.005);
}

static float nearest_to_leg(const drape *sheet)
{
    mari_vec3 hip = test_rig_position(&sheet->rig, 1);
    mari_vec3 foot = mari_mat34_point(sheet->rig.model[1], sheet->leg.tail);
    return test_edges_to_segment(sheet->positions, sheet->indices, index_count, hip, foot);
}

/* Its edges are up to 18 cm long, so the leg would pass between its vertices. */
static void a_kicking_leg_stays_inside_a_coarse_skirt_whose_seam_holds(void **unused)
{
    (void)unused;
    drape sheet;
    describe(&sheet, skirt);
    sheet.desc.collider_count = 1;
    create(&sheet);
    mari_vec3 axis = mari_vec3_normalize((mari_vec3){1, 0, 0.27f}, MARI_AXIS_X);
    for (int frame = 0; frame < 180; frame++) {
        sheet.rig.local[1].rotation = mari_quat_from_axis_angle(axis, sinf(0.15f * (float)frame));
        run(&sheet, 1, TEST_TICK);
        assert_at_most(sheet.leg.radius - nearest_to_leg(&sheet), 0.002);
        assert_at_most(most_stretch(&sheet), 0.2);
        assert_vec3_near(sheet.positions[vertex_count - 1], sheet.positions[vertex_count - columns],
                         0.0);
    }
    destroy(&sheet);
}

static void cloth_that_rests_inside_a_collider_is_not_thrown_out(void **unused)
{
    (void)unused;
    drape sheet;
    describe(&sheet, skirt);
    sheet.leg.radius = 0.3f;
    sheet.desc.collider_count = 1;
    sheet.desc.fabric.gravity = 0.0f;
    create(&sheet);
    run(&sheet, 60, TEST_TICK);
    for (int i = 0; i < vertex_count; i++)
        assert_vec3_near(sheet.positions[i], sheet.rest[i], 1e-3);
    destroy(&sheet);
}

static void the_floor_freedom_and_the_pinned_share_hold(void **unused)
{
    (void)unused;
    drape sheet;
    describe(&sheet, skirt);
    for (int i = 0; i < vertex_count; i++) sheet.freedom[i] = i / columns == 5 ? 0.01f : INFINITY;
    sheet.desc.fabric.pinned_share = 0.15f;
    create(&sheet);
    sheet.rig.around =
        (mari_surroundings){mari_transform_identity(), {3, 0, 0}, true, 0.55f, false};
    run(&sheet, 120, TEST_TICK);
    for (int i = 0; i < vertex_count; i++) {
        float strayed = mari_vec3_distance(sheet.positions[i], sheet.rest[i]);
        assert_at_most(0.55f, sheet.positions[i].y);
        if (i / columns <= 2) require((strayed == 0.0f) == (i / columns < 2));
        if (i / columns == 5) assert_at_most(strayed, 0.0101);
    }
    destroy(&sheet);
}

static void a_teleport_leaves_it_hanging_and_a_jump_without_one_passes(void **unused)
{
    (void)unused;
    for (int way = 0; way < 4; way++) {
        drape sheet;
        describe(&sheet, curtain);
        create(&sheet);
        run(&sheet, 60, TEST_TICK);
        mari_vec3 hanging = mari_vec3_sub(sheet.positions[hem], sheet.positions[0]);
        (way == 0 ? &sheet.rig.around.world_from_model : sheet.rig.local)->translation.z =
            way == 3 ? NAN : 20.0f;
        sheet.rig.around.teleported = way < 2;
        run(&sheet, 1, TEST_TICK);
        sheet.rig.around.teleported = false;
        if (way == 3) test_rig_reset(&sheet.rig);
        run(&sheet, way < 2 ? 5 : 400, TEST_TICK);
        assert_vec3_near(mari_vec3_sub(sheet.positions[hem], sheet.positions[0]), hanging, 0.005);
        destroy(&sheet);
    }
}

static void bad_descriptions_are_refused(void **unused)
{
    (void)unused;
    for (int fault = 0; fault < 5; fault++) {
        drape sheet;
        describe(&sheet, curtain);
        if (fault == 0) sheet.indices[4] = vertex_count;
        if (fault == 1) sheet.rest[7].x = NAN;
        if (fault == 2) sheet.desc.index_count--;
        if (fault == 3) sheet.desc.fabric.stretch = -1.0f;
        if (fault == 4) sheet.desc.collider_count = 1, sheet.leg.joint = 2;
        mari_error error = {0};
        assert_null(mari_cloth_create(&sheet.desc, sheet.rig.skeleton, NULL, &error));
        assert_int_equal(error.code, MARI_ERROR_INVALID);
        destroy(&sheet);
    }
}

static void a_refused_allocation_leaks_nothing(void **unused)
{
    (void)unused;
    drape sheet;
    describe(&sheet, skirt);
    sheet.desc.collider_count = 1;
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        mari_cloth *cloth =
            mari_cloth_create(&sheet.desc, sheet.rig.skeleton, &turn.allocator, &turn.error);
        turn.done = cloth != NULL;
        mari_cloth_destroy(cloth);
    }
    destroy(&sheet);
}

static void with_no_triangles_or_no_finite_wind_it_is_the_skinned_mesh(void **unused)
{
    (void)unused;
    for (int way = 0; way < 2; way++) {
        drape sheet;
        describe(&sheet, shelf);
        if (way == 0) sheet.desc.index_count = 0;
        if (way == 1) sheet.rig.around.wind.x = NAN;
        create(&sheet);
        run(&sheet, 3, TEST_TICK);
        assert_vec3_near(sheet.positions[hem], sheet.rest[hem], 0.0);
        destroy(&sheet);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limp_shelf_falls_to_hang_from_its_pins_and_stops),
        cmocka_unit_test(stiff_cloth_sags_as_a_cantilever_does),
        cmocka_unit_test(the_bend_limit_holds_limp_cloth_up),
        cmocka_unit_test(wind_and_travel_lift_a_curtain_alike_at_any_frame_rate),
        cmocka_unit_test(a_kicking_leg_stays_inside_a_coarse_skirt_whose_seam_holds),
        cmocka_unit_test(cloth_that_rests_inside_a_collider_is_not_thrown_out),
        cmocka_unit_test(the_floor_freedom_and_the_pinned_share_hold),
        cmocka_unit_test(a_teleport_leaves_it_hanging_and_a_jump_without_one_passes),
        cmocka_unit_test(bad_descriptions_are_refused),
        cmocka_unit_test(a_refused_allocation_leaks_nothing),
        cmocka_unit_test(with_no_triangles_or_no_finite_wind_it_is_the_skinned_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
