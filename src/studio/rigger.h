/* Correcting a rig in a studio: dragging the joints of a mesh that came bare, and painting any
 * avatar's weights. Each gesture becomes an entry of the recipe, and the avatar is loaded again.
 *
 * Places in the picture are the editor's (editor.h), whose `aspect` is used too. */
#ifndef MARI_STUDIO_RIGGER_H
#define MARI_STUDIO_RIGGER_H

#include "rig/paint.h"
#include "studio/editor.h"

typedef enum mari_rig_tool { MARI_TOOL_NONE, MARI_TOOL_JOINTS, MARI_TOOL_BRUSH } mari_rig_tool;

typedef struct mari_rigger {
    mari_rig_tool tool;
    /* A front end may set these itself, between gestures. The brush's `mirror` is for joints too,
     * and its bone is the viewing's `weight_joint`. */
    mari_brush brush;
    bool shows_fingers;

    /* The rest is the model's own. */
    bool showed_weights; /* before a tool was taken */
    int dragged;         /* a bone, or MARI_NONE */
    mari_vec2 from;
    mari_vec3 shift; /* as the mesh was bound */
    bool is_painting;
    mari_buffer dabs; /* of the stroke under way, as mari_vec3 */
    /* Weights with the strokes that the preview still lacks. It borrows from `files`. */
    mari_avatar painted;
    mari_painter painter;
    mari_preview_files *files;
} mari_rigger;

/* The joints pause the clip, and the mesh stands as it was modelled until the clip plays again. The
 * brush leaves it playing. Both show the weights. */
void mari_studio_take_tool(struct mari_studio *studio, mari_rig_tool tool);

/* False when no joint can be dragged. */
bool mari_studio_joints(mari_handles *handles, const struct mari_studio *studio);

/* The brush's radius in the picture, on the skin at that place; 0 where there is none. */
float mari_studio_brush_size(const struct mari_studio *studio, mari_vec2 at);

/* Shows the weights of the bone that moves the skin there most. False where there is none. */
bool mari_studio_pick_bone(struct mari_studio *studio, mari_vec2 at);

/* A gesture with the tool. The first is false when there is nothing there to work on. */
bool mari_studio_press_tool(struct mari_studio *studio, mari_vec2 at, float reach);
void mari_studio_move_tool(struct mari_studio *studio, mari_vec2 at);
void mari_studio_lift_tool(struct mari_studio *studio, bool keep);

/* Moves the joint whose weights are shown to the right, upwards and towards the camera, in steps of
 * 5 mm. */
void mari_studio_nudge_joint(struct mari_studio *studio, mari_vec3 steps);

/* How many joints were placed, or strokes painted; and taking them all out. */
int mari_studio_tool_count(const struct mari_studio *studio, mari_rig_tool tool);
void mari_studio_clear_tool(struct mari_studio *studio, mari_rig_tool tool);

/* ---- For the model ---- */

void mari_rigger_begin(mari_rigger *rigger);

/* Ends any gesture, and shows the weights of the preview alone. */
void mari_rigger_drop(struct mari_studio *studio);

/* Called when the studio has another preview. */
void mari_rigger_follow_preview(struct mari_studio *studio);

#endif
