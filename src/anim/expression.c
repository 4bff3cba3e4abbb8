/* The rules are those of VRMC_vrm 1.0, "expressions". */
#include "anim/expression.h"

#include "math/geometry.h"
#include <string.h>

/* How strongly the expressions of other groups hold each group back. */
typedef struct suppression {
    float of_group[MARI_EXPRESSION_GROUP_NONE + 1];
} suppression;

static float snapped(const mari_expression *expression, float weight)
{
    if (expression->binary) return weight > 0.5f ? 1.0f : 0.0f;
    return mari_clamp(weight, 0.0f, 1.0f);
}

static suppression find_suppression(const mari_expression *expressions, int count,
                                    const float *weights)
{
    suppression sum = {{0.0f}};
    for (int i = 0; i < count; i++) {
        const mari_expression *expression = &expressions[i];
        float weight = snapped(expression, weights[i]);
        if (weight == 0.0f) continue;
        for (int group = 0; group < MARI_EXPRESSION_GROUP_NONE; group++) {
            mari_expression_override override = expression->overrides[group];
            if (override == MARI_EXPRESSION_OVERRIDE_NONE || group == (int)expression->group) {
                continue;
            }
            sum.of_group[group] += override == MARI_EXPRESSION_OVERRIDE_BLOCK ? 1.0f : weight;
        }
    }
    return sum;
}

static float shown_weight(const mari_expression *expression, float weight, const suppression *held)
{
    float amount = held->of_group[expression->group];
    if (expression->binary && amount > 0.0f) return 0.0f;
    return snapped(expression, weight) * (1.0f - mari_min(amount, 1.0f));
}

void mari_expressions_resolve(float *shown, const mari_expression *expressions,
                              int expression_count, const float *weights, int character_count)
{
    for (int character = 0; character < character_count && expression_count > 0; character++) {
        suppression held = find_suppression(expressions, expression_count, weights);
        for (int i = 0; i < expression_count; i++) {
            *shown++ = shown_weight(&expressions[i], *weights++, &held);
        }
    }
}

static void replace_morphs(float *morphs, const mari_expression *expressions, int count,
                           const float *weights)
{
    for (const mari_expression *each = expressions; each < expressions + count; each++) {
        for (int i = 0; i < each->morph_bind_count; i++) morphs[each->morph_binds[i].morph] = 0.0f;
    }
    suppression held = find_suppression(expressions, count, weights);
    for (const mari_expression *each = expressions; each < expressions + count; each++) {
        float shown = shown_weight(each, *weights++, &held);
        for (int i = 0; i < each->morph_bind_count && shown > 0.0f; i++) {
            morphs[each->morph_binds[i].morph] += shown * each->morph_binds[i].weight;
        }
    }
}

void mari_expressions_to_morphs(float *morphs, int morph_count, const mari_expression *expressions,
                                int expression_count, const float *weights, int character_count)
{
    if (morph_count == 0 || expression_count == 0) return;
    for (int character = 0; character < character_count; character++) {
        replace_morphs(morphs, expressions, expression_count, weights);
        morphs += morph_count;
        weights += expression_count;
    }
}

mari_vec4 mari_expressions_material_value(const mari_expression *expressions, int expression_count,
                                          const float *weights, int material,
                                          mari_material_value value, mari_vec4 base)
{
    suppression held = find_suppression(expressions, expression_count, weights);
    mari_vec4 sum = base;
    for (int i = 0; i < expression_count; i++) {
        const mari_expression *expression = &expressions[i];
        for (int j = 0; j < expression->material_bind_count; j++) {
            const mari_material_bind *bind = &expression->material_binds[j];
            if (bind->material != material || bind->value != value) continue;
            float shown = shown_weight(expression, weights[i], &held);
            sum.x += (bind->target.x - base.x) * shown;
            sum.y += (bind->target.y - base.y) * shown;
            sum.z += (bind->target.z - base.z) * shown;
            sum.w += (bind->target.w - base.w) * shown;
        }
    }
    return sum;
}

int mari_expressions_find(const mari_expression *expressions, int count, const char *name)
{
    for (int i = 0; i < count; i++) {
        if (expressions[i].name && strcmp(expressions[i].name, name) == 0) return i;
    }
    return MARI_NONE;
}
