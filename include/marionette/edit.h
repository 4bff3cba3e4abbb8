/* Edits: keys on a layer over a retargeted motion. docs/reference/editing.md is the manual.
 *
 * An edit names humanoid bones and measures in body proportions, so it serves any avatar. */
#ifndef MARIONETTE_EDIT_H
#define MARIONETTE_EDIT_H

#include <marionette/humanoid.h>
#include <marionette/math.h>

MARI_BEGIN_C

typedef enum mari_edit_kind {
    MARI_EDIT_TURN,       /* turns `bone` by `turn`, about its own axes as the T-pose has them */
    MARI_EDIT_MOVE,       /* moves a hand, a foot, an elbow, a knee or the hips by `vector` */
    MARI_EDIT_PIN,        /* holds a hand or a foot at a place on `anchor` */
    MARI_EDIT_CONTACT,    /* says whether a hand or a foot is `planted` on the floor */
    MARI_EDIT_LOOK,       /* the head and the eyes, or the eyes alone, look at `vector` */
    MARI_EDIT_HAND,       /* gives a hand a `shape` */
    MARI_EDIT_EXPRESSION, /* adds `weight` of the expression `name` */
    MARI_EDIT_GAZE        /* adds a yaw of `vector.x` and a pitch of `vector.y` to the gaze */
} mari_edit_kind;

/* What a pin's place, or the point of a look, is measured from. */
typedef enum mari_edit_anchor {
    MARI_ANCHOR_WORLD,  /* the origin, before travel is removed and the take is placed */
    MARI_ANCHOR_TRAVEL, /* the floor under the hips, in the world's axes */
    MARI_ANCHOR_BONE    /* the joint of `anchor_bone`, in its axes as the T-pose has them */
} mari_edit_anchor;

typedef enum mari_hand_shape {
    MARI_HAND_FIST,
    MARI_HAND_OPEN,
    MARI_HAND_POINT,
    MARI_HAND_GRIP,
    MARI_HAND_PEACE,
    MARI_HAND_RELAXED
} mari_hand_shape;

/* One key. Keys of the same thing are joined by a spline where their ranges overlap. */
typedef struct mari_edit {
    mari_edit_kind kind;
    /* An elbow is a lower arm, and a knee a lower leg. A look has the head, or either eye for the
     * eyes alone. */
    mari_bone bone;
    bool muted;

    /* Seconds of the finished clip. The key holds from `start` to `end`, and its range reaches
     * further by the two eases. In a loop, it wraps round the seam. */
    bool whole_clip; /* it holds throughout, and the times are ignored */
    float start, end, ease_in, ease_out;

    /* A move is to the body's left, up and forwards, in arm lengths for a hand or an elbow, and in
     * leg lengths for the rest. A place or a point is in leg lengths. */
    mari_vec3 vector;
    mari_vec3 turn; /* a rotation vector: the axis times the angle */
    float weight;   /* 0 to 1: how much of a hand shape or an expression */

    mari_edit_anchor anchor;
    mari_bone anchor_bone;
    bool has_place; /* a pin is at `vector`; if not, it keeps the place and turn of its start */
    bool has_turn;  /* a pin is turned by `turn` from the T-pose, in its anchor's axes */
    bool in_metres; /* a place or a point is in metres, as on a prop */
    bool planted;
    mari_hand_shape shape;
    const char *name;
} mari_edit;

/* An edit that holds throughout the clip at full weight, with eases of 0.3 s for when it is timed.
 */
MARI_API mari_edit mari_edit_defaults(mari_edit_kind kind, mari_bone bone);

/* The same edit for the other side of the body. Its name is borrowed, or is a constant. */
MARI_API mari_edit mari_edit_mirror(mari_edit edit);

MARI_END_C

#endif
