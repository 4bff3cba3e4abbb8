/* The springs of a bake, with the garments' own surface kept off the body in every step. */
#ifndef MARI_RETARGET_GARMENTS_SWING_H
#define MARI_RETARGET_GARMENTS_SWING_H

#include "asset/take.h"
#include "retarget/garments/garments.h"
#include "sim/spring.h"
#include <marionette/secondary.h>

typedef struct mari_garment_swing {
    mari_garment_pose pose;
    int meeting;
    const mari_springs *springs; /* the caller sets this, after mari_garment_swing_begin */
    struct mari_swung_bone *bones;
    mari_quat *hanging;
    bool has_skirt, started;
    int step;
} mari_garment_swing;

/* Takes over the stiffness and the colliders of the skirts in `desc`, whose chains and bones must
 * be the caller's own copies, as mari_hair_describe makes them. */
bool mari_garment_swing_begin(mari_garment_swing *swing, const mari_springs_desc *desc,
                              const mari_garments *garments, const mari_hair_options *options,
                              mari_arena *arena);

/* In place of mari_springs_update. Only `local` receives all of the result. */
void mari_garment_swing_step(mari_garment_swing *swing, const mari_spring_character *character,
                             float seconds);

/* Takes the shiver out of a take's garments, looking ahead as well as back and round a loop's seam,
 * and clears them again in each frame. */
bool mari_garments_smooth(mari_take *take, mari_garment_pose *pose, int meeting, mari_arena *arena);

#endif
