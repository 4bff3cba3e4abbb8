/* FBX animation curves: one number over time, with a rule of its own between each two keys. */
#ifndef MARI_FORMATS_FBX_CURVE_H
#define MARI_FORMATS_FBX_CURVE_H

#include "formats/fbx/document.h"

/* Bits of KeyAttrFlags. */
enum {
    FBX_KEY_STEPPED = 0x2,
    FBX_KEY_LINEAR = 0x4,
    FBX_KEY_CUBIC = 0x8,
    FBX_KEY_STEPS_AT_ONCE = 0x100, /* of a stepped key */
    FBX_KEY_TCB = 0x200,
    FBX_KEY_USER_SLOPES = 0x400,
    FBX_KEY_CLAMPED = 0x1000,
    FBX_KEY_TIME_INDEPENDENT = 0x2000,
    FBX_KEY_NO_OVERSHOOT = 0x4000,
    FBX_KEY_WEIGHTED_OUT = 0x1000000,
    FBX_KEY_WEIGHTED_NEXT_IN = 0x2000000
};

typedef struct fbx_key {
    double time; /* seconds; never less than the one before */
    float value;
    uint32_t flags;              /* for the span that starts here */
    float slope_in, slope_out;   /* a second */
    float weight_in, weight_out; /* the share of its span that a Bezier handle covers */
} fbx_key;

/* What a curve does before its first key or after its last. */
typedef struct fbx_outside {
    char rule;     /* Constant, Keep the slope, Repeat, Mirror, or repeat and Add */
    double cycles; /* after which it holds */
} fbx_outside;

typedef struct fbx_curve {
    int key_count;
    fbx_key *keys;
    fbx_outside before, after;
    bool varies;
    int bridged;   /* as mari_track_bridge counts */
    int last_span; /* where the next search starts */
} fbx_curve;

/* Moments, in no order, at which some curve may have a corner. */
typedef struct fbx_breaks {
    mari_arena *arena;
    double from, to;
    double *times;
    int count, capacity;
    int most;                /* adding stops once `count` is above this */
    const fbx_curve *latest; /* NULL until one is added, even one with no break in range */
} fbx_breaks;

/* A few times the rounding of a time held in a float. A step takes this long, and keeps this far
 * from its key, so that sampling at the key's time gives the key's value. */
static inline double fbx_step_seconds(double time)
{
    return fabs(time) > 4.0 ? fabs(time) * 0x1p-22 : 0x1p-20;
}

bool mari_fbx_read_curve(fbx_curve *curve, fbx_document *document, mari_arena *arena,
                         const fbx_record *record, double ticks_per_second);

/* These two need at least one key. */
double mari_fbx_curve_at(fbx_curve *curve, double time);
void mari_fbx_curve_breaks(fbx_breaks *breaks, const fbx_curve *curve);

#endif
