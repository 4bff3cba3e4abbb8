/* Evaluates facial expressions, which are named weights that drive morph targets and material
 * values. */
#ifndef MARIONETTE_EXPRESSION_H
#define MARIONETTE_EXPRESSION_H

#include <marionette/math.h>

MARI_BEGIN_C

/* The groups of expressions that other expressions can override. */
typedef enum mari_expression_group {
    MARI_EXPRESSION_GROUP_MOUTH,
    MARI_EXPRESSION_GROUP_BLINK,
    MARI_EXPRESSION_GROUP_GAZE,
    MARI_EXPRESSION_GROUP_NONE
} mari_expression_group;

/* What an active expression does to the expressions of another group. BLOCK turns them off, and
 * BLEND reduces them by its own weight. */
typedef enum mari_expression_override {
    MARI_EXPRESSION_OVERRIDE_NONE,
    MARI_EXPRESSION_OVERRIDE_BLOCK,
    MARI_EXPRESSION_OVERRIDE_BLEND
} mari_expression_override;

typedef struct mari_morph_bind {
    int morph; /* numbered across all meshes of the avatar */
    float weight;
} mari_morph_bind;

typedef enum mari_material_value {
    MARI_MATERIAL_BASE_COLOR,
    MARI_MATERIAL_EMISSION_COLOR,
    MARI_MATERIAL_SHADE_COLOR,
    MARI_MATERIAL_MATCAP_COLOR,
    MARI_MATERIAL_RIM_COLOR,
    MARI_MATERIAL_OUTLINE_COLOR,
    MARI_MATERIAL_UV_TRANSFORM, /* the scale is in x and y, and the offset in z and w */
    MARI_MATERIAL_VALUE_COUNT
} mari_material_value;

typedef struct mari_material_bind {
    int material;
    mari_material_value value;
    mari_vec4 target; /* the value at weight 1; colours are linear */
} mari_material_bind;

typedef struct mari_expression {
    const char *name; /* a VRM 1.0 preset name, such as "happy" or "blink", or any other */
    bool binary;      /* snaps the weight to 0 or 1 */
    mari_expression_group group;
    mari_expression_override overrides[MARI_EXPRESSION_GROUP_NONE]; /* one per group */
    int morph_bind_count;
    const mari_morph_bind *morph_binds;
    int material_bind_count;
    const mari_material_bind *material_binds;
} mari_expression;

/* In the functions below, `weights` holds one requested weight per expression, for one character
 * after another. Each function clamps the weights to 0..1, snaps the binary ones, and applies the
 * overrides. */

/* Writes the resulting weights to `shown`, which may be the same array as `weights`. */
MARI_API void mari_expressions_resolve(float *shown, const mari_expression *expressions,
                                       int expression_count, const float *weights,
                                       int character_count);

/* Computes morph weights. `morphs` holds `morph_count` weights per character. Only the weights of
 * morph targets that an expression binds are replaced. */
MARI_API void mari_expressions_to_morphs(float *morphs, int morph_count,
                                         const mari_expression *expressions, int expression_count,
                                         const float *weights, int character_count);

/* Returns one value of a material for one character. `base` is that value when no expression is
 * active. */
MARI_API mari_vec4 mari_expressions_material_value(const mari_expression *expressions,
                                                   int expression_count, const float *weights,
                                                   int material, mari_material_value value,
                                                   mari_vec4 base);

MARI_END_C

#endif
