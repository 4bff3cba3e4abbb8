/* What stands in for the body where springs play live: capsules fitted to its skin. */
#ifndef MARI_RETARGET_PASSES_HAIR_COLLIDERS_H
#define MARI_RETARGET_PASSES_HAIR_COLLIDERS_H

#include "asset/avatar.h"
#include <marionette/secondary.h>

/* Adds capsules to the chains of `desc`, and calms its skirts. `chains` is its own array, whose
 * bones may be changed too. It must have its webs, which tell the skirts; `has_webs` says whether
 * the player will use them. */
bool mari_hair_add_body_colliders(mari_springs_desc *desc, mari_spring_chain *chains,
                                  mari_arena *arena, const mari_avatar *avatar,
                                  const mari_hair_options *options, bool has_webs,
                                  mari_error *error);

#endif
