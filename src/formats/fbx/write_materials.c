/* Materials, as the matte surfaces that every importer knows, with their pictures inside. */
#include "asset/names.h"
#include "asset/take_materials.h"
#include "formats/fbx/writer.h"
#include "math/color.h"
#include "math/geometry.h"
#include "support/file.h"
#include "support/portable_image.h"

typedef struct picture {
    bool tried;
    int64_t id; /* 0 when the image cannot be read */
    const char *name, *file;
} picture;

typedef struct texture_row {
    const char *property;
    mari_texture_slot slot;
    bool is_alpha;
} texture_row;

static const texture_row texture_rows[] = {{"DiffuseColor", MARI_SLOT_BASE, false},
                                           {"TransparentColor", MARI_SLOT_BASE, true},
                                           {"NormalMap", MARI_SLOT_NORMAL, false},
                                           {"EmissiveColor", MARI_SLOT_EMISSION, false}};

/* Importers unpack pictures under their file names, so the index keeps those apart on any disk. */
static void write_picture(picture *made, fbx_writer *writer, int index)
{
    fbx_encoder *e = &writer->encoder;
    const mari_image *image = &writer->avatar->images[index];
    mari_buffer converted = {0};
    mari_bytes bytes;
    made->tried = true;
    if (mari_image_for_export(&bytes, &converted, image->file, image->name, writer->observer)) {
        const char *stem = mari_path_safe_name(
            &writer->arena, image->name && image->name[0] ? image->name : "image");
        made->name = stem ? mari_arena_format(&writer->arena, "%s_%d", stem, index) : NULL;
        made->file =
            made->name
                ? mari_arena_format(&writer->arena, "%s.%s", made->name,
                                    mari_image_format_of(bytes) == MARI_IMAGE_JPEG ? "jpg" : "png")
                : NULL;
    }
    if (made->file) {
        made->id = mari_fbx_open_object(writer, FBX_KIND_VIDEO, made->name, "Clip");
        mari_fbx_put(e, "Type", "S", "Clip");
        mari_fbx_put(e, "UseMipMap", "I", 0);
        mari_fbx_put(e, "Filename", "S", made->file);
        mari_fbx_put(e, "RelativeFilename", "S", made->file);
        mari_fbx_put(e, "Content", "R", bytes);
        mari_fbx_close(e);
    }
    mari_buffer_release(&converted);
}

static int64_t write_texture(fbx_writer *writer, const mari_texture *texture, const picture *source)
{
    fbx_encoder *e = &writer->encoder;
    int64_t id = mari_fbx_open_object(writer, FBX_KIND_TEXTURE, source->name, "");
    mari_fbx_put(e, "Type", "S", "TextureVideoClip");
    mari_fbx_put(e, "Version", "I", 202);
    mari_fbx_put(e, "TextureName", "N", source->name, "Texture");
    mari_fbx_open(e, "Properties70", "");
    mari_fbx_put_property(e, "UVSet", "KString", "", "S", "UV0");
    mari_fbx_put_property(e, "UseMaterial", "bool", "", "I", 1);
    mari_fbx_put_property(e, "WrapModeU", "enum", "", "I", texture->wrap_u == MARI_TEXTURE_CLAMP);
    mari_fbx_put_property(e, "WrapModeV", "enum", "", "I", texture->wrap_v == MARI_TEXTURE_CLAMP);
    mari_fbx_close(e);
    mari_fbx_put(e, "Media", "N", source->name, "Video");
    mari_fbx_put(e, "FileName", "S", source->file);
    mari_fbx_put(e, "RelativeFilename", "S", source->file);
    mari_fbx_close(e);
    mari_fbx_connect(writer, source->id, id, NULL);
    return id;
}

static void put_color(fbx_encoder *encoder, const char *name, mari_vec3 linear)
{
    mari_fbx_put_property(encoder, name, "Color", "A", "DDD", (double)mari_linear_to_srgb(linear.x),
                          (double)mari_linear_to_srgb(linear.y),
                          (double)mari_linear_to_srgb(linear.z));
}

