/* The far levels against the whole mesh, in pictures that this file draws from decoded bakes. Its
 * views and moments are not those that the levels were fitted to. */
#include "bake/reference.h"

#include "math/color.h"
#include <marionette/retarget.h>
#include <marionette/sample.h>

enum { side = 160, view_count = 6, most_materials = 32 };

typedef struct picture {
    float depths[side][side];
    int materials[side][side]; /* MARI_NONE for the background */
    mari_vec3 colors[side][side];
} picture;

/* Sums over the views. */
typedef struct impression {
    double area, shared_area; /* in pixels; the second is what the whole mesh covers too */
    double top_area;          /* in the highest fifth of the picture */
    double material_areas[most_materials];
    double light[3];
} impression;

static float cross_2d(mari_vec3 a, mari_vec3 b, mari_vec3 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static void draw_triangle(picture *p, const mari_bake *bake, const mari_vec3 *places, int first)
{
    uint32_t corners[3];
    for (int k = 0; k < 3; k++) corners[k] = mari_bake_index(&bake->mesh, first + k);
    int number = (int)bake->mesh.ids[corners[0]].material;
    for (int k = 1; k < 3; k++) assert_int_equal(bake->mesh.ids[corners[k]].material, number);
    const mari_bake_material *material = &bake->materials[number];
    const mari_vec3 at[] = {places[corners[0]], places[corners[1]], places[corners[2]]};
    float area = cross_2d(at[0], at[1], at[2]);
    if (area == 0 || (area < 0 && !material->surface.double_sided)) return;
    mari_box box = mari_box_around(at, 3);
    for (int y = mari_max_int((int)box.low.y, 0); y <= (int)box.high.y && y < side; y++) {
        for (int x = mari_max_int((int)box.low.x, 0); x <= (int)box.high.x && x < side; x++) {
            mari_vec3 centre = {(float)x + 0.5f, (float)y + 0.5f, 0};
            mari_vec2 uv = material->uv_offset;
            float depth = 0, least = 0;
            for (int k = 0; k < 3; k++) {
                float share = cross_2d(centre, at[(k + 1) % 3], at[(k + 2) % 3]) / area;
                least = mari_min(least, share);
                depth -= share * at[k].z;
                uv.x += share * bake->mesh.uvs[corners[k]].x * material->uv_scale.x;
                uv.y += share * bake->mesh.uvs[corners[k]].y * material->uv_scale.y;
            }
            if (least < 0 || (p->materials[y][x] != MARI_NONE && depth > p->depths[y][x])) continue;
            const mari_material *surface = &material->surface;
            const uint8_t *texel = mari_bake_texel(bake, &surface->slots[MARI_SLOT_BASE], uv);
            if (surface->alpha_mode == MARI_ALPHA_MASK && texel[3] < 255 * surface->alpha_cutoff)
                continue;
            mari_vec3 color = {mari_srgb_to_linear(texel[0] / 255.0f),
                               mari_srgb_to_linear(texel[1] / 255.0f),
                               mari_srgb_to_linear(texel[2] / 255.0f)};
            p->depths[y][x] = depth;
            p->materials[y][x] = number;
            p->colors[y][x] = mari_vec3_mul(color, mari_vec4_xyz(surface->base_color));
        }
    }
}

static void draw(picture *p, const mari_bake *bake, int level, int view)
{
    test_vertices posed = test_vertices_create(bake->mesh.vertex_count);
    mari_bake_playback playback = {.now = mari_bake_seek(bake->clips, 0.19f * (float)view)};
    mari_bake_decode(posed.positions, posed.normals, bake, &playback);
    mari_quat turn = mari_quat_from_axis_angle(MARI_AXIS_Y, 0.3f + 1.1f * (float)view);
    mari_vec3 middle = mari_vec3_lerp(bake->bounds.low, bake->bounds.high, 0.5f);
    float scale = 0.95f * side / (bake->bounds.high.y - bake->bounds.low.y);
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        mari_vec3 turned = mari_quat_rotate(turn, mari_vec3_sub(posed.positions[i], middle));
        posed.positions[i] =
            mari_vec3_add_scaled((mari_vec3){0.5f * side, 0.5f * side, 0}, turned, scale);
    }
    for (int i = 0; i < side * side; i++) p->materials[i / side][i % side] = MARI_NONE;
    mari_bake_range range = mari_bake_surface(&bake->mesh.levels[level]);
    for (int i = 0; i < range.index_count; i += 3)
        draw_triangle(p, bake, posed.positions, range.first_index + i);
    test_vertices_destroy(posed);
}

