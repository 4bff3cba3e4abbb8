/* Squares that face an orthographic camera, against the formulas of MToon and glTF. */
#include "base/buffer.h"
#include "math/color.h"
#include "stage.h"
#include <string.h>

enum { MOST_SQUARES = 16, ACROSS = 4, CELL = TEST_SIDE / ACROSS };

/* The view is 4 m wide and holds a grid of cells, each with a square of 0.5 m in its middle. */
typedef struct board {
    mari_avatar *avatar;
    mari_scene scene;
    test_picture picture;
} board;

static const mari_vec3 lit = {0.8f, 0.5f, 0.2f}, shade = {0.1f, 0.2f, 0.4f};
static const mari_vec3 light = {0.9f, 0.8f, 0.7f}, black = {0, 0, 0};

static int make_board(void **state)
{
    static board b;
    mari_error error;
    mari_load_options options = mari_load_defaults();
    mari_avatar *avatar = mari_avatar_create(&options, &error);
    assert_done(avatar, error);
    const int parent = MARI_NONE;
    mari_transform rest = mari_transform_identity();
    mari_bind bind = {0, mari_mat34_identity()};
    avatar->skeleton =
        mari_skeleton_create(&(mari_skeleton_desc){1, &parent, &rest, NULL}, NULL, &error);
    avatar->bind_count = 1;
    avatar->binds = MARI_COPY(&avatar->arena, mari_bind, &bind, 1);
    avatar->meshes = MARI_NEW(&avatar->arena, mari_mesh, MOST_SQUARES);
    avatar->materials = MARI_NEW(&avatar->arena, mari_material, MOST_SQUARES);
    avatar->textures = MARI_NEW(&avatar->arena, mari_texture, MOST_SQUARES);
    avatar->images = MARI_NEW(&avatar->arena, mari_image, MOST_SQUARES);
    require(avatar->skeleton && avatar->arena.failure == MARI_OK);

    b = (board){avatar, .scene = mari_scene_defaults()};
    b.scene.view = (mari_view){mari_mat34_identity(),
                               {{0.5f, 0, 0, -1}, {0, 0.5f, 0, 1}, {0, 0, -0.1f, 0}, {0, 0, 0, 1}}};
    b.scene.light = (mari_light){MARI_AXIS_Z, light, black, black};
    b.scene.floor.radius = 0;
    *state = &b;
    return 0;
}

static int free_board(void **state)
{
    mari_avatar_destroy(((board *)*state)->avatar);
    return 0;
}

static mari_vec3 cell_centre(int cell)
{
    int row = cell / ACROSS;
    return (mari_vec3){(float)(cell % ACROSS) + 0.5f, -(float)row - 0.5f, 0};
}

