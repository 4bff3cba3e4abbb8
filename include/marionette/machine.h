/* A state machine with layers and blend trees. It turns parameters and time into root motion,
 * events, and the layers that pose.h evaluates. character.h runs it as one stage of a frame. See
 * docs/reference/state-machine.md.
 *
 * Descriptions refer to their parts by name, and any field may be left at zero. */
#ifndef MARIONETTE_MACHINE_H
#define MARIONETTE_MACHINE_H

#include <marionette/pose.h>

MARI_BEGIN_C

/* It is constant, so any number of threads and characters may share it. */
typedef struct mari_machine mari_machine;

enum {
    MARI_MACHINE_MAX_PARAMETERS = 64,
    MARI_MACHINE_MAX_LAYERS = 16,
    MARI_MACHINE_MAX_CLIPS = 32, /* the most clips in one state */
    MARI_MACHINE_MAX_DEPTH = 4   /* the deepest nesting of blends */
};

typedef struct mari_parameter {
    const char *name;
    float initial;
    bool is_trigger; /* a trigger stays set until a transition uses it */
    /* For a number, this is the time to make 90% of a change, or 0 for no smoothing. For a trigger,
     * it is the time after which an unused trigger is cleared, or 0 for never. */
    float seconds;
} mari_parameter;

/* A node of a blend tree: either a clip, or children that are blended by parameters. A node with
 * neither is empty, and shows the layers below it.
 *
 * The clips of a state share one phase. Loops that have the machine's step events are stretched so
 * that their steps coincide. Any other clip in such a state, such as an idle, keeps its own
 * time. */
typedef struct mari_blend_node {
    const mari_clip *clip; /* borrowed, so it must outlive the machine */
    mari_vec2 position;    /* the parent's `x` and `y` at which this child has full weight */
    float speed;           /* the playback speed, which must not be negative; 0 means 1 */
    bool own_time;         /* keeps the clip out of the shared phase */

    int child_count;
    const struct mari_blend_node *children;
    const char *x, *y; /* parameter names; if `y` is NULL, the blend has one dimension */
    bool directional;  /* treats positions as velocities, and blends by direction and speed */
} mari_blend_node;

typedef struct mari_machine_state {
    const char *name;
    mari_blend_node motion;
    const char *speed_parameter; /* multiplies the speed; a negative value plays backwards */
} mari_machine_state;

