/* Keys that a clip made on the avatar's own rig has beyond the humanoid: extra bones and morphs. */
#ifndef MARI_RETARGET_PASSES_OWN_KEYS_H
#define MARI_RETARGET_PASSES_OWN_KEYS_H

#include "retarget/passes/carry_over.h"

/* Copies them to the take, and warns of moving morph targets that the avatar lacks. Only the
 * timing of `source` is read. A refusal of memory is left in the take's arena. */
void mari_carry_own_keys(mari_take *take, const mari_motion *motion, const mari_motion_clip *clip,
                         const mari_source *source, const mari_retarget_options *options);

#endif
