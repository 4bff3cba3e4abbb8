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

/* A cubic key is three values: the slope in, the value itself and the slope out. */
static inline int mari_gltf_values_a_key(const mari_curve *curve)
{
    return curve->interpolation == MARI_INTERPOLATION_CUBIC ? 3 : 1;
}

/* The value of a key, for a curve from mari_gltf_read_clips. */
static inline float *mari_gltf_key_value(const mari_curve *curve, int key)
{
    size_t values = (size_t)mari_gltf_values_a_key(curve);
    return (float *)curve->values + ((size_t)key * values + values / 2) * (size_t)curve->width;
}

#endif
