/* The bones that a rig has for spreading a wrist's roll over the skin of the forearm. */
#ifndef MARI_RETARGET_PASSES_TWIST_H
#define MARI_RETARGET_PASSES_TWIST_H

#include "asset/avatar.h"

/* The greatest share of a wrist's roll that one of them takes; 0 when there is none. Those that no
 * constraint drives count only `with_free_bones`. */
float mari_twist_bone_share(const mari_avatar *avatar, int side, bool with_free_bones);

#endif
