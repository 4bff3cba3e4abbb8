/* Takes as glTF animations. */
#ifndef MARI_FORMATS_GLTF_WRITE_ANIMATION_H
#define MARI_FORMATS_GLTF_WRITE_ANIMATION_H

#include "asset/motion.h"
#include "formats/gltf/write_document.h"

/* One animation under construction. */
typedef struct mari_glb_clip {
    mari_glb_writer *writer;
    const mari_take *take;
    json_t *json;
    int every_frame, both_ends; /* accessors of key times that channels share, or MARI_NONE */
} mari_glb_clip;

/* A value for every frame of a take. */
typedef struct mari_glb_track {
    mari_track_kind kind; /* MARI_TRACK_MORPHS stands for all of a mesh's weights */
    int width;
    float *values;    /* packed down to the keys when they are written */
    const bool *keys; /* the frames that get one; NULL for all, or two if the value is constant */
} mari_glb_track;

/* Adds an animation named after the take, with its loop flag and events in `extras`. */
mari_glb_clip mari_glb_begin_clip(mari_glb_writer *writer, const mari_take *take);

/* Both take over `target`. */
void mari_glb_add_channel(mari_glb_clip *clip, json_t *target, int times, int values);
void mari_glb_add_track(mari_glb_clip *clip, json_t *target, mari_glb_track track);

json_t *mari_glb_node_target(int node, mari_track_kind kind);

/* Whether two values differ by no more than rounding. */
bool mari_glb_same_value(const float *a, const float *b, int width);

/* The accessor with the time of every frame. */
int mari_glb_frame_times(mari_glb_clip *clip);

/* An animation a take, for the root and the joints, and for the morph weights of the writer's
 * meshes. A joint marked in `live`, which may be NULL, is left for the player to move. */
void mari_glb_write_takes(mari_glb_writer *writer, const bool *live);

#endif
