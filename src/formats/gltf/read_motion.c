#include "formats/gltf/read_motion.h"

#include "formats/gltf/read.h"

static bool read_motion(mari_motion *motion, mari_gltf_file *file)
{
    const json_t *vrma = mari_gltf_extension(file->root, "VRMC_vrm_animation");
    motion->format = vrma ? MARI_MOTION_VRMA : MARI_MOTION_GLTF;
    motion->skeleton = mari_gltf_read_skeleton(file);
    if (!motion->skeleton) return false;
    motion->humanoid = mari_gltf_read_humanoid(file, vrma         ? vrma
                                                     : file->vrm0 ? file->vrm0
                                                                  : file->vrm1);
    if (motion->humanoid.joints[MARI_BONE_HIPS] != MARI_NONE)
        motion->mapped_by = "the file's humanoid map";
    return mari_gltf_read_clips(motion, file) &&
           (vrma ? mari_gltf_read_vrma(motion, file, vrma)
                 : mari_gltf_read_bind_pose(motion, file)) &&
           mari_arena_check(&motion->arena, file->error);
}

mari_motion *mari_motion_from_gltf(mari_bytes bytes, const mari_load_options *options,
                                   mari_error *error)
{
    mari_error fault = {0};
    mari_gltf_file file;
    mari_motion *motion =
        mari_gltf_open(&file, bytes, options, &fault) ? mari_motion_create(options, &fault) : NULL;
    bool done = motion && read_motion(motion, &file);
    mari_gltf_close(&file);
    if (done) return motion;
    mari_motion_destroy(motion);
    if (error) *error = fault;
    return NULL;
}
