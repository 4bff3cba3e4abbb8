#include "asset/take_materials.h"

mari_vec4 mari_take_material_value(const mari_take *take, int frame, int material,
                                   mari_material_value value)
{
    const mari_avatar *avatar = take->avatar;
    return mari_expressions_material_value(
        avatar->expressions, avatar->expression_count, mari_take_expressions(take, frame), material,
        value, mari_material_base_value(&avatar->materials[material], value));
}

/* Whether the value differs from `base` on any frame. */
static bool leaves(const mari_take *take, int material, mari_material_value value, mari_vec4 base)
{
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_vec4 now = mari_take_material_value(take, frame, material, value);
        if (now.x != base.x || now.y != base.y || now.z != base.z || now.w != base.w) return true;
    }
    return false;
}

bool mari_take_drives_material(const mari_take *take, int material, mari_material_value value)
{
    return leaves(take, material, value,
                  mari_material_base_value(&take->avatar->materials[material], value));
}

static bool is_bound(const mari_avatar *avatar, int material, mari_material_value value)
{
    bool mtoon_only = value >= MARI_MATERIAL_SHADE_COLOR && value <= MARI_MATERIAL_OUTLINE_COLOR;
    if (mtoon_only && avatar->materials[material].shading != MARI_SHADING_MTOON) return false;
    for (int e = 0; e < avatar->expression_count; e++) {
        for (int b = 0; b < avatar->expressions[e].material_bind_count; b++) {
            const mari_material_bind *bind = &avatar->expressions[e].material_binds[b];
            if (bind->material == material && bind->value == value) return true;
        }
    }
    return false;
}

static void set_value(mari_material *material, mari_material_value value, mari_vec4 to)
{
    mari_vec3 color = {to.x, to.y, to.z};
    switch (value) {
    case MARI_MATERIAL_BASE_COLOR: material->base_color = to; break;
    case MARI_MATERIAL_EMISSION_COLOR: material->emission = color; break;
    case MARI_MATERIAL_SHADE_COLOR: material->mtoon.shade_color = color; break;
    case MARI_MATERIAL_MATCAP_COLOR: material->mtoon.matcap_color = color; break;
    case MARI_MATERIAL_RIM_COLOR: material->mtoon.rim_color = color; break;
    case MARI_MATERIAL_OUTLINE_COLOR: material->mtoon.outline_color = color; break;
    default:
        for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
            if (slot == MARI_SLOT_MATCAP) continue;
            material->slots[slot].scale = (mari_vec2){to.x, to.y};
            material->slots[slot].offset = (mari_vec2){to.z, to.w};
        }
    }
}

int mari_takes_settle_material(mari_material *copy, const mari_take *const *takes, int take_count,
                               int material)
{
    int changing = 0;
    for (mari_material_value value = 0; take_count && value < MARI_MATERIAL_VALUE_COUNT; value++) {
        if (!is_bound(takes[0]->avatar, material, value)) continue;
        mari_vec4 first = mari_take_material_value(takes[0], 0, material, value);
        bool steady = true;
        for (int i = 0; i < take_count; i++) steady &= !leaves(takes[i], material, value, first);
        if (!steady) changing |= 1 << value;
        if (steady && mari_take_drives_material(takes[0], material, value))
            set_value(copy, value, first);
    }
    return changing;
}
