/* The part of the COLLADA reader that is built only with assimp. */
#ifndef MARI_FORMATS_COLLADA_IMPORT_H
#define MARI_FORMATS_COLLADA_IMPORT_H

#include "asset/motion.h"

struct aiScene;

/* Both fill an empty motion. Unless the file `has_clips`, all its animations play together. */
bool mari_collada_import(mari_motion *motion, mari_bytes file, bool has_clips,
                         const mari_load_options *options, mari_error *error);
bool mari_collada_convert(mari_motion *motion, const struct aiScene *scene, bool has_clips,
                          const mari_load_options *options, mari_error *error);

#endif
