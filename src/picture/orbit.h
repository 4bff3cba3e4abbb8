/* A camera that a person has moved by hand. */
#ifndef MARI_PICTURE_ORBIT_H
#define MARI_PICTURE_ORBIT_H

#include <marionette/math.h>

/* How the camera differs from the one that frames the subject. */
typedef struct mari_orbit {
    float yaw, pitch;
    float nearness; /* the logarithm of the zoom */
    mari_vec3 pan;  /* in shares of the picture's height, as the camera sees it */
} mari_orbit;

/* A drag by that share of the picture's height, to the right and downwards. */
void mari_orbit_turn(mari_orbit *orbit, float across, float down);
void mari_orbit_pan(mari_orbit *orbit, float across, float down);
void mari_orbit_zoom(mari_orbit *orbit, float steps);

/* An orbit of all zeros changes nothing. */
struct mari_framing;
void mari_orbit_apply(struct mari_framing *framing, const mari_orbit *orbit);

#endif
