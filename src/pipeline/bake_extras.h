/* The files of a bake folder that no reader of the bake needs. */
#ifndef MARI_PIPELINE_BAKE_EXTRAS_H
#define MARI_PIPELINE_BAKE_EXTRAS_H

#include "formats/bake/files.h"

/* The spans of a `geometry` bake as a GLB, whose default scene shows the first. */
bool mari_bake_put_glb(mari_bake_writer *writer, const mari_bake *bake);

#endif
