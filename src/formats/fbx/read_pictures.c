/* The pictures of textures, which lie inside the file or beside it. */
#include "asset/named_image.h"
#include "base/text.h"
#include "formats/fbx/read_avatar.h"
#include "support/base64.h"
#include "support/legacy_text.h"

/* Pictures are looked up by going through them all. */
enum { most_pictures = 1024 };

typedef struct picture {
    mari_bytes path;
    const fbx_record *content; /* NULL for one that is not in the file */
    bool tried;
    int image; /* or MARI_NONE */
} picture;

typedef struct fbx_pictures {
    int count;
    picture list[most_pictures];
} fbx_pictures;

static mari_bytes path_of(const fbx_object *object)
{
    static const char *const keys[] = {"RelativeFilename", "FileName", "Filename"};
    mari_bytes path = mari_fbx_text(NULL, 0);
    for (int i = 0; !path.size && i < MARI_COUNT_OF(keys); i++)
        path = mari_fbx_text(mari_fbx_child(object->record, keys[i]), 0);
    return path;
}

static const fbx_record *content_of(const fbx_object *object)
{
    const fbx_record *content = mari_fbx_child(object->record, "Content");
    return mari_fbx_text(content, 0).size ? content : NULL;
}

/* Of several objects that name one file, only the first may hold its content. NULL on failure. */
static picture *picture_of(fbx_avatar_reader *reader, const fbx_object *object)
{
    fbx_pictures *pictures = reader->pictures;
    picture wanted = {path_of(object), content_of(object), false, MARI_NONE};
    for (picture *old = pictures->list; old < pictures->list + pictures->count; old++) {
        if (wanted.content ? old->content == wanted.content
                           : mari_bytes_same(old->path, wanted.path))
            return old;
    }
    if (pictures->count == most_pictures) {
        mari_error_set(reader->document->error, MARI_ERROR_LIMIT,
                       "the file has more than %d textures; export the character alone",
                       most_pictures);
        return NULL;
    }
    pictures->list[pictures->count] = wanted;
    return &pictures->list[pictures->count++];
}

bool mari_fbx_begin_pictures(fbx_avatar_reader *reader)
{
    const fbx_scene *scene = reader->scene;
    reader->pictures = MARI_NEW(reader->document->arena, fbx_pictures, 1);
    if (!fbx_has_memory(reader)) return false;
    for (const fbx_object *at = scene->objects; at < scene->objects + scene->object_count; at++) {
        if (at->kind == FBX_VIDEO && content_of(at) && !picture_of(reader, at)) return false;
    }
    return true;
}

/* An ASCII file has it in base64, cut into several texts. Damaged text gives no bytes. */
static bool read_content(mari_bytes *bytes, const fbx_document *document, const fbx_record *content)
{
    *bytes = mari_fbx_text(content, 0);
    if (document->binary) return true;
    size_t room = 0;
    for (int i = 0; i < content->value_count; i++) room += mari_fbx_text(content, i).size;
    char *joined = MARI_NEW(document->arena, char, room);
    if (!joined) return mari_arena_fail(document->arena, document->error);
    size_t size = 0;
    for (int i = 0; i < content->value_count; i++) {
        mari_bytes piece = mari_fbx_text(content, i);
        memcpy(joined + size, piece.data, piece.size);
        size += piece.size;
    }
    if (!mari_base64_decode(joined, &size)) size = 0;
    *bytes = (mari_bytes){(const uint8_t *)joined, size};
    return true;
}

static bool load_picture(picture *wanted, fbx_avatar_reader *reader)
{
    const fbx_document *document = reader->document;
    const mari_load_options *options = document->options;
    mari_avatar *avatar = reader->avatar;
    mari_bytes text = wanted->path, content;
    mari_charset_hints hints = {options->encoding, document->decoded ? MARI_UTF8 : NULL};
    wanted->tried = true;
    if (!text.size && !wanted->content) return true;
    if (!mari_legacy_text_decode(&text, document->arena, hints, NULL, document->error))
        return false;
    const char *path = mari_arena_text(document->arena, (const char *)text.data, text.size);
    if (!path) return mari_arena_fail(document->arena, document->error);
    mari_image image;
    bool done =
        wanted->content
            ? read_content(&content, document, wanted->content) &&
                  mari_image_adopt(&image, &avatar->arena, path, content, options, document->error)
            : mari_image_find(&image, &avatar->arena, path, options, document->error);
    if (!done || !image.file.data) return done;
    wanted->image = avatar->image_count++;
    avatar->images[wanted->image] = image;
    return true;
}

bool mari_fbx_texture_image(int *image, fbx_avatar_reader *reader, const fbx_object *texture)
{
    *image = MARI_NONE;
    if (!texture) return true;
    const fbx_object *video = fbx_first_of_kind(texture, FBX_VIDEO);
    bool by_video = video && (content_of(video) || path_of(video).size);
    picture *found = picture_of(reader, by_video ? video : texture);
    if (!found || (!found->tried && !load_picture(found, reader))) return false;
    *image = found->image;
    return true;
}
