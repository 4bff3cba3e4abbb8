/* The layer as a whole, and the two ways in which its textures go with it. */
#include "formats/usd/write.h"

#include "formats/usd/layer.h"
#include "support/file.h"
#include "support/inflate.h"
#include <string.h>

static void write_string(mari_usd_layer *layer, const char *start, const char *text)
{
    mari_usd_start(layer, start);
    mari_usd_string(layer->out, text ? text : "");
    mari_buffer_u8(layer->out, '\n');
}

static float last_time_code(const mari_usd_layer *layer, int take)
{
    return mari_usd_time_code(layer, take, layer->takes[take]->frame_count - 1);
}

/* Where each take lies on the timeline, for splitting it into clips again. */
static void write_clip_ranges(mari_usd_layer *layer)
{
    for (int take = 0; take < layer->take_count; take++) {
        mari_usd_line(layer, "dictionary clip_%d = {", take);
        layer->depth++;
        write_string(layer, "string name = ", layer->takes[take]->name);
        mari_usd_value(layer, "double start", &(float){mari_usd_time_code(layer, take, 0)}, 1);
        mari_usd_value(layer, "double end", &(float){last_time_code(layer, take)}, 1);
        mari_usd_line(layer, "bool loop = %d", layer->takes[take]->loops);
        mari_usd_close(layer);
    }
}

static void write_header(mari_usd_layer *layer)
{
    mari_buffer_text(layer->out, "#usda 1.0\n(\n");
    layer->depth++;
    mari_usd_line(layer, "defaultPrim = \"Avatar\"");
    mari_usd_line(layer, "metersPerUnit = 1");
    mari_usd_line(layer, "upAxis = \"Y\"");
    if (layer->take_count) {
        mari_usd_line(layer, "startTimeCode = 0");
        mari_usd_value(layer, "endTimeCode", &(float){last_time_code(layer, layer->take_count - 1)},
                       1);
        mari_usd_value(layer, "timeCodesPerSecond", &layer->takes[0]->frame_rate, 1);
        mari_usd_value(layer, "framesPerSecond", &layer->takes[0]->frame_rate, 1);
    }
    mari_usd_line(layer, "customLayerData = {");
    layer->depth++;
    write_string(layer, "string creator = ", "Marionette " MARI_VERSION);
    write_string(layer,
                 "string copyright = ", mari_licence_credit(layer->arena, &layer->avatar->licence));
    write_clip_ranges(layer);
    mari_usd_close(layer);
    layer->depth--;
    mari_buffer_text(layer->out, ")\n\n");
}

static void sample_root(mari_buffer *out, const void *context, const mari_take *take, int frame)
{
    mari_transform root = mari_take_root(take, frame);
    char operation = *(const char *)context;
    if (operation == 'o') {
        mari_usd_rotation(out, root.rotation);
    } else {
        mari_usd_tuple(out, operation == 't' ? &root.translation : &root.scale, 3);
    }
}

static void write_root_motion(mari_usd_layer *layer)
{
    bool needed = false;
    for (int i = 0; i < layer->take_count; i++) needed |= mari_take_has_root(layer->takes[i]);
    if (!needed) return;
    mari_usd_samples(layer, "float3 xformOp:translate", sample_root, "translate");
    mari_usd_samples(layer, "quatf xformOp:orient", sample_root, "orient");
    mari_usd_samples(layer, "float3 xformOp:scale", sample_root, "scale");
    mari_usd_line(layer, "uniform token[] xformOpOrder = "
                         "[\"xformOp:translate\", \"xformOp:orient\", \"xformOp:scale\"]");
}

static bool name_prims(mari_usd_layer *layer)
{
    const mari_avatar *avatar = layer->avatar;
    const char **meshes = MARI_NEW(layer->arena, const char *, avatar->mesh_count);
    const char **materials = MARI_NEW(layer->arena, const char *, avatar->material_count);
    if (!meshes || !materials) return false;
    for (int i = 0; i < avatar->mesh_count; i++) {
        const mari_mesh *mesh = &avatar->meshes[i];
        meshes[i] = avatar->skeleton->names[mesh->joint];
        if (mesh->view != MARI_VIEW_FIRST_PERSON) continue;
        mari_warn(&layer->options->observer,
                  "mesh \"%s\" is left out: it is seen only in first person", mesh->name);
    }
    for (int i = 0; i < avatar->material_count; i++) materials[i] = avatar->materials[i].name;
    layer->mesh_ids = mari_usd_identifiers(layer->arena, meshes, avatar->mesh_count, "mesh");
    layer->material_ids =
        mari_usd_identifiers(layer->arena, materials, avatar->material_count, "material");
    return layer->mesh_ids && layer->material_ids;
}

static bool write_layer(mari_usd_layer *layer, mari_error *error)
{
    mari_export_content content = layer->options->content;
    layer->images = mari_usd_gather_images(layer->arena, layer->avatar, layer->options,
                                           &layer->options->observer);
    if (!layer->images || !name_prims(layer)) return mari_arena_fail(layer->arena, error);
    write_header(layer);
    mari_usd_open(layer, content == MARI_EXPORT_VERTEX_CACHE ? "Xform" : "SkelRoot", "Avatar",
                  layer->avatar->licence.name, NULL);
    write_root_motion(layer);
    if (content != MARI_EXPORT_ANIMATION_ONLY) mari_usd_write_materials(layer);
    if (content != MARI_EXPORT_VERTEX_CACHE) {
        mari_usd_write_character(layer);
    } else if (!mari_usd_write_point_cache(layer, error)) {
        return false;
    }
    mari_usd_close(layer);
    return mari_arena_check(layer->arena, error) && mari_buffer_check(layer->out, error);
}

