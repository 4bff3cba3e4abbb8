/* libdraco, which has only a C++ interface, for C. */
#ifndef MARI_FORMATS_GLTF_DRACO_H
#define MARI_FORMATS_GLTF_DRACO_H

#include <marionette/base.h>

MARI_BEGIN_C

typedef struct mari_draco_size {
    uint32_t points, triangles;
} mari_draco_size;

typedef struct mari_draco_mesh mari_draco_mesh;

/* What the stream's header claims, so that limits can be applied before any memory is taken. False
 * unless it is a mesh in version 2.2 of the format, the one that glTF uses. */
bool mari_draco_measure(mari_draco_size *size, mari_bytes stream);

/* NULL for a damaged stream. Its memory comes from the C++ library. */
mari_draco_mesh *mari_draco_decode(mari_draco_size *size, mari_bytes stream);
void mari_draco_destroy(mari_draco_mesh *mesh);

/* `indices` receives three for each triangle. */
void mari_draco_indices(uint32_t *indices, const mari_draco_mesh *mesh);

/* The components of an attribute, from 1 to 4; 0 when there is none with that identifier. */
int mari_draco_width(const mari_draco_mesh *mesh, int id);

/* `values` receives that many for each point. With `normalized`, integers are scaled to 1. */
bool mari_draco_values(float *values, mari_draco_mesh *mesh, int id, bool normalized);

MARI_END_C

#endif
