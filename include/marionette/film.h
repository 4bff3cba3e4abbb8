/* An animated picture of live characters, drawn with no window: for examples, and for seeing what a
 * test did. To draw them in a game, see render.h. */
#ifndef MARIONETTE_FILM_H
#define MARIONETTE_FILM_H

#include <marionette/character.h>
#include <marionette/load.h>
#include <marionette/pool.h>

MARI_BEGIN_C

typedef struct mari_film mari_film;

/* Scenery, such as a stair. */
typedef struct mari_film_box {
    mari_vec3 min, max;
} mari_film_box;

typedef struct mari_film_options {
    int width, height; /* pixels */
    float frame_rate;
    float quality; /* 0 to 100, which is lossless */
    float fov;     /* vertical */
    int box_count;
    const mari_film_box *boxes;
    mari_threads threads; /* that prepare the avatar for drawing */
} mari_film_options;

/* 480 by 360, at 30 frames a second. */
MARI_API mari_film_options mari_film_defaults(void);

/* Borrows the avatar and the crowd, which must be of a package made from it. The film has an
 * OpenGL context of its own, which is current on this thread until it is destroyed. `options` may
 * be NULL. */
MARI_API mari_film *mari_film_create(const mari_avatar *avatar, mari_crowd *crowd,
                                     const mari_film_options *options, mari_error *error);
MARI_API void mari_film_destroy(mari_film *film);

/* Adds a frame of the crowd as it is now, on a floor at height 0. Characters with cloth are
 * skinned by mari_crowd_skin, as worker 0. Frames stay in memory, up to 2 GiB. */
MARI_API bool mari_film_shoot(mari_film *film, mari_vec3 eye, mari_vec3 target, mari_error *error);

/* Writes the frames as a WebP that loops, whole or not at all. */
MARI_API bool mari_film_save(const mari_film *film, const char *path, mari_error *error);

MARI_END_C

#endif
