/* The built-in sample as data, before any file holds it. */
#ifndef MARI_SAMPLE_SAMPLE_H
#define MARI_SAMPLE_SAMPLE_H

#include "asset/take.h"
#include <marionette/sample.h>

/* As her licence gives it. */
#define MARI_PUPPET_NAME "Marionette sample puppet"

mari_avatar *mari_puppet_create(mari_error *error);

/* The adult who performs the motions: bones and the names of expressions, with no mesh. */
mari_avatar *mari_performer_create(mari_error *error);

/* A prop, whose handle runs along +Y through the origin. */
mari_avatar *mari_staff_create(mari_error *error);

/* Its last frame repeats its first. */
mari_take *mari_performer_take(const mari_avatar *performer, mari_sample_clip clip,
                               mari_error *error);

#endif
