/* The material values that a take's expressions drive. */
#ifndef MARI_ASSET_TAKE_MATERIALS_H
#define MARI_ASSET_TAKE_MATERIALS_H

#include "asset/take.h"

mari_vec4 mari_take_material_value(const mari_take *take, int frame, int material,
                                   mari_material_value value);

/* Whether it differs from the material's own on any frame. */
bool mari_take_drives_material(const mari_take *take, int material, mari_material_value value);

/* Gives `copy`, of the avatar's `material`, the values that expressions hold steady through all
 * the takes. Returns a bit for each mari_material_value that changes instead. */
int mari_takes_settle_material(mari_material *copy, const mari_take *const *takes, int take_count,
                               int material);

#endif
