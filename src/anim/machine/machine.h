/* The inside of a state machine, and of a character's memory of it. */
#ifndef MARI_ANIM_MACHINE_MACHINE_H
#define MARI_ANIM_MACHINE_MACHINE_H

#include "anim/machine/tree.h"
#include "base/arena.h"

/* A layer blends this many states at most. A further interruption drops the lightest. */
enum { MARI_MOST_ACTIVE_STATES = 4 };

/* Each of the four mari_built_ structs is a part of the public description after it has been
 * checked, with its names replaced by indices. */

typedef struct mari_built_condition {
    int parameter;
    mari_comparison comparison;
    float value;
} mari_built_condition;

typedef struct mari_built_transition {
    int from, to; /* `from` may be MARI_NONE */
    int condition_count;
    const mari_built_condition *conditions;
    uint64_t triggers; /* has a bit for each trigger that the transition clears */
    float exit_time, seconds, offset;
    bool inertial, keep_phase;
    int interrupter_count; /* this many transitions, from the layer's first, may interrupt it */
} mari_built_transition;

typedef struct mari_built_state {
    const char *name;
    mari_tree tree;
    int speed_parameter;
    int transition_count;
    const int *transitions; /* those of the layer that leave this state, in the layer's order */
} mari_built_state;

typedef struct mari_built_layer {
    const char *name;
    int state_count, transition_count;
    const mari_built_state *states;
    const mari_built_transition *transitions;
    float weight;
    int weight_parameter;
    bool travels;
    mari_layer pose_layer; /* each of its pose layers starts as a copy of this */
} mari_built_layer;

struct mari_machine {
    mari_arena arena;
    const mari_skeleton *skeleton;
    int scalar_count;
    bool holds_scalars; /* whether its pose layers can point to arrays of that many */
    int parameter_count, layer_count;
    const mari_parameter *parameters;
    const mari_built_layer *layers;
    int most_pose_layers;
    mari_poser *poser;                         /* NULL unless a transition is inertial */
    size_t values_at, inertia_at, memory_size; /* bytes into a mari_machine_memory */
};

/* A state that a layer plays now: its present state, or one that is fading out. */
typedef struct mari_active_state {
    mari_playhead head;
    int state;
    float share;  /* its weight among the states that fade out */
    bool in_step; /* shares its phase with the active state before it */
} mari_active_state;

/* Where one character has got to in one layer. */
typedef struct mari_playback {
    int active_count;
    int interrupter_count; /* of the transition that is under way */
    float fade_age, fade_seconds;
    /* How much faster the character moved and turned before an inertial transition. It fades. */
    mari_vec3 extra_velocity, extra_angular_velocity;
    mari_active_state active[MARI_MOST_ACTIVE_STATES]; /* the present state first */
} mari_playback;

/* After the playbacks come each parameter's value, then each one's goal or, for a trigger, the time
 * that it has left, and last the arrays of inertia.c. */
typedef struct mari_machine_memory {
    bool started, updated;
    float inertia_age, inertia_seconds; /* the second is 0 while there is no inertia */
    mari_playback playbacks[];
} mari_machine_memory;

static inline float *mari_machine_values(const mari_machine_memory *memory,
                                         const mari_machine *machine)
{
    return (float *)((char *)memory + machine->values_at);
}

/* One layer of one character. */
typedef struct mari_playback_view {
    mari_playback *playback;
    const mari_built_layer *layer;
    const float *values;
    int index; /* of the layer */
} mari_playback_view;

static inline mari_playback_view mari_view_playback(const mari_machine_memory *memory,
                                                    const mari_machine *machine, int layer)
{
    return (mari_playback_view){(mari_playback *)&memory->playbacks[layer], &machine->layers[layer],
                                mari_machine_values(memory, machine), layer};
}

/* ---- playback.c ---- */

/* The weight of the whole layer. */
float mari_playback_weight(const mari_playback_view *view);

/* The weight of the present state, which rises from 0 to 1 during a transition. */
float mari_playback_arrival(const mari_playback *playback);

/* Makes `transition->to` the present state. */
void mari_playback_enter(const mari_playback_view *view, const mari_built_transition *transition);

/* Whether more than one clip shows, so that turning root motion needs short steps. */
bool mari_playback_is_blending(const mari_playback_view *view);

typedef struct mari_interval {
    double seconds; /* the time that was played */
    bool reached_until;
    /* These two are found only for a layer that travels. */
    float clip_share; /* the mean share of clips, against empty nodes */
    mari_transform travel;
} mari_interval;

/* Plays on with no transition, but not past the time `until` of the present state's lead clip.
 * Negative seconds go back. Events are added to `character`, unless that is NULL. */
mari_interval mari_playback_advance(const mari_playback_view *view, double seconds, double until,
                                    mari_machine_character *character);

/* Writes the pose layers of every playback, without the inertia, and counts them. */
int mari_playbacks_to_pose_layers(mari_layer *layers, const mari_machine_memory *memory,
                                  const mari_machine *machine);

/* ---- inertia.c ---- */

size_t mari_inertia_memory_size(const mari_machine *machine);
size_t mari_inertia_scratch_size(const mari_machine *machine);

/* As mari_playback_enter, and keeps the jump in pose and velocity. It is `elapsed` seconds into an
 * update. */
void mari_inertia_enter(mari_machine_memory *memory, const mari_machine *machine, int layer,
                        const mari_built_transition *transition, float elapsed, void *scratch);

/* Call these two only while there is inertia, and the first at the end of an update. */
void mari_inertia_decay(mari_machine_memory *memory, const mari_machine *machine, float seconds);
mari_layer mari_inertia_layer(const mari_machine_memory *memory, const mari_machine *machine);

#endif
