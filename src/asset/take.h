/* The inside of a take. Arrays run frame by frame: `locals[frame * joint_count + joint]`. */
#ifndef MARI_ASSET_TAKE_H
#define MARI_ASSET_TAKE_H

#include "asset/avatar.h"
#include <marionette/take.h>

/* Vertices that a simulation moved, in place of what skinning would give. */
typedef struct mari_take_cloth {
    int vertex_count;     /* 0 for none */
    uint32_t *vertices;   /* rising, counted across all meshes */
    mari_vec3 *positions; /* a frame, in the space of `locals` */
    mari_vec3 *normals;
} mari_take_cloth;

struct mari_take {
    mari_arena arena;
    const mari_avatar *avatar;
    const char *name;
    int frame_count; /* at least 1 */
    float frame_rate;
    bool loops;

    mari_transform *locals;
    float *expressions;     /* a weight for each of the avatar's, before overrides */
    float *morphs;          /* the final weight of each morph target */
    mari_gaze_angles *gaze; /* one a frame, or NULL */
    mari_take_cloth cloth;

    /* While travel is in `locals`: what moves a loop's first pose onto its last. */
    mari_transform cycle;
    /* Of the floor under a source that walks on the spot; the body's unseen travel opposes it. */
    mari_vec3 floor_velocity;

    /* Unless travel is kept, `travel` holds for each frame what was taken out of `locals`: a
     * place on the ground and a turn about +Y. It is the identity otherwise. */
    mari_root_motion root_motion;
    mari_transform *travel;
    mari_transform placement; /* the user's uniform scale, heading and offset */

    int event_count;
    mari_event *events; /* in order of time */
};

/* The frames that span `duration`, to the nearest one. False past what a take can hold. */
bool mari_take_count_frames(int *frame_count, float duration, float frame_rate, mari_error *error);

/* The takes' names as a file holds them: none empty, and no two alike. NULL when the arena
 * refuses. */
const char **mari_take_unique_names(mari_arena *arena, const mari_take *const *takes,
                                    int take_count);

static inline mari_transform *mari_take_locals(const mari_take *take, int frame)
{
    return take->locals + (size_t)frame * (size_t)take->avatar->skeleton->joint_count;
}

static inline float *mari_take_expressions(const mari_take *take, int frame)
{
    return take->expressions + (size_t)frame * (size_t)take->avatar->expression_count;
}

static inline float *mari_take_morphs(const mari_take *take, int frame)
{
    return take->morphs + (size_t)frame * (size_t)take->avatar->morph_count;
}

/* Copies the expressions, morph weights and gaze of one frame. If `from` has a gaze, so must `to`.
 */
void mari_take_copy_face(mari_take *to, int frame, const mari_take *from, int from_frame);

/* Whether a file needs a node for mari_take_root: travel was extracted, or the take was placed. */
bool mari_take_has_root(const mari_take *take);

#endif