typedef enum mari_comparison {
    MARI_IS_SET, /* the parameter is not 0; use it for a trigger or a flag */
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

/* Which other transitions may start while a transition is running. */
typedef enum mari_interruption {
    MARI_INTERRUPTED_BY_ANY,
    MARI_INTERRUPTED_BY_EARLIER, /* those that come before it in the layer's list */
    MARI_INTERRUPTED_BY_NONE
} mari_interruption;

typedef struct mari_transition {
    const char *from; /* NULL means any state other than `to` */
    const char *to;
    int condition_count;
    const mari_condition *conditions; /* all of them must be true */
    /* The transition waits until `from` has played this many times; 0 does not wait. In a loop, a
     * value of up to 1 is reached again in every cycle. */
    float exit_time;
    float seconds; /* the length of the cross-fade; 0 switches at once */
    float offset;  /* where `to` starts, as a fraction of its length */
    /* Uses inertialization: only `to` plays, and the difference in pose and velocity fades out. */
    bool inertial;
    bool keep_phase; /* starts `to` in phase with `from`, and keeps them so during the fade */
    mari_interruption interruption;
} mari_transition;

typedef struct mari_machine_layer {
    const char *name;
    int state_count;
    const mari_machine_state *states; /* the layer starts in the first state */
    int transition_count;
    const mari_transition *transitions; /* if several can start, the first is taken */

    float weight;                 /* the layer's weight, up to 1; 0 means 1 */
    const char *weight_parameter; /* multiplies the weight */
    const float *mask;            /* one factor per joint, 0 to 1; NULL means 1 for all */
    bool joints_only;             /* leaves expressions and other scalars to the layers below */
    /* Blends this layer's root motion over that of the layers below. The first layer always
     * does. */
    bool travels;

    bool additive; /* adds each clip's difference from `reference`, or from its own first frame */
    const mari_clip *reference;
    float reference_time; /* the time in `reference`, in seconds */
} mari_machine_layer;

typedef struct mari_machine_desc {
    const mari_skeleton *skeleton; /* borrowed; every clip must be made for it */
    int scalar_count;              /* the scalars that posers blend, if more than any clip has */
    int parameter_count;
    const mari_parameter *parameters;
    int layer_count;
    const mari_machine_layer *layers; /* each is applied over those before it */
    /* The events of one stride, in order. The default is "leftFootDown" and "rightFootDown". */
    int step_event_count;
    const char *const *step_events;
} mari_machine_desc;

/* Validates the description, and creates a machine from a copy of it. */
MARI_API mari_machine *mari_machine_create(const mari_machine_desc *desc,
                                           const mari_allocator *allocator, mari_error *error);
MARI_API void mari_machine_destroy(mari_machine *machine);

/* These return the index of a part in the description, or MARI_NONE for an unknown name. */
MARI_API int mari_machine_find_parameter(const mari_machine *machine, const char *name);
MARI_API int mari_machine_find_layer(const mari_machine *machine, const char *name);
MARI_API int mari_machine_find_state(const mari_machine *machine, int layer, const char *name);

/* Returns the size of one character's `memory`, which is a multiple of 64 bytes. Align the memory
 * to at least 8 bytes, and fill it with zeros to start. It holds no pointers, so you can copy it to
 * save and restore the state. */
MARI_API size_t mari_machine_memory_size(const mari_machine *machine);

/* These set and get a parameter. Any value other than 0 sets a trigger, and NaN counts as 0. A
 * number that is set before the first update is not smoothed. */
MARI_API void mari_machine_set(void *memory, const mari_machine *machine, int parameter,
                               float value);
MARI_API float mari_machine_get(const void *memory, const mari_machine *machine, int parameter);

/* Cross-fades to a state over `seconds`, ignoring the transitions. `offset` is where the state
 * starts, as a fraction of its length. */
MARI_API void mari_machine_play(void *memory, const mari_machine *machine, int layer, int state,
                                float offset, float seconds);

typedef struct mari_machine_status {
    int state;
    const char *name;
    double progress; /* how many times the state has played */
    float arrival;   /* the progress of the transition into it, 0 to 1; it is 1 afterwards */
} mari_machine_status;

/* Returns the current state of a layer. */
MARI_API mari_machine_status mari_machine_describe(const void *memory, const mari_machine *machine,
                                                   int layer);

/* An event of a clip. Among clips that share a phase, only the clip with the highest weight reports
 * events, so each footstep is reported once. */
typedef struct mari_machine_event {
    const char *name;
    int layer, state;
    float weight; /* the total weight of those clips in the pose */
} mari_machine_event;

typedef struct mari_machine_character {
    void *memory;
    mari_machine_event *events; /* receives the first `event_capacity` events of the update */
    int event_capacity;
    int event_count; /* receives the number of events, which may exceed the capacity */
    /* Receives the root motion. Multiply the character's transform by it, on the right. */
    mari_transform travel;
} mari_machine_character;

/* Returns the bytes of scratch memory for one mari_machine_update. It needs no alignment or
 * initialization. */
MARI_API size_t mari_machine_scratch_size(const mari_machine *machine);

/* Advances the characters by `seconds`. Transitions start at their exact times within the update,
 * so one long update gives the same result as many short ones. */
MARI_API void mari_machine_update(mari_machine_character *characters, int character_count,
                                  const mari_machine *machine, float seconds, void *scratch);

/* Returns the largest number of layers that mari_machine_pose_layers can write. */
MARI_API int mari_machine_most_pose_layers(const mari_machine *machine);

/* Writes the current pose as the layers of a mari_pose_job, and returns their number. The layers
 * may point into `memory`. The poser must not blend more scalars than the description or a clip
 * has. */
MARI_API int mari_machine_pose_layers(mari_layer *layers, const void *memory,
                                      const mari_machine *machine);

MARI_END_C

#endif
