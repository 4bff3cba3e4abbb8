/* Mending the keys of a track that a file gives as NaN. */
#ifndef MARI_ASSET_TRACK_BRIDGE_H
#define MARI_ASSET_TRACK_BRIDGE_H

#include "asset/motion.h"

/* Replaces each key that holds a NaN by the straight line between the sound keys around it. The
 * track's values must be writable. Returns the number replaced, or MARI_NONE if no key is sound. */
int mari_track_bridge(mari_track *track);

/* Tells the user that a reader has done so. */
void mari_warn_bridged(const mari_observer *observer, const char *joint, int key_count);

#endif
