/* The built-in sample: a puppet, a staff and six motions, made in code, so that a first program
 * needs no download. They are dedicated to the public domain (CC0). */
#ifndef MARIONETTE_SAMPLE_H
#define MARIONETTE_SAMPLE_H

#include <marionette/load.h>

MARI_BEGIN_C

/* The material of the puppet's skirt, which can be simulated as cloth. */
#define MARI_SAMPLE_SKIRT "Skirt"

/* An adult performs them, so they need retargeting like any other. The first four loop. */
typedef enum mari_sample_clip {
    MARI_SAMPLE_IDLE,
    MARI_SAMPLE_WALK, /* the walk and the run travel along +Z, and begin as the left foot lands */
    MARI_SAMPLE_RUN,
    MARI_SAMPLE_WAVE,       /* with a smile and a blink */
    MARI_SAMPLE_CLIP_COUNT, /* of the loops above */

    MARI_SAMPLE_JUMP = MARI_SAMPLE_CLIP_COUNT, /* on the spot, from standing to standing */
    MARI_SAMPLE_STRIKE,                        /* with the staff in both hands */
    MARI_SAMPLE_ALL_CLIP_COUNT                 /* grows from release to release */
} mari_sample_clip;

/* Each is written as a file in memory and read back like any other. A motion has one clip, named
 * after its file. Free them with mari_avatar_destroy and mari_motion_destroy. */
MARI_API mari_avatar *mari_sample_avatar(mari_error *error);
MARI_API mari_motion *mari_sample_motion(mari_sample_clip clip, mari_error *error);

/* Both replace the content of `bytes` with that file. The avatar is VRM 1.0. */
MARI_API bool mari_sample_avatar_to_bytes(mari_buffer *bytes, mari_error *error);
MARI_API bool mari_sample_motion_to_bytes(mari_buffer *bytes, mari_sample_clip clip,
                                          mari_error *error);

/* The staff, as a GLB for mari_avatar_attach, in an adult's size. */
MARI_API bool mari_sample_prop_to_bytes(mari_buffer *bytes, mari_error *error);

/* "idle.bvh", "walk.bvh", "run.bvh", "wave.vrma", "jump.bvh" or "strike.bvh". */
MARI_API const char *mari_sample_motion_file_name(mari_sample_clip clip);

MARI_END_C

#endif
