/* Animates live characters, from one to a crowd. One call runs the stages of a frame in order:
 * state machine, root motion, pose, foot and head IK, ragdoll, gaze, expressions, constraints and
 * springs.
 *
 *     mari_crowd *crowd = mari_crowd_create(&desc, 1, NULL, &error);
 *     mari_character *hero = mari_crowd_characters(crowd);
 *     mari_machine_set(hero->machine, desc.machine, speed, 1.2f);
 *     mari_crowd_update(crowd, seconds);
 *     mari_skin_palette(palette, desc.skin, hero->model);
 *
 * A crowd holds the state of all its characters, and allocates only when it is created. */
#ifndef MARIONETTE_CHARACTER_H
#define MARIONETTE_CHARACTER_H

#include <marionette/cloth.h>
#include <marionette/constraint.h>
#include <marionette/gaze.h>
#include <marionette/machine.h>
#include <marionette/ragdoll.h>
#include <marionette/skin.h>

MARI_BEGIN_C

typedef struct mari_crowd mari_crowd;

enum { MARI_CROWD_MAX_LEVELS = 8, MARI_CHARACTER_MAX_LAYERS = 16 };

/* The parts of one kind of character. A package (package.h) contains such a description. Only the
 * skeleton is required. A crowd borrows everything that the description points to. */
typedef struct mari_character_desc {
    const mari_skeleton *skeleton;
    const mari_humanoid *humanoid;
    const mari_machine *machine;

    /* A clip's scalars are the weights of these expressions, followed by the morph weights. */
    int expression_count, morph_count;
    const mari_expression *expressions;
    const mari_gaze_desc *gaze;

    int constraint_count, corrective_count;
    const mari_constraint *constraints;
    const mari_corrective *correctives;

    const mari_springs *springs;
    const mari_ragdoll *ragdoll;
    const mari_skin *skin;
    const mari_cloth *cloth; /* must number its vertices in the output order of `skin` */
} mari_character_desc;

typedef struct mari_character {
    /* ---- Inputs, which you may set between updates ---- */

    /* Root motion changes its `world_from_model`, which should be upright. An update clears its
     * `teleported`. */
    mari_surroundings surroundings;
    int level; /* the level of detail, from 0; a number past the last level means the last */

    /* Set this for a character that no camera sees. It still travels and reports events, but it is
     * not posed unless it is limp. */
    bool hidden;

    /* These layers are blended over the machine's pose, or over the rest pose if there is no
     * machine. They give no root motion or events; see mari_clip_travel and mari_clip_events. */
    int layer_count; /* at most MARI_CHARACTER_MAX_LAYERS */
    const mari_layer *layers;

    float *face; /* one weight per expression, which is added to the weight from the clips */

    /* The weight of foot IK, which starts at 1. Fade it to 0 while the character is in the air. */
    float grounded;

    mari_vec3 look_target;         /* the point to look at, in world space */
    float head_weight, eye_weight; /* how much the head and the eyes turn to it, 0 to 1 */

    float limp; /* the weight of the ragdoll, 0 to 1 */
    /* Makes the ragdoll follow every frame, so that a fall starts with the body's velocity. If it
     * is false, a mari_ragdoll_push is kept until the character is next limp. */
    bool can_fall;

    /* ---- Results of the last update ---- */

    int event_count;
    const mari_machine_event *events;
    mari_transform travel; /* this frame's root motion, in the character's space before the frame */
    mari_mat34 *model;     /* one matrix per joint, in model space */
    mari_transform *local; /* NULL, except with `keep_locals` and during the `adjust` hook */
    const float *expressions, *morphs; /* one weight per expression, and one per morph target */

    /* ---- The state to pass to machine.h and ragdoll.h; NULL if that part is absent ---- */

    void *machine, *ragdoll;
} mari_character;

