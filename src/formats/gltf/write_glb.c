/* The plain GLB that any viewer plays. */
#include "formats/gltf/write_animation.h"

bool mari_glb_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                    int take_count, const mari_export_options *options, mari_error *error)
{
    mari_glb_writer writer = mari_glb_begin(out, avatar, takes, take_count, options, error);
    mari_glb_write_credit(&writer);
    if (avatar->licence.has_terms) {
        json_t *extras = mari_glb_member(&writer, json_object_get(writer.json, "asset"), "extras");
        mari_glb_put(&writer, extras, "vrmMeta", mari_glb_vrm_meta(&writer));
    }
    if (options->content != MARI_EXPORT_ANIMATION_ONLY) mari_glb_write_materials(&writer);
    if (options->content == MARI_EXPORT_VERTEX_CACHE) {
        mari_glb_write_vertex_cache(&writer);
    } else {
        mari_glb_write_skeleton(&writer);
        mari_glb_write_meshes(&writer);
    }
    mari_glb_write_takes(&writer, NULL);
    return mari_glb_finish(&writer);
}