static int64_t write_surface(fbx_writer *writer, const mari_material *material, const char *name)
{
    fbx_encoder *e = &writer->encoder;
    mari_vec4 base = material->base_color;
    mari_vec3 glow = material->emission;
    float strength = mari_max(mari_max(glow.x, glow.y), mari_max(glow.z, 1.0f));
    double opacity = material->alpha_mode == MARI_ALPHA_OPAQUE ? 1.0 : base.w;
    int64_t id = mari_fbx_open_object(writer, FBX_KIND_MATERIAL, name, "");
    mari_fbx_put(e, "Version", "I", 102);
    mari_fbx_put(e, "ShadingModel", "S", "lambert");
    mari_fbx_put(e, "MultiLayer", "I", 0);
    mari_fbx_open(e, "Properties70", "");
    put_color(e, "DiffuseColor", (mari_vec3){base.x, base.y, base.z});
    mari_fbx_put_property(e, "DiffuseFactor", "Number", "A", "D", 1.0);
    put_color(e, "EmissiveColor", mari_vec3_scale(glow, 1.0f / strength));
    mari_fbx_put_property(e, "EmissiveFactor", "Number", "A", "D", (double)strength);
    mari_fbx_put_property(e, "TransparentColor", "Color", "A", "DDD", 1.0, 1.0, 1.0);
    mari_fbx_put_property(e, "TransparencyFactor", "Number", "A", "D", 1.0 - opacity);
    mari_fbx_put_property(e, "Opacity", "double", "", "D", opacity);
    mari_fbx_close(e);
    mari_fbx_close(e);
    return id;
}

static void write_material(fbx_writer *writer, int index, const char *name, picture *pictures,
                           int64_t *texture_ids)
{
    const mari_material *material = &writer->avatar->materials[index];
    writer->material_ids[index] = write_surface(writer, material, name);
    for (int i = 0; i < MARI_COUNT_OF(texture_rows); i++) {
        texture_row row = texture_rows[i];
        int used = material->slots[row.slot].texture;
        bool unseen =
            (row.is_alpha && material->alpha_mode == MARI_ALPHA_OPAQUE) ||
            (row.slot == MARI_SLOT_EMISSION && mari_vec3_length(material->emission) == 0.0f);
        if (used == MARI_NONE || unseen) continue;
        const mari_texture *texture = &writer->avatar->textures[used];
        picture *source = &pictures[texture->image];
        if (!source->tried) write_picture(source, writer, texture->image);
        if (!source->id) continue;
        if (!texture_ids[used]) texture_ids[used] = write_texture(writer, texture, source);
        mari_fbx_connect(writer, texture_ids[used], writer->material_ids[index], row.property);
    }
}

static bool is_driven(const fbx_writer *writer, int material)
{
    for (int i = 0; i < writer->take_count; i++) {
        for (int value = 0; value < MARI_MATERIAL_VALUE_COUNT; value++) {
            if (mari_take_drives_material(writer->takes[i], material, (mari_material_value)value))
                return true;
        }
    }
    return false;
}

void mari_fbx_write_materials(fbx_writer *writer)
{
    const mari_avatar *avatar = writer->avatar;
    picture *pictures = MARI_NEW(&writer->arena, picture, avatar->image_count);
    int64_t *texture_ids = MARI_NEW(&writer->arena, int64_t, avatar->texture_count);
    const char **names = MARI_NEW(&writer->arena, const char *, avatar->material_count);
    for (int i = 0; names && i < avatar->material_count; i++) names[i] = avatar->materials[i].name;
    names =
        names ? mari_unique_names(&writer->arena, names, avatar->material_count, "material") : NULL;
    for (int i = 0; pictures && texture_ids && names && i < avatar->material_count; i++) {
        write_material(writer, i, names[i], pictures, texture_ids);
        if (!is_driven(writer, i)) continue;
        mari_warn(writer->observer,
                  "expressions change the colours or UVs of material \"%s\", which FBX importers "
                  "do not play; a bake keeps that",
                  names[i]);
    }
}
