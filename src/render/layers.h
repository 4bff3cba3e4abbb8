/* A bake's colour textures on the GPU: in a block format where both the bake and the current
 * context have one, and otherwise plain. */
#ifndef MARI_RENDER_LAYERS_H
#define MARI_RENDER_LAYERS_H

#include "asset/bake.h"

/* Fills the array texture that is bound, with its mipmaps. */
void mari_layers_upload(const mari_bake *bake);

/* The #define lines that shaders/decode_picture.glsl needs to read it. */
const char *mari_layers_defines(const mari_bake *bake);

#endif
