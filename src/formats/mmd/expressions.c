/* An expression for each morph, so that a dance and a user can show it by its name. */
#include "asset/shape_names.h"
#include "formats/mmd/avatar.h"
#include <string.h>

/* Applies a material morph to one material's colours. Returns whether it names that material. */
static bool tint(mmd_material *material, int index, const mmd_morph *morph, float share)
{
    bool named = false;
    for (int i = 0; morph->kind == MMD_MORPH_MATERIAL && i < morph->offset_count; i++) {
        const mmd_offset *by = &morph->offsets[i];
        if (by->index != index && by->index != MARI_NONE) continue;
        float *values[] = {&material->diffuse.x, &material->diffuse.y, &material->diffuse.z,
                           &material->diffuse.w, &material->ambient.x, &material->ambient.y,
                           &material->ambient.z};
        const float changes[] = {by->diffuse.x, by->diffuse.y, by->diffuse.z, by->diffuse.w,
                                 by->ambient.x, by->ambient.y, by->ambient.z};
        for (int k = 0; k < MARI_COUNT_OF(values); k++) {
            float changed = by->adds ? *values[k] + share * changes[k]
                                     : *values[k] * mari_lerp(1.0f, changes[k], share);
            *values[k] = mari_clamp(changed, -MMD_LARGEST, MMD_LARGEST);
        }
        named = true;
    }
    return named;
}

/* Writes the two binds of a material that the morph changes, and returns how many that made. */
static int bind_material(mari_material_bind *binds, mmd_conversion *c, const mmd_morph *morph,
                         int index)
{
    mmd_material changed = c->model.materials[index];
    mari_vec4 before = mari_mmd_lit_color(changed.diffuse, changed.ambient);
    bool named = tint(&changed, index, morph, 1.0f);
    for (int i = 0; morph->kind == MMD_MORPH_GROUP && i < morph->offset_count; i++) {
        const mmd_offset *member = &morph->offsets[i];
        named |= tint(&changed, index, &c->model.morphs[member->index], member->share);
    }
    if (!named) return 0;
    mari_material *material = &c->avatar->materials[index];
    mari_vec4 after = mari_mmd_lit_color(changed.diffuse, changed.ambient);
    static const float darkest = 1e-4f;
    mari_vec3 gain = {(after.x + darkest) / (before.x + darkest),
                      (after.y + darkest) / (before.y + darkest),
                      (after.z + darkest) / (before.z + darkest)};
    if (after.w < before.w && material->alpha_mode == MARI_ALPHA_OPAQUE)
        material->alpha_mode = MARI_ALPHA_MASK; /* so that the morph can hide it */
    mari_vec3 floor = {darkest, darkest, darkest}, white = {1.0f, 1.0f, 1.0f};
    mari_vec3 colors[] = {mari_vec4_xyz(material->base_color), material->mtoon.shade_color};
    for (int i = 0; i < 2; i++) {
        mari_vec3 color =
            mari_vec3_min(mari_vec3_mul(mari_vec3_max(colors[i], floor), gain), white);
        binds[i] =
            (mari_material_bind){index, i ? MARI_MATERIAL_SHADE_COLOR : MARI_MATERIAL_BASE_COLOR,
                                 mari_vec4_make(color, i ? 1.0f : after.w)};
    }
    return 2;
}

static void add_expression(mmd_conversion *c, const mmd_morph *morph, mari_material_bind *room)
{
    mari_avatar *avatar = c->avatar;
    mari_expression made = {.group = MARI_EXPRESSION_GROUP_NONE};
    if (mari_avatar_find_expression(avatar, morph->key) != MARI_NONE) return;
    for (int i = 0; i < avatar->morph_count && !made.morph_bind_count; i++) {
        if (strcmp(mari_avatar_morph_name(avatar, i), morph->name) != 0) continue;
        mari_morph_bind bind = {i, 1.0f};
        made.morph_binds = MARI_COPY(&avatar->arena, mari_morph_bind, &bind, 1);
        made.morph_bind_count = 1;
    }
    for (int i = 0; i < avatar->material_count; i++)
        made.material_bind_count += bind_material(room + made.material_bind_count, c, morph, i);
    if (!made.morph_bind_count && !made.material_bind_count) return;
    made.material_binds =
        MARI_COPY(&avatar->arena, mari_material_bind, room, made.material_bind_count);
    made.name = mari_arena_string(&avatar->arena, morph->key);
    if (made.name) avatar->expressions[avatar->expression_count++] = made;
}

bool mari_mmd_make_expressions(mmd_conversion *c)
{
    mari_avatar *avatar = c->avatar;
    if (!mari_avatar_guess_expressions(avatar, c->error)) return false;
    mari_expression *all =
        MARI_NEW(&avatar->arena, mari_expression, avatar->expression_count + c->model.morph_count);
    mari_material_bind *room = MARI_NEW(c->scratch, mari_material_bind, 2 * avatar->material_count);
    if (!all || !room) return true;
    for (int i = 0; i < avatar->expression_count; i++) all[i] = avatar->expressions[i];
    avatar->expressions = all;
    int unread = 0;
    for (int i = 0; i < c->model.morph_count; i++) {
        int kind = c->model.morphs[i].kind;
        unread += kind >= MMD_MORPH_UV && kind != MMD_MORPH_MATERIAL;
        add_expression(c, &c->model.morphs[i], room);
    }
    if (unread)
        mari_warn(&c->options->observer,
                  "%d UV, flip or impulse morphs were left out, because they are not supported",
                  unread);
    return true;
}
