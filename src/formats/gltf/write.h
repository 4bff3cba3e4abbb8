/* Writing GLB, VRM 1.0 and VRMA. Each fills an empty buffer; `options` is never NULL. */
#ifndef MARI_FORMATS_GLTF_WRITE_H
#define MARI_FORMATS_GLTF_WRITE_H

#include "asset/take.h"
#include <marionette/export.h>

bool mari_glb_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                    int take_count, const mari_export_options *options, mari_error *error);

/* Takes go in as ordinary animations, less the joints that springs and constraints move. */
bool mari_vrm_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                    int take_count, const mari_export_options *options, mari_error *error);

bool mari_vrma_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                     int take_count, const mari_export_options *options, mari_error *error);

/* With `shrink.compress`, the first two take an avatar whose weights and normals are rounded to
 * these steps, and keep its WebP images. A player reads a key's rotation as the function gives it.
 */
enum { MARI_GLB_WEIGHT_STEPS = 65535, MARI_GLB_NORMAL_STEPS = 127 };
mari_quat mari_glb_stored_rotation(mari_quat rotation);

#endif
