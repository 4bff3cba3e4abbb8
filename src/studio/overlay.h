/* The lines and dots that explain a preview. Nothing here needs OpenGL. */
#ifndef MARI_STUDIO_OVERLAY_H
#define MARI_STUDIO_OVERLAY_H

#include "studio/preview.h"

/* Both hold mari_overlay_vertex items. Start from all zeros. */
typedef struct mari_sketch {
    mari_buffer lines, points;
} mari_sketch;

void mari_sketch_clear(mari_sketch *sketch);
void mari_sketch_release(mari_sketch *sketch);

/* Borrows the sketch. */
mari_overlay mari_sketch_overlay(const mari_sketch *sketch);

/* The linear colour of MARI_LEFT, MARI_RIGHT or, for MARI_NONE, the midline. */
mari_vec3 mari_sketch_side_color(int side);

/* The rest add to a sketch, in world space. */

/* The humanoid and swinging bones; of a model that is no humanoid, every joint of its skins. */
void mari_sketch_bones(mari_sketch *sketch, const mari_preview *preview,
                       const mari_preview_pose *pose);

void mari_sketch_colliders(mari_sketch *sketch, const mari_preview *preview,
                           const mari_preview_pose *pose);

/* A ring on the floor under each planted support. */
void mari_sketch_contacts(mari_sketch *sketch, const mari_preview *preview,
                          const mari_preview_pose *pose);

/* The mesh's edges, from blue to red by one joint's weight; for MARI_NONE, a colour a joint.
 * The colours are those of `painted`: the avatar, or a copy of it with other weights. */
void mari_sketch_weights(mari_sketch *sketch, const mari_avatar *avatar, const mari_avatar *painted,
                         const mari_preview_pose *pose, int joint);

/* The source's skeleton at `time`, standing where `pose`, which is the raw take's, does. */
void mari_sketch_source(mari_sketch *sketch, const mari_preview *preview,
                        const mari_preview_pose *pose, float time, bool with_contacts);

#endif
