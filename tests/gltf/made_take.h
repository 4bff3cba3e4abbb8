/* A made motion played on a made avatar, one at a time. */
#ifndef MARI_TESTS_GLTF_MADE_TAKE_H
#define MARI_TESTS_GLTF_MADE_TAKE_H

#include "asset/take.h"
#include "gltf/made_file.h"
#include <marionette/retarget.h>

#define HALF 0.70710678f /* the sine and cosine of half a right angle */

extern mari_motion *played_motion;
extern mari_take *made_take;

/* A cmocka fixture: frees both, and then does as made_begin. */
int made_take_begin(void **state);

/* Gives a node that rotation throughout. */
void hold(int node, float x, float y, float z, float w);

/* Makes the file so far the motion, in which the hips go 1 m forwards in a second, and starts an
 * avatar. */
void begin_avatar(made_kind kind);

/* The same, with a motion in which the left arm points forwards. */
void begin_pointing(made_kind kind);

/* The upper arm's own -Y runs along it. */
void turn_the_arms_axes(float side);

/* A sleeve, node 16, copies the arm's turn. A bone hangs from it that the spring holds straight
 * and gravity pulls down as hard, so it ends 45 degrees under the way that the sleeve points. */
void add_sleeve(void);

mari_retarget_options plain_copy(void);
void play_with(mari_retarget_options options);
mari_mat34 last_pose_of(int joint);

#endif
