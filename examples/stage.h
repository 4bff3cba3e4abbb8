/* What the examples share: the sample as a package, and a picture when a path is given. Any failure
 * ends the program with its message. */
#ifndef EXAMPLES_STAGE_H
#define EXAMPLES_STAGE_H

#include <marionette/film.h>
#include <marionette/packaging.h>

enum { STAGE_RATE = 60 }; /* updates a second */
#define STAGE_STEP (1.0f / STAGE_RATE)

typedef struct stage {
    mari_error error;
    mari_avatar *avatar;
    mari_package *package;
    const mari_package_info *info;
    const char *picture; /* its path, or NULL */
    mari_film_options film_options;
    mari_film *film;
    int frame;
} stage;

/* Retargets the sample's motions and packages them, as `marionette package` does ahead of time for
 * a game. `options` may be NULL. */
void stage_open(stage *s, int argc, char **argv, const mari_package_options *options);

/* Ends the program with `s->error` unless `done`. */
void stage_check(const stage *s, bool done);

/* Call it after each update. It looks at `target` from `offset` away. */
void stage_show(stage *s, mari_crowd *crowd, mari_vec3 target, mari_vec3 offset);

/* Saves the picture, and frees the crowd with all else. */
int stage_close(stage *s, mari_crowd *crowd);

/* Of a clip over the ground, in m/s. */
float clip_speed(const mari_clip *clip);

#endif
