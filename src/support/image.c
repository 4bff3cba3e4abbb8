#include "support/image.h"

#include "base/buffer.h"
#include "support/bitmap.h"
#include <math.h>
#include <spng.h>
#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>
#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

static bool holds(mari_bytes file, size_t offset, const char *magic)
{
    size_t length = strlen(magic);
    return file.size >= offset + length && memcmp(file.data + offset, magic, length) == 0;
}

mari_image_format mari_image_format_of(mari_bytes file)
{
    if (holds(file, 0, "\x89PNG")) return MARI_IMAGE_PNG;
    if (holds(file, 0, "\xff\xd8\xff")) return MARI_IMAGE_JPEG;
    if (holds(file, 0, "RIFF") && holds(file, 8, "WEBP")) return MARI_IMAGE_WEBP;
    if (holds(file, 0, "\xabKTX 20")) return MARI_IMAGE_KTX2;
    return mari_bitmap_read(&(mari_pixels){0}, file) ? MARI_IMAGE_BITMAP : MARI_IMAGE_UNKNOWN;
}

static size_t byte_count(const mari_pixels *pixels)
{
    return (size_t)pixels->width * (size_t)pixels->height * 4;
}

/* Each of these three finds the size, and then decodes when there is memory to decode into. */
static bool read_png(mari_pixels *pixels, mari_bytes file)
{
    spng_ctx *png = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32); /* each chunk has a checksum too */
    struct spng_ihdr header = {0};
    bool done = png && spng_set_png_buffer(png, file.data, file.size) == 0 &&
                spng_get_ihdr(png, &header) == 0;
    pixels->width = (int)header.width;
    pixels->height = (int)header.height;
    if (done && pixels->rgba) {
        done = spng_decode_image(png, pixels->rgba, byte_count(pixels), SPNG_FMT_RGBA8,
                                 SPNG_DECODE_TRNS) == 0;
    }
    spng_ctx_free(png);
    return done;
}

static bool read_jpeg(mari_pixels *pixels, mari_bytes file)
{
    tjhandle jpeg = tjInitDecompress();
    if (!jpeg) return false;
    int sampling, space;
    unsigned long size = (unsigned long)file.size; /* a file is under 4 GB */
    bool done = tjDecompressHeader3(jpeg, file.data, size, &pixels->width, &pixels->height,
                                    &sampling, &space) == 0;
    if (done && pixels->rgba) {
        done = tjDecompress2(jpeg, file.data, size, pixels->rgba, pixels->width, 0, pixels->height,
                             TJPF_RGBA, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS) == 0;
    }
    tjDestroy(jpeg);
    return done;
}

static bool read_webp(mari_pixels *pixels, mari_bytes file)
{
    if (!WebPGetInfo(file.data, file.size, &pixels->width, &pixels->height)) return false;
    return !pixels->rgba || WebPDecodeRGBAInto(file.data, file.size, pixels->rgba,
                                               byte_count(pixels), pixels->width * 4);
}

static bool read_image(mari_pixels *pixels, mari_bytes file, mari_error *error)
{
    bool done = false;
    switch (mari_image_format_of(file)) {
    case MARI_IMAGE_PNG: done = read_png(pixels, file); break;
    case MARI_IMAGE_JPEG: done = read_jpeg(pixels, file); break;
    case MARI_IMAGE_WEBP: done = read_webp(pixels, file); break;
    case MARI_IMAGE_BITMAP: done = mari_bitmap_read(pixels, file); break;
    case MARI_IMAGE_KTX2:
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "KTX2 images are not supported; export with PNG, JPEG or WebP textures");
    case MARI_IMAGE_UNKNOWN:
        return mari_fail(
            error, MARI_ERROR_UNSUPPORTED,
            "the image is not PNG, JPEG, WebP, BMP or TGA; convert it to one of those");
    }
    if (done && pixels->width > 0 && pixels->height > 0) return true;
    return mari_fail(error, MARI_ERROR_CORRUPT, "the image is damaged; export it again");
}

bool mari_image_measure(int *width, int *height, mari_bytes file, mari_error *error)
{
    mari_pixels pixels = {0};
    if (!read_image(&pixels, file, error)) return false;
    *width = pixels.width;
    *height = pixels.height;
    return true;
}

bool mari_image_decode(mari_pixels *pixels, mari_arena *arena, mari_bytes file, int max_side,
                       mari_error *error)
{
    *pixels = (mari_pixels){0};
    if (!read_image(pixels, file, error)) return false;
    if (pixels->width > max_side || pixels->height > max_side) {
        return mari_fail(error, MARI_ERROR_LIMIT,
                         "the image is %d x %d pixels, which exceeds the limit of %d for each "
                         "side; make it smaller, or raise the limit",
                         pixels->width, pixels->height, max_side);
    }
    pixels->rgba = MARI_NEW(arena, uint8_t, byte_count(pixels));
    return pixels->rgba ? read_image(pixels, file, error) : mari_arena_fail(arena, error);
}

bool mari_image_decode_into(const mari_pixels *pixels, mari_bytes file, mari_error *error)
{
    mari_pixels filled = *pixels;
    return read_image(&filled, file, error);
}

