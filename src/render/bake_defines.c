#include "render/bake_defines.h"

#include "base/buffer.h"
#include "base/number.h"

static void define_vector(mari_buffer *out, const char *name, mari_vec3 v)
{
    mari_buffer_format(out, "#define MARI_%s vec3(%s, %s, %s)\n", name,
                       mari_number_fixed(v.x, 12).text, mari_number_fixed(v.y, 12).text,
                       mari_number_fixed(v.z, 12).text);
}

/* A live character brings its own weights. */
static bool may_move_morphs(const mari_bake *bake)
{
    for (int frame = 0; frame < bake->frame_count; frame++) {
        const float *weights =
            (const float *)(mari_bake_frame_record(bake, frame) + MARI_RECORD_FIRST_MORPH);
        for (int i = 0; i < bake->morph_count; i++) {
            if (weights[i] != 0.0f) return true;
        }
    }
    return bake->clip_count == 0;
}

void mari_bake_shader_defines(mari_buffer *out, const mari_bake *bake)
{
    bool moves_root = false;
    for (int i = 0; i < bake->clip_count; i++) moves_root |= bake->clips[i].moves_root;
    const struct {
        const char *name;
        int value;
    } integers[] = {
        {"VERTEX_COUNT", bake->mesh.vertex_count},  {"INFLUENCE_SETS", bake->mesh.influence_sets},
        {"RECORD_SIZE", bake->record.size},         {"FIRST_VALUE", bake->record.first_value},
        {"FIRST_BONE", bake->record.first_bone},    {"VALUE_COUNT", bake->value_count},
        {"MORPH_COUNT", bake->morph_count},         {"BONE_TEXELS", (int)bake->bone_encoding},
        {"DUAL_QUATERNION", bake->dual_quaternion}, {"MOVES_ROOT", moves_root}};
    for (int i = 0; i < MARI_COUNT_OF(integers); i++) {
        mari_buffer_format(out, "#define MARI_%s %d\n", integers[i].name, integers[i].value);
    }
    mari_buffer_format(out, "#define MARI_DELTA_POSITION_RANGE %s\n",
                       mari_number_fixed(bake->delta_position_range, 12).text);
    mari_buffer_format(out, "#define MARI_DELTA_NORMAL_RANGE %s\n",
                       mari_number_fixed(bake->delta_normal_range, 12).text);
    if (!may_move_morphs(bake)) mari_buffer_text(out, "#define MARI_STILL_MORPHS\n");
    define_vector(out, "VAT_MIN", bake->vat_box.low);
    define_vector(out, "VAT_MAX", bake->vat_box.high);
}
