/* glTF, VRM and VRMA, read both as an avatar and as a motion. */
#include "asset/avatar.h"
#include "asset/motion.h"
#include "base/text.h"
#include "formats/gltf/read.h"
#include "json_mutator.h"
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Follows the indices of a mesh as a renderer would, so that a bad one shows. */
static void check_mesh(const mari_avatar *avatar, const mari_mesh *mesh)
{
    for (int i = 0; i < mesh->index_count; i++) {
        if (mesh->indices[i] >= (uint32_t)mesh->vertex_count) abort();
    }
    for (int i = 0; i < mesh->vertex_count * mesh->influence_count; i++) {
        if (mesh->binds[i] >= avatar->bind_count || !isfinite(mesh->weights[i])) abort();
    }
    for (int i = 0; i < mesh->part_count; i++) {
        if (mesh->parts[i].material >= avatar->material_count) abort();
    }
}

static void play(const mari_motion *motion)
{
    mari_transform *local = calloc((size_t)motion->skeleton->joint_count + 1, sizeof *local);
    for (int clip = 0; local && clip < motion->clip_count; clip++)
        mari_motion_sample(local, motion, clip, 0.4f * motion->clips[clip].duration);
    free(local);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mari_bytes bytes = {data, size};
    mari_load_options options = mari_load_defaults();
    options.limits.memory_bytes = (size_t)64 << 20;
    options.limits.vertices = 100000;
    mari_gltf_recognise(bytes);

    mari_avatar *avatar = mari_avatar_from_gltf(bytes, &options, NULL);
    for (int i = 0; avatar && i < avatar->mesh_count; i++) check_mesh(avatar, &avatar->meshes[i]);
    mari_avatar_destroy(avatar);

    mari_motion *motion = mari_motion_from_gltf(bytes, &options, NULL);
    if (motion) play(motion);
    mari_motion_destroy(motion);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    bool binary = mari_bytes_start_with((mari_bytes){data, size}, "glTF");
    return mutate_json_within(data, size, most, seed, binary ? 12 : 0, binary ? 20 : 0);
}
