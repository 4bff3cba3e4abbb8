/* The spot on the floor that a camera follows, for pictures and for the studio. */
#ifndef MARI_PICTURE_CAMERA_TRACK_H
#define MARI_PICTURE_CAMERA_TRACK_H

#include <marionette/math.h>

/* Where a character is through a clip. */
typedef struct mari_character_path {
    int count;               /* at least 2 */
    const mari_vec3 *places; /* on the floor, from the clip's start to its end */
    const float *shares;     /* of the duration, one a place; NULL when they are evenly spread */
    float duration;
    float height; /* of the character; sway within a share of it does not move the camera */
} mari_character_path;

/* `track` receives `path->count` spots, evenly spread in time, and must not overlap the places.
 * The camera keeps to the straight line from the first place to the last. When the character
 * strays far from that, the camera follows smoothly, in a way that repeats without a jump in a
 * loop. Unless it `follows`, it stays on one spot. */
void mari_camera_track(mari_vec3 *track, const mari_character_path *path, bool follows);

#endif
