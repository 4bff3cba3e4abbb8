/* The sample's prop: a wooden staff for an adult, with a leather grip and a brass head. */
#include "sample/clay.h"
#include "sample/sample.h"

enum { WOOD, LEATHER, BRASS, GEM, MATERIAL_COUNT };

/* clang-format off */
static const struct {
    const char *name;
    mari_vec4 color;
} paints[MATERIAL_COUNT] = {
    [WOOD] = {"StaffWood", {0.48f, 0.24f, 0.09f, 1}},
    [LEATHER] = {"StaffGrip", {0.036f, 0.08f, 0.27f, 1}},
    [BRASS] = {"StaffBrass", {0.92f, 0.55f, 0.09f, 1}},
    [GEM] = {"StaffGem", {0.02f, 0.5f, 0.58f, 1}},
};

/* Lathed shapes: each ring's height and radius, up to the first at height 0. */
static const struct {
    int material;
    mari_vec2 rings[7];
} shapes[] = {
    {WOOD, {{-0.3f, 0.016f}, {0.95f, 0.018f}}},
    {LEATHER, {{-0.09f, 0.016f}, {-0.085f, 0.02f}, {0.385f, 0.021f}, {0.39f, 0.017f}}},
    {BRASS, {{-0.35f, 0}, {-0.335f, 0.022f}, {-0.3f, 0.024f}, {-0.27f, 0.016f}}},
    {BRASS, {{0.86f, 0.017f}, {0.88f, 0.032f}, {0.9f, 0.021f}, {0.94f, 0.026f}, {0.975f, 0.056f},
             {0.98f, 0}}},
    {GEM, {{0.96f, 0.03f}, {0.995f, 0.06f}, {1.035f, 0.067f}, {1.075f, 0.053f}, {1.1f, 0.026f},
           {1.106f, 0}}},
};
/* clang-format on */

static mari_material material_of(int index)
{
    mari_material material = mari_material_defaults();
    material.name = paints[index].name;
    material.base_color = paints[index].color;
    material.metallic = 0.0f;
    material.roughness = index >= BRASS ? 0.3f : 0.7f;
    return material;
}

static void model_staff(mari_clay *clay)
{
    for (int i = 0; i < MARI_COUNT_OF(shapes); i++) {
        mari_sweep sweep = {shapes[i].material, .sides = 12, .steps = 1, MARI_AXIS_X, MARI_AXIS_Y};
        for (int k = 0; k < MARI_COUNT_OF(shapes[i].rings); k++) {
            mari_vec2 ring = shapes[i].rings[k];
            sweep.rings[k] = (mari_ring){{0.0f, ring.x, 0.0f}, ring.y, ring.y, 0};
        }
        mari_clay_sweep(clay, &sweep);
    }
}

static bool assemble(mari_avatar *staff, mari_bytes file, mari_arena *scratch,
                     const mari_load_options *options, mari_error *error)
{
    (void)file, (void)options;
    mari_arena *arena = &staff->arena;
    const mari_rig rig = {.joint_count = 1}; /* every role is its one joint */
    mari_transform rest = mari_transform_identity();
    mari_skeleton_desc desc = {1, (const int[]){MARI_NONE}, &rest, (const char *const[]){"staff"}};
    staff->skeleton = mari_skeleton_create(&desc, NULL, error);
    staff->binds = MARI_COPY(arena, mari_bind, (&(mari_bind){0, mari_mat34_identity()}), 1);
    staff->meshes = MARI_NEW(arena, mari_mesh, 1);
    staff->materials = MARI_NEW(arena, mari_material, MATERIAL_COUNT);
    if (!staff->skeleton || !mari_arena_check(arena, error)) return false;
    staff->bind_count = staff->mesh_count = 1;
    for (; staff->material_count < MATERIAL_COUNT; staff->material_count++)
        staff->materials[staff->material_count] = material_of(staff->material_count);
    *staff->meshes = (mari_mesh){.name = "staff", .skin = MARI_NONE};
    mari_clay clay = {.arena = scratch, .rig = &rig};
    model_staff(&clay);
    mari_clay_to_mesh(staff->meshes, arena, &clay, MATERIAL_COUNT);
    mari_avatar_count_meshes(staff);
    return mari_arena_check(scratch, error) && mari_arena_check(arena, error);
}

mari_avatar *mari_staff_create(mari_error *error)
{
    mari_load_options options = mari_load_defaults();
    return mari_avatar_read_with(assemble, (mari_bytes){0}, &options, error);
}
