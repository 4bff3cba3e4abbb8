/* What a take gets from the source besides its poses. */
#ifndef MARI_RETARGET_PASSES_CARRY_OVER_H
#define MARI_RETARGET_PASSES_CARRY_OVER_H

#include "asset/take.h"
#include "retarget/source/contacts.h"

/* The time of the clip's curves that a frame of the take shows, in any cycle of a loop. */
float mari_source_time(const mari_source *source, int frame);

/* The source's own frame at that time. */
int mari_source_frame(const mari_source *source, int frame);

/* Timed expressions and gaze, as a VRMA has them. */
bool mari_carry_face(mari_take *take, const mari_motion_clip *clip, const mari_source *source,
                     const mari_retarget_options *options, mari_error *error);

bool mari_carry_footsteps(mari_take *take, const mari_contacts *contacts, mari_error *error);

#endif