static bool write_png(mari_buffer *out, const mari_pixels *pixels, int filters, mari_error *error)
{
    enum { level = 3 }; /* three times the speed of zlib's default, for a tenth more bytes */
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    struct spng_ihdr header = {.width = (uint32_t)pixels->width,
                               .height = (uint32_t)pixels->height,
                               .bit_depth = 8,
                               .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    bool done = png && spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1) == 0 &&
                spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, level) == 0 &&
                spng_set_option(png, SPNG_FILTER_CHOICE, filters) == 0 &&
                spng_set_ihdr(png, &header) == 0 &&
                spng_encode_image(png, pixels->rgba, byte_count(pixels), SPNG_FMT_PNG,
                                  SPNG_ENCODE_FINALIZE) == 0;
    size_t size = 0;
    int fault = 0;
    void *file = done ? spng_get_png_buffer(png, &size, &fault) : NULL;
    spng_ctx_free(png);
    if (!file) return mari_fail(error, MARI_ERROR_MEMORY, "out of memory while making a PNG");
    mari_buffer_append(out, file, size);
    free(file);
    return mari_buffer_check(out, error);
}

bool mari_image_encode_png(mari_buffer *out, const mari_pixels *pixels, mari_error *error)
{
    return write_png(out, pixels, SPNG_FILTER_CHOICE_ALL, error);
}

bool mari_image_encode_quick_png(mari_buffer *out, const mari_pixels *pixels, mari_error *error)
{
    return write_png(out, pixels, SPNG_FILTER_CHOICE_UP, error);
}

bool mari_image_encode_jpeg(mari_buffer *out, const mari_pixels *pixels, int quality,
                            mari_error *error)
{
    tjhandle jpeg = tjInitCompress();
    unsigned char *file = NULL;
    unsigned long size = 0;
    bool done = jpeg && tjCompress2(jpeg, pixels->rgba, pixels->width, 0, pixels->height, TJPF_RGBA,
                                    &file, &size, TJSAMP_444, quality, TJFLAG_ACCURATEDCT) == 0;
    if (done) mari_buffer_append(out, file, size);
    tjFree(file);
    if (jpeg) tjDestroy(jpeg);
    if (done) return mari_buffer_check(out, error);
    return mari_fail(error, MARI_ERROR_MEMORY, "out of memory while making a JPEG");
}

static bool begin_webp(WebPConfig *config, WebPPicture *picture, const mari_pixels *pixels,
                       float quality, bool with_alpha)
{
    if (!WebPPictureInit(picture) || !WebPConfigInit(config)) return false;
    config->lossless = quality >= 100.0f;
    config->quality = config->lossless ? 50.0f : quality; /* lossless, it is the effort */
    picture->use_argb = 1;
    picture->width = pixels->width;
    picture->height = pixels->height;
    return (with_alpha ? WebPPictureImportRGBA : WebPPictureImportRGBX)(picture, pixels->rgba,
                                                                        pixels->width * 4);
}

static int append_webp(const uint8_t *data, size_t size, const WebPPicture *picture)
{
    mari_buffer_append(picture->custom_ptr, data, size);
    return 1;
}

bool mari_image_encode_texture(mari_buffer *out, const mari_pixels *pixels, float quality,
                               bool with_alpha, mari_error *error)
{
    WebPConfig config;
    WebPPicture picture = {0};
    bool done = begin_webp(&config, &picture, pixels, quality, with_alpha);
    config.exact = config.use_sharp_yuv = 1;
    picture.writer = append_webp;
    picture.custom_ptr = out;
    done = done && WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    if (done) return mari_buffer_check(out, error);
    return mari_fail(error, MARI_ERROR_LIMIT, "cannot make a WebP of %d x %d; use a smaller size",
                     pixels->width, pixels->height);
}

static int milliseconds_at(int frame, float frame_rate)
{
    return frame ? (int)lround(1000.0 * frame / frame_rate) : 0;
}

static bool add_webp_frame(WebPAnimEncoder *encoder, const mari_pixels *frame, int milliseconds,
                           float quality)
{
    WebPConfig config;
    WebPPicture picture = {0};
    bool done = begin_webp(&config, &picture, frame, quality, true) &&
                WebPAnimEncoderAdd(encoder, &picture, milliseconds, &config);
    WebPPictureFree(&picture);
    return done;
}

bool mari_image_encode_webp(mari_buffer *out, const mari_pixels *frames, int frame_count,
                            float frame_rate, float quality, mari_error *error)
{
    WebPAnimEncoder *encoder = WebPAnimEncoderNew(frames[0].width, frames[0].height, NULL);
    bool done = encoder != NULL;
    for (int i = 0; done && i < frame_count; i++) {
        done = add_webp_frame(encoder, &frames[i], milliseconds_at(i, frame_rate), quality);
    }
    WebPData file = {0};
    int end = frame_count > 1 ? milliseconds_at(frame_count, frame_rate) : 1;
    done = done && WebPAnimEncoderAdd(encoder, NULL, end, NULL) &&
           WebPAnimEncoderAssemble(encoder, &file);
    WebPAnimEncoderDelete(encoder);
    if (done) mari_buffer_append(out, file.bytes, file.size);
    WebPDataClear(&file);
    if (done) return mari_buffer_check(out, error);
    return mari_fail(error, MARI_ERROR_LIMIT,
                     "cannot make a WebP of %d x %d; use a smaller size, or PNG", frames[0].width,
                     frames[0].height);
}
