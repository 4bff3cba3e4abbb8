/* The merged mesh: its passes, levels of detail, UV tiles and pictures. */
#include "bake/reference.h"

static int begin_avatar(void **state)
{
    *state = test_generate_avatar((test_tentacles){8, 6, 40, 16, 4});
    return 0;
}

static int end_avatar(void **state)
{
    mari_avatar_destroy(*state);
    return 0;
}

static mari_bake *bake_still(const mari_avatar *avatar, const mari_bake_options *options)
{
    return test_bake_takes(avatar, NULL, 0, options);
}

static int material_at(const mari_bake *bake, int index)
{
    return (int)bake->mesh.ids[mari_bake_index(&bake->mesh, index)].material;
}

static int triangles_of(const mari_bake *bake, int level, int material)
{
    mari_bake_range range = mari_bake_surface(&bake->mesh.levels[level]);
    int count = 0;
    for (int i = 0; i < range.index_count; i += 3) {
        count += material_at(bake, range.first_index + i) == material;
    }
    return count;
}

static void each_pass_holds_its_materials(void **state)
{
    static const int first_material[] = {0, 2, 3, 0}, last_material[] = {1, 2, 3, 0};
    mari_bake *bake = bake_still(*state, NULL);
    assert_int_equal(mari_bake_describe(bake).triangle_count, 8 * 39 * 16 * 2);
    assert_int_equal(bake->mesh.index_size, 2);
    for (int level = 0; level < bake->mesh.level_count; level++) {
        for (int pass = 0; pass < MARI_PASS_COUNT; pass++) {
            mari_bake_range range = bake->mesh.levels[level].passes[pass];
            assert_true(range.index_count > 0 || (level > 0 && pass == MARI_PASS_OUTLINE));
            for (int i = 0; i < range.index_count; i++) {
                assert_in_range(material_at(bake, range.first_index + i), first_material[pass],
                                last_material[pass]);
            }
        }
    }
    mari_bake_destroy(bake);
}

static void blended_triangles_follow_the_queue_and_keep_their_order(void **state)
{
    mari_avatar *avatar = *state;
    avatar->materials[2].mtoon.blend_writes_depth = false;
    avatar->materials[3].mtoon.render_queue_offset = -1;
    mari_bake *bake = bake_still(avatar, NULL);
    const mari_mesh *first = &avatar->meshes[3];
    int start = bake->mesh.levels[0].passes[MARI_PASS_BLEND].first_index;
    for (int i = 0; i < first->index_count; i++) {
        assert_int_equal(bake->vertex_sources[mari_bake_index(&bake->mesh, start + i)],
                         (uint32_t)first->first_vertex + first->indices[i]);
    }
    mari_bake_destroy(bake);
}

static void all_modes_share_one_mesh(void **state)
{
    mari_take *take = test_generate_take(*state, "wave", 2, 1);
    mari_bake *bones = test_bake(take, NULL);
    for (mari_bake_mode mode = MARI_BAKE_VAT; mode <= MARI_BAKE_GEOMETRY; mode++) {
        mari_bake_options options = test_bake_options(mode);
        mari_bake *other = test_bake(take, &options);
        assert_int_equal(other->mesh.index_count, bones->mesh.index_count);
        assert_memory_equal(other->mesh.indices, bones->mesh.indices,
                            2 * (size_t)bones->mesh.index_count);
        assert_memory_equal(other->vertex_sources, bones->vertex_sources,
                            4 * (size_t)bones->mesh.vertex_count);
        mari_bake_destroy(other);
    }
    mari_bake_destroy(bones);
    mari_take_destroy(take);
}

/* A straight tube could be two rings, but then it could not bend. */
static void coarse_levels_still_bend_at_the_joints(void **state)
{
    mari_bake *bake = bake_still(*state, NULL);
    const mari_bake_mesh *mesh = &bake->mesh;
    assert_true(mesh->level_count >= 4);
    for (int level = 1; level < mesh->level_count; level++) {
        mari_bake_range range = mari_bake_surface(&mesh->levels[level]);
        assert_true(mesh->levels[level].error > mesh->levels[level - 1].error);
        assert_true(range.index_count < mari_bake_surface(&mesh->levels[level - 1]).index_count);
        for (int i = range.first_index; level < 3 && i < range.first_index + range.index_count;
             i += 3) {
            assert_near(mesh->positions[mari_bake_index(mesh, i)].y,
                        mesh->positions[mari_bake_index(mesh, i + 1)].y, 0.5); /* two bones */
        }
    }
    mari_bake_destroy(bake);
}

