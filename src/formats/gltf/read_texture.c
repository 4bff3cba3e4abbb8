/* Images, which stay encoded, and the textures that sample them. */
#include "asset/named_image.h"
#include "formats/gltf/read_avatar.h"
#include "support/image.h"

static bool load_image(mari_bytes *bytes, mari_gltf_file *file, const json_t *image)
{
    const char *uri = mari_json_string(image, "uri", "");
    bool found = uri[0]
                     ? mari_gltf_resolve_uri(bytes, file, uri)
                     : mari_gltf_view(bytes, file, mari_json_int(image, "bufferView", MARI_NONE));
    if (found && mari_image_format_of(*bytes) == MARI_IMAGE_BITMAP) {
        return mari_fail(file->error, MARI_ERROR_UNSUPPORTED,
                         "glTF cannot hold BMP or TGA; export with PNG, JPEG or WebP textures");
    }
    return found && mari_image_check(*bytes, &file->options->limits, file->error);
}

/* An avatar is still of use without a picture that is missing or broken. */
static bool can_do_without(mari_error_code cause)
{
    return cause == MARI_ERROR_CORRUPT || cause == MARI_ERROR_UNSUPPORTED || cause == MARI_ERROR_IO;
}

static bool read_images(mari_gltf_reader *reader)
{
    mari_gltf_file *file = reader->file;
    mari_avatar *avatar = reader->avatar;
    int count = mari_gltf_count(file->root, "images");
    avatar->images = MARI_NEW(reader->arena, mari_image,
                              (size_t)count + (size_t)mari_gltf_count(file->root, "textures"));
    reader->image_map = MARI_NEW(&file->scratch, int, count);
    for (int i = 0; i < count && mari_gltf_has_memory(reader); i++) {
        const json_t *image = mari_gltf_item(file->root, "images", i);
        mari_bytes bytes;
        reader->image_map[i] = MARI_NONE;
        if (!load_image(&bytes, file, image)) {
            if (!can_do_without(file->error->code)) return false;
            mari_gltf_warn(file, "image %d was left out: %s", i, file->error->message);
            continue;
        }
        bytes.data = MARI_COPY(reader->arena, uint8_t, bytes.data, bytes.size);
        reader->image_map[i] = avatar->image_count;
        avatar->images[avatar->image_count++] =
            (mari_image){mari_gltf_copy_text(reader->arena, image, "name", ""), bytes};
    }
    return mari_gltf_has_memory(reader);
}

static int source_of(const mari_gltf_reader *reader, const json_t *owner)
{
    return mari_gltf_mapped(reader, reader->image_map, "images",
                            mari_json_int(owner, "source", MARI_NONE));
}

bool mari_gltf_read_textures(mari_gltf_reader *reader)
{
    mari_gltf_file *file = reader->file;
    mari_avatar *avatar = reader->avatar;
    int count = mari_gltf_count(file->root, "textures");
    avatar->textures = MARI_NEW(reader->arena, mari_texture, 2 * (size_t)count);
    reader->texture_map = MARI_NEW(&file->scratch, int, count);
    if (!read_images(reader)) return false;
    for (int i = 0; i < count; i++) {
        const json_t *texture = mari_gltf_item(file->root, "textures", i);
        const json_t *sampler =
            mari_gltf_item(file->root, "samplers", mari_json_int(texture, "sampler", MARI_NONE));
        int image = source_of(reader, texture); /* first, as more programs read PNG and JPEG */
        if (image == MARI_NONE)
            image = source_of(reader, mari_gltf_extension(texture, "EXT_texture_webp"));
        reader->texture_map[i] = image == MARI_NONE ? MARI_NONE : avatar->texture_count;
        if (image == MARI_NONE) {
            mari_gltf_warn(file, "texture %d has no usable image, and was left out", i);
            continue;
        }
        avatar->textures[avatar->texture_count++] =
            (mari_texture){image, mari_known_wrap(mari_json_int(sampler, "wrapS", 0)),
                           mari_known_wrap(mari_json_int(sampler, "wrapT", 0)),
                           mari_known_filter(mari_json_int(sampler, "minFilter", 0), true),
                           mari_known_filter(mari_json_int(sampler, "magFilter", 0), false)};
    }
    return true;
}