/* Its normal leans towards +X until it has `facing` in Z. Its UVs run right and down. */
static mari_material *add_square(board *b, int cell, float depth, float facing)
{
    static const mari_vec2 uvs[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    static const float weights[16] = {[0] = 1, [4] = 1, [8] = 1, [12] = 1};
    mari_avatar *avatar = b->avatar;
    mari_arena *arena = &avatar->arena;
    mari_vec3 positions[4], normals[4];
    for (int i = 0; i < 4; i++) {
        mari_vec3 corner = {0.5f * uvs[i].x - 0.25f, 0.25f - 0.5f * uvs[i].y, depth};
        positions[i] = mari_vec3_add(cell_centre(cell), corner);
        normals[i] = (mari_vec3){sqrtf(1 - facing * facing), 0, facing};
    }
    mari_mesh_part part = {avatar->material_count, 0, 4, 0, 6};
    avatar->meshes[avatar->mesh_count++] =
        (mari_mesh){"square",
                    .skin = MARI_NONE,
                    .vertex_count = 4,
                    .positions = MARI_COPY(arena, mari_vec3, positions, 4),
                    .normals = MARI_COPY(arena, mari_vec3, normals, 4),
                    .uvs = {MARI_COPY(arena, mari_vec2, uvs, 4)},
                    .influence_count = 4,
                    .binds = MARI_NEW(arena, uint16_t, 16),
                    .weights = MARI_COPY(arena, float, weights, 16),
                    .index_count = 6,
                    .indices = MARI_COPY(arena, uint32_t, indices, 6),
                    .part_count = 1,
                    .parts = MARI_COPY(arena, mari_mesh_part, &part, 1)};
    require(arena->failure == MARI_OK);
    mari_material *material = &avatar->materials[avatar->material_count++];
    *material = mari_material_defaults();
    material->name = "square";
    material->shading = MARI_SHADING_MTOON;
    material->base_color = mari_vec4_make(lit, 1);
    material->mtoon.shade_color = shade;
    return material;
}

static void turn_last_square_away(board *b)
{
    static const uint32_t indices[] = {2, 1, 0, 3, 2, 0};
    memcpy(b->avatar->meshes[b->avatar->mesh_count - 1].indices, indices, sizeof indices);
}

/* Of 8 by 8 texels: its top left quarter is `corner`, as 0xRRGGBBAA, and the rest is `rest`. */
static int add_texture(board *b, uint32_t corner, uint32_t rest)
{
    uint8_t rgba[8 * 8 * 4];
    for (int i = 0; i < MARI_COUNT_OF(rgba); i++)
        rgba[i] = (uint8_t)((i / 4 % 8 < 4 && i / 32 < 4 ? corner : rest) >> (24 - i % 4 * 8));
    mari_error error;
    mari_buffer file = {0};
    assert_done(mari_image_encode_png(&file, &(mari_pixels){8, 8, rgba}, &error), error);
    mari_avatar *avatar = b->avatar;
    avatar->images[avatar->image_count++] = (mari_image){
        "picture", {MARI_COPY(&avatar->arena, uint8_t, file.data, file.size), file.size}};
    mari_buffer_release(&file);
    avatar->textures[avatar->texture_count] =
        (mari_texture){.image = avatar->texture_count, .wrap_u = GL_REPEAT, .wrap_v = GL_REPEAT};
    return avatar->texture_count++;
}

static void draw_instance(board *b, const mari_instance *instance)
{
    mari_error error;
    mari_avatar_count_meshes(b->avatar);
    mari_take *take = mari_take_from_own_clip(b->avatar, NULL, MARI_NONE, 30, &error);
    assert_done(take, error);
    mari_bake *bake = test_quick_bake(b->avatar, (const mari_take *[]){take}, 1, MARI_BAKE_BONES);
    test_stage stage = test_stage_open(MARI_GL_ANY);
    mari_render_model *model = test_model(bake, instance, 1);
    test_draw(&b->picture, &stage, &b->scene, model);
    mari_render_model_destroy(model);
    test_stage_close(&stage);
    mari_bake_destroy(bake);
    mari_take_destroy(take);
}

static void draw(board *b)
{
    mari_instance instance = mari_instance_defaults();
    draw_instance(b, &instance);
}

/* `right` and `down` count pixels from the cell's middle; a square reaches 8 each way. */
static const uint8_t *pixel(const board *b, int cell, int right, int down)
{
    return b->picture
        .rgba[cell / ACROSS * CELL + CELL / 2 + down][cell % ACROSS * CELL + CELL / 2 + right];
}

static float levels_off(const uint8_t *found, mari_vec3 linear)
{
    const float channels[] = {linear.x, linear.y, linear.z};
    float worst = found[3] == 255 ? 0 : 255;
    for (int c = 0; c < 3; c++)
        worst = mari_max(worst, fabsf((float)found[c] - 255 * mari_linear_to_srgb(channels[c])));
    return worst;
}

#define assert_color(found, linear) assert_at_most(levels_off(found, linear), 2)

static mari_vec3 under_light(mari_vec3 color)
{
    return mari_vec3_mul(color, light);
}

static void the_toon_ramp_follows_shift_and_toony(void **state)
{
    board *b = *state;
    add_square(b, 0, 0, 1);
    add_square(b, 1, 0, -0.5f);
    add_square(b, 2, 0, 0.2f)->mtoon.shading_toony = 0.5f;
    add_square(b, 3, 0, 0.2f)->mtoon.shading_shift = -0.4f;
    mari_material *shifted = add_square(b, 4, 0, 0.2f);
    shifted->mtoon.shading_toony = 0;
    shifted->slots[MARI_SLOT_SHADING_SHIFT].texture = add_texture(b, 0x66ffffff, 0x66ffffff);
    shifted->slots[MARI_SLOT_SHADING_SHIFT].strength = -2;
    add_square(b, 5, 0, -1)->slots[MARI_SLOT_SHADE].texture =
        add_texture(b, 0xff00ffff, 0xff00ffff);
    add_square(b, 6, 0, -1)->shading = MARI_SHADING_UNLIT;
    draw(b);
    assert_color(pixel(b, 0, 0, 0), under_light(lit));
    assert_color(pixel(b, 1, 0, 0), under_light(shade));
    assert_color(pixel(b, 2, 0, 0), under_light(mari_vec3_lerp(shade, lit, 0.7f)));
    assert_color(pixel(b, 3, 0, 0), under_light(shade));
    assert_color(pixel(b, 4, 0, 0), under_light(mari_vec3_lerp(shade, lit, (0.2f - 0.8f + 1) / 2)));
    assert_color(pixel(b, 5, 0, 0), under_light((mari_vec3){shade.x, 0, shade.z}));
    assert_color(pixel(b, 6, 0, 0), lit);
    assert_int_equal(b->picture.stats.draw_calls, 1);
}

static void rim_matcap_emission_and_ambient_add_to_it(void **state)
{
    board *b = *state;
    b->scene.light = (mari_light){MARI_AXIS_Z, black, {0.3f, 0.3f, 0.3f}, {0.1f, 0.1f, 0.1f}};
    const mari_vec3 ambient = mari_vec3_scale(lit, 0.2f), blue = {0, 0, 0.8f};
    mari_mtoon *rim = &add_square(b, 0, 0, 0.6f)->mtoon;
    rim->rim_color = blue, rim->rim_fresnel_power = 2, rim->rim_lift = 0.1f,
    rim->rim_lighting_mix = 0.5f;
    mari_material *matcap = add_square(b, 1, 0, 0.7f);
    for (int i = 0; i < 4; i++)
        b->avatar->meshes[1].normals[i] = (mari_vec3){-0.5f, 0.5f, sqrtf(0.5f)};
    matcap->slots[MARI_SLOT_MATCAP].texture = add_texture(b, 0x0000ffff, 0x000000ff);
    matcap->mtoon.matcap_color = blue, matcap->mtoon.rim_lighting_mix = 0;
    mari_material *glowing = add_square(b, 2, 0, 1);
    glowing->emission = (mari_vec3){0.5f, 0.5f, 0.8f};
    glowing->slots[MARI_SLOT_EMISSION].texture = matcap->slots[MARI_SLOT_MATCAP].texture;
    draw(b);
    assert_color(pixel(b, 0, 0, 0), mari_vec3_add_scaled(ambient, blue, 0.5f * 0.5f * 0.6f));
    assert_color(pixel(b, 1, 0, 0), mari_vec3_add(ambient, blue));
    assert_color(pixel(b, 2, -4, -4), mari_vec3_add(ambient, blue));
    assert_color(pixel(b, 2, 4, 4), ambient);
}

static void a_normal_map_leans_right_for_red_and_up_for_green(void **state)
{
    board *b = *state;
    const uint32_t leanings[] = {0xda80daff, 0x2580daff, 0x80dadaff, 0x8025daff};
    for (int i = 0; i < 4; i++)
        add_square(b, i, 0, 1)->slots[MARI_SLOT_NORMAL].texture =
            add_texture(b, leanings[i], leanings[i]);
    b->scene.light.direction = (mari_vec3){1, 1, 0};
    draw(b);
    for (int i = 0; i < 4; i++) assert_color(pixel(b, i, 0, 0), under_light(i % 2 ? shade : lit));

    b->scene.view.clip_from_view[1][1] *= -1, b->scene.view.clip_from_view[1][3] *= -1;
    draw(b); /* upside down, so the first row of cells is the last */
    for (int i = 0; i < 4; i++)
        assert_color(pixel(b, 12 + i, 0, 0), under_light(i % 2 ? shade : lit));
}

static void uvs_scroll_and_turn_before_their_transform(void **state)
{
    board *b = *state;
    int texture = add_texture(b, 0xffffffff, 0x000000ff);
    mari_material *materials[5];
    for (int i = 0; i < 5; i++) {
        materials[i] = add_square(b, i, 0, 1);
        materials[i]->slots[MARI_SLOT_BASE].texture = texture;
    }
    materials[1]->mtoon.uv_scroll_speed.x = materials[3]->mtoon.uv_scroll_speed.x = 0.25f;
    materials[2]->mtoon.uv_rotation_speed = MARI_PI / 4;
    materials[3]->slots[MARI_SLOT_UV_MASK].texture = add_texture(b, 0xffff00ff, 0xffff00ff);
    materials[4]->slots[MARI_SLOT_BASE].offset.y = 0.5f;
    b->scene.time = 2;
    draw(b);
    const int white_quarter[] = {0, 1, 1, 0, 2}; /* in the order of reading */
    for (int i = 0; i < 5 * 4; i++) {
        assert_color(pixel(b, i / 4, i % 2 ? 4 : -4, i % 4 < 2 ? -4 : 4),
                     i % 4 == white_quarter[i / 4] ? under_light(lit) : black);
    }
}

static void add_veil(board *b, int cell, float depth, mari_vec3 color, bool writes_depth, int queue)
{
    mari_material *material = add_square(b, cell, depth, 1);
    material->alpha_mode = MARI_ALPHA_BLEND;
    material->base_color = mari_vec4_make(color, 0.5f);
    material->mtoon.blend_writes_depth = writes_depth;
    material->mtoon.render_queue_offset = queue;
}

static void cut_outs_sides_and_the_draw_order_hold(void **state)
{
    board *b = *state;
    const mari_vec3 red = {1, 0, 0}, green = {0, 1, 0};
    mari_material *cut = add_square(b, 0, 0, 1);
    cut->alpha_mode = MARI_ALPHA_MASK;
    cut->slots[MARI_SLOT_BASE].texture = add_texture(b, 0xffffff70, 0xffffff90);
    add_square(b, 1, 0, -1);
    turn_last_square_away(b);
    add_square(b, 2, 0, -1)->double_sided = true;
    turn_last_square_away(b);
    add_veil(b, 3, 1, red, false, 0); /* the farther, but later in the queue */
    add_veil(b, 3, 2, green, false, -1);
    add_square(b, 3, 0, 1);
    add_veil(b, 4, 1, red, false, -9); /* hidden by the depth of the next */
    add_veil(b, 4, 2, green, true, 9);
    add_square(b, 4, 0, 1);
    draw(b);
    assert_int_equal(pixel(b, 0, -4, -4)[3], 0);
    assert_color(pixel(b, 0, 4, 4), under_light(lit));
    assert_int_equal(pixel(b, 1, 0, 0)[3], 0);
    assert_color(pixel(b, 2, 0, 0), under_light(lit));
    mari_vec3 under_green = mari_vec3_lerp(lit, green, 0.5f);
    assert_color(pixel(b, 3, 0, 0), under_light(mari_vec3_lerp(under_green, red, 0.5f)));
    assert_color(pixel(b, 4, 0, 0), under_light(under_green));
    assert_int_equal(b->picture.stats.draw_calls, 3);
}

/* An outline is the back faces pushed along their normals, which here point right. */
static void outlines_have_their_width_and_colour(void **state)
{
    board *b = *state;
    const mari_vec3 ink = {0.5f, 0.25f, 1};
    for (int i = 0; i < 4; i++) {
        mari_mtoon *toon = &add_square(b, i, 0, 0)->mtoon;
        turn_last_square_away(b);
        toon->outline_mode = i == 1 ? MARI_OUTLINE_SCREEN : MARI_OUTLINE_WORLD;
        toon->outline_width = i == 1 ? 6.0f / TEST_SIDE : 5.0f / CELL;
        toon->outline_color = ink;
        toon->outline_lighting_mix = (float)(i == 2);
        toon->shading_shift = 1;
    }
    b->avatar->materials[2].slots[MARI_SLOT_OUTLINE_WIDTH].texture =
        add_texture(b, 0xff66ffff, 0xff66ffff);
    /* Every corner of this one has scrolled into the middle of the narrow quarter. */
    b->avatar->materials[3].slots[MARI_SLOT_OUTLINE_WIDTH].texture =
        add_texture(b, 0xff66ffff, 0xffffffff);
    b->avatar->materials[3].mtoon.uv_scroll_speed = (mari_vec2){0.125f, 0.125f};
    b->scene.time = 2;
    draw(b);
    const int pixels[] = {5, 6, 2, 2};
    for (int i = 0; i < 4; i++) {
        assert_color(pixel(b, i, 7 + pixels[i], 0),
                     i == 2 ? mari_vec3_mul(ink, under_light(lit)) : ink);
        assert_int_equal(pixel(b, i, 8 + pixels[i], 0)[3], 0);
    }
}

static void an_outline_stops_where_its_surface_is_cut_out_or_clear(void **state)
{
    board *b = *state;
    for (int i = 0; i < 2; i++) {
        mari_material *material = add_square(b, i, 0, 1);
        turn_last_square_away(b);
        material->alpha_mode = i ? MARI_ALPHA_BLEND : MARI_ALPHA_MASK;
        material->slots[MARI_SLOT_BASE].texture = add_texture(b, 0xffffff70, 0xffffffff);
        material->mtoon.outline_mode = MARI_OUTLINE_WORLD;
        material->mtoon.outline_width = 0.01f;
    }
    draw(b);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(pixel(b, i, -4, -4)[3], 0);
        assert_color(pixel(b, i, 4, 4), black);
    }
}

