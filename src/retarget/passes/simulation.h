/* Runs a simulation over a take in fixed steps, whatever the take's frame rate.
 *
 * The simulation starts a few seconds early, so that it has settled by the first frame. A loop is
 * led into by its own earlier cycles, and its last frames then fade into the lead-in's last: those
 * run on into the first frame, so the seam has no jump in value or in velocity. */
#ifndef MARI_RETARGET_PASSES_SIMULATION_H
#define MARI_RETARGET_PASSES_SIMULATION_H

#include "asset/take.h"
#include <marionette/secondary.h>

/* The body at one step, with all of its travel: even that which an in-place clip only implies. */
typedef struct mari_moment {
    mari_transform *local;
    mari_mat34 *model;
    float seconds; /* since the step before */
    float gust;    /* wanders between -1 and 1, and repeats with a loop */
} mari_moment;

/* With the wind as it blows at that moment. */
mari_surroundings mari_moment_surroundings(const mari_moment *moment,
                                           const mari_hair_options *options);

typedef struct mari_simulation {
    /* The values must not depend on where the body has travelled to, and must bear blending. */
    int value_count;
    void (*step)(float *values, void *context, const mari_moment *moment);
    /* Called once for each frame, in order. It may change joints that `step` replaces. */
    void (*record)(void *context, int frame, const float *values);
    void *context;
    const mari_observer *observer; /* may be NULL */
    const char *stage;
} mari_simulation;

bool mari_simulation_run(const mari_take *take, const mari_simulation *simulation,
                         mari_error *error);

/* The pose at any time, with all of its travel. A loop goes on for ever in both directions; any
 * other take holds its ends. */
void mari_take_unroll(mari_transform *local, const mari_take *take, float time);

#endif
