/* What the steps that find joints share. Proportions that are called usual are an adult's, after
 * Drillis and Contini, "Body segment parameters" (1966); they only settle what the shape leaves
 * open. */
#ifndef MARI_RIG_FINDER_H
#define MARI_RIG_FINDER_H

#include "anim/humanoid.h"
#include "math/geometry.h"
#include "rig/rig.h"

/* silhouette.c: the figure seen from the front, which no hole or overlap of shells disturbs. */

enum { MARI_SILHOUETTE_MOST = 320 }; /* rows, and columns on each side of the midline */

typedef struct mari_silhouette {
    int size;            /* the same, as drawn */
    int rows;            /* up to the figure's top */
    float cell;          /* the side of a pixel */
    float behind;        /* what lies wholly behind this Z counts as empty */
    float *front, *back; /* Z of the nearest and the furthest surface */
} mari_silhouette;

bool mari_silhouette_create(mari_silhouette *view, mari_arena *arena);

/* `move` must put the surface above Y = 0. */
void mari_silhouette_draw(mari_silhouette *view, const mari_rig_surface *surface, mari_mat34 move,
                          int size);

/* Columns count outwards from the midline on that side; negative ones are on the other side. */
bool mari_silhouette_has(const mari_silhouette *view, int side, int column, int row);

/* The back and the front of a pixel that is filled, as `x` and `y`. */
mari_vec2 mari_silhouette_depths(const mari_silhouette *view, int side, int column, int row);

/* The share of the figure that it has in common with its mirror image about a line `shift` half
 * pixels to the left of the midline. */
float mari_silhouette_symmetry(const mari_silhouette *view, int shift);

/* The Z of the back of a foot, or minus infinity. */
float mari_silhouette_heel(const mari_silhouette *view, int side);

/* arm_trace.c */

/* From the midline to the shoulder, as a share of the way to the fingertips. */
#define MARI_USUAL_SHOULDER 0.2f

/* An arm as it stands out from the body in a silhouette, in pixels. */
typedef struct mari_arm_trace {
    int armpit, tip;                                           /* columns */
    int low[MARI_SILHOUETTE_MOST], high[MARI_SILHOUETTE_MOST]; /* its rows in each of them */
    float slope;                                               /* rows a column */
} mari_arm_trace;

bool mari_rig_trace_arm(mari_arm_trace *arm, const mari_silhouette *view, int side);

/* The row half way across the arm. */
float mari_arm_middle(const mari_arm_trace *arm, int column);

/* The line through the middles of some columns, by medians, so that a cuff does not move it.
 * Returns the row as `x` + `y` * column. */
mari_vec2 mari_arm_line(const mari_arm_trace *arm, int from, int to);

/* stance.c */

typedef struct mari_stance {
    mari_transform surface_from_model;
    bool facing_is_guessed;
} mari_stance;

/* Draws in `view` as it likes. */
bool mari_rig_find_stance(mari_stance *stance, mari_silhouette *view,
                          const mari_rig_surface *surface, const mari_rig_options *options,
                          mari_error *error);

/* The rows in which there is a gap between two legs. */
int mari_rig_count_leg_rows(const mari_silhouette *view);

/* The search, on a surface that has been stood up. */
typedef struct mari_finder {
    const mari_rig_surface *surface;
    mari_silhouette view;
    int *welded; /* for each vertex, the first that is in the same place */
    int *shells; /* for each vertex, one that stands for all that triangles connect it to */
    mari_rig_joints *joints;
    bool given[MARI_BONE_COUNT];
    const char *doubts[MARI_BONE_COUNT]; /* why the joint may be wrong, or NULL */
    const char *joints_option;           /* the option that advice names */
    mari_arena *scratch;
} mari_finder;

/* Places a joint, unless it was given. Returns where it is. */
static inline mari_vec3 mari_finder_place(mari_finder *finder, mari_bone bone, mari_vec3 at)
{
    if (!finder->given[bone]) finder->joints->at[bone] = at;
    finder->joints->has[bone] = true;
    return finder->joints->at[bone];
}

/* The corner that follows this one around its triangle. */
static inline size_t mari_rig_next_corner(size_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* arms.c. False when there is neither an arm to see nor its joints given, or the arena refuses. */
bool mari_rig_find_arm(mari_finder *finder, int side);

/* fingers.c. `in_arm` marks vertices, of which `tip` is the furthest out. */
void mari_rig_find_fingers(mari_finder *finder, int side, const bool *in_arm, int tip);

/* The longest finger from its web to its tip, or 0. `wrist` need only be a guess. */
float mari_rig_measure_fingers(const mari_finder *finder, const bool *in_arm, mari_vec3 wrist,
                               int tip);

/* trunk.c. Both need the shoulders, and the spine needs the legs. */
bool mari_rig_find_legs(mari_finder *finder, mari_error *error);
void mari_rig_find_spine(mari_finder *finder);

#endif
