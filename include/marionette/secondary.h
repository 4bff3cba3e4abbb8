/* The options for what is added to a finished body motion: the face, hair, a ragdoll and cloth. */
#ifndef MARIONETTE_SECONDARY_H
#define MARIONETTE_SECONDARY_H

#include <marionette/cloth.h>

MARI_BEGIN_C

typedef struct mari_expression_weight {
    const char *name; /* the name of one of the avatar's expressions; case is ignored */
    float weight;     /* 0 to 1 */
} mari_expression_weight;

/* Everything here is added to the motion's own expressions. See docs/reference/face.md. */
typedef struct mari_face_options {
    int expression_count;
    const mari_expression_weight *expressions; /* they are held for the whole clip */
    mari_bytes track;     /* a face track: JSON with timed expressions and gaze; or empty */
    bool blink;           /* adds blinks at irregular intervals */
    float blink_interval; /* the mean time between blinks, in seconds */
    int seed;             /* the random seed for the times of the blinks */
    mari_bytes speech;    /* a WAV file of speech, which moves the mouth; or empty */
    float speech_start;   /* the time in the take at which the speech begins, in seconds */
} mari_face_options;

MARI_API mari_face_options mari_face_defaults(void);

/* What spring bones collide with. */
typedef enum mari_hair_colliders {
    /* The avatar's own colliders, and its body. In a take, hair and clothes are kept off the skin.
     * A live character gets webs (spring.h) in its skirts, and each chain gets the fitted capsules
     * that it can reach. */
    MARI_HAIR_COLLIDERS_AUTO,
    MARI_HAIR_COLLIDERS_OWN,  /* only the avatar's own colliders, as in a VRM player */
    MARI_HAIR_COLLIDERS_BODY, /* like AUTO, but a live chain also gets capsules out of its reach */
    MARI_HAIR_COLLIDERS_NONE
} mari_hair_colliders;

/* These options apply to every spring bone, including those of skirts, tails and ears. */
typedef struct mari_hair_options {
    bool enabled;
    float stiffness; /* multiplies the avatar's stiffness; lower values swing further */
    float drag;      /* multiplies the avatar's drag; lower values swing longer and trail less */
    float radius;    /* multiplies the avatar's radius; higher values keep further from the body */
    float gravity;   /* added to the avatar's gravity power, which is often 0; in m/s downwards */
    /* The highest steady speed that affects springs, in m/s. VRM's drag grows with speed, so
     * without a limit a runner's hair stands straight out. 0 sets no limit, as in a VRM player. */
    float trail_speed;
    mari_vec3 wind; /* the velocity of the air, in m/s */
    float gusts;    /* how much the wind speed varies, as a fraction of its mean from 0 to 1 */
    bool floor;     /* makes hair collide with the floor at height 0 */
    mari_hair_colliders colliders;
} mari_hair_options;

MARI_API mari_hair_options mari_hair_defaults(void);

/* The character goes limp at `start`, and the take continues until the body lies still. */
typedef struct mari_ragdoll_options {
    /* The time of the fall in seconds, or a negative number for no ragdoll. A loop repeats until
     * that time, and the take does not loop. */
    float start;
    float most_seconds; /* the longest time that the take continues after `start` */
    mari_vec3 push;     /* a velocity that is added to the chest at `start`, in m/s */
    /* These four are as in mari_ragdoll_desc (ragdoll.h). */
    float friction;
    float damping;
    float flexibility;
    bool self_collision;
} mari_ragdoll_options;

MARI_API mari_ragdoll_options mari_ragdoll_defaults(void);

/* The top of each piece of cloth is pinned. If a material has spring bones, the vertices that they
 * do not move are pinned too. The wind, gusts and floor come from mari_hair_options. */
typedef struct mari_cloth_options {
    /* Material names, or parts of names, separated by commas. NULL or "" means no cloth. */
    const char *materials;
    mari_fabric fabric;
} mari_cloth_options;

MARI_API mari_cloth_options mari_cloth_defaults(void);

MARI_END_C

#endif
