/* Runs a reader of avatars, and follows the indices of what it read as a renderer would. */
#ifndef MARI_FUZZ_READ_AVATAR_H
#define MARI_FUZZ_READ_AVATAR_H

#include "asset/avatar.h"
#include <math.h>
#include <stdlib.h>

static inline void fuzz_check_mesh(const mari_avatar *avatar, const mari_mesh *mesh)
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

static inline void fuzz_read_avatar(mari_avatar *(*read)(mari_bytes, const mari_load_options *,
                                                         mari_error *),
                                    mari_bytes file)
{
    mari_load_options options = mari_load_defaults();
    options.limits.memory_bytes = (size_t)64 << 20;
    options.limits.vertices = 100000;
    mari_avatar *avatar = read(file, &options, NULL);
    for (int i = 0; avatar && i < avatar->mesh_count; i++)
        fuzz_check_mesh(avatar, &avatar->meshes[i]);
    mari_avatar_destroy(avatar);
}

#endif