/* Makes the second arm a sleeve around the first, on the same bones or on its own. */
static void dress_first_arm(mari_avatar *avatar, bool same_bones)
{
    mari_mesh *skin = &avatar->meshes[0], *sleeve = &avatar->meshes[1];
    for (int i = 0; i < skin->vertex_count; i++) {
        sleeve->positions[i] = mari_vec3_add_scaled(skin->positions[i], skin->normals[i], 0.004f);
    }
    if (same_bones) sleeve->binds = skin->binds;
    avatar->mesh_count = 2;
    skin->morph_count = sleeve->morph_count = avatar->expression_count = 0;
    mari_avatar_count_meshes(avatar);
}

static void assert_skin_shows(const mari_avatar *avatar, bool from_afar)
{
    mari_bake *bake = bake_still(avatar, NULL);
    int last = bake->mesh.level_count - 1;
    assert_true(last > 0 && triangles_of(bake, last, 1) > 0);
    assert_int_equal(triangles_of(bake, last, 0) > 0, from_afar);
    mari_bake_destroy(bake);
}

static void coarse_levels_leave_out_only_what_stays_covered(void **state)
{
    mari_avatar *avatar = *state;
    avatar->materials[1].alpha_cutoff = 0.1f;
    dress_first_arm(avatar, false);
    assert_skin_shows(avatar, true);
    dress_first_arm(avatar, true);
    assert_skin_shows(avatar, false);
    avatar->materials[1].alpha_cutoff = 0.5f; /* half of the sleeve's checks become holes */
    assert_skin_shows(avatar, true);
}

static void close_layers_are_pinned_when_their_colours_differ(void **state)
{
    mari_avatar *avatar = *state;
    dress_first_arm(avatar, false);
    for (int i = 0; i < 2; i++) avatar->materials[i].slots[MARI_SLOT_BASE].texture = MARI_NONE;
    mari_bake *alike = bake_still(avatar, NULL);
    avatar->materials[1].base_color.x = 0;
    mari_bake *striking = bake_still(avatar, NULL);
    assert_true(alike->mesh.levels[1].error < 0.004f);
    assert_true(striking->mesh.levels[1].error > 0.004f); /* the fine levels saved too little */
    mari_bake_destroy(alike);
    mari_bake_destroy(striking);
}

static void first_person_meshes_are_left_out(void **state)
{
    mari_avatar *avatar = *state;
    for (int i = 1; i < avatar->mesh_count; i++) avatar->meshes[i].view = MARI_VIEW_FIRST_PERSON;
    mari_bake *bake = bake_still(avatar, NULL);
    assert_int_equal(mari_bake_own_vertices(bake), avatar->meshes[0].vertex_count);
    mari_bake_destroy(bake);

    avatar->meshes[0].view = MARI_VIEW_FIRST_PERSON;
    mari_error error;
    assert_null(mari_bake_create(avatar, NULL, 0, NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_INVALID);
}

static void uvs_lie_in_their_tiles_and_lead_back(void **state)
{
    mari_avatar *avatar = *state;
    mari_material materials[13];
    for (int i = 0; i < 13; i++) materials[i] = avatar->materials[i % 4];
    avatar->materials = materials;
    avatar->material_count = 13;
    avatar->meshes[7].parts[0].material = 12;
    mari_bake *bake = bake_still(avatar, NULL);
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        int number = (int)bake->mesh.ids[i].material, each = avatar->meshes[0].vertex_count;
        int source = (int)bake->vertex_sources[i], row = number / 10;
        const mari_bake_material *material = &bake->materials[number];
        mari_vec4 uv = bake->mesh.uvs[i];
        mari_vec2 own = avatar->meshes[source / each].uvs[0][source % each];
        assert_near(uv.x, number % 10 + 0.5, 0.5);
        assert_near(1 - uv.y, row + 0.5, 0.5); /* V as an importer flips it */
        if (i >= mari_bake_own_vertices(bake)) continue;
        assert_near(uv.x * material->uv_scale.x + material->uv_offset.x, own.x, 1e-5);
        assert_near(uv.y * material->uv_scale.y + material->uv_offset.y, own.y, 1e-5);
    }
    mari_bake_destroy(bake);
}

