/* The passes that compose a clip, and their check. */
#ifndef MARI_RETARGET_COMPOSE_PASSES_H
#define MARI_RETARGET_COMPOSE_PASSES_H

#include "retarget/compose/reel.h"
#include "retarget/pass_table.h"

static inline bool mari_is_composed(const mari_retarget_options *options)
{
    return options->part_count > 0 || options->layer_count > 0;
}

/* The source of a composed clip, at the size of the avatar's legs. `read` receives how its first
 * motion was read, and its performance. A clip with layers has its cycles played out. */
bool mari_compose(mari_reel *reel, mari_source *read, const mari_avatar *avatar,
                  mari_source_clip clip, mari_arena *arena, mari_error *error);

/* How long that is. It fails as composing would, and warns of nothing. */
bool mari_composed_seconds(float *seconds, const mari_avatar *avatar, mari_source_clip clip,
                           mari_error *error);

/* Refuses an event, a hold or an edit that names what the avatar lacks, or a time after `seconds`.
 */
bool mari_marks_check(const mari_avatar *avatar, const mari_retarget_options *options,
                      float seconds, mari_error *error);
bool mari_holds_check(const mari_avatar *avatar, const mari_retarget_options *options,
                      float seconds, mari_error *error);
bool mari_time_check(float time, float seconds, float frame_rate, mari_error *error);

/* Takes the place of the passes that read one source. */
mari_pass_function mari_pass_compose;

/* Brings each held prop within reach, and adds the edits that hold it to the state's options. */
mari_pass_function mari_pass_hold_props;

/* Gives the state options of its own, whose edits, holds and events may be written and have room
 * for `more`. NULL when its `garment_arena` refuses. */
mari_retarget_options *mari_pass_extend_options(mari_pass_state *state, int more);

bool mari_carry_reel_face(mari_take *take, const mari_reel *reel, mari_error *error);

/* Adds the named events to those that the take has. */
bool mari_carry_events(mari_take *take, const mari_retarget_options *options, mari_error *error);

#endif