/* What a ZIP file's two headers for a member have in common: stored, and dated 1980-01-01. */
static void describe_member(mari_buffer *out, const mari_usd_file *file)
{
    const uint16_t version_flags_method_time_date[] = {10, 0, 0, 0, 1 << 5 | 1};
    mari_buffer_append(out, version_flags_method_time_date, sizeof version_flags_method_time_date);
    mari_buffer_u32(out, file->checksum);
    mari_buffer_u32(out, (uint32_t)file->bytes.size);
    mari_buffer_u32(out, (uint32_t)file->bytes.size);
    mari_buffer_u16(out, (uint16_t)strlen(file->path));
}

/* USDZ wants each member's data on a 64-byte boundary; an extra field is the padding. */
static void add_member(mari_buffer *out, mari_buffer *directory, const mari_usd_file *file)
{
    enum { alignment = 64, padding_field = 0x1986, field_header = 4 };
    mari_buffer_text(directory, "PK\1\2");
    mari_buffer_u16(directory, 10);
    describe_member(directory, file);
    mari_buffer_extend(directory, 12); /* no extra field, comment, disk or attributes */
    mari_buffer_u32(directory, (uint32_t)out->size);
    mari_buffer_text(directory, file->path);

    mari_buffer_text(out, "PK\3\4");
    describe_member(out, file);
    size_t unpadded = out->size + sizeof(uint16_t) + strlen(file->path) + field_header;
    size_t padding = (alignment - unpadded % alignment) % alignment;
    mari_buffer_u16(out, (uint16_t)(field_header + padding));
    mari_buffer_text(out, file->path);
    mari_buffer_u16(out, padding_field);
    mari_buffer_u16(out, (uint16_t)padding);
    mari_buffer_extend(out, padding);
    mari_buffer_append(out, file->bytes.data, file->bytes.size);
}

static bool pack(mari_buffer *out, const mari_usd_layer *layer, mari_error *error)
{
    mari_buffer directory = {0};
    mari_bytes text = mari_buffer_bytes(layer->out);
    add_member(out, &directory, &(mari_usd_file){"avatar.usda", text, mari_crc32(text), false});
    int count = 1;
    for (int i = 0; i < layer->avatar->image_count; i++) {
        if (!layer->images[i].path || layer->images[i].repeats) continue;
        add_member(out, &directory, &layer->images[i]);
        count++;
    }
    size_t start = out->size;
    mari_buffer_append(out, directory.data, directory.size);
    mari_buffer_text(out, "PK\5\6");
    mari_buffer_u32(out, 0); /* one disk */
    mari_buffer_u16(out, (uint16_t)count);
    mari_buffer_u16(out, (uint16_t)count);
    mari_buffer_u32(out, (uint32_t)directory.size);
    mari_buffer_u32(out, (uint32_t)start);
    mari_buffer_u16(out, 0); /* no comment */
    bool done = mari_buffer_check(&directory, error) && mari_buffer_check(out, error);
    mari_buffer_release(&directory);
    if (!done || (out->size <= UINT32_MAX && count <= UINT16_MAX)) return done;
    return mari_fail(error, MARI_ERROR_LIMIT, "too large for a .usdz; write a .usda instead");
}

/* `archive` is NULL when the text in `layer.out` is all that is wanted. */
static bool write_usd(mari_buffer *archive, mari_usd_layer layer, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&layer.avatar->arena.allocator, SIZE_MAX);
    layer.arena = &arena;
    bool done = write_layer(&layer, error) && (!archive || pack(archive, &layer, error));
    mari_arena_release(&arena);
    return done;
}

bool mari_usda_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                     int take_count, const mari_export_options *options, mari_error *error)
{
    return write_usd(NULL,
                     (mari_usd_layer){.out = out,
                                      .avatar = avatar,
                                      .takes = takes,
                                      .take_count = take_count,
                                      .options = options},
                     error);
}

bool mari_usdz_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                     int take_count, const mari_export_options *options, mari_error *error)
{
    mari_buffer text = {0};
    bool done = write_usd(out,
                          (mari_usd_layer){.out = &text,
                                           .avatar = avatar,
                                           .takes = takes,
                                           .take_count = take_count,
                                           .options = options},
                          error);
    mari_buffer_release(&text);
    return done;
}

bool mari_usda_write_textures(const char *path, const mari_avatar *avatar,
                              const mari_export_options *options, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX);
    const mari_usd_file *files = mari_usd_gather_images(&arena, avatar, options, NULL);
    const char *folder = mari_path_folder(&arena, path);
    bool done = (files && folder) || mari_arena_fail(&arena, error);
    for (int i = 0; done && i < avatar->image_count; i++) {
        if (!files[i].path || files[i].repeats) continue;
        const char *target = mari_path_join(&arena, folder, files[i].path);
        done = target ? mari_file_write(target, files[i].bytes, error)
                      : mari_arena_fail(&arena, error);
    }
    mari_arena_release(&arena);
    return done;
}
