#include "support/block_image.h"

#include "math/color.h"
#include "math/geometry.h"
#include "support/library.h"
#include <string.h>

#define STB_DXT_IMPLEMENTATION
#define STB_DXT_STATIC
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_dxt.h>

enum { block_texels = MARI_BLOCK_SIDE * MARI_BLOCK_SIDE, half_block_bytes = 8 };

/* From Android's libETC1, whose blocks are valid ETC2. */
typedef void etc_encoder(const uint8_t *rgb, uint32_t valid_texels, uint8_t *block);

typedef struct encoding {
    uint8_t *blocks;
    const mari_pixels *pixels;
    mari_block_format format;
    int blocks_a_side;
    etc_encoder *encode_etc;
    uint8_t grey_of_alpha[256];
} encoding;

#ifdef MARI_ETC_FILE
static bool find_etc_encoder(etc_encoder **encoder, mari_error *error)
{
    const mari_library_function function = {"etc1_encode_block", (void *)encoder};
    if (mari_library_load(MARI_ETC_FILE, &function, 1, error)) return true;
    mari_error_prefix(error, "block textures need libETC1; install it (android-libetc1), or leave "
                             "out the option 'block-textures'");
    return false;
}
#else
etc_encoder etc1_encode_block;

static bool find_etc_encoder(etc_encoder **encoder, mari_error *error)
{
    (void)error;
    *encoder = etc1_encode_block;
    return true;
}
#endif

bool mari_block_image_check(mari_error *error)
{
    etc_encoder *encoder;
    return find_etc_encoder(&encoder, error);
}

/* A picture that is smaller than a block is repeated to fill it. */
static void gather(uint8_t *rgba, const mari_pixels *pixels, int column, int row)
{
    int last = pixels->width - 1;
    for (int i = 0; i < block_texels; i++, rgba += 4) {
        int x = (column * MARI_BLOCK_SIDE + i % MARI_BLOCK_SIDE) & last;
        int y = (row * MARI_BLOCK_SIDE + i / MARI_BLOCK_SIDE) & last;
        memcpy(rgba, pixels->rgba + 4 * (size_t)(y * pixels->width + x), 4);
    }
}

static void encode_block(uint8_t *halves, const encoding *job, const uint8_t *rgba)
{
    if (job->format == MARI_BLOCKS_BC3) {
        stb_compress_dxt_block(halves, rgba, true, STB_DXT_HIGHQUAL);
        return;
    }
    uint8_t colors[block_texels][3], greys[block_texels][3];
    for (size_t i = 0; i < block_texels; i++) {
        memcpy(colors[i], rgba + 4 * i, 3);
        memset(greys[i], job->grey_of_alpha[rgba[4 * i + 3]], 3);
    }
    job->encode_etc((const uint8_t *)colors, UINT16_MAX, halves);
    job->encode_etc((const uint8_t *)greys, UINT16_MAX, halves + half_block_bytes);
}

static void encode_row(void *context, int row, int worker)
{
    (void)worker;
    const encoding *job = context;
    size_t across = (size_t)job->blocks_a_side;
    /* The two halves of a block lie side by side in BC3, and a picture apart in ETC2. */
    bool apart = job->format == MARI_BLOCKS_ETC2;
    size_t step = apart ? half_block_bytes : 2 * half_block_bytes;
    size_t to_second_half = apart ? across * across * half_block_bytes : half_block_bytes;
    uint8_t *out = job->blocks + (size_t)row * across * step;
    uint8_t rgba[4 * block_texels], before[sizeof rgba], halves[2 * half_block_bytes];
    for (int column = 0; column < job->blocks_a_side; column++, out += step) {
        gather(rgba, job->pixels, column, row);
        if (column == 0 || memcmp(rgba, before, sizeof rgba) != 0) encode_block(halves, job, rgba);
        memcpy(before, rgba, sizeof rgba);
        memcpy(out, halves, half_block_bytes);
        memcpy(out + to_second_half, halves + half_block_bytes, half_block_bytes);
    }
}

bool mari_block_image_encode(uint8_t *blocks, const mari_pixels *pixels, mari_block_format format,
                             mari_workers *workers, mari_error *error)
{
    encoding job = {.pixels = pixels,
                    .format = format,
                    .blocks_a_side = mari_max_int(pixels->width / MARI_BLOCK_SIDE, 1)};
    job.blocks = blocks;
    if (!find_etc_encoder(&job.encode_etc, error)) return false;
    for (int i = 0; i < MARI_COUNT_OF(job.grey_of_alpha); i++)
        job.grey_of_alpha[i] = (uint8_t)(mari_linear_to_srgb((float)i / 255.0f) * 255.0f + 0.5f);
    mari_workers_for(workers, job.blocks_a_side, encode_row, &job);
    return true;
}
