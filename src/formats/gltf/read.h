/* Reading glTF 2.0, VRM 0.x, VRM 1.0 and VRMA, from a GLB or from JSON text. */
#ifndef MARI_FORMATS_GLTF_READ_H
#define MARI_FORMATS_GLTF_READ_H

#include <marionette/load.h>

/* Whether the bytes start as a GLB does, or are a JSON object that mentions an "asset". */
bool mari_gltf_recognise(mari_bytes bytes);

/* `options` is never NULL. A file that a .gltf names comes from `options->read_resource`, which
 * is never given a URL, and a path out of the folder only under `allow_outside_files`.
 * An avatar without meshes, or a motion without clips, is not an error here. */
mari_avatar *mari_avatar_from_gltf(mari_bytes bytes, const mari_load_options *options,
                                   mari_error *error);
mari_motion *mari_motion_from_gltf(mari_bytes bytes, const mari_load_options *options,
                                   mari_error *error);

#endif
