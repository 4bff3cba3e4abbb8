#include "support/bitmap.h"

#include "base/cursor.h"
#include <limits.h>

/* Only these two decoders are compiled. Zeroed memory, since a short palette is not an error. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#define STBI_NO_FAILURE_STRINGS
#define STBI_NO_THREAD_LOCALS
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC(size) calloc(1, size)
#define STBI_REALLOC realloc
#define STBI_FREE free
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

/* The library reads zeros past the end of a file. Reading through these tells that it did. */
static int take_bytes(void *context, char *data, int size)
{
    mari_cursor *cursor = context;
    size_t left = mari_cursor_left(cursor), wanted = size > 0 ? (size_t)size : 0;
    mari_bytes bytes = mari_cursor_take(cursor, left && left < wanted ? left : wanted);
    if (bytes.size) memcpy(data, bytes.data, bytes.size);
    return (int)bytes.size;
}

static void skip_bytes(void *context, int size)
{
    mari_cursor_take(context, (size_t)size);
}

static int is_at_end(void *context)
{
    return mari_cursor_left(context) == 0;
}

bool mari_bitmap_read(mari_pixels *pixels, mari_bytes file)
{
    /* A run of a TGA holds 128 pixels in two bytes, and nothing is denser. */
    enum { most_pixels_a_byte = 64 };
    int width, height, channels;
    if (!file.size || file.size > INT_MAX ||
        !stbi_info_from_memory(file.data, (int)file.size, &width, &height, &channels) ||
        height == INT_MIN)
        return false;
    pixels->width = width;
    pixels->height = abs(height); /* negative in a BMP whose top row comes first */
    if ((double)width * pixels->height > (double)file.size * most_pixels_a_byte) return false;
    if (!pixels->rgba) return true;
    mari_cursor cursor = mari_cursor_begin(file);
    stbi_uc *rgba =
        stbi_load_from_callbacks(&(stbi_io_callbacks){take_bytes, skip_bytes, is_at_end}, &cursor,
                                 &width, &height, &channels, 4);
    bool done = rgba && !cursor.overrun && width == pixels->width && height == pixels->height;
    if (done) memcpy(pixels->rgba, rgba, (size_t)width * (size_t)height * 4);
    stbi_image_free(rgba);
    return done;
}
