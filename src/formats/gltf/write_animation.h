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

/* A node's translation, rotation or scale, from its transform on every frame. `room` holds four
 * floats a frame. */
void mari_glb_add_pose_track(mari_glb_clip *clip, int node, mari_track_kind kind,
                             const mari_transform *locals, const bool *keys, float *room);

json_t *mari_glb_node_target(int node, mari_track_kind kind);

/* Whether two transforms have that part the same, but for rounding. */
bool mari_glb_same_part(const mari_transform *a, const mari_transform *b, mari_track_kind kind);

/* The accessor with the time of every frame. */
int mari_glb_frame_times(mari_glb_clip *clip);

/* An animation a take, for the root and the joints, and for the morph weights of the writer's
 * meshes. A joint marked in `live`, which may be NULL, is left for the player to move. */
void mari_glb_write_takes(mari_glb_writer *writer, const bool *live);

/* write_driven.c */

/* As mari_takes_settle_material, with a warning of the values that need a channel. */
int mari_glb_settle_material(mari_material *material, const mari_glb_writer *writer, int index);
/* KHR_animation_pointer channels for those. `room` holds four floats a frame. */
void mari_glb_add_material_tracks(mari_glb_clip *clip, float *room);

/* write_vertex_cache.c */

/* Meshes with a morph target for each frame of each take. */
void mari_glb_write_vertex_cache(mari_glb_writer *writer);
/* The channels that show those of one take in turn. */
void mari_glb_add_cache_channels(mari_glb_clip *clip, int take);

/* write_reduce.c */

/* Dense local transforms of a tree whose joints each come after their parent. */
typedef struct mari_glb_poses {
    int joint_count, frame_count;
    const int *parents;
    const mari_transform *locals; /* joint by joint: locals[joint * frame_count + frame] */
    const float *reach; /* from each joint to the furthest skin that it carries, in its own space */
} mari_glb_poses;

/* Chooses the frames on which each joint's translation and rotation need a key, laid out as
 * `locals`, so that nothing within reach strays more than `tolerance` metres on any frame. */
bool *mari_glb_reduce_poses(mari_arena *arena, const mari_glb_poses *poses, float tolerance);

/* The same for the morph weights of a mesh, with `tolerance` in the mesh's own units. */
bool *mari_glb_reduce_morphs(mari_arena *arena, const mari_take *take, const mari_mesh *mesh,
                             float tolerance);

/* A `reach` for each of the avatar's joints. All three give NULL when the arena refuses. */
float *mari_glb_skin_reach(mari_arena *arena, const mari_avatar *avatar);

#endif
