/* The part of the COLLADA reader that is built only with assimp. */
#ifndef MARI_FORMATS_COLLADA_IMPORT_H
#define MARI_FORMATS_COLLADA_IMPORT_H

#include "asset/motion.h"

struct aiScene;

typedef struct collada_range {
    double start, end;
    mari_bytes name; /* in the file's text; its `id` if it has no other */
} collada_range;

/* What a file says that assimp does not pass on. */
typedef struct collada_traits {
    int clip_count; /* with none, all its animations play together */
    collada_range *clips;
    bool moves_bind_shapes; /* assimp mixes such a move into the bind pose, which is then lost */
} collada_traits;

/* Both fill an empty motion. */
bool mari_collada_import(mari_motion *motion, mari_bytes file, collada_traits traits,
                         const mari_load_options *options, mari_error *error);
bool mari_collada_convert(mari_motion *motion, const struct aiScene *scene, collada_traits traits,
                          const mari_load_options *options, mari_error *error);

#endif
