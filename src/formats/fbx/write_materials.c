/* Materials, as the matte surfaces that every importer knows, with their pictures inside. */
#include "asset/take_materials.h"
#include "formats/fbx/writer.h"
#include "math/geometry.h"
#include "support/file.h"
#include "support/portable_image.h"

static const mari_vec3 white = {1.0f, 1.0f, 1.0f};

/* An image, multiplied by a colour. Unity and Blender let a texture replace the material's colour,
 * so the colour has to be in the picture. */
typedef struct picture {
    int image;
    mari_vec3 tint;
    int64_t id; /* 0 when the image cannot be read */
    const char *name, *file;
} picture;

typedef struct material_writer {
    fbx_writer *writer;
    picture *pictures; /* room for three a material */
    int picture_count;
} material_writer;

/* Importers unpack pictures under their file names, so numbers keep those apart on any disk. */
static void name_picture(picture *made, const material_writer *m, mari_bytes bytes)
{
    mari_arena *arena = &m->writer->arena;
    const char *name = m->writer->avatar->images[made->image].name;
    const char *stem = mari_path_safe_name(arena, name && name[0] ? name : "image");
    if (!stem) return;
    made->name =
        mari_vec3_equal(made->tint, white)
            ? mari_arena_format(arena, "%s_%d", stem, made->image)
            : mari_arena_format(arena, "%s_%d_tint%d", stem, made->image, m->picture_count);
    if (!made->name) return;
    made->file = mari_arena_format(arena, "%s.%s", made->name,
                                   mari_image_format_of(bytes) == MARI_IMAGE_JPEG ? "jpg" : "png");
}

static void write_picture(picture *made, const material_writer *m)
{
    fbx_writer *writer = m->writer;
    fbx_encoder *e = &writer->encoder;
    const mari_image *image = &writer->avatar->images[made->image];
    mari_buffer converted = {0};
    mari_bytes bytes;
    if (mari_image_tinted_for_export(&bytes, &converted, image->file, made->tint, image->name,
                                     &writer->options->observer))
        name_picture(made, m, bytes);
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

/* Each is written once. */
static const picture *picture_of(material_writer *m, int image, mari_vec3 tint)
{
    for (const picture *old = m->pictures; old < m->pictures + m->picture_count; old++) {
        if (old->image == image && mari_vec3_equal(old->tint, tint)) return old;
    }
    picture *made = &m->pictures[m->picture_count++];
    *made = (picture){.image = image, .tint = tint};
    write_picture(made, m);
    return made;
}

/* 0 when there is none, or it cannot be read. */
static int64_t write_texture(material_writer *m, const mari_texture_use *use, mari_vec3 tint)
{
    fbx_writer *writer = m->writer;
    fbx_encoder *e = &writer->encoder;
    if (use->texture == MARI_NONE) return 0;
    const mari_texture *texture = &writer->avatar->textures[use->texture];
    const picture *source = picture_of(m, texture->image, tint);
    if (!source->id) return 0;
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

/* Unity and Blender take these as linear. */
static void put_color(fbx_encoder *encoder, const char *name, mari_vec3 linear)
{
    mari_fbx_put_property(encoder, name, "Color", "A", "DDD", (double)linear.x, (double)linear.y,
                          (double)linear.z);
}

static void link_texture(fbx_writer *writer, int64_t texture, int64_t material,
                         const char *property)
{
    if (texture) mari_fbx_connect(writer, texture, material, property);
}

/* Only what blends gets an opacity or a picture of transparency. Importers would blend a cut-out
 * too, without writing depth, so that the inside of the head shows through the face. */
static int64_t write_material(material_writer *m, const mari_material *material, const char *name)
{
    fbx_writer *writer = m->writer;
    fbx_encoder *e = &writer->encoder;
    mari_vec3 color = {material->base_color.x, material->base_color.y, material->base_color.z};
    mari_vec3 glow = material->emission;
    float strength = mari_max(mari_max(glow.x, glow.y), glow.z);
    if (strength > 0.0f)
        glow = (mari_vec3){glow.x / strength, glow.y / strength, glow.z / strength};
    bool blends = material->alpha_mode == MARI_ALPHA_BLEND;
    double opacity = blends ? material->base_color.w : 1.0;

    const mari_texture_use *slots = material->slots;
    int64_t base = write_texture(m, &slots[MARI_SLOT_BASE], color);
    int64_t normal = write_texture(m, &slots[MARI_SLOT_NORMAL], white);
    int64_t emission = strength > 0.0f ? write_texture(m, &slots[MARI_SLOT_EMISSION], glow) : 0;
    int64_t id = mari_fbx_open_object(writer, FBX_KIND_MATERIAL, name, "");
    mari_fbx_put(e, "Version", "I", 102);
    mari_fbx_put(e, "ShadingModel", "S", "lambert");
    mari_fbx_put(e, "MultiLayer", "I", 0);
    mari_fbx_open(e, "Properties70", "");
    put_color(e, "DiffuseColor", base ? white : color);
    mari_fbx_put_property(e, "DiffuseFactor", "Number", "A", "D", 1.0);
    put_color(e, "EmissiveColor", emission ? white : glow);
    mari_fbx_put_property(e, "EmissiveFactor", "Number", "A", "D", (double)strength);
    mari_fbx_put_property(e, "BumpFactor", "double", "", "D",
                          (double)slots[MARI_SLOT_NORMAL].strength);
    put_color(e, "TransparentColor", white);
    mari_fbx_put_property(e, "TransparencyFactor", "Number", "A", "D", 1.0 - opacity);
    mari_fbx_put_property(e, "Opacity", "double", "", "D", opacity);
    mari_fbx_close(e);
    mari_fbx_close(e);
    link_texture(writer, base, id, "DiffuseColor");
    link_texture(writer, blends ? base : 0, id, "TransparentColor");
    link_texture(writer, normal, id, "NormalMap");
    link_texture(writer, emission, id, "EmissiveColor");
    return id;
}

void mari_fbx_write_materials(fbx_writer *writer)
{
    const mari_avatar *avatar = writer->avatar;
    material_writer m = {writer, MARI_NEW(&writer->arena, picture, 3 * avatar->material_count), 0};
    for (int i = 0; m.pictures && i < avatar->material_count; i++) {
        mari_material material = avatar->materials[i];
        int changing = mari_takes_settle_material(&material, writer->takes, writer->take_count, i);
        writer->material_ids[i] = write_material(&m, &material, writer->material_names[i]);
        /* The mesh's UVs have the avatar's own transform in them, even where another holds still.
         */
        for (int t = 0; t < writer->take_count; t++)
            changing |= mari_take_drives_material(writer->takes[t], i, MARI_MATERIAL_UV_TRANSFORM);
        if (!changing) continue;
        mari_warn(&writer->options->observer,
                  "expressions change the colours or UVs of material \"%s\", but FBX importers do "
                  "not play such changes; a bake keeps them",
                  writer->material_names[i]);
    }
}
