#include "asset/take_materials.h"

mari_vec4 mari_take_material_value(const mari_take *take, int frame, int material,
                                   mari_material_value value)
{
    const mari_avatar *avatar = take->avatar;
    return mari_expressions_material_value(
        avatar->expressions, avatar->expression_count, mari_take_expressions(take, frame), material,
        value, mari_material_base_value(&avatar->materials[material], value));
}

bool mari_take_drives_material(const mari_take *take, int material, mari_material_value value)
{
    mari_vec4 base = mari_material_base_value(&take->avatar->materials[material], value);
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_vec4 now = mari_take_material_value(take, frame, material, value);
        if (now.x != base.x || now.y != base.y || now.z != base.z || now.w != base.w) return true;
    }
    return false;
}
