/* What a timeline marks in a preview: its contacts, and the worst frame of each fault. */
#ifndef MARI_STUDIO_TIMELINE_H
#define MARI_STUDIO_TIMELINE_H

#include "studio/preview.h"

/* Frames in which a foot, hand, knee or elbow stays planted. */
typedef struct mari_timeline_contact {
    mari_support part; /* the left one of its pair */
    int side;
    int first, count;
} mari_timeline_contact;

/* Steps `contact`, which starts from all zeros, to the next. False when there is none. */
bool mari_timeline_next_contact(mari_timeline_contact *contact, const mari_preview *preview);

/* Whether the fault has a row. Only a retargeted clip is measured, once it is fitted. */
bool mari_timeline_measures(const mari_preview *preview, mari_fault fault);

typedef struct mari_timeline_mark {
    float amount; /* in the unit of mari_fault_names */
    int frame;    /* MARI_NONE when the fault is too small to point at */
} mari_timeline_mark;

/* In the result, or else in the raw copy. */
mari_timeline_mark mari_timeline_worst(const mari_preview *preview, mari_fault fault, bool after);

#endif
