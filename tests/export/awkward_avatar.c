#include "export/fixture.h"
#include "harness/generated_avatar.h"
#include "harness/harness.h"

static void spoil_skeleton(mari_avatar *avatar)
{
    static const char *const names[] = {
        "a", "a", "a_2", "", "\xe9\xab\xaa", "9 /.:", "\"]\n}\\ @x@ <", "RootMotion"};
    mari_skeleton *skeleton = avatar->skeleton;
    for (int i = 0; i < MARI_COUNT_OF(names); i++) skeleton->names[i] = names[i];
    skeleton->parents[1] = MARI_NONE;
    avatar->binds[5].joint = avatar->binds[4].joint;
}

static void spoil_materials(mari_avatar *avatar)
{
    avatar->images[1].file.size = 9;
    avatar->textures[0].min_filter = 7;
    mari_material *material = &avatar->materials[0];
    material->name = avatar->skeleton->names[6];
    material->emission = (mari_vec3){3.0f, 0.5f, 0.0f};
    material->base_color.x = 1.5f;
    material->slots[MARI_SLOT_EMISSION] = material->slots[MARI_SLOT_BASE];
    material->slots[MARI_SLOT_EMISSION].uv_set = 1;
    avatar->materials[1].shading = MARI_SHADING_PBR;

    mari_material_bind *binds =
        MARI_NEW(&avatar->arena, mari_material_bind, MARI_MATERIAL_VALUE_COUNT);
    require(binds);
    for (mari_material_value value = 0; value < MARI_MATERIAL_VALUE_COUNT; value++)
        binds[value] = (mari_material_bind){0, value, {2.0f, 0.5f, 0.25f, -0.5f}};
    avatar->expressions[0].material_binds = binds;
    avatar->expressions[0].material_bind_count = MARI_MATERIAL_VALUE_COUNT;
}

mari_avatar *fixture_awkward_avatar(void)
{
    mari_avatar *avatar = test_generate_avatar((test_tentacles){2, 130, 2000, 32, 8});
    spoil_skeleton(avatar);
    spoil_materials(avatar);
    mari_mesh *mesh = &avatar->meshes[1];
    mesh->uvs[0] = NULL;
    mesh->morphs[0].delta_count = 0;
    mesh->colors = mesh->tangents = MARI_NEW(&avatar->arena, mari_vec4, mesh->vertex_count);
    require(mesh->colors);
    mesh->colors[0] = (mari_vec4){2.0f, -1.0f, 0.5f, 0.5f};
    return avatar;
}
