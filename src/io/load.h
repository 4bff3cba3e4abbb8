/* Telling what a file is, for those who take more than one kind. */
#ifndef MARI_IO_LOAD_H
#define MARI_IO_LOAD_H

#include "asset/avatar.h"
#include "asset/motion.h"

/* Whether the bytes are glTF, GLB, VRM or VRMA, which alone can hold an avatar. */
bool mari_bytes_may_hold_avatar(mari_bytes bytes);

#endif
