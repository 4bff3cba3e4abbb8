/* Records live characters as an animated WebP, without a window. It is meant for examples and
 * tests. To draw characters in a game, use render.h. */
#ifndef MARIONETTE_FILM_H
#define MARIONETTE_FILM_H

#include <marionette/character.h>
#include <marionette/load.h>
#include <marionette/pool.h>

MARI_BEGIN_C

typedef struct mari_film mari_film;

/* A box of scenery, such as a stair, in world space. */
typedef struct mari_film_box {
    mari_vec3 min, max;
} mari_film_box;

typedef struct mari_film_options {
    int width, height; /* pixels */
    float frame_rate;  /* frames per second */
    float quality;     /* the WebP quality, 0 to 100; 100 is lossless */
    float fov;         /* the vertical field of view, in radians */
    int box_count;
    const mari_film_box *boxes;
    mari_threads threads; /* the threads that prepare the avatar for drawing */
} mari_film_options;

/* Returns options for 480 by 360 pixels, at 30 frames per second. */
MARI_API mari_film_options mari_film_defaults(void);

/* Creates a film, which borrows the avatar and the crowd. The crowd must use a package that was
 * made from that avatar. The film creates its own OpenGL context, which stays current on this
 * thread until the film is destroyed. `options` may be NULL. */
MARI_API mari_film *mari_film_create(const mari_avatar *avatar, mari_crowd *crowd,
                                     const mari_film_options *options, mari_error *error);
MARI_API void mari_film_destroy(mari_film *film);

/* Adds a frame that shows the crowd on a floor at height 0, seen from `eye`. Characters with cloth
 * are skinned by mari_crowd_skin, as worker 0. The frames stay in memory, up to 2 GiB. */
MARI_API bool mari_film_shoot(mari_film *film, mari_vec3 eye, mari_vec3 target, mari_error *error);

/* Writes the frames as a looping WebP. The file is written completely or not at all. */
MARI_API bool mari_film_save(const mari_film *film, const char *path, mari_error *error);

MARI_END_C

#endif
