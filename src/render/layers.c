#include "render/layers.h"

#include "render/state.h"
#include <string.h>

static const struct {
    GLenum format;
    int layers_each; /* of the texture, for one of the bake's */
    const char *defines;
} block_formats[] = {
    [MARI_BLOCKS_BC3] = {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, 1, "#define MARI_BLOCKS\n"},
    [MARI_BLOCKS_ETC2] = {GL_COMPRESSED_SRGB8_ETC2, 2,
                          "#define MARI_BLOCKS\n#define MARI_ALPHA_APART\n"}};

static bool has_extension(const char *name)
{
    for (int i = mari_gl_integer(GL_NUM_EXTENSIONS); i-- > 0;) {
        const char *listed = (const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i);
        if (listed && strcmp(listed, name) == 0) return true;
    }
    return false;
}

static bool has_bc3(void)
{
    if (mari_gl_is_desktop()) return has_extension("GL_EXT_texture_compression_s3tc");
    return has_extension("GL_EXT_texture_compression_s3tc_srgb") ||
           has_extension("GL_WEBGL_compressed_texture_s3tc_srgb");
}

static bool has_etc2(void)
{
#ifdef __EMSCRIPTEN__
    return has_extension("GL_WEBGL_compressed_texture_etc");
#else
    return !mari_gl_is_desktop() || has_extension("GL_ARB_ES3_compatibility");
#endif
}

/* BC3 comes first: it looks better, and the drivers of desktops unpack ETC2. */
static int block_format_for(const mari_bake *bake)
{
    if (!bake->block_textures) return MARI_NONE;
    return has_bc3() ? MARI_BLOCKS_BC3 : has_etc2() ? MARI_BLOCKS_ETC2 : MARI_NONE;
}

void mari_layers_upload(const mari_bake *bake)
{
    int format = block_format_for(bake);
    if (format == MARI_NONE) {
        glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_SRGB8_ALPHA8, bake->layer_side, bake->layer_side,
                     bake->layer_count, 0, GL_RGBA, GL_UNSIGNED_BYTE, bake->layers);
        glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
        return;
    }
    const uint8_t *blocks = bake->blocks[format];
    for (int level = 0, side = bake->layer_side; side > 0; level++, side /= 2) {
        size_t size = mari_block_image_bytes(side) * (size_t)bake->layer_count;
        glCompressedTexImage3D(GL_TEXTURE_2D_ARRAY, level, block_formats[format].format, side, side,
                               bake->layer_count * block_formats[format].layers_each, 0,
                               (GLsizei)size, blocks);
        blocks += size;
    }
}

const char *mari_layers_defines(const mari_bake *bake)
{
    int format = block_format_for(bake);
    return format == MARI_NONE ? "" : block_formats[format].defines;
}
