/* Filling a frame's record, for the baker and for live characters. */
#include "asset/bake.h"

#include "math/geometry.h"
#include <string.h>

void mari_bake_write_bones(mari_vec4 *record, const mari_bake *bake, const mari_mat34 *palette)
{
    mari_vec4 *texels = record + bake->record.first_bone;
    for (int bone = 0; bone < bake->bone_count; bone++, texels += bake->bone_encoding) {
        const mari_mat34 *matrix = &palette[bake->bone_binds[bone]];
        if (bake->bone_encoding == MARI_BONES_MATRIX) {
            memcpy(texels, matrix, sizeof *matrix);
            continue;
        }
        mari_transform rigid = mari_transform_from_mat34(*matrix);
        mari_vec3 place = mari_mat34_point(*matrix, mari_bake_pivot(bake, bone));
        mari_quat q = rigid.rotation;
        float scale = (fabsf(rigid.scale.x) + rigid.scale.y + rigid.scale.z) / 3.0f;
        texels[0] = (mari_vec4){q.x, q.y, q.z, q.w};
        texels[1] = (mari_vec4){place.x, place.y, place.z, scale};
    }
}

void mari_bake_write_morphs(mari_vec4 *record, const mari_bake *bake, const float *avatar_morphs)
{
    float *weights = (float *)(record + MARI_RECORD_FIRST_MORPH);
    for (int i = 0; i < bake->morph_count; i++) weights[i] = avatar_morphs[bake->morph_sources[i]];
}

void mari_bake_write_values(mari_vec4 *record, const mari_bake *bake,
                            const mari_expression *expressions, int expression_count,
                            const float *weights)
{
    for (int i = 0; bake->value_count > 0 && i < bake->material_count; i++) {
        const mari_bake_material *material = &bake->materials[i];
        for (mari_material_value value = 0; value < MARI_MATERIAL_VALUE_COUNT; value++) {
            if (material->driven[value] == MARI_NONE) continue;
            mari_vec4 base = mari_material_base_value(&material->surface, value);
            mari_vec4 shown = mari_expressions_material_value(expressions, expression_count,
                                                              weights, i, value, base);
            record[bake->record.first_value + material->driven[value]] =
                (mari_vec4){shown.x - base.x, shown.y - base.y, shown.z - base.z, shown.w - base.w};
        }
    }
}

void mari_bake_write_expressions(mari_vec4 *record, const mari_bake *bake,
                                 const float *expression_weights)
{
    mari_expressions_to_morphs((float *)(record + MARI_RECORD_FIRST_MORPH), bake->morph_count,
                               bake->expressions, bake->expression_count, expression_weights, 1);
    mari_bake_write_values(record, bake, bake->expressions, bake->expression_count,
                           expression_weights);
}
