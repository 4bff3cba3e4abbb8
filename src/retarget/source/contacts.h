/* Where and when the source's body rests on its floor. The source has no skin, so each part is
 * judged by its joints' heights. */
#ifndef MARI_RETARGET_SOURCE_CONTACTS_H
#define MARI_RETARGET_SOURCE_CONTACTS_H

#include "retarget/source/performance.h"

/* A part that can rest on the floor. For a paired one, add MARI_LEFT or MARI_RIGHT. */
typedef enum mari_support {
    MARI_SUPPORT_FOOT = 0,
    MARI_SUPPORT_HAND = 2,
    MARI_SUPPORT_KNEE = 4,
    MARI_SUPPORT_ELBOW = 6,
    MARI_SUPPORT_SEAT = 8,
    MARI_SUPPORT_BACK,
    MARI_SUPPORT_COUNT
} mari_support;

static inline bool mari_support_is_foot(int support)
{
    return support == MARI_SUPPORT_FOOT + MARI_LEFT || support == MARI_SUPPORT_FOOT + MARI_RIGHT;
}

static inline bool mari_support_is_hand(int support)
{
    return support == MARI_SUPPORT_HAND + MARI_LEFT || support == MARI_SUPPORT_HAND + MARI_RIGHT;
}

/* Whether it has a sole or a palm, which can lie flat. */
static inline bool mari_support_lies_flat(int support)
{
    return mari_support_is_foot(support) || mari_support_is_hand(support);
}

/* One support in one frame. Weights run from 0 to 1, so that nothing snaps. */
typedef struct mari_contact {
    float clearance;     /* metres above the floor in the source; below 0 where it sinks */
    float height_weight; /* how closely the avatar's skin should keep to `height` */
    float height;        /* metres above the floor, without the source's hover */
    float flat_weight;   /* how surely a sole or palm lies flat */
    /* The rest describe the step from the frame before. */
    float pin_weight;   /* how closely the point of contact should keep to `velocity` */
    mari_vec3 velocity; /* the floor's, plus any deliberate slide */
    float slide;        /* m/s over the floor in the source, deliberate or not */
    float toe_share;    /* a foot pivots under its ankle at 0, and under its toes at 1 */
    bool planted;
} mari_contact;

typedef struct mari_contacts {
    mari_contact *of[MARI_SUPPORT_COUNT]; /* one a frame */
    mari_vec3 floor_velocity;             /* not zero under a clip that walks on the spot */
    float ankle_height;                   /* when standing */
} mari_contacts;

/* The joint at which a support meets the floor. */
mari_bone mari_support_bone(mari_support support);

/* The lowest point of the body in a pose, and the support that it belongs to, before the floor is
 * known. The heights of a flat foot's joints come from the T-pose. */
mari_vec3 mari_source_lowest_point(mari_support *support, mari_source *source,
                                   const mari_figure_pose *pose);

/* Finds the source's floor unless it is known, and moves the source up or down so that it is at
 * height 0. */
bool mari_contacts_find(mari_contacts *contacts, mari_performance *source, bool rest_stands,
                        mari_arena *arena);

/* The velocity of the ground under a performance. When the source's planted feet move, it usually
 * walks on the spot, and the ground moves with them. But if the whole body moves with them too, it
 * is gliding, as on a skateboard, and the ground stands still. */
mari_vec3 mari_contacts_ground_velocity(const mari_contacts *contacts,
                                        const mari_performance *source);

#endif
