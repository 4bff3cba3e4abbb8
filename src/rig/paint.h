/* The weight brush. It works on the skin as it was bound, so a stroke means the same in any pose,
 * and whatever was painted before. Rigid meshes are left alone. */
#ifndef MARI_RIG_PAINT_H
#define MARI_RIG_PAINT_H

#include "asset/avatar.h"

typedef enum mari_brush_mode {
    MARI_BRUSH_ADD,
    MARI_BRUSH_REMOVE,
    MARI_BRUSH_SMOOTH,
    MARI_BRUSH_MODE_COUNT
} mari_brush_mode;

/* "add" and so on. It ends with NULL. */
extern const char *const mari_brush_verbs[];

typedef struct mari_brush {
    mari_brush_mode mode;
    float radius;   /* metres, above 0 */
    float strength; /* from 0 to 1: the share of the way that one dab goes, at its centre */
    bool mirror;    /* also across X = 0, with the bone of the other side */
} mari_brush;

mari_brush mari_brush_defaults(void);

typedef struct mari_painter {
    mari_avatar *avatar;
    mari_vec3 *places; /* of each vertex, in model space as it was bound */
    float *reaches, *rivals;
} mari_painter;

/* It lasts as long as `scratch`. */
bool mari_painter_begin(mari_painter *painter, mari_avatar *avatar, mari_arena *scratch,
                        mari_error *error);

/* Changes one joint's weight around a place, and the others' so that each vertex's sum stays 1.
 * A skin that lacks the joint gets a bind for it. */
bool mari_painter_dab(mari_painter *painter, const mari_brush *brush, int joint, mari_vec3 at,
                      mari_error *error);

/* A humanoid bone's name, or else the joint's own. The first gives MARI_NONE for an unknown one. */
int mari_paint_find_joint(const mari_avatar *avatar, const char *name);
const char *mari_paint_joint_name(const mari_avatar *avatar, int joint);

#endif