static const mari_texture_use *base_of(const mari_bake *bake, int material)
{
    return &bake->materials[material].surface.slots[MARI_SLOT_BASE];
}

static void small_pictures_share_a_layer_and_keep_their_texels(void **state)
{
    mari_bake *bake = bake_still(*state, NULL);
    assert_true(bake->layer_side == 64 && bake->layer_count == 2);
    for (int i = 0; i < 4; i++) {
        const mari_bake_picture *picture = &bake->pictures[base_of(bake, i)->texture];
        assert_true(picture->x % picture->width == 0 && picture->y % picture->height == 0);
        for (int texel = 0; texel < picture->width * picture->height; texel++) {
            int x = texel % picture->width, y = texel / picture->width;
            mari_vec2 uv = {((float)x + 0.5f) / (float)picture->width - 2,
                            ((float)y + 0.5f) / (float)picture->height + 3};
            assert_int_equal(mari_bake_texel(bake, base_of(bake, i), uv)[0],
                             (x / 8 + y / 8) % 2 ? 40 : 240);
        }
    }
    mari_bake_destroy(bake);
}

/* Orange at alpha 255 and blue at 100 weigh 256 to 101, in linear light. */
static void shrinking_averages_light_by_alpha(void **state)
{
    mari_bake_options options = mari_bake_defaults();
    options.texture_size = 5;
    mari_bake *bake = bake_still(*state, &options);
    assert_int_equal(bake->layer_side, 4);
    const uint8_t *texel = mari_bake_texel(bake, base_of(bake, 0), (mari_vec2){0.3f, 0.3f});
    assert_near(texel[0], 208, 1);
    assert_near(texel[3], 177.5, 0.5);
    mari_bake_destroy(bake);
}

static void the_budget_spares_the_face(void **state)
{
    mari_avatar *avatar = *state;
    for (int i = 1; i < avatar->mesh_count; i++) avatar->meshes[i].morph_count = 0;
    mari_avatar_count_meshes(avatar);
    avatar->textures[0].image = 3;
    avatar->textures[3].image = 0;
    mari_bake_options options = mari_bake_defaults();
    options.texture_budget = 12000;
    mari_bake *bake = bake_still(avatar, &options);
    assert_at_most((double)mari_bake_describe(bake).texture_bytes, 12000);
    assert_int_equal(bake->pictures[base_of(bake, 0)->texture].width, 32);
    mari_bake_destroy(bake);
}

static void an_unreadable_image_is_left_out_with_a_warning(void **state)
{
    mari_avatar *avatar = *state;
    avatar->images[1].file.size = 20;
    test_warnings warnings = {0};
    mari_bake_options options = mari_bake_defaults();
    options.observer = test_observer(&warnings);
    mari_bake *bake = bake_still(avatar, &options);
    assert_int_equal(warnings.count, 1);
    assert_int_equal(base_of(bake, 1)->texture, MARI_NONE);
    assert_int_equal(bake->picture_count, 3);
    mari_bake_destroy(bake);
}

#define WITH_AVATAR(test) cmocka_unit_test_setup_teardown(test, begin_avatar, end_avatar)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_AVATAR(each_pass_holds_its_materials),
        WITH_AVATAR(blended_triangles_follow_the_queue_and_keep_their_order),
        WITH_AVATAR(all_modes_share_one_mesh),
        WITH_AVATAR(coarse_levels_still_bend_at_the_joints),
        WITH_AVATAR(coarse_levels_leave_out_only_what_stays_covered),
        WITH_AVATAR(close_layers_are_pinned_when_their_colours_differ),
        WITH_AVATAR(first_person_meshes_are_left_out),
        WITH_AVATAR(uvs_lie_in_their_tiles_and_lead_back),
        WITH_AVATAR(small_pictures_share_a_layer_and_keep_their_texels),
        WITH_AVATAR(shrinking_averages_light_by_alpha),
        WITH_AVATAR(the_budget_spares_the_face),
        WITH_AVATAR(an_unreadable_image_is_left_out_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
