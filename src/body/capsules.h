/* The limbs as tapered capsules, which tell cheaply and smoothly how two limbs lie to each other.
 */
#ifndef MARI_BODY_CAPSULES_H
#define MARI_BODY_CAPSULES_H

#include "body/surface.h"

/* A third of a limb. For the right side's, add MARI_SECTIONS_A_SIDE. */
typedef enum mari_section_kind {
    MARI_SECTION_UPPER_ARM,
    MARI_SECTION_FOREARM,
    MARI_SECTION_HAND, /* with its fingers */
    MARI_SECTION_THIGH,
    MARI_SECTION_SHIN,
    MARI_SECTION_FOOT,
    MARI_SECTIONS_A_SIDE
} mari_section_kind;

enum { MARI_SECTION_COUNT = 2 * MARI_SECTIONS_A_SIDE, MARI_MOST_SECTION_CAPSULES = 18 };

static inline int mari_section_on(mari_section_kind kind, int side)
{
    return (int)kind + side * MARI_SECTIONS_A_SIDE;
}

typedef struct mari_capsule {
    mari_bone bone;    /* that it moves with */
    bool is_finger;    /* the ball of the thumb is not */
    mari_vec3 ends[2]; /* from the bone's joint, in the T-pose */
    float radii[2];
} mari_capsule;

typedef struct mari_section {
    mari_bone bone;
    mari_vec3 centre; /* of a sphere that holds it in any pose, from the bone's joint */
    float radius;
    int count; /* 0 where there is no skin */
    mari_capsule capsules[MARI_MOST_SECTION_CAPSULES];
} mari_section;

typedef struct mari_capsules {
    mari_section of[MARI_SECTION_COUNT];
} mari_capsules;

/* Fitted to cuts through the avatar's skin. */
void mari_capsules_fit(mari_capsules *capsules, const mari_avatar *avatar,
                       const mari_figure *figure, const mari_surface *surface);

/* Those of a slim adult, for a figure that has no skin. */
void mari_capsules_assume(mari_capsules *capsules, const mari_figure *figure);

/* From the wrist to the knuckles; never 0. */
float mari_figure_hand_length(const mari_figure *figure, int side);

/* Where two capsules come nearest. */
typedef struct mari_capsule_gap {
    float metres; /* between their surfaces; below 0 when they overlap */
    const mari_capsule *capsules[2];
    float along[2];  /* from each one's first end, 0 to 1 */
    mari_vec3 apart; /* from the second's axis to the first's */
} mari_capsule_gap;

typedef struct mari_posed_capsule {
    mari_vec3 ends[2], middle;
    float reach; /* from its middle */
} mari_posed_capsule;

/* The limbs in one pose. A section's capsules are posed when another section first comes near. */
typedef struct mari_posed_limbs {
    const mari_capsules *capsules;
    const mari_figure_pose *pose;
    unsigned has_centre, has_capsules; /* one bit for each section */
    mari_vec3 centres[MARI_SECTION_COUNT];
    mari_posed_capsule of[MARI_SECTION_COUNT][MARI_MOST_SECTION_CAPSULES];
} mari_posed_limbs;

/* Borrows both. */
void mari_limbs_pose(mari_posed_limbs *limbs, const mari_capsules *capsules,
                     const mari_figure_pose *pose);

/* Finds the nearest pairs of capsules of two sections whose gap is under `within`, nearest first.
 * Returns how many, up to `most`. Two fingers count as a pair only with `finger_pairs`. */
int mari_sections_near(mari_capsule_gap *gaps, int most, mari_posed_limbs *limbs, int first,
                       int second, float within, bool finger_pairs);

/* The nearest pair alone, fingers included. False when none is that near. */
bool mari_sections_nearest(mari_capsule_gap *gap, const mari_capsules *capsules,
                           const mari_figure_pose *pose, int first, int second, float within);

/* The gap between the same two capsules in the T-pose. */
float mari_capsule_rest_gap(const mari_capsule_gap *gap, const mari_figure *figure);

/* The nearest point on the axis of the first capsule (0) or the second (1). */
mari_skin_point mari_capsule_gap_point(const mari_capsule_gap *gap, int which,
                                       const mari_figure *figure);

#endif
