/* A bake's materials as a texture with a row each, so that one draw can hold them all.
 * shaders/material_table.glsl reads it. */
#ifndef MARI_RENDER_MATERIAL_TABLE_H
#define MARI_RENDER_MATERIAL_TABLE_H

#include "asset/bake.h"

typedef struct mari_material_table {
    int column_count;
    mari_vec4 *texels;   /* a row for each material */
    const char *defines; /* the columns' numbers, and which features the shaders can leave out */
    bool any_double_sided;
    float widest_outline; /* metres; infinite where one is measured on the screen */
} mari_material_table;

bool mari_material_table_build(mari_material_table *table, mari_arena *arena, const mari_bake *bake,
                               mari_error *error);

#endif
