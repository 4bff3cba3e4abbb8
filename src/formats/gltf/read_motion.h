/* The steps that turn an open glTF into a motion. One that returns false has filled the error. */
#ifndef MARI_FORMATS_GLTF_READ_MOTION_H
#define MARI_FORMATS_GLTF_READ_MOTION_H

#include "asset/motion.h"
#include "formats/gltf/read_file.h"

/* read_animation.c. Every track is on a joint, and owns its values, so they may be changed. */
bool mari_gltf_read_clips(mari_motion *motion, mari_gltf_file *file);

/* read_bind_pose.c */
bool mari_gltf_read_bind_pose(mari_motion *motion, mari_gltf_file *file);

/* read_vrma.c. Turns the tracks of stand-in nodes into expressions and gaze. */
bool mari_gltf_read_vrma(mari_motion *motion, mari_gltf_file *file, const json_t *extension);

#endif
