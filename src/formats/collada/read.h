/* Reading motions from COLLADA, through assimp. */
#ifndef MARI_FORMATS_COLLADA_READ_H
#define MARI_FORMATS_COLLADA_READ_H

#include "asset/motion.h"

/* Looks only at the start of the file. */
bool mari_collada_recognise(mari_bytes file);

/* Opens no other file. Fails with MARI_ERROR_UNSUPPORTED where assimp is missing. */
mari_motion *mari_motion_from_collada(mari_bytes file, const mari_load_options *options,
                                      mari_error *error);

#endif
