/* Wavefront OBJ, with the materials of its MTL files: a model that has no skeleton. */
#ifndef MARI_FORMATS_OBJ_READ_H
#define MARI_FORMATS_OBJ_READ_H

#include "asset/avatar.h"

bool mari_obj_recognise(mari_bytes bytes);

/* Each object, or else each group, is a rigid mesh. The file states no unit or axes, so its numbers
 * are kept. */
mari_avatar *mari_avatar_from_obj(mari_bytes bytes, const mari_load_options *options,
                                  mari_error *error);

#endif
