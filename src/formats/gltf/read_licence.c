/* Authors and permissions. Whatever a file leaves out or misspells is taken at its strictest. */
#include "base/text.h"
#include "formats/gltf/read_avatar.h"

/* Takes a list of texts, or a single one. Empty texts are dropped. */
static const char **read_texts(int *count, mari_arena *arena, const json_t *meta, const char *key)
{
    const json_t *value = json_object_get(meta, key);
    int listed = json_is_string(value) ? 1 : mari_gltf_count(meta, key);
    const char **texts = MARI_NEW(arena, const char *, listed);
    for (int i = 0; texts && i < listed; i++) {
        const char *text =
            json_string_value(json_is_string(value) ? value : mari_gltf_item(meta, key, i));
        if (text && text[0]) texts[(*count)++] = mari_arena_string(arena, text);
    }
    return texts;
}

static void read_vrm1_meta(mari_licence *licence, mari_arena *arena, const json_t *meta)
{
    for (const mari_gltf_field *field = mari_vrm_meta_texts; field->key; field++) {
        const char **text = (const char **)((char *)licence + field->offset);
        *text = mari_gltf_copy_text(arena, meta, field->key, *text);
    }
    for (const mari_gltf_field *field = mari_vrm_meta_flags; field->key; field++)
        *(bool *)((char *)licence + field->offset) = mari_json_bool(meta, field->key, false);
    licence->authors = read_texts(&licence->author_count, arena, meta, "authors");
    licence->references = read_texts(&licence->reference_count, arena, meta, "references");
    licence->performer =
        (mari_performer)mari_gltf_choice(meta, "avatarPermission", mari_vrm_performers, 0);
    licence->commercial_use =
        (mari_commercial_use)mari_gltf_choice(meta, "commercialUsage", mari_vrm_commercial_uses, 0);
    licence->modification =
        (mari_modification)mari_gltf_choice(meta, "modification", mari_vrm_modifications, 0);
    licence->waives_credit =
        mari_text_same(mari_json_string(meta, "creditNotation", ""), "unnecessary");

    /* Where our writer keeps the terms of 0.x that 1.0 has no field for. */
    const json_t *extras = json_object_get(meta, "extras");
    licence->licence_name = mari_gltf_copy_text(arena, extras, "licenseName", NULL);
    licence->other_permission_url = mari_gltf_copy_text(arena, extras, "otherPermissionUrl", NULL);
}

static bool allows(const json_t *meta, const char *key)
{
    return mari_text_same(mari_json_string(meta, key, ""), "Allow");
}

/* What a Creative Commons licence grants; VRM 1.0 states these one by one. */
static void apply_licence_name(mari_licence *licence)
{
    static const char *const names[] = {"CC0",         "CC_BY",    "CC_BY_SA",    "CC_BY_NC",
                                        "CC_BY_NC_SA", "CC_BY_ND", "CC_BY_NC_ND", NULL};
    const char *name = licence->licence_name;
    if (mari_gltf_find_name(names, name, MARI_NONE) == MARI_NONE) return;
    licence->allows_redistribution = true;
    licence->waives_credit = mari_text_same(name, "CC0");
    if (!mari_text_contains(name, "_ND")) licence->modification = MARI_MODIFICATION_REDISTRIBUTABLE;
    if (mari_text_contains(name, "_NC")) licence->commercial_use = MARI_COMMERCIAL_NONE;
}

static void read_vrm0_meta(mari_licence *licence, mari_arena *arena, const json_t *meta)
{
    static const char *const performers[] = {"OnlyAuthor", "ExplicitlyLicensedPerson", "Everyone",
                                             NULL};
    licence->name = mari_gltf_copy_text(arena, meta, "title", NULL);
    licence->version = mari_gltf_copy_text(arena, meta, "version", NULL);
    licence->authors = read_texts(&licence->author_count, arena, meta, "author");
    licence->references = read_texts(&licence->reference_count, arena, meta, "reference");
    licence->contact = mari_gltf_copy_text(arena, meta, "contactInformation", NULL);
    licence->licence_name = mari_gltf_copy_text(arena, meta, "licenseName", NULL);
    licence->other_licence_url = mari_gltf_copy_text(arena, meta, "otherLicenseUrl", NULL);
    licence->other_permission_url = mari_gltf_copy_text(arena, meta, "otherPermissionUrl", NULL);
    licence->performer = (mari_performer)mari_gltf_choice(meta, "allowedUserName", performers, 0);
    licence->allows_violent = allows(meta, "violentUssageName");
    licence->allows_sexual = allows(meta, "sexualUssageName");
    if (allows(meta, "commercialUssageName")) licence->commercial_use = MARI_COMMERCIAL_PERSONAL;
    apply_licence_name(licence);
}

bool mari_gltf_read_licence(mari_gltf_reader *reader)
{
    const mari_gltf_file *file = reader->file;
    mari_avatar *avatar = reader->avatar;
    mari_licence *licence = &avatar->licence;
    licence->copyright =
        mari_gltf_copy_text(reader->arena, json_object_get(file->root, "asset"), "copyright", NULL);
    const json_t *meta = json_object_get(file->vrm0 ? file->vrm0 : file->vrm1, "meta");
    /* A plain GLB of ours carries its avatar's terms here. */
    if (!meta)
        meta = json_object_get(json_object_get(json_object_get(file->root, "asset"), "extras"),
                               "vrmMeta");
    licence->has_terms = file->vrm0 || file->vrm1 || json_is_object(meta);
    int thumbnail = mari_json_int(meta, file->vrm0 ? "texture" : "thumbnailImage", MARI_NONE);
    if (file->vrm0) {
        read_vrm0_meta(licence, reader->arena, meta);
        int texture = mari_gltf_mapped(reader, reader->texture_map, "textures", thumbnail);
        if (texture != MARI_NONE) avatar->thumbnail_image = avatar->textures[texture].image;
    } else if (licence->has_terms) {
        read_vrm1_meta(licence, reader->arena, meta);
        avatar->thumbnail_image = mari_gltf_mapped(reader, reader->image_map, "images", thumbnail);
    }
    if (thumbnail != MARI_NONE && avatar->thumbnail_image == MARI_NONE)
        mari_gltf_warn(reader->file, "the thumbnail is missing");
    return true;
}