static impression impression_of(const mari_bake *bake, int level)
{
    static picture whole, seen;
    impression sums = {0};
    require(bake->material_count <= most_materials);
    for (int view = 0; view < view_count; view++) {
        draw(&whole, bake, 0, view);
        draw(&seen, bake, level, view);
        for (int i = 0; i < side * side; i++) {
            int y = i / side, x = i % side;
            if (seen.materials[y][x] == MARI_NONE) continue;
            sums.area++;
            sums.shared_area += whole.materials[y][x] != MARI_NONE;
            sums.top_area += y >= side * 4 / 5;
            sums.material_areas[seen.materials[y][x]]++;
            for (int k = 0; k < 3; k++) sums.light[k] += mari_vec3_part(seen.colors[y][x], k);
        }
    }
    return sums;
}

static int triangles_in(const mari_bake *bake, int level)
{
    return mari_bake_surface(&bake->mesh.levels[level]).index_count / 3;
}

static bool is_far(const mari_bake *bake, int level)
{
    int first = mari_bake_surface(&bake->mesh.levels[level]).first_index;
    return (int)mari_bake_index(&bake->mesh, first) >= mari_bake_own_vertices(bake);
}

/* `slack` is the share of its area by which a level may differ. */
static void assert_far_levels_look_alike(const mari_bake *bake, double slack)
{
    impression whole = impression_of(bake, 0);
    assert_at_most(triangles_in(bake, bake->mesh.level_count - 1), 170);
    for (int level = 1; level < bake->mesh.level_count; level++) {
        if (!is_far(bake, level)) continue;
        impression far = impression_of(bake, level);
        print_message("%d triangles: area %.3f, shared %.3f, top %.3f\n", triangles_in(bake, level),
                      far.area / whole.area, far.shared_area / whole.area,
                      far.top_area / whole.top_area);
        assert_near(far.area / whole.area, 1, slack);
        assert_near(far.shared_area / whole.area, 1, 2 * slack);
        assert_near(far.top_area / whole.top_area, 1, 2 * slack);
        for (int k = 0; k < 3; k++)
            assert_near(far.light[k] / far.area, whole.light[k] / whole.area, 0.04);
        for (int i = 0; i < bake->material_count; i++)
            assert_near(far.material_areas[i] / far.area, whole.material_areas[i] / whole.area,
                        0.12);
    }
}

/* A triangle of one colour has one UV. Off a texel's middle, a GPU would mix in the next texel. */
static void assert_solid_colours_are_unmixed(const mari_bake *bake)
{
    const mari_bake_mesh *mesh = &bake->mesh;
    mari_bake_range range = mari_bake_surface(&mesh->levels[mesh->level_count - 1]);
    int solid_count = 0;
    for (int i = range.first_index; i < range.first_index + range.index_count; i += 3) {
        const mari_bake_material *material =
            &bake->materials[mesh->ids[mari_bake_index(mesh, i)].material];
        const mari_texture_use *use = &material->surface.slots[MARI_SLOT_BASE];
        mari_vec4 uv = mesh->uvs[mari_bake_index(mesh, i)];
        bool solid = use->texture != MARI_NONE;
        for (int k = 1; k < 3; k++) {
            mari_vec4 other = mesh->uvs[mari_bake_index(mesh, i + k)];
            solid &= other.x == uv.x && other.y == uv.y;
        }
        if (!solid) continue;
        const mari_bake_picture *image = &bake->pictures[use->texture];
        float across = (uv.x * material->uv_scale.x + material->uv_offset.x) * (float)image->width;
        float down = (uv.y * material->uv_scale.y + material->uv_offset.y) * (float)image->height;
        assert_near(across - floorf(across), 0.5, 0.01);
        assert_near(down - floorf(down), 0.5, 0.01);
        solid_count++;
    }
    require(solid_count > 0);
}

static void the_walking_sample_keeps_its_shape_and_colours(void **state)
{
    (void)state;
    mari_error error;
    mari_avatar *avatar = mari_sample_avatar(&error);
    mari_motion *walk = mari_sample_motion(MARI_SAMPLE_WALK, &error);
    assert_done(avatar && walk, error);
    mari_retarget_options options = mari_retarget_defaults();
    options.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    mari_take *take = mari_retarget(NULL, avatar, walk, 0, &options, &error);
    assert_done(take, error);
    mari_bake *bake = test_bake(take, NULL);
    assert_far_levels_look_alike(bake, 0.08);
    assert_solid_colours_are_unmixed(bake);
    mari_bake_destroy(bake);
    mari_take_destroy(take);
    mari_motion_destroy(walk);
    mari_avatar_destroy(avatar);
}

