/* The passes that follow a finished body motion; retarget/pass_table.c gives their order. Each
 * needs the travel still in the take, keeps a loop closed, and leaves the take usable if it fails.
 */
#ifndef MARI_RETARGET_PASSES_SECONDARY_H
#define MARI_RETARGET_PASSES_SECONDARY_H

#include "asset/take.h"
#include "body/shape.h"
#include "retarget/garments/garments.h"
#include <marionette/ragdoll.h>
#include <marionette/secondary.h>

/* The avatar's body as the options have it. The description points into `shape`. */
bool mari_ragdoll_describe(mari_ragdoll_desc *desc, mari_body_shape *shape,
                           const mari_avatar *avatar, const mari_ragdoll_options *options,
                           const mari_cloth_options *cloth, mari_error *error);

/* Replaces the take from `options->start` on, and gives it the length that the fall needs. What is
 * to be cloth is left out of the body. */
bool mari_take_simulate_ragdoll(mari_take *take, const mari_ragdoll_options *options,
                                const mari_cloth_options *cloth, mari_error *error);

/* Turns twist bones on the forearms by their share of the wrist's roll. */
void mari_take_spread_twist(mari_take *take);

/* Adds to the take's expressions, turns its gaze into eye rotations or look expressions, and
 * resolves the expressions into morph weights. */
bool mari_take_apply_face(mari_take *take, const mari_face_options *options,
                          const mari_observer *observer, mari_error *error);

/* The avatar's springs as the options have them: for playing them live. The
 * description lives in `arena` and the avatar. Wind and floor are not part of it. */
bool mari_hair_describe(mari_springs_desc *desc, mari_arena *arena, const mari_avatar *avatar,
                        const mari_hair_options *options, mari_error *error);

/* The same for other players, which have no webs. */
bool mari_hair_describe_for_vrm(mari_springs_desc *desc, mari_arena *arena,
                                const mari_avatar *avatar, mari_error *error);

/* Whether the options let the body's own shape push hair and clothes. */
static inline bool mari_hair_meets_body(const mari_hair_options *options)
{
    return options->colliders == MARI_HAIR_COLLIDERS_AUTO ||
           options->colliders == MARI_HAIR_COLLIDERS_BODY;
}

/* Replaces the rotations of the avatar's spring bones. The garments are the avatar's; with
 * NULL, the bones swing as they would on a live character. */
bool mari_take_simulate_hair(mari_take *take, const mari_garments *garments,
                             const mari_hair_options *options, const mari_observer *observer,
                             mari_error *error);

/* A flag for each material, in `arena`; NULL on failure. */
bool *mari_cloth_choose_materials(mari_arena *arena, const mari_avatar *avatar,
                                  const mari_cloth_options *options, mari_error *error);

/* The chosen materials as cloth, over the vertices of all meshes. It lives in `arena`. */
bool mari_cloth_describe(mari_cloth_desc *desc, mari_arena *arena, const mari_avatar *avatar,
                         const mari_cloth_options *options, mari_error *error);

/* Fills the take's `cloth`. `hair` gives the wind and the floor. */
bool mari_take_simulate_cloth(mari_take *take, const mari_cloth_options *options,
                              const mari_hair_options *hair, const mari_observer *observer,
                              mari_error *error);

#endif
