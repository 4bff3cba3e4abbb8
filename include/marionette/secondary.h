/* Settings for what is added to a finished body motion: the face, hair, a ragdoll and cloth. */
#ifndef MARIONETTE_SECONDARY_H
#define MARIONETTE_SECONDARY_H

#include <marionette/cloth.h>

MARI_BEGIN_C

typedef struct mari_expression_weight {
    const char *name; /* one of the avatar's expressions; case does not matter */
    float weight;     /* 0 to 1 */
} mari_expression_weight;

/* All of these add to the expressions that the motion has itself. */
typedef struct mari_face_options {
    int expression_count;
    const mari_expression_weight *expressions; /* held for the whole clip */
    mari_bytes
        track;  /* JSON text with timed expressions and gaze (docs/reference/face.md), or empty */
    bool blink; /* at uneven intervals */
    float blink_interval; /* mean seconds from one blink to the next */
    int seed;             /* picks the moments of the blinks */
    mari_bytes speech;    /* a WAV file of a spoken line, which moves the mouth; or empty */
    float speech_start;   /* seconds into the take at which the line begins */
} mari_face_options;

MARI_API mari_face_options mari_face_defaults(void);

typedef enum mari_hair_colliders {
    /* The avatar's own, and its body. A take keeps the garments' surface off the body's skin. A
     * live character gets webs in its skirts, and the fitted capsules that each chain can reach. */
    MARI_HAIR_COLLIDERS_AUTO,
    MARI_HAIR_COLLIDERS_OWN,  /* the avatar's own alone, as a VRM player has it */
    MARI_HAIR_COLLIDERS_BODY, /* as AUTO, but a live chain gets capsules out of its reach too */
    MARI_HAIR_COLLIDERS_NONE
} mari_hair_colliders;

/* For every spring bone: skirts, tails and ears as well as hair. */
typedef struct mari_hair_options {
    bool enabled;
    float stiffness; /* times the avatar's; lower swings further */
    float drag;      /* times the avatar's; lower swings for longer, and trails less */
    float radius;    /* times the avatar's; higher keeps further from the body */
    float gravity;   /* m/s downwards, added to the avatar's, which is often 0 */
    /* VRM's drag grows with speed until a runner's hair and skirt stand straight out behind. So
     * steady travel counts only up to about this many m/s; 0 sets no limit, as in a VRM player. */
    float trail_speed;
    mari_vec3 wind; /* m/s */
    float gusts;    /* 0 to 1: how far the wind's speed varies about its mean */
    bool floor;     /* collides with the floor at height 0 */
    mari_hair_colliders colliders;
} mari_hair_options;

MARI_API mari_hair_options mari_hair_defaults(void);

/* The character goes limp at `start`, and the clip runs on until the body lies still. */
typedef struct mari_ragdoll_options {
    /* Seconds, or below 0 for no ragdoll. A loop repeats until then, and is a loop no longer. */
    float start;
    float most_seconds; /* after `start`, for a body that is still moving */
    mari_vec3 push;     /* m/s, as a blow to the chest at `start` */
    float friction;     /* against the floor; 0 is ice */
    float damping;      /* of the joints, per second; higher falls more heavily and flails less */
    float flexibility;  /* times a person's joint limits */
    bool self_collision;
} mari_ragdoll_options;

MARI_API mari_ragdoll_options mari_ragdoll_defaults(void);

/* What the avatar's own bones hold firmly stays pinned; so does the top of each piece. The wind,
 * its gusts and the floor are those of the hair. */
typedef struct mari_cloth_options {
    /* Material names, or parts of names, with commas between. NULL or empty for no cloth. */
    const char *materials;
    mari_fabric fabric;
} mari_cloth_options;

MARI_API mari_cloth_options mari_cloth_defaults(void);

MARI_END_C

#endif