static void an_instance_tints_and_its_expressions_drive_materials(void **state)
{
    board *b = *state;
    static const mari_material_bind binds[] = {{0, MARI_MATERIAL_BASE_COLOR, {0, 1, 1, 1}},
                                               {1, MARI_MATERIAL_UV_TRANSFORM, {1, 1, 1, 0}}};
    mari_expression expression = {"blush", .group = MARI_EXPRESSION_GROUP_NONE,
                                  .material_bind_count = 2, .material_binds = binds};
    b->avatar->expression_count = 1;
    b->avatar->expressions = &expression;
    add_square(b, 0, 0, 1);
    add_square(b, 1, 0, 1)->slots[MARI_SLOT_BASE].texture = add_texture(b, 0xffffffff, 0x000000ff);
    const float weight = 0.5f;
    mari_instance instance = mari_instance_defaults();
    instance.expressions = &weight;
    instance.tint = (mari_vec3){1, 0.5f, 1};
    draw_instance(b, &instance);
    mari_vec3 blushing = mari_vec3_lerp(lit, (mari_vec3){0, 1, 1}, weight);
    assert_color(pixel(b, 0, 0, 0), under_light(mari_vec3_mul(blushing, instance.tint)));
    assert_color(pixel(b, 1, -4, -4), black);
    assert_color(pixel(b, 1, 4, -4), under_light(mari_vec3_mul(lit, instance.tint)));
}

