/* The files of a bake folder that no reader of the bake needs. */
#ifndef MARI_IO_BAKE_EXTRAS_H
#define MARI_IO_BAKE_EXTRAS_H

#include "formats/bake/files.h"

/* The spans of a `geometry` bake as a GLB, whose default scene shows the first. */
bool mari_bake_put_glb(mari_bake_writer *writer, const mari_bake *bake);

/* Whether the page, if it is asked for, can be written: the mode suits it and three.js is found. */
bool mari_bake_check_web(mari_bake_mode mode, const mari_bake_save_options *options,
                         mari_error *error);

/* The page, the player and its shaders, and a copy of the user's three.js with its licence. */
bool mari_bake_put_web(mari_bake_writer *writer, const mari_bake_save_options *options);

/* Whether a bake in that mode can be saved with those options. */
bool mari_bake_check_saving(mari_bake_mode mode, const mari_bake_save_options *options,
                            mari_error *error);

#endif
