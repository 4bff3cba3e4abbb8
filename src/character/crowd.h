/* The inside of a crowd. crowd.c makes it, pace.c moves characters through time and the world, and
 * frame.c poses them. */
#ifndef MARI_CHARACTER_CROWD_H
#define MARI_CHARACTER_CROWD_H

#include "base/arena.h"
#include "math/simd.h"
#include <marionette/character.h>

/* Characters that go through the stages of a frame together, while they are in the cache. */
enum { MARI_SQUAD = 8 };

typedef struct mari_crowd_level {
    mari_poser *poser;
    float interval;
    float feet, springs; /* 1 or 0 */
    float *leaving;      /* a mask of the joints that the next level drops, or NULL for none */
} mari_crowd_level;

/* What a character keeps to itself. */
typedef struct mari_inner {
    bool started, swings, falls;
    bool unposed; /* whether its matrices are too old to move on from */
    bool arrived; /* whether they show its newest pose, so that its goal may be an older one */
    bool stepped; /* whether the ground changed its last pose */
    bool teleported, cloth_teleported; /* since it was last posed, and skinned */
    uint8_t goal_count;                /* wraps round */
    float level;                       /* on its way to the one that was asked for */
    float interval;
    float ahead;            /* seconds by which its last pose leads the crowd's time */
    mari_transform pending; /* the travel that it has yet to make to get there */
    mari_vec3 unmade;       /* of its travel, which was too fine for the floats of its place */
    mari_vec3 posed_at, steady_velocity;
    float cloth_seconds;
    mari_ik_feet_state feet;
} mari_inner;

typedef struct mari_worker {
    mari_layer *layers;     /* `most_layers` for each of a squad */
    mari_transform *locals; /* a pose for each of a squad, and a spare one */
    mari_mat34 *palette;
    void *scratch; /* for the machine, a poser or the skin */
} mari_worker;

/* Arrays with a run of items for each character. */
typedef struct mari_column {
    char *items;
    size_t stride;
} mari_column;

struct mari_crowd {
    mari_arena arena;
    mari_character_desc desc;
    mari_crowd_options options;
    int count, joint_count, scalar_count, most_layers;
    mari_ik_feet feet;
    mari_ik_look look;
    int solved_count;
    int *solved_joints; /* those whose matrices the two above read, rising */
    mari_gaze gaze;
    mari_simd simd;
    const float *no_scalars;
    int level_count;
    mari_crowd_level levels[MARI_CROWD_MAX_LEVELS];

    mari_character *characters;
    mari_inner *inners;
    mari_column models, scalars, locals, faces, events, machines, ragdolls, springs, cloths;
    mari_column goal_models, goal_scalars; /* only where a level has an interval */
    mari_worker *workers;
};

/* NULL for an empty column. */
static inline void *mari_column_at(mari_column column, int index)
{
    return column.stride ? column.items + column.stride * (size_t)index : NULL;
}

/* Whether the parts fit one another. */
bool mari_character_check(const mari_character_desc *desc, mari_error *error);
bool mari_crowd_check_options(const mari_crowd_options *options, int count, mari_error *error);

/* One character in one frame. */
typedef struct mari_turn {
    int index;
    mari_character *character;
    mari_inner *inner;
    bool due;      /* whether its machine runs in this frame */
    bool hidden;   /* unless it is, a character that is due is posed too */
    float seconds; /* since its last pose, to that one */
    float share;   /* of the way to its newest pose that it covers in this frame */
    int level;
    float fade;               /* towards the next level */
    mari_surroundings around; /* as they will be at that pose */
} mari_turn;

/* Runs the character's machine if it is due, and moves it. */
void mari_crowd_pace(mari_turn *turn, const mari_crowd *crowd, int index, float seconds,
                     void *scratch);

#endif
