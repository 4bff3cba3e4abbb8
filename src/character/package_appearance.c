/* The whole appearance of a package's mesh: its section of the file, and its checks. */
#include "character/package.h"

#include <string.h>

#define VEC2 "ff"
#define VEC3 "fff"
#define VEC4 "ffff"

static void code_material(mari_codec *codec, mari_material *material)
{
    MARI_CODE_FIELDS(codec, material->shading, "2");
    MARI_CODE_FIELDS(codec, material->base_color, VEC4);
    MARI_CODE_FIELDS(codec, material->emission, VEC3);
    MARI_CODE_FIELDS(codec, material->metallic, "f");
    MARI_CODE_FIELDS(codec, material->roughness, "f");
    MARI_CODE_FIELDS(codec, material->alpha_mode, "2");
    MARI_CODE_FIELDS(codec, material->alpha_cutoff, "f");
    MARI_CODE_FIELDS(codec, material->double_sided, "b");
    for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
        MARI_CODE_FIELDS(codec, material->slots[slot], "i1" VEC2 VEC2 "ff");
    }
    MARI_CODE_FIELDS(codec, material->mtoon, "bi" VEC3 "fff" VEC3 VEC3 "fff2f" VEC3 "f" VEC2 "f");
}

/* The first UVs are mostly those of the plain surface, and are then not stored again. */
static void code_vertices(mari_codec *codec, mari_package_mesh *mesh)
{
    mari_package_appearance *appearance = &mesh->appearance;
    int count = mesh->skin.vertex_count;
    bool differ = appearance->uvs[0] &&
                  memcmp(appearance->uvs[0], mesh->uvs, (size_t)count * sizeof *mesh->uvs) != 0;
    if (mari_codec_flag(codec, differ)) MARI_CODE_ARRAY(codec, appearance->uvs[0], count, VEC2);
    if (mari_codec_flag(codec, appearance->uvs[1]))
        MARI_CODE_ARRAY(codec, appearance->uvs[1], count, VEC2);
    if (mari_codec_flag(codec, appearance->colors))
        MARI_CODE_ARRAY(codec, appearance->colors, count, VEC4);
}

void mari_package_code_appearance(mari_codec *codec, mari_package_mesh *mesh)
{
    mari_package_appearance *appearance = &mesh->appearance;
    if (codec->output && !appearance->materials &&
        !mari_package_complete_appearance(mesh, codec->arena, NULL))
        return;
    int count = mesh->material_count;
    mari_material *materials = MARI_CODE_LIST(codec, appearance->materials, count);
    if (!mari_codec_expect(codec, count == mesh->material_count,
                           "their number does not match the mesh"))
        return;
    for (int i = 0; i < count; i++) {
        materials[i].name = mesh->materials[i].name;
        code_material(codec, &materials[i]);
    }
    MARI_CODE_COUNTED(codec, appearance->textures, appearance->texture_count, "iiiii");
    code_vertices(codec, mesh);
}

static mari_material from_plain(const mari_package_material *plain)
{
    mari_material material = {.name = plain->name,
                              .base_color = plain->base_color,
                              .roughness = 1.0f,
                              .alpha_mode = plain->blends                ? MARI_ALPHA_BLEND
                                            : plain->alpha_cutoff > 0.0f ? MARI_ALPHA_MASK
                                                                         : MARI_ALPHA_OPAQUE,
                              .alpha_cutoff = plain->alpha_cutoff,
                              .double_sided = plain->double_sided};
    for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
        material.slots[slot] =
            (mari_texture_use){.texture = slot == MARI_SLOT_BASE ? plain->image : MARI_NONE,
                               .scale = {1.0f, 1.0f},
                               .strength = 1.0f};
    }
    return material;
}

static bool use_plain_materials(mari_package_mesh *mesh, mari_arena *arena, mari_error *error)
{
    mari_material *materials = MARI_NEW(arena, mari_material, mesh->material_count);
    mari_texture *textures = MARI_NEW(arena, mari_texture, mesh->image_count);
    if (!materials || !textures) return mari_arena_fail(arena, error);
    for (int i = 0; i < mesh->material_count; i++) materials[i] = from_plain(&mesh->materials[i]);
    for (int i = 0; i < mesh->image_count; i++) {
        textures[i] = (mari_texture){i, MARI_TEXTURE_REPEAT, .wrap_v = MARI_TEXTURE_REPEAT};
    }
    mesh->appearance =
        (mari_package_appearance){materials, mesh->image_count, .textures = textures};
    return true;
}

bool mari_package_complete_appearance(mari_package_mesh *mesh, mari_arena *arena, mari_error *error)
{
    mari_package_appearance *appearance = &mesh->appearance;
    if (!appearance->materials && !use_plain_materials(mesh, arena, error)) return false;
    if (!appearance->uvs[0]) appearance->uvs[0] = mesh->uvs;
    bool sound = true;
    for (int i = 0; i < appearance->texture_count; i++) {
        sound &= (unsigned)appearance->textures[i].image < (unsigned)mesh->image_count;
    }
    for (int i = 0; i < mesh->material_count; i++) {
        const mari_texture_use *slots = appearance->materials[i].slots;
        for (const mari_texture_use *use = slots; use < slots + MARI_SLOT_COUNT; use++) {
            sound &= use->texture == MARI_NONE ||
                     ((unsigned)use->texture < (unsigned)appearance->texture_count &&
                      appearance->uvs[use->uv_set]);
        }
    }
    return sound ||
           mari_fail(error, MARI_ERROR_INVALID,
                     "a material refers to a texture, image or UV set that the mesh does not have");
}
