#include "harness/generated_avatar.h"

#include "base/buffer.h"
#include "harness/harness.h"
#include "support/image.h"

static const float arm_height = 1.5f, arm_radius = 0.06f, ring_radius = 0.4f;
enum { material_count = 4, gl_repeat = 10497 };

static mari_vec3 around(float turns, float radius)
{
    return (mari_vec3){radius * sinf(2 * MARI_PI * turns), 0, radius * cosf(2 * MARI_PI * turns)};
}

static void add_skeleton(mari_avatar *avatar, test_tentacles shape)
{
    int count = 1 + shape.arms * shape.bones_an_arm;
    int *parents = MARI_NEW(&avatar->arena, int, count);
    mari_transform *rest = MARI_NEW(&avatar->arena, mari_transform, count);
    avatar->binds = MARI_NEW(&avatar->arena, mari_bind, count);
    avatar->skins = MARI_NEW(&avatar->arena, mari_bind_range, 1);
    require(parents && rest && avatar->binds && avatar->skins);
    parents[0] = MARI_NONE;
    rest[0] = mari_transform_identity();
    for (int joint = 1; joint < count; joint++) {
        int arm = (joint - 1) / shape.bones_an_arm;
        bool first = (joint - 1) % shape.bones_an_arm == 0;
        parents[joint] = first ? 0 : joint - 1;
        rest[joint] = mari_transform_identity();
        rest[joint].translation = first ? around((float)arm / (float)shape.arms, ring_radius)
                                        : (mari_vec3){0, arm_height / (float)shape.bones_an_arm, 0};
    }
    mari_error error;
    avatar->skeleton =
        mari_skeleton_create(&(mari_skeleton_desc){count, parents, rest, NULL}, NULL, &error);
    assert_done(avatar->skeleton, error);
    for (int joint = 0; joint < count; joint++) {
        avatar->binds[joint] =
            (mari_bind){joint, mari_mat34_inverse(avatar->skeleton->rest_model[joint])};
    }
    avatar->bind_count = count;
    avatar->skins[avatar->skin_count++] = (mari_bind_range){"skin", 0, count};
}

/* The nearest bones of the arm, with weights that fall off smoothly to nothing. */
static void weigh_vertex(mari_mesh *mesh, int vertex, test_tentacles shape, int arm, float height)
{
    uint16_t *binds = mesh->binds + vertex * shape.influences;
    float *weights = mesh->weights + vertex * shape.influences;
    float place = height * (float)shape.bones_an_arm - 0.5f, sum = 0;
    int below = (int)floorf(place), above = below + 1;
    for (int i = 0; i < shape.influences && i < shape.bones_an_arm; i++) {
        bool downwards = above >= shape.bones_an_arm ||
                         (below >= 0 && place - (float)below < (float)above - place);
        int bone = downwards ? below-- : above++;
        binds[i] = (uint16_t)(1 + arm * shape.bones_an_arm + bone);
        weights[i] = mari_smoothstep(0.5f * (float)shape.influences, 0, fabsf(place - (float)bone));
        sum += weights[i];
    }
    for (int i = 0; i < shape.influences; i++) weights[i] /= sum;
}

static void add_vertices(mari_mesh *mesh, test_tentacles shape, int arm)
{
    mari_morph_target *bulge = mesh->morphs;
    for (int vertex = 0; vertex < mesh->vertex_count; vertex++) {
        int ring = vertex / (shape.sides + 1), side = vertex % (shape.sides + 1);
        float height = (float)ring / (float)(shape.rings - 1);
        float turns = (float)side / (float)shape.sides;
        mari_vec3 out = around(side == shape.sides ? 0 : turns, 1);
        mari_vec3 centre = around((float)arm / (float)shape.arms, ring_radius);
        centre.y = height * arm_height;
        mesh->positions[vertex] = mari_vec3_add_scaled(centre, out, arm_radius);
        mesh->normals[vertex] = out;
        mesh->uvs[0][vertex] = (mari_vec2){turns, 3 * height - 1};
        weigh_vertex(mesh, vertex, shape, arm, height);
        if (height < 0.5f) continue;
        bulge->vertices[bulge->delta_count] = (uint32_t)vertex;
        bulge->position_deltas[bulge->delta_count] = mari_vec3_scale(out, 0.1f * (height - 0.5f));
        bulge->normal_deltas[bulge->delta_count++] = (mari_vec3){0, -0.1f / arm_height, 0};
    }
}

static void add_arm(mari_avatar *avatar, test_tentacles shape, int arm)
{
    mari_arena *arena = &avatar->arena;
    int count = shape.rings * (shape.sides + 1), quads = (shape.rings - 1) * shape.sides;
    mari_morph_target bulge = {.name = "bulge",
                               .vertices = MARI_NEW(arena, uint32_t, count),
                               .position_deltas = MARI_NEW(arena, mari_vec3, count),
                               .normal_deltas = MARI_NEW(arena, mari_vec3, count)};
    mari_mesh_part part = {arm % material_count, 0, count, 0, 6 * quads};
    mari_mesh *mesh = &avatar->meshes[arm];
    *mesh = (mari_mesh){.name = "arm",
                        .vertex_count = count,
                        .positions = MARI_NEW(arena, mari_vec3, count),
                        .normals = MARI_NEW(arena, mari_vec3, count),
                        .uvs = {MARI_NEW(arena, mari_vec2, count)},
                        .influence_count = shape.influences,
                        .binds = MARI_NEW(arena, uint16_t, shape.influences * count),
                        .weights = MARI_NEW(arena, float, shape.influences *count),
                        .indices = MARI_NEW(arena, uint32_t, 6 * quads),
                        .part_count = 1,
                        .parts = MARI_COPY(arena, mari_mesh_part, &part, 1),
                        .morph_count = 1,
                        .morphs = MARI_COPY(arena, mari_morph_target, &bulge, 1)};
    require(arena->failure == MARI_OK);
    add_vertices(mesh, shape, arm);
    for (int quad = 0; quad < quads; quad++) {
        int low = quad + quad / shape.sides, high = low + shape.sides + 1;
        const int corners[] = {low, low + 1, high + 1, low, high + 1, high};
        for (int i = 0; i < 6; i++) mesh->indices[mesh->index_count++] = (uint32_t)corners[i];
    }
}

