/* A state machine with layers and blend trees. It turns parameters and time into root motion,
 * events and the layers that pose.h evaluates; character.h runs it as part of a whole frame.
 * docs/reference/state-machine.md is the manual.
 *
 * Descriptions refer to their parts by name, and any field may be left at zero. */
#ifndef MARIONETTE_MACHINE_H
#define MARIONETTE_MACHINE_H

#include <marionette/pose.h>

MARI_BEGIN_C

/* Constant; any number of threads and characters may share it. */
typedef struct mari_machine mari_machine;

enum {
    MARI_MACHINE_MAX_PARAMETERS = 64,
    MARI_MACHINE_MAX_LAYERS = 16,
    MARI_MACHINE_MAX_CLIPS = 32, /* in one state */
    MARI_MACHINE_MAX_DEPTH = 4   /* of blends within blends */
};

typedef struct mari_parameter {
    const char *name;
    float initial;
    bool is_trigger; /* stays set until a transition uses it */
    /* A number takes this long to cover nine tenths of a change, and an unused trigger lapses
     * after it. With 0 neither happens. */
    float seconds;
} mari_parameter;

/* A clip, or a blend of children that parameters choose between. With neither, it is empty and
 * shows what lies below its layer.
 *
 * The clips of a state share one phase. Loops that have the machine's step events are stretched
 * so that those coincide, and then any clip without them keeps its own time, as an idle should. */
typedef struct mari_blend_node {
    const mari_clip *clip; /* borrowed: it must outlive the machine */
    mari_vec2 position;    /* where the parent's parameters give this child alone */
    float speed;           /* above 0, or 0 for 1 */
    bool own_time;         /* keeps the clip out of the shared phase */

    int child_count;
    const struct mari_blend_node *children;
    const char *x, *y; /* parameters; without `y` the blend has one dimension */
    bool directional;  /* positions are velocities, and blend by heading and speed */
} mari_blend_node;

typedef struct mari_machine_state {
    const char *name;
    mari_blend_node motion;
    const char *speed_parameter; /* multiplies time; below 0 plays backwards */
} mari_machine_state;

typedef enum mari_comparison {
    MARI_IS_SET, /* not 0: a trigger, or a number used as a flag */
    MARI_IS_CLEAR,
    MARI_IS_ABOVE,
    MARI_IS_BELOW,
    MARI_IS_AT_LEAST,
    MARI_IS_AT_MOST,
    MARI_IS_EQUAL,
    MARI_IS_UNEQUAL
} mari_comparison;

typedef struct mari_condition {
    const char *parameter;
    mari_comparison comparison;
    float value;
} mari_condition;

/* Which transitions may start while one is under way. */
typedef enum mari_interruption {
    MARI_INTERRUPTED_BY_ANY,
    MARI_INTERRUPTED_BY_EARLIER, /* those before it in the layer's list */
    MARI_INTERRUPTED_BY_NONE
} mari_interruption;

typedef struct mari_transition {
    const char *from; /* NULL for any state other than `to` */
    const char *to;
    int condition_count;
    const mari_condition *conditions; /* all must hold */
    /* It waits until `from` has played this many times through; 0 does not wait. On a loop, a value
     * of up to 1 comes round again in each turn. */
    float exit_time;
    float seconds;
    float offset; /* where `to` starts, as a share of its length */
    /* Plays `to` alone, and lets the difference in pose and velocity die away. */
    bool inertial;
    bool keep_phase; /* `to` starts in step with `from`, and they stay in step through the fade */
    mari_interruption interruption;
} mari_transition;

