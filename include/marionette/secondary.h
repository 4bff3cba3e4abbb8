/* Settings for what is added to a finished body motion: the face, hair, a ragdoll and cloth. */
#ifndef MARIONETTE_SECONDARY_H
#define MARIONETTE_SECONDARY_H

#include <marionette/math.h>

MARI_BEGIN_C

typedef struct mari_expression_weight {
    const char *name; /* one of the avatar's expressions; case does not matter */
    float weight;     /* 0 to 1 */
} mari_expression_weight;

/* All of these add to the expressions that the motion has itself. */
typedef struct mari_face_options {
    int expression_count;
    const mari_expression_weight *expressions; /* held for the whole clip */
    mari_bytes track;     /* JSON text with timed expressions and gaze (docs/face.md), or empty */
    bool blink;           /* at uneven intervals */
    float blink_interval; /* mean seconds from one blink to the next */
    int seed;             /* picks the moments of the blinks */
    mari_observer observer;
} mari_face_options;

MARI_API mari_face_options mari_face_defaults(void);

typedef enum mari_hair_colliders {
    MARI_HAIR_COLLIDERS_AUTO, /* the avatar's own, and the body's for a chain that has none */
    MARI_HAIR_COLLIDERS_OWN,  /* the avatar's own alone, as a VRM player has it */
    MARI_HAIR_COLLIDERS_BODY, /* the avatar's own and the body's, for every chain */
    MARI_HAIR_COLLIDERS_NONE
} mari_hair_colliders;

/* For every spring bone: skirts, tails and ears as well as hair. */
typedef struct mari_hair_options {
    bool enabled;
    float stiffness; /* times the avatar's; lower swings further */
    float drag;      /* times the avatar's; lower swings for longer, and trails less */
    float radius;    /* times the avatar's; higher keeps further from the body */
    float gravity;   /* m/s downwards, added to the avatar's, which is often 0 */
    mari_vec3 wind;  /* m/s */
    float gusts;     /* 0 to 1: how far the wind's speed varies about its mean */
    bool floor;      /* collides with the floor at height 0 */
    mari_hair_colliders colliders;
} mari_hair_options;

MARI_API mari_hair_options mari_hair_defaults(void);

MARI_END_C

#endif
