#include "pack/appearance.h"

#include "base/text.h"
#include <string.h>

typedef struct gatherer {
    mari_package_mesh *mesh;
    const mari_avatar *avatar;
    mari_texture *textures;
    mari_bytes *images;
    bool uses_second_uvs;
} gatherer;

static bool reads_slot(const mari_material *material, int slot)
{
    if (slot == MARI_SLOT_BASE) return true;
    if (material->shading == MARI_SHADING_UNLIT) return false;
    switch (slot) {
    case MARI_SLOT_NORMAL:
    case MARI_SLOT_EMISSION: return true;
    case MARI_SLOT_METALLIC_ROUGHNESS:
    case MARI_SLOT_OCCLUSION: return material->shading == MARI_SHADING_PBR;
    case MARI_SLOT_OUTLINE_WIDTH: return mari_material_has_outline(material);
    case MARI_SLOT_UV_MASK: return mari_material_moves_uvs(material);
    default: return material->shading == MARI_SHADING_MTOON;
    }
}

static int add_image(gatherer *all, mari_bytes file)
{
    for (int i = 0; i < all->mesh->image_count; i++) {
        if (mari_bytes_same(all->images[i], file)) return i;
    }
    all->images[all->mesh->image_count] = file;
    return all->mesh->image_count++;
}

static int add_texture(gatherer *all, mari_texture texture)
{
    mari_package_appearance *appearance = &all->mesh->appearance;
    texture.image = add_image(all, all->avatar->images[texture.image].file);
    for (int i = 0; i < appearance->texture_count; i++) {
        if (memcmp(&all->textures[i], &texture, sizeof texture) == 0) return i;
    }
    all->textures[appearance->texture_count] = texture;
    return appearance->texture_count++;
}

static mari_package_material add_material(gatherer *all, mari_material *material, bool with_images)
{
    for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
        mari_texture_use *use = &material->slots[slot];
        bool kept = with_images && use->texture != MARI_NONE && reads_slot(material, slot);
        use->texture = kept ? add_texture(all, all->avatar->textures[use->texture]) : MARI_NONE;
        all->uses_second_uvs |= kept && use->uv_set == 1;
    }
    int base = material->slots[MARI_SLOT_BASE].texture;
    return (mari_package_material){
        .name = material->name,
        .base_color = material->base_color,
        .image = base == MARI_NONE ? MARI_NONE : all->textures[base].image,
        .alpha_cutoff = material->alpha_mode == MARI_ALPHA_MASK ? material->alpha_cutoff : 0.0f,
        .blends = material->alpha_mode == MARI_ALPHA_BLEND,
        .double_sided = material->double_sided};
}

static const mari_vec2 *gather_uvs(mari_arena *arena, const mari_avatar *avatar, int set)
{
    mari_vec2 *uvs = MARI_NEW(arena, mari_vec2, avatar->vertex_count);
    for (int i = 0; uvs && i < avatar->mesh_count; i++) {
        const mari_mesh *mesh = &avatar->meshes[i];
        if (!mesh->uvs[set]) continue;
        memcpy(uvs + mesh->first_vertex, mesh->uvs[set], (size_t)mesh->vertex_count * sizeof *uvs);
    }
    return uvs;
}

static const mari_vec4 *gather_colors(mari_arena *arena, const mari_avatar *avatar)
{
    bool any = false;
    for (int i = 0; i < avatar->mesh_count; i++)
        any |= mari_avatar_shows_colors(avatar, &avatar->meshes[i]);
    mari_vec4 *colors = any ? MARI_NEW(arena, mari_vec4, avatar->vertex_count) : NULL;
    for (int i = 0; colors && i < avatar->mesh_count; i++) {
        const mari_mesh *mesh = &avatar->meshes[i];
        for (int v = 0; v < mesh->vertex_count; v++) {
            colors[mesh->first_vertex + v] =
                mesh->colors ? mesh->colors[v] : (mari_vec4){1.0f, 1.0f, 1.0f, 1.0f};
        }
    }
    return colors;
}

bool mari_pack_appearance(mari_package_mesh *mesh, mari_arena *arena, const mari_avatar *avatar,
                          bool with_images, mari_error *error)
{
    gatherer all = {mesh, avatar, MARI_NEW(arena, mari_texture, avatar->texture_count),
                    .images = MARI_NEW(arena, mari_bytes, avatar->image_count)};
    mari_material *whole =
        MARI_COPY(arena, mari_material, avatar->materials, avatar->material_count);
    mari_package_material *plain = MARI_NEW(arena, mari_package_material, avatar->material_count);
    if (!mari_arena_check(arena, error)) return false;
    for (int i = 0; i < avatar->material_count; i++) {
        plain[i] = add_material(&all, &whole[i], with_images);
    }
    mesh->material_count = avatar->material_count;
    mesh->materials = plain;
    mesh->images = all.images;
    mesh->appearance.materials = whole;
    mesh->appearance.textures = all.textures;
    mesh->appearance.uvs[0] = gather_uvs(arena, avatar, 0);
    mesh->appearance.uvs[1] = all.uses_second_uvs ? gather_uvs(arena, avatar, 1) : NULL;
    mesh->appearance.colors = gather_colors(arena, avatar);
    return mari_arena_check(arena, error);
}
