/* Avatars and takes for the tests of the writers. */
#ifndef MARI_TESTS_EXPORT_FIXTURE_H
#define MARI_TESTS_EXPORT_FIXTURE_H

#include "asset/take.h"
#include <marionette/export.h>

/* Stops the program on failure. */
mari_avatar *fixture_avatar_from(mari_bytes file);

/* A generated avatar with all that glTF forbids or strains at: two roots, a joint twice in a skin,
 * repeated and hostile names, over 256 joints, a part of over 65,535 vertices, eight influences,
 * missing UVs, colours out of range, a broken image, and expressions on every material value. */
mari_avatar *fixture_awkward_avatar(void);

/* A smooth take in which the humanoid (or any other skeleton) sways, walks and turns right round,
 * expressions come and go, and the eyes wander. Each `variant` differs; odd ones move hair too. */
mari_take *fixture_take(const mari_avatar *avatar, const char *name, int frame_count, int variant);

/* Gives the take a scale, a heading, an offset and extracted travel. */
void fixture_place(mari_take *take);

/* The vertices of a frame with mari_take_root applied. The caller frees them. */
mari_vec3 *fixture_skin(const mari_take *take, int frame);

#endif
