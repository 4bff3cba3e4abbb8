/* Facial expressions: named weights that drive morph targets and material values. */
#ifndef MARIONETTE_EXPRESSION_H
#define MARIONETTE_EXPRESSION_H

#include <marionette/math.h>

MARI_BEGIN_C

typedef enum mari_expression_group {
    MARI_EXPRESSION_GROUP_MOUTH,
    MARI_EXPRESSION_GROUP_BLINK,
    MARI_EXPRESSION_GROUP_GAZE,
    MARI_EXPRESSION_GROUP_NONE
} mari_expression_group;

/* What an expression does to the members of another group while it is shown. */
typedef enum mari_expression_override {
    MARI_EXPRESSION_OVERRIDE_NONE,
    MARI_EXPRESSION_OVERRIDE_BLOCK,
    MARI_EXPRESSION_OVERRIDE_BLEND
} mari_expression_override;

typedef struct mari_morph_bind {
    int morph; /* counted across all meshes of the avatar */
    float weight;
} mari_morph_bind;

typedef enum mari_material_value {
    MARI_MATERIAL_BASE_COLOR,
    MARI_MATERIAL_EMISSION_COLOR,
    MARI_MATERIAL_SHADE_COLOR,
    MARI_MATERIAL_MATCAP_COLOR,
    MARI_MATERIAL_RIM_COLOR,
    MARI_MATERIAL_OUTLINE_COLOR,
    MARI_MATERIAL_UV_TRANSFORM, /* scale in x and y, offset in z and w */
    MARI_MATERIAL_VALUE_COUNT
} mari_material_value;

typedef struct mari_material_bind {
    int material;
    mari_material_value value;
    mari_vec4 target; /* reached at weight 1; colours are linear */
} mari_material_bind;

typedef struct mari_expression {
    const char *name; /* a VRM 1.0 preset name, such as "happy" or "blink", or any other */
    bool binary;      /* snaps to 0 or 1 */
    mari_expression_group group;
    mari_expression_override overrides[MARI_EXPRESSION_GROUP_NONE]; /* by the group overridden */
    int morph_bind_count;
    const mari_morph_bind *morph_binds;
    int material_bind_count;
    const mari_material_bind *material_binds;
} mari_expression;

/* Below, `weights` holds what is asked for: one number an expression, for each character in turn.
 * Each function clamps them to 0..1, snaps the binary ones and applies the overrides. */

/* `shown` receives the weights that result, and may be `weights`. */
MARI_API void mari_expressions_resolve(float *shown, const mari_expression *expressions,
                                       int expression_count, const float *weights,
                                       int character_count);

/* `morphs` holds `morph_count` weights a character. Those that any expression binds are replaced,
 * and the others are left alone. */
MARI_API void mari_expressions_to_morphs(float *morphs, int morph_count,
                                         const mari_expression *expressions, int expression_count,
                                         const float *weights, int character_count);

/* One value of one character's material, which is `base` while no expression is shown. */
MARI_API mari_vec4 mari_expressions_material_value(const mari_expression *expressions,
                                                   int expression_count, const float *weights,
                                                   int material, mari_material_value value,
                                                   mari_vec4 base);

MARI_END_C

#endif
