/* A bake's layout, told to GLSL. */
#ifndef MARI_RENDER_BAKE_DEFINES_H
#define MARI_RENDER_BAKE_DEFINES_H

#include "asset/bake.h"

/* Appends the #define lines that the decode_ shaders need before them. */
void mari_bake_shader_defines(mari_buffer *out, const mari_bake *bake);

#endif
