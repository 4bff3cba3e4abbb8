/* Reading avatars and motions from FBX 7, binary or ASCII. */
#ifndef MARI_FORMATS_FBX_READ_H
#define MARI_FORMATS_FBX_READ_H

#include "asset/motion.h"

/* Looks only at the start of the file. */
bool mari_fbx_recognise(mari_bytes file);

/* Every node becomes a joint, and every animation stack a clip. */
mari_motion *mari_motion_from_fbx(mari_bytes file, const mari_load_options *options,
                                  mari_error *error);

/* It has the same joints. A file without a mesh gives an avatar without one. A texture that is not
 * embedded comes from `options->read_resource`. */
mari_avatar *mari_avatar_from_fbx(mari_bytes file, const mari_load_options *options,
                                  mari_error *error);

#endif