static void an_instance_recolours_one_material(void **state)
{
    board *b = *state;
    for (int i = 0; i < 3; i++) add_square(b, i, 0, 1);
    const mari_vec4 colors[] = {{1, 1, 1, 0}, {0.2f, 0.5f, 1, 1}, {0.2f, 0.5f, 1, 0}};
    mari_instance instance = mari_instance_defaults();
    instance.material_colors = colors;
    draw_instance(b, &instance);
    mari_vec3 dye = mari_vec4_xyz(colors[1]);
    float brightest = fmaxf(lit.x, fmaxf(lit.y, lit.z));
    assert_color(pixel(b, 0, 0, 0), under_light(lit));
    assert_color(pixel(b, 1, 0, 0), under_light(mari_vec3_scale(dye, brightest)));
    assert_color(pixel(b, 2, 0, 0), under_light(mari_vec3_mul(dye, lit)));
}

/* The canvas encodes too, so here the curve is applied twice. */
static void the_shader_can_encode_srgb_itself(void **state)
{
    board *b = *state;
    add_square(b, 0, 0, 1)->shading = MARI_SHADING_UNLIT;
    b->scene.encode_srgb = true;
    draw(b);
    assert_color(pixel(b, 0, 0, 0), mari_vec3_make(0.9063f, 0.7354f, 0.4845f));
}