/* A level of detail. It also leaves out whatever the earlier levels leave out. */
typedef struct mari_detail {
    /* The seconds between poses, or 0 to pose every frame. The character is posed this far ahead
     * and its matrices are interpolated, so it does not lag. Events may come this much early, and
     * parameters may take effect this much late. */
    float interval;
    const bool *kept_joints;  /* one flag per joint, or NULL for all; other joints stay at rest */
    bool body_only;           /* keeps only the humanoid's trunk, head and limbs */
    bool no_feet, no_springs; /* turn off foot IK, and springs; the clips' baked hair then shows */
} mari_detail;

/* A callback for the character `index`. It runs on the thread that updates that character. */
typedef void mari_character_hook(void *context, mari_character *character, int index);

typedef struct mari_crowd_options {
    int worker_count;   /* the number of updates that may run at the same time */
    int event_capacity; /* the most events per character and update; later events are lost */
    bool keep_locals;   /* keeps each character's `local`, which slows a large crowd */

    /* Moves each character by its root motion, and keeps it on the ground while it is grounded. */
    bool root_motion;
    /* The ground for root motion, foot IK and the ragdoll. Every worker calls it. */
    mari_ground_query ground;
    const mari_ik_feet *feet; /* NULL for the humanoid's defaults, fitted to the skin */
    const mari_ik_look *look; /* NULL for the humanoid's defaults */

    /* The highest steady speed that affects springs, in m/s. It keeps a runner's hair from standing
     * straight out. 0 sets no limit, as in a VRM player. */
    float trail_speed;
    mari_skin_options skinning;

    int level_count; /* 0 gives one level with full detail */
    const mari_detail *levels;
    float level_seconds; /* the time over which joints, feet and springs fade between levels */

    /* Replaces `root_motion`. It should pass `travel` through your own collision code, and set
     * `surroundings.world_from_model`. */
    mari_character_hook *move;
    /* Runs after foot and head IK, and may change `local` for your own IK. When it is called,
     * `model` matches `local`. */
    mari_character_hook *adjust;
    void *context; /* passed to both hooks */

    mari_allocator allocator;
} mari_crowd_options;

/* Returns options with one worker, 8 events, root motion, no ground and full detail. */
MARI_API mari_crowd_options mari_crowd_defaults(void);

/* Creates `count` characters at the origin, in the rest pose. `options` is copied, and may be
 * NULL. */
MARI_API mari_crowd *mari_crowd_create(const mari_character_desc *desc, int count,
                                       const mari_crowd_options *options, mari_error *error);
MARI_API void mari_crowd_destroy(mari_crowd *crowd);

/* These return the array of characters, which the crowd owns. */
MARI_API int mari_crowd_count(const mari_crowd *crowd);
MARI_API mari_character *mari_crowd_characters(mari_crowd *crowd);

/* Returns one character to its initial state, so that you can reuse it. */
MARI_API void mari_crowd_reset(mari_crowd *crowd, int index);

/* Advances every character by `seconds`. If that is 0, negative or not finite, the characters are
 * only posed. */
MARI_API void mari_crowd_update(mari_crowd *crowd, float seconds);

/* Advances a range of the characters. Calls may run at the same time if their ranges do not overlap
 * and each has its own `worker`, which must be below `worker_count`. The results do not depend on
 * how the crowd is split. */
MARI_API void mari_crowd_update_range(mari_crowd *crowd, int first, int count, int worker,
                                      float seconds);

/* Morphs and skins a character on the CPU, in model space. Also advances its cloth by the time
 * since it was last skinned. `worker` is as for mari_crowd_update_range. */
MARI_API void mari_crowd_skin(mari_vertices out, mari_crowd *crowd, int index, int worker);

/* The point where a prop is attached to a joint. */
typedef struct mari_socket {
    int joint;
    mari_mat34 joint_from_prop;
} mari_socket;

/* Makes a socket. `offset` is measured from the joint, in the axes and metres of the model at rest,
 * so it does not depend on how the rig's author rotated or scaled that joint. */
MARI_API mari_socket mari_socket_make(const mari_skeleton *skeleton, int joint,
                                      mari_transform offset);

/* Returns the world transform of a prop in a socket. */
MARI_API mari_mat34 mari_character_socket(const mari_character *character,
                                          const mari_socket *socket);

MARI_END_C

#endif
