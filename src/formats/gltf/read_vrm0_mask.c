/* VRM 0.x reads its outline and UV masks from red, where MToon 1.0 reads green and blue. Most are
 * grey and serve both; any other gets a grey copy of its red. */
#include "formats/gltf/read_avatar.h"
#include "support/portable_image.h"

/* False when the picture was grey already. */
static bool spread_red(mari_pixels pixels)
{
    bool changed = false;
    const uint8_t *end = pixels.rgba + (size_t)pixels.width * (size_t)pixels.height * 4;
    for (uint8_t *pixel = pixels.rgba; pixel < end; pixel += 4) {
        changed |= pixel[1] != pixel[0] || pixel[2] != pixel[0];
        pixel[1] = pixel[2] = pixel[0];
    }
    return changed;
}

/* Leaves `png` empty for an image that is grey, or is damaged and so will not be shown. */
static bool make_grey(mari_bytes *png, mari_gltf_reader *reader, mari_bytes image)
{
    mari_gltf_file *file = reader->file;
    const mari_limits *limits = &file->options->limits;
    mari_arena arena = mari_arena_begin(&file->options->allocator, limits->memory_bytes);
    mari_pixels pixels;
    bool decoded = mari_image_decode(&pixels, &arena, image, limits->image_side, NULL);
    bool done = mari_arena_check(&arena, file->error) && mari_gltf_count_scan(file, arena.spent) &&
                (!decoded || !spread_red(pixels) ||
                 mari_image_keep_as_png(png, reader->arena, &pixels, file->error));
    mari_arena_release(&arena);
    return done;
}

/* `grey` receives the texture itself, or a new one like it. */
static bool find_grey_texture(int *grey, mari_gltf_reader *reader, int texture)
{
    mari_avatar *avatar = reader->avatar;
    mari_texture copy = avatar->textures[texture];
    const mari_image *image = &avatar->images[copy.image];
    mari_bytes png = {0};
    if (!make_grey(&png, reader, image->file)) return false;
    *grey = texture;
    if (png.size) {
        copy.image = avatar->image_count++;
        avatar->images[copy.image] = (mari_image){image->name, png};
        *grey = avatar->texture_count++;
        avatar->textures[*grey] = copy;
    }
    return true;
}

/* `greys` has an entry for each of the file's textures, MARI_NONE until that is looked at. */
static bool convert_mask(mari_texture_use *use, int *greys, mari_gltf_reader *reader)
{
    if (use->texture == MARI_NONE) return true;
    int *grey = &greys[use->texture];
    if (*grey == MARI_NONE && !find_grey_texture(grey, reader, use->texture)) return false;
    use->texture = *grey;
    return true;
}

bool mari_gltf_read_vrm0_masks(mari_gltf_reader *reader)
{
    mari_avatar *avatar = reader->avatar;
    if (!reader->file->vrm0) return true;
    int *greys = MARI_NEW(&reader->file->scratch, int, avatar->texture_count);
    if (!mari_gltf_has_memory(reader)) return false;
    for (int i = 0; i < avatar->texture_count; i++) greys[i] = MARI_NONE;
    for (int i = 0; i < avatar->material_count; i++) {
        mari_material *material = &avatar->materials[i];
        if (mari_material_has_outline(material) &&
            !convert_mask(&material->slots[MARI_SLOT_OUTLINE_WIDTH], greys, reader))
            return false;
        if (mari_material_moves_uvs(material) &&
            !convert_mask(&material->slots[MARI_SLOT_UV_MASK], greys, reader))
            return false;
    }
    return true;
}