typedef struct mari_machine_layer {
    const char *name;
    int state_count;
    const mari_machine_state *states; /* it starts in the first */
    int transition_count;
    const mari_transition *transitions; /* the first that can start does */

    float weight;                 /* up to 1, or 0 for 1 */
    const char *weight_parameter; /* multiplies it */
    const float *mask;            /* 0 to 1 for each joint; NULL for all */
    bool joints_only;             /* leaves expressions and other scalars as they are below */
    bool travels; /* its root motion replaces that below, by its weight. The first layer's does. */

    bool additive; /* adds each clip's difference from `reference`, or from its own start */
    const mari_clip *reference;
    float reference_time;
} mari_machine_layer;

typedef struct mari_machine_desc {
    const mari_skeleton *skeleton; /* borrowed; every clip was made on it */
    int scalar_count;              /* that posers will blend, if more than any clip has */
    int parameter_count;
    const mari_parameter *parameters;
    int layer_count;
    const mari_machine_layer *layers; /* each over those before it */
    /* The events of one stride, in order. With none: "leftFootDown" and "rightFootDown". */
    int step_event_count;
    const char *const *step_events;
} mari_machine_desc;

/* Checks and copies the description. */
MARI_API mari_machine *mari_machine_create(const mari_machine_desc *desc,
                                           const mari_allocator *allocator, mari_error *error);
MARI_API void mari_machine_destroy(mari_machine *machine);

/* Parts are numbered as the description lists them. An unknown name gives MARI_NONE. */
MARI_API int mari_machine_find_parameter(const mari_machine *machine, const char *name);
MARI_API int mari_machine_find_layer(const mari_machine *machine, const char *name);
MARI_API int mari_machine_find_state(const mari_machine *machine, int layer, const char *name);

/* The bytes that a character's `memory` takes: a multiple of 64, to be aligned to 8 at least. All
 * zeros is the start. It holds no pointer, so a copy of it is a snapshot to go back to. */
MARI_API size_t mari_machine_memory_size(const mari_machine *machine);

/* Any value but 0 sets a trigger. Before the first update a number jumps to its value. NaN counts
 * as 0. */
MARI_API void mari_machine_set(void *memory, const mari_machine *machine, int parameter,
                               float value);
MARI_API float mari_machine_get(const void *memory, const mari_machine *machine, int parameter);

/* Cross-fades to a state whatever the transitions say. `offset` is a share of its length. */
MARI_API void mari_machine_play(void *memory, const mari_machine *machine, int layer, int state,
                                float offset, float seconds);

typedef struct mari_machine_status {
    int state;
    const char *name;
    double progress; /* how many times it has played through */
    float arrival;   /* 0 to 1 through the transition to it, and 1 afterwards */
} mari_machine_status;

MARI_API mari_machine_status mari_machine_describe(const void *memory, const mari_machine *machine,
                                                   int layer);

/* Of clips that play in step, only the heaviest reports, so each footstep comes once. */
typedef struct mari_machine_event {
    const char *name;
    int layer, state;
    float weight; /* of those clips together, in the pose */
} mari_machine_event;

typedef struct mari_machine_character {
    void *memory;
    mari_machine_event *events; /* receives the first `event_capacity` that the update met */
    int event_capacity;
    int event_count;       /* set to the number met, which may be more */
    mari_transform travel; /* set to the root motion: multiply the placement by it, on the right */
} mari_machine_character;

/* Of one call to mari_machine_update. Any alignment and content will do. */
MARI_API size_t mari_machine_scratch_size(const mari_machine *machine);

/* Transitions start at their exact moments within `seconds`, so one long update ends where many
 * short ones would. */
MARI_API void mari_machine_update(mari_machine_character *characters, int character_count,
                                  const mari_machine *machine, float seconds, void *scratch);

/* The most layers that the next function writes. */
MARI_API int mari_machine_most_pose_layers(const mari_machine *machine);

/* Writes the pose after an update as the layers of a mari_pose_job, and counts them. They may
 * point into `memory`. The poser must blend no more scalars than a clip or the description has. */
MARI_API int mari_machine_pose_layers(mari_layer *layers, const void *memory,
                                      const mari_machine *machine);

MARI_END_C

#endif
