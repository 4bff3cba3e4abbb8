/* Authors and terms. An export is a changed copy of the avatar, so they go with it, unloosened. */
#include "formats/gltf/write_document.h"

static bool has_text(const char *text)
{
    return text && text[0];
}

static void push_texts(mari_glb_writer *writer, json_t *meta, const char *key,
                       const char *const *texts, int count)
{
    for (int i = 0; i < count; i++)
        if (has_text(texts[i])) mari_glb_push(writer, meta, key, json_string(texts[i]));
}

json_t *mari_glb_vrm_meta(mari_glb_writer *writer)
{
    mari_licence licence = writer->avatar->licence;
    licence.licence_url = "https://vrm.dev/licenses/1.0/"; /* the only one that 1.0 accepts */
    if (!has_text(licence.name)) licence.name = "Unnamed";
    if (!has_text(licence.other_licence_url))
        licence.other_licence_url = licence.other_permission_url;

    json_t *meta = json_object();
    const char *fields = (const char *)&licence;
    for (const mari_gltf_field *field = mari_vrm_meta_texts; field->key; field++)
        mari_glb_put_text(writer, meta, field->key, *(const char *const *)(fields + field->offset));
    push_texts(writer, meta, "authors", licence.authors, licence.author_count);
    if (!json_object_get(meta, "authors"))
        mari_glb_push(writer, meta, "authors", json_string("Unknown"));
    push_texts(writer, meta, "references", licence.references, licence.reference_count);
    for (const mari_gltf_field *field = mari_vrm_meta_flags; field->key; field++)
        mari_glb_put(writer, meta, field->key,
                     json_boolean(*(const bool *)(fields + field->offset)));
    mari_glb_put_text(writer, meta, "avatarPermission", mari_vrm_performers[licence.performer]);
    mari_glb_put_text(writer, meta, "commercialUsage",
                      mari_vrm_commercial_uses[licence.commercial_use]);
    mari_glb_put_text(writer, meta, "modification", mari_vrm_modifications[licence.modification]);
    mari_glb_put_text(writer, meta, "creditNotation",
                      licence.waives_credit ? "unnecessary" : "required");

    /* Terms of 0.x for which 1.0 has no field. */
    if (has_text(licence.licence_name) || has_text(licence.other_permission_url)) {
        json_t *extras = mari_glb_member(writer, meta, "extras");
        mari_glb_put_text(writer, extras, "licenseName", licence.licence_name);
        mari_glb_put_text(writer, extras, "otherPermissionUrl", licence.other_permission_url);
    }
    return meta;
}

void mari_glb_write_credit(mari_glb_writer *writer)
{
    mari_glb_put_text(writer, json_object_get(writer->json, "asset"), "copyright",
                      mari_licence_credit(&writer->arena, &writer->avatar->licence));
}
