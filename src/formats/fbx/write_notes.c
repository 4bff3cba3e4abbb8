/* What FBX has no words for: which clips loop, their events, the root bone, and how each material
 * treats alpha. It is JSON in a user property of the file's header, where the importer script of
 * players/unity reads it before Unity reads the rest. docs/reference/engines.md lists its members.
 */
#include "asset/takes.h"
#include "formats/fbx/writer.h"
#include "support/json.h"

static json_t *clip_json(const mari_take *take, const char *name)
{
    json_t *events = json_array();
    for (int i = 0; i < take->event_count; i++) {
        json_array_append_new(events, json_pack("{sssf}", "name", take->events[i].name, "time",
                                                (double)take->events[i].time));
    }
    return json_pack("{sssbsisfso}", "name", name, "loop", take->loops, "frames", take->frame_count,
                     "fps", (double)take->frame_rate, "events", events);
}

static json_t *material_json(const mari_material *material, const char *name)
{
    static const char *const modes[] = {
        [MARI_ALPHA_OPAQUE] = "opaque", [MARI_ALPHA_MASK] = "mask", [MARI_ALPHA_BLEND] = "blend"};
    bool toon = material->shading == MARI_SHADING_MTOON;
    return json_pack("{sssssfsbsbsi}", "name", name, "alpha", modes[material->alpha_mode], "cutoff",
                     (double)material->alpha_cutoff, "doubleSided", material->double_sided,
                     "writesDepth", toon && material->mtoon.blend_writes_depth, "queueOffset",
                     toon ? material->mtoon.render_queue_offset : 0);
}

bool mari_fbx_notes(mari_buffer *text, const fbx_writer *writer, mari_error *error)
{
    const mari_avatar *avatar = writer->avatar;
    json_t *clips = json_array(), *materials = json_array();
    bool whole = true, travels = mari_takes_extract_travel(writer->takes, writer->take_count);
    for (int i = 0; i < writer->take_count; i++) {
        whole &= !json_array_append_new(clips, clip_json(writer->takes[i], writer->take_names[i]));
    }
    bool with_materials = writer->options->content == MARI_EXPORT_SKINNED;
    for (int i = 0; with_materials && i < avatar->material_count; i++) {
        whole &= !json_array_append_new(
            materials, material_json(&avatar->materials[i], writer->material_names[i]));
    }
    json_t *root =
        json_pack("{sisssoso}", "version", 1, "motionBone", travels ? writer->root_name : "",
                  "clips", clips, "materials", materials);
    bool done = root && whole ? mari_json_write(text, root, false, error)
                              : mari_fail(error, MARI_ERROR_MEMORY, "out of memory");
    json_decref(root);
    return done;
}