/* Checks of orange and half-transparent blue. */
static mari_image checkered_image(mari_arena *arena, int width, int height)
{
    static const uint8_t colors[2][4] = {{240, 140, 40, 255}, {40, 90, 220, 100}};
    mari_pixels pixels = {width, height, MARI_NEW(arena, uint8_t, 4 * width * height)};
    require(pixels.rgba);
    for (int i = 0; i < 4 * width * height; i++) {
        pixels.rgba[i] = colors[(i / 4 % width / 8 + i / 4 / width / 8) % 2][i % 4];
    }
    mari_buffer file = {0};
    mari_error error;
    assert_done(mari_image_encode_png(&file, &pixels, &error), error);
    mari_image image = {"checks", {MARI_COPY(arena, uint8_t, file.data, file.size), file.size}};
    mari_buffer_release(&file);
    return image;
}

static void add_materials(mari_avatar *avatar)
{
    static const char *const names[] = {"opaque", "cut out", "blended with depth", "blended"};
    avatar->material_count = avatar->texture_count = avatar->image_count = material_count;
    avatar->materials = MARI_NEW(&avatar->arena, mari_material, material_count);
    avatar->textures = MARI_NEW(&avatar->arena, mari_texture, material_count);
    avatar->images = MARI_NEW(&avatar->arena, mari_image, material_count);
    require(avatar->materials && avatar->textures && avatar->images);
    for (int i = 0; i < material_count; i++) {
        avatar->images[i] =
            checkered_image(&avatar->arena, i == 0 ? 64 : 32, i < 2 ? 64 : 16 * (i - 1));
        avatar->textures[i] = (mari_texture){.image = i, .wrap_u = gl_repeat, .wrap_v = gl_repeat};
        mari_material *material = &avatar->materials[i];
        *material = mari_material_defaults();
        material->name = names[i];
        material->shading = MARI_SHADING_MTOON;
        material->alpha_mode = (mari_alpha_mode)mari_min_int(i, MARI_ALPHA_BLEND);
        material->slots[MARI_SLOT_BASE].texture = material->slots[MARI_SLOT_SHADE].texture = i;
        material->mtoon.shade_color = (mari_vec3){0.5f, 0.4f, 0.6f};
        material->mtoon.blend_writes_depth = i == 2;
    }
    avatar->materials[0].mtoon.outline_mode = MARI_OUTLINE_WORLD;
    avatar->materials[0].mtoon.outline_width = 0.005f;
}

mari_avatar *test_generate_avatar(test_tentacles shape)
{
    static const mari_morph_bind bulges = {0, 1};
    static const mari_material_bind reddens = {0, MARI_MATERIAL_BASE_COLOR, {1, 0.2f, 0.2f, 1}};
    static const mari_expression happy = {.name = "happy",
                                          .group = MARI_EXPRESSION_GROUP_NONE,
                                          .morph_bind_count = 1,
                                          .morph_binds = &bulges,
                                          .material_bind_count = 1,
                                          .material_binds = &reddens};
    mari_error error;
    mari_load_options options = mari_load_defaults();
    mari_avatar *avatar = mari_avatar_create(&options, &error);
    assert_done(avatar, error);
    add_skeleton(avatar, shape);
    add_materials(avatar);
    avatar->expression_count = 1;
    avatar->expressions = MARI_COPY(&avatar->arena, mari_expression, &happy, 1);
    avatar->mesh_count = shape.arms;
    avatar->meshes = MARI_NEW(&avatar->arena, mari_mesh, shape.arms);
    require(avatar->meshes && avatar->expressions);
    for (int arm = 0; arm < shape.arms; arm++) add_arm(avatar, shape, arm);
    mari_avatar_count_meshes(avatar);
    return avatar;
}

mari_take *test_generate_take(const mari_avatar *avatar, const char *name, int frame_count,
                              float vigour)
{
    mari_error error;
    mari_take *take = mari_take_create(avatar, name, frame_count, 30, &error);
    assert_done(take, error);
    take->loops = true;
    int joints = avatar->skeleton->joint_count;
    float step = (float)avatar->mesh_count / (float)(joints - 1); /* one bone's share of an arm */
    for (int frame = 0; frame < frame_count; frame++) {
        float phase = 2 * MARI_PI * (float)frame / (float)mari_max_int(frame_count - 1, 1);
        for (int joint = 1; joint < joints; joint++) {
            float lag = 2.5f * step * (float)joint;
            mari_vec3 bend = {sinf(phase - lag), cosf(phase + lag), cosf(phase - lag)};
            mari_take_locals(take, frame)[joint].rotation =
                mari_quat_from_rotation_vector(mari_vec3_scale(bend, vigour * step));
        }
        mari_take_expressions(take, frame)[0] = 0.5f - 0.5f * cosf(phase);
        mari_take_morphs(take, frame)[0] = mari_take_expressions(take, frame)[0];
    }
    return take;
}
