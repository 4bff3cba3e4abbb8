/* Images within a size, and as WebP. One that needs neither keeps its bytes. */
#include "asset/image_use.h"
#include "base/buffer.h"
#include "base/text.h"
#include "math/geometry.h"
#include "shrink/stages.h"
#include "support/small_image.h"
#include "support/threads.h"
#include <limits.h>
#include <string.h>

enum { jpeg_quality = 90 };

typedef struct image_job {
    const mari_shrink_options *options;
    mari_bytes original;
    mari_image_use use;
    bool is_thumbnail; /* which VRM wants as PNG or JPEG */
    mari_buffer file;  /* empty when the original stays */
    float levels;
    mari_error failure;
} image_job;

static bool resize(mari_pixels *pixels, mari_arena *arena, int side, mari_pixel_kind kind)
{
    int64_t longest = mari_max_int(pixels->width, pixels->height);
    int width = mari_max_int((int)(((int64_t)pixels->width * side + longest / 2) / longest), 1);
    int height = mari_max_int((int)(((int64_t)pixels->height * side + longest / 2) / longest), 1);
    mari_pixels small = {width, height, mari_arena_alloc(arena, (size_t)width, 4 * (size_t)height)};
    if (!small.rgba) return false;
    mari_resample(small, width, pixels, kind);
    *pixels = small;
    return true;
}

static bool is_opaque(const mari_pixels *pixels)
{
    for (size_t i = 0; i < (size_t)pixels->width * (size_t)pixels->height; i++)
        if (pixels->rgba[4 * i + 3] != UINT8_MAX) return false;
    return true;
}

static bool encode(image_job *job, const mari_pixels *pixels)
{
    mari_error *error = &job->failure;
    bool compress = job->options->compress;
    mari_alpha_use alpha = job->use.shows_alpha ? MARI_ALPHA_INSIDE : MARI_ALPHA_IGNORED;
    if (compress && !job->is_thumbnail &&
        mari_max_int(pixels->width, pixels->height) <= MARI_WEBP_MOST_SIDE)
        return mari_image_compress(&job->file, &job->levels, pixels, job->use.kind, alpha, error);
    if (mari_image_format_of(job->original) != MARI_IMAGE_JPEG &&
        !(compress && !job->use.used && is_opaque(pixels)))
        return mari_image_encode_png(&job->file, pixels, error);
    return mari_image_encode_jpeg(&job->file, pixels, jpeg_quality, error) &&
           mari_image_measure_loss(&job->levels, mari_buffer_bytes(&job->file), pixels, alpha,
                                   error);
}

static void shrink_image(void *context, int index, int worker)
{
    (void)worker;
    image_job *job = (image_job *)context + index;
    int width, height, side = job->options->texture_size;
    if ((!job->use.used && !job->is_thumbnail) ||
        !mari_image_measure(&width, &height, job->original, NULL))
        return;
    bool too_large = side > 0 && mari_max_int(width, height) > side;
    bool may_stay = !too_large &&
                    !(job->is_thumbnail && mari_image_format_of(job->original) == MARI_IMAGE_WEBP);
    if (!too_large && !job->options->compress) return;

    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_pixels pixels;
    bool done = mari_image_decode(&pixels, &arena, job->original, INT_MAX, &job->failure) &&
                (!too_large || resize(&pixels, &arena, side, job->use.kind) ||
                 mari_arena_fail(&arena, &job->failure)) &&
                encode(job, &pixels);
    mari_arena_release(&arena);
    /* Encoding again loses a little, which only a clear saving is worth. */
    if (!done || (may_stay && job->file.size > job->original.size - job->original.size / 5)) {
        mari_buffer_release(&job->file);
        job->levels = 0.0f;
    }
}

/* Textures whose images have the same bytes come to share the first. */
static void share_images(mari_texture *textures, const mari_avatar *avatar)
{
    for (int i = 0; i < avatar->texture_count; i++) {
        mari_bytes own = avatar->images[textures[i].image].file;
        for (int image = 0; image < textures[i].image; image++) {
            if (mari_bytes_same(avatar->images[image].file, own)) textures[i].image = image;
        }
    }
}

static void plan_jobs(image_job *jobs, const mari_avatar *avatar, const mari_shrink_plan *plan)
{
    for (int i = 0; i < avatar->image_count; i++) {
        jobs[i] = (image_job){&plan->options, avatar->images[i].file,
                              .is_thumbnail = plan->has_thumbnail && i == avatar->thumbnail_image};
    }
    for (int i = 0; i < avatar->material_count; i++) {
        const mari_material *material = &avatar->materials[i];
        for (mari_texture_slot slot = 0; slot < MARI_SLOT_COUNT; slot++) {
            if (material->slots[slot].texture == MARI_NONE) continue;
            const mari_texture *texture = &avatar->textures[material->slots[slot].texture];
            mari_image_use_add(&jobs[texture->image].use, material, slot,
                               texture->mag_filter == MARI_FILTER_NEAREST);
        }
    }
}

/* A thread holds an image about four times over, and all stay within the avatar's memory limit. */
static int most_encoders(const mari_avatar *avatar)
{
    size_t largest = 1;
    for (int i = 0; i < avatar->image_count; i++) {
        size_t size = mari_image_decoded_bytes(&avatar->images[i]);
        if (size > largest) largest = size;
    }
    size_t count = avatar->arena.budget / 4 / largest;
    return count > MARI_MOST_THREADS ? MARI_MOST_THREADS : mari_max_int((int)count, 1);
}

bool mari_shrink_images(mari_shrinker *shrinker)
{
    mari_avatar *avatar = shrinker->avatar;
    mari_arena *arena = shrinker->arena;
    const mari_shrink_plan *plan = shrinker->plan;
    if (!mari_avatar_check_decoding(avatar, shrinker->error) ||
        !mari_progress(&plan->observer, "packing textures", 0.0f, shrinker->error))
        return false;
    image_job *jobs = MARI_NEW(arena, image_job, avatar->image_count);
    avatar->images = MARI_COPY(arena, mari_image, avatar->images, avatar->image_count);
    avatar->textures = MARI_COPY(arena, mari_texture, avatar->textures, avatar->texture_count);
    if (!jobs || !avatar->images || !avatar->textures)
        return mari_arena_fail(arena, shrinker->error);
    if (plan->options.compress) share_images(avatar->textures, avatar);
    plan_jobs(jobs, avatar, plan);
    mari_workers workers = mari_workers_begin(plan->options.threads);
    mari_workers_for_at_most(&workers, most_encoders(avatar), avatar->image_count, shrink_image,
                             jobs);
    mari_workers_end(&workers);

    bool done = true;
    for (int i = 0; i < avatar->image_count; i++) {
        image_job *job = &jobs[i];
        if (job->failure.code == MARI_ERROR_CORRUPT) {
            mari_warn(&plan->observer, "image %d could not be made smaller: %s", i,
                      job->failure.message);
        } else if (done && job->failure.code != MARI_OK) {
            done = mari_fail(shrinker->error, job->failure.code, "image %d: %s", i,
                             job->failure.message);
        } else if (job->file.size) {
            avatar->images[i].file = (mari_bytes){
                MARI_COPY(arena, uint8_t, job->file.data, job->file.size), job->file.size};
        }
        shrinker->report->color_error = mari_max(shrinker->report->color_error, job->levels);
        mari_buffer_release(&job->file);
    }
    return done && mari_arena_check(arena, shrinker->error);
}
