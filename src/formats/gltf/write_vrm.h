/* What the VRM and VRMA writers share. */
#ifndef MARI_FORMATS_GLTF_WRITE_VRM_H
#define MARI_FORMATS_GLTF_WRITE_VRM_H

#include "formats/gltf/write_document.h"

/* The avatar's map, brought within the rules of VRM 1.0. False when a required bone is missing. */
bool mari_glb_vrm_humanoid(mari_humanoid *humanoid, const mari_avatar *avatar,
                           const mari_observer *observer, mari_error *error);

/* `nodes` maps bones to the file's nodes. */
void mari_glb_put_humanoid(mari_glb_writer *writer, json_t *extension, const mari_humanoid *nodes);

/* One for each of the avatar's expressions, no two alike; NULL when the arena refuses. */
const char **mari_glb_expression_names(mari_glb_writer *writer);

/* Adds the object for an expression, among the presets or the custom ones. */
json_t *mari_glb_add_expression(mari_glb_writer *writer, json_t *extension, const char *name);

/* write_springs.c */

void mari_glb_write_springs(mari_glb_writer *writer);
/* A new flag for each joint; NULL when the arena refuses. */
bool *mari_glb_swinging_joints(mari_glb_writer *writer);

#endif
