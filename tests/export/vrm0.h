/* An avatar written the way that VRM 0.x exporters did, to check readers against its 1.0 form:
 * facing -Z, no rest rotations, and one set of vertices that all of a mesh's primitives share.
 *
 * What 0.x cannot say is lost: constraints, overrides, planes, inside colliders and limits. A
 * capsule becomes its two end spheres, and a whole subtree swings as its first bone does. */
#ifndef MARI_TESTS_EXPORT_VRM0_H
#define MARI_TESTS_EXPORT_VRM0_H

#include "asset/avatar.h"

/* Fills an empty buffer. Stops the program on failure. */
void vrm0_write(mari_buffer *out, const mari_avatar *avatar);

#endif
