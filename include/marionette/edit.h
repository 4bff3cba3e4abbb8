/* An edit is a key on a layer over a retargeted clip. It names humanoid bones and measures in body
 * proportions, so it works on any avatar. See docs/reference/editing.md. */
#ifndef MARIONETTE_EDIT_H
#define MARIONETTE_EDIT_H

#include <marionette/humanoid.h>
#include <marionette/math.h>

MARI_BEGIN_C

typedef enum mari_edit_kind {
    MARI_EDIT_TURN,       /* rotates `bone` by `turn`, about the axes that it has in the T-pose */
    MARI_EDIT_MOVE,       /* moves a hand, a foot, an elbow, a knee or the hips by `vector` */
    MARI_EDIT_PIN,        /* holds a hand or a foot still, relative to `anchor` */
    MARI_EDIT_CONTACT,    /* sets whether a hand or a foot is `planted` on the floor */
    MARI_EDIT_LOOK,       /* makes the head and the eyes, or only the eyes, look at `vector` */
    MARI_EDIT_HAND,       /* gives a hand a `shape` */
    MARI_EDIT_EXPRESSION, /* adds `weight` to the expression `name` */
    MARI_EDIT_GAZE        /* adds a yaw of `vector.x` and a pitch of `vector.y`, in radians */
} mari_edit_kind;

/* The space in which the position of a pin, or the target of a look, is given. */
typedef enum mari_edit_anchor {
    MARI_ANCHOR_WORLD,  /* world space, before travel is removed and before the take is placed */
    MARI_ANCHOR_TRAVEL, /* the floor under the hips, with the world's axes */
    MARI_ANCHOR_BONE    /* the joint of `anchor_bone`, with the axes that it has in the T-pose */
} mari_edit_anchor;

typedef enum mari_hand_shape {
    MARI_HAND_FIST,
    MARI_HAND_OPEN,
    MARI_HAND_POINT,
    MARI_HAND_GRIP,
    MARI_HAND_PEACE,
    MARI_HAND_RELAXED
} mari_hand_shape;

/* One key. Keys that edit the same thing are joined by a spline if their ranges overlap. */
typedef struct mari_edit {
    mari_edit_kind kind;
    /* For an elbow, give the lower arm, and for a knee, the lower leg. For a look, give the head,
     * or either eye to turn only the eyes. */
    mari_bone bone;
    bool muted; /* a muted key has no effect */

    bool timed; /* if it is false, the key holds for the whole clip and the times are ignored */
    /* Times in the finished clip, in seconds. The key holds from `start` to `end`. Its range adds
     * `ease_in` before that and `ease_out` after it. In a loop, the range wraps around. */
    float start, end, ease_in, ease_out;

    /* A move's X, Y and Z are the body's left, up and forward. Its unit is the arm's length for a
     * hand or an elbow, and otherwise the leg's. Pins and looks are in leg lengths. */
    mari_vec3 vector;
    mari_vec3 turn; /* a rotation vector: the axis times the angle in radians */
    float weight;   /* the weight of a hand shape or an expression, 0 to 1 */

    mari_edit_anchor anchor;
    mari_bone anchor_bone;
    bool has_position; /* puts a pin at `vector`; otherwise it keeps its pose from `start` */
    bool has_turn;     /* rotates a pin by `turn` from the T-pose, in the anchor's axes */
    bool in_metres;    /* makes the `vector` of a pin or a look metres, not leg lengths */
    bool planted;
    mari_hand_shape shape;
    const char *name; /* the name of an expression */
} mari_edit;

/* Returns an edit that holds for the whole clip at full weight. Its eases are 0.3 s. */
MARI_API mari_edit mari_edit_defaults(mari_edit_kind kind, mari_bone bone);

/* Returns the same edit for the other side of the body. The result's `name` is either the pointer
 * from `edit` or a string constant. */
MARI_API mari_edit mari_edit_mirror(mari_edit edit);

MARI_END_C

#endif
