/* The pictures of a compressed bake. Each is a WebP of its own, so that none bleeds into its
 * neighbour in a layer. Alpha is a second, grey one, since a browser's canvas would multiply it
 * into the colours. */
#include "asset/image_use.h"
#include "base/buffer.h"
#include "base/cursor.h"
#include "formats/bake/compressed.h"
#include "support/small_image.h"
#include "support/threads.h"
#include <string.h>

static const char file_name[] = "pictures.packed";

static uint8_t *row_in_layer(const mari_bake *bake, const mari_bake_picture *picture, int y)
{
    mari_pixels layer = mari_bake_layer(bake, picture->layer);
    return layer.rgba + ((size_t)(picture->y + y) * (size_t)layer.width + (size_t)picture->x) * 4;
}

/* ---- Writing ---- */

typedef struct picture_job {
    const mari_bake *bake;
    mari_image_use use; /* not used when an earlier picture has the same rectangle */
    mari_buffer color, alpha;
    float levels;
    mari_error failure;
} picture_job;

static int first_alike(const mari_bake *bake, int picture)
{
    const mari_bake_picture *own = &bake->pictures[picture], *other = bake->pictures;
    while (other->layer != own->layer || other->x != own->x || other->y != own->y ||
           other->width != own->width || other->height != own->height)
        other++;
    return (int)(other - bake->pictures);
}

/* Turns the picture into its alpha, as grey. False when it is opaque. */
static bool take_alpha(const mari_pixels *pixels)
{
    bool any = false;
    for (size_t i = 0; i < (size_t)pixels->width * (size_t)pixels->height; i++) {
        uint8_t *pixel = pixels->rgba + 4 * i;
        any |= pixel[3] != UINT8_MAX;
        memset(pixel, pixel[3], 3);
    }
    return any;
}

static void encode_picture(void *context, int index, int worker)
{
    (void)worker;
    picture_job *job = (picture_job *)context + index;
    if (!job->use.used) return;
    const mari_bake_picture *picture = &job->bake->pictures[index];
    size_t row_bytes = 4 * (size_t)picture->width;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_pixels pixels = {picture->width, picture->height,
                          mari_arena_alloc(&arena, (size_t)picture->height, row_bytes)};
    for (int y = 0; pixels.rgba && y < picture->height; y++)
        memcpy(pixels.rgba + (size_t)y * row_bytes, row_in_layer(job->bake, picture, y), row_bytes);
    if ((pixels.rgba || mari_arena_fail(&arena, &job->failure)) &&
        mari_image_compress(&job->color, &job->levels, &pixels, job->use.kind,
                            job->use.shows_alpha ? MARI_ALPHA_APART : MARI_ALPHA_IGNORED,
                            &job->failure) &&
        job->use.shows_alpha && take_alpha(&pixels))
        mari_image_encode_texture(&job->alpha, &pixels, 100.0f, false, &job->failure);
    mari_arena_release(&arena);
}

static void plan_jobs(picture_job *jobs, const mari_bake *bake)
{
    for (int i = 0; i < bake->picture_count; i++) jobs[i].bake = bake;
    for (int i = 0; i < bake->material_count; i++) {
        const mari_material *material = &bake->materials[i].surface;
        for (mari_texture_slot slot = 0; slot < MARI_SLOT_COUNT; slot++) {
            int picture = material->slots[slot].texture;
            if (picture == MARI_NONE) continue;
            mari_image_use_add(&jobs[first_alike(bake, picture)].use, material, slot,
                               bake->pictures[picture].nearest);
        }
    }
}

static void move_part(mari_buffer *file, mari_buffer *part)
{
    mari_buffer_u32(file, (uint32_t)part->size);
    mari_buffer_append(file, part->data, part->size);
    mari_buffer_release(part);
}

bool mari_bake_put_packed_pictures(mari_bake_writer *writer, const mari_bake *bake,
                                   float *color_error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    picture_job *jobs = MARI_NEW(&arena, picture_job, bake->picture_count);
    if (!jobs) return mari_arena_fail(&arena, writer->error);
    plan_jobs(jobs, bake);
    mari_threads_for(writer->threads, bake->picture_count, encode_picture, jobs);
    mari_buffer file = {0};
    bool done = true;
    for (picture_job *job = jobs; job < jobs + bake->picture_count; job++) {
        if (done && job->failure.code != MARI_OK)
            done = mari_fail(writer->error, job->failure.code, "%s", job->failure.message);
        *color_error = mari_max(*color_error, job->levels);
        move_part(&file, &job->color);
        move_part(&file, &job->alpha);
    }
    done = done && mari_buffer_check(&file, writer->error) &&
           (!file.size || mari_bake_put(writer, file_name, mari_buffer_bytes(&file)));
    mari_buffer_release(&file);
    mari_arena_release(&arena);
    return done;
}

/* ---- Reading ---- */

static void paint(mari_bake *bake, const mari_bake_picture *picture, const uint8_t *rgba,
                  bool is_alpha)
{
    size_t row_bytes = 4 * (size_t)picture->width;
    for (int y = 0; y < picture->height; y++, rgba += row_bytes) {
        uint8_t *row = row_in_layer(bake, picture, y);
        if (!is_alpha) memcpy(row, rgba, row_bytes);
        for (size_t at = 0; is_alpha && at < row_bytes; at += 4) row[at + 3] = rgba[at + 1];
    }
}

static bool read_part(mari_bake *bake, const mari_bake_picture *picture, mari_cursor *file,
                      bool is_alpha, mari_error *error)
{
    mari_bytes part = mari_cursor_take(file, mari_cursor_u32(file));
    if (part.size == 0) return true;
    mari_arena arena = mari_arena_begin(&bake->arena.allocator, SIZE_MAX);
    mari_pixels pixels;
    bool done = mari_image_decode(&pixels, &arena, part, MARI_BAKE_PAGE_SIDE, error) &&
                ((pixels.width == picture->width && pixels.height == picture->height) ||
                 mari_fail(error, MARI_ERROR_CORRUPT,
                           "a picture is not of the size that the manifest says; bake it again"));
    if (done) paint(bake, picture, pixels.rgba, is_alpha);
    mari_arena_release(&arena);
    return done;
}

static bool read_pictures(mari_bake *bake, mari_cursor file, mari_error *error)
{
    size_t side = (size_t)bake->layer_side;
    bake->layers = mari_arena_alloc(&bake->arena, (size_t)bake->layer_count, side * side * 4);
    if (!bake->layers) return mari_arena_fail(&bake->arena, error);
    for (int i = 0; i < bake->picture_count; i++) {
        if (!read_part(bake, &bake->pictures[i], &file, false, error) ||
            !read_part(bake, &bake->pictures[i], &file, true, error))
            return false;
    }
    return (!file.overrun && mari_cursor_left(&file) == 0) ||
           mari_fail(error, MARI_ERROR_CORRUPT,
                     "the file is cut short, or is not the one that the manifest describes; copy "
                     "or bake it again");
}

bool mari_bake_read_packed_pictures(mari_bake *bake, mari_bake_source source, size_t limit,
                                    mari_error *error)
{
    mari_buffer file = {0};
    bool found = !bake->picture_count || source.get(&file, source.context, file_name, limit, error);
    bool done = found && read_pictures(bake, mari_cursor_begin(mari_buffer_bytes(&file)), error);
    if (found && !done) mari_error_prefix(error, file_name);
    mari_buffer_release(&file);
    return done;
}
