/* MikuMikuDance's files: PMX models, VMD motions and VPD poses. */
#ifndef MARI_FORMATS_MMD_READ_H
#define MARI_FORMATS_MMD_READ_H

#include "asset/avatar.h"
#include "asset/motion.h"

/* Also true for the older PMD, so that the reader can say what to do with it. */
bool mari_pmx_recognise(mari_bytes file);
bool mari_vmd_recognise(mari_bytes file);
bool mari_vpd_recognise(mari_bytes file);

mari_avatar *mari_avatar_from_pmx(mari_bytes file, const mari_load_options *options,
                                  mari_error *error);

/* The model's skeleton, with the joints that it has as an avatar, and no clip. */
mari_motion *mari_motion_from_pmx(mari_bytes file, const mari_load_options *options,
                                  mari_error *error);

/* A VMD or a VPD, solved on the standard skeleton. */
mari_motion *mari_motion_from_mmd(mari_bytes file, const mari_load_options *options,
                                  mari_error *error);

/* Solves a motion that came from a VMD or VPD again, on a model that came from a PMX. The result
 * has the model's skeleton, and borrows nothing. */
mari_motion *mari_mmd_solve_on(const mari_motion *keyed, const mari_motion *model,
                               const mari_observer *observer, mari_error *error);

/* The VRM preset that comes nearest to the morph of that name, or NULL. `share` receives the
 * preset's weight for the whole morph. */
const char *mari_mmd_nearest_preset(float *share, const char *morph);

#endif
