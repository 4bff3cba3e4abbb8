/* How the humanoid bones relate to each other. */
#ifndef MARI_ANIM_HUMANOID_H
#define MARI_ANIM_HUMANOID_H

#include <marionette/humanoid.h>

enum { MARI_LEFT, MARI_RIGHT };
enum { MARI_BONES_PER_SIDE = MARI_BONE_RIGHT_SHOULDER - MARI_BONE_LEFT_SHOULDER };

/* The given left bone, or its twin on the right. */
static inline mari_bone mari_bone_on_side(mari_bone left_bone, int side)
{
    return (mari_bone)((int)left_bone + side * MARI_BONES_PER_SIDE);
}

/* MARI_LEFT, MARI_RIGHT, or MARI_NONE on the midline. */
int mari_bone_side(mari_bone bone);

/* The twin on the other side; a midline bone is its own. */
mari_bone mari_bone_mirror(mari_bone bone);

/* In the full humanoid; MARI_NONE for the hips. */
int mari_bone_parent(mari_bone bone);

/* One of the 15 that VRM 1.0 demands. */
bool mari_bone_is_required(mari_bone bone);

/* The nearest bone above `bone` that the map has, or MARI_NONE. */
int mari_humanoid_parent(const mari_humanoid *humanoid, mari_bone bone);

/* Whether every required bone is set. */
bool mari_humanoid_is_complete(const mari_humanoid *humanoid);

#endif
