/* What rigger.c and its two tools share. */
#ifndef MARI_STUDIO_TOOLS_H
#define MARI_STUDIO_TOOLS_H

#include "studio/model.h"
#include "support/json.h"

/* ---- rigger.c ---- */

/* The one that is drawn, or NULL where the tools have no use. */
const mari_avatar *mari_rigger_avatar(const mari_studio *studio);

/* That avatar as it is seen now. */
typedef struct mari_sight {
    mari_arena arena;
    const mari_avatar *avatar;
    mari_preview_pose pose;
    mari_editor_camera camera; /* in the world */
} mari_sight;

/* Release its arena whatever happens. */
bool mari_rigger_look(mari_sight *s, const mari_studio *studio);

/* Adds a joint or a stroke to the recipe. It frees `object`, which may be NULL. */
bool mari_rigger_add_entry(mari_recipe *recipe, mari_rig_tool tool, json_t *object,
                           mari_error *error);

/* ---- joint_tool.c: the rigger's `dragged` is a bone ---- */

void mari_joint_drag_to(mari_studio *studio, mari_vec2 at);
void mari_joint_drag_keep(mari_studio *studio);

/* ---- brush_tool.c ---- */

/* False where there is nothing to paint. */
bool mari_stroke_start(mari_studio *studio, mari_vec2 at);
void mari_stroke_continue(mari_studio *studio, mari_vec2 at);
bool mari_stroke_keep(mari_studio *studio);

#endif
