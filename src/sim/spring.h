/* The inside of springs.
 *
 * Bones are sorted into levels: none depends on another of its own level, so a level's bones step
 * side by side, in rows. The layout is the same for every instruction set; a narrow one takes a
 * row in several bites. Everything happens in model space, and the movement of the character or of
 * a centre joint carries the stored tails from one step's model space into the next. */
#ifndef MARI_SIM_SPRING_H
#define MARI_SIM_SPRING_H

#include "math/simd.h"
#include "sim/collider.h"

/* Unused lanes repeat the last used one, so that a kernel may compute and store them all. */
enum { MARI_ROW_LANES = 16 };

typedef float mari_row_floats[MARI_ROW_LANES];

typedef struct mari_row_joints {
    int count;
    int joints[MARI_ROW_LANES];
    int parents[MARI_ROW_LANES];
    /* The same as offsets into the arrays of a pose, for the kernels. */
    int local_bytes[MARI_ROW_LANES], model_bytes[MARI_ROW_LANES], parent_bytes[MARI_ROW_LANES];
} mari_row_joints;

/* The lanes from `first_lane` up to `end_lane` meet these colliders. */
typedef struct mari_collider_run {
    int first_lane, end_lane;
    int count;
    const int *colliders;
} mari_collider_run;

/* A limit in the space of the bone's parent, whose +Y is the middle of the allowed directions. */
typedef struct mari_bone_limit {
    mari_spring_limit_kind kind;
    mari_quat parent_from_limit;
    float cos_angle, sin_angle, sin_yaw;
} mari_bone_limit;

typedef struct mari_spring_row {
    _Alignas(64) mari_row_floats translation[3]; /* this and the next two: the rest transform */
    mari_row_floats rotation[4];
    mari_row_floats scale[3];
    mari_row_floats reach[3];  /* from head to tail at rest, in the parent's space */
    mari_row_floats axis[3];   /* the same, of unit length */
    mari_row_floats across[3]; /* at right angles to it, for when no direction is better */
    mari_row_floats gravity[3];
    mari_row_floats stiffness, drag, radius;
    mari_row_floats floor_radius; /* less than `radius` for a tail that rests nearer the floor */

    mari_row_joints bones;
    int space;                     /* whose carry applies: 0 for the world, or 1 + a centre */
    bool scalar_only;              /* it has limits, or a bone without a parent */
    const mari_bone_limit *limits; /* one a lane when `scalar_only` */
    int run_count;
    const mari_collider_run *runs;
} mari_spring_row;

/* The line between the tails of two bones of one level. */
typedef struct mari_spring_span {
    int rows[2], lanes[2];
    float most_length;
    int collider_count;
    int *colliders;
    float *radii; /* against each: the tails', or less where the line rests nearer */
} mari_spring_span;

typedef struct mari_spring_level {
    int first_row, row_count;
    int span_count, span_capacity;
    mari_spring_span *spans;
    int rider_row_count;
    mari_row_joints *riders; /* joints that hang from a swinging bone and only follow */
    int moved_count;
    int *moved_colliders; /* on this level's joints */
} mari_spring_level;

struct mari_springs {
    mari_arena arena;
    mari_simd simd;
    int joint_count; /* of the skeleton that they were made on */
    int bone_count;
    int row_count;
    mari_spring_row *rows;
    int level_count;
    mari_spring_level *levels;
    int collider_count;
    mari_collider *colliders;
    int centre_count;
    int *centres;
    /* The joints outside the simulation that it reads. The first is the one that a teleport
     * follows: the lowest from which every chain hangs, where there is one. */
    int anchor_count;
    int *anchors;
};

typedef struct mari_row_state {
    mari_row_floats tail[3];
    mari_row_floats velocity[3];
} mari_row_state;

/* What every row of one character shares in one step. */
typedef struct mari_spring_step {
    mari_transform *local;
    mari_mat34 *model;
    const mari_collider *colliders;
    const mari_placed_collider *placed;
    const mari_mat34 *carries; /* one a space */
    mari_placed_surroundings around;
    float seconds;
    float ticks;      /* the same in sixtieths */
    float per_second; /* 0 to pose the bones and leave the state alone */
} mari_spring_step;

typedef void mari_swing_function(mari_row_state *state, const mari_spring_row *row,
                                 const mari_spring_step *step);
typedef void mari_ride_function(mari_mat34 *model, const mari_transform *local,
                                const mari_row_joints *riders);

mari_swing_function MARI_KERNEL_LIST(mari_spring_swing);
mari_ride_function MARI_KERNEL_LIST(mari_spring_ride);

/* Where the tail rests, in the space of the bone's joint. */
mari_vec3 mari_spring_bone_tail(const mari_spring_bone *bone, const mari_skeleton *skeleton);

/* The same in model space. */
static inline mari_vec3 mari_spring_bone_rest_tail(const mari_spring_bone *bone,
                                                   const mari_skeleton *skeleton)
{
    return mari_mat34_point(skeleton->rest_model[bone->joint],
                            mari_spring_bone_tail(bone, skeleton));
}

/* Puts a row's bones at rest on their parents, and their tails with them. */
void mari_spring_row_start(mari_row_state *state, const mari_spring_row *row, mari_mat34 *model);

/* The last bone's also go into the unused lanes, so any instruction set can carry on. */
void mari_spring_store_tail(mari_row_state *state, const mari_spring_row *row, int lane,
                            mari_vec3 tail, mari_vec3 velocity);

typedef struct mari_spring_place {
    int level, row, lane; /* all MARI_NONE for a joint that does not swing */
} mari_spring_place;

mari_spring_place mari_springs_find(const mari_springs *springs, int joint);

/* A bone's tail in a character's state, and a change to it and to its velocity. They are in the
 * model space of the last update. */
mari_vec3 mari_springs_tail(const void *state, mari_spring_place place);
void mari_springs_nudge(void *state, const mari_springs *springs, mari_spring_place place,
                        mari_vec3 shift, mari_vec3 velocity);

/* Turns two bones that have just swung until the line between their tails is clear. */
void mari_spring_span_collide(mari_row_state *states, const mari_spring_row *rows,
                              const mari_spring_span *span, const mari_spring_step *step);

/* Adds the spans of the description's webs to springs that are otherwise complete. */
bool mari_springs_add_webs(mari_springs *springs, const mari_springs_desc *desc,
                           const mari_skeleton *skeleton, mari_error *error);

/* Turns a bone, given as head to tail, until its tail has gained `rise` over its head. */
mari_vec3 mari_spring_lift(mari_vec3 bone, float rise, const mari_spring_row *row, int lane,
                           const mari_spring_step *step);

/* The part of a body's velocity that its springs should not feel, so that steady travel counts only
 * up to about `trail_speed`, which is above 0. The body has `moved` over the ground in the last
 * `seconds`. `steady_velocity` is the caller's state, which starts at zero. */
mari_vec3 mari_springs_unfelt_velocity(mari_vec3 *steady_velocity, mari_vec3 moved, float seconds,
                                       float trail_speed);

static inline mari_vec3 mari_row_vec3(const mari_row_floats *fields, int lane)
{
    return (mari_vec3){fields[0][lane], fields[1][lane], fields[2][lane]};
}

static inline void mari_row_set_vec3(mari_row_floats *fields, int lane, mari_vec3 v)
{
    fields[0][lane] = v.x;
    fields[1][lane] = v.y;
    fields[2][lane] = v.z;
}

#endif
