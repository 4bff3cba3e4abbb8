#include "support/resample.h"

#include "math/color.h"
#include "math/geometry.h"
#include <string.h>

/* Fine enough for the darkest sRGB bytes to come back as they were. */
enum { light_steps = 8191 };

/* The columns whose footprints are worked out once for all rows. */
enum { strip_width = 512 };

typedef struct curve_tables {
    float light_of_byte[256];
    uint8_t byte_of_light[light_steps + 1];
} curve_tables;

/* The source pixels under one new pixel, along one axis. */
typedef struct footprint {
    int first, last;
    float low, high;
} footprint;

static void fill_tables(curve_tables *tables, bool curved)
{
    for (int i = 0; i < 256; i++) {
        float value = (float)i / 255.0f;
        tables->light_of_byte[i] = curved ? mari_srgb_to_linear(value) : value;
    }
    for (int i = 0; i <= light_steps; i++) {
        float light = (float)i / light_steps;
        tables->byte_of_light[i] =
            (uint8_t)((curved ? mari_linear_to_srgb(light) : light) * 255.0f + 0.5f);
    }
}

/* A box one source pixel wide enlarges as bilinear filtering does. */
static footprint footprint_of(int index, int to_size, int from_size, bool sharp)
{
    float ratio = (float)from_size / (float)to_size, centre = ((float)index + 0.5f) * ratio;
    float radius = 0.5f * (ratio >= 1.0f ? ratio : sharp ? 0.01f : 1.0f);
    float low = mari_max(centre - radius, 0.0f), high = mari_min(centre + radius, (float)from_size);
    return (footprint){(int)low, mari_min_int((int)ceilf(high), from_size) - 1, low, high};
}

static float coverage(const footprint *under, int pixel)
{
    return mari_min(under->high, (float)(pixel + 1)) - mari_max(under->low, (float)pixel);
}

/* Most of a typical texture is empty or of one colour. */
static bool is_uniform(const uint8_t *first, const mari_pixels *from, const footprint *across,
                       const footprint *down)
{
    size_t stride = (size_t)from->width * 4;
    for (size_t y = 0; y <= (size_t)(down->last - down->first); y++) {
        for (size_t x = 0; x <= (size_t)(across->last - across->first); x++) {
            if (memcmp(first + y * stride + x * 4, first, 4) != 0) return false;
        }
    }
    return true;
}

static void average(uint8_t *out, const mari_pixels *from, const footprint *across,
                    const footprint *down, const curve_tables *tables, bool by_alpha)
{
    float light[3] = {0.0f}, weight = 0.0f, alpha = 0.0f, area = 0.0f;
    for (int y = down->first; y <= down->last; y++) {
        const uint8_t *row = from->rgba + (size_t)y * (size_t)from->width * 4;
        for (int x = across->first; x <= across->last; x++) {
            const uint8_t *pixel = row + (size_t)x * 4;
            float share = coverage(across, x) * coverage(down, y);
            area += share;
            alpha += share * (float)pixel[3];
            if (by_alpha) share *= (float)pixel[3] + 1.0f;
            weight += share;
            for (int i = 0; i < 3; i++) light[i] += share * tables->light_of_byte[pixel[i]];
        }
    }
    float steps = light_steps / weight;
    for (int i = 0; i < 3; i++) {
        out[i] = tables->byte_of_light[(int)mari_clamp(light[i] * steps + 0.5f, 0.0f, light_steps)];
    }
    out[3] = (uint8_t)mari_clamp(alpha / area + 0.5f, 0.0f, 255.0f);
}

void mari_resample(mari_pixels to, int row_pixels, const mari_pixels *from, mari_pixel_kind kind)
{
    size_t row_bytes = (size_t)to.width * 4, stride = (size_t)row_pixels * 4;
    if (to.width == from->width && to.height == from->height) {
        for (size_t y = 0; y < (size_t)to.height; y++) {
            memcpy(to.rgba + y * stride, from->rgba + y * row_bytes, row_bytes);
        }
        return;
    }
    bool color = kind != MARI_RESAMPLE_DATA, sharp = kind == MARI_RESAMPLE_PIXEL_ART;
    bool by_alpha = color && kind != MARI_RESAMPLE_MIPMAP;
    curve_tables tables;
    fill_tables(&tables, color);
    for (int left = 0; left < to.width; left += strip_width) {
        footprint across[strip_width];
        int count = mari_min_int(strip_width, to.width - left);
        for (int x = 0; x < count; x++)
            across[x] = footprint_of(left + x, to.width, from->width, sharp);
        for (int y = 0; y < to.height; y++) {
            footprint down = footprint_of(y, to.height, from->height, sharp);
            const uint8_t *row = from->rgba + (size_t)down.first * (size_t)from->width * 4;
            uint8_t *out = to.rgba + (size_t)y * stride + (size_t)left * 4;
            for (int x = 0; x < count; x++, out += 4) {
                const uint8_t *first = row + (size_t)across[x].first * 4;
                if (is_uniform(first, from, &across[x], &down))
                    memcpy(out, first, 4);
                else
                    average(out, from, &across[x], &down, &tables, by_alpha);
            }
        }
    }
}
