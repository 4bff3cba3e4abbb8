/* The avatar's skin as the solver sees it: thinned points that move with the figure's bones, in
 * small patches with bounding spheres. Hair and cloth are left out. */
#ifndef MARI_BODY_SURFACE_H
#define MARI_BODY_SURFACE_H

#include "asset/avatar.h"
#include "body/figure.h"

enum { MARI_POINT_BONES = 4 };

typedef struct mari_skin_point {
    int bone_count;
    uint8_t bones[MARI_POINT_BONES]; /* heaviest first */
    float weights[MARI_POINT_BONES];
    mari_vec3 t_at; /* in the T-pose */
} mari_skin_point;

typedef struct mari_patch {
    mari_bone bone; /* that its points belong to; the first of them is its centre */
    int first_point, point_count;
    float radius;                    /* allows for the stretching of skin */
    const struct mari_block *blocks; /* the same points, packed */
} mari_patch;

typedef struct mari_surface {
    int point_count;
    mari_skin_point *points;
    int patch_count;
    mari_patch *patches;
    int first_patch[MARI_BONE_COUNT + 1];    /* they are in order of bone */
    float reach[MARI_BONE_COUNT];            /* from a bone's joint, of all its patches */
    const struct mari_block *centres;        /* of the patches, packed */
    mari_vec4 bone_spheres[MARI_BONE_COUNT]; /* around each bone's patches: centre and radius */
    float sole, top;                         /* heights in the T-pose; the top includes hair */
    float size; /* 1 for a person of ordinary height: the scale of every tolerance */
    const struct mari_block_kernels *kernels;

    /* Before thinning, for each vertex of the avatar. */
    mari_skin_point *vertices;
    uint8_t *parts;
} mari_surface;

bool mari_surface_build(mari_surface *surface, const mari_avatar *avatar, const mari_figure *figure,
                        mari_arena *arena);

/* Just past the last of a bone's patches. */
static inline const mari_patch *mari_surface_patches_end(const mari_surface *surface,
                                                         mari_bone bone)
{
    return surface->patches + surface->first_patch[bone + 1];
}

/* For each bone, what takes a point of the T-pose to a pose. */
typedef struct mari_skin_pose {
    mari_mat34 of[MARI_BONE_COUNT];
} mari_skin_pose;

/* For a bone with this turn, whose joint has gone from `t_at` to `at`. */
static inline mari_mat34 mari_skin_matrix(mari_quat turn, mari_vec3 at, mari_vec3 t_at)
{
    mari_mat34 matrix =
        mari_mat34_from_transform((mari_transform){MARI_VEC3_ZERO, turn, {1.0f, 1.0f, 1.0f}});
    mari_vec3 shift = mari_vec3_sub(at, mari_mat34_vector(matrix, t_at));
    matrix.m[0][3] = shift.x;
    matrix.m[1][3] = shift.y;
    matrix.m[2][3] = shift.z;
    return matrix;
}

void mari_skin_pose_make(mari_skin_pose *skin, const mari_figure *figure,
                         const mari_figure_pose *pose);

static inline mari_vec3 mari_skin_point_at(const mari_skin_point *point, const mari_skin_pose *skin)
{
    mari_vec3 sum = MARI_VEC3_ZERO;
    for (int i = 0; i < point->bone_count; i++) {
        sum = mari_vec3_add_scaled(sum, mari_mat34_point(skin->of[point->bones[i]], point->t_at),
                                   point->weights[i]);
    }
    return sum;
}

static inline mari_skin_point mari_rigid_point(mari_bone bone, mari_vec3 t_at)
{
    return (mari_skin_point){1, {(uint8_t)bone}, {1.0f}, t_at};
}

/* The point with the given shares, which sum to 1, of `count` others. */
mari_skin_point mari_skin_point_mix(const mari_skin_point *const *points, const float *shares,
                                    int count);

/* The side of the hand or forearm that a bone is part of, fingers included; else MARI_NONE. */
int mari_bone_lower_arm_side(mari_bone bone);

#endif