static void haze_grows_with_distance(void **state)
{
    board *b = *state;
    add_square(b, 0, 0, 1);
    b->scene.view = mari_view_look_at(mari_vec3_add(cell_centre(0), (mari_vec3){0, 0, 5}),
                                      cell_centre(0), 0.2f, 1);
    b->scene.haze = (mari_haze){shade, .start = 3, .density = 0.25f};
    draw(b);
    assert_color(b->picture.rgba[TEST_SIDE / 2][TEST_SIDE / 2],
                 mari_vec3_lerp(shade, under_light(lit), expf(-0.5f)));
}

/* Head on, a fully rough dielectric adds a quarter of its 4% reflectance to Lambert's term. */
static void other_materials_are_physically_based_and_take_vertex_colours(void **state)
{
    board *b = *state;
    mari_vec4 colors[4] = {{1, 0, 1, 1}, {1, 0, 1, 1}, {1, 0, 1, 1}, {1, 0, 1, 1}};
    for (int i = 0; i < 4; i++) {
        mari_material *material = add_square(b, i, 0, 1);
        material->shading = i < 3 ? MARI_SHADING_PBR : MARI_SHADING_MTOON;
        material->metallic = (float)(i == 1);
        if (i >= 2) b->avatar->meshes[i].colors = colors;
    }
    draw(b);
    assert_color(pixel(b, 0, 0, 0), under_light((mari_vec3){0.81f, 0.51f, 0.21f}));
    assert_color(pixel(b, 1, 0, 0), under_light(mari_vec3_scale(lit, 0.25f)));
    assert_color(pixel(b, 2, 0, 0), under_light((mari_vec3){0.81f, 0.01f, 0.21f}));
    assert_color(pixel(b, 3, 0, 0), under_light(lit));
}

#define BOARD_TEST(name) cmocka_unit_test_setup_teardown(name, make_board, free_board)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOARD_TEST(the_toon_ramp_follows_shift_and_toony),
        BOARD_TEST(rim_matcap_emission_and_ambient_add_to_it),
        BOARD_TEST(a_normal_map_leans_right_for_red_and_up_for_green),
        BOARD_TEST(uvs_scroll_and_turn_before_their_transform),
        BOARD_TEST(cut_outs_sides_and_the_draw_order_hold),
        BOARD_TEST(outlines_have_their_width_and_colour),
        BOARD_TEST(an_outline_stops_where_its_surface_is_cut_out_or_clear),
        BOARD_TEST(an_instance_tints_and_its_expressions_drive_materials),
        BOARD_TEST(an_instance_recolours_one_material),
        BOARD_TEST(the_shader_can_encode_srgb_itself),
        BOARD_TEST(haze_grows_with_distance),
        BOARD_TEST(other_materials_are_physically_based_and_take_vertex_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
