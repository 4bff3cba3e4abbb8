/* Live characters, from one to a crowd, with the whole of a frame done in the right order: state
 * machine, root motion, pose, feet and head, ragdoll, eyes and expressions, constraints, springs.
 *
 *     mari_crowd *crowd = mari_crowd_create(&desc, 1, NULL, &error);
 *     mari_character *hero = mari_crowd_characters(crowd);
 *     mari_machine_set(hero->machine, desc.machine, speed, 1.2f);
 *     mari_crowd_update(crowd, seconds);
 *     mari_skin_palette(palette, desc.skin, hero->model);
 *
 * A crowd holds all that changes, and allocates only when it is created. */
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

/* What one kind of character is made of; a package (package.h) has one ready. Any part but the
 * skeleton may be left out. A crowd borrows all that this points to. */
typedef struct mari_character_desc {
    const mari_skeleton *skeleton;
    const mari_humanoid *humanoid;
    const mari_machine *machine;

    /* The scalars of clips are the weights of these expressions, then of the morph targets. */
    int expression_count, morph_count;
    const mari_expression *expressions;
    const mari_gaze_desc *gaze;

    int constraint_count, corrective_count;
    const mari_constraint *constraints;
    const mari_corrective *correctives;

    const mari_springs *springs;
    const mari_ragdoll *ragdoll;
    const mari_skin *skin;
    const mari_cloth *cloth; /* over the vertices of `skin`, in its order */
} mari_character_desc;

typedef struct mari_character {
    /* ---- Yours to set between updates ---- */

    /* Root motion moves the place, which should be upright. An update clears `teleported`. */
    mari_surroundings surroundings;
    int level; /* of detail, from 0; past the last counts as the last */

    /* Out of sight, it moves and meets its events, but keeps its last pose unless it is limp. */
    bool hidden;

    /* Applied over the machine's pose, or without a machine over the rest pose. */
    int layer_count; /* at most MARI_CHARACTER_MAX_LAYERS */
    const mari_layer *layers;

    float *face; /* a weight for each expression, added to the clips' */

    /* How firmly the feet follow the ground: 1 at first. Fade it to 0 in the air. */
    float grounded;

    mari_vec3 look_target; /* in the world */
    float head_weight, eye_weight;

    float limp; /* the ragdoll's weight */
    /* Lets the ragdoll follow each frame, to take over with the body's velocity. Without it, a
     * mari_ragdoll_push is kept until the character is next limp. */
    bool can_fall;

    /* ---- Results of the last update ---- */

    int event_count;
    const mari_machine_event *events;
    mari_transform travel; /* of this frame, in the character's own space before it */
    mari_mat34 *model;     /* one a joint; the place is not part of it */
    mari_transform *local; /* NULL, but for `keep_locals` and during `adjust` */
    const float *expressions, *morphs;

    /* ---- For the calls of machine.h and ragdoll.h; NULL without that part ---- */

    void *machine, *ragdoll;
} mari_character;

/* A level of detail. Each also lacks what the levels before it lack. */
typedef struct mari_detail {
    /* Seconds between poses; 0 for every frame. The character is posed that far ahead and its
     * matrices move there, so it does not lag. Events come, and parameters count, up to that early
     * or late. */
    float interval;
    const bool *kept_joints; /* one a joint, or NULL for all; the others go to rest */
    bool body_only;          /* keeps only the humanoid's trunk, head and limbs */
    bool no_feet, no_springs;
} mari_detail;

/* `index` is the character's. It is called on whichever thread updates that character. */
typedef void mari_character_hook(void *context, mari_character *character, int index);

typedef struct mari_crowd_options {
    int worker_count;   /* of calls that may run at once */
    int event_capacity; /* for one character in one update; later events are lost */
    bool keep_locals;   /* costs memory, and so speed in a large crowd */

    /* Root motion moves each character, and keeps it on the ground while it is grounded. */
    bool root_motion;
    mari_ground_query ground; /* for that, the feet and the ragdoll; called from every worker */
    const mari_ik_feet *feet; /* NULL for the humanoid's defaults, fitted to the skin */
    const mari_ik_look *look; /* NULL for the humanoid's defaults */

    /* m/s. Springs feel steady travel only up to about this, or a runner's hair would stand
     * straight out. 0 sets no limit, as in a VRM player. */
    float trail_speed;
    mari_skin_options skinning;

    int level_count; /* 0 for one level with everything */
    const mari_detail *levels;
    float level_seconds; /* that joints, feet and springs take to fade from one to the next */

    /* In place of `root_motion`: takes `travel` through your own collisions, and sets the place. */
    mari_character_hook *move;
    /* Changes `local` after the feet and head, for further IK. `model` agrees with it. */
    mari_character_hook *adjust;
    void *context;

    mari_allocator allocator;
} mari_crowd_options;

/* One worker, 8 events, root motion, no ground and full detail. */
MARI_API mari_crowd_options mari_crowd_defaults(void);

/* The characters start at the origin, in the rest pose. `options` may be NULL, and is copied. */
MARI_API mari_crowd *mari_crowd_create(const mari_character_desc *desc, int count,
                                       const mari_crowd_options *options, mari_error *error);
MARI_API void mari_crowd_destroy(mari_crowd *crowd);

MARI_API int mari_crowd_count(const mari_crowd *crowd);
MARI_API mari_character *mari_crowd_characters(mari_crowd *crowd);

/* Makes one character as new, to use its place in the crowd again. */
MARI_API void mari_crowd_reset(mari_crowd *crowd, int index);

/* Moves every character on by `seconds`; 0 only poses them, as does a time that is negative or not
 * finite. */
MARI_API void mari_crowd_update(mari_crowd *crowd, float seconds);

/* The same for some of them. Calls may run at once when their ranges and their `worker`, which is
 * below `worker_count`, differ. The results do not depend on how the crowd is split. */
MARI_API void mari_crowd_update_range(mari_crowd *crowd, int first, int count, int worker,
                                      float seconds);

/* Morphs and skins a character on the CPU, in model space, and moves its cloth on by the time
 * since it was last skinned. `worker` is as above. */
MARI_API void mari_crowd_skin(mari_vertices out, mari_crowd *crowd, int index, int worker);

/* Where a prop is fixed to a joint. */
typedef struct mari_socket {
    int joint;
    mari_mat34 joint_from_prop;
} mari_socket;

/* `offset` is measured from the joint in the axes and metres of the model at rest, so it does not
 * depend on how the rig's author turned or scaled that joint. */
MARI_API mari_socket mari_socket_make(const mari_skeleton *skeleton, int joint,
                                      mari_transform offset);

/* The prop's place in the world. */
MARI_API mari_mat34 mari_character_socket(const mari_character *character,
                                          const mari_socket *socket);

MARI_END_C

#endif
