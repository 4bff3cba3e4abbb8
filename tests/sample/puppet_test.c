/* The puppet, as a reader finds her. */
#include "asset/avatar.h"
#include "base/buffer.h"
#include "harness/harness.h"
#include <marionette/sample.h>
#include <string.h>

static int load(void **state)
{
    mari_error error;
    mari_buffer file = {0};
    test_warnings warnings = {0};
    mari_load_options options = mari_load_defaults();
    options.observer = test_observer(&warnings);
    assert_done(mari_sample_avatar_to_bytes(&file, &error), error);
    assert_done(*state = mari_avatar_from_bytes(mari_buffer_bytes(&file), &options, &error), error);
    assert_string_equal(warnings.text, "");
    mari_buffer_release(&file);
    return 0;
}

static int unload(void **state)
{
    mari_avatar_destroy(*state);
    return 0;
}

static void stands_on_the_floor_and_is_light(void **state)
{
    mari_avatar *avatar = *state;
    const mari_vec3 *points = mari_avatar_rest_positions(&avatar->arena, avatar);
    require(points);
    mari_vec3 low = points[0], high = points[0];
    for (int i = 0; i < avatar->vertex_count; i++) {
        low = mari_vec3_min(low, points[i]);
        high = mari_vec3_max(high, points[i]);
    }
    assert_near(low.y, 0.0, 1e-5);
    assert_near(high.y, 1.29, 0.01);
    assert_near(low.x, -high.x, 1e-5);
    assert_in_range(avatar->vertex_count, 6000, 10000);
}

static bool moves_skin(const mari_avatar *avatar, int joint)
{
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int i = 0; i < mesh->vertex_count * mesh->influence_count; i++) {
            if (mesh->weights[i] > 0.2f && avatar->binds[mesh->binds[i]].joint == joint)
                return true;
        }
    }
    return false;
}

static void fingers_eyes_and_springs_all_move_skin(void **state)
{
    const mari_avatar *avatar = *state;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (bone == MARI_BONE_JAW || strstr(mari_bone_name(bone), "Shoulder")) continue;
        if (!moves_skin(avatar, avatar->humanoid.joints[bone]))
            fail_msg("%s", mari_bone_name(bone));
    }
    require(avatar->springs.chain_count > 0);
    for (int c = 0; c < avatar->springs.chain_count; c++) {
        const mari_spring_chain *chain = &avatar->springs.chains[c];
        for (int i = 0; i < chain->bone_count; i++)
            assert_true(moves_skin(avatar, chain->bones[i].joint));
    }
}

static const mari_mesh_part *find_part(const mari_avatar *avatar, const mari_mesh *mesh,
                                       const char *material)
{
    for (int i = 0; i < mesh->part_count; i++) {
        if (strcmp(avatar->materials[mesh->parts[i].material].name, material) == 0)
            return &mesh->parts[i];
    }
    test_stop(__FILE__, __LINE__, "no part is of %s", material);
}

/* Square centimetres of a part of the face, seen from the front under an expression. */
static float area_shown(mari_avatar *avatar, const char *material, const char *expression)
{
    const mari_mesh *face = &avatar->meshes[0];
    mari_vec3 *points = MARI_COPY(&avatar->arena, mari_vec3, face->positions, face->vertex_count);
    int found = expression ? mari_avatar_find_expression(avatar, expression) : MARI_NONE;
    require(points && (!expression || found != MARI_NONE));
    for (int b = 0; expression && b < avatar->expressions[found].morph_bind_count; b++) {
        mari_morph_bind bind = avatar->expressions[found].morph_binds[b];
        const mari_morph_target *morph = &face->morphs[bind.morph];
        for (int i = 0; i < morph->delta_count; i++) {
            mari_vec3 *point = &points[morph->vertices[i]];
            *point = mari_vec3_add_scaled(*point, morph->position_deltas[i], bind.weight);
        }
    }
    const mari_mesh_part *part = find_part(avatar, face, material);
    float area = 0.0f;
    for (int i = part->first_index; i < part->first_index + part->index_count; i += 3) {
        const uint32_t *corner = &face->indices[i];
        area += 0.5f * mari_vec3_cross(mari_vec3_sub(points[corner[1]], points[corner[0]]),
                                       mari_vec3_sub(points[corner[2]], points[corner[0]]))
                           .z;
    }
    return area * 1e4f;
}

static void eyes_shut_and_the_mouth_opens(void **state)
{
    mari_avatar *avatar = *state;
    float open = area_shown(avatar, "Iris", NULL);
    assert_true(open > 20.0f);
    assert_near(area_shown(avatar, "Iris", "blinkLeft"), open / 2.0f, 0.01);
    assert_near(area_shown(avatar, "Iris", "blink"), 0.0, 0.01);
    assert_near(area_shown(avatar, "EyeWhite", "happy"), 0.0, 0.01);
    static const char *const shapes[] = {"aa", "ih", "ou", "ee", "oh", "happy", "relaxed"};
    assert_at_most(area_shown(avatar, "Tongue", NULL), 0.01);
    for (int i = 0; i < MARI_COUNT_OF(shapes); i++)
        assert_at_most(0.5, area_shown(avatar, "Tongue", shapes[i]));
}

/* By Euler's formula, a tube with no seam has twice as many triangles as vertices, less one for
 * each vertex on its two rims. */
static void the_skirt_is_one_seamless_tube(void **state)
{
    const mari_avatar *avatar = *state;
    const mari_mesh *body = &avatar->meshes[1];
    const mari_mesh_part *skirt = find_part(avatar, body, MARI_SAMPLE_SKIRT);
    const mari_vec3 *points = body->positions + skirt->first_vertex;
    float top = 0.0f;
    int waist = 0;
    for (int i = 0; i < skirt->vertex_count; i++) top = mari_max(top, points[i].y);
    for (int i = 0; i < skirt->vertex_count; i++) waist += points[i].y > top - 1e-5f;
    assert_int_equal(skirt->index_count / 3, 2 * skirt->vertex_count - 2 * waist);
}

static void anyone_may_use_her(void **state)
{
    const mari_licence *licence = &((const mari_avatar *)*state)->licence;
    assert_string_equal(licence->authors[0], "The Marionette authors");
    assert_non_null(strstr(licence->other_licence_url, "publicdomain/zero"));
    assert_true(licence->allows_redistribution && licence->waives_credit);
    assert_int_equal(licence->commercial_use, MARI_COMMERCIAL_CORPORATION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stands_on_the_floor_and_is_light),
        cmocka_unit_test(fingers_eyes_and_springs_all_move_skin),
        cmocka_unit_test(eyes_shut_and_the_mouth_opens),
        cmocka_unit_test(the_skirt_is_one_seamless_tube),
        cmocka_unit_test(anyone_may_use_her),
    };
    return cmocka_run_group_tests(tests, load, unload);
}
