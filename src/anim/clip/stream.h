/* The parts of a .mclip's coded stream. Each function both writes and reads, as the coder does,
 * and is false when reading meets something impossible or the arena refuses. */
#ifndef MARI_ANIM_CLIP_STREAM_H
#define MARI_ANIM_CLIP_STREAM_H

#include "anim/clip/coder.h"
#include "anim/clip/keys.h"

/* Predicts each name from those before it. */
typedef struct mari_name_model mari_name_model;

mari_name_model *mari_name_model_create(mari_arena *arena);

/* Writing cuts a name at MARI_CLIP_MOST_NAME_BYTES. Reading puts it in the arena. */
bool mari_code_name(const char **name, mari_coder *coder, mari_name_model *model,
                    mari_arena *arena);

/* Keeps every bit of the rest pose. Reading fills `desc` from the arena. */
bool mari_code_skeleton(mari_skeleton_desc *desc, mari_coder *coder, mari_name_model *names,
                        mari_arena *arena);

/* Reading fills the tracks of `keys`, which has been begun. */
bool mari_code_tracks(const mari_clip_keys *keys, mari_coder *coder, mari_arena *arena);

#endif
