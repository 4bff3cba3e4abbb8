/* Joins clips, layers one clip over another, and attaches props. mari_retarget_options takes arrays
 * of the parts, layers and holds below. See docs/reference/composing.md. */
#ifndef MARIONETTE_COMPOSE_H
#define MARIONETTE_COMPOSE_H

#include <marionette/humanoid.h>
#include <marionette/load.h>

MARI_BEGIN_C

struct mari_retarget_options;

/* A clip of a motion, used as a part or a layer of another clip. */
typedef struct mari_source_clip {
    const mari_motion *motion;
    int clip;
    /* NULL for the defaults. The options that apply are those that read, trim, retime, mirror and
     * loop the clip, and its events, parts and layers. Only the composed clip is fitted. */
    const struct mari_retarget_options *options;
} mari_source_clip;

/* One clip of a sequence, and the transition into it. */
typedef struct mari_clip_part {
    mari_source_clip source;
    int cycles;  /* how many times the clip plays; 0 uses the `cycles` of its options */
    float blend; /* the seconds of the transition; a negative value chooses them automatically */
    float turn;  /* radians to the left, added to the heading at the end of the previous part */
} mari_clip_part;

/* The part of the body that a layer animates. */
typedef enum mari_layer_body {
    MARI_LAYER_UPPER_BODY, /* the spine and everything above it, including the face */
    MARI_LAYER_HEAD,       /* the neck, the head and the face */
    MARI_LAYER_ARMS,       /* from the shoulders to the fingers */
    MARI_LAYER_LEFT_ARM,
    MARI_LAYER_RIGHT_ARM,
    MARI_LAYER_HANDS, /* only the fingers */
    MARI_LAYER_LEFT_HAND,
    MARI_LAYER_RIGHT_HAND
} mari_layer_body;

/* Plays part of another clip's body over the clip. */
typedef struct mari_clip_layer {
    mari_source_clip source;
    mari_layer_body body;
    float weight; /* 0 to 1 */
    bool timed;   /* if it is false, the layer covers the whole clip */
    /* Times in the finished clip, in seconds. If `end` is 0, the layer ends when its source
     * does. */
    float start, end;
    float ease; /* the seconds over which the layer fades in and out, inside that range */
} mari_clip_layer;

/* Closes a hand around a prop, and keeps the hand there. */
typedef struct mari_hold {
    const char *prop; /* the name of a prop, or of any other node under a humanoid bone */
    mari_bone hand;
    mari_vec3 position;     /* the grip, in the prop's own space; the handle runs along +Y */
    bool timed;             /* if it is false, the hold lasts for the whole clip */
    float start, end, ease; /* seconds, as in mari_edit */
} mari_hold;

/* How a model is attached to a bone. On most bones, the prop's +Y is up in the T-pose. In a hand,
 * its origin is in the middle of the fist, its +Y points out on the thumb's side, and its +Z points
 * along the straight fingers. */
typedef struct mari_prop {
    const char *name; /* the name of the new node; the avatar must not have a node of that name */
    mari_bone bone;
    mari_vec3 offset; /* metres, along the axes described above */
    mari_vec3 turn;   /* a rotation vector: the axis times the angle in radians */
    float scale;
    /* If it is true, the size and offset are for an adult, and are scaled to the avatar's arms. */
    bool proportional;
} mari_prop;

/* Adds a rigid copy of `model`, in its rest pose, to the avatar. Every export, bake and package
 * then contains it, and the fit does not treat it as part of the body. Call this before you make
 * anything from the avatar. On failure, the avatar is unchanged. */
MARI_API bool mari_avatar_attach(mari_avatar *avatar, const mari_avatar *model,
                                 const mari_prop *prop, mari_error *error);

MARI_END_C

#endif
