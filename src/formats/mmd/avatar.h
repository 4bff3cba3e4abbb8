/* The steps that make an avatar of a model. Each leaves a refusal of memory in its arena. */
#ifndef MARI_FORMATS_MMD_AVATAR_H
#define MARI_FORMATS_MMD_AVATAR_H

#include "asset/avatar.h"
#include "formats/mmd/rig.h"

typedef struct mmd_conversion {
    mari_avatar *avatar;
    mari_arena *scratch;
    const mari_load_options *options;
    mari_error *error;
    mmd_model model;
    mmd_rig rig;
} mmd_conversion;

/* The avatar has the model's materials, in their order. */
bool mari_mmd_make_materials(mmd_conversion *c);

/* With their skin and morph targets. */
bool mari_mmd_make_meshes(mmd_conversion *c);

/* VRM's presets, and one expression for each morph. After the meshes. */
bool mari_mmd_make_expressions(mmd_conversion *c);

bool mari_mmd_make_springs(mmd_conversion *c);

/* The linear colour that MMD's default light gives such a material, and its alpha. */
mari_vec4 mari_mmd_lit_color(mari_vec4 diffuse, mari_vec3 ambient);

#endif
