#include "asset/named_image.h"

#include "asset/resource.h"
#include "base/buffer.h"
#include "support/file.h"
#include "support/portable_image.h"
#include <string.h>

/* Of a path's last parts, no more than this many are tried. */
enum { most_parts = 6 };

bool mari_image_check(mari_bytes file, const mari_limits *limits, mari_error *error)
{
    if (mari_image_format_of(file) == MARI_IMAGE_KTX2) {
        return mari_fail(error, MARI_ERROR_UNSUPPORTED,
                         "KTX2 is not supported; export with PNG, JPEG or WebP textures");
    }
    int width, height, limit = limits->image_side;
    if (!mari_image_measure(&width, &height, file, error)) return false;
    return (width <= limit && height <= limit) ||
           mari_fail(error, MARI_ERROR_LIMIT,
                     "an image of %d by %d pixels exceeds the limit of %d for each side; make it "
                     "smaller, or raise the option 'limit-image'",
                     width, height, limit);
}

/* A BMP or TGA is kept as a PNG, which every export and player can hold. */
static bool keep_file(mari_bytes *kept, mari_arena *arena, mari_bytes file, mari_error *error)
{
    if (mari_image_format_of(file) != MARI_IMAGE_BITMAP) {
        *kept = (mari_bytes){MARI_COPY(arena, uint8_t, file.data, file.size), file.size};
        return true;
    }
    mari_arena scratch = mari_arena_begin(&arena->allocator, arena->budget);
    mari_pixels pixels;
    bool done = mari_image_decode(&pixels, &scratch, file, INT32_MAX, error) &&
                mari_image_keep_as_png(kept, arena, &pixels, error);
    mari_arena_release(&scratch);
    return done;
}

bool mari_image_adopt(mari_image *image, mari_arena *arena, const char *name, mari_bytes file,
                      const mari_load_options *options, mari_error *error)
{
    *image = (mari_image){.name = ""};
    mari_error cause = {0};
    if (!mari_image_check(file, &options->limits, &cause) ||
        !keep_file(&image->file, arena, file, &cause)) {
        if (cause.code == MARI_ERROR_LIMIT || cause.code == MARI_ERROR_MEMORY)
            return mari_fail(error, cause.code, "\"%.200s\": %s", name, cause.message);
        mari_warn(&options->observer, "the texture \"%.200s\" was left out: %s", name,
                  cause.message);
        return true;
    }
    const char *slash = strrchr(name, '\\');
    image->name = mari_path_stem(arena, slash ? slash + 1 : name);
    return mari_arena_check(arena, error);
}

typedef struct search {
    const mari_load_options *options;
    mari_buffer content;
    mari_error refusal; /* of a file that is there; its code is MARI_OK until then */
} search;

static bool try_path(search *hunt, const char *path)
{
    const mari_load_options *options = hunt->options;
    if (!path || !*path || !options->read_resource || hunt->refusal.code != MARI_OK) return false;
    mari_error cause = {.code = MARI_ERROR_IO};
    mari_buffer_release(&hunt->content);
    if (mari_resource_read(&hunt->content, path, options, &cause)) return true;
    if (cause.code == MARI_ERROR_LIMIT || cause.code == MARI_ERROR_MEMORY) hunt->refusal = cause;
    return false;
}

static bool try_places(search *hunt, mari_arena *scratch, const char *path)
{
    bool names_host = strncmp(path, "//", 2) == 0 || strstr(path, "://");
    bool allowed = hunt->options->allow_outside_files && !names_host;
    if ((allowed || !mari_path_leaves_folder(path)) && try_path(hunt, path)) return true;

    const char *tails[most_parts] = {path};
    int count = 0;
    for (size_t at = strlen(path); at > 0 && count < most_parts; at--) {
        if (path[at - 1] == '/') tails[count++] = path + at;
    }
    while (count-- > 0) {
        if (!mari_path_leaves_folder(tails[count]) && try_path(hunt, tails[count])) return true;
    }
    return !mari_path_leaves_folder(tails[0]) &&
           try_path(hunt, mari_arena_format(scratch, "textures/%s", tails[0]));
}

bool mari_image_find(mari_image *image, mari_arena *arena, const char *path,
                     const mari_load_options *options, mari_error *error)
{
    *image = (mari_image){.name = ""};
    mari_arena scratch = mari_arena_begin(&options->allocator, options->limits.memory_bytes);
    char *plain = mari_arena_string(&scratch, path);
    if (plain) mari_path_forward_slashes(plain);

    search hunt = {.options = options};
    bool found = plain && try_places(&hunt, &scratch, plain);
    bool done = mari_arena_check(&scratch, error);
    if (done && found) {
        done =
            mari_image_adopt(image, arena, path, mari_buffer_bytes(&hunt.content), options, error);
    } else if (done && hunt.refusal.code == MARI_ERROR_MEMORY) {
        done = mari_fail(error, MARI_ERROR_MEMORY, "%s", hunt.refusal.message);
    } else if (done) {
        mari_warn(&options->observer, "the texture \"%.200s\" was left out: %s", path,
                  hunt.refusal.code != MARI_OK ? hunt.refusal.message
                                               : "it was not found; put it in the model's folder");
    }
    mari_buffer_release(&hunt.content);
    mari_arena_release(&scratch);
    return done;
}
