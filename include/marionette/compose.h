/* Composing: joining clips, layering one over another, and holding props.
 * docs/reference/composing.md is the manual. mari_retarget_options takes arrays of the structs
 * here. */
#ifndef MARIONETTE_COMPOSE_H
#define MARIONETTE_COMPOSE_H

#include <marionette/humanoid.h>
#include <marionette/load.h>

MARI_BEGIN_C

struct mari_retarget_options;

/* A clip that another is made of. */
typedef struct mari_ingredient {
    const mari_motion *motion;
    int clip;
    /* NULL for the defaults. What counts is how the clip is read, trimmed, retimed, mirrored and
     * closed, its events, and its own parts and layers. Only the whole is fitted. */
    const struct mari_retarget_options *options;
} mari_ingredient;

/* One clip of a sequence. The last two fields describe the transition into it. */
typedef struct mari_clip_part {
    mari_ingredient ingredient;
    int cycles;  /* how many times it plays; 0 leaves that to its options */
    float blend; /* seconds; below 0 they are chosen from the change in speed and stance */
    float turn;  /* radians to the left, on top of the heading that is carried on */
} mari_clip_part;

typedef enum mari_layer_body {
    MARI_LAYER_UPPER_BODY, /* from the spine up, with the face */
    MARI_LAYER_HEAD,       /* with the neck and the face */
    MARI_LAYER_ARMS,       /* from the shoulders to the fingers */
    MARI_LAYER_LEFT_ARM,
    MARI_LAYER_RIGHT_ARM,
    MARI_LAYER_HANDS, /* the fingers alone */
    MARI_LAYER_LEFT_HAND,
    MARI_LAYER_RIGHT_HAND
} mari_layer_body;

typedef struct mari_clip_layer {
    mari_ingredient ingredient;
    mari_layer_body body;
    float weight; /* 0 to 1 */
    /* Seconds of the finished clip. Unless it is `timed`, the layer covers the
     * whole clip. An `end` of 0 is where the layer's own clip ends. */
    bool timed;
    float start, end;
    float ease; /* seconds over which it comes and goes, inside that range */
} mari_clip_layer;

/* Closes a hand round a prop, and keeps it there. */
typedef struct mari_hold {
    const char *prop; /* its name, or that of any other node which a humanoid bone carries */
    mari_bone hand;
    mari_vec3 at;           /* in the prop's own space, where the handle runs along +Y */
    bool timed;             /* if not, it lasts throughout the clip */
    float start, end, ease; /* as for an edit */
} mari_hold;

/* A model that a bone carries. Its +Y is up in the T-pose. In a hand, its origin is in the middle
 * of the fist, its +Y leaves on the thumb's side, and its +Z points as straight fingers would. */
typedef struct mari_prop {
    const char *name; /* of its node, which no node of the avatar may have */
    mari_bone bone;
    mari_vec3 offset; /* metres, in those axes */
    mari_vec3 turn;   /* a rotation vector: the axis times the angle */
    float scale;
    bool proportional; /* its size and offset are for an adult, and follow the avatar's arms */
} mari_prop;

/* Adds a copy of `model`, rigid and as it rests, to the avatar, so that every export, bake and
 * package has it. Do so before anything is made from the avatar. The fit does not take a prop for
 * part of the body. On failure the avatar is as it was. */
MARI_API bool mari_avatar_attach(mari_avatar *avatar, const mari_avatar *model,
                                 const mari_prop *prop, mari_error *error);

MARI_END_C

#endif
