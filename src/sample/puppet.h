/* What the files that make the puppet share. She is 1.25 m tall, and about four heads. */
#ifndef MARI_SAMPLE_PUPPET_H
#define MARI_SAMPLE_PUPPET_H

#include "sample/clay.h"

/* Her materials. */
enum {
    PAINT_SKIN,
    PAINT_NECK,
    PAINT_FACE,
    PAINT_WOOD,
    PAINT_HAIR,
    PAINT_DRESS,
    PAINT_SKIRT,
    PAINT_LINEN,
    PAINT_SOCK,
    PAINT_RIBBON,
    PAINT_LEATHER,
    PAINT_BRASS,
    PAINT_EYE_WHITE,
    PAINT_IRIS,
    PAINT_INK,
    PAINT_MOUTH,
    PAINT_TONGUE,
    PAINT_COUNT
};

/* The joints of each swinging chain, its tip included, and the chains in half of the skirt. */
enum { TAIL_JOINTS = 6, LOCK_JOINTS = 3, COWLICK_JOINTS = 3, GORE_JOINTS = 3, GORES_A_SIDE = 5 };

/* Her roles: short names for the humanoid's, then her own. A chain's follow one another. */
enum {
    HIPS = MARI_BONE_HIPS,
    SPINE = MARI_BONE_SPINE,
    CHEST = MARI_BONE_CHEST,
    UPPER_CHEST = MARI_BONE_UPPER_CHEST,
    NECK = MARI_BONE_NECK,
    HEAD = MARI_BONE_HEAD,
    EYE = MARI_BONE_LEFT_EYE,
    SHOULDER = MARI_BONE_LEFT_SHOULDER,
    UPPER_ARM = MARI_BONE_LEFT_UPPER_ARM,
    FOREARM = MARI_BONE_LEFT_LOWER_ARM,
    HAND = MARI_BONE_LEFT_HAND,
    THIGH = MARI_BONE_LEFT_UPPER_LEG,
    SHIN = MARI_BONE_LEFT_LOWER_LEG,
    FOOT = MARI_BONE_LEFT_FOOT,
    TOES = MARI_BONE_LEFT_TOES,

    SLEEVE = MARI_BONE_COUNT,
    ELBOW_BALL,
    FOREARM_TWIST,
    KNEE_BALL,
    LAP,
    TAIL,
    LOCK = TAIL + TAIL_JOINTS,
    COWLICK = LOCK + LOCK_JOINTS,
    GORE = COWLICK + COWLICK_JOINTS,
    MESH_NODE = GORE + GORES_A_SIDE * GORE_JOINTS
};

/* The middle of her left eye, seen from the front, and the radii of its iris. */
#define PUPPET_EYE ((mari_vec2){0.058f, 1.034f})
#define PUPPET_IRIS ((mari_vec2){0.0232f, 0.0305f})

/* The heights between which the skirt hangs. */
#define PUPPET_WAIST 0.70f
#define PUPPET_HEM 0.455f

/* Each adds the joints that its part hangs on. */
void mari_puppet_rig_skirt(mari_rig *rig);
void mari_puppet_rig_hair(mari_rig *rig);

void mari_puppet_model_body(mari_clay *clay);
void mari_puppet_model_hair(mari_clay *clay);
void mari_puppet_model_face(mari_clay *clay);

/* Gives the mesh made of the face its morph targets, and the avatar its expressions and gaze.
 * `sources` is what mari_clay_to_mesh returned. Failure shows in the arenas. */
void mari_puppet_animate_face(mari_avatar *avatar, mari_mesh *mesh, const mari_clay *face,
                              const int *sources);

/* Gives the avatar its materials and pictures, and its meshes their UVs. */
bool mari_puppet_paint(mari_avatar *avatar, mari_error *error);

/* Gives the avatar its springs, colliders and constraints. Failure shows in its arena. */
void mari_puppet_add_physics(mari_avatar *avatar, const mari_rig *rig);

#endif