static mari_bake *bake_wave(const mari_avatar *avatar, mari_bake_mode mode, float vigour)
{
    mari_take *take = test_generate_take(avatar, "wave", 31, vigour);
    mari_bake_options options = test_bake_options(mode);
    mari_bake *bake = test_bake(take, &options);
    mari_take_destroy(take);
    return bake;
}

/* Three sides with their corners on a tube would have 83% of its width. */
static void limbs_keep_their_width(void **state)
{
    (void)state;
    mari_avatar *avatar = test_generate_avatar((test_tentacles){3, 2, 30, 16, 4});
    for (int i = 0; i < avatar->material_count; i++)
        avatar->materials[i].alpha_mode = MARI_ALPHA_OPAQUE;
    for (mari_bake_mode mode = 0; mode <= MARI_BAKE_GEOMETRY; mode++) {
        mari_bake *bake = bake_wave(avatar, mode, 0.3f);
        assert_far_levels_look_alike(bake, 0.05);
        mari_bake_destroy(bake);
    }
    mari_avatar_destroy(avatar);
}

/* A ball of 300 strips that share no vertex, like a head of hair with no scalp. */
static void loose_strands_do_not_vanish(void **state)
{
    (void)state;
    enum { strands = 300, rings = 4 };
    mari_avatar *avatar = test_generate_avatar((test_tentacles){strands, 1, rings, 1, 4});
    for (int strand = 0; strand < strands; strand++) {
        mari_mesh *mesh = &avatar->meshes[strand];
        float turn = 2.39996f * (float)strand, drop = 2.2f * (float)strand / strands;
        for (int i = 0; i < mesh->vertex_count; i++) {
            int ring = i / 2;
            float around = turn + 0.25f * (float)(i % 2),
                  down = drop + 0.3f * (float)(rings - 1 - ring);
            mesh->normals[i] =
                (mari_vec3){sinf(down) * sinf(around), cosf(down), sinf(down) * cosf(around)};
            mesh->positions[i] =
                mari_vec3_scale(mesh->normals[i], 0.5f + 0.003f * (float)(strand % 7));
        }
        mesh->parts[0].material = 0;
    }
    avatar->materials[0].double_sided = true;
    mari_bake *bake = bake_wave(avatar, MARI_BAKE_BONES, 0);
    assert_far_levels_look_alike(bake, 0.2);
    mari_bake_destroy(bake);
    mari_avatar_destroy(avatar);
}

static int deltas_of_far_levels(float bulge_scale)
{
    mari_avatar *avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
    const mari_morph_target *bulge = avatar->meshes[0].morphs;
    for (int i = 0; i < bulge->delta_count; i++)
        bulge->position_deltas[i] = mari_vec3_scale(bulge->position_deltas[i], bulge_scale);
    mari_bake *bake = bake_wave(avatar, MARI_BAKE_BONES, 1);
    int count = 0;
    require(bake->fitted_count > 0);
    for (int i = mari_bake_own_vertices(bake); i < bake->mesh.vertex_count; i++)
        count += (int)bake->mesh.ids[i].delta_count;
    mari_bake_destroy(bake);
    mari_avatar_destroy(avatar);
    return count;
}

static void only_morphs_that_show_from_afar_are_kept(void **state)
{
    (void)state;
    assert_true(deltas_of_far_levels(5) > 0);         /* up to 25 cm */
    assert_int_equal(deltas_of_far_levels(0.04f), 0); /* 2 mm */
}

static void errors_follow_the_scale_of_the_clips(void **state)
{
    (void)state;
    mari_avatar *avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
    mari_take *take = test_generate_take(avatar, "wave", 5, 1);
    mari_bake *plain = test_bake(take, NULL);
    take->placement.scale = (mari_vec3){10, 10, 10};
    mari_bake *giant = test_bake(take, NULL);
    for (int i = 1; i < plain->mesh.level_count; i++)
        assert_near(giant->mesh.levels[i].error / plain->mesh.levels[i].error, 10, 1e-3);
    mari_bake_destroy(plain);
    mari_bake_destroy(giant);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_walking_sample_keeps_its_shape_and_colours),
        cmocka_unit_test(limbs_keep_their_width),
        cmocka_unit_test(loose_strands_do_not_vanish),
        cmocka_unit_test(only_morphs_that_show_from_afar_are_kept),
        cmocka_unit_test(errors_follow_the_scale_of_the_clips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
