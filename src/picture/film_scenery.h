/* The boxes of a film. */
#ifndef MARI_PICTURE_FILM_SCENERY_H
#define MARI_PICTURE_FILM_SCENERY_H

#include <marionette/film.h>

/* A model of them all, with one joint and one bind at the origin. */
mari_avatar *mari_scenery_create(const mari_film_box *boxes, int count, mari_error *error);

#endif
