/* The inside of a state machine, and of a character's memory of it. */
#ifndef MARI_ANIM_MACHINE_MACHINE_H
#define MARI_ANIM_MACHINE_MACHINE_H

#include "anim/machine/tree.h"
#include "base/arena.h"

/* States that a layer blends at once. A further interruption drops the faintest. */
enum { MARI_MOST_PLAYS = 4 };

typedef struct mari_test {
    int parameter;
    mari_comparison comparison;
    float value;
} mari_test;

/* A transition, with its names looked up. */
typedef struct mari_route {
    int from, to; /* `from` may be MARI_NONE */
    int test_count;
    const mari_test *tests;
    uint64_t triggers; /* a bit for each parameter that it uses up */
    float exit_time, seconds, offset;
    bool inertial, keep_phase;
    int rivals; /* how many of the layer's routes, from the first, may interrupt it */
} mari_route;

typedef struct mari_stop {
    const char *name;
    mari_tree tree;
    int speed_parameter;
    int route_count;
    const int *routes; /* that leave it, rising */
} mari_stop;

/* A layer of the machine: its states and the transitions between them. */
typedef struct mari_graph {
    const char *name;
    int stop_count, route_count;
    const mari_stop *stops;
    const mari_route *routes;
    float weight;
    int weight_parameter;
    bool travels;
    mari_layer pattern; /* what all of its pose layers have in common */
} mari_graph;

struct mari_machine {
    mari_arena arena;
    const mari_skeleton *skeleton;
    int scalar_count;
    bool holds_scalars; /* whether its pose layers can point to arrays of that many */
    int parameter_count, graph_count;
    const mari_parameter *parameters;
    const mari_graph *graphs;
    int most_pose_layers;
    mari_poser *poser; /* NULL unless a transition is inertial */
    size_t dials_at, inertia_at, memory_size;
};

/* A state that is being played. */
typedef struct mari_play {
    mari_playhead head;
    int stop;
    float share;  /* of what fades out */
    bool in_step; /* with the play before it */
} mari_play;

/* What a character remembers of a layer. */
typedef struct mari_deck {
    int play_count;
    int rivals;
    float fade_age, fade_seconds;
    /* How much faster the character moved and turned before an inertial transition. It fades. */
    mari_vec3 drift, spin;
    mari_play plays[MARI_MOST_PLAYS]; /* the present state first */
} mari_deck;

/* After the decks come each parameter's value, then each one's goal or, for a trigger, the time
 * that it has left, and last the arrays of inertia.c. */
typedef struct mari_machine_memory {
    bool started, updated;
    float inertia_age, inertia_seconds; /* the second is 0 while there is no inertia */
    mari_deck decks[];
} mari_machine_memory;

static inline float *mari_machine_values(const mari_machine_memory *memory,
                                         const mari_machine *machine)
{
    return (float *)((char *)memory + machine->dials_at);
}

/* One layer of one character. */
typedef struct mari_deck_view {
    mari_deck *deck;
    const mari_graph *graph;
    const float *values;
    int layer;
} mari_deck_view;

static inline mari_deck_view mari_view_deck(const mari_machine_memory *memory,
                                            const mari_machine *machine, int layer)
{
    return (mari_deck_view){(mari_deck *)&memory->decks[layer], &machine->graphs[layer],
                            mari_machine_values(memory, machine), layer};
}

/* ---- deck.c ---- */

float mari_deck_weight(const mari_deck_view *view);

/* The weight of the present state. */
float mari_deck_arrival(const mari_deck *deck);

/* Makes `route->to` the present state. */
void mari_deck_enter(const mari_deck_view *view, const mari_route *route);

/* Whether more than one clip shows, so that turning root motion needs short steps. */
bool mari_deck_is_blending(const mari_deck_view *view);

typedef struct mari_stretch {
    double seconds; /* that were played */
    bool stopped;   /* at `until` */
    /* These two are found only for a layer that travels. */
    float cover; /* the mean share of clips, against empty nodes */
    mari_transform travel;
} mari_stretch;

/* Plays on with no transition, but not past the time `until` of the present state's lead clip.
 * Negative seconds go back. Events are added to `listener`, unless that is NULL. */
mari_stretch mari_deck_play(const mari_deck_view *view, double seconds, double until,
                            mari_machine_character *listener);

/* The layers of every deck, without the inertia. */
int mari_decks_to_layers(mari_layer *layers, const mari_machine_memory *memory,
                         const mari_machine *machine);

/* ---- inertia.c ---- */

size_t mari_inertia_memory_size(const mari_machine *machine);
size_t mari_inertia_scratch_size(const mari_machine *machine);

/* As mari_deck_enter, and keeps the jump in pose and velocity. It is `elapsed` seconds into an
 * update. */
void mari_inertia_enter(mari_machine_memory *memory, const mari_machine *machine, int layer,
                        const mari_route *route, float elapsed, void *scratch);

/* Both only while there is inertia. The first ends an update. */
void mari_inertia_decay(mari_machine_memory *memory, const mari_machine *machine, float seconds);
mari_layer mari_inertia_layer(const mari_machine_memory *memory, const mari_machine *machine);

#endif
